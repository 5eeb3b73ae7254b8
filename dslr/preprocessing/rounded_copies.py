"""Find numeric features that are linear combinations of the others, up to rounding error.

Examples are one length in inches and in cm, or a total beside its rounded parts. Least squares fits
the noise in the target to that rounding error, with huge weights that cancel only while every
value is present.
"""

from __future__ import annotations

from collections.abc import Sequence

from dslr.data.table import Table
from dslr.learn.scaling import fit_scaling
from dslr.maths.cholesky import Cholesky
from dslr.maths.matrix import Matrix
from dslr.maths.stats import variance
from dslr.maths.vectors import dot, multiply, subsample_evenly, subtract
from dslr.preprocessing.encoders import Encoder, NumericEncoder

SAMPLE_SIZE = 1000  # rows
MIN_RESIDUAL_DF = 30  # with fewer degrees of freedom, distinct features can look collinear
MAX_UNEXPLAINED = 1e-2  # 1 - R² of a copy, regressed on the other features
MAX_UNEXPLAINED_SMALL_SAMPLE = 1e-4
EXACT = 1e-22  # 1 - R² of an exact copy, for which the minimum-norm weights are already small


def find_rounded_copies(encoder: Encoder, table: Table, rows: Sequence[int]) -> list[str]:
    """The features whose residual on the other features is within their rounding error."""
    features = [feature for feature in encoder.main_effects if isinstance(feature, NumericEncoder)]
    rows = subsample_evenly(rows, SAMPLE_SIZE)
    residual_df = len(rows) - len(features) - 1
    if residual_df < 1:
        return []
    columns = (feature.read(table, rows) for feature in features)
    X = Matrix([fit_scaling(xs).apply(xs) for xs in columns])
    G = X.compute_gram_matrix([1.0] * len(rows))
    is_small = residual_df < MIN_RESIDUAL_DF
    factor = Cholesky(G, MAX_UNEXPLAINED_SMALL_SAMPLE if is_small else MAX_UNEXPLAINED)
    # The mean spacing of a column's distinct values estimates an upper bound on its rounding step.
    steps = [(max(xs) - min(xs)) / len(set(xs)) for xs in X.columns]
    copies = []
    for j in factor.dependent_columns:
        weights = factor.solve(G[j])
        residuals = subtract(X.columns[j], X.multiply_vector(weights))
        weighted_steps = [steps[j], *multiply(weights, steps)]
        # Rounding to a step h adds the variance h²/12. Twice that allows for sampling error.
        if EXACT < variance(residuals) <= dot(weighted_steps, weighted_steps) / 6:
            copies.append(features[j].name)
    return copies
