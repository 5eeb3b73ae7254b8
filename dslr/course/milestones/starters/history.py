"""The weights after each epoch, for a chart of the training."""

from __future__ import annotations

from dslr.course.sorting_hat import Vector, step


def record_weights(rows: list[Vector], y: Vector, rate: float, epochs: int) -> list[Vector]:
    """Like `descend`, but return theta at every epoch, starting with all zeros."""
    history = [[0.0] * len(rows[0])]
    for _ in range(epochs):
        history.append(step(rows, y, history[-1], rate))
    return history
