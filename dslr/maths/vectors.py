"""A vector is a list of numbers: one row of a table, one column, or a model's weights."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import TypeVar

Vector = Sequence[float]
T = TypeVar("T")


def sum_products(a: Vector, b: Vector) -> float:
    """The dot product a·b = a₁b₁ + a₂b₂ + ...

    >>> sum_products([1, 2, 3], [4, 5, 6])
    32
    """
    total: float = sum(map(operator.mul, a, b))
    return total


# Training computes millions of dot products. From Python 3.12, `math.sumprod` does so faster.
dot: Callable[[Vector, Vector], float] = getattr(math, "sumprod", sum_products)


def add(a: Vector, b: Vector) -> list[float]:
    return list(map(operator.add, a, b))


def subtract(a: Vector, b: Vector) -> list[float]:
    return list(map(operator.sub, a, b))


def multiply(a: Vector, b: Vector) -> list[float]:
    """The element-wise product: [a₁b₁, a₂b₂, ...]."""
    return list(map(operator.mul, a, b))


def scale(factor: float, a: Vector) -> list[float]:
    return [factor * a_i for a_i in a]


def add_scaled(a: Vector, factor: float, b: Vector) -> list[float]:
    """a + factor · b. A descent step is add_scaled(θ, -learning_rate, gradient).

    >>> add_scaled([1, 1], -0.5, [2, 4])
    [0.0, -1.0]
    """
    return [a_i + factor * b_i for a_i, b_i in zip(a, b)]


def take(items: Sequence[T], indices: Sequence[int]) -> Sequence[T]:
    """The items at `indices`. If that is the range of all indices, `items` is not copied."""
    if indices == range(len(items)):
        return items
    return [items[i] for i in indices]


def subsample_evenly(items: Sequence[T], max_count: int) -> Sequence[T]:
    """At most `max_count` items, evenly spaced from the first on.

    >>> subsample_evenly("abcdefgh", 3)
    'adg'
    """
    return items[:: math.ceil(len(items) / max_count) or 1]
