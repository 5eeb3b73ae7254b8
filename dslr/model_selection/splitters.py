"""Three ways to split a data set. Each estimates the score on a different kind of new row."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from dslr.errors import format_count, quote_text
from dslr.maths.vectors import take
from dslr.model_selection.splits import Fold, Strata, make_stratified_folds, split_stratified
from dslr.preprocessing.dataset import Dataset

MIN_DUPLICATE_FRACTION = 0.01  # fewer duplicates cannot move a score, so they are not reported


class Splitter:
    """Stratified random splits. Rows with the same key, here duplicates, stay on one side."""

    kind = "rows"  # `split` in the JSON

    def __init__(
        self, dataset: Dataset, seed: int, keys: Sequence[Any] = (), columns: Sequence[str] = ()
    ) -> None:
        self.dataset = dataset
        self.seed = seed
        self.keys = keys  # a group id or a time for each row of the table
        self.columns = columns  # the source of `keys`
        self.column_names = " and ".join(map(quote_text, columns))

    def split(self, rows: Sequence[int], test_size: float) -> Fold:
        return self._expand_groups(
            split_stratified(self._stratify(rows), test_size, self.seed), rows
        )

    def make_folds(self, rows: Sequence[int], k: int) -> list[Fold]:
        """With fewer than `k` groups, some folds have no test rows."""
        folds = make_stratified_folds(self._stratify(rows), k, self.seed)
        return [self._expand_groups(fold, rows) for fold in folds]

    def order_rows(self, rows: Sequence[int]) -> list[int]:
        """Shuffle `rows` so that every prefix is a stratified sample, one group after another.

        The prefixes are the nested training sets of a learning curve.
        """
        random = Random(self.seed + sum(rows))  # a different permutation for each fold
        quantiles = sorted(
            (index / len(stratum), unit)
            for stratum in self._stratify(rows)
            for index, unit in enumerate(random.sample(stratum, len(stratum)))
        )
        if not self.keys:
            return [row for _, row in quantiles]
        sort_keys = {group: (quantile, group) for quantile, group in quantiles}
        return sorted(rows, key=lambda row: sort_keys[self.keys[row]])

    def get_groups(self, rows: Sequence[int]) -> Sequence[int]:
        """The group of each of `rows`, for confidence intervals. Empty for independent rows."""
        groups = take(self.keys, rows) if self.keys else ()
        has_few_duplicates = len(set(groups)) > (1 - MIN_DUPLICATE_FRACTION) * len(rows)
        return () if has_few_duplicates and not self.columns else groups

    @property
    def title(self) -> str:
        """The kind of row that the score applies to."""
        return "random rows, assumed independent"

    @property
    def description(self) -> str:
        text = "at random" + (", stratified by class" if self.dataset.target.classes else "")
        if groups := self.get_groups(self.dataset.rows):
            text += (
                f"; rows that share {self.column_names or 'all their values'} stay together "
                f"({format_count(len(set(groups)), 'group')})"
            )
        return text

    def _stratify(self, rows: Sequence[int]) -> Strata:
        """The rows of each class, or with `keys` its groups. A continuous target is one class."""
        target = self.dataset.target
        y = take(self.dataset.y, rows) if target.classes else [0.0] * len(rows)
        units: Iterable[tuple[int, float]] = zip(take(self.keys, rows) if self.keys else rows, y)
        if self.keys:  # a group counts as its rarest class, which spreads that class over the folds
            counts = Counter(y)
            units = dict(sorted(units, key=lambda unit: -counts[unit[1]])).items()
        strata: dict[float, list[int]] = {
            y_i: [] for y_i in map(target.encode_label, target.classes)
        }
        for unit, y_i in units:
            strata.setdefault(y_i, []).append(unit)
        return list(strata.values())

    def _expand_groups(self, fold: Fold, rows: Sequence[int]) -> Fold:
        """Convert a fold of group ids to a fold of `rows`."""
        if not self.keys:
            return fold
        return Fold(*([row for row in rows if self.keys[row] in side] for side in map(set, fold)))


class GroupSplitter(Splitter):
    """Stratified group k-fold: `keys` are the group ids from `columns`."""

    kind = "group"

    @property
    def title(self) -> str:
        return f"new values of {self.column_names}"


class TimeSplitter(Splitter):
    """Trains on earlier rows and tests on later ones: `keys` are the times, or None."""

    kind = "time"

    def split(self, rows: Sequence[int], test_size: float) -> Fold:
        return self._split_at(rows, [test_size])[0]

    def make_folds(self, rows: Sequence[int], k: int) -> list[Fold]:
        """An expanding window: each fold tests on one period, and trains on all earlier ones."""
        return self._split_at(rows, [i / (k + 1) for i in range(k, 0, -1)])

    def order_rows(self, rows: Sequence[int]) -> list[int]:
        """The latest first, so that every prefix ends where the test period starts."""
        return sorted(rows, key=lambda row: self.keys[row] or (), reverse=True)

    def get_groups(self, rows: Sequence[int]) -> Sequence[int]:
        return ()

    @property
    def title(self) -> str:
        return f"later rows, by {self.column_names}"

    @property
    def description(self) -> str:
        return f"by {self.column_names}, scoring on later rows"

    def _split_at(self, rows: Sequence[int], later_fractions: Sequence[float]) -> list[Fold]:
        """A fold for each cutoff, given as the fraction of the dated rows that come after it.

        Rows with equal times stay together. Undated rows and the earliest ones always train.
        """
        times = take(self.keys, rows)
        ordered = sorted(filter(None, times))
        cutoffs = [ordered[-max(1, round(fraction * len(ordered)))] for fraction in later_fractions]
        periods = [
            0 if time in (None, ordered[0]) else bisect_right(cutoffs, time) for time in times
        ]
        return [
            Fold(
                [row for row, period in zip(rows, periods) if period < test_period],
                [row for row, period in zip(rows, periods) if period == test_period],
            )
            for test_period in range(1, len(cutoffs) + 1)
        ]
