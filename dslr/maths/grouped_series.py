"""One numeric column, grouped by class: the input of the feature rankings and of the charts."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations
from math import nan

from dslr.maths.empirical import compute_ks_distance, compute_max_ks_distance
from dslr.maths.stats import FrequencyTable
from dslr.maths.vectors import Vector, take


class GroupedSeries:
    """`values` has a number or NaN for every row. `groups` has the row indices of each class.

    >>> age = GroupedSeries("age", [30, 20, nan, 50], groups=[[0, 1], [2, 3]])
    >>> age.samples, age.extent, age.count, age.max_ks_distance
    ([[20, 30], [50]], (20, 50), 3, 1.0)
    """

    def __init__(self, name: str, values: Vector, groups: Iterable[Sequence[int]]) -> None:
        self.name = name
        self.values = values
        self.groups = list(groups)

    @cached_property
    def frequency_tables(self) -> list[FrequencyTable]:
        return [FrequencyTable(take(self.values, rows)) for rows in self.groups]

    @property
    def samples(self) -> list[list[float]]:
        """The sorted values of each class that has any."""
        return [table.values for table in self.frequency_tables if table.values]

    @property
    def count(self) -> int:
        return sum(map(len, self.samples))

    @property
    def extent(self) -> tuple[float, float]:
        """The minimum and the maximum, or (0, 0) if every value is missing."""
        low = min((sample[0] for sample in self.samples), default=0.0)
        high = max((sample[-1] for sample in self.samples), default=0.0)
        return low, high

    @property
    def is_constant(self) -> bool:
        low, high = self.extent
        return low == high

    @cached_property
    def ks_distances(self) -> list[float]:
        """The KS distance of each pair of samples, rounded so that float errors break no ties."""
        if self.is_constant:
            return []
        return [round(compute_ks_distance(a, b), 10) for a, b in combinations(self.samples, 2)]

    @cached_property
    def max_ks_distance(self) -> float:
        """The largest of `ks_distances`, or NaN if there are none."""
        if self.is_constant or len(self.samples) < 2:
            return nan
        return round(compute_max_ks_distance(self.samples), 10)
