"""Sample weights: weight the rows, so that a rare class counts as much as a common one."""

from collections import Counter
from collections.abc import Sequence

from dslr.learn.losses import CurvatureProduct, Logits, Loss
from dslr.maths.vectors import Vector, multiply, take


def compute_sample_weights(y: Vector) -> list[float]:
    """Balanced weights: m / (number of classes · rows in the row's class), for each row.

    >>> compute_sample_weights([0, 0, 0, 0, 1])
    [0.625, 0.625, 0.625, 0.625, 2.5]
    """
    class_counts = Counter(y)
    return [len(y) / (len(class_counts) * class_counts[y_i]) for y_i in y]


class WeightedLoss(Loss):
    """`loss`, with each row's loss, errors and curvature multiplied by its sample weight."""

    sample_weights: Vector

    def __init__(self, loss: Loss, sample_weights: Vector) -> None:
        self.loss = loss
        self.sample_weights = sample_weights
        self.steepest = loss.steepest
        self.min_misclassification_loss = min(sample_weights) * loss.min_misclassification_loss

    def __call__(self, Z: Logits, y: Vector) -> tuple[Vector, Logits]:
        losses, errors = self.loss(Z, y)
        return self._apply_weights(losses), list(map(self._apply_weights, errors))

    def curvature(self, Z: Logits, y: Vector) -> Sequence[Logits]:
        return [list(map(self._apply_weights, by_logit)) for by_logit in self.loss.curvature(Z, y)]

    def compute_curvature_diagonal(self, Z: Logits, y: Vector) -> Logits:
        return list(map(self._apply_weights, self.loss.compute_curvature_diagonal(Z, y)))

    def build_curvature_product(self, Z: Logits, y: Vector) -> CurvatureProduct:
        multiply_by_curvature = self.loss.build_curvature_product(Z, y)
        return lambda V: list(map(self._apply_weights, multiply_by_curvature(V)))

    def take_rows(self, rows: Sequence[int]) -> Loss:
        return WeightedLoss(self.loss, take(self.sample_weights, rows))

    def _apply_weights(self, values: Vector) -> Vector:
        return multiply(self.sample_weights, values)
