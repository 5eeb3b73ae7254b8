"""Stratified splits of row indices: each class is divided separately, to keep its share."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

Strata = Sequence[Sequence[int]]  # the row indices of each class


class Fold(NamedTuple):
    training: Sequence[int]
    test: Sequence[int]


def split_stratified(strata: Strata, test_size: float, seed: int) -> Fold:
    """Hold out the fraction `test_size` of the rows. Training keeps a row of every class.

    >>> [len(side) for side in split_stratified([range(0, 80), range(80, 100)], 0.2, seed=0)]
    [80, 20]
    """
    random = Random(seed)
    training: list[int] = []
    test: list[int] = []
    for stratum in strata:
        rows = random.sample(stratum, len(stratum))
        # Rounding the running total keeps the classes' rounding errors from adding up.
        test_count = round(test_size * (len(training) + len(test) + len(rows))) - len(test)
        test += [rows.pop() for _ in range(min(test_count, len(rows) - 1))]
        training += rows
    return Fold(sorted(training), sorted(test))


def make_stratified_folds(strata: Strata, k: int, seed: int) -> list[Fold]:
    """Stratified k-fold: every row is a test row exactly once."""
    random = Random(seed)
    shuffled = [row for stratum in strata for row in random.sample(stratum, len(stratum))]
    return [
        Fold(
            sorted(row for index, row in enumerate(shuffled) if index % k != fold),
            sorted(shuffled[fold::k]),
        )
        for fold in range(k)
    ]
