"""The demo of lesson 6: the path of gradient descent on a contour plot of the cost."""

from __future__ import annotations

from itertools import islice, product
from typing import Any

from dslr.charts.contours import make_grid
from dslr.charts.panel import Panel
from dslr.course.playground.demo import Control, Figures, render_layer
from dslr.course.playground.formatting import format_number
from dslr.course.playground.manual_fit import COST_TOLERANCE, UnivariateDemo
from dslr.course.playground.plots import draw_level, draw_region
from dslr.course.playground.samples import Sample
from dslr.learn.cost import Point
from dslr.learn.optimizers import OPTIMIZERS
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.learn.scaling import UNSCALED
from dslr.maths.stats import mean
from dslr.maths.vectors import Vector, subtract

EPOCH_COUNT = 30
# Where the classes hardly overlap, even 100 converges. The last rate diverges there too.
LEARNING_RATES = [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 10000.0]
GRID_SIZE = 55  # points along each axis of the contour plot
# The cost on each contour line, less the lowest cost on the grid
CONTOUR_LEVELS = (0.004, 0.015, 0.04, 0.08, 0.15, 0.25, 0.4, 0.65, 1.0, 1.6, 2.6, 4.2)
UPDATE_RULES = {
    "batch": "θ ← θ − learning rate · gradient, once in each epoch",
    "stochastic": "θ ← θ − learning rate · one row's gradient, for each row in turn",
    "momentum": "v ← gradient + 0.9·v, then θ ← θ − learning rate · v",
}

SCALING = Control("scaling", "Scaling", ["on", "off"], "on", "menu")
OPTIMIZER = Control("optimizer", "Optimizer", list(UPDATE_RULES), "batch", "menu")
EPOCH = Control("epoch", "Epoch", range(EPOCH_COUNT + 1), 12, "player")


def describe_convergence(costs: list[float], min_cost: float) -> str:
    """Describe a run from its `costs`: the initial one, and then one for each epoch."""
    max_rise = max(subtract(costs[1:], costs[:-1]))
    # Stochastic steps are noisy, so a change within COST_TOLERANCE counts as none.
    if costs[-1] > costs[0] + COST_TOLERANCE:
        return f"<b>diverges</b>: it began at {costs[0]:.3f}"
    if max(costs[-3:]) < min_cost + COST_TOLERANCE:  # one epoch could be passing through
        return "<b>converges</b>"
    if max_rise > COST_TOLERANCE:
        return f"<b>has not converged</b>: one epoch adds {format_number(max_rise)}"
    return "<b>has not converged</b> yet"


def build_contour_panel(theta: Vector, min_w_margin: float) -> Panel:
    """Choose axes that contain the origin and the optimum `theta`, with a margin."""
    b, w = theta
    b_margin = max(2.5, abs(b) / 2)
    w_margin = max(min_w_margin, abs(w) * 0.7)
    b_range = (min(0, b) - b_margin, max(0, b) + b_margin)
    w_range = (min(0, w) - w_margin, max(0, w) + w_margin)
    return Panel("intercept b", b_range, "weight w", w_range)


def build_cost_panel(max_cost: float) -> Panel:
    return Panel("epoch", (0, EPOCH_COUNT), "cost J", (0, 1.05 * max_cost))


def draw_epoch_line(epoch: int) -> str:
    return build_cost_panel(1).draw_lines([(epoch, 0), (epoch, 2)], class_="trajectory")


