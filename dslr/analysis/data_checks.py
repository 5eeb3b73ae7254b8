"""Checks of the training data: suspected leaks, outliers and single-row classes."""

from __future__ import annotations

import re
from collections import Counter

from dslr.data.column import Column
from dslr.data.derived import DerivedColumn
from dslr.errors import emit_warning, format_count, format_names, quote_text
from dslr.formatting import format_command, format_number
from dslr.maths.stats import drop_nan, mean, quantile, variance
from dslr.maths.vectors import subsample_evenly, take
from dslr.model_selection.splitters import Splitter
from dslr.model_selection.strategy import MIN_ROWS_TO_SPLIT
from dslr.models.model import Model
from dslr.models.unscaling import coefficients_of
from dslr.preprocessing.dataset import Dataset
from dslr.preprocessing.leakage import is_exact_sum, is_row_counter, is_suspected_leak

MAX_QUANTILE_SAMPLE_SIZE = 2000
OUTLIER_DISTANCE = 3  # times the distance between a column's 10% and 90% quantiles, from its median
MISSING_CODE_PATTERN = r"-[19]|-?(9+[789]|77+|88+)(\.9+)?"  # such as -1, 98, 777, -999 or 999.9
MAX_ZERO_CODE_SHARE = 0.1  # of a column's values; a more frequent 0 is taken as a measurement


def find_suspected_leaks(dataset: Dataset, splitter: Splitter, model: Model) -> dict[str, str]:
    """Return {feature: caution} for the features that may be leaks. They stay in `model`."""
    suspects = _find_summands(dataset, model) if model.is_regressor else {}
    for name in dataset.filter_features(is_suspected_leak):
        suspects[name] = (
            f"{quote_text(name)} predicts the target on its own, which may be a leak. If it will "
            f"not be known when you predict, add {format_command(['--drop', name])}."
        )
    for name in dataset.filter_features(is_row_counter):
        if name not in splitter.columns:
            suspects[name] = (
                f"{quote_text(name)} goes up by one from row to row. If it only counts the rows, "
                f"the score may be optimistic: add {format_command(['--drop', name])}."
            )
    return suspects


def _find_summands(dataset: Dataset, model: Model) -> dict[str, str]:
    """If the target is an exact sum and difference of features, flag the one of largest variance.

    Such features have weights near 1 and -1 in a linear `model`, so only that sum is tested.
    """
    (weights,) = coefficients_of(model).values()
    summands = {
        column.name: [sign * x for x in take(dataset.features.get_values(column), dataset.rows)]
        for column in dataset.features.used
        if (sign := round(weights.get(column.name, 0))) in (-1, 1)
    }
    if len(summands) < 2 or not is_exact_sum(
        list(summands.values()), take(dataset.y, dataset.rows)
    ):
        return {}
    suspect = max(summands, key=lambda name: variance(drop_nan(summands[name])))
    formula = "".join(
        f" {'-' if weights[name] < 0 else '+'} {quote_text(name)}" for name in summands
    )
    return {
        suspect: f"{quote_text(dataset.target.name)} is exactly{formula.removeprefix(' +')}, which "
        "may be a leak. If one of those will not be known when you predict, leave it out, as with "
        f"{format_command(['--drop', suspect])}."
    }


def warn_about_data_errors(dataset: Dataset) -> None:
    """Warn about outliers in `dataset`, and about classes with one row, which may be typos.

    One outlier can dominate the scaling of its column, and so degrade the whole model.
    """
    target = dataset.target
    features = dataset.features
    columns = [c for c in features.used if c.is_numeric and c.name not in features.categorical]
    columns += [] if target.classes else [dataset.table[target.name]]
    messages: dict[int, str] = {}  # at most one per row
    for column in columns:
        if values := drop_nan(take(column.numbers, dataset.distinct_rows)):
            messages.update(_describe_outlier(column, values))
    for message in messages.values():
        emit_warning(message)

    counts = Counter(take(dataset.y, dataset.rows))
    singletons = [label for label in target.classes if counts[target.encode_label(label)] == 1]
    if singletons and len(dataset.rows) >= MIN_ROWS_TO_SPLIT:
        emit_warning(
            f"{dataset.table[target.name].location}: only one row each of "
            f"{format_names(singletons, 5)}. If that is a typo, fix it"
        )


def _describe_outlier(column: Column, values: list[float]) -> dict[int, str]:
    """Return {row: warning} if an extreme of `values` makes a third of their variance."""
    sample = sorted(subsample_evenly(values, MAX_QUANTILE_SAMPLE_SIZE))
    median = quantile(sample, 0.5)
    x = max(min(values), max(values), key=lambda end: abs(end - median))
    low, high = (quantile([other for other in sample if other != x], q) for q in (0.1, 0.9))
    if not abs(x - median) > OUTLIER_DISTANCE * (high - low) > 0:
        return {}
    row_count = values.count(x)
    is_rare_zero = x == 0 and row_count <= MAX_ZERO_CODE_SHARE * len(values)
    is_missing_code = is_rare_zero or re.fullmatch(MISSING_CODE_PATTERN, f"{x:.15g}")
    if row_count > 1 and not is_missing_code:
        return {}
    share = row_count * (x - mean(values)) ** 2 / (len(values) * variance(values) or 1.0)
    if share < 1 / 3:
        return {}
    row = column.numbers.index(x)
    cell = column.cells[row].strip()
    advice = ""
    # --missing applies before formulas are evaluated.
    if is_missing_code and not isinstance(column, DerivedColumn):
        option = format_command(["--missing", f"{column.name}={cell}"])
        advice = f"; if it is a missing-value code, add {option}"
    return {
        row: f"{column.location}, line {column.source.line_numbers[row]}: {cell} is far from the "
        f"other values, most of which lie from {format_number(low)} to {format_number(high)}, and "
        f"this outlier may distort the fit. It is in {format_count(row_count, 'row')}. If it is "
        f"wrong, correct it{advice}"
    }
