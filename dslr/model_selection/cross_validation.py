"""Cross-validation: fit on each fold's training rows, and predict its test rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from dslr.learn.optimizers.minimize import Callback, History
from dslr.maths.stats import mean
from dslr.maths.vectors import Vector, take
from dslr.model_selection.splits import Fold
from dslr.model_selection.splitters import Splitter
from dslr.model_selection.strategy import MIN_ROWS_TO_SPLIT
from dslr.models import create_model
from dslr.models.model import Model
from dslr.preprocessing.config import TrainingConfig
from dslr.preprocessing.dataset import Dataset


class Fit(NamedTuple):
    model: Model
    histories: list[History]
    training_rows: Sequence[int]
    validation_rows: Sequence[int]  # for early stopping


class FoldPrediction(NamedTuple):
    model: Model
    rows: Sequence[int]  # the test rows
    outputs: Sequence[Vector]  # a column for each class, or one for a linear model
    baseline_outputs: Sequence[Vector]  # those of a model without features
    cost_histories: list[list[float]]  # the cost by epoch, for each classifier


def fit_model(
    dataset: Dataset,
    rows: Sequence[int],
    config: TrainingConfig,
    splitter: Splitter,
    watch: Callback | None = None,
) -> Fit:
    """Fit a new model and a new encoder, so that not even the scaling depends on other rows."""
    validation_rows: Sequence[int] = ()
    if config.validation and len(dataset.rows) >= MIN_ROWS_TO_SPLIT:
        fold = splitter.split(rows, config.validation)
        if all(fold):  # a single group cannot be split
            rows, validation_rows = fold
    model = create_model(config)
    return Fit(model, model.fit_rows(dataset, rows, validation_rows, watch), rows, validation_rows)


def predict_fold(fit: Fit, dataset: Dataset, rows: Sequence[int]) -> FoldPrediction:
    """Predict `rows` with the model, and with a baseline from the same training rows."""
    training_y = take(dataset.y, fit.training_rows)
    if fit.model.is_regressor:
        baseline = [mean(training_y)]
    else:
        counts = Counter(training_y)
        baseline = [
            counts[y] / len(training_y)
            for y in map(dataset.target.encode_label, dataset.target.classes)
        ]
    return FoldPrediction(
        fit.model,
        rows,
        # The optimizer already has the logits of the training rows, which saves a pass over them.
        fit.model.get_training_outputs(fit.histories)
        if rows is fit.training_rows
        else compute_outputs(fit.model, dataset, rows),
        [[output] * len(rows) for output in baseline],
        [history.costs for history in fit.histories],
    )


def cross_validate(
    dataset: Dataset,
    folds: Iterable[Fold],
    config: TrainingConfig,
    splitter: Splitter,
    watch: Callback | None = None,
) -> list[FoldPrediction]:
    return [
        predict_fold(fit_model(dataset, training, config, splitter, watch), dataset, test)
        for training, test in folds
    ]


def pool_predictions(predictions: Sequence[FoldPrediction]) -> FoldPrediction:
    """Concatenate the folds, to be scored once. The model and the costs are the first fold's."""
    return predictions[0]._replace(
        rows=[row for fold in predictions for row in fold.rows],
        outputs=_concatenate_columns(fold.outputs for fold in predictions),
        baseline_outputs=_concatenate_columns(fold.baseline_outputs for fold in predictions),
    )


def _concatenate_columns(tables: Iterable[Sequence[Vector]]) -> list[Vector]:
    return [list(chain(*pieces)) for pieces in zip(*tables)]


def compute_outputs(model: Model, dataset: Dataset, rows: Sequence[int]) -> Sequence[Vector]:
    return model.compute_outputs(model.encoder.design(dataset.table, rows))
