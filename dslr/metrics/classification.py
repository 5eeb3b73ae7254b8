"""Metrics for predicted labels, beside the majority-class baseline.

An undefined metric, such as the precision of a class that was never predicted, is NaN.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from math import sqrt
from typing import NamedTuple

from dslr.formatting import map_json_keys
from dslr.maths.distributions import Z_95, compute_normal_p_value
from dslr.maths.stats import divide_or_nan
from dslr.maths.vectors import Vector, dot


@map_json_keys("precision", "recall", "f1", "support")
class ClassMetrics(NamedTuple):
    precision: float  # true positives / rows predicted to be this class
    recall: float  # true positives / support
    f1: float
    support: int  # the number of rows of this class


class ClassificationMetrics(NamedTuple):
    """The field names are public: each is an attribute of `Score`, and a JSON key."""

    accuracy: float
    interval: tuple[float, float]  # the 95% Wilson interval of `accuracy`
    baseline: float  # the accuracy of always predicting the majority class
    commonest: str  # the majority class of the training rows
    classes: dict[str, ClassMetrics]
    confusion: list[list[int]]  # [true class][predicted class]
    groups: int  # the number of independent groups; without grouping, of rows
    mcnemar_p: float  # the p-value of McNemar's test against the baseline


def compute_classification_metrics(
    truth: Sequence[str],
    predicted: Sequence[str],
    classes: Sequence[str],
    groups: Sequence[Hashable] = (),
    majority_class: str = "",
) -> ClassificationMetrics:
    """Compare the `predicted` labels with `truth`. `classes` orders the confusion matrix.

    `groups` gives each row's group, such as the patient of a visit. `majority_class` is that of
    the training rows, for the baseline, and defaults to that of `truth`.
    """
    m = len(truth)
    pairs = Counter(zip(truth, predicted))
    confusion = [[pairs[actual, label] for label in classes] for actual in classes]
    by_class = {
        label: compute_class_metrics(pairs[label, label], sum(column), sum(row))
        for label, row, column in zip(classes, confusion, zip(*confusion))
    }
    accuracy = sum(pairs[label, label] for label in classes) / m
    majority_class = majority_class or max(classes, key=lambda label: by_class[label].support)
    differences = [
        (label == actual) - (majority_class == actual) for actual, label in zip(truth, predicted)
    ]
    if groups:
        totals = dict.fromkeys(groups, 0)
        for group, difference in zip(groups, differences):
            totals[group] += difference
        differences = list(totals.values())
    group_count = len(differences)
    return ClassificationMetrics(
        accuracy,
        compute_wilson_interval(accuracy * group_count, group_count),
        by_class[majority_class].support / m,
        majority_class,
        by_class,
        confusion,
        group_count,
        compute_mcnemar_p_value(differences),
    )


def compute_class_metrics(true_positives: int, predicted_count: int, support: int) -> ClassMetrics:
    """F1 = 2·precision·recall / (precision + recall) = 2·TP / (`predicted_count` + `support`).

    >>> compute_class_metrics(true_positives=3, predicted_count=4, support=6)
    ClassMetrics(precision=0.75, recall=0.5, f1=0.6, support=6)
    """
    return ClassMetrics(
        divide_or_nan(true_positives, predicted_count),
        divide_or_nan(true_positives, support),
        divide_or_nan(2 * true_positives, predicted_count + support),
        support,
    )


def compute_wilson_interval(success_count: float, m: int) -> tuple[float, float]:
    """The 95% Wilson score interval of the proportion p = `success_count` / m.

    (p + z²/2m ± z·√(p(1 - p)/m + z²/4m²)) / (1 + z²/m). Unlike the normal approximation, it keeps
    its coverage near 0% and 100%.
    """
    p = success_count / m
    shift = Z_95**2 / (2 * m)
    margin = Z_95 * sqrt((p * (1 - p) + shift / 2) / m)
    divisor = 1 + 2 * shift
    return max(0.0, (p + shift - margin) / divisor), min(1.0, (p + shift + margin) / divisor)


def compute_mcnemar_p_value(differences: Vector) -> float:
    """McNemar's test, with continuity correction, that two classifiers are equally accurate.

    `differences` has 1 for a row that only the first gets right, and -1 for one that only the
    second does. With b and c such rows, z = (|b - c| - 1) / √(b + c). For grouped rows, each entry
    is the sum over one group.

    >>> round(compute_mcnemar_p_value([1] * 8 + [-1]), 4)  # z = (7 - 1) / 3
    0.0455
    """
    sum_of_squares = dot(differences, differences)
    if not sum_of_squares:
        return 1.0
    correction = sum_of_squares / sum(map(abs, differences))
    z = max(0.0, abs(sum(differences)) - correction) / sqrt(sum_of_squares)
    return compute_normal_p_value(z)
