"""Numbers and expressions as HTML. Bold marks a number that depends on the controls."""

from __future__ import annotations

from dslr.formatting import escape_html
from dslr.learn.scaling import UNSCALED, Scaling


def format_number(value: float, decimals: int = 3) -> str:
    """Round `value` to `decimals`, or to 2 significant digits if it is very small or large."""
    text = f"{value:.2g}"
    if value == 0 or 0.001 <= abs(value) < 1e5:
        text = f"{round(value, decimals) + 0.0:.{decimals}f}"  # adding 0.0 turns -0.0 into 0.0
    return f"<b>{text}</b>".replace("-", "−")


def format_significant(value: float) -> str:
    """Round `value` to 4 significant digits, since a feature may have any magnitude."""
    rounded = float(f"{value:.4g}")
    return f"<b>{rounded:g}</b>".replace("-", "−")


def format_addend(value: float) -> str:
    """Format a term after the first in a sum, with its sign as the operator.

    >>> format_addend(-4.02)
    ' − <b>4.02</b>'
    """
    return f" {'−' if value < 0 else '+'} {format_number(abs(value), 2)}"


def format_scaling(feature_name: str, scaling: Scaling) -> str:
    """Return the expression that applies `scaling` to a feature."""
    if scaling == UNSCALED:
        return escape_html(feature_name)
    sign = "+" if scaling.center < 0 else "−"
    return f"({escape_html(feature_name)} {sign} {abs(scaling.center):.4g}) / {scaling.spread:.4g}"
