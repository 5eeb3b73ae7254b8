"""Find duplicate rows. A test row that copies a training row makes a score optimistic."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import isnan, prod
from typing import Any

from dslr.maths.vectors import subsample_evenly, take
from dslr.model_selection.groups import assign_group_ids, compute_match_probability
from dslr.preprocessing.dataset import Dataset

MAX_CHANCE_MATCHES = 0.01  # expected for each row, if the columns were independent
SAMPLE_SIZE = 500


def find_duplicates(dataset: Dataset) -> Sequence[int]:
    """A group id for each row of the table, shared by rows with equal features and target.

    Empty if there are none, or if chance explains them, as it does for a few binary columns.
    """
    columns = [*map(dataset.features.get_values, dataset.features.used), dataset.y]
    row_count = len(dataset.table)
    samples = (list(_replace_nan(subsample_evenly(column, SAMPLE_SIZE))) for column in columns)
    chance_matches = row_count * prod(map(compute_match_probability, samples))
    if dataset.has_frequency or chance_matches > MAX_CHANCE_MATCHES:
        return ()
    # To save memory, only the rows with a repeated hash are compared in full.
    hashes = list(map(hash, zip(*map(_replace_nan, columns))))
    hash_counts = Counter(hashes)
    rows = [row for row in dataset.rows if hash_counts[hashes[row]] > 1]
    keys = dict(zip(rows, zip(*(_replace_nan(take(column, rows)) for column in columns))))
    # One row repeated through much of the table is a common case, and not a copy.
    if not 1 < max(Counter(keys.values()).values(), default=0) <= max(3, row_count / 10):
        return ()
    return assign_group_ids(keys.get(row, row) for row in range(row_count))


def _replace_nan(values: Sequence[Any]) -> Iterable[Hashable]:
    """Replace NaN, which is unequal to itself, by None."""
    if not values or isinstance(values[0], str) or not isnan(sum(values)):
        return values
    return (None if isnan(value) else value for value in values)
