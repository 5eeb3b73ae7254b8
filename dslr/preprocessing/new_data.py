"""Prepare a file to predict, and warn of distribution shift from the training data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dslr.data.derived import add_formula_columns
from dslr.data.labels import format_label
from dslr.data.table import Table
from dslr.errors import DslrError, emit_warning, format_count, format_names
from dslr.formatting import format_number
from dslr.maths.stats import drop_nan, mean, quantile, std
from dslr.maths.vectors import subsample_evenly
from dslr.preprocessing.bag_of_words import BagOfWordsEncoder
from dslr.preprocessing.encoders import Encoder, NumericEncoder, OneHotEncoder

MAX_SHIFT = 4  # training standard deviations, between a column's median and the training mean
MAX_STD_RATIO = 20  # times less spread than in training, as after a change of units
MIN_ROWS = 10  # to estimate the standard deviation


class ParseOptions(NamedTuple):
    """The training file's decimal mark and missing-value codes."""

    decimal: str | None = None
    missing: Sequence[str] = ()

    @classmethod
    def from_table(cls, table: Table) -> ParseOptions:
        return cls(table.source.decimal, table.source.missing)


def prepare_new_data(table: Table, encoder: Encoder, options: ParseOptions) -> Table:
    """Parse `table` with the training file's `options`, and add and check `encoder`'s features."""
    table = table.apply_parse_options(*options)
    missing = [name for name in encoder.columns if table.find(name) is None]
    if missing:
        raise DslrError(
            f"{table.name} lacks {format_names(missing)}, which the model needs. "
            "Add the column (its cells may be empty), or train without it"
        )
    table = add_formula_columns(table, encoder.formulas)
    for feature in encoder.features:
        if isinstance(feature, NumericEncoder):
            _check_numbers(feature, table)
        elif isinstance(feature, BagOfWordsEncoder):
            _check_words(feature, table)
        else:
            _check_labels(feature, table)
    return table


def _check_numbers(feature: NumericEncoder, table: Table) -> None:
    column = table[feature.column]
    scaling = feature.scaling
    values = feature.read(table, range(len(table)))
    sample = subsample_evenly(drop_nan(values), 1000)
    if not sample:
        emit_warning(f"{column.location} is empty, so it is imputed with the training mean")
        return
    distance = abs(quantile(sample, 0.5) - scaling.mean)
    is_narrower = len(sample) >= MIN_ROWS and 0 < std(sample) < scaling.std / MAX_STD_RATIO
    if distance > MAX_SHIFT * scaling.std or (is_narrower and distance > scaling.std / 2):
        emit_warning(
            f"{column.location} lies far from what the model was trained on: its mean is "
            f"{format_number(mean(sample), 4)}, against {format_number(scaling.mean, 4)} ± "
            f"{format_number(scaling.std, 4)}. Check the units, and that this is the right file"
        )


def _check_words(feature: BagOfWordsEncoder, table: Table) -> None:
    if not any(feature.transform(table, subsample_evenly(range(len(table)), 1000)).active_indices):
        emit_warning(
            f"{table[feature.column].location} has none of the words that the model was trained on"
        )


def _check_labels(feature: OneHotEncoder, table: Table) -> None:
    column = table[feature.column]
    labels = feature.read(table, range(len(table)))
    unseen = set(labels).difference(feature.categories)
    if unseen:
        effect = "the average effect" if any(feature.proportions) else "all zeros, as in dslr 1.0.0"
        row_count = sum(label in unseen for label in labels)
        emit_warning(
            f"{column.location}: {format_count(row_count, 'row')} with a value not seen in "
            f"training ({format_names(map(format_label, sorted(unseen)), 3)}), given {effect}"
        )
