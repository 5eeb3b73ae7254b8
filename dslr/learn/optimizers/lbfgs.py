"""L-BFGS: a quasi-Newton method, which estimates H⁻¹ from recent changes in the gradient."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence

from dslr.learn.cost import Cost, Point
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.learn.optimizers.newton import search_line
from dslr.maths.vectors import Vector, add_scaled, dot, scale, subtract

HISTORY_SIZE = 20  # the number of recent steps in the memory

Preconditioner = Callable[[Vector], Vector]  # multiplies by an initial estimate of H⁻¹


def lbfgs(
    J: Cost, point: Point, config: OptimizerConfig, preconditioner: Preconditioner | None = None
) -> Iterator[Point]:
    """Store each step s and the resulting change y in the gradient, which satisfy H·s ≈ y."""
    memory: deque[tuple[Vector, Vector]] = deque(maxlen=HISTORY_SIZE)
    while True:
        direction = multiply_by_inverse_hessian(point.gradient, memory, preconditioner)
        next_point = search_line(J, point, direction)
        if next_point is None:
            return
        s = subtract(next_point.theta, point.theta)
        y = subtract(next_point.gradient, point.gradient)
        # The curvature condition, free of the columns' units: H must stay positive.
        if dot(s, y) > -1e-12 * dot(s, point.gradient) > 1e-100:
            memory.append((s, y))
        else:
            memory.clear()
        point = next_point
        yield point


def multiply_by_inverse_hessian(
    q: Vector, memory: Sequence[tuple[Vector, Vector]], preconditioner: Preconditioner | None
) -> Vector:
    """Estimate H⁻¹·q by the two-loop recursion over the (s, y) pairs in `memory`."""
    alphas = []
    for s, y in reversed(memory):
        alphas.append(dot(s, q) / dot(s, y))
        q = add_scaled(q, -alphas[-1], y)
    if preconditioner:
        q = preconditioner(q)
    elif memory:
        s, y = memory[-1]
        q = scale(dot(s, y) / dot(y, y), q)  # assume equal curvature in every direction
    for (s, y), alpha in zip(memory, reversed(alphas)):
        q = add_scaled(q, alpha - dot(y, q) / dot(s, y), s)
    return q
