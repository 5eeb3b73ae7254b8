"""Convert a column of dates to days since 1970, or a column of times to minutes.

1/2/2024 and 12:30 are ambiguous. A column's time format resolves that, and is saved with a model.
"""

from __future__ import annotations

from collections.abc import Callable
from math import nan

from dslr.data.column import MAX_NON_NUMERIC_FRACTION, Column
from dslr.data.dates import (
    DateParts,
    list_day_orders,
    pad_date_parts,
    parse_date_parts,
    parse_days,
    parse_minutes,
    parse_period,
)
from dslr.data.numbers import is_missing_cell
from dslr.errors import DslrError, emit_warning, format_count, quote_text
from dslr.maths.stats import drop_nan
from dslr.maths.vectors import Vector

DAY_FIRST = "day first"
MONTH_FIRST = "month first"
PLAIN_DATE = "date"  # no cell is ambiguous
HOURS = "h:m"
MINUTES = "m:s"
UTC = ", UTC"  # the suffix of a date format that applies UTC offsets; without it they are ignored
DATE_FORMATS = (DAY_FIRST, MONTH_FIRST, PLAIN_DATE)
CLOCK_FORMATS = (HOURS, MINUTES)
TIME_FORMATS = (*DATE_FORMATS, *(each + UTC for each in DATE_FORMATS), *CLOCK_FORMATS)
REMEDY = "Write the dates with the year first, as in 2024-01-31"


def infer_time_format(column: Column) -> str:
    """The one of `TIME_FORMATS` that fits the cells of `column`, or "" if none is needed."""
    if column.content_kind == "time":
        exceeds_clock = any(
            parse_minutes(c) is None and parse_minutes(c, short=True) for c in column.distinct_cells
        )
        return MINUTES if exceeds_clock else HOURS
    if column.content_kind != "date" or _is_year_or_serial_date(column):
        return ""
    day_orders = list_day_orders(column.distinct_cells)
    if len(day_orders) == 1:
        return (DAY_FIRST if day_orders[0] else MONTH_FIRST) + UTC
    for row, cell in enumerate(column.cells):
        if parse_date_parts(cell, True) != parse_date_parts(cell, False):
            raise DslrError(
                f"{column.describe_first_cell({row: cell})} is ambiguous: the column does not show "
                f"whether the day or the month comes first. {REMEDY}"
            )
    return PLAIN_DATE + UTC


def parse_time_column(column: Column, time_format: str) -> Vector:
    """Each row's days or minutes, or NaN if missing. The result is cached, for cross-validation."""
    if time_format not in column.time_cache:
        column.time_cache[time_format] = _parse_cells(column, time_format)
    return column.time_cache[time_format]


def parse_literal(text: str, time_format: str) -> float | None:
    """The date or time `text`, in the unit of `time_format`. None if invalid or ambiguous."""
    if time_format in CLOCK_FORMATS:
        return parse_minutes(text, short=time_format == MINUTES)
    candidates = {parse_days(text, day_first, in_utc=True) for day_first in list_day_orders([text])}
    if len(candidates) == 1:
        return candidates.pop()
    if time_format.startswith(PLAIN_DATE):
        return None
    return parse_days(text, time_format.startswith(DAY_FIRST), in_utc=True)


def compare_dates(
    column: Column, compare: Callable[[DateParts, DateParts], bool], literal: str
) -> Vector:
    """`compare(cell, literal)` for each row: 1, 0 or NaN. All possible day orders must agree."""
    column_orders = list_day_orders(column.distinct_cells)
    literal_orders = list_day_orders([literal])
    if len(literal_orders) > 1:
        literal_orders = column_orders  # the column may disambiguate the literal, never the reverse
    results = set()
    for parts in {parse_date_parts(literal, day_first) for day_first in literal_orders}:
        first, last = parse_period(literal) or (parts, parts)
        if not first:
            raise DslrError(
                f"{column.location} holds dates. Compare it with one, such as 2024-01-31"
            )
        for day_first in column_orders:
            matches = set()
            for cell in column.distinct_cells:
                if date := parse_date_parts(cell, day_first):
                    date = pad_date_parts(date)[: len(first)]
                    # A date inside the period equals it; any other is compared with the near bound.
                    if compare(date, min(max(date, first), last)):
                        matches.add(cell)
            results.add(frozenset(matches))
    if len(results) > 1:
        raise DslrError(
            f"{column.location}: the day and the month are ambiguous, and the comparison with "
            f"{quote_text(literal)} depends on which comes first. {REMEDY}, in the file and the "
            "condition"
        )
    return [nan if is_missing_cell(cell) else int(cell in matches) for cell in column.cells]


def _is_year_or_serial_date(column: Column) -> bool:
    """Years and a spreadsheet's serial dates need no conversion to numbers. 20240131 does."""
    if not column.may_be_numeric:
        return False
    numbers = drop_nan(column.parsed.values)
    return len(numbers) > len(column.parsed.non_numeric_cells) and max(numbers) < 1900_00_00


def _parse_cells(column: Column, time_format: str) -> Vector:
    """A few invalid cells become missing values, with a warning. Many are an error."""
    if time_format in CLOCK_FORMATS:
        expected = "a time such as 1:30:00"
        number_of = {cell: parse_literal(cell, time_format) for cell in column.distinct_cells}
    else:
        expected = "a date such as 2024-01-31"
        number_of = _parse_dates(column, time_format)
    numbers = [nan if (x := number_of[cell]) is None else x for cell in column.cells]
    invalid = {
        row: cell
        for row, cell in enumerate(column.cells)
        if number_of[cell] is None and not is_missing_cell(cell)
    }
    if invalid:
        location = column.describe_first_cell(invalid)
        if len(invalid) > MAX_NON_NUMERIC_FRACTION * (len(invalid) + len(drop_nan(numbers))):
            raise DslrError(
                f"{location} cannot be read as {expected}. Write it so, or name it in --missing, "
                "or train with the column in --categorical"
            )
        emit_warning(
            f"{location} is not {expected}; {format_count(len(invalid), 'such cell')} read as "
            "missing"
        )
    return numbers


def _parse_dates(column: Column, time_format: str) -> dict[str, float | None]:
    """The days of each distinct cell. If `time_format` has no day order, `column` must show one."""
    in_utc = time_format.endswith(UTC)
    if time_format.startswith(PLAIN_DATE):
        time_format = infer_time_format(column)
    day_first = not time_format.startswith(MONTH_FIRST)
    number_of = {cell: parse_days(cell, day_first, in_utc) for cell in column.distinct_cells}
    for cell, number in number_of.items():
        if number is None and parse_days(cell, not day_first) is not None:
            raise DslrError(
                f"{column.describe_first_cell({column.cells.index(cell): cell})} does not have the "
                f"{time_format.removesuffix(UTC)}, as the training rows do. {REMEDY}"
            )
    return number_of
