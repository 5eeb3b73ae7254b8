"""Permutation importance: shuffle one column among the rows, and measure the change in output.

The size of a weight does not measure importance: a rare category can have a large weight.
"""

from __future__ import annotations

from math import hypot
from random import Random

from dslr.data.derived import list_source_columns
from dslr.maths.stats import mean
from dslr.maths.vectors import subsample_evenly, subtract
from dslr.models.model import Model
from dslr.preprocessing.dataset import Dataset

MAX_COLUMNS = 40
MAX_ROWS = 1000
MAX_MULTIPLICATIONS = 200_000  # rows times weights, for each column


def compute_permutation_importance(model: Model, dataset: Dataset) -> dict[str, float]:
    """Return {column: mean absolute change in a row's outputs from `model`}, largest first."""
    encoder = model.encoder
    weight_count = sum(len(weights) for layer in model.layers for weights in layer)
    row_count = max(100, min(MAX_ROWS, MAX_MULTIPLICATIONS // weight_count))
    rows = subsample_evenly(dataset.rows, row_count)
    shuffled_rows = Random(0).sample(rows, len(rows))
    encoded = [feature.transform(dataset.table, rows) for feature in encoder.features]
    baseline = model.compute_outputs(encoder.assemble_design_matrix(encoded, len(rows)))
    importance = {}
    for column in dict.fromkeys(_get_source(dataset, name) for name in _select_columns(model)):
        permuted = [
            feature.transform(dataset.table, shuffled_rows)
            if _get_source(dataset, feature.column) == column
            else values
            for feature, values in zip(encoder.features, encoded)
        ]
        outputs = model.compute_outputs(encoder.assemble_design_matrix(permuted, len(rows)))
        change = sum(mean(list(map(abs, subtract(a, b)))) for a, b in zip(outputs, baseline))
        # Total variation distance: the probability that one class gains, another loses.
        importance[column] = change if model.is_regressor else change / 2
    return dict(sorted(importance.items(), key=lambda item: -item[1]))


def _get_source(dataset: Dataset, name: str) -> str:
    """Return x for log(x), to permute them together. A formula of several columns keeps `name`."""
    columns = list_source_columns(dataset.table[name])
    return columns[0] if len(columns) == 1 else name


def _select_columns(model: Model) -> list[str]:
    """Return the MAX_COLUMNS columns with the largest weights in the first layer of `model`."""
    term_norms = dict(zip(model.encoder.terms, map(hypot, *model.layers[0])))
    norms = {
        f.column: max((term_norms.get(term, 0.0) for term in f.terms), default=0.0)
        for f in model.encoder.features
    }
    return sorted(norms, key=norms.__getitem__, reverse=True)[:MAX_COLUMNS]
