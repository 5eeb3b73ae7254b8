"""Fit a linear or logistic regression by maximum likelihood, with no penalty.

Inference needs the optimum far more precisely than prediction does, and the Hessian there too.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain, islice
from math import log, nan
from typing import NamedTuple

from dslr.inference import estimability
from dslr.learn.cost import Cost, Point
from dslr.learn.losses import sigmoid_loss, squared_loss
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.learn.optimizers.lbfgs import lbfgs
from dslr.learn.optimizers.newton import compute_hessian, search_line
from dslr.learn.optimizers.preconditioner import is_worth_preconditioning, preconditioned_lbfgs
from dslr.maths.cholesky import Cholesky
from dslr.maths.matrix import Matrix
from dslr.maths.stats import mean, variance
from dslr.maths.vectors import Vector, dot, subtract, take
from dslr.models.unscaling import unscale_weights
from dslr.preprocessing.dataset import Dataset
from dslr.preprocessing.encoders import Encoder

ProgressCallback = Callable[[str], None]  # takes a message that names the current step


class MaximumLikelihoodFit(NamedTuple):
    J: Cost  # holds the scaled design matrix X and the target y
    optimum: Point
    H: Cholesky  # the Hessian of J at `optimum`
    A: Sequence[Vector]  # the linear map from the scaled weights θ to the file's own units
    estimates: Vector  # A·θ
    deviance: float  # twice the total log loss, or the residual sum of squares
    null_deviance: float  # the deviance of the model with only an intercept
    dispersion: float  # 1 if logistic; else the residual variance s², or NaN for an exact fit
    is_linear: bool


def fit_maximum_likelihood(
    dataset: Dataset, encoder: Encoder, is_linear: bool, watch: ProgressCallback
) -> MaximumLikelihoodFit:
    """Fit `encoder.terms` to `dataset.rows`. Raise `DslrError` if no unique estimate exists."""
    names = encoder.terms
    y = take(dataset.y, dataset.rows)
    m, k = len(y), len(names)
    loss = squared_loss if is_linear else sigmoid_loss
    J = Cost(encoder.design(dataset.table, dataset.rows), y, loss)
    estimability.reject_collinear(dataset, J, names)
    watch(f"fitting {k:,} weights")
    optimum, H = _fit_least_squares(J) if is_linear else _fit_logistic(dataset, J, names, watch)
    deviance = 2 * m * optimum.cost
    if is_linear:
        null_deviance = (m - 1) * variance(y)
        dispersion = deviance / (m - k) if deviance > 1e-24 * null_deviance else nan
    else:
        p = mean(y)
        null_deviance = -2 * m * (p * log(p) + (1 - p) * log(1 - p))
        dispersion = 1
    # Unscaling is linear, so its matrix has the images of the basis vectors as columns.
    basis = ([float(i == j) for i in range(k)] for j in range(k))
    A = list(zip(*(unscale_weights(encoder, vector) for vector in basis)))
    estimates = [dot(a, optimum.theta) for a in A]
    return MaximumLikelihoodFit(
        J, optimum, H, A, estimates, deviance, null_deviance, dispersion, is_linear
    )


def compute_likelihood_ratio(fit: MaximumLikelihoodFit, indices: Sequence[int]) -> float:
    """The increase in deviance / dispersion when the estimates at `indices` are constrained to 0.

    The constraint is C·θ = 0. For a quadratic cost with Hessian H, the constrained optimum is the
    projection θ - H⁻¹Cᵀ·(C·H⁻¹Cᵀ)⁻¹·C·θ. Least squares is quadratic. A logistic fit continues
    from there by L-BFGS, with each step projected in the same way to preserve the constraint.
    """
    J, optimum, H, *_ = fit
    C = take(fit.A, indices)
    C_transposed = Matrix(C)
    schur_complement = Cholesky(H.compute_inverse_products(C))

    def project(v: Vector) -> Vector:
        multipliers = schur_complement.solve([dot(c, v) for c in C])
        return subtract(v, H.solve(C_transposed.multiply_vector(multipliers)))

    def precondition(gradient: Vector) -> Vector:
        return project(H.solve(gradient))

    start = J.evaluate(project(optimum.theta))
    steps = lbfgs(J, start, OptimizerConfig(0.0), precondition)
    for point in chain([start], islice(steps, 0 if fit.is_linear else 200)):
        increase = point.cost - optimum.cost
        if dot(point.gradient, precondition(point.gradient)) <= 1e-9 * increase + 1e-16:
            break
    return 2 * len(J.y) * max(0.0, increase) / fit.dispersion


def _fit_least_squares(J: Cost) -> tuple[Point, Cholesky]:
    """One Newton step is exact. Two more are iterative refinement, to remove rounding error."""
    point = J.evaluate(J.start())
    H = Cholesky(compute_hessian(J, point))
    for _ in range(3):
        point = J.evaluate(subtract(point.theta, H.solve(point.gradient)))
    return point, H


def _fit_logistic(
    dataset: Dataset, J: Cost, names: Sequence[str], watch: ProgressCallback
) -> tuple[Point, Cholesky]:
    """Newton steps are expensive, so L-BFGS runs first, and exposes most complete separation."""
    point = start = J.evaluate(J.start())
    optimizer = preconditioned_lbfgs if is_worth_preconditioning(J) else lbfgs
    for point in islice(optimizer(J, start, OptimizerConfig(0.0)), 1000):
        watch(f"L-BFGS: cost {point.cost:.6f}")
        if max(map(abs, point.gradient)) < 1e-4:
            break
    estimability.reject_complete_separation(dataset, J, point, names)
    for i in range(100):
        watch(f"Newton step {i + 1}: cost {point.cost:.6f}")
        H = Cholesky(compute_hessian(J, point))
        step = H.solve(point.gradient)
        if max(map(abs, point.gradient)) < 1e-10 and dot(point.gradient, step) < 1e-9 * point.cost:
            break
        if (next_point := search_line(J, point, step)) is None:
            break
        point = next_point
    estimability.reject_complete_separation(dataset, J, point, names)
    estimability.reject_quasi_separation(dataset, J, point, H, names)
    return point, H
