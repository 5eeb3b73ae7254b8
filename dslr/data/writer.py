"""Write CSV that is safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO

from dslr.formatting import strip_control_characters


def escape_cell(cell: str) -> str:
    """Put an apostrophe before any part of `cell` that a spreadsheet would run as a formula.

    A spreadsheet that splits on semicolons or tabs ignores the quotes of a comma-separated file.
    So a formula can also start after one of those inside `cell`, or after a line break.

    >>> escape_cell("=1+1"), escape_cell("-1"), escape_cell("+"), escape_cell("a;=1+1")
    ("'=1+1", '-1', '+', "a;'=1+1")
    """
    if cell.isalnum():
        return cell
    cell = re.sub(r"""([;\t\n][ "]*)(?=[-=+@])""", r"\1'", strip_control_characters(cell))
    stripped = cell.strip()
    is_formula = (
        stripped.startswith(("=", "+", "-", "@"))
        and stripped.strip("+-/=")
        and not re.fullmatch(r"[-+][$€£]?[\d.,]+([eE][-+]?\d+)?%?", stripped)
    )
    return "'" + cell if is_formula else cell


def format_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Format a CSV file. The caller must pass any user text in `rows` through `escape_cell`."""
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(escape_cell, header))
    writer.writerows(rows)
    return text.getvalue()
