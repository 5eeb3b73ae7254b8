"""The reference solutions that sorting_hat.py does not need, in the same plain style."""

from __future__ import annotations

import math
import random

from dslr.course.sorting_hat import Vector, dot, gradient, mean, std


def count(xs: list[float | None]) -> int:
    """The number of values in xs. A missing value is None, and does not count."""
    return len([x for x in xs if x is not None])


def quantile(xs: Vector, q: float) -> float:
    """The value at position q · (n - 1) of the sorted xs, interpolated between its neighbors."""
    ordered = sorted(xs)
    position = q * (len(xs) - 1)
    below, above = ordered[math.floor(position)], ordered[math.ceil(position)]
    return below + position % 1 * (above - below)


def correlation(xs: Vector, ys: Vector) -> float:
    """Pearson's r: Σ dx·dy / √(Σdx² · Σdy²), where d is a value minus its column's mean."""
    x_mean = mean(xs)
    y_mean = mean(ys)
    dx = [x - x_mean for x in xs]
    dy = [y - y_mean for y in ys]
    sum_of_products = sum([a * b for a, b in zip(dx, dy)])
    return sum_of_products / math.sqrt(sum([a * a for a in dx]) * sum([b * b for b in dy]))


def one_hot(label: str, labels: list[str]) -> list[int]:
    """One-hot encoding: for each of `labels` in order, 1 if it equals `label`, or else 0."""
    return [1 if other == label else 0 for other in labels]


def softmax(zs: Vector) -> Vector:
    """One row's logits zs, however large, as probabilities: e^z / (the sum of every e^z)."""
    max_logit = max(zs)  # subtracting it changes no probability, and prevents overflow
    powers = [math.exp(z - max_logit) for z in zs]
    total = sum(powers)
    return [power / total for power in powers]


def batches(m: int, size: int) -> list[list[int]]:
    """The row indices 0 to m - 1, shuffled and split into the fewest lists of at most `size`."""
    rows = list(range(m))
    random.shuffle(rows)
    return [rows[start : start + size] for start in range(0, m, size)]


def momentum(theta: Vector, v: Vector, slopes: Vector, rate: float) -> tuple[Vector, Vector]:
    """The new theta and the new velocity v, where `slopes` is the gradient.

    First v becomes slopes + 0.9 · v, and then theta becomes theta - rate · v.
    """
    v = [g_j + 0.9 * v_j for g_j, v_j in zip(slopes, v)]
    return [t - rate * v_j for t, v_j in zip(theta, v)], v


def penalised_gradient(rows: list[Vector], y: Vector, theta: Vector, l2: float) -> Vector:
    """The gradient plus the L2 term, l2 / m · theta[j] for m rows. The intercept has none."""
    weights = [0.0, *theta[1:]]
    return [g_j + l2 / len(rows) * w for g_j, w in zip(gradient(rows, y, theta), weights)]


def split(m: int, share: float) -> tuple[list[int], list[int]]:
    """The row indices 0 to m - 1 as (training, test), with round(share · m) random test rows."""
    rows = list(range(m))
    random.shuffle(rows)
    test_count = round(share * m)
    return rows[test_count:], rows[:test_count]


def folds(m: int, k: int) -> list[tuple[list[int], list[int]]]:
    """k pairs (training, test) of row indices. Each row is tested once, in similar-size folds."""
    rows = list(range(m))
    random.shuffle(rows)
    test_folds = [rows[start::k] for start in range(k)]
    return [([row for row in rows if row not in test], test) for test in test_folds]


def precision(truth: list[int], said: list[int]) -> float:
    """Of the rows predicted to be 1 (in `said`), the fraction whose true label is 1."""
    return mean([y for y, prediction in zip(truth, said) if prediction == 1])


def recall(truth: list[int], said: list[int]) -> float:
    """Of the rows whose true label is 1, the fraction predicted to be 1 (in `said`)."""
    return mean([prediction for y, prediction in zip(truth, said) if y == 1])


def backpropagate(x: Vector, activations: Vector, weights: Vector, error: float) -> list[Vector]:
    """For the row x, each hidden unit's gradient: its hidden error times each element of x.

    `error` is p - y. Unit j output activations[j], which the output layer multiplied by weights[j].
    Its hidden error is error · weights[j] · ReLU's derivative (1 if activations[j] > 0, else 0).
    """
    hidden_errors = [error * w * (1 if a > 0 else 0) for w, a in zip(weights, activations)]
    return [[hidden_error * x_i for x_i in x] for hidden_error in hidden_errors]


def compute_mse(y: Vector, predictions: Vector) -> float:
    """The mean squared error: the mean of the squared residuals, y - prediction."""
    return mean([(y_i - prediction) ** 2 for y_i, prediction in zip(y, predictions)])


def fit_line(xs: Vector, ys: Vector) -> Vector:
    """The least-squares line as [intercept, slope]. It passes through the two means.

    The slope is dot(dx, dy) / dot(dx, dx), where d is a value minus its column's mean.
    """
    x_mean = mean(xs)
    y_mean = mean(ys)
    dx = [x - x_mean for x in xs]
    dy = [y - y_mean for y in ys]
    slope = dot(dx, dy) / dot(dx, dx)
    return [y_mean - slope * x_mean, slope]


def apply_soft_threshold(w: float, threshold: float) -> float:
    """The weight w moved toward 0 by `threshold`, or exactly 0 if it would cross 0."""
    if w > threshold:
        return w - threshold
    if w < -threshold:
        return w + threshold
    return 0.0


def compute_bootstrap_se(xs: Vector, resamples: list[list[int]]) -> float:
    """The bootstrap standard error of the mean of xs: the std of the resamples' means.

    Each resample is a list of indices into xs, drawn with replacement.
    """
    return std([mean([xs[i] for i in resample]) for resample in resamples])
