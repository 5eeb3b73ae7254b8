"""Newton's method: approximate the cost by a quadratic, and step to the quadratic's minimum.

That step is H⁻¹·gradient, where the Hessian H holds the cost's second derivatives.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from dslr.learn.cost import Cost, Point
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.learn.standardization import standardize_gradient, unstandardize_weights
from dslr.maths.cholesky import Cholesky
from dslr.maths.conjugate_gradient import iterate_conjugate_gradient
from dslr.maths.sparse import count_entries_per_row
from dslr.maths.vectors import Vector, add_scaled, dot, scale

MAX_ENTRIES_PER_ROW = 80  # forming H takes about one pass over X for every four entries in a row
MIN_RELATIVE_CURVATURE = 1e-4  # v·H·v / Σ Hⱼⱼ·vⱼ²; below it, H·v loses over four digits


def solve_newton_step(J: Cost, point: Point) -> Vector:
    """Form H at `point`, and solve H·step = gradient by Cholesky decomposition."""
    return Cholesky(compute_hessian(J, point)).solve(point.gradient)


def newton(
    J: Cost,
    point: Point,
    config: OptimizerConfig,
    solve_step: Callable[[Cost, Point], Vector] = solve_newton_step,
) -> Iterator[Point]:
    """θ ← θ - H⁻¹·gradient, with a line search, until no step lowers the cost."""
    while next_point := search_line(J, point, solve_step(J, point)):
        point = next_point
        yield point


def search_line(J: Cost, point: Point, direction: Vector) -> Point | None:
    """Backtracking line search along `-direction` (Armijo condition, c = 1e-4).

    The step size t is halved until the cost falls by c · t times the decrease that the gradient
    predicts. The result is None if no t does.
    """
    expected_decrease = dot(point.gradient, direction)
    rounding_error = 1e-13 * abs(point.cost)  # near the minimum, a decrease can be smaller
    for halvings in range(40):
        t = 0.5**halvings
        trial = J.evaluate(add_scaled(point.theta, -t, direction))
        if trial.cost <= point.cost - 1e-4 * t * expected_decrease + rounding_error:
            return trial
    return None


def compute_hessian(J: Cost, point: Point) -> list[list[float]]:
    """H = (1/m) Xᵀ·diag(curvature)·X + the penalty, with one such block per pair of logits."""
    m = len(J.y)
    multiply_by_curvature = J.loss.build_curvature_product(point.logits, J.y)
    logit_indices = range(len(point.logits))
    blocks = {}
    for j in logit_indices:
        # The product with the unit vector along logit j is the curvature for j and each k.
        curvature = multiply_by_curvature([[float(j == k)] * m for k in logit_indices])
        for k in logit_indices[j:]:
            blocks[j, k] = blocks[k, j] = J.X.compute_gram_matrix(scale(1 / m, curvature[k]))
    H = [
        [h for k in logit_indices for h in blocks[j, k][i]]
        for j in logit_indices
        for i in range(J.X.column_count)
    ]
    for i, penalty in enumerate(J.mask_intercepts([J.penalty] * len(H))):
        H[i][i] += penalty
    return H


def newton_cg(J: Cost, point: Point, config: OptimizerConfig) -> Iterator[Point]:
    """Newton's method without factorizing H. For least squares, one step reaches the minimum."""
    return newton(J, point, config, solve_conjugate_gradient_step)


def solve_conjugate_gradient_step(J: Cost, point: Point) -> Vector:
    """Solve H·step = gradient at `point` by the conjugate gradient method."""
    return list(iterate_newton_step_estimates(J, point))[-1]


def iterate_newton_step_estimates(
    J: Cost, point: Point, tolerance: float = 0.0
) -> Iterator[Vector]:
    """Yield successive conjugate gradient estimates of H⁻¹·gradient, to a residual `tolerance`.

    For least squares, H·step = gradient is the normal equations. Where H is small, it is formed
    once, and then a product with it takes no pass over X.
    """
    m = len(J.y)
    multiply_by_curvature = J.loss.build_curvature_product(point.logits, J.y)
    entry_count = count_entries_per_row(J.X)
    is_small = len(point.logits) == 1 and J.X.column_count**2 <= m * entry_count
    H = compute_hessian(J, point) if is_small and entry_count <= MAX_ENTRIES_PER_ROW else []

    def multiply_by_hessian(v: Vector) -> Vector:
        """H·v = (1/m) Xᵀ·(curvature · X·v) + the penalty · v"""
        if H:
            Hv = [dot(row, v) for row in H]
            # Along nearly collinear columns the entries of H cancel, and only X has the digits.
            if dot(v, Hv) > MIN_RELATIVE_CURVATURE * sum(H[j][j] * x * x for j, x in enumerate(v)):
                return Hv
        Xv = list(map(J.X.multiply_vector, J.split_weight_vectors(v)))
        products = [g for e in multiply_by_curvature(Xv) for g in J.X.multiply_transposed(e)]
        return [g / m + J.penalty * w for g, w in zip(products, J.mask_intercepts(v))]

    # Solve in standardized variables, where rounding errors do not swamp the small columns.
    estimates = iterate_conjugate_gradient(
        lambda u: standardize_gradient(J, multiply_by_hessian(unstandardize_weights(J, u))),
        standardize_gradient(J, point.gradient),
        tolerance,
    )
    return map(partial(unstandardize_weights, J), estimates)
