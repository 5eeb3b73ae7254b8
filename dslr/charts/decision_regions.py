"""The decision regions over the data, beside the cost curve, with one view per epoch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from dslr.charts.axes import BOTTOM_MARGIN, LEFT_MARGIN, draw_axes
from dslr.charts.chart import (
    NARROW,
    Chart,
    Frame,
    View,
    assemble_chart,
    draw_definition,
    draw_reference,
    wrap_plot_area,
)
from dslr.charts.contours import draw_contour, make_grid
from dslr.charts.lines import compute_cost_ranges, draw_line
from dslr.charts.points import GRID_SIZE, PointCloud, format_grid_transform
from dslr.charts.scales import Scale
from dslr.charts.scatter import Plot
from dslr.charts.svg import render_element, translate
from dslr.charts.theme import DEFAULT_STYLE, FOREGROUND, MUTED, Style
from dslr.formatting import format_number
from dslr.maths.vectors import Vector, subsample_evenly, subtract

NODE_COUNT = 61  # along each axis of the grid on which the model is evaluated
EARLY_VIEW_COUNT = 16  # each of the first epochs gets a view
LATE_VIEW_COUNT = 20  # the later epochs are subsampled
NARROW_COST_TOP = NARROW.plot_width + BOTTOM_MARGIN + 16
NARROW_COST_HEIGHT = 130
FRAMES = (Frame(880, 380), Frame(NARROW.width, NARROW_COST_TOP + NARROW_COST_HEIGHT))
COST_STYLE = DEFAULT_STYLE._replace(css_class="cost", color=MUTED)


def make_cloud_grid(cloud: PointCloud) -> tuple[Vector, Vector]:
    """The x and y coordinates of a grid that covers the two axes of `cloud`."""
    x_scale, y_scale = (axis.scale for axis in cloud.axes.values())
    return make_grid(x_scale.low, x_scale.high, y_scale.low, y_scale.high, NODE_COUNT)


def build_regions_plot(cloud: PointCloud, Z: Sequence[Vector], note: str) -> Plot:
    """The decision regions of the logits `Z`, which are at the nodes of `make_cloud_grid`."""
    x, y = cloud.series
    regions = _draw_regions(Z, cloud.styles)
    subtitle = (
        "Each shade is a predicted class. Two shades meet at a decision boundary."
        if regions
        else "All weights are 0, so every class is equally likely everywhere."
    )
    title = f"The decision regions for {cloud.legend.title}"
    return Plot(x, y, title, f"{subtitle} {note}".strip(), overlay=regions)


def make_epoch_chart(
    cloud: PointCloud, costs: Vector, build_plot: Callable[[int], Plot], open_on_last: bool
) -> Chart:
    """A view of `build_plot(epoch)` beside the curve of `costs`, for a selection of epochs."""
    plots = {epoch: build_plot(epoch) for epoch in _select_epochs(range(len(costs)))}
    x, y = plots[0][:2]
    definitions = [draw_definition("points", cloud.draw(x, y))]

    def draw_body(epoch: int, frame: Frame) -> str:
        side, (left, top), epoch_scale, cost_scale = _compute_layout(frame, costs)
        layers = draw_reference("points") + draw_reference(f"e{epoch}")
        return wrap_plot_area(
            draw_reference(f"axes{side}"),
            render_element("g", layers, transform=format_grid_transform(side)),
            render_element(
                "circle",
                r=5,
                fill=FOREGROUND,
                cx=left + epoch_scale.to_pixel(epoch),
                cy=top + cost_scale.to_y_pixel(costs[epoch]),
            ),
            cloud.draw_hit_area(x, y, side),
        )

    views = []
    for epoch, plot in plots.items():
        definitions.append(draw_definition(f"e{epoch}", plot.overlay))
        subtitle = f"{plot.subtitle} {cloud.format_notes((x, y))}".strip()
        views.append(View(format_epoch_title(costs, epoch), subtitle, partial(draw_body, epoch)))
    for frame in FRAMES:
        side, origin, epoch_scale, cost_scale = _compute_layout(frame, costs)
        curve = draw_line(list(enumerate(costs)), epoch_scale, cost_scale, COST_STYLE)
        axes = draw_axes(cloud.get_scale(x, side), cloud.get_scale(y, side))
        axes += translate(*origin, draw_axes(epoch_scale, cost_scale), curve)
        definitions.append(draw_definition(f"axes{side}", axes))
    return assemble_chart(
        [views[-1], *views[:-1]] if open_on_last else views,
        "The model's predictions and its cost, epoch by epoch.",
        cloud.legend,
        frames=FRAMES,
        definitions=definitions,
        tooltip_json=cloud.serialize_rows(),
    )


def format_epoch_title(costs: Vector, epoch: int) -> str:
    cost = costs[epoch]
    text = format_number(cost, 4)
    if epoch == 0:
        return f"Before training: the cost is {text}"
    if cost > costs[epoch - 1]:
        return f"Epoch {epoch}: the step overshot, and the cost rose to {text}"
    if cost >= costs[0]:
        return f"Epoch {epoch}: the cost is {text}, no lower than at the start"
    if cost > (lowest := min(costs[:epoch])):
        return f"Epoch {epoch}: the cost is {text}, higher than at epoch {costs.index(lowest)}"
    return f"Epoch {epoch}: the cost is down to {text}"


def _select_epochs(epochs: range) -> list[int]:
    late = subsample_evenly(epochs[EARLY_VIEW_COUNT:], LATE_VIEW_COUNT)
    return sorted({*epochs[:EARLY_VIEW_COUNT], *late, epochs[-1]})


def _draw_regions(Z: Sequence[Vector], styles: Sequence[Style]) -> str:
    """For each class, the region in which its logits in `Z` are the highest."""
    paths = []
    for k, style in enumerate(styles):
        best_other = [max(logits) for logits in zip(*Z[:k], *Z[k + 1 :])]
        if d := draw_contour(subtract(Z[k], best_other), NODE_COUNT, GRID_SIZE):
            paths.append(render_element("path", d=d, fill=style.color, class_=style.css_class))
    return render_element("g", *paths, fill_opacity="0.2", fill_rule="evenodd") if paths else ""


def _compute_layout(frame: Frame, costs: Vector) -> tuple[int, tuple[int, int], Scale, Scale]:
    """The side of the region plot, and the origin and scales of the cost plot beside or below."""
    if frame.is_narrow:
        side = width = frame.plot_width
        height = NARROW_COST_HEIGHT
        origin = 0, NARROW_COST_TOP
    else:
        side = height = frame.plot_height
        width = frame.plot_width - side - LEFT_MARGIN
        origin = side + LEFT_MARGIN, 0
    epoch_range, cost_range = compute_cost_ranges([costs])
    epoch_scale = Scale(*epoch_range, width, "epoch", is_integer=True)
    return side, origin, epoch_scale, Scale(*cost_range, height, "cost J")
