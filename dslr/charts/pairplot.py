"""The pair plot (scatter plot matrix), with histograms on the diagonal.

Each panel is defined once, on a square grid. Its transpose across the diagonal, and the
enlargements of both, are references to that definition.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from itertools import combinations, product
from math import isnan

from dslr.analysis.explore import Exploration
from dslr.analysis.homogeneity import is_discriminative
from dslr.charts.axes import BOTTOM_MARGIN, LEFT_MARGIN, draw_x_axis, draw_y_axis, fit_ticks
from dslr.charts.chart import (
    BUTTON,
    MARGIN,
    NARROW,
    Chart,
    View,
    assemble_chart,
    draw_definition,
    draw_legend,
    draw_reference,
    make_frames,
)
from dslr.charts.histogram import SWITCH, SWITCH_HEIGHT, Histogram, define_switch
from dslr.charts.points import GRID_SIZE, PointCloud, build_point_cloud
from dslr.charts.scales import Scale
from dslr.charts.svg import (
    LINE_HEIGHT,
    draw_text,
    estimate_max_width,
    estimate_text_width,
    format_pixel,
    measure_text_height,
    render_element,
    translate,
)
from dslr.charts.theme import BACKGROUND, MUTED, PANEL_COLOR
from dslr.errors import format_count

MAX_FEATURES = 15
PANEL_SPACING = 5
MIN_SIDE_FOR_ALL_TICKS = 200  # a smaller panel has only two ticks
FONT_SIZE = 11
LINE_SPACING = LINE_HEIGHT * FONT_SIZE
TITLE_WIDTH = 88
MAX_TITLE_LINES = 5
DIALOG_SIDE = NARROW.plot_width  # an enlarged panel fits a phone, and the script scales it up
DIALOG_TOP = 52


def pairplot_chart(data: Exploration) -> Chart:
    """The most informative numeric features of `data`, with those to drop struck out."""
    data.require_numbers(1)
    selected = data.select_most_informative(MAX_FEATURES)
    names = list(selected.values)
    dropped = {k: reason for k, reason in data.screened.not_worth_using.items() if k in names}
    features = [name for name in names if name != data.target_name]
    title = _format_title(selected, features, dropped)
    cloud = build_point_cloud(data, names)
    subtitle = cloud.format_notes(*combinations(names, 2))
    if len(names) < len(data.values):
        subtitle = (
            f"These are the {len(features)} most informative of {len(data.values):,} features. "
            + subtitle
        )

    n = len(names)
    side = min(260, max(82, 720 // n))
    margins, left, top = _draw_margins(cloud, side, dropped)
    top += SWITCH_HEIGHT
    sheet = render_element(
        "g",
        translate(MARGIN, 0, SWITCH),
        translate(left, top, margins, _draw_matrix(cloud, side, dropped)),
        _draw_dialog(cloud, selected),
        class_="sheet",
    )
    length = n * (side + PANEL_SPACING)
    notes = [f"{name} is struck out because {reason}." for name, reason in dropped.items()]
    return assemble_chart(
        [View(title, subtitle.strip(), lambda frame: "" if frame.is_narrow else sheet, notes)],
        f"A scatter plot for each pair of {n} features, and a histogram of each. {title}.",
        cloud.legend,
        frames=make_frames(max(500, round(top + length))),
        definitions=_draw_definitions(cloud),
        sheet_width=round(left + length + MARGIN),
        has_histograms=True,
        tooltip_json=cloud.serialize_rows(),
    )


def _format_title(data: Exploration, features: list[str], dropped: Collection[str]) -> str:
    n = len(features)
    if names := [name for name in features if name in dropped]:
        return f"Keep {n - len(names)} of these {n} features: leave out {', '.join(names)}"
    count = format_count(n, "numeric feature")
    if data.has_classes and not any(map(is_discriminative, data.series.values())):
        return f"Of {count}, none clearly separates the classes on its own"
    return f"{count}, and none stands out as one to drop"


def _draw_definitions(cloud: PointCloud) -> Iterator[str]:
    """The panels on and below the diagonal, and the axes of their enlargements."""
    yield define_switch(cloud.styles)
    for (j, x), (i, y) in combinations(enumerate(cloud.series), 2):
        yield draw_definition(f"p{i}-{j}", cloud.draw(x, y))
    # The grid is scaled down, so the dashes are lengthened or they would look like dots.
    styles = [
        style._replace(dash=style.dash and " ".join(str(4 * int(n)) for n in style.dash.split()))
        for style in cloud.styles
    ]
    for i, (name, series) in enumerate(cloud.series.items()):
        histogram = Histogram(series, styles)
        y_max = 1.08 * histogram.max_height
        bins = histogram.draw_bins(cloud.axes[name].scale, Scale(0, y_max, GRID_SIZE))
        scale = cloud.get_scale(name, DIALOG_SIDE)
        yield histogram.define_counts()
        yield draw_definition(f"p{i}-{i}", render_element("g", bins, stroke_width=5))
        yield draw_definition(f"x{i}", draw_x_axis(scale, DIALOG_SIDE))
        yield draw_definition(f"y{i}", draw_y_axis(scale, DIALOG_SIDE))
        yield draw_definition(
            f"s{i}", histogram.draw_y_axes(Scale(0, y_max, DIALOG_SIDE), DIALOG_SIDE)
        )


def _draw_panel(i: int, j: int, side: int) -> str:
    """The panel at row `i` and column `j`. Above the diagonal, it transposes the one below."""
    s = f"{side / GRID_SIZE:.4g}"
    matrix = f"{s} 0 0 {s} 0 0" if i >= j else f"0 -{s} -{s} 0 {side} {side}"
    return draw_reference(f"p{max(i, j)}-{min(i, j)}", transform=f"matrix({matrix})")


def _draw_matrix(cloud: PointCloud, side: int, dropped: Collection[str]) -> str:
    """All the panels. Only the first is a tab stop; the arrow keys reach the others."""
    panels: list[str] = []
    backgrounds = ""
    for (i, y), (j, x) in product(enumerate(cloud.series), repeat=2):
        left = j * (side + PANEL_SPACING)
        top = i * (side + PANEL_SPACING)
        backgrounds += f"M{left} {top}h{side}v{side}h-{side}z"
        panel = _draw_panel(i, j, side) + cloud.draw_hit_area(x, y, side)
        attributes = (
            {} if panels else {**BUTTON, "cursor": None, "aria_label": "Enlarge the panels"}
        )
        attributes["opacity"] = "0.55" if x in dropped or y in dropped else None
        panels.append(translate(left, top, panel, data_go=len(panels) + 1, **attributes))
    background = render_element("path", d=backgrounds, fill=PANEL_COLOR)
    return background + render_element("g", *panels, cursor="zoom-in")


def _draw_dialog(cloud: PointCloud, data: Exploration) -> str:
    """The overlay for an enlarged panel: an empty view (closed), then one view per panel."""
    correlations = {frozenset((x, y)): r for x, y, r in data.pairs}
    views = render_element("g", class_="view")
    for (i, y), (j, x) in product(enumerate(cloud.series), repeat=2):
        if i == j:
            caption = SWITCH
        else:
            r = correlations[frozenset((x, y))]
            caption = draw_text(0, 20, "r is undefined" if isnan(r) else f"r = {r:.4f}", 15)
        views += render_element(
            "g",
            translate(MARGIN - LEFT_MARGIN, 10 - DIALOG_TOP, caption),
            draw_reference(f"s{i}" if i == j else f"y{i}"),
            draw_reference(f"x{j}"),
            _draw_panel(i, j, DIALOG_SIDE),
            cloud.draw_hit_area(x, y, DIALOG_SIDE),
            class_="view",
            display="none",
        )
    legend, legend_height = draw_legend(cloud.legend, NARROW)
    legend_top = DIALOG_TOP + DIALOG_SIDE + BOTTOM_MARGIN
    height = legend_top + legend_height + 8
    close_button = render_element("rect", width=72, height=44, fill=BACKGROUND)
    close_button += draw_text(64, 26, "Close ✕", 13, "end")
    return render_element(
        "g",
        render_element(
            "rect", width=NARROW.width, height=height, rx=8, fill=BACKGROUND, stroke=MUTED
        ),
        translate(NARROW.width - 80, 4, close_button, data_go=0, **BUTTON),
        translate(LEFT_MARGIN, DIALOG_TOP, views),
        translate(MARGIN, legend_top, legend),
        class_="dialog",
        display="none",
    )


def _draw_margins(
    cloud: PointCloud, side: int, dropped: Collection[str]
) -> tuple[str, float, float]:
    """Axis titles and ticks, and the width of the left margin and height of the top margin.

    Those two sides are the ones on the screen when a large matrix opens.
    """
    axes = {name: fit_ticks(cloud.get_scale(name, side), FONT_SIZE, True) for name in cloud.series}
    tick_width = max(estimate_max_width(ticks.values(), FONT_SIZE) for ticks, _ in axes.values())
    tick_line_count = 1 if 2 * tick_width + 8 < side else 2  # long labels alternate on two lines
    left = tick_width + 14
    top = 0.0
    svg = ""
    for i, (name, (ticks, title)) in enumerate(axes.items()):
        start = i * (side + PANEL_SPACING)
        center = start + side / 2
        # From the first baseline to the last.
        column_height, row_height = (
            measure_text_height(title, FONT_SIZE, width, MAX_TITLE_LINES) - LINE_SPACING
            for width in (side, TITLE_WIDTH)
        )
        offset = LINE_SPACING * tick_line_count + 12 + column_height
        for x, y, anchor, width in (
            (center, -offset, "middle", side),
            (-left, center + 4 - row_height / 2, "end", TITLE_WIDTH),
        ):
            svg += draw_text(
                x,
                y,
                title,
                FONT_SIZE,
                anchor,
                width,
                MAX_TITLE_LINES,
                class_="name",
                text_decoration="line-through" if name in dropped else None,
            )
        svg += _draw_ticks(ticks, start, side, tick_line_count)
        top = max(top, offset + LINE_SPACING)
    return svg, 8 + TITLE_WIDTH + left, top


def _draw_ticks(ticks: Mapping[float, str], start: int, side: int, line_count: int) -> str:
    """One feature's ticks, above its column and beside its row. Labels stay within the panel."""
    shown = list(ticks.items())
    if side < MIN_SIDE_FOR_ALL_TICKS:
        del shown[1:-1]
    d = labels = ""
    for k, (position, label) in enumerate(shown):
        d += f"M{format_pixel(start + position)} 0v-4M0 {format_pixel(start + side - position)}h-4"
        half_width = estimate_text_width(label, FONT_SIZE) / 2 + 1
        x = start + min(max(position, half_width), side - half_width)
        y = start + min(max(side - position, 5), side - 5) + 4
        labels += draw_text(x, -7 - LINE_SPACING * (k % line_count), label, FONT_SIZE, "middle")
        labels += draw_text(-6, y, label, FONT_SIZE, "end")
    return render_element("path", d=d, stroke=MUTED) + render_element("g", labels, fill=MUTED)
