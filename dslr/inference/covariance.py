"""The covariance of the estimates: classical, or cluster-robust for rows that come in groups.

Classical: the more sharply the cost curves along a weight, the better the data determines it. For
independent rows, the covariance of θ is dispersion·(m·H)⁻¹.

Cluster-robust (the sandwich estimator): a group's influence on θ is H⁻¹ times its part of the
gradient. The groups are independent, so a variance is the sum of their squared influences.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan, nan, sqrt
from typing import NamedTuple

from dslr.data.labels import group_rows_by_label
from dslr.inference.maximum_likelihood import MaximumLikelihoodFit
from dslr.maths.cholesky import Cholesky
from dslr.maths.vectors import Vector, dot, multiply, take


class Covariance(NamedTuple):
    std_errors: Vector
    df: int  # the denominator degrees of freedom of t and F
    influences: Sequence[Vector] = ()  # [estimate][group], if cluster-robust


def estimate_covariance(fit: MaximumLikelihoodFit, groups: Sequence[int]) -> Covariance:
    """Cluster-robust if `groups` gives each row's group, and classical if it is empty."""
    J, optimum, H, A, *_ = fit
    m, k = len(J.y), len(A)
    rows_by_group = group_rows_by_label(list(map(str, groups))).values()
    g = len(rows_by_group)
    df = g - 1 if groups else m - k
    if not groups or isnan(fit.dispersion):  # an exact fit has NaN standard errors either way
        return Covariance([sqrt(fit.dispersion * dot(u, u) / m) for u in map(H.solve_lower, A)], df)
    # The CR1 small-sample correction: residuals are biased toward 0 in the groups that were fitted.
    correction = sqrt(g / (g - 1) * (m - 1) / (m - k))
    _, [errors] = J.loss(optimum.logits, J.y)
    row_influences = (multiply(errors, J.X.multiply_vector(H.solve(a))) for a in A)
    influences = [
        [correction * sum(take(by_row, rows)) / m for rows in rows_by_group]
        for by_row in row_influences
    ]
    return Covariance([sqrt(dot(u, u)) for u in influences], df, influences)


def compute_wald_statistic(estimates: Vector, influences: Sequence[Vector]) -> float:
    """wᵀ·V⁻¹·w for the `estimates` w with covariance V; z² for one. NaN with too few groups."""
    V = Cholesky([[dot(u, v) for v in influences] for u in influences], tolerance=1e-9)
    if V.dependent_columns or len(estimates) >= len(influences[0]):
        return nan
    return dot(estimates, V.solve(estimates))
