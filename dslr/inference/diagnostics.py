"""Regression diagnostics: collinear terms, influential rows, and lack of fit.

For m rows and k weights, row i has the terms xᵢ, the residual eᵢ = yᵢ - fittedᵢ, and the curvature
wᵢ, which is 1 in a linear model and p(1 - p) in a logistic one. With qᵢ = xᵢᵀ·(XᵀWX)⁻¹·xᵢ, each
measure of a row follows from the one fit: nothing is refitted, and no m-by-m matrix is formed.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from heapq import nlargest
from math import copysign, inf, nan, sqrt
from typing import NamedTuple

from dslr.data.labels import group_rows_by_label
from dslr.formatting import map_json_keys
from dslr.inference.maximum_likelihood import MaximumLikelihoodFit, ProgressCallback
from dslr.inference.regression_table import TermTest
from dslr.maths.activations import sigmoid
from dslr.maths.cholesky import Cholesky
from dslr.maths.distributions import compute_chi_squared_p_value
from dslr.maths.vectors import Vector, dot, subtract, take

INFLUENTIAL_ROW_COUNT = 5
ROUNDING_TOLERANCE = 1e-10  # a smaller fraction of a total is rounding error


@map_json_keys(
    "vif",
    "hosmer_lemeshow",
    "lines",
    "fitted",
    "residuals",
    "leverage",
    "cooks_distance",
    "studentized_residuals",
)
class Diagnostics(NamedTuple):
    """Each sequence has one value for each row that was used, in the order of `lines`.

    With --frequency, a line is repeated for each observation that it counts.
    """

    vif: dict[str, float]
    hosmer_lemeshow: TermTest | None  # for a logistic model
    lines: Sequence[int]
    fitted: Vector
    residuals: Vector
    leverage: Vector
    cooks_distance: Vector
    studentized_residuals: Vector

    def find_influential(self) -> list[int]:
        """The lines with the largest Cook's distances, in descending order. NaN is left out."""
        distances = {line: D for line, D in zip(self.lines, self.cooks_distance) if D >= 0}
        return nlargest(INFLUENTIAL_ROW_COUNT, distances, distances.__getitem__)


def compute_diagnostics(
    fit: MaximumLikelihoodFit, terms: Sequence[str], lines: Sequence[int], watch: ProgressCallback
) -> Diagnostics:
    """The diagnostics of `fit`, whose columns are `terms` and whose rows are on `lines`."""
    watch("computing the diagnostics")
    [z] = fit.optimum.logits
    fitted = z if fit.is_linear else list(map(sigmoid, z))
    return Diagnostics(
        dict(zip(terms[1:], compute_vif(fit))),
        None if fit.is_linear else compute_hosmer_lemeshow(fitted, fit.J.y),
        lines,
        fitted,
        subtract(fit.J.y, fitted),
        *zip(*compute_influence(fit)),
    )


def compute_vif(fit: MaximumLikelihoodFit) -> Vector:
    """Each term's variance inflation factor: 1 / (1 - R²), from regressing it on the others.

    With V = (XᵀX)⁻¹ in the file's own units and without the intercept, that regression's residual
    sum of squares is 1 / Vⱼⱼ, and its total sum of squares is (V⁻¹)ⱼⱼ. The VIF is their ratio. It
    is infinite if it is too large for floating-point arithmetic, from about 1e14.
    """
    G = Cholesky(fit.J.X.compute_gram_matrix([1.0] * len(fit.J.y)))
    V = G.compute_inverse_products(fit.A[1:])
    return [row[-1] * dot(u, u) or inf for row, u in zip(V, Cholesky(V).compute_inverse_columns())]


def compute_influence(fit: MaximumLikelihoodFit) -> list[tuple[float, float, float]]:
    """Each row's leverage, Cook's distance and externally studentized residual.

    leverage         h = w·q, the diagonal of the hat matrix
    Cook's distance  D = e²·q / (k·s²·(1 - h)²), where s² is the dispersion

    Deleting the row lowers the deviance by 2·loss + e²·q / (1 - h). That is exact for a linear
    model, where it equals e² / (1 - h), and is Williams' approximation for a logistic one.
    """
    J, optimum, _, A, *_ = fit
    m, k = len(J.y), len(A)
    losses, [errors] = J.loss(optimum.logits, J.y)
    [[curvatures]] = J.loss.curvature(optimum.logits, J.y)
    measures = []
    for q, loss, error, w in zip(compute_quadratic_forms(fit), losses, errors, curvatures):
        h = w * q
        if h > 1 - ROUNDING_TOLERANCE:  # the row alone determines a weight, so both are 0 / 0
            measures.append((1.0, nan, nan))
            continue
        displacement = error**2 * q / (1 - h)
        distance = displacement / (k * fit.dispersion * (1 - h))
        t = studentize(fit, 2 * loss + displacement, m - k - 1)
        measures.append((h, distance, copysign(t, -error)))
    return measures


def compute_quadratic_forms(fit: MaximumLikelihoodFit) -> Vector:
    """Each row's q. Since H = XᵀWX / m = L·Lᵀ, that is |L⁻¹·x|² / m.

    Each row of L⁻¹ takes one product with X, which is far less work than a solve for each row of X.
    """
    m = len(fit.J.y)
    totals = [0.0] * m
    for inverse_row in zip(*fit.H.compute_inverse_columns()):
        totals = [t + u * u / m for t, u in zip(totals, fit.J.X.multiply_vector(inverse_row))]
    return totals


def studentize(fit: MaximumLikelihoodFit, deviance_decrease: float, df: int) -> float:
    """|t| = √(`deviance_decrease` / s²), where s² is the dispersion without the row, on `df`.

    It is NaN if the other rows of a linear model fit exactly, since s² is then 0.
    """
    if not fit.is_linear:
        return sqrt(deviance_decrease)
    remaining = (df + 1) * fit.dispersion - deviance_decrease  # the other rows' sum of squares
    if df and remaining > ROUNDING_TOLERANCE * fit.deviance:
        return sqrt(deviance_decrease * df / remaining)
    return nan


def compute_hosmer_lemeshow(probabilities: Vector, y: Vector) -> TermTest:
    """χ² = Σ (O - E)² / (E·(1 - E/n)) over g groups, with g - 2 degrees of freedom.

    The rows are divided at the deciles of `probabilities`. A group has n rows, of which O are
    positive and E = Σp are expected to be. Tied rows share a group, so g can be under 10.
    """
    keys = [round(p, 12) for p in probabilities]  # rounding error must not break a tie
    ordered = sorted(keys)
    deciles = [ordered[(len(y) - 1) * d // 10] for d in range(1, 10)]
    groups = group_rows_by_label([str(bisect_left(deciles, key)) for key in keys])
    statistic = 0.0
    for rows in groups.values():
        observed = sum(take(y, rows))
        expected = sum(take(probabilities, rows))
        if group_variance := expected * (1 - expected / len(rows)):  # 0 if every p rounds to 0 or 1
            statistic += (observed - expected) ** 2 / group_variance
    df = max(0, len(groups) - 2)
    return TermTest(statistic, df, compute_chi_squared_p_value(statistic, df) if df else nan)
