"""Filter rows by conditions, such as Year>=2005."""

from __future__ import annotations

from collections.abc import Sequence

from dslr.data.derived import CONDITIONS, Expression, evaluate_formula
from dslr.data.formula import parse_formula
from dslr.data.table import Table
from dslr.errors import DslrError, UsageError, format_names, quote_text


def filter_rows(table: Table, conditions: Sequence[str]) -> list[int]:
    """The indices of the rows that satisfy all `conditions`."""
    rows = [i for i, is_true in enumerate(evaluate_condition(table, *conditions)) if is_true]
    if not rows:
        raise DslrError(f"{table.name}: no row passes {format_names(conditions)}. Check --where")
    return rows


def evaluate_condition(table: Table, *conditions: str) -> list[bool]:
    """Whether each row satisfies all `conditions`, which short-circuit as if joined by `and`.

    A missing value satisfies only a check for missing values, such as `age=`.
    """
    tree: Expression = []
    for condition in conditions:
        right = parse_formula(table, condition)
        if right[0] not in CONDITIONS:
            raise UsageError(
                f'{quote_text(condition)} is not a condition. Write one such as "Year>=2005", '
                "in quotes"
            )
        tree = ["and", tree, right] if tree else right
    return [x == 1 for x in evaluate_formula(table, " and ".join(conditions), tree).values]
