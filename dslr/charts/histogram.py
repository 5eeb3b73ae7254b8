"""Overlaid histograms of a feature: one for each class, on shared bins."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import ceil, isnan, sqrt

from dslr.analysis.explore import Exploration
from dslr.analysis.homogeneity import HOMOGENEOUS_KS
from dslr.charts.axes import BOTTOM_MARGIN, draw_x_axis, draw_y_axis
from dslr.charts.category_bars import build_category_view
from dslr.charts.chart import (
    BUTTON,
    MARGIN,
    Chart,
    Frame,
    View,
    assemble_chart,
    build_class_legend,
    draw_definition,
    draw_reference,
    wrap_plot_area,
)
from dslr.charts.scales import (
    Scale,
    compute_axis_range,
    count_clipped_values,
    is_integer_valued,
    pad_range,
)
from dslr.charts.svg import draw_text, format_pixel, render_element, translate
from dslr.charts.theme import PANEL_COLOR, Style, assign_styles
from dslr.errors import DslrError, UsageError, format_count
from dslr.formatting import format_number
from dslr.maths.empirical import DEFAULT_BIN_COUNT, compute_bin_edges, compute_bin_proportions
from dslr.maths.grouped_series import GroupedSeries
from dslr.maths.stats import quantile
from dslr.maths.vectors import Vector

MAX_BINS = 200
MAX_FEATURES = 40
MAX_CATEGORICAL_FEATURES = 20
SWITCH_HEIGHT = 40
SWITCH = draw_reference("switch", class_="switch", **BUTTON)


def histogram_chart(
    data: Exploration, feature: str | None = None, bins: int | None = None
) -> Chart:
    """One view per feature, opening on `feature` or else on the most homogeneous one."""
    if bins is not None and not 1 <= bins <= MAX_BINS:
        raise UsageError(f"--bins must be from 1 to {MAX_BINS}, got {bins}")
    drawable = [*data.names_by_homogeneity, *data.categories]
    if not feature and not drawable:
        raise DslrError(f"{data.table.name} has no feature to draw. See dslr describe")
    first = data.table[feature].name if feature else drawable[0]
    if first not in drawable:
        features = [*data.values, *data.categories, first]
        data = Exploration(data.table, data.target_name or None, features)
    selected = {
        first,
        *data.select_most_informative(MAX_FEATURES).values,
        *list(data.categories)[:MAX_CATEGORICAL_FEATURES],
    }
    names = [name for name in (*data.names_by_homogeneity, *data.categories) if name in selected]
    start = names.index(first)
    return make_features_chart(data, names[start:] + names[:start], bins)


def make_features_chart(data: Exploration, names: Sequence[str], bins: int | None = None) -> Chart:
    """A view of each feature in `names`, then an overview of the numeric ones."""
    styles = assign_styles(data.groups)
    total = len(data.values) + len(data.categories)
    note = f" Only {len(names)} of {total:,} features are drawn." if len(names) < total else ""
    histograms = {
        name: Histogram(data.series[name], styles, bins)
        for name in data.names_by_homogeneity
        if name in names
    }
    views = []
    for name in names:
        if histogram := histograms.get(name):
            title, subtitle = _format_heading(
                histogram.series, name == data.names_by_homogeneity[0]
            )
            views.append(View(title, subtitle + histogram.format_notes() + note, histogram.draw))
        else:
            views.append(build_category_view(data, name))
    if has_overview := len(histograms) > 1:
        title = "The numeric features" + (
            ", from most to least homogeneous" if data.has_classes else ""
        )
        draw_body = partial(_draw_overview, histograms, names)
        views.append(View(title, "Click one to enlarge it." + note, draw_body))
    description = f"The distribution of each feature. {views[0].title}."
    return assemble_chart(
        views,
        description,
        build_class_legend(data.groups, data.target_name),
        definitions=[define_switch(styles), *map(Histogram.define_counts, histograms.values())],
        has_overview=has_overview,
        has_histograms=bool(histograms),
    )


def define_switch(styles: Sequence[Style]) -> str:
    """Define `SWITCH`, which says what a bar's height means. histogram.js adds its button."""
    subject = "Each class sums" if len(styles) > 1 else "The bars sum"
    return draw_definition("switch", draw_text(0, 20, f"{subject} to 100%.", 13))


