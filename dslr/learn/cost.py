"""The cost J, which training minimizes, and its gradient.

    J(θ)  = (1/m) Σ loss + (l2 / 2m) Σ w²
    ∂J/∂θ = (1/m) Xᵀ·errors + (l2 / m) w

X has m rows, and its first column is all ones. The weight vector θ = [b, w₁, w₂, ...] holds the
intercept b, which multiplies that column, and then the weights w. A row x has the logit z = θ·x.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dslr.learn.losses import Logits, Loss
from dslr.maths.matrix import Matrix
from dslr.maths.vectors import Vector, add_scaled, dot

Layer = Sequence[Vector]  # one weight vector for each logit


class Point(NamedTuple):
    """Parameters `theta`, with the cost, gradient and logits at `theta`."""

    theta: Vector
    cost: float
    gradient: Vector
    logits: Logits


class Cost:
    """The mean `loss` of the rows X against the targets y, plus an L2 penalty of strength `l2`.

    This is all that an optimizer knows about a model.
    """

    is_convex = True  # so every local minimum is the global minimum
    l1_penalty = 0.0  # l1 / m, for the lasso. optimizers/proximal.py adds that term to J.
    column_means: Vector = ()  # for --scale none and the lasso: see standardization.py
    column_stds: Vector = ()

    def __init__(self, X: Matrix, y: Vector, loss: Loss, l2: float = 0.0) -> None:
        self.X = X
        self.y = y
        self.loss = loss
        self.penalty = l2 / len(y)  # l2 / m

    def evaluate(self, theta: Vector) -> Point:
        """The cost and its gradient at `theta`, by the two formulas at the top of this file."""
        m = len(self.y)
        w = self.mask_intercepts(theta)
        Z, losses, loss_gradient = self.compute_loss_and_gradient(theta)
        cost = sum(losses) / m + self.penalty / 2 * dot(w, w)
        gradient = [g_j / m + self.penalty * w_j for g_j, w_j in zip(loss_gradient, w)]
        return Point(theta, cost, gradient, Z)

    def compute_loss_and_gradient(self, theta: Vector) -> tuple[Logits, Vector, Vector]:
        """Each row's logit, each row's loss, and the gradient of the summed loss, Xᵀ·errors."""
        z = self.X.multiply_vector(theta)
        losses, [errors] = self.loss([z], self.y)
        return [z], losses, self.X.multiply_transposed(errors)

    def mask_intercepts(self, theta: Vector) -> list[float]:
        """w: `theta` with each intercept replaced by 0, because intercepts are not penalized."""
        w: list[float] = []
        for vector in self.split_weight_vectors(theta):
            w += [0.0, *vector[1:]]
        return w

    def split_weight_vectors(self, theta: Vector) -> Layer:
        """Here `theta` is a single weight vector. Softmax and the network have several."""
        return [theta]

    def start(self) -> Vector:
        """The initial theta: all zeros."""
        return [0.0] * self.X.column_count


def compute_finite_difference(J: Cost, theta: Vector, j: int, h: float = 1e-5) -> float:
    """∂J/∂θⱼ by central difference, (J(θⱼ + h) - J(θⱼ - h)) / 2h, to check a gradient."""
    e_j = [float(i == j) for i in range(len(theta))]  # the unit vector along θⱼ
    above = J.evaluate(add_scaled(theta, h, e_j))
    below = J.evaluate(add_scaled(theta, -h, e_j))
    return (above.cost - below.cost) / (2 * h)
