"""Fit an encoder to the training rows alone: its scalings, categories and interactions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain, product
from math import comb, prod

from dslr import limits
from dslr.data.column import HIGH_CARDINALITY, Column
from dslr.data.derived import DerivedColumn
from dslr.data.times import infer_time_format
from dslr.learn.scaling import UNSCALED, fit_scaling
from dslr.maths.stats import drop_nan
from dslr.maths.vectors import take
from dslr.preprocessing.bag_of_words import WORDS_FUNCTION, fit_vocabularies
from dslr.preprocessing.config import TrainingConfig
from dslr.preprocessing.dataset import Dataset
from dslr.preprocessing.encoders import (
    INFREQUENT_LABEL,
    Encoder,
    FeatureEncoder,
    InteractionTerm,
    NumericEncoder,
    OneHotEncoder,
)
from dslr.preprocessing.terms import Factor, Term, deduplicate_terms, generate_polynomial_terms

MAX_ONE_HOT_COLUMNS = 4000  # in total, for the columns of high cardinality
REMEDY = "Lower --degree, or leave out columns with --drop"


def fit_encoder(dataset: Dataset, rows: Sequence[int], config: TrainingConfig) -> Encoder:
    """Fit an encoder for the terms of `dataset` to `rows`."""
    terms = _add_polynomial_terms(dataset, config.degree)
    terms = [term for term in terms if term[0].function != WORDS_FUNCTION]
    model_terms = {tuple(sorted(term)) for term in terms} | {()}
    features = {
        factor: _fit_feature_encoder(dataset, rows, config, factor.column)._replace(
            has_main_effect=(factor,) in model_terms
        )
        for factor in dict.fromkeys(chain(*terms))
    }
    # If the term without a categorical factor is in the model, it covers the reference category.
    factor_columns = {
        term: [
            features[f].terms if _remove_factor(term, f) in model_terms else features[f].factors
            for f in term
        ]
        for term in terms
    }
    sizes = {term: prod(map(len, names)) for term, names in factor_columns.items()}
    limits.require_within(limits.MAX_TERMS, sum(sizes.values()), "Terms in the model", REMEDY)
    dense_count = sum(
        size
        for term, size in sizes.items()
        if len(term) > 1 or isinstance(features[term[0]], NumericEncoder)
    )
    cell_count = len(rows) * dense_count
    limits.require_within(limits.MAX_CELLS, cell_count, "Rows times numeric terms", REMEDY)

    # Scaled factors expand into lower-order terms, which would undo the lasso's zeros.
    hierarchical_terms = () if config.l1 else _find_hierarchical_terms(model_terms)
    products = [
        InteractionTerm(factors, UNSCALED, tuple(sorted(term)) in hierarchical_terms)
        for term in terms
        if len(term) > 1
        for factors in product(*factor_columns[term])
    ]
    texts = [dataset.table[name] for name in dataset.features.text_columns]
    max_weights_per_term = len(dataset.target.classes) + sum(config.hidden)
    words = fit_vocabularies(texts, rows, sum(sizes.values()), max_weights_per_term)
    formulas = {c.name: c.expression for c in dataset.features.used if isinstance(c, DerivedColumn)}
    encoder = Encoder([*features.values(), *words], products, formulas)
    if not products:
        return encoder
    parts = [feature.transform(dataset.table, rows) for feature in encoder.features]
    scalings = (fit_scaling(xs, config.scale) for xs in encoder.compute_products(parts))
    return encoder._replace(products=[p._replace(scaling=s) for p, s in zip(products, scalings)])


def _find_hierarchical_terms(terms: set[Term]) -> set[Term]:
    """Those of `terms` whose lower-order terms are all in `terms` too."""
    found: set[Term] = set()
    for term in sorted(terms, key=len):
        if all(_remove_factor(term, factor) in found for factor in term):
            found.add(term)
    return found


def _fit_feature_encoder(
    dataset: Dataset, rows: Sequence[int], config: TrainingConfig, name: str
) -> FeatureEncoder:
    table = dataset.table
    categorical = dataset.features.categorical
    if name not in categorical:
        encoder = NumericEncoder(name, UNSCALED, time_format=infer_time_format(table[name]))
        return encoder._replace(scaling=fit_scaling(encoder.read(table, rows), config.scale))
    reference = dataset.features.references.get(name)
    large_count = sum(len(table[each].distinct_cells) > HIGH_CARDINALITY for each in categorical)
    max_categories = max(HIGH_CARDINALITY, MAX_ONE_HOT_COLUMNS // max(1, large_count))
    return fit_one_hot_encoder(table[name], rows, reference, bool(config.l2), max_categories)


def fit_one_hot_encoder(
    column: Column,
    rows: Sequence[int],
    reference: str | None = None,
    is_penalized: bool = False,
    max_categories: int = HIGH_CARDINALITY,
) -> OneHotEncoder:
    """Find the categories of `column` in `rows`, with `reference` first."""
    counts = Counter(take(column.labels, rows))
    if len(counts) > HIGH_CARDINALITY:  # a category with one row cannot generalize
        counts = Counter({label: n for label, n in counts.most_common(max_categories) if n > 1})
        counts += Counter({INFREQUENT_LABEL: len(rows) - sum(counts.values())})
    categories = sorted(column.order_labels(counts), key=lambda label: label != reference)
    # A full set of one-hot columns is collinear with the intercept, unless there is a penalty.
    dropped_count = int(len(categories) <= 2 or not is_penalized or reference in counts)
    proportions = [counts[label] / len(rows) for label in categories]
    return OneHotEncoder(column.name, categories, dropped_count, proportions)


def _add_polynomial_terms(dataset: Dataset, degree: int) -> list[Term]:
    """n numeric features make C(n + degree, degree) - 1 terms: 13 courses at degree 2 make 104."""
    terms = dataset.features.terms
    labels = dataset.features.categorical
    if degree == 1:
        return terms
    numeric_factors = [term[0] for term in terms if len(term) == 1 and term[0].column not in labels]
    limits.require_within(limits.MAX_DEGREE, degree, "--degree", "Lower it")
    limits.require_within(
        limits.MAX_TERMS,
        comb(len(numeric_factors) + degree, degree) - 1,
        "Terms in the model",
        REMEDY,
    )
    values = {f: dataset.features.get_values(dataset.table[f.column]) for f in numeric_factors}
    binary = {f for f in numeric_factors if len(set(drop_nan(values[f]))) <= 2}
    return deduplicate_terms([*terms, *generate_polynomial_terms(numeric_factors, binary, degree)])


def _remove_factor(term: Term, factor: Factor) -> Term:
    rest = sorted(term)
    rest.remove(factor)
    return tuple(rest)
