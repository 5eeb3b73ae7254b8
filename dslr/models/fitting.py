"""Minimize one cost with the optimizer and the stopping rules that the training options name."""

from __future__ import annotations

from dslr import limits
from dslr.errors import DslrError
from dslr.learn.cost import Cost
from dslr.learn.optimizers import OPTIMIZERS
from dslr.learn.optimizers.defaults import configure_optimizer
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.learn.optimizers.early_stopping import EarlyStopping
from dslr.learn.optimizers.minimize import Callback, History, minimize
from dslr.learn.optimizers.preconditioner import preconditioned_lbfgs
from dslr.preprocessing.config import TrainingConfig


def build_optimizer_config(J: Cost, config: TrainingConfig) -> OptimizerConfig:
    if config.optimizer == "newton":
        remedy = "Use --optimizer lbfgs"
        limits.require_within(
            limits.MAX_NEWTON_WEIGHTS, len(J.start()), "Weights for newton", remedy
        )
    return configure_optimizer(
        J, config.optimizer, config.learning_rate, config.epochs, config.batch_size, config.seed
    )


class DivergenceError(DslrError):
    """The cost increased, because the learning rate is too large."""

    def __init__(self, history: History) -> None:
        self.history = history
        rate = history.learning_rate or 1.0
        super().__init__(
            f"training diverged: by epoch {history.epoch or 1} the cost had grown, so the learning "
            f"rate {rate:g} is too large. Try --learning-rate {rate / 10:g}"
        )


def fit_weights(
    J: Cost, config: TrainingConfig, watch: Callback | None = None, validation: Cost | None = None
) -> History:
    """Minimize `J` from `J.start()`. The weights are `end.theta` in the returned history.

    `watch` is called after each epoch. With a `validation` cost, training stops early.
    """
    steps = OPTIMIZERS[config.optimizer].steps
    if config.optimizer == "lbfgs":
        steps = preconditioned_lbfgs
    optimizer_config = build_optimizer_config(J, config)
    stopping = validation and EarlyStopping(validation)
    callbacks = [callback for callback in (stopping, watch) if callback]

    history = minimize(
        J, J.start(), steps, optimizer_config, config.tolerance, config.epsilon, callbacks
    )

    if stopping:
        stopping.restore_best(history)
    if history.status == "diverged":
        raise DivergenceError(history)
    if not history.end.logits:  # Adam only estimates a network's cost, so compute it exactly
        history.end = J.evaluate(history.end.theta)
        history.costs[history.epoch] = history.end.cost
    return history
