"""Weights in the data's original units: per dollar or per year, not per standard deviation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dslr.learn.scaling import UNSCALED, Scaling
from dslr.maths.vectors import Vector
from dslr.preprocessing.encoders import Encoder, InteractionTerm, NumericEncoder

if TYPE_CHECKING:
    from dslr.models.model import Model

Polynomial = dict[tuple[str, ...], float]  # by monomial, which is its factors' names, sorted


def coefficients_of(model: Model) -> dict[str, dict[str, float]]:
    """For each logit of `model`, the intercept and each term's weight. Empty for a network."""
    model.require_fitted()
    if len(model.layers) > 1:
        return {}
    return {
        name: dict(zip(model.encoder.terms, weights))
        for name, weights in zip(model.logit_names, model.compute_unscaled_weights())
    }


def unscale_weights(encoder: Encoder, theta: Vector) -> list[float]:
    """Expand the scaling in `theta`: w·(x - center)/spread = (w/spread)·x - w·center/spread."""
    scalings = {f.name: f.scaling for f in encoder.features if isinstance(f, NumericEncoder)}
    # Each term is the product of some factors, scaled or not. The intercept has none.
    terms = [InteractionTerm((), UNSCALED)]
    terms += [
        InteractionTerm([term], UNSCALED)
        for feature in encoder.main_effects
        for term in feature.terms
    ]
    terms += encoder.products

    unscaled = {tuple(sorted(term.factors)): 0.0 for term in terms}
    for (factors, product_scaling, uses_scaled_factors), w in zip(terms, theta):
        unscaled[()] -= w * product_scaling.center / product_scaling.spread
        expanded: Polynomial = {(): w / product_scaling.spread}
        for name in sorted(factors):
            scaling = scalings.get(name, UNSCALED) if uses_scaled_factors else UNSCALED
            expanded = _multiply_by_scaled_factor(expanded, name, scaling)
        for monomial, weight in expanded.items():
            unscaled[monomial] = unscaled.get(monomial, 0.0) + weight
    return [unscaled[tuple(sorted(term.factors))] for term in terms]


def _multiply_by_scaled_factor(polynomial: Polynomial, x: str, scaling: Scaling) -> Polynomial:
    """`polynomial`, a weight for each monomial, times (x - center) / spread."""
    result = {(*monomial, x): w / scaling.spread for monomial, w in polynomial.items()}
    for monomial, w in polynomial.items():
        result[monomial] = result.get(monomial, 0.0) - w * scaling.center / scaling.spread
    return result
