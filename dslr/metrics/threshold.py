"""Choose the decision threshold that minimizes the misclassification cost."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from math import floor
from random import Random

from dslr.errors import UsageError
from dslr.metrics.probabilities import Curve, compute_threshold_counts, iterate_increments
from dslr.metrics.score import Score

FOLD_COUNT = 5  # to cross-validate a threshold on a single holdout

LabeledProbabilities = list[tuple[bool, float]]  # for each row: whether it is positive, and its p


def validate_misclassification_costs(costs: Sequence[float | str]) -> tuple[float, float]:
    """Convert `costs` to the cost of a false positive (fp) and that of a false negative (fn)."""
    with suppress(TypeError, ValueError):
        fp_cost, fn_cost = map(float, costs)
        if 0 <= fp_cost < 1e100 and 0 <= fn_cost < 1e100 and fp_cost + fn_cost:
            return fp_cost, fn_cost
    raise UsageError(f"--costs: give two numbers, 0 or more, such as 1,5; got {costs!r}")


def add_best_threshold(
    score: Score, fp_cost: float, fn_cost: float, fold_curves: Sequence[Curve] = ()
) -> Score:
    """Add to `score` the best threshold for all rows, and a cross-validated estimate of its cost.

    Each fold is classified at the threshold that is best on the other folds. Without several
    `fold_curves`, the rows are divided into folds at random.
    """
    rows = _expand_curve(score.curve)
    folds = list(map(_expand_curve, fold_curves))
    if len(folds) < 2:
        Random(0).shuffle(rows)
        folds = [rows[start::FOLD_COUNT] for start in range(FOLD_COUNT)]

    def compute_cost(rows: LabeledProbabilities, threshold: float) -> float:
        return sum(fn_cost if y else fp_cost for y, p in rows if y != (p >= threshold))

    cross_validated_cost = 0.0
    for index, fold in enumerate(folds):
        other_rows = chain(*folds[:index], *folds[index + 1 :])
        curve = compute_threshold_counts(*zip(*other_rows))
        cross_validated_cost += compute_cost(fold, _choose_threshold(curve, fp_cost, fn_cost))
    threshold = _choose_threshold(score.curve, fp_cost, fn_cost)
    return score._replace(
        costs=(fp_cost, fn_cost),
        best_threshold=threshold,
        best_cost=compute_cost(rows, threshold),
        cross_validated_cost=cross_validated_cost,
        cost_at_half=compute_cost(rows, 0.5),
    )


def _expand_curve(curve: Curve) -> LabeledProbabilities:
    return [
        (index < positives, p)
        for p, positives, negatives in iterate_increments(curve)
        for index in range(positives + negatives)
    ]


def _choose_threshold(curve: Curve, fp_cost: float, fn_cost: float) -> float:
    """The threshold with the lowest misclassification cost. A tie goes to the nearest to ½."""
    candidates = [(1.0, 0, 0), *curve] if curve[0].threshold < 1 else curve
    positive_count = curve[-1].true_positives
    costs = [fp_cost * fp + fn_cost * (positive_count - tp) for _, tp, fp in candidates]
    thresholds = [threshold for threshold, _, _ in candidates] + [-1.0]
    half_index = sum(threshold >= 0.5 for threshold in thresholds) - 1
    best_index = min(range(len(costs)), key=lambda i: (costs[i], abs(i - half_index)))
    if best_index == half_index:
        return 0.5
    # Every threshold above the next lower probability is equivalent, so return a short decimal.
    high, low = thresholds[best_index : best_index + 2]
    for decimals in range(1, 10):
        rounded = floor(high * (1 - 1e-9) * 10.0**decimals) / 10.0**decimals
        if rounded > low:
            return rounded
    return high
