"""Compute every metric that applies to a set of predictions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dslr.formatting import Block, add_repr_methods
from dslr.maths.stats import drop_nan, mean, std
from dslr.maths.vectors import Vector, take
from dslr.metrics.classification import compute_classification_metrics
from dslr.metrics.probabilities import (
    compute_average_precision,
    compute_brier_score,
    compute_mean_log_loss,
    compute_roc_auc,
    compute_threshold_counts,
)
from dslr.metrics.regression import compute_r_squared, compute_r_squared_interval, compute_rmse
from dslr.metrics.score import Score
from dslr.model_selection.cross_validation import FoldPrediction, compute_outputs
from dslr.model_selection.splitters import Splitter
from dslr.models.model import Model
from dslr.preprocessing.dataset import Dataset
from dslr.preprocessing.target import Target


@add_repr_methods
class ScoredRows(NamedTuple):
    """Row indices, a model's outputs for them, and their score."""

    rows: Sequence[int]
    outputs: Sequence[Vector]
    score: Score

    def format_blocks(self) -> list[Block]:
        return self.score.format_blocks()


def score_prediction(
    dataset: Dataset, prediction: FoldPrediction, splitter: Splitter, in_full: bool = True
) -> ScoredRows:
    _, rows, outputs, baseline_outputs, _ = prediction
    groups = splitter.get_groups(rows)
    score = score_outputs(
        dataset.target, take(dataset.y, rows), outputs, in_full, groups, baseline_outputs
    )
    return ScoredRows(rows, outputs, score)


def score_rows(model: Model, dataset: Dataset, rows: Sequence[int]) -> ScoredRows:
    outputs = compute_outputs(model, dataset, rows)
    return ScoredRows(rows, outputs, score_outputs(dataset.target, take(dataset.y, rows), outputs))


def score_outputs(
    target: Target,
    y: Vector,
    outputs: Sequence[Vector],
    in_full: bool = True,
    groups: Sequence[int] = (),
    baseline_outputs: Sequence[Vector] = (),
) -> Score:
    """Score `outputs` against `y`. Without `in_full`, skip the metrics that sort the rows.

    `baseline_outputs` come from the training rows. Without them, the baseline comes from `y`.
    """
    score = Score(len(y))
    if target.classes:
        truth = target.decode_labels(y)
        # One class for all the folds. Near a tie, each fold's own training majority is its test
        # minority, which would put the baseline below chance and make noise look better than it.
        priors = [[mean(column)] for column in baseline_outputs]
        majority_class = target.predict_labels(priors)[0] if priors else ""
        predicted_labels = target.predict_labels(outputs)
        score = score_labels(
            target, truth, predicted_labels, outputs, groups, in_full, majority_class
        )
    if len(outputs) > 1:
        return score
    (predicted,) = outputs
    return score._replace(
        rms=compute_rmse(y, predicted),
        baseline_rms=compute_rmse(y, *baseline_outputs)
        if baseline_outputs
        else std(y, sample=False),  # the RMSE of the mean of y
        r_squared=compute_r_squared(y, predicted),
        r_squared_interval=compute_r_squared_interval(y, predicted, groups) if in_full else None,
    )


def score_labels(
    target: Target,
    truth: Sequence[str],
    predicted: Sequence[str],
    outputs: Sequence[Vector] = (),
    groups: Sequence[int] = (),
    in_full: bool = True,
    majority_class: str = "",
) -> Score:
    """Score the `predicted` classes against `truth`, and any `outputs` that they came from."""
    labels = compute_classification_metrics(
        truth, predicted, target.classes, groups, majority_class
    )
    recalls = {label == target.positive: each.recall for label, each in labels.classes.items()}
    sensitivity_and_specificity = (recalls[True], recalls[False]) if target.positive else ()
    score = Score(len(truth), target.positive, labels, *sensitivity_and_specificity)._replace(
        target_name=target.name
    )
    if len(outputs) > 1:  # a linear model's outputs rank the rows, but are not probabilities
        score = score._replace(
            log_loss=compute_mean_log_loss(target.select_probabilities(truth, outputs))
        )
    if not outputs or not in_full:
        return score
    outputs_by_class = dict(zip(target.classes, outputs))
    if target.positive:
        outputs_by_class = {target.positive: target.get_positive_output(outputs)}
    curves = {
        label: compute_threshold_counts([actual == label for actual in truth], class_outputs)
        for label, class_outputs in outputs_by_class.items()
    }
    return score._replace(
        brier=None if score.log_loss is None else sum(map(compute_brier_score, curves.values())),
        roc_auc=mean(drop_nan(map(compute_roc_auc, curves.values()))),
        average_precision=mean(drop_nan(map(compute_average_precision, curves.values()))),
        curves=curves,
    )
