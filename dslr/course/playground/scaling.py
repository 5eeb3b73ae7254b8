"""The demo of lesson 4: a change of unit distorts the data, unless the features are scaled."""

from __future__ import annotations

from dslr.charts.panel import Panel
from dslr.charts.scales import pad_range
from dslr.course.playground.demo import Control, Demo, Figures, render_layer
from dslr.course.playground.formatting import format_scaling, format_significant
from dslr.course.playground.plots import draw_scatter
from dslr.course.playground.samples import Sample
from dslr.formatting import escape_html
from dslr.learn.scaling import UNSCALED, Scaling, fit_scaling
from dslr.maths.stats import std
from dslr.maths.vectors import Vector

FACTORS = [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0]
MAX_STD_RATIO = 2  # features whose standard deviations are this close can share a learning rate


class ScalingDemo(Demo):
    """Two features, of which the first is multiplied by a factor before both are scaled."""

    name = "scaling"
    title = "Scale the features"
    lesson_number = 4
    suggestion = (
        "Multiply the first feature, as a change from meters to centimeters would. Go to each end "
        "of the slider, and watch the points flatten. Then choose standard scaling and do it "
        "again: the unit cancels, and nothing moves."
    )
    controls = (
        Control("scale", "Scaling", ["none", "standard", "minmax"], "none", "menu"),
        Control("unit", "First feature times", FACTORS, 10.0),
    )

    def __init__(self, sample: Sample) -> None:
        self.class_names = sample.class_names
        self.x_name, self.y_name = sample.feature_names
        self.xs, self.ys, self.labels = sample.get_columns()
        self.question = f"Should it matter in what unit {self.x_name} is measured?"

    def scale_features(self, method: str, factor: float) -> tuple[list[Scaling], list[Vector]]:
        """Return the scaling of each feature, and its scaled values."""
        columns = [[factor * x for x in self.xs], self.ys]
        scalings = [
            UNSCALED if method == "none" else fit_scaling(column, method) for column in columns
        ]
        return scalings, list(map(Scaling.apply, scalings, columns))

    def draw_figures(self) -> Figures:
        yield (
            render_layer(self.controls, self.draw_scaled_features, "div"),
            "The model's input. It knows no units, so both axes have the same range.",
        )
        x_range, y_range = (pad_range(min(column), max(column)) for column in (self.xs, self.ys))
        panel = Panel(self.x_name, x_range, self.y_name, y_range)
        yield (
            panel.render("The raw features", draw_scatter(panel, self.xs, self.ys, self.labels, 6)),
            "The table's own values. A chart gives each axis its own range, which hides any "
            "difference in scale.",
        )

    def draw_scaled_features(self, method: str, factor: float) -> str:
        _, (xs, ys) = self.scale_features(method, factor)
        axis_range = pad_range(min(*xs, *ys), max(*xs, *ys))
        panel = Panel(f"x₁, from {self.x_name}", axis_range, f"x₂, from {self.y_name}", axis_range)
        return panel.render(
            "The features, on equal axes", draw_scatter(panel, xs, ys, self.labels, 6)
        )

    def format_formula(self, method: str, factor: float) -> str:
        (x_scaling, y_scaling), _ = self.scale_features(method, factor)
        return (
            f"<p>x<sub>1</sub> = {format_scaling(f'{factor:g} · {self.x_name}', x_scaling)}</p>"
            f"<p>x<sub>2</sub> = {format_scaling(self.y_name, y_scaling)}</p>"
        )

    def format_readout(self, method: str, factor: float) -> str:
        _, columns = self.scale_features(method, factor)
        x_std, y_std = stds = [std(column, sample=False) for column in columns]
        conclusion = "They are similar, so one learning rate suits both weights."
        if max(stds) > MAX_STD_RATIO * min(stds):
            name = escape_html(self.x_name if x_std > y_std else self.y_name)
            conclusion = f"{name} varies more, so its weight needs a smaller learning rate."
        return (
            f"<p>standard deviations {format_significant(x_std)} and {format_significant(y_std)}"
            f"</p><p>{conclusion}</p>"
        )
