"""The demo of lesson 7: four binary classifiers, of which the one with the largest logit wins."""

from __future__ import annotations

from itertools import islice
from random import Random

from dslr.charts.contours import make_grid
from dslr.charts.panel import Panel
from dslr.charts.scales import pad_range
from dslr.course.playground.demo import CLASS_STYLES, Control, Demo, Figures, render_layer
from dslr.course.playground.formatting import format_addend, format_number
from dslr.course.playground.plots import draw_region, draw_scatter
from dslr.learn.one_vs_all import build_one_vs_all_costs, select_argmax
from dslr.learn.optimizers import OPTIMIZERS
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.maths.matrix import Matrix
from dslr.maths.vectors import Vector, subtract

FRUITS = ["lime", "plum", "melon", "quince"]
MEAN_SIZES = [-1.1, -0.8, 1.3, 0.5]
MEAN_SWEETNESS = [-0.9, 1.0, 0.8, -0.7]
ROWS_PER_CLASS = 20
GRID_SIZE = 25  # points along each axis
LEARNING_RATE = 1.0

EPOCH = Control("round", "Epoch", [1, 2, 3, 5, 8, 12, 20, 30, 50, 100], 100, "player")


class OneVsAllDemo(Demo):
    """One classifier for each invented fruit, at each epoch of gradient descent."""

    name = "classes"
    title = "Classify with one-vs-all"
    lesson_number = 7
    question = "How do four binary classifiers make one choice among four classes?"
    suggestion = (
        "Choose each classifier in turn, and find a point where two of them say yes, or none. "
        "Then see which class is predicted there. Press Play: the decision boundaries move, but "
        "each stays straight."
    )
    controls = (Control("class", "Classifier", FRUITS, "lime", "menu"), EPOCH)
    class_names = FRUITS

    def __init__(self) -> None:
        random = Random(0)
        self.y = [k for k in range(len(FRUITS)) for _ in range(ROWS_PER_CLASS)]
        size = [random.gauss(MEAN_SIZES[k], 0.5) for k in self.y]
        sweetness = [random.gauss(MEAN_SWEETNESS[k], 0.5) for k in self.y]
        self.X = Matrix([[1.0] * len(self.y), size, sweetness])
        runs = [
            islice(
                OPTIMIZERS["batch"].steps(J, J.evaluate(J.start()), OptimizerConfig(LEARNING_RATE)),
                EPOCH.default,
            )
            for J in build_one_vs_all_costs(self.X, self.y, len(FRUITS))
        ]
        self.thetas = {  # by epoch: the parameters of each classifier
            epoch: [point.theta for point in points] for epoch, points in enumerate(zip(*runs), 1)
        }

        x_range = pad_range(min(size), max(size))
        y_range = pad_range(min(sweetness), max(sweetness))
        self.panel = Panel("size", x_range, "sweetness", y_range)
        self.scatter = draw_scatter(self.panel, size, sweetness, self.y)
        self.grid = Matrix([[1.0] * GRID_SIZE**2, *make_grid(*x_range, *y_range, GRID_SIZE)])

    def draw_figures(self) -> Figures:
        region = render_layer(self.controls, self.draw_binary_region, class_="regions")
        yield (
            self.panel.render("One class against the rest", region, self.scatter),
            "The chosen classifier says yes in the shaded region. The fruit is invented, and its "
            "features are already scaled.",
        )
        regions = render_layer([EPOCH], self.draw_argmax_regions, class_="regions")
        svg = self.panel.render("The decision region of each class", regions, self.scatter)
        yield svg, "Each point goes to the class whose logit is the largest there."

    def draw_binary_region(self, fruit: str, epoch: int) -> str:
        k = FRUITS.index(fruit)
        return _draw_class_region(k, self.grid.multiply_vector(self.thetas[epoch][k]))

    def draw_argmax_regions(self, epoch: int) -> str:
        """A class is predicted where its logit exceeds the largest of the other logits."""
        Z = [self.grid.multiply_vector(theta) for theta in self.thetas[epoch]]
        return "".join(
            _draw_class_region(k, subtract(logits, list(map(max, *Z[:k], *Z[k + 1 :]))))
            for k, logits in enumerate(Z)
        )

    def format_formula(self, _fruit: str, epoch: int) -> str:
        return "".join(
            f"<p>z<sub>{fruit}</sub> = {format_number(b, 2)}{format_addend(w1)}·size"
            f"{format_addend(w2)}·sweetness</p>"
            for fruit, (b, w1, w2) in zip(FRUITS, self.thetas[epoch])
        )

    def format_readout(self, _fruit: str, epoch: int) -> str:
        Z = [self.X.multiply_vector(theta) for theta in self.thetas[epoch]]
        correct_count = sum(k == y for k, y in zip(select_argmax(Z), self.y))
        ambiguous_count = sum(sum(z > 0 for z in logits) != 1 for logits in zip(*Z))
        return (
            f"<p>correct on <b>{correct_count}</b> of {len(self.y)} rows</p>"
            f"<p>Of all {len(self.y)} rows, {ambiguous_count} get a yes from several classifiers "
            "or from none. The largest logit still wins.</p>"
        )


def _draw_class_region(class_index: int, margins: Vector) -> str:
    return draw_region(margins, GRID_SIZE, fill=CLASS_STYLES[class_index].color, class_="boundary")
