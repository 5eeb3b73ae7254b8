"""Scatter plots, with one view for each pair of features and a correlation heatmap as overview."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations, groupby
from math import isnan, nan
from typing import NamedTuple

from dslr.analysis.correlation import MAX_PAIRS, CorrelatedPair, rank_by_correlation
from dslr.analysis.explore import STRONG_CORRELATION, Exploration
from dslr.charts.axes import BOTTOM_MARGIN, draw_x_axis, draw_y_axis
from dslr.charts.chart import (
    MARGIN,
    NARROW,
    Chart,
    Frame,
    View,
    assemble_chart,
    draw_definition,
    draw_reference,
    wrap_plot_area,
)
from dslr.charts.points import GRID_SIZE, PointCloud, build_point_cloud, format_grid_transform
from dslr.charts.svg import draw_text, format_polyline, render_element, translate
from dslr.charts.theme import FOREGROUND, GRID_COLOR
from dslr.errors import DslrError
from dslr.formatting import escape_html, format_decimals, format_number
from dslr.maths.correlation import drop_nan_pairs, fit_line
from dslr.maths.empirical import compute_bin_edges
from dslr.maths.vectors import Vector

MAX_FEATURES = 15
CURVE_SEGMENT_COUNT = 200
MODERATE_CORRELATION = 0.3
FRAMES = (Frame(620, 504), Frame(NARROW.width, NARROW.plot_width))  # square plot areas
POSITIVE_COLOR = "#a678e2"  # neither is a class color
NEGATIVE_COLOR = "#8a909c"


class Plot(NamedTuple):
    """One view: the features on its axes, and its heading."""

    x: str
    y: str
    title: str
    subtitle: str
    r: float = nan  # Pearson's r, for the heatmap
    line: tuple[float, float] | None = None  # the intercept and slope of the least-squares line
    overlay: str = ""  # SVG in grid units, drawn over the rows


def scatter_chart(data: Exploration, x: str | None = None, y: str | None = None) -> Chart:
    """One view per pair, opening on the most correlated pair that has `x` and `y`, if given.

    A continuous target comes first, against each feature in turn.
    """
    data.require_numbers(1 if data.continuous_target else 2)
    ranked = [*data.target_correlations, *data.pairs]
    ranked.insert(0, _find_pair(data, ranked, x and data.table[x].name, y and data.table[y].name))
    names = list(dict.fromkeys(name for pair in ranked for name in pair[:2]))[:MAX_FEATURES]
    features = [name for name in data.values if name in names]
    if data.pair_count > MAX_PAIRS:  # the ranking may omit weak pairs of these features
        ranked += rank_by_correlation(data.values, combinations(features, 2))
    unique: dict[frozenset[str], CorrelatedPair] = {}
    for pair in ranked:
        if pair.x in names and pair.y in names:
            unique.setdefault(frozenset(pair[:2]), pair)
    cloud = build_point_cloud(data, [k for k in (*features, data.target_name) if k in names])
    return make_scatter_chart(cloud, build_plots(data, unique.values()), len(unique) > 1)


def build_plots(data: Exploration, pairs: Iterable[CorrelatedPair]) -> list[Plot]:
    """A plot for each of `pairs`, with the least-squares line if y is a continuous target."""
    ranks = {frozenset(pair[:2]): rank for rank, pair in enumerate(data.pairs, 1)}
    plots = []
    for x, y, r in pairs:
        line = None
        if data.continuous_target and y == data.target_name:
            line = fit_line(*drop_nan_pairs(data.values[x], data.continuous_target))
        if isnan(r):
            title = f"No correlation to measure: {x} and {y}"
            subtitle = "One of the two is constant."
        elif line:
            _, slope = line
            change = f"{'rises' if slope > 0 else 'falls'} by {format_number(abs(slope), 4)}"
            title = f"{y} against {x} (r = {r:.4f})"
            subtitle = f"On the least-squares line, {y} {change} per unit of {x}."
        else:
            rank = ranks.get(frozenset((x, y)))
            strength = _describe_correlation(r, rank == 1 and data.pair_count > 1)
            title = f"{strength} (r = {r:.4f}): {x} and {y}"
            subtitle = (
                f"Pair {rank:,} of {data.pair_count:,} by the size of Pearson's r." if rank else ""
            )
            if len(data.values) > MAX_FEATURES:
                subtitle += f" Only {MAX_FEATURES} features are drawn."
        plots.append(Plot(x, y, title, subtitle, r, line))
    return plots


def make_scatter_chart(
    cloud: PointCloud, plots: Sequence[Plot], has_overview: bool = False
) -> Chart:
    """A view of `cloud` for each of `plots`, then the heatmap if `has_overview`."""
    names = list(cloud.series)
    definitions = [
        draw_definition(f"p{i}", _draw_plot(cloud, plot)) for i, plot in enumerate(plots)
    ]
    for axis, draw_axis in (("x", draw_x_axis), ("y", draw_y_axis)):
        for name in dict.fromkeys(getattr(plot, axis) for plot in plots):
            for _, side in FRAMES:
                svg = draw_axis(cloud.get_scale(name, side), side)
                definitions.append(draw_definition(f"{axis}{names.index(name)}-{side}", svg))

    def draw_body(i: int, x: str, y: str, frame: Frame) -> str:
        side = frame.plot_height
        return wrap_plot_area(
            draw_reference(f"y{names.index(y)}-{side}"),
            draw_reference(f"x{names.index(x)}-{side}"),
            draw_reference(f"p{i}", transform=format_grid_transform(side)),
            cloud.draw_hit_area(x, y, side),
        )

    views = [
        View(title, f"{subtitle} {cloud.format_notes((x, y))}".strip(), partial(draw_body, i, x, y))
        for i, (x, y, title, subtitle, *_) in enumerate(plots)
    ]
    if has_overview:
        subtitle = "Pearson's r: purple is positive, and gray is negative. Click a pair to see it."
        title = f"Every pair of {len(names)} features"
        views.append(View(title, subtitle, partial(_draw_heatmap, names, plots)))
    return assemble_chart(
        views,
        f"Scatter plots of pairs of columns. {views[0].title}.",
        cloud.legend,
        frames=FRAMES,
        definitions=definitions,
        has_overview=has_overview,
        tooltip_json=cloud.serialize_rows(),
    )


def _find_pair(
    data: Exploration, ranked: Sequence[CorrelatedPair], x: str | None, y: str | None
) -> CorrelatedPair:
    """The first pair of `ranked` with the features `x` and `y`, where None matches any."""
    if x and x == y:
        raise DslrError(f"--x and --y must name two different columns of numbers, got '{x}' twice")
    for pair in ranked:
        for oriented in (pair, CorrelatedPair(pair.y, pair.x, pair.r)):
            if x in (None, oriented.x) and y in (None, oriented.y):
                return oriented
    other = next(name for name in data.values if name not in (x, y))  # too weak to be ranked
    return rank_by_correlation(data.values, [(x or other, y or other)])[0]


def _describe_correlation(r: float, is_strongest: bool) -> str:
    if abs(r) >= STRONG_CORRELATION:
        return "The most correlated pair" if is_strongest else "Strongly correlated"
    if is_strongest:
        return "No strong correlation; the strongest"
    return "Moderately correlated" if abs(r) >= MODERATE_CORRELATION else "Weakly correlated"


def _draw_plot(cloud: PointCloud, plot: Plot) -> str:
    x, y, *_, line, overlay = plot
    if line:
        intercept, slope = line
        overlay += draw_curve(cloud, x, y, [intercept + slope * v for v in sample_axis(cloud, x)])
    return cloud.draw(x, y) + overlay


def sample_axis(cloud: PointCloud, name: str) -> Vector:
    """Evenly spaced values over the unclipped range of the series `name`."""
    return compute_bin_edges(*cloud.axes[name].unclipped_range, CURVE_SEGMENT_COUNT)


def draw_curve(cloud: PointCloud, x: str, y: str, ys: Vector) -> str:
    """The curve with the values `ys` at `sample_axis(cloud, x)`, clipped to the plot area."""
    xs = map(cloud.axes[x].scale.to_pixel, sample_axis(cloud, x))
    points = zip(xs, map(cloud.axes[y].scale.to_y_pixel, ys))
    runs = groupby(points, lambda point: 0 <= point[1] <= GRID_SIZE)
    d = "".join(format_polyline(run) for is_inside, run in runs if is_inside)
    return render_element("path", d=d, fill="none", stroke=FOREGROUND, stroke_width=3)


def _draw_heatmap(names: Sequence[str], plots: Sequence[Plot], frame: Frame) -> str:
    """The lower triangle of the correlation matrix. Each cell links to its pair's view."""
    width = frame.content_width
    height = frame.plot_height + BOTTOM_MARGIN - 4
    side = min(64.0, (width - 60) / (len(names) - 1), height / len(names))
    svg = "".join(
        draw_text(i * side + 4, (i + 0.5) * side + 4, name, 12, None, width - i * side - 4)
        for i, name in enumerate(names)
    )
    for i, (x, y, _, _, r, *_) in enumerate(plots):
        column, row = sorted(map(names.index, (x, y)))
        svg += translate(
            column * side,
            row * side,
            render_element("title", escape_html(f"{x} and {y}")),
            render_element(
                "rect",
                width=side,
                height=side,
                fill=POSITIVE_COLOR if r > 0 else NEGATIVE_COLOR,
                fill_opacity=f"{0 if isnan(r) else abs(r):.2f}",
                stroke=GRID_COLOR,
            ),
            draw_text(side / 2, side / 2 + 4, _format_cell(r, side), 11, "middle"),
            data_go=i,
            cursor="pointer",
        )
    return translate(MARGIN, 0, svg, class_="heatmap")


def _format_cell(r: float, side: float) -> str:
    """`r`, or in a cell too small for it the sign, so that color is not the only cue."""
    if isnan(r):
        return "?"
    if side > 31:
        return format_decimals(r, 2)
    if abs(r) < MODERATE_CORRELATION:
        return ""
    return "+" if r > 0 else "−"
