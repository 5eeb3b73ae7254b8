"""`evaluate`: score a file of predictions against a file of true values."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan, nan

from dslr import limits
from dslr.analysis.matching import match_rows
from dslr.analysis.predict import POSITIVE_COLUMN
from dslr.data.column import Column
from dslr.data.convert import TableLike, to_table
from dslr.data.derived import list_source_columns
from dslr.data.filtering import filter_rows
from dslr.data.formula import resolve_column
from dslr.data.labels import match_known_labels, sort_labels
from dslr.data.table import Table
from dslr.data.totals import drop_non_data_rows
from dslr.errors import DslrError, emit_warning
from dslr.maths.stats import drop_nan
from dslr.maths.vectors import Vector, take
from dslr.metrics.score import Score
from dslr.model_selection.scoring import score_labels, score_outputs
from dslr.preprocessing.frequency import repeat_row_indices
from dslr.preprocessing.target import (
    MAX_NUMERIC_CLASSES,
    find_labeled_rows,
    find_target,
    is_continuous,
    make_continuous_target,
    make_target,
    require_target,
)


def evaluate(
    predictions: TableLike,
    truth: TableLike,
    target: str | None = None,
    positive: str | None = None,
    *,
    where: Sequence[str] = (),
    frequency: str | None = None,
) -> Score:
    """Match the rows by identifier, or by position where there is none, and score them.

    `where` holds conditions on `truth`. `predictions` may cover those rows only, or all rows.
    `frequency` names a column of `truth` with the count of each row.
    `positive` defaults to the class that the predictions record, or else to the last.
    """
    # `predict` writes numbers with a decimal point.
    predictions = to_table(predictions, every_row=True).apply_parse_options(".")
    truth = to_table(truth, every_row=True)
    if where and len(rows := filter_rows(truth, where)) == len(predictions):
        truth = truth.take_rows(rows)
    if len(truth) != len(predictions):
        truth = drop_non_data_rows(truth)
    actual = require_target(truth, target or _infer_target_name(predictions, truth))
    # A model of log(price) predicts price, so the formula is evaluated on both files.
    predicted = resolve_column(predictions, actual.name)
    predicted_columns = [predictions[name] for name in list_source_columns(predicted)]
    input_columns = [
        c for c in predictions.columns if c not in predicted_columns and not _is_probability(c.name)
    ]
    matched_rows = match_rows(input_columns, predictions, truth, actual)
    if where or frequency:
        scored = _select_rows(truth, where, frequency)
        actual = Table([actual], truth.source).take_rows(scored)[actual.name]
        matched_rows = take(matched_rows, scored)
    columns = get_probability_columns(predictions)
    if positive is None and POSITIVE_COLUMN in predictions.names:
        classes = match_known_labels(actual.distinct_labels, list(columns)).values()
        if set(classes) <= set(columns):  # with a third class in the truth, none is positive
            positive = predictions[POSITIVE_COLUMN].cells[0]
    if columns or not predicted.is_numeric:
        return _score_classes(predicted, actual, matched_rows, columns, positive)
    return _score_numbers(predicted, actual, matched_rows, positive)


def get_probability_columns(predictions: Table) -> dict[str, Column]:
    """Return the P(class) columns of `predictions` by class, in file order."""
    return {c.name[2:-1]: c for c in predictions.columns if _is_probability(c.name)}


def _select_rows(truth: Table, where: Sequence[str], frequency: str | None) -> Sequence[int]:
    """Return the rows of `truth` that satisfy `where`, each repeated by its `frequency`."""
    rows = repeat_row_indices(truth[frequency]) if frequency else range(len(truth))
    if where:
        selected = set(filter_rows(truth, where))
        rows = [i for i in rows if i in selected]
    if not rows:
        raise DslrError(f"{truth.name}: every selected row has a count of 0. Check --where")
    return rows


def _score_numbers(
    predicted: Column, actual: Column, matched_rows: Sequence[int], positive: str | None
) -> Score:
    """Score `predicted` as a continuous target or, if its values occur in `actual`, as classes."""
    true_values = set(drop_nan(actual.numbers)) if actual.is_numeric else set()
    unseen_values = set(drop_nan(predicted.numbers)) - true_values
    continuous = is_continuous(actual)
    if any(x % 1 for x in unseen_values) or (
        continuous and (unseen_values or len(true_values) > MAX_NUMERIC_CLASSES)
    ):
        return _score_continuous(predicted, actual, matched_rows)
    score = _score_classes(predicted, actual, matched_rows, {}, positive)
    if not continuous:
        return score
    regression = _score_continuous(predicted, actual, matched_rows)  # ambiguous, so give both
    return score._replace(
        rms=regression.rms, baseline_rms=regression.baseline_rms, r_squared=regression.r_squared
    )


def _score_continuous(predicted: Column, actual: Column, matched_rows: Sequence[int]) -> Score:
    target = make_continuous_target(actual)
    y = target.encode(actual)
    rows = find_labeled_rows(y, actual.location)
    return score_outputs(
        target, take(y, rows), [_read_numbers(predicted, take(matched_rows, rows))]
    )


def _score_classes(
    predicted: Column,
    actual: Column,
    matched_rows: Sequence[int],
    columns: dict[str, Column],
    positive: str | None,
) -> Score:
    """Score the labels in `predicted`. `columns` holds any probabilities, by class."""
    known = sort_labels(actual.distinct_labels)
    rows = find_labeled_rows([0.0 if label else nan for label in actual.labels], actual.location)
    predicted_rows = take(matched_rows, rows)
    labels = take(predicted.match_labels([*known, *columns]), predicted_rows)
    if "" in labels:
        raise _make_missing_error(predicted, predicted_rows[labels.index("")])
    column_of = dict(zip(match_known_labels(columns, known).values(), columns.values()))
    classes = actual.order_labels(
        {*known, *match_known_labels(set(labels), known).values(), *column_of}
    )
    limits.require_within(
        limits.MAX_CLASSES, len(classes), f"{actual.location}, classes", "Check --target"
    )
    if set(known).isdisjoint(labels) and len(classes) > 2:
        emit_warning(
            f"{predicted.location} has none of the classes in {actual.source.name}. "
            "Check both files"
        )
    outputs = []
    if set(column_of) == set(classes):
        outputs = [_read_probabilities(column_of[label], predicted_rows) for label in classes]
    elif column_of:
        emit_warning(f"{predicted.source.name} lacks some class's probability, so none is scored")
    target = make_target(actual.name, classes, positive)
    class_of = match_known_labels(set(labels), classes)
    predicted_labels = [class_of[label] for label in labels]
    return score_labels(target, take(actual.labels, rows), predicted_labels, outputs)


def _infer_target_name(predictions: Table, truth: Table) -> str | None:
    """`predict` writes the target as the last column before the probabilities."""
    names = [n for n in predictions.names if not _is_probability(n) and n != POSITIVE_COLUMN]
    if find_target(truth, None) is not None or not names:
        return None
    try:
        return resolve_column(truth, names[-1]).name
    except DslrError:
        return None


def _is_probability(name: str) -> bool:
    return name.startswith("P(") and name.endswith(")")


def _read_numbers(column: Column, rows: Sequence[int]) -> Vector:
    values = take(column.numbers, rows)
    for row, value in zip(rows, values):
        if isnan(value):
            raise _make_missing_error(column, row)
    return values


def _read_probabilities(column: Column, rows: Sequence[int]) -> Vector:
    values = _read_numbers(column, rows)
    if not all(0 <= p <= 1 for p in values):
        raise DslrError(f"{column.location} must hold probabilities from 0 to 1. Predict again")
    return values


def _make_missing_error(column: Column, row: int) -> DslrError:
    line = column.source.line_numbers[row]
    return DslrError(f"{column.location}, line {line}: no prediction. Fill it in, or predict again")
