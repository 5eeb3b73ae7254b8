"""The zero contour of values on a grid, by marching squares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import hypot

from dslr.charts.svg import Point, format_polyline
from dslr.maths.vectors import Vector

Node = tuple[int, int]  # a column and a row of the grid


def make_grid(
    x_low: float, x_high: float, y_low: float, y_high: float, n: int
) -> tuple[Vector, Vector]:
    """The x and y coordinates of an `n` by `n` grid, row by row from the top."""
    xs = [x_low + (x_high - x_low) * i / (n - 1) for i in range(n)]
    return xs * n, [y_high - (y_high - y_low) * i / (n - 1) for i in range(n) for _ in xs]


def draw_contour(values: Vector, n: int, side: float) -> str:
    """Path data, `side` pixels square, around the nodes of `make_grid` whose `values` are > 0."""
    inside = {(i % n, i // n) for i, value in enumerate(values) if value > 0}

    def interpolate_crossing(a: Node, b: Node) -> Point:
        """The zero between `a` (inside) and `b` (outside), by linear interpolation."""
        fraction = 0.0  # off the grid, the loop follows the edge
        if 0 <= b[0] < n and 0 <= b[1] < n:
            inner = values[a[1] * n + a[0]]
            outer = values[b[1] * n + b[0]]
            fraction = inner / (inner - outer)
        x, y = (a_k + fraction * (b_k - a_k) for a_k, b_k in zip(a, b))
        return x * side / (n - 1), y * side / (n - 1)

    return "".join(
        format_polyline(_drop_collinear_points([interpolate_crossing(*edge) for edge in loop]))
        + "z"
        for loop in _trace_loops(inside)
    )


def _trace_loops(inside: set[Node]) -> Iterator[list[tuple[Node, Node]]]:
    """For each boundary of `inside`, the grid edges that cross it, in order."""
    directions = ((1, 0), (0, 1), (-1, 0), (0, -1))
    edges = {
        ((x, y), (x + dx, y + dy))
        for x, y in inside
        for dx, dy in directions
        if (x + dx, y + dy) not in inside
    }
    for a, b in sorted(edges):
        loop = []
        while (a, b) in edges:
            edges.remove((a, b))
            loop.append((a, b))
            # One step along the outline
            dx = a[1] - b[1]
            dy = b[0] - a[0]
            next_a = (a[0] + dx, a[1] + dy)
            next_b = (b[0] + dx, b[1] + dy)
            if next_a not in inside:
                b = next_a
            elif next_b in inside:
                a = next_b
            else:
                a = next_a
                b = next_b
        if loop:
            yield loop


def _drop_collinear_points(points: Sequence[Point]) -> list[Point]:
    """`points` without those within 0.1 pixels of the line through their neighbors."""
    points = [point for point, _ in groupby(points)]
    kept = [points[0]]
    for (x, y), (x2, y2) in zip(points[1:], [*points[2:], points[0]]):
        x0, y0 = kept[-1]
        if abs((x - x0) * (y2 - y0) - (y - y0) * (x2 - x0)) > 0.1 * hypot(x2 - x0, y2 - y0):
            kept.append((x, y))
    return kept
