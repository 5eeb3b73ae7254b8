"""Stopping criteria. A small gradient alone does not show that the cost is near its minimum.

Where two columns are nearly collinear, or a class is rare, the curvature is low, and the cost can
still drop a long way. A parabola with gradient g and curvature H is g²/2H above its minimum. That
quantity, half the squared Newton decrement, is what must be small.
"""

from collections import Counter
from math import hypot, inf, sqrt

from dslr.learn.cost import Cost, Point
from dslr.learn.losses import NoCurvatureError
from dslr.learn.optimizers.newton import iterate_newton_step_estimates
from dslr.learn.standardization import standardize_gradient
from dslr.maths.conjugate_gradient import MIN_CURVATURE
from dslr.maths.vectors import Vector, dot, multiply

NEGLIGIBLE_COST = 1e-28  # a cost below this is a perfect fit
RARE_CLASS_PROPORTION = 0.05  # a rarer class tightens the gradient tolerance
PLATEAU_EPOCHS = 5  # consecutive; momentum also stalls for one epoch when it reverses direction


class ConvergenceTest:
    """J has converged when no partial derivative exceeds `tolerance`, and g²/2H is small too."""

    def __init__(self, J: Cost, tolerance: float) -> None:
        self.J = J
        self.tolerance = tolerance
        self.gradient_tolerance = tolerance * compute_rarity_factor(J)
        self.hessian_threshold = inf  # using H takes many passes, so it is rationed

    def check(self, point: Point) -> str:
        """The reason to stop at `point`: "converged", "separated" or "plateau". Otherwise ""."""
        J = self.J
        g = standardize_gradient(J, point.gradient)
        m = len(J.y)
        max_gradient = max(map(abs, g))
        if max_gradient > self.tolerance:
            return ""
        if not J.is_convex:
            return "plateau"  # it may be only a local minimum
        if not (J.penalty or J.l1_penalty) and m * point.cost < J.loss.min_misclassification_loss:
            return "separated"  # no row is misclassified, so the cost has no finite minimum
        if max_gradient > self.gradient_tolerance:
            return ""

        # By default, 0.05% of the cost.
        max_decrease = 5 * self.tolerance * point.cost + NEGLIGIBLE_COST
        if J.l1_penalty:
            # Σ|w| has no curvature. But a convex cost is at most g·(θ - θ*) above its minimum, at
            # θ*, and |θⱼ| estimates the distance that a weight has left.
            decrease = hypot(*multiply(point.gradient, point.theta))
            return "converged" if decrease <= max_decrease else ""
        # The penalty gives each weight a curvature of l2 / m. The intercept has about 1 / m.
        penalty = J.penalty / max(J.column_stds, default=1) ** 2
        min_curvature = max(MIN_CURVATURE, min(penalty, 1 / m))
        if dot(g, g) / (2 * min_curvature) <= max_decrease:
            return "converged"
        if penalty >= 1 / m or max_gradient > self.hessian_threshold:
            return ""

        self.hessian_threshold = max_gradient / 10
        # An estimate with the residual r is short by at most r²/2H, so set 1% aside for that.
        margin = max_decrease / 100
        max_decrease -= margin
        try:
            steps = iterate_newton_step_estimates(J, point, sqrt(2 * min_curvature * margin))
            decreases = (dot(point.gradient, step) / 2 for step in steps)
            return "converged" if all(decrease <= max_decrease for decrease in decreases) else ""
        except NoCurvatureError:
            return "plateau"


def compute_rarity_factor(J: Cost) -> float:
    """The factor, at most 1, by which the rarest class scales the gradient tolerance.

    A weight is about gradient / curvature from its optimum, and the curvature for a class is
    proportional to its frequency. So a fixed tolerance is too loose for a rare class.
    """
    is_classifier = J.loss.min_misclassification_loss > 0
    if not is_classifier or J.loss.sample_weights:  # balanced classes are equally frequent
        return 1.0
    return min(1.0, min(Counter(J.y).values()) / len(J.y) / RARE_CLASS_PROPORTION)


def is_plateau(costs: Vector, epsilon: float) -> bool:
    """Whether each of the last PLATEAU_EPOCHS epochs changed the cost by less than `epsilon`."""
    recent = costs[-1 - PLATEAU_EPOCHS :]
    changes = [after - before for before, after in zip(recent, recent[1:])]
    return len(changes) == PLATEAU_EPOCHS and all(abs(change) < epsilon for change in changes)
