"""`predict`: a model's predictions for a table, as the columns of a CSV file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from dslr.analysis.matching import choose_row_identifiers, get_unique_ids
from dslr.data.convert import TableLike, to_table
from dslr.data.labels import sort_labels
from dslr.data.table import Table
from dslr.data.writer import escape_cell, format_csv
from dslr.errors import DslrError, emit_warning, format_count, quote_text
from dslr.formatting import Block, TextTable, add_repr_methods
from dslr.maths.vectors import Vector
from dslr.models.model import Model
from dslr.preprocessing.config import BALANCE_WARNING, ensure_iterable

PREVIEW_ROW_COUNT = 10  # shown by repr
POSITIVE_COLUMN = "model_positive_class"  # omitted if the positive class sorts last


@add_repr_methods
class Predictions(NamedTuple):
    header: list[str]
    columns: list[Sequence[str]]  # safe to write to a spreadsheet

    def as_dict(self) -> dict[str, Sequence[str]]:
        return dict(zip(self.header, self.columns))

    def csv(self) -> str:
        return format_csv(self.header, zip(*self.columns))

    def format_blocks(self) -> list[Block]:
        preview = [column[:PREVIEW_ROW_COUNT] for column in self.columns]
        hidden_count = len(self.columns[0]) - PREVIEW_ROW_COUNT
        more = f"and {format_count(hidden_count, 'more row')}" if hidden_count > 0 else ""
        return [TextTable(self.header, list(zip(*preview))), more]


def predictions(
    model: Model,
    table: TableLike,
    probabilities: bool = False,
    threshold: float | None = None,
    keep: Sequence[str] = (),
) -> Predictions:
    """Predict each row of `table`: its identifier, the `keep` columns and the prediction.

    `probabilities` adds a column per class. `threshold` applies to the positive class.
    """
    table = to_table(table, model.columns, every_row=True)
    outputs = model.compute_outputs(model.build_design_matrix(table))
    predicted = model.decode_predictions(outputs, threshold)
    if threshold is not None:
        emit_warning(
            f"--threshold applies to the positive class, {quote_text(str(model.target.positive))}"
        )
    return tabulate_predictions(model, table, predicted, outputs if probabilities else (), keep)


def format_prediction(x: float) -> str:
    """Format `x` to seven significant digits, keeping every digit of the integer part.

    >>> format_prediction(100 / 3), format_prediction(123456789.4)
    ('33.33333', '123456789')
    """
    return f"{x:.0f}" if 1e6 <= abs(x) < 1e15 else f"{x:.7g}"


def tabulate_predictions(
    model: Model,
    table: Table,
    predicted: Sequence[Any],
    probabilities: Sequence[Vector],
    keep: Sequence[str],
) -> Predictions:
    if probabilities and model.is_regressor:
        raise DslrError("a linear model predicts a continuous target. Leave out --probabilities")
    if probabilities and model.config.is_balanced:
        emit_warning(BALANCE_WARNING)
    target = model.target
    name, ids = choose_row_identifiers(table, target_name=target.prediction_name)
    columns: dict[str, Sequence[str]] = {name: list(map(escape_cell, ids))}
    for column in map(table.__getitem__, ensure_iterable(keep)):
        if column.name != name or not get_unique_ids(column):
            is_name_taken = column.name == name or column is table.find(target.prediction_name)
            title = f"{column.name} (given)" if is_name_taken else column.name
            columns[title] = [escape_cell(cell.strip()) for cell in column.get_raw_cells()]
    escaped = {label: escape_cell(label) for label in target.classes}
    cells = [escaped.get(value) or format_prediction(value) for value in predicted]
    output = [*columns.items(), (target.prediction_name, cells)]
    for label, class_probabilities in zip(target.classes, probabilities):
        output.append((f"P({label})", [f"{p:.10g}" for p in class_probabilities]))
    # `evaluate` needs the positive class. It goes last, so that no other column changes its index.
    if probabilities and target.positive and target.positive != sort_labels(target.classes)[-1]:
        output.append((POSITIVE_COLUMN, [escaped[target.positive]] * len(cells)))
    return Predictions([title for title, _ in output], [cells for _, cells in output])