class GradientDescentDemo(UnivariateDemo):
    """One run of gradient descent for each scaling, optimizer and learning rate."""

    name = "downhill"
    title = "Run gradient descent"
    lesson_number = 6
    question = "How does gradient descent find the weight and the intercept on its own?"
    suggestion = (
        "Press Play. Raise the learning rate until the path jumps across the minimum, and then "
        "until the run diverges, which it may never do if no rows of the two classes overlap. "
        "Compare scaling on and off: where the contours are long and narrow, a learning rate is "
        "either too small along them or too large across them."
    )

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self.scalings = {"on": self.scaling, "off": UNSCALED}
        # Linearly separable classes have no finite optimum, so an L2 penalty locates the axes.
        theta = self.find_minimum(l2=0.01).theta
        self.contour_panels = {
            "on": build_contour_panel(theta, 1.5),
            "off": build_contour_panel(self.unscale_theta(theta), 0.3 / self.scaling.spread),
        }
        # Unscaled, the cost's curvature is at most L = mean(1 + x²) / 4, and a rate of 1/L is safe.
        safe_rate = 4 / mean([1 + x * x for x in self.xs])
        rates = sorted({min(LEARNING_RATES[0], float(f"{safe_rate:.1g}")), *LEARNING_RATES})
        self.controls = (SCALING, OPTIMIZER, Control("rate", "Learning rate", rates, 3.0), EPOCH)
        self.runs = {
            setting: self.run_optimizer(*setting)
            for setting in product(self.scalings, UPDATE_RULES, rates)
        }

    def unscale_theta(self, theta: Vector) -> Vector:
        """Convert the intercept and the weight of the standardized feature to its own units."""
        b, w = theta
        return b - w * self.scaling.center / self.scaling.spread, w / self.scaling.spread

    def run_optimizer(self, scaling: str, optimizer: str, rate: float) -> list[Point]:
        """Return the initial point, and the point after each epoch."""
        J = self.build_cost(self.scalings[scaling])
        start = J.evaluate(J.start())
        steps = OPTIMIZERS["sgd" if optimizer == "stochastic" else optimizer].steps
        return [start, *islice(steps(J, start, OptimizerConfig(rate)), EPOCH_COUNT)]

    def draw_figures(self) -> Figures:
        b, w = self.unscale_theta(self.find_minimum().theta)
        yield (
            self.panel.render_frame(
                "A contour plot of the cost, with the path of gradient descent",
                render_layer([SCALING], self.draw_contours),
                render_layer(self.controls, self.draw_step, class_="trajectory", cumulative=True),
                render_layer(self.controls, self.draw_point, class_="current-point"),
            ),
            "The stronger the color, the lower the cost. With scaling off, the lowest found is "
            f"{self.min_cost:.3f}, at b = {b:.4g} and w = {w:.4g}. A path that leaves the plot "
            "runs along its edge, and an arrowhead points to where it is.",
        )
        # Each run has its own cost axis, but all share the epoch axis.
        yield (
            self.panel.render_frame(
                "The cost by epoch",
                render_layer(self.controls[:-1], self.draw_cost_curve),
                render_layer([EPOCH], draw_epoch_line),
            ),
            "The cost by epoch. The dotted line is the minimum, and the vertical one this epoch.",
        )
        curve = render_layer(self.controls, self.draw_model, class_="curve")
        svg = self.panel.render("The sigmoid at this epoch", curve, self.scatter)
        yield svg, "The sigmoid for the weight and the intercept at this epoch."

    def draw_contours(self, scaling: str) -> str:
        J = self.build_cost(self.scalings[scaling])
        panel = self.contour_panels[scaling]
        grid = make_grid(panel.x.low, panel.x.high, panel.y.low, panel.y.high, GRID_SIZE)
        costs = [J.evaluate(theta).cost for theta in zip(*grid)]
        lowest_cost = min(costs)
        contours = "".join(
            draw_region([lowest_cost + level - cost for cost in costs], GRID_SIZE)
            for level in CONTOUR_LEVELS
        )
        return f'{panel.draw_axes()}<g class="contours">{contours}</g>'

    def get_costs(self, *setting: Any) -> list[float]:
        """The cost history for one `setting` of the scaling, the optimizer and the rate."""
        return [point.cost for point in self.runs[setting]]

    def draw_cost_curve(self, *setting: Any) -> str:
        costs = self.get_costs(*setting)
        panel = build_cost_panel(max(costs))
        curve = panel.draw_lines(enumerate(costs), class_="curve")
        return panel.draw_axes() + curve + draw_level(panel, self.min_cost, "dotted-line")

    def draw_step(self, scaling: str, optimizer: str, rate: float, epoch: int) -> str:
        points = self.runs[scaling, optimizer, rate][max(0, epoch - 1) : epoch + 1]
        return self.contour_panels[scaling].draw_lines((p.theta[0], p.theta[1]) for p in points)

    def draw_point(self, scaling: str, optimizer: str, rate: float, epoch: int) -> str:
        return self.contour_panels[scaling].draw_point(
            *self.runs[scaling, optimizer, rate][epoch].theta
        )

    def draw_model(self, scaling: str, optimizer: str, rate: float, epoch: int) -> str:
        b, w = self.runs[scaling, optimizer, rate][epoch].theta
        return self.draw_sigmoid(b, w, self.scalings[scaling])

    def format_formula(self, scaling: str, optimizer: str, rate: float, epoch: int) -> str:
        point = self.runs[scaling, optimizer, rate][epoch]
        b, w = map(format_number, point.theta)
        html = f"<p>b = {b}, w = {w}, cost J = {format_number(point.cost, 4)}"
        if optimizer == "batch":
            html += f"<p>next w = {w} − {rate:g} · ({format_number(point.gradient[1])})"
        return html

    def format_readout(self, scaling: str, optimizer: str, rate: float, epoch: int) -> str:
        point = self.runs[scaling, optimizer, rate][epoch]
        remark = "" if self.contour_panels[scaling].contains(*point.theta) else ", off the plot"
        return f"cost {format_number(point.cost)}{remark} (minimum {self.min_cost:.3f})"

    def format_convergence(self, *setting: Any) -> str:
        costs = self.get_costs(*setting)
        verdict = describe_convergence(costs, self.min_cost)
        return f"The run ends at {format_number(costs[-1])}, and {verdict}."

    # Text that does not depend on the epoch is in separate layers, so it is stored only once.

    def render_formula(self) -> str:
        return render_layer([OPTIMIZER], UPDATE_RULES.__getitem__, "p") + super().render_formula()

    def render_readout(self) -> str:
        convergence = render_layer(self.controls[:-1], self.format_convergence, "p")
        return super().render_readout() + convergence