class Histogram:
    """The proportion of each class of `series` in each of `bins` bins (by default, automatic)."""

    def __init__(
        self, series: GroupedSeries, styles: Sequence[Style], bins: int | None = None
    ) -> None:
        self.series = series
        self.class_count = len(styles)
        self.edges = _select_edges(series, bins)
        self.proportions = {
            style: compute_bin_proportions(table.values, self.edges)
            for style, table in zip(styles, series.frequency_tables)
            if table.values
        }
        self.max_height = max(map(max, self.proportions.values()), default=1.0)
        self.counts = [
            [round(p * len(table.values)) for p in self.proportions.get(style, [0])]
            for style, table in zip(styles, series.frequency_tables)
        ]

    def define_counts(self) -> str:
        """The bin edges and each class's counts, for histogram.js."""
        return render_element(
            "g",
            class_="bins",
            data_name=self.series.name,
            data_edges=self.edges,
            data_counts=self.counts,
        )

    def draw(self, frame: Frame) -> str:
        x_range = pad_range(self.edges[0], self.edges[-1], 0.02)
        x = Scale(*x_range, frame.plot_width, self.series.name, is_integer_valued(self.series))
        y = Scale(0, 1.06 * self.max_height, frame.plot_height - SWITCH_HEIGHT)
        hit_area = render_element("rect", width=x.length, height=y.length, fill_opacity=0)
        return _add_switch(
            wrap_plot_area(
                self.draw_y_axes(y, x.length),
                draw_x_axis(x, y.length),
                render_element(
                    "g", self.draw_bins(x, y), hit_area, stroke_width=2, class_="histogram"
                ),
            )
        )

    def draw_y_axes(self, y: Scale, width: float) -> str:
        """The axis of the proportions on `y`, and that of the counts, which starts hidden."""
        title = "share of its own class" if self.class_count > 1 else "share of the rows"
        count_limit = y.high / self.max_height * max(1, *map(max, self.counts))
        shares = draw_y_axis(Scale(0, 100 * y.high, y.length, title), width, "%")
        counts = draw_y_axis(Scale(0, count_limit, y.length, "rows", is_integer=True), width)
        return render_element("g", shares) + render_element(
            "g", counts, class_="counts", display="none"
        )

    def draw_bins(self, x: Scale, y: Scale) -> str:
        """All the translucent fills, then all the outlines, so that no class hides another."""
        left, *rights = (format_pixel(min(max(0, x.to_pixel(e)), x.length)) for e in self.edges)
        bottom = format_pixel(y.length)
        fills = outlines = ""
        for style, proportions in self.proportions.items():
            d = f"M{left} {bottom}"
            for proportion, right in zip(proportions, rights):
                d += f"V{format_pixel(y.to_y_pixel(proportion))}H{right}"
            draw_path = partial(render_element, "path", d=f"{d}V{bottom}", class_=style.css_class)
            fills += draw_path(fill=style.color)
            outlines += draw_path(stroke=style.color, stroke_dasharray=style.dash)
        opacity = max(0.05, 0.5 / sqrt(self.class_count) - 0.05)
        fills = render_element("g", fills, fill_opacity=f"{opacity:.2f}")
        outlines = render_element("g", outlines, fill="none")
        return render_element("g", fills, outlines, data_histogram=self.series.name)

    def format_notes(self) -> str:
        """What the bars do not show: clipped outliers and missing values."""
        series = self.series
        notes = ""
        low, high = series.extent
        if low < self.edges[0] or high > self.edges[-1] + (high - low) * 1e-9:
            notes += (
                f" The end bins also hold {format_count(count_clipped_values(series), 'outlier')}:"
                f" the values run from {format_number(low)} to {format_number(high)}."
            )
        if missing_count := sum(map(len, series.groups)) - series.count:
            notes += f" Left out for a missing value: {format_count(missing_count, 'row')}."
        return notes


def _add_switch(body: str) -> str:
    return translate(MARGIN, 0, SWITCH) + translate(0, SWITCH_HEIGHT, body)


def _select_edges(series: GroupedSeries, bins: int | None) -> Vector:
    low, high = series.extent if bins else compute_axis_range(series)
    is_small = 0 < high - low < 10 * DEFAULT_BIN_COUNT and abs(high) < 1e15
    if not bins and is_small and is_integer_valued(series):
        # Center the bins on the integers, or some bins would span more integers than others.
        integer_count = high - low + 1
        step = ceil(integer_count / (1.5 * DEFAULT_BIN_COUNT))
        return [low - 0.5 + step * i for i in range(ceil(integer_count / step) + 1)]
    # One more bin makes the count odd, which centers a constant in the middle bin.
    return compute_bin_edges(*pad_range(low, high, 0), bins or DEFAULT_BIN_COUNT + (low == high))


def _format_heading(series: GroupedSeries, is_most_homogeneous: bool) -> tuple[str, str]:
    """The title and subtitle of the view of `series`."""
    name = series.name
    if series.is_constant:
        title = f"{name} is {format_number(series.extent[0])} in every row"
        return title, "A constant feature carries no information."
    ks = series.max_ks_distance
    if isnan(ks):
        q1, q3 = (format_number(quantile(series.samples[0], q)) for q in (0.25, 0.75))
        return f"{name}: half of the values lie from {q1} to {q3}", f"{series.count:,} values."
    if is_most_homogeneous and ks < HOMOGENEOUS_KS:
        title = f"{name} is the most homogeneous across the classes"
    elif is_most_homogeneous:
        title = f"No numeric feature is homogeneous across the classes; {name} is nearest"
    elif ks < HOMOGENEOUS_KS:
        title = f"{name} differs little between the classes"
    elif ks < 0.7:
        title = f"{name} differs between the classes"
    else:
        title = f"{name} differs sharply between the classes"
    subtitle = f"Largest KS distance between two classes: {ks:.4f} (0: identical, 1: no overlap)."
    return title, subtitle


def _draw_overview(histograms: dict[str, Histogram], names: Sequence[str], frame: Frame) -> str:
    """Small multiples. Each links to its feature's view, and `names` is the order of the views."""
    column_count = ceil(sqrt(len(histograms) * (0.6 if frame.is_narrow else 1.5)))
    row_count = ceil(len(histograms) / column_count)
    width = (frame.content_width + 8) / column_count
    height = (frame.plot_height + BOTTOM_MARGIN - SWITCH_HEIGHT) / row_count
    max_lines = 2 if height > 90 else 1
    top = 14 * max_lines + 4
    panels = ""
    for i, (name, histogram) in enumerate(histograms.items()):
        x = Scale(*pad_range(histogram.edges[0], histogram.edges[-1]), width - 8)
        y = Scale(0, 1.05 * histogram.max_height, height - top - 10)
        row, column = divmod(i, column_count)
        panels += translate(
            MARGIN + column * width,
            row * height,
            render_element("rect", width=x.length, height=height - 8, rx=4, fill=PANEL_COLOR),
            draw_text(x.length / 2, 14, name, 11, "middle", x.length - 4, max_lines),
            translate(0, top, histogram.draw_bins(x, y)),
            data_go=names.index(name),
            cursor="pointer",
        )
    return _add_switch(panels)
