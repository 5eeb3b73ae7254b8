"""Logistic regression: one sigmoid for two classes, and softmax or one-vs-all for more."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

from dslr.data.convert import TableLike
from dslr.learn.cost import Cost, Layer
from dslr.learn.losses import Logits, Loss
from dslr.learn.one_vs_all import build_one_vs_all_costs, compute_one_vs_all_probabilities
from dslr.learn.softmax import SoftmaxCost, center_weight_vectors
from dslr.maths.activations import sigmoid, softmax
from dslr.maths.matrix import Matrix
from dslr.maths.vectors import Vector, scale
from dslr.models.estimator import to_array
from dslr.models.model import Model


class LogisticRegression(Model):
    """
    >>> model = LogisticRegression().fit([[1], [2], [3], [4]], ["no", "no", "yes", "yes"])
    >>> model.predict([[0], [5]])
    ['no', 'yes']
    """

    kind = "logistic"

    def build_costs(self, X: Matrix, y: Vector, loss: Loss, l2: float) -> list[Cost]:
        class_count = len(self.target.classes)
        if self.method == "one-vs-all":
            return build_one_vs_all_costs(X, y, class_count, l2, loss)
        if self.method == "softmax":
            return [SoftmaxCost(X, y, class_count, l2, loss)]
        return [Cost(X, y, loss, l2)]

    def build_layers(self, J: Cost, thetas: Sequence[Vector]) -> Sequence[Layer]:
        layer = [vector for theta in thetas for vector in J.split_weight_vectors(theta)]
        should_center = self.method == "softmax" and not J.l1_penalty  # it would shift the zeros
        return [center_weight_vectors(layer) if should_center else layer]

    def apply_inverse_link(self, Z: Logits) -> Sequence[Vector]:
        if self.method == "sigmoid":
            return [list(map(sigmoid, z)) for z in self._expand_to_both_classes(Z[0])]
        normalize = softmax if self.method == "softmax" else compute_one_vs_all_probabilities
        return list(zip(*map(normalize, zip(*Z))))

    def predict_proba(self, X: TableLike) -> Any:
        """Each row's probability of each of `classes`."""
        columns = self._sort_by_class(self.compute_outputs(self.build_design_matrix(X)))
        return _format_for_scorers(list(map(list, zip(*columns))), X)

    def decision_function(self, X: TableLike) -> Any:
        """Each row's logit for each of `classes`, or of two classes the log odds of the second."""
        Z = self._orient_by_class(self.compute_logits(self.build_design_matrix(X)))
        return _format_for_scorers(Z[0] if len(Z) == 1 else list(map(list, zip(*Z))), X)

    @property
    def classes_(self) -> Any:
        return to_array(self.classes)

    @property
    def coef_(self) -> Any:
        layer = self._orient_by_class(self.compute_unscaled_weights())
        return to_array([theta[1:] for theta in layer])

    @property
    def intercept_(self) -> Any:
        layer = self._orient_by_class(self.compute_unscaled_weights())
        return to_array([theta[0] for theta in layer])

    def _orient_by_class(self, vectors: Sequence[Vector]) -> list[Vector]:
        """`vectors`, one per logit, in scikit-learn's order and with its signs.

        Of two classes, its one logit is that of `classes[1]`, whichever class is positive here.
        """
        if self.method == "sigmoid":
            return self._sort_by_class(self._expand_to_both_classes(vectors[0]))[1:]
        return self._sort_by_class(vectors)

    def _expand_to_both_classes(self, z: Vector) -> list[Vector]:
        """`z` for the positive class and -z for the other, in the order of `target.classes`."""
        return [
            z if label == self.target.positive else scale(-1.0, z) for label in self.target.classes
        ]

    def _sort_by_class(self, vectors: Sequence[Vector]) -> list[Vector]:
        """Reorder `vectors` from the order of `target.classes` to that of `classes`."""
        by_label = dict(zip(self.restore_label_types(self.target.classes), vectors))
        return [by_label[label] for label in self.classes]


def _format_for_scorers(values: Any, X: TableLike) -> Any:
    """An array if `X` is one. scikit-learn's scorers need an array even when `X` is a list."""
    return to_array(values) if hasattr(X, "shape") or "sklearn" in sys.modules else values
