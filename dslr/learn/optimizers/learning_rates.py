"""Default learning rates, computed from the data so that they need no tuning.

Gradient descent diverges where learning_rate · curvature exceeds 2. The curvature is highest in
the direction in which the rows vary most, so 1 / that curvature is always a stable rate.
"""

from collections.abc import Callable
from math import hypot, sqrt
from random import Random

from dslr.errors import DslrError
from dslr.learn.cost import Cost
from dslr.maths.vectors import dot, multiply, scale

LearningRateRule = Callable[[Cost, int], float]  # from the cost and the batch size

NOISE_SAFETY_FACTOR = 20  # shrinks a stochastic step below the stable size, so that it settles


def choose_batch_learning_rate(J: Cost, batch_size: int) -> float:
    return _round_to_two_digits(1 / _estimate_max_curvature(J))


def choose_minibatch_learning_rate(J: Cost, batch_size: int) -> float:
    """A batch's curvature can exceed the full cost's by up to one row's / `batch_size`."""
    m = len(J.y)
    squared_norms = multiply([dot(x, x) for x in J.X.rows], J.loss.sample_weights or [1.0] * m)
    loss_curvature = _get_max_loss_curvature(J)
    noise = max(NOISE_SAFETY_FACTOR * sum(squared_norms) / m, loss_curvature * max(squared_norms))
    extra_curvature = loss_curvature * (noise / batch_size) if batch_size < m else 0
    return _round_to_two_digits(1 / (_estimate_max_curvature(J) + extra_curvature))


def choose_sgd_learning_rate(J: Cost, batch_size: int) -> float:
    return choose_minibatch_learning_rate(J, 1)


def choose_adam_learning_rate(J: Cost, batch_size: int) -> float:
    """Adam changes every weight by about the rate, so more columns need a smaller rate."""
    return _round_to_two_digits(min(0.04, 0.2 / sqrt(J.X.column_count)))


def _estimate_max_curvature(J: Cost) -> float:
    """Bound J's curvature from the largest eigenvalue of XᵀX / m, found by power iteration."""
    m = len(J.y)
    weights = J.loss.sample_weights
    random = Random(0)
    v = [random.uniform(0.5, 1.5) * random.choice((-1, 1)) for _ in range(J.X.column_count)]
    for _ in range(12):
        z = J.X.multiply_vector(scale(1 / hypot(*v), v))
        v = scale(1 / m, J.X.multiply_transposed(multiply(z, weights) if weights else z))
    return _get_max_loss_curvature(J) * hypot(*v) + J.penalty


def _get_max_loss_curvature(J: Cost) -> float:
    if J.loss.steepest is None:
        raise DslrError(f"{type(J.loss).__name__} does not define `steepest`. Give a learning rate")
    return J.loss.steepest


def _round_to_two_digits(rate: float) -> float:
    return float(f"{rate:.2g}")
