"""Find the group column, whose repeated values mark dependent rows, such as one patient's."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from dslr.data.column import Column
from dslr.data.dates import is_date
from dslr.data.derived import DerivedColumn, list_source_columns
from dslr.data.labels import normalize_label
from dslr.data.numbers import is_missing_cell
from dslr.errors import DslrError, emit_warning, format_names
from dslr.maths.vectors import take
from dslr.preprocessing.config import TrainingConfig
from dslr.preprocessing.dataset import Dataset

MIN_OUTER_GROUPS = 10  # for an identifier to be preferred to another that is nested in it
MIN_INFERRED_GROUPS = 5  # a column with fewer values and no identifier's name is a plain category
MAX_SEARCHED_COLUMNS = 50  # the search for dependent columns is quadratic
MAX_CHANCE = 1e-6  # of a column being constant within every group by coincidence


class Grouping(NamedTuple):
    columns: Sequence[str]
    keys: Sequence[int]  # the group id of each row of the table
    is_unambiguous: bool  # named in --group, or an identifier by its name


def find_grouping(dataset: Dataset, config: TrainingConfig) -> Grouping | None:
    """By --group, else by an identifier that repeats, else by a column that behaves like one."""
    if config.group_columns:
        grouping = _group_by([dataset.table[name] for name in config.group_columns])
        if _count_groups(dataset, grouping.keys) < 2:
            raise DslrError(
                f"{dataset.table.name}: the rows used all share {format_names(grouping.columns)}, "
                "so they are one group. Name another --group, or --group none"
            )
        return grouping
    if not config.detects_dependence:
        return None
    columns = get_candidate_columns(dataset)
    return _find_identifier(dataset, columns) or _infer_grouping(dataset, columns)


def get_candidate_columns(dataset: Dataset) -> list[Column]:
    """The file's own columns, except the target's. --drop only removes a feature, so those stay."""
    target_names = list_source_columns(dataset.table[dataset.target.name])
    return [
        column
        for column in dataset.table.columns
        if column.name not in target_names and not isinstance(column, DerivedColumn)
    ]


def assign_group_ids(keys: Iterable[Hashable]) -> list[int]:
    """Map each key to the index of its first occurrence.

    >>> assign_group_ids("abab")
    [0, 1, 0, 1]
    """
    first_index: dict[Hashable, int] = {}
    return [first_index.setdefault(key, index) for index, key in enumerate(keys)]


def compute_match_probability(values: Sequence[Hashable]) -> float:
    """The probability that two random draws from `values` are equal."""
    return sum(count**2 for count in Counter(values).values()) / len(values) ** 2


def _group_by(columns: Sequence[Column], is_unambiguous: bool = True) -> Grouping:
    keys = assign_group_ids(zip(*map(_normalize_ids, columns)))
    return Grouping([column.name for column in columns], keys, is_unambiguous)


def _normalize_ids(column: Column) -> Iterable[Hashable]:
    """A missing value is replaced by its row index, which puts that row in a group of its own."""
    normalized = {
        cell: normalize_label(cell) for cell in column.distinct_cells if not is_missing_cell(cell)
    }
    return (normalized.get(cell, row) for row, cell in enumerate(column.cells))


def _count_groups(dataset: Dataset, keys: Sequence[Hashable]) -> int:
    return len(set(take(keys, dataset.distinct_rows)))


def _find_identifier(dataset: Dataset, columns: Sequence[Column]) -> Grouping | None:
    """The repeating identifier with the most values, or an outer one in which that is nested."""
    groupings = [
        _group_by([column])
        for column in columns
        if column.is_identifier and len(set(column.get_raw_cells())) < len(column)
    ]
    groupings = [
        each
        for each in groupings
        if 1 < _count_groups(dataset, each.keys) < len(dataset.distinct_rows)
    ]
    if not groupings:
        return None
    best, *others = sorted(groupings, key=lambda each: -_count_groups(dataset, each.keys))
    for other in others:
        if _is_nested(best, other) and _count_groups(dataset, other.keys) >= MIN_OUTER_GROUPS:
            best = other
    for other in groupings:
        if not _is_nested(other, best):
            emit_warning(
                f"rows that share {format_names(other.columns)} fall in different groups of "
                f"{format_names(best.columns)}, so the results may be optimistic"
            )
    return best


def _is_nested(inner: Grouping, outer: Grouping) -> bool:
    """Whether each group of `inner` lies within one group of `outer`."""
    return all(key == outer.keys[first_row] for key, first_row in zip(outer.keys, inner.keys))


def _infer_grouping(dataset: Dataset, columns: Sequence[Column]) -> Grouping | None:
    """Of the columns whose values are distributed like an identifier's, the one with the most."""
    if dataset.has_frequency:  # the rows of a frequency table are not individuals
        return None
    # Cells are compared as text, so a column that the model does not use is never parsed.
    samples = {column: next(column.iterate_chunks()) for column in columns[:MAX_SEARCHED_COLUMNS]}
    group_counts = {}
    for column, sample in samples.items():
        is_measurement = re.search(r"\d[.,]\d*[1-9]", " ".join(sample))
        is_time = column.is_named_as_time or is_date(sample[0])
        if is_measurement or is_time or column.is_identifier or dataset.features.used == [column]:
            continue
        cells = column.get_raw_cells()
        sizes = Counter(cells)
        if MIN_INFERRED_GROUPS <= len(sizes) <= len(cells) / 2 and (
            _has_panel_layout(cells, sizes) or _determines_columns(sample, samples.values())
        ):
            group_counts[column] = len(sizes)
    if not group_counts:
        return None
    return _group_by([max(group_counts, key=group_counts.__getitem__)], is_unambiguous=False)


def _has_panel_layout(cells: Sequence[str], sizes: Counter[str]) -> bool:
    """Whether each value is one block of rows, or all values have equally many rows."""
    if sum(1 for _ in groupby(cells)) == len(sizes):
        return True
    # A few numbers that repeat many times are a dose or a visit number.
    is_level = cells[0].isdigit() and len(sizes) <= sizes[cells[0]]
    return len(set(sizes.values())) == 1 and not is_level


def _determines_columns(sample: Sequence[str], samples: Iterable[Sequence[str]]) -> bool:
    """Whether two other columns are constant for each value, as age and sex are for a teacher."""
    pairs = [
        (row, first)
        for row, first in enumerate(assign_group_ids(sample))
        if row != first and sample[row]
    ]
    dependent_count = sum(
        all(other[row] == other[first] for row, first in pairs)
        and compute_match_probability(other) ** len(pairs) < MAX_CHANCE
        for other in samples
        if other is not sample
    )
    return dependent_count >= 2
