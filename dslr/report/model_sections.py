"""The sections of a report that are about the model: its score, weights and predictions."""

from __future__ import annotations

import heapq
import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from dslr.analysis.predict import Predictions, format_prediction
from dslr.analysis.top_words import format_top_words
from dslr.analysis.train import Training, format_features, format_fit, format_refit, format_weights
from dslr.charts.classifier_curves import build_classifier_curves
from dslr.charts.fitted_model import make_model_chart
from dslr.charts.importance import make_importance_chart
from dslr.charts.loss_curves import training_chart
from dslr.charts.residuals import make_residual_chart
from dslr.data.table import Table
from dslr.errors import DslrError, format_count
from dslr.formatting import TextTable, format_decimals, format_number
from dslr.maths.vectors import subtract
from dslr.metrics.classification import compute_class_metrics
from dslr.metrics.score import Score, format_headline, format_score_details
from dslr.model_selection.evaluations import describe_disagreement, format_evaluations
from dslr.report.data_sections import tabulate_class_counts
from dslr.report.page import Caution, Command, Download, Figure, Part, Section

THRESHOLDS = (0.1, 0.2, 0.3, 0.5, 0.7, 0.9)
MAX_LISTED_ROWS = 10
CAPTIONS = {
    "roc": "The closer the curve is to the top left corner, the better.",
    "precision_recall": "Further right, recall is higher, with more false positives.",
    "calibration": "Below the diagonal, the probabilities are too high, and above it too low.",
}


def build_score_section(result: Training, cautions: Sequence[Caution], command: Command) -> Section:
    name, (_, _, score) = result.primary_result
    is_in_sample = score is result.training.score
    in_sample_note = "These are the rows that it was trained on, so the score is optimistic."
    parts: list[Part] = [
        f"{result.verdict} {in_sample_note if is_in_sample else format_refit(result)}",
        format_evaluations(result.evaluations),
        describe_disagreement(result.evaluations),
        *cautions,
        f"The rows were split {result.split}." if result.split else "",
        *format_score_details(score),
        "" if is_in_sample else format_headline(result.training.score, "Training"),
    ]
    if score.labels is None:
        caption = (
            "A good model leaves a level band around 0. A curve or a funnel shows what it misses."
        )
        parts.append(Figure(make_residual_chart(result), "residuals.svg", caption))
    if curves := build_classifier_curves(score):
        parts += [
            Figure(curve.to_chart(), f"{name}.svg", CAPTIONS[name])
            for name, curve in curves.items()
        ]
        parts.append(_tabulate_thresholds(score))
    return Section("The score", format_headline(score, name) + ".", [*parts, command])


def _tabulate_thresholds(score: Score) -> TextTable:
    positive_count = score.curve[-1].true_positives
    rows = []
    for threshold in THRESHOLDS:
        _, true_positives, false_positives = next(
            (counts for counts in reversed(score.curve) if counts.threshold >= threshold), (0, 0, 0)
        )
        predicted_count = true_positives + false_positives
        precision, recall, f1, _ = compute_class_metrics(
            true_positives, predicted_count, positive_count
        )
        rows.append(
            [str(threshold), f"{predicted_count:,}", *map(format_decimals, (precision, recall, f1))]
        )
    return TextTable(
        ["Threshold", f"Predicted {score.positive}", "Precision", "Recall", "F1"], rows
    )


def build_importance_section(
    result: Training, importances: dict[str, float], build_command: Callable[..., Command]
) -> Section:
    chart = make_importance_chart(importances, result)
    caption = "Features that repeat each other share their effect, so each looks weaker than it is."
    parts: list[Part] = [Figure(chart, "importance.svg", caption)]
    with suppress(DslrError):  # a model without a numeric feature has no chart
        caption = "The saved model, over the rows. train --chart draws it too."
        parts.append(Figure(make_model_chart(result, importances), "model.svg", caption))
    parts += [
        *format_weights(result),
        *format_top_words(result.model),
        *_format_largest_errors(result, build_command),
    ]
    return Section("What the model learned", chart.title + ".", parts)


def _format_largest_errors(result: Training, build_command: Callable[..., Command]) -> list[Part]:
    """The rows with the largest errors, and the command that explains the first of them."""
    dataset = result.dataset
    target = dataset.target
    name, (rows, outputs, _) = result.primary_result
    y = [dataset.y[i] for i in rows]
    if len(outputs) == 1:
        errors = result.remove_noise(map(abs, subtract(outputs[0], y)))
        actual = [f"{value:.15g}" for value in y]
        predicted = list(map(format_prediction, outputs[0]))
        error_name = "Error"
    else:
        actual = target.decode_labels(y)
        predicted = target.predict_labels(outputs)
        error_name = "1 - P(true class)"
        errors = [1 - p for p in target.select_probabilities(actual, outputs)]
    # Keyed by row, since --frequency repeats them.
    mispredicted = {row: i for i, row in enumerate(rows) if actual[i] != predicted[i] and errors[i]}
    worst = heapq.nlargest(MAX_LISTED_ROWS, mispredicted.values(), key=errors.__getitem__)
    if not worst:
        return [f"It got every one of the {name.lower()} rows right."]
    row_names = dataset.table.describe_rows([rows[i] for i in worst])
    table_rows = [
        [row, actual[i], predicted[i], format_number(errors[i], 4)]
        for row, i in zip(row_names, worst)
    ]
    row_index = dataset.table.get_original_indices()[rows[worst[0]]]
    return [
        f"The {name.lower()} rows with the largest errors:",
        TextTable(["Row", "Truth", "Predicted", error_name], table_rows, text_column_count=3),
        "To follow the first of them through the saved model"
        + (
            ", which may since have learned from it:"
            if result.holdout and not result.model.config.test
            else ":"
        ),
        build_command("explain", dataset.table.name, row=row_index),
    ]


def build_training_section(result: Training, command: Command) -> Section:
    model_line, stop_line = format_fit(result)
    caption = "The cost should fall and level off."
    if result.validation:
        caption += " Where a validation line turns upward, that is overfitting."
    chart = Figure(training_chart(result), "loss_curve.svg", caption)
    finding = stop_line.replace("Ended:", "Training ended:") + "."
    return Section(
        "Training", finding, ["\n".join([*format_features(result), model_line]), chart, command]
    )


def build_predictions_section(
    result: Training,
    predicted: Predictions,
    table: Table,
    cautions: Sequence[Caution],
    build_command: Callable[..., Command],
) -> Section:
    is_classifier = not result.model.is_regressor
    ids, labels, *P = (column[:MAX_LISTED_ROWS] for column in predicted.columns)
    rows = list(zip(ids, labels, *([format_decimals(float(p)) for p in column] for column in P)))
    parts: list[Part] = [
        *cautions,
        Download("predictions.csv", predicted.csv()),
        tabulate_class_counts("Predicted", predicted.columns[1]) if is_classifier else "",
        f"The first {format_count(len(rows), 'row')}:",
        TextTable(predicted.header, rows, text_column_count=2),
        build_command("predict", table.name, probabilities=is_classifier or None),
    ]
    finding = (
        f"predictions.csv has a prediction for each of the {len(table):,} rows of "
        f"{os.path.basename(table.name)}."
    )
    return Section("The predictions", finding, parts)
