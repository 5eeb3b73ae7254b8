"""Optimizers: methods that minimize a cost. They know nothing about models.

An optimizer is a generator. Given a cost, an initial point and a config, it yields the point
reached after each epoch.

Read first:
    descent          batch, mini-batch and stochastic gradient descent
    minimize         the training loop, which decides when to stop

Then, as you need them:
    momentum         momentum and Adam
    newton, lbfgs    second-order methods, with a line search
    proximal         the lasso: an L1 penalty, by soft thresholding
    sparse_gradient  how Adam skips the unused weights of a network on words
    convergence      the stopping criteria
    early_stopping   stop when the validation cost no longer falls
    defaults         the default number of epochs, and the config for an optimizer's name
    learning_rates   the default learning rates
    preconditioner   an approximate Hessian, which speeds up L-BFGS
"""

from __future__ import annotations

from typing import NamedTuple

from dslr.learn.optimizers.descent import OptimizerFunction, batch, minibatch, sgd
from dslr.learn.optimizers.lbfgs import lbfgs
from dslr.learn.optimizers.learning_rates import (
    LearningRateRule,
    choose_adam_learning_rate,
    choose_batch_learning_rate,
    choose_minibatch_learning_rate,
    choose_sgd_learning_rate,
)
from dslr.learn.optimizers.momentum import adam, momentum
from dslr.learn.optimizers.newton import newton, newton_cg
from dslr.learn.optimizers.proximal import proximal


class Optimizer(NamedTuple):
    """An optimizer's generator function, `steps`, with its defaults."""

    steps: OptimizerFunction
    default_epochs: int
    default_learning_rate: LearningRateRule | None = None  # None if it uses a line search


OPTIMIZERS = {
    "lbfgs": Optimizer(lbfgs, 1000),
    "newton": Optimizer(newton, 100),
    "newton-cg": Optimizer(newton_cg, 100),
    "batch": Optimizer(batch, 1000, choose_batch_learning_rate),
    "minibatch": Optimizer(minibatch, 30, choose_minibatch_learning_rate),
    "sgd": Optimizer(sgd, 5, choose_sgd_learning_rate),
    "momentum": Optimizer(momentum, 1000, choose_batch_learning_rate),
    "adam": Optimizer(adam, 30, choose_adam_learning_rate),
    "proximal": Optimizer(proximal, 10_000),
}
