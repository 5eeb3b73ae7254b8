"""Reduce a dataset to the rows and terms that can be estimated, or say why no estimate exists."""

from __future__ import annotations

from collections.abc import Sequence

from dslr.errors import DslrError, emit_warning, format_count, format_names, quote_text
from dslr.learn.cost import Cost, Point
from dslr.maths.cholesky import Cholesky
from dslr.maths.vectors import Vector, take
from dslr.preprocessing.bag_of_words import tokenize
from dslr.preprocessing.dataset import Dataset
from dslr.preprocessing.encoders import Encoder, NumericEncoder
from dslr.preprocessing.leakage import is_missing, is_suspected_leak

COLLINEARITY_TOLERANCE = 1e-11  # the minimum fraction of a column that the others leave unexplained


def require_binary_target(dataset: Dataset) -> None:
    target = dataset.target
    if target.positive is None:
        raise DslrError(
            f"{dataset.table[target.name].location} has {len(target.classes)} classes, and "
            "coefficients needs two. For the weights of many classes, use train --weights; for a "
            "continuous target, add --model linear"
        )


def select_complete_cases(dataset: Dataset) -> Dataset:
    """Drop the rows with a missing value: imputation would understate the standard errors."""
    table, features = dataset.table, dataset.features
    missing_rows = {}
    for column in features.used:
        if column.name in features.text_columns:
            continue  # a blank is a text with no words, as when no box is ticked
        values = features.get_values(column)
        if len(set(values) - {""}) > 1:  # beside just one value, a blank is the other label
            missing_rows[column.name] = {i for i in dataset.rows if is_missing(values[i])}
    incomplete = set().union(*missing_rows.values())
    rows = [i for i in dataset.rows if i not in incomplete]
    if len(set(take(dataset.y, rows))) < 2:
        names = sorted(filter(missing_rows.get, missing_rows), key=lambda n: -len(missing_rows[n]))
        raise DslrError(
            f"{table.name}: coefficients uses only the rows with no missing value, and that leaves "
            f"{len(rows):,}, too few to model {quote_text(dataset.target.name)}. The columns with "
            f"missing values are {format_names(names)}, the most first. Leave some out with --drop"
        )
    if incomplete:
        row_count = format_count(len(dataset.rows) - len(rows), "row")
        emit_warning(f"{table.name}: left out {row_count} with a missing value")
    return dataset._replace(rows=rows)


def drop_constant_features(dataset: Dataset) -> Dataset:
    """Exclude the features that vary only in the incomplete rows, which `dataset.rows` omits."""
    features = dataset.features
    constant = [
        c.name for c in features.used if len({*take(features.get_values(c), dataset.rows)}) < 2
    ]
    features = features.drop_columns(dict.fromkeys(constant, "constant in the complete rows"))
    if not features.terms:
        raise DslrError(
            f"{dataset.table.name}: no term is left, because the rows with no missing value are "
            f"constant in {format_names(constant)}. Use --drop on a column with missing values"
        )
    return dataset._replace(features=features)


def require_residual_df(dataset: Dataset, encoder: Encoder) -> None:
    """Estimating a variance from the residuals needs more rows than weights."""
    m, k = len(dataset.rows), len(encoder.terms)
    if m <= k:
        raise DslrError(
            f"{dataset.table.name}: {m} rows are too few for the standard errors of {k} weights. "
            "Name fewer --features"
        )


def reject_separating_words(dataset: Dataset) -> None:
    """Most words of free text occur in one class only. Checking first avoids a very long fit."""
    y = take(dataset.y, dataset.rows)
    for name in dataset.features.text_columns:
        cells = take(dataset.table[name].cells, dataset.rows)
        pairs = {(word, y_i) for cell, y_i in zip(cells, y) for word in tokenize(cell)}
        if words := sorted(word for word, y_i in pairs if (word, 1 - y_i) not in pairs):
            raise DslrError(
                f"{dataset.table[name].location} has words that occur in one class only "
                f"({format_names(words, 3)}), so their weights diverge and no estimate exists. "
                "Use train, whose penalty keeps them finite"
            )


