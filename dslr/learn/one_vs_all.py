"""One-vs-all: train a binary classifier for each class, and predict the most probable class."""

from collections.abc import Sequence

from dslr.learn.cost import Cost
from dslr.learn.losses import Loss, compute_log_loss_from_logit, sigmoid_loss
from dslr.maths.activations import softmax
from dslr.maths.matrix import Matrix
from dslr.maths.vectors import Vector


def binarize_labels(y: Vector, class_count: int) -> list[Vector]:
    """For each class k, the binary targets: 1 where y is k, and 0 elsewhere.

    >>> binarize_labels([0, 2, 1], class_count=3)
    [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]]
    """
    return [[float(y_i == k) for y_i in y] for k in range(class_count)]


def build_one_vs_all_costs(
    X: Matrix, y: Vector, class_count: int, l2: float = 0.0, loss: Loss = sigmoid_loss
) -> list[Cost]:
    """For each class, the cost of a binary classifier of that class against all the others."""
    return [Cost(X, y_k, loss, l2) for y_k in binarize_labels(y, class_count)]


def select_argmax(Z: Sequence[Vector]) -> list[int]:
    """For each row i, the class k with the highest logit or probability Z[k][i].

    >>> select_argmax([[1, -5], [3, -9], [2, -7]])
    [1, 0]
    """
    return [row.index(max(row)) for row in zip(*Z)]


def compute_one_vs_all_probabilities(z: Vector) -> list[float]:
    """p_k = sigmoid(z_k) / (sigmoid(z₁) + sigmoid(z₂) + ...), for one row's logits z."""
    # If every sigmoid underflows, that fraction is 0 / 0. The softmax of their logarithms is the
    # same fraction and cannot underflow. ln sigmoid(z) is minus the log loss for y = 1.
    return softmax([-compute_log_loss_from_logit(z_k, 1.0) for z_k in z])
