"""Feature scaling: put every column on one scale, so that one learning rate suits all weights."""

from __future__ import annotations

from math import isnan
from typing import NamedTuple

from dslr.maths import stats
from dslr.maths.vectors import Vector


class Scaling(NamedTuple):
    """x becomes (x - center) / spread. Fitted on the training rows, and reused on new ones."""

    mean: float
    std: float
    center: float
    spread: float

    def apply(self, xs: Vector) -> list[float]:
        """Scale each of xs. A missing value (NaN) is first replaced by the training mean."""
        mean, _, center, spread = self
        return [((mean if isnan(x) else x) - center) / spread for x in xs]

    def invert(self, scaled: Vector) -> list[float]:
        """Convert `scaled` values back to the original units."""
        return [self.center + self.spread * x for x in scaled]


UNSCALED = Scaling(mean=0.0, std=1.0, center=0.0, spread=1.0)


def fit_scaling(xs: Vector, method: str = "standard") -> Scaling:
    """`method` is "standard", (x - mean) / std; "minmax", (x - min) / (max - min); or "none".

    >>> fit_scaling([1, 5]).apply([1, 5, 7])  # mean 3, std 2
    [-1.0, 1.0, 2.0]
    """
    xs = stats.drop_nan(xs)
    if not xs:
        return UNSCALED
    mean = stats.mean(xs)
    std = stats.std(xs, sample=False)
    if method == "none":
        return Scaling(mean, std, 0.0, 1.0)
    if method == "minmax":
        return Scaling(mean, std, min(xs), max(xs) - min(xs) or 1.0)
    return Scaling(mean, std, mean, std or 1.0)  # a constant column has std 0
