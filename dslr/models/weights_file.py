"""weights.csv: the content of a model file, laid out for a spreadsheet.

A spreadsheet rewrites whatever looks like a number, a date or a boolean. So the whole model is
kept as JSON, in the rows marked "model", and the tables above them give only the weights that
someone has edited.
"""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Sequence
from io import StringIO
from itertools import chain
from math import isclose
from typing import Any

from dslr.data.writer import escape_cell, format_csv
from dslr.models.weight_cells import (
    Cell,
    WeightsFileError,
    format_weight,
    parse_legacy_cells,
    parse_weight_column,
)

Content = dict[str, Any]
Table = list[list[Cell]]  # by column, without the header and the row names

SCALING_KEYS = ("mean", "std", "center", "spread")  # the last columns of each table
MAX_CELL_LENGTH = 30_000  # a spreadsheet cell holds at most 32,767 characters
JSON_PREFIX = "#"  # starts each cell of JSON, so that none is taken for a formula
SCALING_NOTE = (
    "The weights go with scaled terms: x = (value - center) / spread, where a missing value is "
    "the mean. A label's or a word's x is 1 or 0. Each logit is the intercept plus the sum of "
    "weight * x. You can edit the weights. The other cells are only there to be read."
)
LAYOUT_MESSAGE = "a row or a column has been moved, added or deleted. Undo that, or train again"


def format_weights_file(content: Content, logit_names: Sequence[str]) -> str:
    """One table for each layer of `content`, then its JSON. `logit_names` head the last table."""
    layers = content["weights"]
    hidden_names = [
        [f"h{depth}.{k + 1}" for k in range(len(layer))]
        for depth, layer in enumerate(layers[:-1], 1)
    ]
    content = {**content, "units": [*hidden_names, logit_names]}
    scalings = {j: part["scaling"].values() for j, part in _find_scaled_terms(content).items()}
    rows: list[Sequence[str]] = []
    for (header, names), layer in zip(_list_table_names(content), layers):
        rows.append(header)
        for j, (name, *weights) in enumerate(zip(names, *layer)):
            rows.append([name, *map(format_weight, weights), *scalings.pop(j, [])])
        rows.append([])
    json_text = json.dumps(content).replace(";", r"\u003b")  # a spreadsheet may split cells at ";"
    rows.append(["scale", SCALING_NOTE])
    for start in range(0, len(json_text), MAX_CELL_LENGTH):
        rows.append(["model", JSON_PREFIX + json_text[start : start + MAX_CELL_LENGTH]])
    width = max(map(len, rows))
    header, *body = ([*row, *[""] * (width - len(row))] for row in rows)
    return format_csv(header, body)


def parse_weights_file(text: str) -> Content:
    """The model in `text`, which a spreadsheet may have saved with `;`, tabs or decimal commas."""
    separator = next((c for c in text if c in ",;\t"), ",")
    rows = list(csv.reader(StringIO(text), delimiter=separator))
    chunks = [row[1][1:] for row in rows if row[:1] == ["model"] and row[1].startswith(JSON_PREFIX)]
    if not chunks:
        raise WeightsFileError(
            "this is not a whole model: it lacks the scaling that prediction needs, as the "
            "weights of dslr 1.0.0 do. Use the model.json that was written with it, or train again"
        )
    content: Content = json.loads("".join(chunks))
    tables = _split_tables(rows, content)
    if "weights" in content:
        content["weights"] = list(map(_parse_layer, tables, content["weights"]))
    else:
        _fill_from_tables(content, tables)
    return content


def _list_table_names(content: Content) -> list[tuple[list[str], list[str]]]:
    """For each layer, the header of its table and the names of its rows."""
    units = content["units"]
    input_names = [content["terms"], *(["intercept", *names] for names in units)]
    return [
        (["term", *map(escape_cell, outputs), *SCALING_KEYS], list(map(escape_cell, inputs)))
        for outputs, inputs in zip(units, input_names)
    ]


def _split_tables(rows: list[list[str]], content: Content) -> list[Table]:
    """Each layer's cells in `rows`, found by position, since names may have been rewritten."""
    remaining = [(line, row) for line, row in enumerate(rows, 1) if any(row)]
    tables = []
    for header, names in _list_table_names(content):
        width, end = len(header), len(names) + 1
        _validate_order(remaining[0][1][:width], header)
        body, remaining = remaining[1:end], remaining[end:]
        _validate_order([row[0] for _, row in body], names)
        tables.append(
            [[Cell("".join(row[k : k + 1]), line) for line, row in body] for k in range(1, width)]
        )
    if not remaining or remaining[0][1][0] != "scale":
        raise WeightsFileError(LAYOUT_MESSAGE)
    return tables


def _validate_order(actual: list[str], expected: list[str]) -> None:
    """A name in `actual` may be rewritten, even as a date, but not as another `expected` name."""
    known = set(map(_normalize_name, expected))
    pairs = zip(map(_normalize_name, actual), map(_normalize_name, expected))
    if len(actual) != len(expected) or any(cell != name and cell in known for cell, name in pairs):
        raise WeightsFileError(LAYOUT_MESSAGE)


def _normalize_name(name: str) -> str:
    """The same for True and TRUE, for 01 and 1, and for 2.0 and 2."""
    return re.sub(r"^0+|\.0+$", "", name.casefold())


def _parse_layer(table: Table, saved_layer: list[list[float]]) -> list[list[float]]:
    """`saved_layer`, with the edits in `table` applied."""
    layer = list(map(parse_weight_column, table, saved_layer))
    before, after = [*chain(*saved_layer)], [*chain(*layer)]
    # The same weights in another order were sorted, whatever the names beside them say.
    if _is_close(sorted(before), sorted(after)) and not _is_close(before, after):
        raise WeightsFileError(LAYOUT_MESSAGE)
    return layer


def _is_close(xs: list[float], ys: list[float]) -> bool:
    return all(isclose(x, y, rel_tol=1e-5) for x, y in zip(xs, ys))


def _fill_from_tables(content: Content, tables: list[Table]) -> None:
    """Complete the `content` of the legacy layout, whose numbers are only in the `tables`."""
    key_count = len(SCALING_KEYS)
    layers = [table[:-key_count] for table in tables]
    parts = _find_scaled_terms(content)
    scalings = [[column[j] for column in tables[0][-key_count:]] for j in parts]
    numbers = parse_legacy_cells([*chain(*chain(*layers))], [*chain(*scalings)])
    content["weights"] = [[[numbers[c] for c in column] for column in layer] for layer in layers]
    for part, cells in zip(parts.values(), scalings):
        part["scaling"] = dict(zip(SCALING_KEYS, map(numbers.get, cells)))


def _find_scaled_terms(content: Content) -> dict[int, Content]:
    """The numeric features and the products of `content`, each by the index of its term."""
    parts = {}
    j = 1  # the intercept has index 0
    for part in [*(f for f in content["features"] if f["alone"]), *content["products"]]:
        if "words" in part:
            j += len(part["words"])
        elif "values" in part:
            j += len(part["values"]) - part["skip"]
        else:
            parts[j] = part
            j += 1
    return parts
