"""The bootstrap: refit on resamples of the rows, and measure how much the estimates vary.

A resample draws m of the m rows, with replacement. A row that is drawn c times counts c times in
the cost, so only the distinct rows are fitted, about 63% of them, with their counts as weights.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from random import Random

from dslr.inference.estimability import COLLINEARITY_TOLERANCE
from dslr.inference.maximum_likelihood import MaximumLikelihoodFit, ProgressCallback
from dslr.maths.activations import sigmoid
from dslr.maths.cholesky import Cholesky
from dslr.maths.matrix import Matrix
from dslr.maths.vectors import Vector, add_scaled, dot, multiply, subtract, take

MAX_NEWTON_STEPS = 30


def run_bootstrap(
    fit: MaximumLikelihoodFit,
    groups: Sequence[int],
    resample_count: int,
    seed: int,
    watch: ProgressCallback,
) -> Sequence[Vector]:
    """The estimates from each of `resample_count` resamples, but for those that have none.

    If `groups` gives each row's group, g of the g groups are drawn whole. If it is empty, rows are.
    """
    J, optimum, H, A, *_ = fit
    m = len(J.y)
    groups = groups or range(m)
    distinct_groups = sorted(set(groups))
    _, [errors] = J.loss(optimum.logits, J.y)
    magnitudes = [max(map(abs, column)) for column in J.X.columns]
    random = Random(seed)
    estimates = []
    for i in range(resample_count):
        watch(f"resample {i + 1:,} of {resample_count:,}")
        counts = [0.0] * (distinct_groups[-1] + 1)  # by group
        for group in random.choices(distinct_groups, k=len(distinct_groups)):
            counts[group] += 1.0
        weights = take(counts, groups)
        rows = list(compress(range(m), weights))
        X, y, weights = J.X.take_rows(rows), take(J.y, rows), take(weights, rows)
        # One step from the full fit, with its Hessian, comes close to the resample's optimum.
        gradient = X.multiply_transposed(multiply(weights, take(errors, rows)))
        warm_start = add_scaled(optimum.theta, -1 / m, H.solve(gradient))
        for start in (warm_start, J.start()):  # a warm start can diverge where 0 does not
            if theta := fit_weighted(X, y, weights, start, magnitudes, fit.is_linear):
                estimates.append([dot(a, theta) for a in A])
                break
    return estimates


def fit_weighted(
    X: Matrix, y: Vector, weights: Vector, theta: Vector, magnitudes: Vector, is_linear: bool
) -> Vector | None:
    """Newton's method from `theta`, with sample `weights` c. None if X is collinear or separated.

    A step is (Xᵀ·diag(c·curvature)·X)⁻¹·Xᵀ·(c·errors), and least squares needs only one.

    With each column's largest absolute value in `magnitudes`, a step changes no logit by more than
    δ = Σ|stepⱼ|·magnitudeⱼ. Under separation, δ is always 1 or more. Otherwise the step is
    √(gradient·step) standard errors long, and leaves an error of at most about δ/2 times that.
    """
    for _ in range(MAX_NEWTON_STEPS):
        fitted, curvatures = X.multiply_vector(theta), weights
        if not is_linear:
            fitted = list(map(sigmoid, fitted))
            curvatures = [c * p * (1.0 - p) for c, p in zip(weights, fitted)]
        H = Cholesky(X.compute_gram_matrix(curvatures), COLLINEARITY_TOLERANCE)
        if H.dependent_columns:
            break
        gradient = X.multiply_transposed(multiply(weights, subtract(fitted, y)))
        step = H.solve(gradient)
        theta = subtract(theta, step)
        delta = dot(list(map(abs, step)), magnitudes)
        if is_linear or (delta < 0.5 and delta**2 * dot(gradient, step) < 0.01):
            return theta
    return None
