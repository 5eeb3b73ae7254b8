"""Find the time column. Predicting a row from both earlier and later rows is optimistic."""

from __future__ import annotations

from collections.abc import Sequence
from math import isclose, isnan, sqrt
from operator import eq
from random import Random
from typing import Any, NamedTuple

from dslr.data.column import Column, split_name
from dslr.data.dates import has_ambiguous_order, list_sort_keys
from dslr.data.times import HOURS, infer_time_format
from dslr.errors import DslrError, emit_warning
from dslr.maths.correlation import compute_correlation
from dslr.maths.stats import drop_nan, quantile
from dslr.maths.vectors import Vector, subtract, take
from dslr.model_selection.groups import compute_match_probability, get_candidate_columns
from dslr.preprocessing.config import TrainingConfig
from dslr.preprocessing.dataset import Dataset

CALENDAR_NAMES = (["year"], ["timestamp"], ["date"])
SUBDIVISIONS = ("quarter", "month", "week", "day")  # of a year, from the coarsest
BIRTH_WORDS = {"birth", "birthday", "birthdate", "born", "dob"}
MIN_AUTOCORRELATION = 0.3  # at lag 1


class TimeOrder(NamedTuple):
    columns: Sequence[str]
    keys: Sequence[Any]  # a tuple to sort by, for each row of the table; None for a missing time
    is_unambiguous: bool  # dates, or a time that differs in every row
    is_autocorrelated: bool  # the target, in this order


def find_time_order(dataset: Dataset, config: TrainingConfig) -> TimeOrder | None:
    """By --time, else by the time column that has the most evidence for it."""
    if config.time:
        column = dataset.table[config.time]
        if order := _order_by(dataset, column):
            return order
        raise DslrError(
            f"{column.location} cannot order the rows. Give --time dates or numbers that vary"
        )
    if not config.detects_dependence:
        return None
    orders = (
        _order_by(dataset, column)
        for column in get_candidate_columns(dataset)
        if _is_time_column(dataset, column)
    )
    return max(
        filter(None, orders),
        key=lambda order: (order.is_unambiguous, order.is_autocorrelated, -order.keys.count(None)),
        default=None,
    )


def _is_time_column(dataset: Dataset, column: Column) -> bool:
    words = split_name(column.name)
    is_dropped = dataset.features.set_aside.get(column.name) == "--drop"
    if column.is_identifier or BIRTH_WORDS.intersection(words):
        return False
    if is_dropped and column.may_be_numeric and not column.is_named_as_time:
        return False  # it may have been dropped because its numbers cannot be parsed
    if column.content_kind == "time":  # as a feature, it is a duration
        return column not in dataset.features.used and infer_time_format(column) == HOURS
    if column.is_named_as_time and column.is_numeric:
        return words in CALENDAR_NAMES or _is_calendar(drop_nan(column.numbers))
    return column.content_kind == "date"


def _is_calendar(times: Vector) -> bool:
    """Whether numbers are years or evenly spaced. A column named `time` is often a duration."""
    unique = sorted(set(times))
    if unique[0] > 1500 and unique[-1] < 2200:
        return True
    steps = subtract(unique[1:], unique)
    median_step = quantile(steps, 0.5)
    is_even = sum(isclose(step, median_step, rel_tol=0.05) for step in steps) >= 0.9 * len(steps)
    # Times that restart are measured from each individual's own origin.
    return is_even and (len(unique) == len(times) or list(times) == sorted(times))


def _order_by(dataset: Dataset, column: Column) -> TimeOrder | None:
    """None unless both the time and the target vary among the rows that have a time."""
    columns = [column]
    keys: list[Any]
    if column.is_numeric:
        if split_name(column.name) == ["year"]:
            subdivisions = (dataset.table.find(name) for name in SUBDIVISIONS)
            columns += [each for each in subdivisions if each and each.is_numeric]
        times = zip(*(each.numbers for each in columns))
        keys = [None if isnan(sum(time)) else time for time in times]
    elif column.content_kind not in ("date", "time"):
        return None
    elif has_ambiguous_order(column.cells):
        emit_warning(
            f"{column.location}: the dates could be day first or month first, so they do not order "
            "the rows. Write them year first, as in 2024-01-31"
        )
        return None
    else:
        keys = [moment or None for moment in list_sort_keys(column.cells)]
    rows = [row for row in dataset.distinct_rows if keys[row] is not None]
    # Shuffling first keeps the file's order of simultaneous rows out of the autocorrelation.
    rows = sorted(Random(0).sample(rows, len(rows)), key=keys.__getitem__)
    time_count = len(set(take(keys, rows)))
    y = take(dataset.y, rows)
    if time_count < 2 or len(set(y)) < 2:  # a date of death, for example, dates only one class
        return None
    is_autocorrelated = _is_autocorrelated(dataset, y)
    is_unambiguous = column.content_kind == "date" or time_count == len(rows)
    return TimeOrder([each.name for each in columns], keys, is_unambiguous, is_autocorrelated)


def _is_autocorrelated(dataset: Dataset, y: Vector) -> bool:
    """Whether the lag-1 autocorrelation of `y` (Cohen's kappa, for classes) is clearly positive."""
    if dataset.target.classes:
        agreement = sum(map(eq, y, y[1:])) / (len(y) - 1)
        chance = compute_match_probability(y)
        autocorrelation = (agreement - chance) / (1 - chance)
    else:
        autocorrelation = compute_correlation(y[:-1], y[1:])
    return autocorrelation > max(MIN_AUTOCORRELATION, 3 / sqrt(len(y)))
