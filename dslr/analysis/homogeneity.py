"""Features, ranked by how homogeneous their distribution is across the classes."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import combinations
from math import comb, inf, isnan, nan
from typing import NamedTuple

from dslr.formatting import Block, TextTable, format_decimals
from dslr.maths.empirical import (
    DEFAULT_BIN_COUNT,
    compute_bin_edges,
    compute_bin_variance,
    compute_cv_of_means,
    compute_ks_critical_value,
    compute_ks_distance,
)
from dslr.maths.grouped_series import GroupedSeries

WEAK_KS = 0.1  # below this KS distance, a feature does not separate the classes
HOMOGENEOUS_KS = 0.25  # below this KS distance, a feature is called homogeneous


class Homogeneity(NamedTuple):
    """Three measures of how one feature differs between classes. Lower is more homogeneous."""

    feature: str
    ks: float  # the largest Kolmogorov-Smirnov distance between two classes
    cv: float  # the coefficient of variation of the class means, in percent
    bin_variance: float

    def as_dict(self) -> dict[str, object]:
        return self._asdict()


def sort_by_homogeneity(features: Iterable[GroupedSeries]) -> list[GroupedSeries]:
    """Sort `features` by KS distance. One that has none, such as a constant, comes last."""
    return sorted(
        features,
        key=lambda series: inf if isnan(series.max_ks_distance) else series.max_ks_distance,
    )


def rank_by_homogeneity(
    features: Collection[GroupedSeries], bins: int | None = None
) -> list[Homogeneity]:
    """Measure `features`, the most homogeneous first. `bins` is for the bin variance."""
    # The CV divides by a mean, so every value is shifted until the overall minimum is 1.
    shift = 1 - min((series.extent[0] for series in features), default=0)

    def measure_homogeneity(series: GroupedSeries) -> Homogeneity:
        if isnan(series.max_ks_distance):
            return Homogeneity(series.name, nan, nan, nan)
        cv = compute_cv_of_means(series.samples, shift)
        edges = compute_bin_edges(*series.extent, bins or DEFAULT_BIN_COUNT)
        bin_variance = compute_bin_variance(series.samples, edges)
        return Homogeneity(series.name, series.max_ks_distance, cv, bin_variance)

    return list(map(measure_homogeneity, sort_by_homogeneity(features)))


def is_discriminative(series: GroupedSeries) -> bool:
    """Whether any two classes of `series` differ by a KS test at the 1% level."""
    samples = series.samples
    for a, b in combinations(samples, 2):
        # Bonferroni correction: the pairs of classes share the significance level.
        alpha = 0.01 / comb(len(samples), 2)
        limit = max(WEAK_KS, compute_ks_critical_value(len(a), len(b), alpha))
        # The first comparison is cached, and spares most pairs the second.
        if series.max_ks_distance >= limit and compute_ks_distance(a, b) >= limit:
            return True
    return False


def format_homogeneity(ranking: Sequence[Homogeneity]) -> list[Block]:
    if not ranking:
        return ["There is no numeric feature to rank."]
    first = ranking[0]
    if isnan(first.ks):
        return [
            "There are no classes to compare. To rank the features, "
            "give --target a column of classes."
        ]
    if first.ks < HOMOGENEOUS_KS:
        verdict = f"Most homogeneous across the classes: {first.feature}"
    else:
        verdict = f"No numeric feature is homogeneous. The nearest is {first.feature}."
    rows = [
        [feature, format_decimals(ks), format_decimals(cv), format_decimals(bin_variance, 5)]
        for feature, ks, cv, bin_variance in ranking
    ]
    return [verdict, TextTable(["Feature", "KS distance", "CV of means, %", "Bin variance"], rows)]
