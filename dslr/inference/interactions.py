"""How an interaction term changes the interpretation of its factors.

In w₁·a + w₂·a·b, one more of a adds w₁ + w₂·b. So w₁ is the effect of a only where b is 0, and a
is out of the model only when both weights are 0.
"""

from __future__ import annotations

from collections import Counter

from dslr.preprocessing.encoders import Encoder, OneHotEncoder


def find_interactions(encoder: Encoder) -> dict[str, dict[int, list[str]]]:
    """For each feature or term: each product that contains it, by index, with its other factors."""
    feature_by_factor = {
        name: feature.name for feature in encoder.features for name in feature.factors
    }
    factors = [Counter([feature.name]) for feature in encoder.main_effects for _ in feature.terms]
    first_product = len(factors)
    factors += [
        Counter(feature_by_factor[name] for name in product.factors) for product in encoder.products
    ]
    interactions = {}
    for name, indices in encoder.column_indices.items():
        own = factors[indices[0] - 1]  # the intercept has index 0
        interactions[name] = {
            j + 1: list(factors[j] - own)
            for j in range(first_product, len(factors))
            if factors[j] != own and not own - factors[j]
        }
    return interactions


def find_references(encoder: Encoder) -> dict[str, str]:
    """Each categorical column's reference label, unless all its labels are only in products."""
    factors = {name for product in encoder.products for name in product.factors}
    return {
        f.column: f.categories[0]
        for f in encoder.features
        if isinstance(f, OneHotEncoder) and (f.has_main_effect or f.factors[0] not in factors)
    }


def describe_conditions(
    products: dict[str, dict[int, list[str]]], references: dict[str, str], categorical: set[str]
) -> dict[str, dict[str, str]]:
    """For each term that is in a product, the values at which its own weight is its effect.

    `products` is the result of `find_interactions`. A column in `categorical` that is not in
    `references` has no such value, and is omitted.
    """
    return {
        name: {
            other: references.get(other, "0")
            for others in other_factors.values()
            for other in others
            if other in references or other not in categorical
        }
        for name, other_factors in products.items()
        if other_factors
    }
