"""Empirical distributions: histograms, and distances between samples. No sample may be empty."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from math import log, sqrt

from dslr.maths.stats import divide_or_nan, mean, std, variance
from dslr.maths.vectors import Vector, subtract

DEFAULT_BIN_COUNT = 20


def compute_ks_distance(a: Vector, b: Vector) -> float:
    """Kolmogorov-Smirnov distance: the largest difference between the CDFs of samples a and b.

    A sample's CDF at x is the proportion of its values that are ≤ x. The distance is 0 for
    identical distributions, and 1 for samples that do not overlap.

    >>> compute_ks_distance([1, 2, 3, 4], [3, 4, 5, 6])  # at x = 2: 2/4 and 0/4
    0.5
    """
    a = sorted(a)
    b = sorted(b)
    # bisect_right counts the values that are ≤ x.
    return max(abs(bisect_right(a, x) / len(a) - bisect_right(b, x) / len(b)) for x in {*a, *b})


def compute_max_ks_distance(samples: Sequence[Vector]) -> float:
    """The largest KS distance between two of the sorted `samples`, without trying every pair.

    It is the largest difference, at any x, between the highest CDF and the lowest.

    >>> compute_max_ks_distance([[1, 2], [1, 3], [2, 3]])  # at x = 1: 1/2, 1/2 and 0/2
    0.5
    """
    cdfs = [0.0] * len(samples)
    distances = {}  # by x; where several CDFs step at once, the last entry stays
    for x, k in sorted((x, k) for k, xs in enumerate(samples) for x in dict.fromkeys(xs)):
        cdfs[k] = bisect_right(samples[k], x) / len(samples[k])
        distances[x] = max(cdfs) - min(cdfs)
    return max(distances.values())


def compute_bin_edges(low: float, high: float, bin_count: int) -> list[float]:
    """The edges of `bin_count` bins of equal width, from `low` to `high`.

    >>> compute_bin_edges(0, 10, 4)
    [0.0, 2.5, 5.0, 7.5, 10.0]
    """
    return [low + (high - low) / bin_count * i for i in range(bin_count + 1)]


def compute_bin_proportions(sample: Vector, edges: Vector) -> list[float]:
    """The proportion of `sample` in each bin [left, right). The outer bins are open-ended.

    >>> compute_bin_proportions([0, 1, 5, 10], [0, 5, 10])
    [0.5, 0.5]
    """
    ordered = sorted(sample)
    cumulative = [0.0, *(bisect_left(ordered, edge) / len(sample) for edge in edges[1:-1]), 1.0]
    return subtract(cumulative[1:], cumulative)


def compute_bin_variance(samples: Sequence[Vector], edges: Vector) -> float:
    """Σ over the bins of the population variance between the samples' proportions."""
    proportions = [compute_bin_proportions(sample, edges) for sample in samples]
    return sum(variance(in_bin, sample=False) for in_bin in zip(*proportions))


def compute_cv_of_means(samples: Sequence[Vector], shift: float) -> float:
    """The coefficient of variation, 100 · std / mean, of the sample means plus `shift`."""
    means = [mean(sample) + shift for sample in samples]
    return divide_or_nan(100 * std(means, sample=False), mean(means))


def compute_ks_critical_value(n_a: int, n_b: int, alpha: float) -> float:
    """The KS distance at significance level `alpha`, for samples of sizes n_a and n_b.

    >>> round(compute_ks_critical_value(200, 200, 0.01), 3)
    0.163
    """
    return sqrt(log(2 / alpha) / 2 * (1 / n_a + 1 / n_b))
