"""The linear relation between two columns: Pearson's r, and the least-squares line."""

from itertools import compress
from math import isnan, nan, sqrt

from dslr.maths.stats import compute_deviations, divide_or_nan, mean
from dslr.maths.vectors import Vector, add, dot, scale


def compute_correlation(xs: Vector, ys: Vector) -> float:
    """Pearson's r = Σ dx·dy / (√Σdx² · √Σdy²), where d is a value's deviation from its mean.

    It ranges from -1 (a falling line) through 0 (no linear relation) to 1 (a rising line).

    >>> round(compute_correlation([1, 2, 3], [2, 6, 4]), 6)  # 2 / (√2 · √8)
    0.5
    """
    return dot(center_and_normalize(xs), center_and_normalize(ys)) if xs else nan


def center_and_normalize(xs: Vector) -> list[float]:
    """d / √Σd²: the deviations of xs as a unit vector. All NaN if xs is constant."""
    d = compute_deviations(xs)
    return scale(divide_or_nan(1, sqrt(dot(d, d))), d)


def fit_line(xs: Vector, ys: Vector) -> tuple[float, float]:
    """The intercept and the slope, Σ dx·dy / Σdx², of the least-squares line through the means.

    >>> fit_line([1, 2, 3], [2, 6, 4])
    (2.0, 1.0)
    """
    dx = compute_deviations(xs)
    slope = divide_or_nan(dot(dx, compute_deviations(ys)), dot(dx, dx))
    return mean(ys) - slope * mean(xs), slope


def drop_nan_pairs(xs: Vector, ys: Vector) -> tuple[Vector, Vector]:
    """xs and ys without the rows in which either has a missing value."""
    is_complete = [not isnan(total) for total in add(xs, ys)]  # x + y is NaN if either is
    return list(compress(xs, is_complete)), list(compress(ys, is_complete))
