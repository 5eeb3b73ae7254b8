"""The metrics of one evaluation, and their text. A metric is always shown beside its baseline."""

from __future__ import annotations

from collections.abc import Mapping
from math import isnan, sqrt
from typing import Any, NamedTuple

from dslr.errors import format_count
from dslr.formatting import (
    Block,
    TextTable,
    add_repr_methods,
    format_decimals,
    format_number,
    format_percent,
)
from dslr.metrics.classification import ClassificationMetrics
from dslr.metrics.probabilities import Curve

MAX_CONFUSION_CLASSES = 20


@add_repr_methods
class Score(NamedTuple):
    """A metric that does not apply is None. The field names are public: most are JSON keys."""

    rows: int
    positive: str | None = None
    labels: ClassificationMetrics | None = None
    sensitivity: float | None = None  # the recall of the positive class: TP / (TP + FN)
    specificity: float | None = None  # the recall of the negative class: TN / (TN + FP)
    log_loss: float | None = None
    roc_auc: float | None = None  # multiclass: the one-vs-all macro average
    brier: float | None = None  # multiclass: the sum over the classes
    average_precision: float | None = None  # multiclass: the macro average
    rms: float | None = None  # the RMSE
    baseline_rms: float | None = None
    r_squared: float | None = None
    r_squared_interval: tuple[float, float] | None = None
    curves: Mapping[str, Curve] = {}  # by class, one-vs-all
    costs: tuple[float, float] | None = None  # of a false positive and of a false negative
    best_threshold: float | None = None  # minimizes the misclassification cost
    best_cost: float | None = None  # at `best_threshold`; for a holdout, `cross_validated_cost`
    cross_validated_cost: float | None = None  # out-of-sample for the choice of threshold
    cost_at_half: float | None = None
    target_name: str = ""  # of a target with classes, for the titles of charts

    @property
    def curve(self) -> Curve:
        """The curve of the positive class; empty unless the target is binary."""
        return self.curves.get(self.positive or "", ())

    @property
    def mse(self) -> float | None:
        """The mean squared error."""
        return self.rms and self.rms * self.rms

    def __getattr__(self, name: str) -> Any:
        """The fields of `labels`, such as `accuracy` and `baseline`, are attributes here too."""
        if name not in ClassificationMetrics._fields:
            raise AttributeError(f"a score has no {name!r}. It has {', '.join(self.as_dict())}")
        return getattr(self.labels, name, None)

    def __dir__(self) -> list[str]:
        return [*JSON_KEYS, "labels", "curves", "as_dict"]

    def as_dict(self) -> dict[str, Any]:
        """The metrics that apply, in one flat dictionary."""
        return {key: value for key in JSON_KEYS if (value := getattr(self, key)) is not None}

    def format_blocks(self) -> list[Block]:
        return [f"{format_headline(self)}\n{format_verdict(self)}", *format_score_details(self)]


JSON_KEYS = [
    key
    for key in (*ClassificationMetrics._fields, *Score._fields, "mse")
    if key not in ("labels", "curves", "target_name")
]


def format_headline(score: Score, name: str = "") -> str:
    """One line, titled `name`, with the main metrics of `score` beside their baselines."""
    parts = []
    if score.rms is not None:
        baseline = format_number(score.baseline_rms or 0)
        mse = format_number(score.mse or 0)
        parts.append(f"RMSE {format_number(score.rms)} (always the mean: {baseline}), MSE {mse}")
    if score.labels:
        low, high = score.interval
        suffix = " at 0.5" if parts and score.positive else ""
        groups = (
            f", from {format_count(score.groups, 'group')}" if score.groups < score.rows else ""
        )
        parts.append(
            f"accuracy{suffix} {format_percent(score.accuracy)} "
            f"(95% interval {low:.1%} to {high:.1%}{groups}); "
            f"baseline {format_percent(score.baseline)} (always {score.commonest})"
        )
    elif score.r_squared is not None:
        parts.append(f"R² {format_decimals(score.r_squared)}")
        if (interval := score.r_squared_interval) and not isnan(interval[0]):
            parts[-1] += f" (95% interval {' to '.join(format_decimals(x, 2) for x in interval)})"
    return f"{name or 'Score'} ({format_count(score.rows, 'row')}): {', '.join(parts)}"


