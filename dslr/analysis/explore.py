"""Exploratory analysis for histogram, scatter and pairplot: features grouped by class."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, combinations
from math import comb, isnan

from dslr.analysis.correlation import CorrelatedPair, rank_by_correlation
from dslr.analysis.feature_selection import CorrelationMatrix, find_redundant_features
from dslr.analysis.homogeneity import (
    Homogeneity,
    format_homogeneity,
    rank_by_homogeneity,
    sort_by_homogeneity,
)
from dslr.data.column import Column
from dslr.data.convert import TableLike, to_table
from dslr.data.derived import list_source_columns
from dslr.data.labels import group_rows_by_label
from dslr.data.table import Table
from dslr.errors import DslrError, emit_warning, format_count, format_names
from dslr.formatting import Block, TextTable, add_repr_methods, format_decimals
from dslr.maths.grouped_series import GroupedSeries
from dslr.preprocessing.target import find_target, is_continuous, list_classes

STRONG_CORRELATION = 0.7  # from this |r| up, two features are called alike
MAX_SCREENED_FEATURES = 100  # the number of pairs to check is quadratic in this


@add_repr_methods
class Exploration:
    """A table's features, split by class. Without classes, all rows are one group."""

    def __init__(
        self,
        table: TableLike,
        target: str | None = None,
        features: Sequence[str] = (),
        also: Sequence[str | None] = (),
    ) -> None:
        """Use the columns `features` (default: all that can be drawn), plus those in `also`."""
        self.table = table = to_table(table)
        self.target = find_target(table, target)
        self.target_name = self.target.name if self.target else ""
        self.continuous_target = (
            self.target.numbers if self.target and is_continuous(self.target) else None
        )
        self.groups = _group_rows(table, None if self.continuous_target else self.target)
        self.has_classes = len(self.groups) > 1

        self._named = [table[name] for name in (*features, *also) if name not in (None, "")]
        target_sources = list_source_columns(self.target) if self.target else []
        self._unnamed = (
            [] if features else [c for c in table.columns if c.name not in target_sources]
        )
        columns = [column for column in self._unnamed if not column.is_identifier] + self._named
        self.values = {column.name: column.numbers for column in columns if column.is_numeric}
        self.series = {
            name: GroupedSeries(name, values, self.groups.values())
            for name, values in self.values.items()
        }

    @cached_property
    def categories(self) -> dict[str, Column]:
        """The categorical features, by name."""
        columns = [column for column in self._unnamed if column.kind == "categorical"] + self._named
        return {column.name: column for column in columns if not column.is_numeric}

    def require_numbers(self, minimum_count: int) -> None:
        for column in self._named:
            if not column.is_numeric:
                raise DslrError(
                    f"{column.location} is not numeric. Draw it with histogram --feature"
                )
        if len(self.values) < minimum_count:
            raise DslrError(
                f"{self.table.name} has {format_count(len(self.values), 'numeric feature')}, and "
                f"this chart needs {minimum_count}. Try histogram, which draws labels too"
            )

    @cached_property
    def names_by_homogeneity(self) -> list[str]:
        return [series.name for series in sort_by_homogeneity(self.series.values())]

    def ranking(self, bins: int | None = None) -> list[Homogeneity]:
        """Rank the features, the most homogeneous first. `bins` is for the bin variance."""
        return rank_by_homogeneity(self.series.values(), bins)

    @cached_property
    def pairs(self) -> list[CorrelatedPair]:
        """The pairs of features, the most strongly correlated first."""
        return rank_by_correlation(self.values, combinations(self.values, 2))

    @property
    def pair_count(self) -> int:
        return comb(len(self.values), 2)

    @cached_property
    def target_correlations(self) -> list[CorrelatedPair]:
        """Each feature paired with a continuous target, the most strongly correlated first."""
        if not self.continuous_target:
            return []
        pairs = [(name, self.target_name) for name in self.values if name != self.target_name]
        return rank_by_correlation({**self.values, self.target_name: self.continuous_target}, pairs)

    @cached_property
    def relevance(self) -> dict[str, tuple[float, int]]:
        """A sort key for each feature: its |r| with the target or KS distance, then its count."""
        r = {pair.x: abs(pair.r) for pair in self.target_correlations}
        if self.continuous_target:
            r[self.target_name] = 1.0
        keys = {}
        for name, series in self.series.items():
            strength = r.get(name, series.max_ks_distance)
            count = 0 if series.is_constant else series.count
            keys[name] = (0 if isnan(strength) else strength, count)
        return keys

    def select_most_informative(self, limit: int) -> Exploration:
        """Return an exploration of the `limit` most relevant features, in file order."""
        if len(self.values) <= limit:
            return self
        best = sorted(self.values, key=self.relevance.__getitem__, reverse=True)[:limit]
        names = [name for name in self.values if name in best]
        subset = Exploration(self.table, self.target_name or None, names)
        subset.series = {name: self.series[name] for name in names}  # keeps their caches
        subset.categories = self.categories
        return subset

    @cached_property
    def screened(self) -> Exploration:
        """The features that the pair plot gives advice on."""
        return self.select_most_informative(MAX_SCREENED_FEATURES)

    @cached_property
    def not_worth_using(self) -> dict[str, str]:
        """The features to leave out of a model, each with its reason."""
        features = {name: s for name, s in self.series.items() if name != self.target_name}
        varying = {name: s.values for name, s in features.items() if not s.is_constant}
        matrix = CorrelationMatrix(
            varying,
            categories=[column.labels for column in self.categories.values()],
            classes=self.target.labels if self.target and self.has_classes else None,
            continuous_target=self.continuous_target,
            rows=sorted(chain(*self.groups.values())),
        )
        reasons = find_redundant_features(features, self.relevance, matrix)
        if self.target_name in self.series:
            reasons[self.target_name] = "it is the target, which a model has to predict"
        return reasons

    def format_blocks(self) -> list[Block]:
        heading = f"{self.table.name}: {format_count(len(self.values), 'numeric feature')}"
        return [heading, *format_homogeneity(self.ranking())]


def format_correlations(data: Exploration, limit: int) -> list[Block]:
    if not data.pairs:
        return []
    x, y, r = data.pairs[0]
    verdict = (
        "Most alike" if abs(r) >= STRONG_CORRELATION else "No two features are alike. The nearest"
    )
    rows = [[pair.x, pair.y, format_decimals(pair.r)] for pair in data.pairs[:limit]]
    summary = f"These are the strongest {limit} of {data.pair_count:,} pairs."
    return [
        f"{verdict}: {x} and {y}, r = {format_decimals(r)}",
        TextTable(["Feature", "Feature", "r"], rows, text_column_count=2),
        summary if data.pair_count > limit else "",
    ]


def format_feature_advice(data: Exploration) -> list[Block]:
    dropped = data.not_worth_using
    kept = [name for name in data.values if name not in dropped]
    return [
        f"Keep: {format_names(kept)}" if kept else "",
        TextTable(["Drop", "Because"], list(dropped.items()), text_column_count=2)
        if dropped
        else "",
    ]


def _group_rows(table: Table, target: Column | None) -> dict[str, Sequence[int]]:
    """Return the row indices of each class of `target`."""
    if target is None or target.content_kind == "empty":
        return {"": range(len(table))}
    groups = group_rows_by_label(target.labels)
    if "" in groups:
        emit_warning(
            f"{target.location}: left out {format_count(len(groups['']), 'row')} with no label"
        )
    return {label: groups[label] for label in list_classes(target)}
