"""Permutation importance as a bar chart."""

from __future__ import annotations

from dslr.analysis.train import Training
from dslr.charts.bars import make_bar_chart
from dslr.charts.chart import Chart
from dslr.formatting import format_number

MAX_BARS = 12


def make_importance_chart(importances: dict[str, float], result: Training) -> Chart:
    """`importances` has the mean change in the predictions for each feature, largest first."""
    is_regressor = result.model.is_regressor
    values = result.remove_noise(importances.values())
    shown = {
        f"{name}: {format_number(value, 3)}" if is_regressor else f"{name}: {value:.1%}": value
        for name, value in zip(importances, values[:MAX_BARS])
    }
    output = f"predicted {result.dataset.target.name}" if is_regressor else "probabilities"
    subtitle = f"The mean change in a row's {output} when one feature is shuffled among the rows."
    if len(shown) < (total := len(result.model.features)):
        subtitle += f" The first {len(shown)} of {total:,} features."
    return make_bar_chart(
        shown, f"{next(iter(importances))} changes the predictions most", subtitle
    )
