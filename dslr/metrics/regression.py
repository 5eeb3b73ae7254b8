"""Metrics for a continuous target `y`, beside the baseline of always predicting the mean."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from math import exp, nan, sqrt

from dslr.maths.distributions import compute_t_critical_value
from dslr.maths.stats import compute_deviations, divide_or_nan, std, variance
from dslr.maths.vectors import Vector, dot, subtract


def compute_rmse(y: Vector, predicted: Vector) -> float:
    """The root mean squared error, in the units of `y`."""
    errors = subtract(predicted, y)
    return sqrt(dot(errors, errors) / len(errors))


def compute_r_squared(y: Vector, predicted: Vector) -> float:
    """The coefficient of determination: the fraction of the variance of `y` that is explained."""
    return 1 - divide_or_nan(compute_rmse(y, predicted), std(y, sample=False)) ** 2


def compute_r_squared_interval(
    y: Vector, predicted: Vector, groups: Sequence[Hashable] = ()
) -> tuple[float, float]:
    """The 95% confidence interval of R², by the delta method on ln(1 - R²).

    1 - R² is RSS / TSS. The influence of a row, or of one of `groups`, on its logarithm is the
    row's fraction of RSS minus its fraction of TSS. Their variance gives the standard error.
    """
    errors = subtract(predicted, y)
    deviations = compute_deviations(y)
    rss = dot(errors, errors)
    tss = dot(deviations, deviations)
    influences: dict[Hashable, float] = defaultdict(float)
    for group, error, deviation in zip(groups or range(len(y)), errors, deviations):
        influences[group] += error * error / (rss or 1) - deviation * deviation / (tss or 1)
    n = len(influences)
    if n < 2 or not tss:
        return nan, nan
    std_error = sqrt(n * variance(list(influences.values())))
    factor = exp(compute_t_critical_value(n - 1) * std_error)
    return 1 - rss / tss * factor, 1 - rss / tss / factor
