"""Detect a final fit that is spoiled by an outlier in the holdout."""

from collections.abc import Sequence
from math import sqrt

from dslr.errors import emit_warning
from dslr.maths.stats import mean, quantile, std
from dslr.maths.vectors import Vector, subsample_evenly, subtract, take
from dslr.model_selection.cross_validation import FoldPrediction, compute_outputs
from dslr.models.model import Model
from dslr.preprocessing.dataset import Dataset

MAX_COMPARED_ROWS = 2000


def is_refit_worse(dataset: Dataset, refit: Model, holdout: FoldPrediction) -> bool:
    """Whether `refit` loses by three standard errors on `holdout`, though it was trained on it."""
    rows = subsample_evenly(holdout.rows, MAX_COMPARED_ROWS)
    refit_losses, holdout_losses = (
        _compute_bounded_losses(
            dataset, take(dataset.y, rows), compute_outputs(model, dataset, rows)
        )
        for model in (refit, holdout.model)
    )
    differences = subtract(refit_losses, holdout_losses)
    return mean(differences) > max(0.01, 3 * std(differences, sample=False) / sqrt(len(rows)))


def cap_at_refit(dataset: Dataset, refit: Model, fold: FoldPrediction) -> FoldPrediction:
    """Substitute the outputs of `refit` if they are worse, so the score does not overstate it."""
    if not is_refit_worse(dataset, refit, fold):
        return fold
    emit_warning(
        "the saved model does clearly worse on one fold than a model that never saw that fold. "
        "An outlier or a local minimum can cause that. The holdout score uses the saved model's "
        "predictions there"
    )
    return fold._replace(outputs=compute_outputs(refit, dataset, fold.rows))


def _compute_bounded_losses(dataset: Dataset, y: Vector, outputs: Sequence[Vector]) -> list[float]:
    """Squared errors from 0 to 1, so that no single row dominates their mean."""
    if len(outputs) > 1:
        probabilities = dataset.target.select_probabilities(
            dataset.target.decode_labels(y), outputs
        )
        return [(1 - p) ** 2 for p in probabilities]
    scale = quantile(y, 0.84) - quantile(y, 0.16) or std(y) or 1.0
    return [min(1.0, abs(error) / scale) ** 2 for error in subtract(outputs[0], y)]
