"""Line plots, such as the cost by epoch."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import ceil
from typing import NamedTuple

from dslr.charts.axes import draw_axes
from dslr.charts.chart import Chart, Frame, Legend, View, assemble_chart, wrap_plot_area
from dslr.charts.scales import Range, Scale, pad_range
from dslr.charts.svg import Point, draw_markers, format_polyline, render_element
from dslr.charts.theme import Style
from dslr.maths.vectors import Vector

MAX_BUCKETS = 400  # for decimating a long line

Line = Sequence[Point]


class LinePlot(NamedTuple):
    lines: Sequence[Line]
    styles: Sequence[Style]
    axes: Mapping[str, Range]  # the title and range of x, then of y
    title: str
    subtitle: str
    x_labels: Mapping[float, str] = {}  # if only these x were measured, their tick labels

    def to_chart(self) -> Chart:
        description = f"Lines of {' against '.join(list(self.axes)[::-1])}. {self.title}."
        view = View(self.title, self.subtitle, self.draw)
        return assemble_chart([view], description, Legend(self.styles))

    def draw(self, frame: Frame) -> str:
        (x_title, x_range), (y_title, y_range) = self.axes.items()
        x = Scale(*x_range, frame.plot_width, x_title, x_title == "epoch", self.x_labels)
        y = Scale(*y_range, frame.plot_height, y_title)
        paths = (
            draw_line(line, x, y, style) for line, style in zip(self.lines, self.styles) if line
        )
        return wrap_plot_area(draw_axes(x, y), *paths)


def make_cost_chart(
    costs: Sequence[Vector], styles: Sequence[Style], title: str, subtitle: str
) -> Chart:
    """One line for each cost history in `costs`."""
    axes = dict(zip(("epoch", "cost J"), compute_cost_ranges(costs)))
    lines = [list(enumerate(history)) for history in costs]
    return LinePlot(lines, styles, axes, title, subtitle).to_chart()


def compute_cost_ranges(costs: Sequence[Vector]) -> tuple[Range, Range]:
    """The ranges of the epoch axis and the cost axis, for the cost histories `costs`."""
    low, high = pad_range(min(map(min, costs)), max(map(max, costs)), 0.08)
    return (0, max(2, *map(len, costs)) - 1), (max(0, low), high)


def draw_line(line: Line, x: Scale, y: Scale, style: Style) -> str:
    """`line`, with a marker at each point inside the plot area if `x` has labels."""
    points = [(x.to_pixel(a), y.to_y_pixel(b)) for a, b in _decimate_line(line)]
    marked = [(round(a), round(b)) for a, b in points if x.labels and 0 < b < y.length]
    markers = draw_markers(style, 8, marked, class_=style.css_class) if marked else ""
    return markers + render_element(
        "path",
        d=format_polyline(points),
        fill="none",
        stroke_width=2.5,
        class_=style.css_class,
        stroke=style.color,
        stroke_dasharray=style.dash,
        stroke_linejoin="round",
    )


def _decimate_line(line: Line) -> Line:
    """Min-max decimation. Keeping every nth point instead would hide an oscillation."""
    indices = range(len(line))
    bucket_size = ceil(len(line) / MAX_BUCKETS)
    kept = {0, indices[-1]}
    for start in indices[::bucket_size]:
        bucket = sorted(indices[start : start + bucket_size], key=lambda i: line[i][1])
        kept.update((bucket[0], bucket[-1]))
    return [line[i] for i in sorted(kept)]
