"""The mapping from values to pixels, the range of an axis, and its ticks."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from math import ceil, floor, log10
from typing import NamedTuple

from dslr.maths.grouped_series import GroupedSeries

MAX_CLIPPED_FRACTION = 0.005  # of a class's values, beyond each end of an axis
MIN_CLIPPED_SAMPLE_SIZE = 20  # a class with fewer values is never clipped
MAX_LABEL_LENGTH = 8  # in characters

Range = tuple[float, float]


class Scale(NamedTuple):
    """An axis, which maps `low`..`high` linearly onto 0..`length` pixels.

    >>> Scale(10, 20, 200).to_pixel(12.5)
    50.0
    """

    low: float
    high: float
    length: float
    title: str = ""
    is_integer: bool = False  # if so, only integers get ticks
    labels: Mapping[float, str] = {}  # ticks to use instead of round numbers, ascending

    def to_pixel(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low) * self.length

    def to_y_pixel(self, value: float) -> float:
        """The position on a vertical axis, where SVG counts down from the top."""
        return self.length - self.to_pixel(value)


def is_integer_valued(series: GroupedSeries) -> bool:
    return all(x % 1 == 0 for table in series.frequency_tables for x in table.distinct_values)


def compute_axis_range(series: GroupedSeries) -> Range:
    """The extent of `series`, without outliers that would compress the rest into half of it."""
    low, high = series.extent
    left = high
    right = low
    for sample in series.samples:
        size = len(sample)
        tail_count = ceil(MAX_CLIPPED_FRACTION * size) if size >= MIN_CLIPPED_SAMPLE_SIZE else 0
        left = min(left, sample[tail_count])
        right = max(right, sample[-1 - tail_count])
    if not 0 < right - left < (high - low) / 2:
        return low, high
    tolerance = (right - left) / 4  # an end without outliers is not clipped
    return (low if left - low < tolerance else left), (high if high - right < tolerance else right)


def count_clipped_values(series: GroupedSeries) -> int:
    """The number of values outside `compute_axis_range(series)`."""
    low, high = compute_axis_range(series)
    return series.count - sum(
        bisect_right(xs, high) - bisect_left(xs, low) for xs in series.samples
    )


def pad_range(low: float, high: float, fraction: float = 0.04) -> Range:
    """Extend both ends by `fraction` of the range. The result never has zero width."""
    padding = (high - low) * fraction if high - low > 1e-290 else max(0.5, abs(low) / 20)
    return low - padding, high + padding


def compute_ticks(low: float, high: float, max_steps: int) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten that split a range into at most `max_steps`.

    >>> compute_ticks(-3, 47, max_steps=5)
    [0, 10, 20, 30, 40]
    """
    min_step = (high - low) / max_steps
    power = 10 ** floor(log10(min_step))
    step = next(n * power for n in (1, 2, 5, 10) if n * power >= min_step * 0.999)
    return [i * step for i in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]


def format_ticks(values: list[float]) -> tuple[list[str], str]:
    """Tick labels and their offset, which is empty unless the labels would be too long.

    >>> format_ticks([0, 20000]), format_ticks([1e9, 1e9 + 0.5])
    ((['0', '20k'], ''), (['+0', '+0.5'], '1000000000'))
    """
    labels = [_format_tick(value, values) for value in values]
    if all(len(label) <= MAX_LABEL_LENGTH for label in labels):
        return labels, ""
    steps = [float(f"{value - values[0]:.3g}") for value in values]
    return ["+" + _format_tick(step, steps) for step in steps], f"{values[0]:.15g}"


def _format_tick(value: float, ticks: list[float]) -> str:
    """`value` with the digits that it needs, in the unit that suits the largest of `ticks`."""
    if value == 0:
        return "0"
    digits = next(d for d in range(6, 16) if float(f"{value:.{d}g}") == float(f"{value:.15g}"))
    if 1e4 <= (largest := max(map(abs, ticks))) < 1e12:
        exponent = floor(log10(largest)) // 3
        return f"{value / 1000**exponent:.{digits}g}" + "kMB"[exponent - 1]
    return f"{value:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
