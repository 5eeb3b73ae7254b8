"""The lasso: proximal gradient descent on J(θ) + (l1 / m) Σ|w|.

|w| has no derivative at 0, so gradient descent would jump back and forth across it. Instead, each
epoch takes a gradient step on J alone, and then moves every weight toward 0, stopping there. That
second step is the soft threshold, and it is why the lasso's weights can be exactly 0.
"""

from collections.abc import Iterator
from math import copysign

from dslr.learn.cost import Cost, Point
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.learn.standardization import standardize_gradient, unstandardize_weights
from dslr.maths.vectors import add_scaled, dot, scale, subtract

COST_WINDOW = 10  # a step is accepted if its cost is at most the highest of this many recent costs


def apply_soft_threshold(w: float, threshold: float) -> float:
    """Move w toward 0 by `threshold`, but not past 0.

    >>> [apply_soft_threshold(w, 2.0) for w in (-5.0, -1.0, 1.5, 3.0)]
    [-3.0, 0.0, 0.0, 1.0]
    """
    return w - copysign(threshold, w) if abs(w) > threshold else 0.0


def proximal(J: Cost, point: Point, config: OptimizerConfig) -> Iterator[Point]:
    """u ← soft_threshold(u - t · gradient, t · l1 / m), where u is θ, standardized.

    The step size is t = s·y / y·y, where the previous step s changed the gradient by y. That is
    the shorter Barzilai-Borwein step, which seldom overshoots on correlated columns. It is halved
    after a rejected step. With `J.column_stds`, the initial θ must be 0, where u = θ.
    """
    u = point.theta
    penalties = J.mask_intercepts([J.l1_penalty] * len(u))
    thresholds = standardize_gradient(J, penalties)
    gradient = standardize_gradient(J, point.gradient)
    costs = [point.cost]
    t = 1.0
    while True:
        next_u = list(map(apply_soft_threshold, add_scaled(u, -t, gradient), scale(t, thresholds)))
        theta, cost, smooth_gradient, Z = J.evaluate(unstandardize_weights(J, next_u))
        cost += dot(penalties, list(map(abs, theta)))
        if cost > max(costs[-COST_WINDOW:]):
            t /= 2
            continue
        yield Point(
            theta, cost, list(map(compute_subgradient, smooth_gradient, theta, penalties)), Z
        )

        next_gradient = standardize_gradient(J, smooth_gradient)
        s = subtract(next_u, u)
        # A weight that stays at 0 is no part of the step, so its gradient is left out.
        y = [
            after - before if s_j else 0.0 for s_j, before, after in zip(s, gradient, next_gradient)
        ]
        curvature = dot(s, y)
        if curvature <= 0:  # in a convex cost, only when the step is down to rounding error
            return
        t = curvature / dot(y, y)
        u, gradient = next_u, next_gradient
        costs.append(cost)


def compute_subgradient(g: float, w: float, penalty: float) -> float:
    """The derivative g of J plus that of penalty·|w|. At the minimum, this is 0 for every weight.

    At w = 0 the penalty can cancel any g up to its own size, so only the excess remains.
    """
    return g + copysign(penalty, w) if w else apply_soft_threshold(g, penalty)
