"""Metrics for predicted probabilities. Most are computed from the counts at every threshold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress
from math import log
from typing import NamedTuple

from dslr.maths.stats import divide_or_nan, mean
from dslr.maths.vectors import Vector, add

MIN_PROBABILITY = 1e-15  # a probability written as 0 would make the log loss infinite
MIN_BIN_SIZE = 20  # for calibration; a fraction of fewer rows is mostly noise


class ThresholdCounts(NamedTuple):
    """The counts when every row with an output of `threshold` or more is predicted positive."""

    threshold: float
    true_positives: int
    false_positives: int

    @property
    def predicted_positives(self) -> int:
        """At the lowest threshold of a curve, this is the number of rows."""
        return self.true_positives + self.false_positives


Curve = Sequence[ThresholdCounts]  # by descending threshold


def compute_threshold_counts(is_positive: Sequence[bool], outputs: Vector) -> Curve:
    """The counts with each distinct value of `outputs` as the threshold, in descending order."""
    row_counts = Counter(outputs)
    positive_counts = Counter(compress(outputs, is_positive))
    thresholds = sorted(row_counts, reverse=True)
    true_positives = accumulate(positive_counts.get(t, 0) for t in thresholds)
    false_positives = accumulate(row_counts[t] - positive_counts.get(t, 0) for t in thresholds)
    return list(map(ThresholdCounts, thresholds, true_positives, false_positives))


def iterate_increments(curve: Curve) -> Iterator[tuple[float, int, int]]:
    """Each threshold of `curve`, with the numbers of positive and negative rows exactly at it."""
    for (_, previous_tp, previous_fp), (threshold, tp, fp) in zip([(0, 0, 0), *curve], curve):
        yield threshold, tp - previous_tp, fp - previous_fp


def compute_mean_log_loss(true_class_probabilities: Vector) -> float:
    """The mean of -ln p, where p is the probability that was predicted for a row's true class."""
    return mean([-log(max(p, MIN_PROBABILITY)) for p in true_class_probabilities])


def compute_roc_auc(curve: Curve) -> float:
    """The area under the ROC curve, by the trapezoidal rule.

    It is the probability that a positive row has a higher output than a negative one.

    >>> curve = compute_threshold_counts([True, False, True, False], [0.9, 0.7, 0.7, 0.1])
    >>> compute_roc_auc(curve)  # (1 + 1 + ½ + 1) / 4
    0.875
    """
    area = sum(
        negatives * (counts.true_positives - positives / 2)
        for (_, positives, negatives), counts in zip(iterate_increments(curve), curve)
    )
    return divide_or_nan(area, curve[-1].true_positives * curve[-1].false_positives)


def compute_average_precision(curve: Curve) -> float:
    """The mean, over the positive rows, of the precision with that row's output as threshold."""
    total = sum(
        positives * counts.true_positives / counts.predicted_positives
        for (_, positives, _), counts in zip(iterate_increments(curve), curve)
    )
    return divide_or_nan(total, curve[-1].true_positives)


def compute_brier_score(curve: Curve) -> float:
    """The mean of (p - y)². It is 0 for perfect predictions, and ¼ if p is always ½."""
    squared_error = sum(
        positives * (1 - p) ** 2 + negatives * p**2
        for p, positives, negatives in iterate_increments(curve)
    )
    return squared_error / curve[-1].predicted_positives


def compute_calibration_curve(curve: Curve) -> list[tuple[float, float, int]]:
    """The mean p, the fraction of positive rows and the row count of each bin, by ascending p.

    A bin is a tenth of the range of p, so a few confident rows are not averaged with the rest.
    From the top down, a bin with too few rows is merged with the next.
    """
    min_size = min(MIN_BIN_SIZE, curve[-1].predicted_positives / 2)
    bins: list[Vector] = []  # the sum of p, the positive count and the row count
    previous_tenth = None
    for p, positives, negatives in iterate_increments(curve):
        tenth = min(9, int(10 * p))
        if not bins or (tenth != previous_tenth and bins[-1][2] >= min_size):
            bins.append([0, 0, 0])
        n = positives + negatives
        bins[-1] = add(bins[-1], [p * n, positives, n])
        previous_tenth = tenth
    if bins[-1][2] < min_size:
        bins[-2:] = [add(*bins[-2:])]
    return sorted((p_sum / n, positives / n, int(n)) for p_sum, positives, n in bins)
