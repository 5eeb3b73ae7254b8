"""The conjugate gradient method: solve A·x = b from products A·v alone, without forming A."""

from collections.abc import Callable, Iterator
from math import sqrt

from dslr.maths.vectors import Vector, add_scaled, dot, scale

MIN_CURVATURE = 1e-20  # a direction with less curvature is taken to be in the null space of A
RESIDUAL_TOLERANCE = 1e-14  # relative to the norm of b


def iterate_conjugate_gradient(
    multiply_by_A: Callable[[Vector], Vector], b: Vector, tolerance: float = 0.0
) -> Iterator[Vector]:
    """Yield successive estimates of x, starting from 0. A must be symmetric positive semidefinite.

    Each step is an exact line search along a direction that is conjugate to the earlier ones, so n
    unknowns take at most n steps. Every step is built from b and products with A, so where there
    are many solutions, the result is the minimum-norm solution.

    The estimates end when the norm of b - A·x is down to `tolerance`, or to rounding error.
    """
    min_squared_norm = max(tolerance**2, RESIDUAL_TOLERANCE**2 * dot(b, b))
    x = scale(0.0, b)
    residual = direction = b  # the residual is b - A·x
    unit_residuals = []
    yield x
    for _ in b:
        squared_norm = dot(residual, residual)
        if not squared_norm > min_squared_norm:  # also true for NaN
            return
        A_direction = multiply_by_A(direction)
        curvature = dot(direction, A_direction)
        if curvature <= MIN_CURVATURE * dot(direction, direction):
            return
        unit_residuals.append(scale(1 / sqrt(squared_norm), residual))
        x = add_scaled(x, squared_norm / curvature, direction)
        residual = add_scaled(residual, -squared_norm / curvature, A_direction)
        # Reorthogonalize. In exact arithmetic the residuals are orthogonal to each other, but
        # rounding errors break that where columns are nearly collinear.
        for earlier in unit_residuals:
            residual = add_scaled(residual, -dot(residual, earlier), earlier)
        direction = add_scaled(residual, dot(residual, residual) / squared_norm, direction)
        yield x
