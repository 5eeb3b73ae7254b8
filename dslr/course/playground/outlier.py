"""The demo of lesson 2: an outlier changes the mean, but not the median."""

from __future__ import annotations

from dslr.charts.panel import PANEL_SIZE, Panel
from dslr.charts.scales import compute_ticks, pad_range
from dslr.charts.svg import draw_text
from dslr.course.playground.demo import CLASS_STYLES, Control, Demo, Figures, render_layer
from dslr.course.playground.formatting import format_significant
from dslr.course.playground.samples import Sample
from dslr.maths.stats import mean, quantile, std
from dslr.maths.vectors import subsample_evenly

VALUE_COUNT = 7
MAX_OFFSET = 6  # how far the largest value can move, in multiples of the feature's range


class OutlierDemo(Demo):
    """A few values of one feature, of which the largest is variable."""

    name = "outlier"
    title = "Drag an outlier"
    lesson_number = 2
    question = "What does one outlier do to the mean, and to the median?"
    suggestion = (
        "Drag the largest value as far as it goes, as a typo might. The mean follows it, because "
        "every value is in the sum. The median stays, because it depends only on which value is "
        "in the middle."
    )

    def __init__(self, sample: Sample) -> None:
        xs, _ = sample.get_columns()
        *self.fixed_values, largest = subsample_evenly(sorted(xs), VALUE_COUNT)
        smallest = self.fixed_values[0]
        _, limit = pad_range(smallest, largest, MAX_OFFSET)
        outliers = [largest, *map(float, compute_ticks(largest, limit, 30)[1:])]
        self.controls = [Control("outlier", "The largest value", outliers, largest)]
        self.means = {x: mean([*self.fixed_values, x]) for x in outliers}
        self.medians = {x: quantile([*self.fixed_values, x], 0.5) for x in outliers}

        x_range = pad_range(smallest, limit)
        y_range = pad_range(smallest, max(*self.means.values(), *self.medians.values()))
        self.dot_plot = Panel(sample.feature_names[0], x_range, "", (0, len(self.fixed_values) + 4))
        self.line_plot = Panel("the largest value", x_range, "mean and median", y_range)

    def draw_figures(self) -> Figures:
        dot_plot, line_plot = self.dot_plot, self.line_plot
        svg = dot_plot.render_frame(
            "The values, with their mean and their median",
            dot_plot.draw_axes(has_y_axis=False),
            dot_plot.draw_markers(
                [(x, i) for i, x in enumerate(self.fixed_values, 1)], CLASS_STYLES[0]
            ),
            render_layer(self.controls, self.draw_statistics),
        )
        yield svg, f"A few values of {dot_plot.x.title}, with the smallest lowest."
        svg = line_plot.render(
            "The mean and the median, as the largest value grows",
            line_plot.draw_lines(self.means.items(), class_="solid-line"),
            line_plot.draw_lines(self.medians.items(), class_="dotted-line"),
            render_layer(
                self.controls,
                lambda x: (
                    line_plot.draw_point(x, self.means[x])
                    + line_plot.draw_point(x, self.medians[x])
                ),
                class_="current-point",
            ),
        )
        yield svg, "The solid line is the mean. The dotted one is the median."

    def draw_statistics(self, outlier: float) -> str:
        return (
            self.draw_vertical_line("median", self.medians[outlier], 0, "dotted-line")
            + self.draw_vertical_line("mean", self.means[outlier], 20, "solid-line")
            + self.dot_plot.draw_point(outlier, len(self.fixed_values) + 1, class_="current-point")
        )

    def draw_vertical_line(self, label: str, x: float, top: int, class_: str) -> str:
        """Draw a labeled line at `x`, which ends `top` pixels below the top of the plot."""
        left, _ = self.dot_plot.to_pixels(x, 0)
        line = f'<path d="M{left} {PANEL_SIZE} {left} {top}" class="{class_}"/>'
        return line + draw_text(left + 5, top + 13, label, 14)

    def format_formula(self, outlier: float) -> str:
        values = [*self.fixed_values, outlier]
        return (
            f"<p>mean = sum / count = {format_significant(sum(values))} / {len(values)} = "
            f"{format_significant(mean(values))}</p>"
            f"<p>standard deviation = {format_significant(std(values))}</p>"
        )

    def format_readout(self, outlier: float) -> str:
        values = [*self.fixed_values, outlier]
        below_count = sum(x < mean(values) for x in values)
        return (
            f"<p>mean {format_significant(mean(values))}, "
            f"median {format_significant(self.medians[outlier])}</p>"
            f"<p>The mean is above {below_count} of the {len(values)} values.</p>"
        )
