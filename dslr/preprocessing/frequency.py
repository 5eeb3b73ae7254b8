"""Frequency tables, in which a column gives the number of observations of each row."""

from __future__ import annotations

from collections.abc import Sequence

from dslr import limits
from dslr.data.column import Column
from dslr.data.table import Table
from dslr.errors import DslrError, emit_warning


def repeat_row_indices(column: Column) -> list[int]:
    """Each row index, repeated by its count in `column`."""
    counts = column.require_numbers("--frequency needs counts. Fix the column")
    for row, count in enumerate(counts):
        if not (count >= 0 and count % 1 == 0):
            raise DslrError(
                f"{column.describe_first_cell({row: column.cells[row]})} is not a count. "
                "--frequency needs whole numbers, 0 or more"
            )
    subject = f"{column.location}, rows in all"
    limits.require_within(
        limits.MAX_EXPANDED_ROWS, int(sum(counts)), subject, "Use a sample of them"
    )
    if not any(counts):
        raise DslrError(f"{column.location}: every count is 0. Name another --frequency")
    return [row for row, count in enumerate(counts) for _ in range(int(count))]


def expand_frequency_table(table: Table, name: str) -> Table:
    """Repeat each row by its count in the column `name`, and drop any row identifier."""
    counts = table[name]
    rows = repeat_row_indices(counts)
    kept = [c for c in table.columns if c is not counts and not _is_row_identifier(c)]
    limits.require_within(
        limits.MAX_CELLS, len(rows) * len(kept), f"{table.name}, cells in all", "Use fewer columns"
    )
    return Table(kept, table.source).take_rows(rows)


def _is_row_identifier(column: Column) -> bool:
    return column.is_identifier and len(column.distinct_cells) == len(column)


def warn_about_count_columns(features: Sequence[Column]) -> None:
    for column in features:
        if column.name.lower() in ("freq", "frequency", "count", "n") and len(column) < 1000:
            emit_warning(
                f"{column.location} is used as a feature. If it counts rows, add --frequency "
                f"{column.name}"
            )
