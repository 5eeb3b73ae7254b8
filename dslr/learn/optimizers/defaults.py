"""Configure an optimizer by name, with defaults for the learning rate and the number of epochs."""

from __future__ import annotations

from math import ceil

from dslr.learn.cost import Cost
from dslr.learn.optimizers import OPTIMIZERS
from dslr.learn.optimizers.descent import OptimizerConfig

MIN_STEPS = 1000  # on a small data set, the default epochs are raised to reach this many steps
SGD_STEPS_PER_BATCH = 16  # this many single-row steps count as one mini-batch step
NETWORK_EPOCHS = 8  # for Adam; with more, a network mostly overfits


def configure_optimizer(
    J: Cost,
    name: str,
    learning_rate: float | None,
    epochs: int | None,
    batch_size: int,
    seed: int = 0,
) -> OptimizerConfig:
    """The config for `OPTIMIZERS[name]`. A `learning_rate` or `epochs` of None is chosen from J."""
    if choose_learning_rate := OPTIMIZERS[name].default_learning_rate:
        learning_rate = learning_rate or choose_learning_rate(J, batch_size)
    else:
        learning_rate = 0.0  # newton and lbfgs choose their step size by line search
    epochs = epochs or _choose_epochs(J, name, batch_size)
    return OptimizerConfig(learning_rate, batch_size, seed, epochs)


def _choose_epochs(J: Cost, name: str, batch_size: int) -> int:
    epochs = OPTIMIZERS[name].default_epochs
    if name not in ("minibatch", "sgd", "adam"):
        return epochs
    if name == "adam" and not J.is_convex:
        epochs = NETWORK_EPOCHS
    steps_per_epoch = ceil(len(J.y) / (SGD_STEPS_PER_BATCH if name == "sgd" else batch_size))
    return max(epochs, ceil(MIN_STEPS / steps_per_epoch))
