"""The demo of lesson 11: a hidden layer learns a nonlinear decision boundary."""

from __future__ import annotations

from dslr.analysis.trace import Trace, trace
from dslr.charts.panel import Panel
from dslr.course.playground.demo import Control, Demo, Figures, render_layer
from dslr.course.playground.formatting import format_addend, format_number
from dslr.course.playground.plots import DecisionPlot
from dslr.course.playground.samples import Sample
from dslr.learn.network import propagate_forward
from dslr.model_selection.scoring import score_outputs

EPOCH_COUNT = 40
UNIT_COUNT = Control("hidden", "Hidden units", [1, 2, 3, 6], 3)
EPOCH = Control("time", "Epoch", [*range(16), *range(16, 41, 3)], EPOCH_COUNT, "player")


def train_network(sample: Sample, unit_count: int) -> Trace:
    dataset = sample.dataset
    return trace(
        dataset.table.take_rows(sample.training),
        dataset.target.name,
        features=sample.feature_names,
        positive=dataset.target.positive,
        model="network",
        hidden=[unit_count],
        optimizer="lbfgs",
        l2=0.01,
        epochs=EPOCH_COUNT,
    )


class HiddenLayerDemo(Demo):
    """One training run for each sample and each size of the hidden layer."""

    name = "layer"
    title = "Add a hidden layer"
    lesson_number = 11
    question = "What if no straight line separates the classes?"
    suggestion = "Press Play with one hidden unit, then with two, then with three. "
    caption = "One hidden unit gives a straight decision boundary. More units let it bend."

    def __init__(self, samples: dict[str, Sample]) -> None:
        if len(samples) > 1:
            self.suggestion += (
                "Do your rows need more than one unit? The Data menu also has invented ones that "
                "do."
            )
        else:
            self.suggestion += "How many units does it take to close the ring?"
            self.caption += " The ring is invented, so that no line separates it."
        names_by_class = zip(*(sample.class_names for sample in samples.values()))
        self.class_names = [", or in the invented data ".join(names) for names in names_by_class]
        self.menu = Control("data", "Data", list(samples), next(iter(samples)), "menu")
        self.controls = (self.menu, UNIT_COUNT, EPOCH)
        self.plots = {data: DecisionPlot(sample) for data, sample in samples.items()}
        self.runs = {
            (data, unit_count): train_network(sample, unit_count)
            for data, sample in samples.items()
            for unit_count in UNIT_COUNT.values
        }
        self.grid_matrices = {  # the encoder is the same for every size of the hidden layer
            data: self.runs[data, 1].model.encoder.design(plot.grid, range(len(plot.grid)))
            for data, plot in self.plots.items()
        }
        max_cost = max(run.compute_cost(0) for run in self.runs.values())
        self.panel = Panel("epoch", (0, EPOCH_COUNT + 1), "cost J", (0, 1.05 * max_cost))

    def draw_figures(self) -> Figures:
        svg = self.panel.render_frame(
            "The network's decision boundary",
            render_layer([self.menu], lambda data: self.plots[data].panel.draw_axes()),
            render_layer(self.controls, self.draw_regions, class_="regions"),
            render_layer([self.menu], lambda data: self.plots[data].draw_rows()),
        )
        yield svg, self.caption
        svg = self.panel.render(
            "The cost by epoch",
            render_layer([self.menu, UNIT_COUNT], self.draw_cost_curve, class_="curve"),
            render_layer(self.controls, self.draw_point, class_="current-point"),
        )
        yield svg, "The cost on the training rows, as L-BFGS minimizes it."

    def draw_regions(self, data: str, unit_count: int, epoch: int) -> str:
        layers = self.runs[data, unit_count].build_layers(epoch)
        (logits,) = propagate_forward(self.grid_matrices[data], layers)[-1].logits
        return self.plots[data].draw_regions(logits)

    def draw_cost_curve(self, data: str, unit_count: int) -> str:
        run = self.runs[data, unit_count]
        return self.panel.draw_lines(
            (epoch, run.compute_cost(epoch)) for epoch in range(EPOCH_COUNT + 1)
        )

    def draw_point(self, data: str, unit_count: int, epoch: int) -> str:
        return self.panel.draw_point(epoch, self.runs[data, unit_count].compute_cost(epoch))

    def format_formula(self, data: str, unit_count: int, epoch: int) -> str:
        run = self.runs[data, unit_count]
        b, *weights = run.build_layers(epoch)[-1][0]
        terms = "".join(f"{format_addend(w)}·a<sub>{j}</sub>" for j, w in enumerate(weights, 1))
        return (
            f"<p>p = sigmoid({format_number(b, 2)}{terms}), where each activation "
            "a = elu(its own weights · x)</p>"
            f"<p>cost J = {format_number(run.compute_cost(epoch), 4)}, "
            f"over <b>{len(run.dataset.rows)}</b> training rows</p>"
        )

    def format_readout(self, data: str, unit_count: int, epoch: int) -> str:
        run = self.runs[data, unit_count]
        (J,) = run.objectives
        outputs = run.model.apply_inverse_link(
            propagate_forward(J.X, run.build_layers(epoch))[-1].logits
        )
        score = score_outputs(run.dataset.target, J.y, outputs, False)
        return (
            f"<p>training accuracy {format_number(100 * score.accuracy, 1)}%</p>"
            f"<p>majority-class baseline {score.baseline:.1%}</p>"
        )
