"""Mini-batch gradients that skip the weights that a batch does not use, as in lazy Adam.

This only saves time, for a network on sparse columns such as words. Any other cost gets its
ordinary mini-batch gradient, with an entry for every weight.
"""

from collections.abc import Sequence

from dslr.learn.batches import make_batch_cost
from dslr.learn.cost import Cost
from dslr.learn.network import NetworkCost
from dslr.maths.sparse import SparseMatrix
from dslr.maths.vectors import Vector, take


class SparseGradient:
    """Evaluates J on one batch after another. A skipped weight gets its L2 penalty later."""

    def __init__(self, J: Cost, weight_count: int) -> None:
        self.J = J
        self.penalties = J.mask_intercepts([J.penalty] * weight_count)
        self.last_steps = [0] * weight_count  # for each weight, the latest step that used it

    def evaluate(
        self, theta: Vector, rows: Sequence[int], t: int
    ) -> tuple[float, list[tuple[int, float]]]:
        """The mean loss of `rows` at step `t`, and (j, ∂J/∂θⱼ) for each weight that they use."""
        batch = make_batch_cost(self.J, rows)
        batch.penalty = 0.0  # added below, for every step since each weight's latest
        active = drop_inactive_weights(batch, len(theta))
        _, loss, loss_gradient, _ = batch.evaluate(take(theta, active))
        penalties = self.penalties
        last_steps = self.last_steps
        gradient = []
        for j, g in zip(active, loss_gradient):
            gradient.append((j, g + (t - last_steps[j]) * penalties[j] * theta[j]))
            last_steps[j] = t
        return loss, gradient


def drop_inactive_weights(batch: Cost, weight_count: int) -> Sequence[int]:
    """Remove a network's all-zero input columns from `batch`, if they are most of its columns.

    A batch of sentences lacks most words, and the first layer's weights for those words do not
    affect its loss. Returns the indices of the remaining weights, of the `weight_count` in theta.
    """
    if isinstance(batch, NetworkCost) and isinstance(batch.X, SparseMatrix):
        columns = batch.X.find_nonzero_columns()
        (unit_count, length), *later_shapes = batch.layer_shapes
        if 2 * len(columns) < length:
            batch.X = batch.X.take_columns(columns)
            batch.layer_shapes = [(unit_count, len(columns)), *later_shapes]
            first_layer = [unit * length + j for unit in range(unit_count) for j in columns]
            return [*first_layer, *range(unit_count * length, weight_count)]
    return range(weight_count)
