"""Drop the rows in the body of a table that are not data: total rows and empty rows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from math import isclose, isnan

from dslr.data.table import Table
from dslr.errors import emit_warning, format_count
from dslr.maths.stats import drop_nan
from dslr.maths.vectors import take

MAX_SECTION_ROWS = 5000  # above a subtotal
LABELED_TOTAL_TOLERANCE = 1e-3  # relative, since a total may be rounded
UNLABELED_TOTAL_TOLERANCE = 1e-9  # for a last row without such a label, which only gets a warning


def drop_non_data_rows(table: Table) -> Table:
    """Return `table` without its total rows and empty rows."""
    lines = table.source.line_numbers
    empty = _find_empty_rows(table)
    rows = [i for i in range(len(table)) if i not in empty] if empty else range(len(table))
    if rows and empty and min(empty) < rows[-1]:
        emit_warning(
            f"{table.name}: skipped rows of empty cells, the first on line {lines[min(empty)]}"
        )
    labeled = _find_labeled_rows(table)
    totals = _find_totals(table, rows, labeled) if 0 < len(labeled) <= len(rows) / 2 else set()
    if len(rows) > 3 and (last := rows[-1]) not in totals:
        matches = _compare_with_sums(table, rows[:-1], last, UNLABELED_TOTAL_TOLERANCE)
        if labeled == {last} or (next(matches, False) and all(matches)):
            emit_warning(
                f"{table.name}, line {lines[last]}: kept as data. "
                "If it is a row of totals, delete it"
            )
    if totals:
        emit_warning(
            f"{table.name}: skipped {format_count(len(totals), 'row')} of totals, "
            f"the first on line {lines[min(totals)]}"
        )
        rows = [i for i in rows if i not in totals]
    return table.take_rows(rows) if 0 < len(rows) < len(table) else table


def drop_padding_rows(table: Table) -> Table:
    """Drop trailing empty rows if `table` has identifiers: they are a spreadsheet's padding."""
    if not any(column.is_identifier for column in table.columns):
        return table
    empty = _find_empty_rows(table)
    end = len(table)
    while end - 1 in empty:
        end -= 1
    return table.take_rows(range(end)) if 0 < end < len(table) else table


def _find_empty_rows(table: Table) -> set[int]:
    """Find rows of only blanks or dashes. In a table of one column, those are missing values."""
    rows: Sequence[int] = range(len(table)) if len(table.columns) > 1 else ()
    for column in table.columns:
        if not rows or not any(re.search(r"\0[-– ]*\0", f"\0{chunk}\0") for chunk in column.chunks):
            return set()
        cells = column.get_raw_cells()
        rows = [i for i in rows if not cells[i].strip("-– ")]
    return set(rows)


def _find_labeled_rows(table: Table) -> set[int]:
    """Find the rows with a cell that contains the word total, subtotal or sum."""
    rows: set[int] = set()
    for column in table.columns:
        text = "".join(column.chunks).lower()
        if "total" in text or "sum" in text:
            cells = column.get_raw_cells()
            names = {cell for cell in set(cells) if re.search(r"(?i)\b(sub)?(total|sum)s?\b", cell)}
            rows.update(i for i, cell in enumerate(cells) if cell in names)
    return rows


def _find_totals(table: Table, rows: Sequence[int], labeled: set[int]) -> set[int]:
    """Find the `labeled` rows that sum the `rows` since the previous total, or all `rows`."""
    totals: set[int] = set()
    start = 0
    for index, row in enumerate(rows):
        if row not in labeled:
            continue
        sections = [rows[max(start, index - MAX_SECTION_ROWS) : index]]
        if index >= len(rows) - 2:  # a grand total
            sections.append([i for i in rows[:index] if i not in totals])
        min_row_count = 1 if totals else 2
        for section in sections:
            matches = list(_compare_with_sums(table, section, row, LABELED_TOTAL_TOLERANCE))
            if len(section) >= min_row_count and sum(matches) >= max(1, len(matches) / 2):
                totals.add(row)
                start = index + 1
    return totals


def _compare_with_sums(
    table: Table, above: Sequence[int], row: int, tolerance: float
) -> Iterator[bool]:
    """For each informative column, yield whether its value in `row` is the sum over `above`."""
    for column in table.columns:
        if column.may_be_numeric and not column.is_identifier:
            x = column.parsed.values[row]
            addends = drop_nan(take(column.parsed.values, above))
            is_sum = isclose(sum(addends), x, rel_tol=tolerance)
            is_trivial = x == 0 or (len(addends) > 1 and x in addends)  # as in 0 + 5 + 0 = 5
            if not isnan(x) and not (is_sum and is_trivial):
                yield is_sum
