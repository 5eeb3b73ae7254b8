"""Validators for the randomized exercises, which have many correct results.

`validate_NAME(result, *arguments)` returns what is wrong with a result of exercise NAME, or "".
It describes the result only, and does not guess at the code that produced it.
"""

from __future__ import annotations

from math import ceil
from typing import Any

from dslr.course.grader.execution import Function


def validate_batches(batches: Any, m: int, size: int) -> str:
    if not _is_list_of(batches, _is_index_list):
        return "The result should be a list of batches, and each batch a list of row indices."
    sizes = list(map(len, batches))
    if m % size and sizes == [size] * (m // size):
        return "There is no last, smaller batch, so the remaining rows are never trained on."
    if error := _validate_partition(batches, m, "batch"):
        return error
    if max(sizes) > size or len(batches) != ceil(m / size):
        return f"The number of batches should be {ceil(m / size)}, each of length {size} at most."
    return ""


def validate_split(pair: Any, m: int, share: float) -> str:
    if not _is_index_list_pair(pair):
        return "The result should be two lists of row indices: (training, test)."
    if error := _validate_training_and_test(pair, m):
        return error
    if len(pair[1]) != round(share * m):
        return (
            f"The second list, the test set, has length {len(pair[1])}. "
            f"It should have round({share:g} * {m}) = {round(share * m)}."
        )
    return ""


def validate_folds(pairs: Any, m: int, k: int) -> str:
    if not _is_list_of(pairs, _is_index_list_pair) or len(pairs) != k:
        return f"The result should be {k} pairs (training, test), each two lists of row indices."
    test_folds = [test for _, test in pairs]
    sizes = list(map(len, test_folds))
    if m % k and sizes == [m // k] * k:
        return f"{m} is not divisible by {k}, and the remaining rows are never tested."
    if error := _validate_partition(test_folds, m, "test fold"):
        return error
    if min(sizes) == 0 or max(sizes) - min(sizes) > max(1, m % k):
        return f"The test folds should be about the same size, but their sizes are {sizes}."
    for pair in pairs:
        if error := _validate_training_and_test(pair, m):
            return error
    return ""


def to_partition(result: Any) -> Any:
    """Nested lists of row indices as nested sets, so that they compare regardless of order."""
    return result if isinstance(result, int) else frozenset(map(to_partition, result))


def _validate_training_and_test(pair: Any, m: int) -> str:
    training, test = pair
    if overlap := set(training) & set(test):
        return f"Row {min(overlap)} is in both the training and the test set. That is data leakage."
    return _validate_partition(pair, m, "list of the pair")


def _validate_partition(subsets: Any, m: int, subset_name: str) -> str:
    """Each index from 0 to m - 1 must occur exactly once in `subsets`."""
    indices = [index for subset in subsets for index in subset]
    if out_of_range := set(indices) - set(range(m)):
        return f"There is no row {min(out_of_range)}: the row indices go from 0 to {m - 1}."
    for index in range(m):
        if (count := indices.count(index)) != 1:
            rule = f"Each row must be in exactly one {subset_name}"
            return f"{rule}, but row {index} occurs {count} times."
    return ""


def _is_list_of(value: Any, is_valid_item: Function) -> bool:
    return isinstance(value, (list, tuple)) and all(map(is_valid_item, value))


def _is_index_list(value: Any) -> bool:
    return _is_list_of(value, lambda index: isinstance(index, int))


def _is_index_list_pair(value: Any) -> bool:
    return _is_list_of(value, _is_index_list) and len(value) == 2
