"""Row identifiers: the key that `predict` writes, and the join on it in `evaluate`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dslr.data.column import Column, split_name
from dslr.data.labels import make_match_key, normalize_label
from dslr.data.table import Table
from dslr.errors import DslrError, emit_warning, format_count, quote_text

ROW_NUMBER_COLUMN = "Index"  # the generated key of a file that has none


class Key(NamedTuple):
    """A column whose values identify the rows."""

    column: Column
    ids: list[str]

    @property
    def is_row_counter(self) -> bool:
        """Whether the values are row numbers: 0, 1, 2, ... or 1, 2, 3, ..."""
        return any(all(key == str(i) for i, key in enumerate(self.ids, first)) for first in (0, 1))


def get_unique_ids(column: Column) -> list[str] | None:
    """Return the values of `column` if they are unique and at most half are missing."""
    ids = list(map(normalize_label, column.get_raw_cells()))
    present = [key for key in ids if key]
    return ids if len(set(present)) == len(present) >= len(ids) / 2 else None


def _find_keys(columns: Sequence[Column]) -> list[Key]:
    """Return the candidate keys among `columns`, with row counters last."""
    found = [Key(column, ids) for column in columns if (ids := get_unique_ids(column))]
    return sorted(
        found, key=lambda key: (key.is_row_counter, "id" not in split_name(key.column.name))
    )


def choose_row_identifiers(table: Table, target_name: str) -> tuple[str, Sequence[str]]:
    """Return the name and values of the best key of `table`, or else row numbers."""
    if found := _find_keys(
        [c for c in table.columns if c.is_identifier and c is not table.find(target_name)]
    ):
        return found[0].column.name, found[0].ids
    name = "row_id" if target_name.lower() == ROW_NUMBER_COLUMN.lower() else ROW_NUMBER_COLUMN
    return name, list(map(str, table.get_original_indices()))


def match_rows(
    input_columns: Sequence[Column], predictions: Table, truth: Table, target: Column
) -> Sequence[int]:
    """Return the index in `predictions` of each row of `truth`, by key or else by position.

    `input_columns` are the columns of `predictions` that were copied from the input file.
    """
    for predicted_key in _find_keys(input_columns):
        if truth_key := _find_truth_key(predicted_key, truth, target):
            rows = _join_on_keys(predicted_key, truth_key)
            if predicted_key.is_row_counter:
                _check_position(input_columns, truth, target, rows)
            return rows
    if len(predictions) != len(truth):
        raise DslrError(
            f"the rows do not correspond: {predictions.name} has {len(predictions):,} and "
            f"{truth.name} has {len(truth):,}. Use the truth for the file that was predicted"
        )
    positions = range(len(truth))
    _check_position(input_columns, truth, target, positions)
    return positions


def _find_truth_key(predicted_key: Key, truth: Table, target: Column) -> Key | None:
    """Return the key of `truth` with the name of `predicted_key`, or else with its values."""
    same_name_column = truth.find(predicted_key.column.name)
    if same_name_column is not None and same_name_column is not target:
        if not _is_measurement(predicted_key.column):
            return next(iter(_find_keys([same_name_column])), None)
        candidates = [same_name_column]
    elif _is_generated(predicted_key):  # row numbers can match a column of ranks by accident
        return None
    else:
        others = (c for c in truth.columns if c is not target)
        candidates = [c for c in others if c.is_identifier or not predicted_key.is_row_counter]
    return next(
        (key for key in _find_keys(candidates) if set(key.ids) == set(predicted_key.ids)), None
    )


def _is_measurement(column: Column) -> bool:
    """Such a column may be rounded in one of the files, so a difference in it proves nothing."""
    return not column.is_identifier and column.is_numeric


def _is_generated(key: Key) -> bool:
    return key.column.name == ROW_NUMBER_COLUMN and key.is_row_counter and key.ids[0] == "0"


def _check_position(
    input_columns: Sequence[Column], truth: Table, target: Column, rows: Sequence[int]
) -> None:
    """Reject the positional match `rows` if a column that both files have contradicts it."""
    for column in input_columns:
        other = truth.find(column.name)
        if other is None or other is target or _is_measurement(column):
            continue
        if any(map(_is_generated, _find_keys([column]))):
            continue
        if any(
            make_match_key(column.labels[i]) != make_match_key(label)
            for i, label in zip(rows, other.labels)
        ):
            raise DslrError(
                f"{other.location} has missing or duplicate values, and differs between the two "
                "files, so the rows cannot be matched. Give each row its own identifier"
            )
    names = [c for c in truth.columns if c is not target and c.kind in ("identifier", "text")]
    for key in _find_keys(names)[:1]:
        if not key.is_row_counter and not any(
            truth.find(c.name) is key.column for c in input_columns
        ):
            name = quote_text(key.column.name)
            emit_warning(
                f"{truth.name}: the predictions lack {name}, so the rows are matched by position. "
                f"If the files are in different orders, predict with --keep {name}"
            )


def _join_on_keys(predicted_key: Key, truth_key: Key) -> list[int]:
    """Return the row of `predicted_key` for each row of `truth_key`. Both need the same IDs."""
    for key, other in (truth_key, predicted_key), (predicted_key, truth_key):
        known = {"", *other.ids}
        if unmatched := [row_id for row_id in key.ids if row_id not in known]:
            raise DslrError(
                f"the rows do not correspond: {key.column.source.name} has "
                f"{format_count(len(unmatched), 'row')} that {other.column.source.name} lacks, "
                f"the first with {key.column.name} {quote_text(unmatched[0])}. Use the truth for "
                "the file that was predicted"
            )
    index_of = {key: i for i, key in enumerate(predicted_key.ids)}
    # Rows with no identifier are matched in order of appearance.
    rows_without_id = (i for i, key in enumerate(predicted_key.ids) if not key)
    rows = [index_of[key] if key else next(rows_without_id, -1) for key in truth_key.ids]
    if -1 in rows:
        line = truth_key.column.source.line_numbers[rows.index(-1)]
        raise DslrError(
            f"{truth_key.column.location}, line {line}: no identifier. Give the row one"
        )
    return rows
