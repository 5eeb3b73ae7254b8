"""A mini-batch is a subset of the rows. Its cost is a noisy but fast estimate of the full cost."""

from collections.abc import Sequence
from copy import copy
from math import ceil
from random import Random

from dslr.learn.cost import Cost
from dslr.maths.vectors import take


def shuffle_into_batches(m: int, batch_size: int, random: Random) -> list[list[int]]:
    """Shuffle the row indices 0 to m - 1, and split them into batches of at most `batch_size`."""
    rows = random.sample(range(m), m)
    batch_count = ceil(m / batch_size)  # of even size, so that no last batch is tiny and noisy
    return [rows[first::batch_count] for first in range(batch_count)]


def make_batch_cost(J: Cost, rows: Sequence[int]) -> Cost:
    """J restricted to `rows`. The penalty coefficient stays that of the full cost, l2 / m."""
    batch = copy(J)
    batch.X = J.X.take_rows(rows)
    batch.y = take(J.y, rows)
    batch.loss = J.loss.take_rows(rows)
    return batch