def format_verdict(score: Score, training: Score | None = None) -> str:
    """Say whether `score` beats its baseline. The `training` score can show overfitting."""
    if not score.labels:
        return _format_regression_verdict(score)
    baseline = f"always predicting {score.commonest}"
    if score.accuracy <= score.baseline:
        verdict = f"That accuracy is no better than {baseline}."
    elif score.mcnemar_p >= 0.05:
        test = f"McNemar's test: p = {score.mcnemar_p:.2f}"
        verdict = f"That is not clearly better than {baseline} ({test})."
    else:
        error_reduction = (score.accuracy - score.baseline) / (1 - score.baseline)
        return f"That avoids {error_reduction:.0%} of the errors of {baseline}."
    if training and 1 - training.accuracy < (1 - score.accuracy) / 2:
        return f"{verdict} Its training error is under half as large, which is overfitting."
    return verdict + _format_threshold_advice(score)


def _format_regression_verdict(score: Score) -> str:
    if not score.baseline_rms or score.rms is None:
        return "The target is the same in all of these rows."
    if score.rms >= score.baseline_rms:
        return "That is no better than always predicting the mean."
    if (score.r_squared or 0) > 0:
        variance = f"{score.r_squared:.1%} of the target's variance"
        return f"That explains {variance} in those {score.rows:,} rows."
    return (
        f"That is {1 - score.rms / score.baseline_rms:.0%} less error than the training "
        "mean has, but more than these rows' own mean would have: R² is below 0."
    )


def _format_threshold_advice(score: Score) -> str:
    """On imbalanced classes, a model can rank the rows well while 0.5 is a poor threshold."""
    if not score.positive or not score.roc_auc or not 0.8 <= score.baseline < 1:
        return ""
    null_auc_std_error = sqrt(1 / (12 * score.groups * score.baseline * (1 - score.baseline)))
    k = list(score.classes).index(score.positive)
    false_negatives = score.confusion[k][1 - k]
    false_positives = score.confusion[1 - k][k]
    is_asymmetric = false_negatives > 2 * false_positives or false_positives > 2 * false_negatives
    if score.roc_auc < max(0.7, 0.5 + 2 * null_auc_std_error) or not is_asymmetric:
        return ""
    return (
        f" But it ranks the rows well (ROC AUC {score.roc_auc:.2f}), so the threshold is the "
        f"cause. For {score.positive} it has {format_count(false_negatives, 'false negative')} and "
        f"{format_count(false_positives, 'false positive')}: try predict with a "
        f"{'lower' if false_negatives > false_positives else 'higher'} --threshold than 0.5."
    )


def format_score_details(score: Score) -> list[Block]:
    """The confusion matrix and the other classification metrics; nothing for regression."""
    if not score.labels:
        return []
    rows = [
        [label, *map(format_decimals, metrics), str(support)]
        for label, (*metrics, support) in score.classes.items()
    ]
    values = {
        "Sensitivity": score.sensitivity,
        "Specificity": score.specificity,
        "ROC AUC": score.roc_auc,
        "Log loss": score.log_loss,
        "Brier score": score.brier,
        f"Average precision ({score.positive or 'mean over the classes'})": score.average_precision,
    }
    return [
        _format_confusion_matrix(score),
        TextTable(["Class", "Precision", "Recall", "F1", "Support"], rows),
        ", ".join(f"{name}: {format_decimals(x)}" for name, x in values.items() if x is not None),
        *([_format_best_threshold(score, score.costs)] if score.costs else []),
    ]


def _format_confusion_matrix(score: Score) -> Block:
    if len(score.classes) > MAX_CONFUSION_CLASSES:
        return "The confusion matrix is too large to print. --json has it."
    rows = [[label, *map(str, row)] for label, row in zip(score.classes, score.confusion)]
    return TextTable(["True \\ predicted", *score.classes], rows)


def _format_best_threshold(score: Score, costs: tuple[float, float]) -> str:
    return (
        f"The positive class is {score.positive} (see --positive): a false negative is a row of "
        f"{score.positive} that is predicted as the other class.\n"
        f"If a false positive costs {costs[0]:g} and a false negative {costs[1]:g}, the best "
        f"threshold is {score.best_threshold:.10g}. Give that to predict --threshold, for a model "
        "with that positive class.\n"
        f"The errors then cost {score.cross_validated_cost:,.10g} in all, against "
        f"{score.cost_at_half:,.10g} at 0.5. That is cross-validated: each row is classified at a "
        "threshold that was chosen without it."
    )
