"""Redundant features: constants, weak predictors, near duplicates and linear combinations.

A feature that looks useless alone can matter given others: on the Titanic, age does once the
ticket's class is known. So each candidate also gets a partial F test, which needs no training.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import isnan

from dslr.analysis.correlation import rank_by_correlation
from dslr.analysis.homogeneity import WEAK_KS
from dslr.errors import format_names
from dslr.maths.cholesky import Cholesky
from dslr.maths.correlation import center_and_normalize
from dslr.maths.distributions import compute_f_p_value
from dslr.maths.grouped_series import GroupedSeries
from dslr.maths.matrix import Matrix
from dslr.maths.vectors import Vector, dot, subsample_evenly, take

NEAR_DUPLICATE_CORRELATION = 0.98  # |r|
VARIANCE_TOLERANCE = 1e-13  # a smaller fraction of a column's variance is rounding error
SIGNIFICANCE_LEVEL = 0.1  # high, since keeping a useless feature does little harm
MAX_INDICATORS = 60
MAX_CELLS = 500_000


def find_redundant_features(
    features: Mapping[str, GroupedSeries],
    relevance: Mapping[str, tuple[float, int]],
    matrix: CorrelationMatrix,
) -> dict[str, str]:
    """Return {name: reason} for the `features` to drop, lowest `relevance` first. One stays."""
    reasons = {name: "it is constant" for name, series in features.items() if series.is_constant}
    kept = [name for name in features if name not in reasons]

    def drop_feature(name: str, reason: str) -> None:
        reasons[name] = reason
        kept.remove(name)

    weak = [name for name in kept if features[name].max_ks_distance < WEAK_KS]
    for name in sorted(weak, key=relevance.__getitem__):
        if len(kept) > 1 and not any(matrix.is_informative(name, given) for given in (kept, [])):
            ks = features[name].max_ks_distance
            drop_feature(name, f"it barely separates the classes (KS {ks:.3f})")

    correlated = {name: features[name].values for name in matrix.find_correlated(kept)}
    for x, y, r in rank_by_correlation(correlated, combinations(correlated, 2)):
        if abs(r) >= NEAR_DUPLICATE_CORRELATION and x in kept and y in kept:
            weaker, stronger = sorted((y, x), key=relevance.__getitem__)
            if abs(r) == 1 or not matrix.is_informative(weaker, kept):
                drop_feature(weaker, f"it repeats {stronger} (r = {r:.4f})")

    while found := matrix.find_linear_combination(kept):
        total, *parts = found
        drop_feature(total, f"it is made of {format_names(parts)}")
    return reasons


class CorrelationMatrix:
    """R: the correlations of `features`, one-hot `categories` and the target, on complete rows."""

    def __init__(
        self,
        features: Mapping[str, Vector],
        categories: Sequence[Sequence[str]],
        classes: Sequence[str] | None,
        continuous_target: Vector | None,
        rows: Sequence[int],
    ) -> None:
        rows = subsample_evenly(rows, MAX_CELLS // max(1, len(features)))
        for values in filter(None, [*features.values(), continuous_target]):
            rows = [i for i in rows if not isnan(values[i])]

        indicators = [x for labels in categories for x in _encode_indicators(take(labels, rows))]
        columns = [take(values, rows) for values in features.values()] + indicators[:MAX_INDICATORS]
        self.index_of = {name: j for j, name in enumerate(features)}
        self.indicator_indices = range(len(features), len(columns))
        if classes:
            columns += _encode_indicators(take(classes, rows))
        if continuous_target:
            columns.append(take(continuous_target, rows))
        self.target_indices = range(self.indicator_indices.stop, len(columns))

        self.m = len(rows)
        self.has_enough_rows = self.m > len(columns) + 5
        # Pearson's r is the dot product of two unit vectors. A constant column is left as zeros.
        units = [[0.0 if isnan(u) else u for u in center_and_normalize(x)] for x in columns]
        self.R = Matrix(units).compute_gram_matrix([1.0] * self.m)

    def is_informative(self, name: str, given: Sequence[str]) -> bool:
        """Partial F test: is the target related to feature `name`, controlling for `given`?

        Unless `given` is empty, the test controls for the categorical features too.
        """
        if not self.has_enough_rows:
            return True  # the test has no power, so keep the feature
        others = list(self.indicator_indices) if given else []
        others += [self.index_of[other] for other in given if other != name]
        # The squares of L's last row are the fractions of the feature's variance that each earlier
        # column explains in turn, and then the residual fraction.
        *explained, residual = self._factorize(
            [*others, *self.target_indices, self.index_of[name]]
        ).L[-1]
        by_target = explained[len(others) :]
        gain = dot(by_target, by_target)
        if gain < VARIANCE_TOLERANCE / self.m:
            return False
        df = self.m - 1 - len(explained)
        f = gain / len(by_target) / max(residual * residual / df, 1e-300)
        return compute_f_p_value(f, len(by_target), df) < SIGNIFICANCE_LEVEL

    def find_correlated(self, names: Sequence[str]) -> list[str]:
        """Return those of `names` with |r| > 0.9 to another: a filter for near duplicates."""
        indices = [self.index_of[name] for name in names]
        return [
            name
            for name, i in zip(names, indices)
            if not self.has_enough_rows or any(i != j and abs(self.R[i][j]) > 0.9 for j in indices)
        ]

    def find_linear_combination(self, names: Sequence[str]) -> list[str]:
        """Return some of `names`, the first a linear combination of the others, or else []."""
        names = [name for name in names if self.R[self.index_of[name]][self.index_of[name]]]
        indices = [self.index_of[name] for name in names]
        factor = self._factorize(indices)
        if not factor.dependent_columns or not self.has_enough_rows:
            return []
        j = factor.dependent_columns[0]
        weights = dict(zip(names, map(abs, factor.solve(take(self.R[indices[j]], indices)))))
        weights[names[j]] = 1.0
        parts = [name for name in names if weights[name] > 1e-4]
        total = max(parts, key=weights.__getitem__)  # a total varies more than its parts
        parts.remove(total)
        return [total, *parts]

    def _factorize(self, indices: Sequence[int]) -> Cholesky:
        return Cholesky([take(self.R[i], indices) for i in indices], VARIANCE_TOLERANCE)


def _encode_indicators(labels: Sequence[str]) -> list[Vector]:
    """Return a 0/1 column for each distinct value of `labels` but the first."""
    levels = sorted(set(labels))[1 : MAX_INDICATORS + 1]
    return [[float(label == level) for label in labels] for level in levels]
