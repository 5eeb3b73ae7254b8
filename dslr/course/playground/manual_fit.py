"""The demo of lesson 5: choose a sigmoid's weight and intercept, and see each row's log loss."""

from __future__ import annotations

from dslr.charts.panel import Panel
from dslr.charts.scales import compute_ticks, pad_range
from dslr.course.playground.demo import CLASS_STYLES, Control, Demo, Figures, render_layer
from dslr.course.playground.formatting import format_addend, format_number, format_scaling
from dslr.course.playground.plots import draw_level, draw_scatter
from dslr.course.playground.samples import LESSON_SAMPLE, Sample
from dslr.learn.cost import Cost, Point
from dslr.learn.losses import sigmoid_loss
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.learn.optimizers.minimize import minimize
from dslr.learn.optimizers.newton import newton
from dslr.learn.scaling import UNSCALED, Scaling, fit_scaling
from dslr.maths.activations import sigmoid
from dslr.maths.matrix import Matrix

# The logits at the vertices of the polyline that approximates a sigmoid
VERTEX_LOGITS = [-8, -6, -5, *(i * 0.3 for i in range(-14, 15)), 5, 6, 8]
MAX_PLOTTED_LOSS = 4
COST_TOLERANCE = 0.005  # a cost this close to the minimum counts as the minimum


class UnivariateDemo(Demo):
    """The base class of the demos that fit p = sigmoid(b + w·x) to one feature."""

    def __init__(self, sample: Sample) -> None:
        self.class_names = sample.class_names
        self.xs, self.y = sample.get_columns()
        self.scaling = fit_scaling(self.xs)
        self.min_cost = self.find_minimum().cost
        self.x_range = pad_range(min(self.xs), max(self.xs), 0.05)
        y_name = f"probability of {self.class_names[1]}"
        self.panel = Panel(sample.feature_names[0], self.x_range, y_name, (-0.05, 1.05))
        self.scatter = draw_scatter(self.panel, self.xs, self.y, self.y)

    def build_cost(self, scaling: Scaling, l2: float = 0.0) -> Cost:
        return Cost(Matrix([[1.0] * len(self.y), scaling.apply(self.xs)]), self.y, sigmoid_loss, l2)

    def find_minimum(self, l2: float = 0.0) -> Point:
        """Minimize the cost on the standardized feature, by Newton's method."""
        J = self.build_cost(self.scaling, l2)
        return minimize(J, J.start(), newton, OptimizerConfig(0.0, epochs=100), epsilon=0.0).end

    def draw_sigmoid(self, b: float, w: float, scaling: Scaling) -> str:
        low, high = scaling.apply(self.x_range)
        vertices = ((logit - b) / w for logit in VERTEX_LOGITS if w)
        xs = sorted({low, high, *(x for x in vertices if low < x < high)})
        return self.panel.draw_lines(zip(scaling.invert(xs), (sigmoid(b + w * x) for x in xs)))


def build_slider(name: str, label: str, optimum: float, limit: int, default: float) -> Control:
    """Offer `optimum`, and round values from -`limit` to `limit`, extended to pass `optimum`."""
    steps = compute_ticks(min(-limit, 2 * optimum), max(limit, 2 * optimum), 4 * limit)
    values = sorted({default, round(optimum, 3) + 0.0, *map(float, steps)})
    return Control(name, label, values, default)


class ManualFitDemo(UnivariateDemo):
    """The sigmoid and its losses, at every weight and intercept on the sliders."""

    name = "hand"
    title = "Fit it by hand"
    lesson_number = 5
    suggestion = (
        "Get the cost as near to the minimum as you can. Then move the weight to each end of its "
        "slider: a row that is confidently wrong costs far more than one that is confidently "
        "right saves."
    )

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        if sample is LESSON_SAMPLE:
            self.scaling = UNSCALED  # lesson 5 fits the hours as they are
        negative, positive = self.class_names
        self.question = f"Which weight and intercept best tell {positive} from {negative}?"
        # For linearly separable classes the optimal weight is infinite. An L2 penalty bounds it.
        optimal_b, optimal_w = self.find_minimum(l2=1e-5).theta
        weight = build_slider("w", "Weight w", optimal_w, limit=6, default=0.5)
        intercept = build_slider("b", "Intercept b", optimal_b, limit=4, default=1.0)
        self.controls = (weight, intercept)
        J = self.build_cost(self.scaling)
        self.points = {(w, b): J.evaluate([b, w]) for w in weight.values for b in intercept.values}
        y_range = (0, MAX_PLOTTED_LOSS)
        self.loss_panel = Panel(self.panel.x.title, self.x_range, "log loss of each row", y_range)

    def draw_figures(self) -> Figures:
        svg = self.panel.render(
            "A sigmoid over the rows",
            render_layer(self.controls, self.draw_residuals, class_="thin-line"),
            render_layer(
                self.controls, lambda w, b: self.draw_sigmoid(b, w, self.scaling), class_="curve"
            ),
            self.scatter,
        )
        yield svg, "Each thin line is a residual: how far a row's probability is from its label."
        yield (
            self.loss_panel.render(
                "Each row's log loss",
                render_layer(self.controls, self.draw_losses, class_="loss-bars"),
                draw_level(self.loss_panel, self.min_cost, "dotted-line"),
            ),
            "The solid line is the mean loss, and the dotted one its minimum. Bars stop at "
            f"{MAX_PLOTTED_LOSS}.",
        )

    def draw_residuals(self, w: float, b: float) -> str:
        rows = zip(self.xs, self.y, self.points[w, b].logits[0])
        return self.panel.draw_lines(*([(x, y), (x, sigmoid(logit))] for x, y, logit in rows))

    def draw_losses(self, w: float, b: float) -> str:
        point = self.points[w, b]
        losses, _ = sigmoid_loss(point.logits, self.y)
        bars = "".join(
            self.loss_panel.draw_lines(
                *([(x, 0), (x, loss)] for x, y, loss in zip(self.xs, self.y, losses) if y == k),
                stroke=CLASS_STYLES[k].color,
            )
            for k in (0, 1)
        )
        return bars + draw_level(self.loss_panel, point.cost, "solid-line")

    def format_formula(self, w: float, b: float) -> str:
        return (
            f"<p>x = {format_scaling(self.panel.x.title, self.scaling)}</p>"
            f"<p>p = sigmoid(b + w·x) = sigmoid({format_number(b, 2)}{format_addend(w)}·x)</p>"
            f"<p>cost J = the mean log loss = {format_number(self.points[w, b].cost, 4)}</p>"
        )

    def format_readout(self, w: float, b: float) -> str:
        cost = self.points[w, b].cost
        if cost < self.min_cost + COST_TOLERANCE:
            conclusion = "Very close"
        elif cost > self.points[0, 0].cost + COST_TOLERANCE:
            conclusion = "Worse than always predicting 50%"
        else:
            conclusion = "It can go lower"
        return (
            f"<p>cost {format_number(cost)}</p>"
            f"<p>{conclusion}: the minimum is {self.min_cost:.3f}.</p>"
        )
