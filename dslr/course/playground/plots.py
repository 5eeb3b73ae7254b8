"""The plots that several demos share."""

from __future__ import annotations

from dslr.analysis.explore import Exploration
from dslr.charts.contours import draw_contour, make_grid
from dslr.charts.panel import PANEL_SIZE, Panel
from dslr.charts.scales import compute_axis_range, pad_range
from dslr.charts.svg import render_element
from dslr.course.playground.demo import CLASS_STYLES
from dslr.course.playground.samples import Sample
from dslr.data.table import Table
from dslr.maths.vectors import Vector

GRID_SIZE = 37  # points along each axis
CONFIDENT_LOGIT = 2.2  # sigmoid(2.2) = 0.9


def draw_scatter(panel: Panel, xs: Vector, ys: Vector, labels: Vector, size: int = 8) -> str:
    """Draw a marker at each (x, y), in the style of the class index in `labels`."""
    return "".join(
        panel.draw_markers(
            [(x, y) for x, y, label in zip(xs, ys, labels) if label == k], style, size
        )
        for k, style in enumerate(CLASS_STYLES)
        if k in labels
    )


def draw_region(values: Vector, grid_size: int, **attributes: object) -> str:
    """Draw the region of a panel where `values`, one for each grid point, are positive."""
    return render_element("path", d=draw_contour(values, grid_size, PANEL_SIZE), **attributes)


def draw_level(panel: Panel, y: float, class_: str) -> str:
    """Draw a horizontal line across `panel`, at `y`."""
    return panel.draw_lines([(panel.x.low, y), (panel.x.high, y)], class_=class_)


class DecisionPlot:
    """The plane of two features, with a grid of points at which to evaluate a classifier."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        x_name, y_name = names = sample.feature_names
        exploration = Exploration(sample.dataset.table, sample.dataset.target.name, names)
        x_range, y_range = (
            pad_range(*compute_axis_range(exploration.series[name])) for name in names
        )
        self.panel = Panel(x_name, x_range, y_name, y_range)
        self.grid = Table.from_columns(dict(zip(names, make_grid(*x_range, *y_range, GRID_SIZE))))

    def draw_rows(self, subset: str = "training") -> str:
        xs, ys, labels = self.sample.get_columns(subset)
        return draw_scatter(self.panel, xs, ys, labels, 7 if len(xs) <= 100 else 6)

    def draw_regions(self, logits: Vector) -> str:
        """Shade each class's region from the `logits` on the grid, and again where p > 0.9."""
        return "".join(
            draw_region(
                [sign * logit - margin for logit in logits],
                GRID_SIZE,
                fill=style.color,
                class_="boundary" if sign == 1 and margin == 0 else None,
            )
            for style, sign in zip(CLASS_STYLES, (-1, 1))
            for margin in (0, CONFIDENT_LOGIT)
        )
