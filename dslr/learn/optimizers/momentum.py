"""Momentum and Adam: averaging past gradients damps oscillation and speeds up steady descent."""

from collections.abc import Iterator
from math import sqrt
from random import Random

from dslr.learn.batches import shuffle_into_batches
from dslr.learn.cost import Cost, Point
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.learn.optimizers.sparse_gradient import SparseGradient
from dslr.maths.stats import mean
from dslr.maths.vectors import add_scaled, dot

BETA = 0.9  # the decay rate of the past gradients
BETA_2 = 0.999  # the decay rate of their squares, for Adam


def momentum(J: Cost, point: Point, config: OptimizerConfig) -> Iterator[Point]:
    """Heavy-ball momentum: the velocity v ← gradient + β·v, then θ ← θ - learning_rate · v."""
    v = [0.0] * len(point.theta)
    while True:
        v = add_scaled(point.gradient, BETA, v)
        point = J.evaluate(add_scaled(point.theta, -config.learning_rate, v))
        yield point


def adam(J: Cost, point: Point, config: OptimizerConfig) -> Iterator[Point]:
    """Adam: mini-batch steps θ ← θ - learning_rate · m̂ / √v̂, for each parameter.

    m and v are exponential moving averages of the gradient and of its square, so a steady gradient
    of any size gives a step of about `learning_rate`. Steps of constant size would never converge,
    so the rate decays linearly toward 0 over `config.epochs`.
    """
    theta = point.theta
    random = Random(config.seed)
    n = len(theta)
    m = [0.0] * n
    v = [0.0] * n
    t = 0  # the number of steps taken
    batch_gradient = SparseGradient(J, n)
    for epoch in range(config.epochs):
        theta = list(theta)  # the previous epoch's point keeps its own list
        decayed_rate = config.learning_rate * (1 - epoch / config.epochs)
        losses = []
        for rows in shuffle_into_batches(len(J.y), config.batch_size, random):
            t += 1
            loss, gradient = batch_gradient.evaluate(theta, rows, t)
            losses.append(loss)
            # Bias correction: m and v start at 0, so at first they are too small.
            rate = decayed_rate * sqrt(1 - BETA_2**t) / (1 - BETA**t)
            for j, g in gradient:
                m[j] = m_j = BETA * m[j] + (1.0 - BETA) * g
                v[j] = v_j = BETA_2 * v[j] + (1.0 - BETA_2) * g * g
                theta[j] -= rate * m_j / (sqrt(v_j) + 1e-9)
        if J.is_convex:
            yield J.evaluate(theta)  # the convergence test needs the exact gradient
        else:  # an estimate saves a network a pass
            w = J.mask_intercepts(theta)
            cost = mean(losses) + J.penalty / 2 * dot(w, w)
            yield Point(theta, cost, m[:], logits=())
