"""A change of variables, which lets an optimizer treat unscaled columns as standardized ones.

    b + Σ wⱼ·xⱼ = u₀ + Σ uⱼ·(xⱼ - meanⱼ) / stdⱼ    where wⱼ = uⱼ / stdⱼ and b = u₀ - Σ wⱼ·meanⱼ

Both sides give the same logits, so the minimum is the same. But the cost's contours are long and
narrow in θ = [b, w₁, w₂, ...], and much rounder in u. Without `J.column_stds`, u is θ.
"""

from __future__ import annotations

from math import sqrt
from operator import truediv

from dslr.learn.cost import Cost
from dslr.maths.vectors import Vector, add_scaled, dot


def set_column_statistics(J: Cost, stds: list[float | None]) -> None:
    """Set up u for J. `stds` has one entry for each weight, which is None for a 0/1 column."""
    _, *means = (total / len(J.y) for total in J.X.multiply_transposed([1.0] * len(J.y)))
    variances = [p * (1 - p) if std is None else std**2 for p, std in zip(means, stds)]
    J.column_means = [0.0, *means]
    # The L2 penalty adds to a weight's curvature, as its column's variance does.
    J.column_stds = [1.0, *(sqrt(v + J.penalty) or 1.0 for v in variances)]


def unstandardize_weights(J: Cost, u: Vector) -> Vector:
    """θ from u, by the formulas at the top of this file."""
    if not J.column_stds:
        return u
    theta = []
    for vector in J.split_weight_vectors(u):
        w = list(map(truediv, vector, J.column_stds))
        w[0] -= dot(w, J.column_means)
        theta += w
    return theta


def standardize_gradient(J: Cost, gradient: Vector) -> Vector:
    """∂J/∂u from ∂J/∂θ. By the chain rule, ∂J/∂uⱼ = (∂J/∂wⱼ - meanⱼ·∂J/∂b) / stdⱼ."""
    if not J.column_stds:
        return gradient
    return [
        g_j / std
        for g in J.split_weight_vectors(gradient)
        for g_j, std in zip(add_scaled(g, -g[0], J.column_means), J.column_stds)
    ]
