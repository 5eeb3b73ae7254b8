"""Rows as markers on a square grid, for any two features.

The grid is divided into cells. A row that is alone in its cell gets a marker at its position. The
rows that share a cell get one box, whose area grows with their count and is divided among the
classes in proportion. (Those of a single class get its marker, with about the same area, so that
color is not the only cue.) So there is no overplotting, and no row is left out.
"""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, compress, count, repeat
from math import floor, inf, sqrt
from operator import add, sub
from typing import NamedTuple

from dslr.analysis.explore import Exploration
from dslr.charts.chart import build_class_legend
from dslr.charts.scales import (
    Scale,
    compute_axis_range,
    count_clipped_values,
    is_integer_valued,
    pad_range,
)
from dslr.charts.svg import draw_markers, format_pixel, render_element
from dslr.charts.theme import MUTED, Style, assign_styles
from dslr.errors import format_count
from dslr.maths.grouped_series import GroupedSeries
from dslr.maths.vectors import take

GRID_SIZE = 600  # in grid units, along each axis
STRIP_WIDTH = 24  # of the strip at each end of an axis, which holds the clipped outliers
STRIP_CENTERS = STRIP_WIDTH // 2, GRID_SIZE - STRIP_WIDTH // 2
BIN_COUNT = 40  # along each axis
BIN_WIDTH = GRID_SIZE // BIN_COUNT
MAX_BOX_WIDTH = 44  # so that a box stays inside the plot
MISSING_POSITION = -(10**6) * BIN_WIDTH  # makes the cell index of a missing value negative
MAX_NAMED_ROWS = 2  # the tooltip of a box names a class's rows if there are no more than this
MARKER_SIZES = ((100, 12), (1000, 8), (10_000, 6), (inf, 4))  # below each row count


def build_point_cloud(data: Exploration, names: Sequence[str]) -> PointCloud:
    """The columns `names` of `data`, which may include a continuous target."""
    series = dict(data.series)
    if target := data.continuous_target:
        series[data.target_name] = GroupedSeries(data.target_name, target, data.groups.values())
    return PointCloud(
        [series[name] for name in names], data.groups, data.table.describe_rows, data.target_name
    )


class PointCloud:
    """The rows of one chart. `classes` has the row indices of each class.

    `describe_rows` names rows for the tooltips, and is called only for the rows that they name.
    """

    def __init__(
        self,
        series: Sequence[GroupedSeries],
        classes: Mapping[str, Sequence[int]],
        describe_rows: Callable[[Sequence[int]], list[str]],
        legend_title: str = "",
    ) -> None:
        self.series = {feature.name: feature for feature in series}
        self.axes = {feature.name: BinnedAxis(feature) for feature in series}
        self.classes = classes
        self.describe_rows = describe_rows
        self.row_count = sum(map(len, classes.values()))
        self.styles = assign_styles(classes)
        self.legend = build_class_legend(classes, legend_title)._replace(has_markers=True)
        self._cells: dict[tuple[str, str], Cells] = {}

    def get_scale(self, feature: str, length: float) -> Scale:
        return self.axes[feature].scale._replace(length=length)

    def get_cells(self, x: str, y: str) -> Cells:
        if (x, y) not in self._cells:
            self._cells[x, y] = _assign_cells(self.axes[x], self.axes[y])
        return self._cells[x, y]

    def draw(self, x: str, y: str) -> str:
        """The markers and boxes of the features `x` and `y`, in grid units."""
        x_axis = self.axes[x]
        y_axis = self.axes[y]
        cells = self.get_cells(x, y)
        size = next(size for limit, size in MARKER_SIZES if self.row_count < limit)
        boxes = _draw_boxes(cells, x_axis, y_axis, self.styles, size**2)
        svg = _draw_outlier_strips(x_axis, y_axis)
        for style, singletons, xs, ys, slices in zip(
            self.styles, cells.singletons, x_axis.positions, y_axis.positions, boxes
        ):
            # Sorting shortens the relative moves in the path.
            markers = draw_markers(
                style, size, sorted((xs[i], GRID_SIZE - ys[i]) for i in singletons)
            )
            svg += render_element(
                "g", slices, markers, fill="none", stroke=style.color, class_=style.css_class
            )
        return svg

    def draw_hit_area(self, x: str, y: str, side: float) -> str:
        """An invisible square that tells the script which features are under the pointer."""
        return render_element(
            "rect",
            fill="none",
            pointer_events="all",
            data_plot=self._format_key(x, y),
            width=GRID_SIZE,
            height=GRID_SIZE,
            transform=format_grid_transform(side),
        )

    def format_notes(self, *pairs: tuple[str, str]) -> str:
        """Notes on the boxes, missing values and clipped outliers in the plots of `pairs`."""
        totals = [self.get_cells(*pair).totals.values() for pair in pairs]
        notes = []
        if (largest := max(chain([1], *totals))) > 1:
            shape = "a marker, or a box divided by class" if len(self.styles) > 1 else "a box"
            notes.append(f"Nearby rows share {shape}. The largest holds {largest:,}.")
        if missing_count := self.row_count - min(map(sum, totals), default=self.row_count):
            prefix = "up to " if len(pairs) > 1 else ""
            notes.append(
                f"Left out for a missing value: {prefix}{format_count(missing_count, 'row')}."
            )
        if clipped := sum(self.axes[name].clipped_count for name in set(chain(*pairs))):
            notes.append(
                f"The shaded strips hold {format_count(clipped, 'value')} beyond the axes."
            )
        return " ".join(notes)

    def serialize_rows(self) -> str:
        """JSON for points.js: the counts in each box, and the rows that any plot names."""
        by_class = zip(*(cells.named for cells in self._cells.values()))
        marked = [sorted(set(chain(*named))) for named in by_class]
        rows = list(chain(*map(take, self.classes.values(), marked)))
        features = [
            {
                "name": name[:40],
                "positions": list(chain(*map(take, axis.positions, marked))),
                "values": _format_values(take(self.series[name].values, rows)),
                "centers": axis.centers,
                "ranges": {index: _format_values(ends) for index, ends in axis.ranges.items()},
            }
            for name, axis in self.axes.items()
        ]
        boxes = {
            self._format_key(*pair): [(list(box), list(box.values())) for box in cells.boxes]
            for pair, cells in self._cells.items()
        }
        payload = {
            "gridSize": GRID_SIZE,
            "binWidth": BIN_WIDTH,
            "maxNamedRows": MAX_NAMED_ROWS,
            "target": self.legend.title[:20],
            "classes": [label[:30] for label in self.classes],
            "rowClasses": [k for k, indices in enumerate(marked) for _ in indices],
            "rowNames": self.describe_rows(rows),
            "features": features,
            "boxes": boxes,
        }
        return json.dumps(payload, separators=(",", ":"))

    def _format_key(self, x: str, y: str) -> str:
        """The indices of two features, by which points.js identifies their plot."""
        names = list(self.series)
        return f"{names.index(x)} {names.index(y)}"


