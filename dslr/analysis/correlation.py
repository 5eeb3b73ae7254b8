"""Pairs of features, ranked by the absolute value of their correlation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from heapq import nlargest
from itertools import compress, count
from math import dist, hypot, isnan, sqrt
from typing import NamedTuple

from dslr.maths.correlation import center_and_normalize, compute_correlation, drop_nan_pairs
from dslr.maths.stats import compute_deviations, drop_nan
from dslr.maths.vectors import Vector

MAX_PAIRS = 5000  # in a ranking; enough for all the pairs of 100 features
MIN_SUM_OF_SQUARES = 0.1  # of a unit vector after pairwise deletion; less risks cancellation


class CorrelatedPair(NamedTuple):
    x: str
    y: str
    r: float

    def as_dict(self) -> dict[str, object]:
        return self._asdict()


def rank_by_correlation(
    columns: Mapping[str, Vector], pairs: Iterable[tuple[str, str]]
) -> list[CorrelatedPair]:
    """Sort `pairs` of names in `columns` by |r|, largest first. An undefined r comes last."""
    correlations = compute_correlations(columns, pairs)
    strongest = nlargest(MAX_PAIRS, correlations, key=lambda p: -1 if isnan(p[2]) else abs(p[2]))
    # Rounding keeps |r| <= 1, and `or` turns -0 into 0.
    return [CorrelatedPair(x, y, round(r, 12) or 0.0) for x, y, r in strongest]


def compute_correlations(
    columns: Mapping[str, Vector], pairs: Iterable[tuple[str, str]]
) -> Iterator[tuple[str, str, float]]:
    """Yield each of `pairs` with `compute_correlation` of its complete rows (pairwise deletion).

    That function is u·v, for the columns' unit vectors u and v. Here each column is normalized
    once, not once per pair, and u·v is then corrected for the deleted rows.
    """
    normalize = cache(lambda name: _normalize_column(columns[name]))
    for x, y in pairs:
        u, u_missing = normalize(x)
        v, v_missing = normalize(y)
        # For unit vectors |u - v|² = 2 - 2u·v, and `dist` is several times faster than `dot`.
        uv = 1 - dist(u, v) ** 2 / 2
        if not u_missing and not v_missing:
            yield x, y, uv
            continue
        n = max(1, len(u) - len(u_missing | v_missing))
        u_deleted = [u[i] for i in v_missing]
        v_deleted = [v[i] for i in u_missing]
        # Over all rows Σu = 0 and Σu² = 1, so the deleted values determine the remaining sums.
        uu = 1 - hypot(*u_deleted) ** 2 - sum(u_deleted) ** 2 / n
        vv = 1 - hypot(*v_deleted) ** 2 - sum(v_deleted) ** 2 / n
        uv -= sum(u_deleted) * sum(v_deleted) / n
        if n > 1 and uu > MIN_SUM_OF_SQUARES and vv > MIN_SUM_OF_SQUARES:
            yield x, y, uv / sqrt(uu * vv)
        else:
            yield x, y, compute_correlation(*drop_nan_pairs(columns[x], columns[y]))


def _normalize_column(xs: Vector) -> tuple[Vector, set[int]]:
    """Return the unit vector of `xs`, with 0 for a missing value, and the indices of those."""
    present = drop_nan(xs)
    # Centering twice removes the rounding error of the first mean, so that Σu = 0.
    unit = center_and_normalize(compute_deviations(present))
    if len(present) == len(xs):
        return tuple(unit), set()
    missing = set(compress(count(), map(isnan, xs)))
    values = iter(unit)
    return tuple([0.0 if isnan(x) else next(values) for x in xs]), missing
