"""Gradient descent: θ ← θ - learning_rate · gradient.

The three variants differ in how many rows each gradient is computed from.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from dslr.learn.batches import make_batch_cost, shuffle_into_batches
from dslr.learn.cost import Cost, Point
from dslr.maths.vectors import add_scaled


class OptimizerConfig(NamedTuple):
    learning_rate: float
    batch_size: int = 32
    seed: int = 0
    epochs: int = 1000  # the maximum


OptimizerFunction = Callable[[Cost, Point, OptimizerConfig], Iterator[Point]]


def batch(J: Cost, point: Point, config: OptimizerConfig) -> Iterator[Point]:
    """Batch gradient descent: one step per epoch, with the gradient of all the rows."""
    while True:
        theta = add_scaled(point.theta, -config.learning_rate, point.gradient)
        point = J.evaluate(theta)
        yield point


def minibatch(J: Cost, point: Point, config: OptimizerConfig) -> Iterator[Point]:
    """Mini-batch gradient descent: one step for every `config.batch_size` rows."""
    theta = point.theta
    random = Random(config.seed)
    while True:
        for rows in shuffle_into_batches(len(J.y), config.batch_size, random):
            gradient = make_batch_cost(J, rows).evaluate(theta).gradient
            theta = add_scaled(theta, -config.learning_rate, gradient)
        yield J.evaluate(theta)


def sgd(J: Cost, point: Point, config: OptimizerConfig) -> Iterator[Point]:
    """Stochastic gradient descent: one step per row."""
    return minibatch(J, point, config._replace(batch_size=1))
