"""Linear regression: least squares, with the identity as the link function."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from typing import Any

from dslr.errors import emit_warning, format_names
from dslr.learn.cost import Cost, Layer
from dslr.learn.losses import Logits, Loss
from dslr.learn.optimizers import OPTIMIZERS
from dslr.learn.optimizers.minimize import History
from dslr.learn.optimizers.newton import solve_conjugate_gradient_step
from dslr.learn.scaling import UNSCALED, Scaling, fit_scaling
from dslr.maths.matrix import Matrix
from dslr.maths.vectors import Vector, scale, subtract, take
from dslr.models.estimator import to_array
from dslr.models.model import Model
from dslr.preprocessing.dataset import Dataset
from dslr.preprocessing.rounded_copies import find_rounded_copies

MAX_SINGLE_TESTS = 8  # rounded copies that are tested one at a time, each by a fit of its own


class LinearRegression(Model):
    """
    >>> round(LinearRegression().fit([[1], [2], [3]], [2, 4, 6]).predict([[4]])[0], 6)
    8.0
    """

    kind = "linear"
    y_scaling: Scaling  # y is standardized for the fit, so convergence is free of its units

    def prepare_fit(
        self, dataset: Dataset, rows: Sequence[int], sample_weights: Vector = ()
    ) -> list[Cost]:
        # Unscaled gradient descent takes the textbook's steps, in the target's own units.
        is_unscaled = (
            self.config.scale == "none" and OPTIMIZERS[self.config.optimizer].default_learning_rate
        )
        self.y_scaling = UNSCALED if is_unscaled else fit_scaling(take(dataset.y, rows))
        self.cost_scale = self.y_scaling.spread**2
        [J] = super().prepare_fit(dataset, rows, sample_weights)
        if not (J.penalty or J.l1_penalty) and (
            copies := find_rounded_copies(self.encoder, dataset.table, rows)
        ):
            J = self._zero_rounded_copies(J, copies, dataset, rows)
        return [J]

    def _zero_rounded_copies(
        self, J: Cost, copies: list[str], dataset: Dataset, rows: Sequence[int]
    ) -> Cost:
        """Fix the weights of `copies` at 0, except where a partial F test shows that they matter.

        A tiny difference can be the signal: a duration is the difference of two timestamps.
        """
        cost = _compute_minimum_cost(J)
        noise = cost / max(1, len(rows) - J.X.column_count)
        singles = [[name] for name in copies[:MAX_SINGLE_TESTS]] if len(copies) > 1 else []
        for names in [copies, *singles]:
            zeroed = sorted({*self.encoder.zeroed, *names})
            if zeroed == self.encoder.zeroed:
                continue
            encoder = self.encoder._replace(zeroed=zeroed)
            reduced = copy(J)
            reduced.X = encoder.design(dataset.table, rows)
            df = len(zeroed) + sum(bool({*p.factors} & {*zeroed}) for p in encoder.products)
            # Noise alone exceeds this value of df · F in under 1 of 10,000 large samples.
            if _compute_minimum_cost(reduced) - cost <= (15 + 2 * df) * noise:
                self.encoder = encoder
                J = reduced
        if self.encoder.zeroed:
            emit_warning(
                f"{dataset.table.name}: weight fixed at 0 for {format_names(self.encoder.zeroed)}, "
                "which other features determine up to rounding error"
            )
        return J

    def build_costs(self, X: Matrix, y: Vector, loss: Loss, l2: float) -> list[Cost]:
        return [Cost(X, self.y_scaling.apply(y), loss, l2)]

    def build_layers(self, J: Cost, thetas: Sequence[Vector]) -> Sequence[Layer]:
        b, *w = scale(self.y_scaling.spread, thetas[0])
        return [[[b + self.y_scaling.center, *w]]]

    def get_training_outputs(self, histories: Sequence[History]) -> Sequence[Vector]:
        return list(map(self.y_scaling.invert, super().get_training_outputs(histories)))

    def apply_inverse_link(self, Z: Logits) -> Sequence[Vector]:
        return Z

    @property
    def coef_(self) -> Any:
        return to_array(self.compute_unscaled_weights()[0][1:])

    @property
    def intercept_(self) -> float:
        return self.compute_unscaled_weights()[0][0]


def _compute_minimum_cost(J: Cost) -> float:
    """One Newton step minimizes a quadratic cost."""
    start = J.evaluate(J.start())
    return J.evaluate(subtract(start.theta, solve_conjugate_gradient_step(J, start))).cost
