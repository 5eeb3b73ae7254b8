"""Loss functions: how far each row's prediction is from its target.

A loss takes the logits Z and the targets y. Z[k][i] is logit k of row i: there is one list Z[0],
or for softmax one list per class. It returns each row's loss, and the errors: the partial
derivatives of the loss with respect to the logits. For all three losses here, the error works out
to prediction minus target.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from math import exp, log, log1p

from dslr.errors import DslrError
from dslr.maths.activations import sigmoid, softmax
from dslr.maths.vectors import Vector, add, dot, multiply, subtract

Logits = Sequence[Vector]
CurvatureProduct = Callable[[Logits], Logits]  # from a change in Z to the change in the errors


def compute_log_loss_from_logit(z: float, y: float) -> float:
    """-y·ln p - (1 - y)·ln(1 - p) with p = sigmoid(z), which comes to ln(1 + e^z) - y·z.

    log1p(u) is ln(1 + u), accurate even for a tiny u.

    >>> round(compute_log_loss_from_logit(0.0, 1), 4), compute_log_loss_from_logit(-1000.0, 1)
    (0.6931, 1000.0)
    """
    if z > 0.0:
        return log1p(exp(-z)) + (1.0 - y) * z  # equal, but e^z cannot overflow
    return log1p(exp(z)) - y * z


class NoCurvatureError(DslrError):
    """`curvature` was called on a loss that does not define it."""


class Loss:
    """The interface of a loss. A subclass must define `__call__`; the rest is optional."""

    steepest: float | None = None  # the maximum `curvature`, for the default learning rate
    min_misclassification_loss = 0.0  # a lower bound on the loss of a misclassified row
    sample_weights: Vector | None = None  # set by `WeightedLoss`

    def __call__(self, Z: Logits, y: Vector) -> tuple[Vector, Logits]:
        """Each row's loss, and the errors ∂loss/∂z, in the shape of Z."""
        raise NotImplementedError

    def curvature(self, Z: Logits, y: Vector) -> Sequence[Logits]:
        """Second derivatives, for Newton's method: [j][k][i] is ∂²loss/∂zⱼ∂zₖ for row i."""
        raise NoCurvatureError(
            f"newton needs a curvature, and {type(self).__name__} has none. Use lbfgs"
        )

    # For K logits, `curvature` has K² entries for each row. The optimizers read it only through
    # the next two methods, which softmax overrides so that its memory is linear in K.

    def compute_curvature_diagonal(self, Z: Logits, y: Vector) -> Logits:
        """[k][i] is ∂²loss/∂zₖ² for row i."""
        return [by_logit[k] for k, by_logit in enumerate(self.curvature(Z, y))]

    def build_curvature_product(self, Z: Logits, y: Vector) -> CurvatureProduct:
        """The function from V, in the shape of Z, to each row's Σₖ ∂²loss/∂zⱼ∂zₖ · vₖ."""
        curvature = self.curvature(Z, y)
        return lambda V: [reduce(add, map(multiply, by_logit, V)) for by_logit in curvature]

    def take_rows(self, rows: Sequence[int]) -> Loss:
        """The loss for the mini-batch `rows`. Only a loss with per-row data needs to change."""
        return self


class SigmoidLoss(Loss):
    """Log loss, or binary cross-entropy. y is 0 or 1, p = sigmoid(z), and the error is p - y."""

    steepest = 0.25  # p(1 - p) at p = 1/2
    min_misclassification_loss = log(2)

    def __call__(self, Z: Logits, y: Vector) -> tuple[Vector, Logits]:
        (z,) = Z
        losses = list(map(compute_log_loss_from_logit, z, y))
        errors = [sigmoid(z_i) - y_i for z_i, y_i in zip(z, y)]
        return losses, [errors]

    def curvature(self, Z: Logits, y: Vector) -> Sequence[Logits]:
        return [[[p * (1.0 - p) for p in map(sigmoid, Z[0])]]]


class SoftmaxLoss(Loss):
    """Categorical cross-entropy. y is the index of the true class, and the loss is -ln p[y]."""

    steepest = 0.5
    min_misclassification_loss = log(2)

    def __call__(self, Z: Logits, y: Vector) -> tuple[Vector, Logits]:
        losses = []
        errors = []
        for z, k in zip(zip(*Z), map(int, y)):
            p = softmax(z)
            losses.append(-log(p[k]) if p[k] else max(z) - z[k])  # a tiny p underflows to 0
            p[k] -= 1.0  # the error is p - 1 for the true class, and p - 0 for the others
            errors.append(p)
        return losses, list(zip(*errors))

    def curvature(self, Z: Logits, y: Vector) -> Sequence[Logits]:
        P = list(map(softmax, zip(*Z)))
        classes = range(len(Z))
        return [[[p[j] * ((j == k) - p[k]) for p in P] for k in classes] for j in classes]

    def compute_curvature_diagonal(self, Z: Logits, y: Vector) -> Logits:
        return [[p * (1.0 - p) for p in p_k] for p_k in zip(*map(softmax, zip(*Z)))]

    def build_curvature_product(self, Z: Logits, y: Vector) -> CurvatureProduct:
        P = list(zip(*map(softmax, zip(*Z))))

        def multiply_by_curvature(V: Logits) -> Logits:
            """A row's curvature is diag(p) - p·pᵀ, so entry k of the product is pₖ(vₖ - p·v)."""
            means = list(map(dot, zip(*P), zip(*V)))
            return [multiply(p_k, subtract(v_k, means)) for p_k, v_k in zip(P, V)]

        return multiply_by_curvature


class SquaredLoss(Loss):
    """For a continuous target. The prediction is z itself, and the loss is ½(z - y)²."""

    steepest = 1.0

    def __call__(self, Z: Logits, y: Vector) -> tuple[Vector, Logits]:
        (z,) = Z
        errors = subtract(z, y)
        return [0.5 * e * e for e in errors], [errors]

    def curvature(self, Z: Logits, y: Vector) -> Sequence[Logits]:
        return [[[1.0] * len(y)]]


sigmoid_loss = SigmoidLoss()
softmax_loss = SoftmaxLoss()
squared_loss = SquaredLoss()
