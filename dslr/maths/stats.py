"""Descriptive statistics of one column, each from its formula. An undefined result is NaN.

Size:        count, which skips missing values. For the other functions, call `drop_nan` first.
Location:    mean, minimum, maximum, quantile, interpolate_quantile
Dispersion:  compute_deviations, variance, std
Shape:       FrequencyTable, with skewness and kurtosis
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import chain, filterfalse, repeat
from math import fsum, isnan, nan, sqrt

from dslr.maths.vectors import Vector, dot


def divide_or_nan(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else nan


def drop_nan(xs: Iterable[float]) -> list[float]:
    """xs without its missing values. A missing value is stored as NaN, "not a number"."""
    return list(filterfalse(isnan, xs))


def count(xs: Vector) -> int:
    """n: the number of values that are not missing.

    >>> count([30, nan, 50])
    2
    """
    return len(drop_nan(xs))


def mean(xs: Vector) -> float:
    """Σx / n. `fsum` is `sum` without the rounding errors."""
    return fsum(xs) / len(xs) if xs else nan


def minimum(xs: Vector) -> float:
    lowest = xs[0] if xs else nan
    for x in xs:
        if x < lowest:
            lowest = x
    return lowest


def maximum(xs: Vector) -> float:
    highest = xs[0] if xs else nan
    for x in xs:
        if x > highest:
            highest = x
    return highest


def quantile(xs: Vector, q: float) -> float:
    """The value at fraction q of the sorted xs, by linear interpolation between its neighbors.

    >>> quantile([40, 10, 30, 20], 0.25)  # position 0.25 * 3 = 0.75, between 10 and 20
    17.5
    """
    return interpolate_quantile(sorted(xs), q)


def interpolate_quantile(ordered: Vector, q: float) -> float:
    """`quantile`, for values that are already sorted."""
    if not ordered:
        return nan
    position = q * (len(ordered) - 1)
    i = int(position)
    fraction = position - i
    if fraction == 0:
        return ordered[i]
    return ordered[i] + fraction * (ordered[i + 1] - ordered[i])


def compute_deviations(xs: Vector) -> list[float]:
    """d = x - mean, for each value."""
    if xs and xs[0] == xs[-1] and all(x == xs[0] for x in xs):
        return [0.0] * len(xs)  # a rounding error in the mean would give a nonzero variance
    center = mean(xs)
    return [x - center for x in xs]


def variance(xs: Vector, sample: bool = True) -> float:
    """Σd² / (n - 1) for a sample, or Σd² / n for a whole population.

    >>> variance([1, 1, 2, 4, 7])  # d = -2, -2, -1, 1, 4
    6.5
    """
    d = compute_deviations(xs)
    divisor = len(xs) - 1 if sample else len(xs)
    return dot(d, d) / divisor if divisor > 0 else nan


def std(xs: Vector, sample: bool = True) -> float:
    """The standard deviation: the square root of the variance, so in the units of xs."""
    return sqrt(variance(xs, sample))


class FrequencyTable:
    """xs without its missing values: each distinct value x, with its frequency f.

    Real columns repeat their values, so the table is quick to sort, and Σ f·z³ has few terms.

    >>> ages = FrequencyTable([20, 26, nan, 20, 22])
    >>> ages.distinct_values, ages.frequencies, ages.values
    ([20, 22, 26], [2, 1, 1], [20, 20, 22, 26])
    """

    def __init__(self, xs: Vector) -> None:
        frequency = Counter(filterfalse(isnan, xs))
        self.distinct_values = sorted(frequency)
        self.frequencies = [frequency[x] for x in self.distinct_values]
        self.values = self._repeat_by_frequency(self.distinct_values)  # sorted

    def _repeat_by_frequency(self, items: Vector) -> list[float]:
        """`items` has one item for each distinct value. Repeat each one f times."""
        return list(chain.from_iterable(map(repeat, items, self.frequencies)))

    @cached_property
    def mean(self) -> float:
        return mean(self.values)

    @cached_property
    def std(self) -> float:
        """The sample standard deviation, as `std` gives it, with each deviation computed once."""
        if len(self.distinct_values) < 2:
            return std(self.values)
        d = self._repeat_by_frequency([x - self.mean for x in self.distinct_values])
        return sqrt(dot(d, d) / (len(d) - 1))

    @cached_property
    def _z_scores(self) -> Vector:
        """z = d / std: how many standard deviations each value lies from the mean."""
        divisor = self.std or nan  # undefined for a constant
        return [(x - self.mean) / divisor for x in self.distinct_values]

    def skewness(self) -> float:
        """n / ((n-1)(n-2)) · Σz³. Positive where the right tail is the longer."""
        n = len(self.values)
        if n < 3:
            return nan
        sum_of_cubes = dot(self.frequencies, [z * z * z for z in self._z_scores])
        return n / ((n - 1) * (n - 2)) * sum_of_cubes

    def kurtosis(self) -> float:
        """n(n+1) / ((n-1)(n-2)(n-3)) · Σz⁴ - 3(n-1)² / ((n-2)(n-3))

        This is the excess kurtosis: 0 for a normal distribution, and positive for heavier tails.
        """
        n = len(self.values)
        if n < 4:
            return nan
        sum_of_fourths = dot(self.frequencies, [z * z * z * z for z in self._z_scores])
        return (n * (n + 1) / (n - 1) * sum_of_fourths - 3 * (n - 1) ** 2) / ((n - 2) * (n - 3))
