"""Softmax regression: each class has a weight vector, and θ is their concatenation."""

from dslr.learn.cost import Cost, Layer
from dslr.learn.losses import Logits, Loss, softmax_loss
from dslr.maths.matrix import Matrix
from dslr.maths.stats import mean
from dslr.maths.vectors import Vector, subtract


class SoftmaxCost(Cost):
    """The same J as `Cost`, with the logits and the gradient computed once for each class."""

    def __init__(
        self, X: Matrix, y: Vector, class_count: int, l2: float = 0.0, loss: Loss = softmax_loss
    ) -> None:
        super().__init__(X, y, loss, l2)
        self.class_count = class_count

    def compute_loss_and_gradient(self, theta: Vector) -> tuple[Logits, Vector, Vector]:
        Z = list(map(self.X.multiply_vector, self.split_weight_vectors(theta)))
        losses, errors = self.loss(Z, self.y)
        return Z, losses, [g for e in errors for g in self.X.multiply_transposed(e)]

    def split_weight_vectors(self, theta: Vector) -> Layer:
        n = self.X.column_count
        return [theta[k * n : (k + 1) * n] for k in range(self.class_count)]

    def start(self) -> Vector:
        return [0.0] * (self.class_count * self.X.column_count)


def center_weight_vectors(vectors: Layer) -> list[list[float]]:
    """Subtract the mean of `vectors` from each. An equal shift of all logits changes no p.

    >>> center_weight_vectors([[1, 5], [3, 5]])
    [[-1.0, 0.0], [1.0, 0.0]]
    """
    mean_vector = [mean(weights) for weights in zip(*vectors)]
    return [subtract(vector, mean_vector) for vector in vectors]