class BinnedAxis:
    """One feature along a side of the grid. A bin is a row or a column of cells."""

    def __init__(self, series: GroupedSeries) -> None:
        self.unclipped_range = left, right = compute_axis_range(series)
        lowest, highest = series.extent
        self.has_strips = lowest < left, highest > right
        self.clipped_count = count_clipped_values(series)
        low, _ = pad_range(left, right, 0.1 if lowest < left else 0.04)
        _, high = pad_range(left, right, 0.1 if highest > right else 0.04)
        self.scale = Scale(low, high, GRID_SIZE, series.name, is_integer_valued(series))

        factor = GRID_SIZE / (high - low)
        positions = {
            x: floor((x - low) * factor + 0.5) if left <= x <= right else STRIP_CENTERS[x > right]
            for x in sorted(chain(*(table.distinct_values for table in series.frequency_tables)))
        }
        # For each class: its rows' positions, their bins, and the first cell index of those bins
        self.positions = [
            list(map(positions.get, take(series.values, rows), repeat(MISSING_POSITION)))
            for rows in series.groups
        ]
        self.bins = [[position // BIN_WIDTH for position in group] for group in self.positions]
        self.cell_offsets = [[index * BIN_COUNT for index in group] for group in self.bins]

        # The smallest and largest value in each bin, and the position midway between them
        bins = [position // BIN_WIDTH for position in positions.values()]
        minima = dict(zip(reversed(bins), reversed(positions)))
        self.ranges = {i: (minima[i], x) for i, x in dict(zip(bins, positions)).items()}
        self.centers = {i: (positions[a] + positions[b]) // 2 for i, (a, b) in self.ranges.items()}
        # Where the values are far apart, as integers can be, a box may be wider than its cell.
        centers = list(self.centers.values())
        spacing = min([MAX_BOX_WIDTH, *map(sub, centers[1:], centers)])
        self.max_box_width = max(BIN_WIDTH, spacing) - 1


class Cells(NamedTuple):
    """The rows of two features by cell. A cell's index is column · BIN_COUNT + row."""

    singletons: list[list[int]]  # for each class, the indices in it of rows alone in their cell
    boxes: list[dict[int, int]]  # for each class, its row count in each shared cell
    totals: dict[int, int]  # the row count of each cell, over all classes
    named: list[list[int]]  # like `singletons`, with up to MAX_NAMED_ROWS of the class in the cell


def format_grid_transform(side: float) -> str:
    """The SVG transform that scales the grid to `side` pixels."""
    return f"scale({side / GRID_SIZE:.5g})"


def _assign_cells(x_axis: BinnedAxis, y_axis: BinnedAxis) -> Cells:
    by_class = [list(map(add, *terms)) for terms in zip(x_axis.cell_offsets, y_axis.bins)]
    class_counts = [
        {cell: n for cell, n in Counter(cells).items() if cell >= 0} for cells in by_class
    ]
    totals: Counter[int] = Counter()
    for counts in class_counts:
        totals.update(counts)
    result = Cells([], [], totals, [])
    for cells, counts in zip(by_class, class_counts):
        sparse = {cell for cell, n in counts.items() if n <= MAX_NAMED_ROWS}
        named = list(compress(count(), map(sparse.__contains__, cells)))
        result.named.append(named)
        result.singletons.append([i for i in named if totals[cells[i]] == 1])
        result.boxes.append({cell: n for cell, n in counts.items() if totals[cell] > 1})
    return result


def _draw_boxes(
    cells: Cells, x_axis: BinnedAxis, y_axis: BinnedAxis, styles: Sequence[Style], marker_area: int
) -> Iterator[str]:
    """For each class, its slice of every box, drawn as a stroke as wide as the box."""
    totals = cells.totals
    short_side, long_side = sorted((x_axis.max_box_width, y_axis.max_box_width))
    # Each further row adds the area of a marker, or less if the largest box would not fit.
    free_area = short_side * long_side - marker_area
    area_per_row = min(marker_area, free_area / max([2, *totals.values()]))
    # The slices are stacked along the short side. Along the long side they would form stripes,
    # and the classes would seem to have different values.
    is_horizontal = x_axis.max_box_width == short_side

    @cache
    def compute_slice(start: int, row_count: int, total: int) -> tuple[int, int, int, str]:
        """The stroke width, the offset from the box's center to its edge, and the path data."""
        area = marker_area + area_per_row * (total - 1)
        width = min(long_side, round(max(sqrt(area), area / short_side)))
        length = area / width
        half = round(length / 2)
        skip = format_pixel(length * start / total)
        extent = format_pixel(max(0.1, length * row_count / total))
        if is_horizontal:
            return width, half, 0, f"m{skip} 0h{extent}" if start else f"h{extent}"
        return width, 0, half, f"m0 {skip}v{extent}" if start else f"v{extent}"

    drawn_counts = dict.fromkeys(totals, 0)
    for style, counts in zip(styles, cells.boxes):
        paths: dict[str, str] = defaultdict(str)  # by their attributes
        shape, _, cap, ratio = style.marker
        for cell, row_count in counts.items():
            width, dx, dy, stroke = compute_slice(drawn_counts[cell], row_count, totals[cell])
            x = x_axis.centers[cell // BIN_COUNT]
            y = GRID_SIZE - y_axis.centers[cell % BIN_COUNT]
            if row_count == totals[cell] and width <= short_side and len(styles) > 1:
                attributes = f'stroke-width="{width * ratio:.0f}" stroke-linecap="{cap}"'
                paths[attributes] += f"M{x} {y}{shape}"
            else:
                paths[f'stroke-width="{width}"'] += f"M{x - dx} {y - dy}{stroke}"
            drawn_counts[cell] += row_count
        yield "".join(f'<path {attributes} d="{d}"/>' for attributes, d in paths.items())


def _draw_outlier_strips(x_axis: BinnedAxis, y_axis: BinnedAxis) -> str:
    far = GRID_SIZE - STRIP_WIDTH
    vertical = f"h{STRIP_WIDTH}v{GRID_SIZE}h-{STRIP_WIDTH}z"
    horizontal = f"h{GRID_SIZE}v{STRIP_WIDTH}h-{GRID_SIZE}z"
    strips = f"M0 0{vertical}", f"M{far} 0{vertical}", f"M0 {far}{horizontal}", f"M0 0{horizontal}"
    d = "".join(compress(strips, x_axis.has_strips + y_axis.has_strips))
    return render_element("path", d=d, fill=MUTED, fill_opacity="0.18") if d else ""


def _format_values(values: Sequence[float]) -> str:
    """Comma-separated: six significant digits, integers in full, and missing values empty."""
    return ",".join([f"{x:.6g}" if x % 1 else f"{x:.15g}" for x in values]).replace("nan", "")