def drop_aliased_products(dataset: Dataset, encoder: Encoder) -> tuple[Encoder, list[str]]:
    """Remove and name the products with a label factor that are combinations of earlier terms.

    An interaction without its main effects has one such term, and each empty cell adds one.
    """
    numeric_names = {f.name for f in encoder.features if isinstance(f, NumericEncoder)}
    first_index = len(encoder.terms) - len(encoder.products)
    candidates = {
        j: p for j, p in enumerate(encoder.products, first_index) if set(p.factors) - numeric_names
    }
    if not candidates:
        return encoder, []
    G = encoder.design(dataset.table, dataset.rows).compute_gram_matrix([1.0] * len(dataset.rows))
    aliased = [
        candidates[j]
        for j in Cholesky(G, COLLINEARITY_TOLERANCE).dependent_columns
        if j in candidates
    ]
    # Centered factors are valid only while every lower-order product is in the model.
    products = [
        p._replace(uses_scaled_factors=False)
        if any({*a.factors} <= {*p.factors} for a in aliased)
        else p
        for p in encoder.products
        if p not in aliased
    ]
    return encoder._replace(products=products), [p.name for p in aliased]


def reject_collinear(dataset: Dataset, J: Cost, terms: Sequence[str]) -> None:
    """Name the first of `terms` that is a linear combination of earlier columns of `J.X`."""
    G = J.X.compute_gram_matrix([1.0] * len(J.y))
    factor = Cholesky(G, COLLINEARITY_TOLERANCE)
    for j in factor.dependent_columns:
        others = _find_dominant_terms(factor.solve(G[j]), terms, 1e-6)
        cause = (
            f"a combination of {format_names(others)}" if others else "constant in the rows used"
        )
        raise DslrError(
            f"{dataset.table.name}: collinear columns. {quote_text(terms[j])} is {cause}, so the "
            "weights are not identifiable. Leave one out with --drop"
        )


def reject_complete_separation(
    dataset: Dataset, J: Cost, point: Point, terms: Sequence[str]
) -> None:
    """If the weights at `point` classify every row correctly, doubling them lowers the cost."""
    if all(z > 0 if y else z < 0 for z, y in zip(point.logits[0], J.y)):
        columns = dataset.filter_features(is_suspected_leak) or _find_dominant_terms(
            point.theta, terms, 0.05
        )
        raise _build_separation_error(dataset, f"perfectly separated by {format_names(columns)}")


def reject_quasi_separation(
    dataset: Dataset, J: Cost, point: Point, H: Cholesky, terms: Sequence[str]
) -> None:
    """The Newton step is 0 at a finite optimum, but not under quasi-complete separation."""
    step = H.solve(point.gradient)
    if H.dependent_columns or max(map(abs, J.X.multiply_vector(step))) >= 0.01:
        diverging = _find_pure_categories(dataset) or [
            *_find_dominant_terms(step, terms, 0.05),
            *take(terms, H.dependent_columns),
        ]
        description = (
            f"partly separated by {format_names(diverging)} (some values occur in one class only)"
        )
        raise _build_separation_error(dataset, description)


def _build_separation_error(dataset: Dataset, description: str) -> DslrError:
    return DslrError(
        f"{dataset.table.name}: the classes are {description}, so the weights diverge and no "
        "estimate exists. Leave that out with --drop, or use train, whose penalty keeps them finite"
    )


def _find_pure_categories(dataset: Dataset) -> list[str]:
    """The categories, as `column=label`, whose rows are all of one class."""
    categories = []
    for name in sorted(dataset.features.categorical.difference(dataset.features.text_columns)):
        pairs = set(
            zip(take(dataset.table[name].labels, dataset.rows), take(dataset.y, dataset.rows))
        )
        categories += sorted(f"{name}={label}" for label, y in pairs if (label, 1 - y) not in pairs)
    return categories


def _find_dominant_terms(weights: Vector, terms: Sequence[str], fraction: float) -> list[str]:
    """The terms, the intercept aside, whose weight exceeds `fraction` of the largest magnitude."""
    threshold = fraction * max(map(abs, weights))
    return [term for term, w in zip(terms[1:], weights[1:]) if abs(w) > threshold]
