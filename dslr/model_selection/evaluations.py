"""Score one configuration under each splitter, for `train` and `compare`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import nan
from typing import NamedTuple

from dslr.formatting import TextTable, format_decimals, format_number, format_percent
from dslr.learn.optimizers.minimize import Callback
from dslr.metrics.score import Score
from dslr.model_selection.cross_validation import cross_validate, pool_predictions
from dslr.model_selection.scoring import score_prediction
from dslr.model_selection.splitters import Splitter
from dslr.model_selection.strategy import make_evaluation_folds
from dslr.preprocessing.config import TrainingConfig
from dslr.preprocessing.dataset import Dataset


class Evaluation(NamedTuple):
    split: str  # "rows", "group", "time" or "test"
    columns: Sequence[str]  # the group or time columns
    title: str  # the kind of row that the score applies to
    score: Score

    def as_dict(self) -> dict[str, object]:
        return {"split": self.split, "columns": self.columns, "score": self.score.as_dict()}

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the accuracy, or for a continuous target of R²."""
        score = self.score
        return score.labels.interval if score.labels else score.r_squared_interval or (nan, nan)


def format_evaluations(evaluations: Sequence[Evaluation]) -> TextTable | str:
    if not evaluations:
        return ""
    metrics = (
        ["Accuracy", "Baseline"] if evaluations[0].score.labels else ["RMSE", "Baseline", "R²"]
    )
    rows = [[each.title, *_format_metrics(each.score)] for each in evaluations]
    return TextTable(["Evaluated on", *metrics], rows)


def describe_disagreement(evaluations: Sequence[Evaluation]) -> str:
    """A sentence on the evaluations whose interval does not overlap the primary one's, if any."""
    if not evaluations:
        return ""
    primary = evaluations[0]
    low, high = primary.interval
    others = [each for each in evaluations if each.interval[0] > high or each.interval[1] < low]
    metric = "accuracy" if primary.score.labels else "R²"
    scores = (
        f"{_format_metrics(each.score)[0 if each.score.labels else -1]} on {each.title}"
        for each in (primary, *others)
    )
    return f"The evaluations disagree: {metric} is {'; '.join(scores)}." if others else ""


def _format_metrics(score: Score) -> list[str]:
    if score.labels:
        return [format_percent(score.accuracy), format_percent(score.baseline)]
    return [
        format_number(score.rms or 0.0),
        format_number(score.baseline_rms or 0.0),
        format_decimals(score.r_squared),
    ]


def make_evaluation(splitter: Splitter, score: Score) -> Evaluation:
    return Evaluation(splitter.kind, splitter.columns, splitter.title, score)


def evaluate_splitters(
    dataset: Dataset, config: TrainingConfig, splitters: Sequence[Splitter], watch: Callback | None
) -> Iterator[Evaluation]:
    """One evaluation for each splitter that has enough rows to split."""
    for splitter in splitters:
        if folds := make_evaluation_folds(splitter, config.holdout):
            pooled = pool_predictions(cross_validate(dataset, folds, config, splitter, watch))
            yield make_evaluation(splitter, score_prediction(dataset, pooled, splitter).score)
