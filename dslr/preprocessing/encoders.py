"""From a table's columns to the design matrix: scale the numbers, and one-hot the categories.

The encoders are fitted to the training rows alone. Test rows and new data are transformed with
the same means, standard deviations and categories.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain
from typing import NamedTuple, Union

from dslr.data.derived import Expression, list_referenced_columns
from dslr.data.labels import format_label, group_rows_by_label
from dslr.data.table import Table
from dslr.data.times import parse_time_column
from dslr.learn.scaling import Scaling
from dslr.maths.matrix import Matrix
from dslr.maths.sparse import UNKNOWN, MultiHot, OneHot, stack_columns
from dslr.maths.vectors import Vector, multiply, subtract, take
from dslr.preprocessing.bag_of_words import BagOfWordsEncoder
from dslr.preprocessing.terms import format_term_name

INFREQUENT_LABEL = "(other labels)"  # shared by the rare categories of a large column


class NumericEncoder(NamedTuple):
    column: str
    scaling: Scaling
    has_main_effect: bool = True  # False if it occurs only in an interaction
    time_format: str = ""  # for dates or times, one of `times.TIME_FORMATS`

    @property
    def name(self) -> str:
        return self.column

    @property
    def terms(self) -> list[str]:
        return [self.name]

    @property
    def factors(self) -> list[str]:
        return self.terms

    def read(self, table: Table, rows: Sequence[int]) -> Vector:
        column = table[self.column]
        if self.time_format:
            numbers = parse_time_column(column, self.time_format)
        else:
            numbers = column.require_numbers("the model needs numbers there. Fix the column")
        return take(numbers, rows)

    def transform(self, table: Table, rows: Sequence[int]) -> Vector:
        return self.scaling.apply(self.read(table, rows))


class OneHotEncoder(NamedTuple):
    column: str
    categories: Sequence[str]  # all that were seen in training
    dropped_count: int  # 1 if the first category is the reference and has no column; else 0
    proportions: Vector  # of each category, in the training rows
    has_main_effect: bool = True

    @property
    def name(self) -> str:
        return self.column

    @property
    def terms(self) -> list[str]:
        return self.factors[self.dropped_count :]

    @property
    def factors(self) -> list[str]:
        """A name for every category: an interaction may need the reference category too."""
        return [f"{self.column}={format_label(value)}" for value in self.categories]

    def read(self, table: Table, rows: Sequence[int]) -> Sequence[str]:
        labels = table[self.column].match_labels(self.categories, rows)
        if INFREQUENT_LABEL not in self.categories:
            return labels
        common = set(self.categories)
        return [label if label in common else INFREQUENT_LABEL for label in labels]

    def transform(self, table: Table, rows: Sequence[int]) -> OneHot:
        """One binary column for each category. An unseen category gets the columns' means."""
        code_by_label = {
            label: k for k, label in enumerate(self.categories, 1 - self.dropped_count)
        }
        codes = [code_by_label.get(label, UNKNOWN) for label in self.read(table, rows)]
        return OneHot(codes, len(self.terms), self.proportions[self.dropped_count :])


class InteractionTerm(NamedTuple):
    """A product of terms, which is then scaled itself. It lets a linear model fit a curve.

    Scaled factors make the cost better conditioned. But (a - 3)·b is a·b - 3b, so they are used
    only if the model has all the lower-order terms.
    """

    factors: Sequence[str]
    scaling: Scaling
    uses_scaled_factors: bool = True

    @property
    def name(self) -> str:
        return format_term_name(self.factors)


FeatureEncoder = Union[NumericEncoder, OneHotEncoder, BagOfWordsEncoder]
EncodedFeature = Union[Vector, OneHot, MultiHot]


class Encoder(NamedTuple):
    features: Sequence[FeatureEncoder]
    products: Sequence[InteractionTerm]
    formulas: Mapping[str, Expression] = {}  # the derived columns, by name
    zeroed: Sequence[str] = ()  # features whose terms are encoded as 0, so their weights stay 0

    @property
    def columns(self) -> list[str]:
        """The source columns that new data must have."""
        expressions = (self.formulas.get(f.column, ["column", f.column]) for f in self.features)
        return list(dict.fromkeys(chain(*map(list_referenced_columns, expressions))))

    @property
    def main_effects(self) -> list[FeatureEncoder]:
        """The features that have terms of their own."""
        return [feature for feature in self.features if feature.has_main_effect]

    @property
    def terms(self) -> list[str]:
        """The name of each column of the design matrix, all different."""
        main_terms = [term for feature in self.main_effects for term in feature.terms]
        names: dict[str, None] = {}
        for name in ("intercept", *main_terms, *(product.name for product in self.products)):
            while name in names:  # a user's column can be called "intercept", or "x^2"
                name += "'"
            names[name] = None
        return list(names)

    @property
    def term_stds(self) -> list[float | None]:
        """Each term's standard deviation after scaling, or None for a 0/1 term."""
        parts = [*(f for f in self.main_effects for _ in f.terms), *self.products]
        return [s and s.std / s.spread for s in (getattr(part, "scaling", None) for part in parts)]

    def design(self, table: Table, rows: Sequence[int]) -> Matrix:
        """The design matrix for `rows` of `table`."""
        return self.assemble_design_matrix(
            [feature.transform(table, rows) for feature in self.features], len(rows)
        )

    def assemble_design_matrix(self, parts: Sequence[EncodedFeature], m: int) -> Matrix:
        """The design matrix of `m` rows, from one of `parts` for each feature."""
        zeros = [0.0] * m
        products = (
            zeros if set(p.factors).intersection(self.zeroed) else p.scaling.apply(xs)
            for p, xs in zip(self.products, self.compute_products(parts))
        )
        main_effects = (
            zeros if feature.name in self.zeroed else part
            for feature, part in zip(self.features, parts)
            if feature.has_main_effect
        )
        return stack_columns([[1.0] * m, *main_effects, *products])

    def compute_products(self, parts: Sequence[EncodedFeature]) -> Iterator[Vector]:
        """Each interaction before its own scaling, from one of `parts` for each feature."""
        needed = {name for product in self.products for name in product.factors}
        scaled: dict[str, Vector] = {}
        for feature, part in zip(self.features, parts):
            if not isinstance(part, (OneHot, MultiHot)):
                scaled[feature.name] = part
            elif isinstance(part, OneHot) and needed.intersection(feature.factors):
                columns = part.to_columns()
                reference = reduce(subtract, columns, [1.0] * len(part.codes))
                scaled.update(zip(reversed(feature.factors), [*reversed(columns), reference]))
        scalings = {f.name: f.scaling for f in self.features if isinstance(f, NumericEncoder)}

        def unscale(name: str) -> Vector:
            return scalings[name].invert(scaled[name]) if name in scalings else scaled[name]

        for factors, _, uses_scaled_factors in self.products:
            yield reduce(
                multiply, map(scaled.__getitem__ if uses_scaled_factors else unscale, factors)
            )

    @property
    def column_indices(self) -> dict[str, list[int]]:
        """The indices of the design matrix's columns, for each feature and each interaction."""
        owner = {name: feature.name for feature in self.features for name in feature.factors}
        names = [feature.name for feature in self.main_effects for _ in feature.terms]
        names += [format_term_name(map(owner.__getitem__, p.factors)) for p in self.products]
        indices_by_name = group_rows_by_label(names)
        return {name: [j + 1 for j in indices] for name, indices in indices_by_name.items()}
