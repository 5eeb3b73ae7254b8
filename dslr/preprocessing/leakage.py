"""Target leakage: features that reveal the target, and so make a score optimistic.

In each predicate, `xs` is a feature's values, and `class_count` is 0 for a continuous target.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from math import isclose
from operator import lt
from typing import Any

from dslr.data.values import is_nan
from dslr.maths.correlation import compute_correlation, drop_nan_pairs
from dslr.maths.vectors import Vector, subsample_evenly

TARGET_COPY = "the target under another name"
MIN_ROWS = 20  # among fewer, a perfect match can be an accident
SCREENING_ROWS = 200  # a sample of this size clears nearly every column
LEAK_CORRELATION = 0.9999  # with a continuous target
LEAK_ERROR_RATIO = 0.02  # a leak makes at most this fraction of the baseline's errors


def is_target_copy(xs: Sequence[Any], y: Vector, class_count: int) -> bool:
    """Whether `xs` maps one-to-one onto `y`, and for a continuous target monotonically."""
    if len(y) < MIN_ROWS:
        return False
    for sample_size in (SCREENING_ROWS, len(y)):
        pairs = _collect_pairs(subsample_evenly(xs, sample_size), subsample_evenly(y, sample_size))
        values = {x for x, _ in pairs}
        targets = {y_i for _, y_i in pairs}
        if not len(pairs) == len(values) == len(targets):
            return False
    return len(pairs) > 1 and (class_count > 0 or _is_monotonic(pairs))


def _collect_pairs(xs: Sequence[Any], y: Vector) -> set[tuple[Any, float]]:
    """The distinct (x, y). A missing x is skipped, unless it serves as a category."""
    pairs = [(x, y_i) for x, y_i in zip(xs, y) if not is_missing(x)]
    if len(pairs) < len(y) / 2 or len({x for x, _ in pairs}) < 2:
        return set(zip(xs, y)) if isinstance(xs[0], str) else set()
    return set(pairs)


def _is_monotonic(pairs: set[tuple[Any, float]]) -> bool:
    """Whether y only increases with x, or only decreases."""
    if any(isinstance(x, str) for x, _ in pairs):
        return False
    rising = [y_i for _, y_i in sorted(pairs)]
    falling = [y_i for _, y_i in sorted(pairs, key=lambda pair: (-pair[0], pair[1]))]
    return rising == sorted(rising) or falling == sorted(falling)


def is_missing(value: Any) -> bool:
    """A missing value is the empty label, or NaN."""
    return bool(value == "" or is_nan(value))


def is_suspected_leak(xs: Sequence[Any], y: Vector, class_count: int) -> bool:
    """Whether `xs` alone predicts `y` in all but a very few rows."""
    x_sample = subsample_evenly(xs, SCREENING_ROWS)
    y_sample = subsample_evenly(y, SCREENING_ROWS)
    if not class_count and not isinstance(xs[0], str):
        pairs = _collect_pairs(x_sample, y_sample)
        is_rounded = len({x for x, _ in pairs}) >= MIN_ROWS and _is_monotonic(pairs)
        return is_rounded or abs(compute_correlation(*drop_nan_pairs(xs, y))) >= LEAK_CORRELATION
    if (
        _count_errors(x_sample, y_sample)
        > 3 * LEAK_ERROR_RATIO * _count_baseline_errors(y_sample) + 2
    ):
        return False
    has_repeats = not isinstance(xs[0], str) or len(set(xs)) <= len(xs) / 2
    return has_repeats and _count_errors(xs, y) <= LEAK_ERROR_RATIO * _count_baseline_errors(y)


def is_exact_sum(columns: Sequence[Vector], y: Vector) -> bool:
    """Whether `columns` add up to `y`, to within floating-point error, in every complete row."""
    matches = [
        isclose(total, y_i, abs_tol=1e-9)
        for total, y_i in zip(map(sum, zip(*columns)), y)
        if not is_nan(total)
    ]
    return len(matches) >= MIN_ROWS and all(matches)


def is_row_counter(xs: Sequence[Any], y: Vector, class_count: int) -> bool:
    """Whether `xs` is integers that increase by one, apart from some deleted rows."""
    is_increasing = len(xs) >= MIN_ROWS and not isinstance(xs[0], str) and all(map(lt, xs, xs[1:]))
    return is_increasing and xs[-1] - xs[0] < 1.5 * len(xs) and all(x % 1 == 0 for x in xs)


def _count_baseline_errors(y: Vector) -> int:
    """The errors of always predicting the majority class."""
    return len(y) - max(Counter(y).values())


def _count_errors(xs: Sequence[Any], y: Vector) -> float:
    """The approximate number of rows that a classifier on `xs` alone gets wrong."""
    majority: dict[Any, tuple[int, float]] = {}  # for each x: its majority class's size, and y
    keys = (None if is_nan(x) else x for x in xs)
    for (x, y_i), count in Counter(zip(keys, y)).items():
        majority[x] = max(majority.get(x, (0, y_i)), (count, y_i))
    error_count = len(y) - sum(count for count, _ in majority.values())
    if isinstance(xs[0], str):
        return error_count
    # Sorted by x, each class should be one run. A row in another class's run adds two runs.
    runs = [y_i for y_i, _ in groupby(majority[x][1] for x in sorted(majority.keys() - {None}))]
    return error_count + (len(runs) - len(set(runs))) / 2
