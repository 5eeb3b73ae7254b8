"""The demo of lesson 9: polynomial terms curve the decision boundary, and L2 smooths it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from dslr.charts.panel import Panel
from dslr.course.playground.demo import Control, Demo, Figures, render_layer
from dslr.course.playground.formatting import format_number
from dslr.course.playground.plots import DecisionPlot, draw_level
from dslr.course.playground.samples import Sample
from dslr.model_selection.scoring import score_rows
from dslr.models.logistic import LogisticRegression

DEGREE = Control("degree", "Degree", range(1, 8), 2)
PENALTY = Control("l2", "L2 penalty λ", [0.0001, 0.001, 0.01, 0.1, 1.0, 10.0, 100.0], 0.001)
SUBSET = Control("rows", "Rows", ["training", "holdout"], "training", "menu")
LOSS_TOLERANCE = 0.03  # a smaller difference in the holdout's log loss may be noise


class Metrics(NamedTuple):
    row_count: int
    accuracy: float  # in percent
    log_loss: float


class Fit(NamedTuple):
    regions: str  # SVG
    term_count: int
    training: Metrics
    holdout: Metrics


def evaluate_model(model: LogisticRegression, sample: Sample) -> Iterator[Metrics]:
    """Yield the metrics on the training rows, and then on the holdout rows."""
    for rows in (sample.training, sample.holdout):
        score = score_rows(model, sample.dataset, rows).score
        yield Metrics(score.rows, 100 * score.accuracy, score.log_loss or 0.0)


class DecisionBoundaryDemo(Demo):
    """One logistic regression for each polynomial degree and L2 penalty."""

    name = "border"
    title = "Curve the decision boundary"
    lesson_number = 9
    question = "When does a better fit become a worse model?"
    suggestion = (
        "Raise the degree, and watch the decision boundary curve around single rows. Where the "
        "log loss falls on the training rows and rises on the holdout, that is overfitting. Then "
        "raise the L2 penalty until the holdout's log loss is lowest."
    )
    controls = (DEGREE, PENALTY, SUBSET)

    def __init__(self, sample: Sample) -> None:
        self.class_names = sample.class_names
        self.has_holdout = sample.holdout != sample.training
        self.plot = plot = DecisionPlot(sample)
        self.fits = {}
        for degree in DEGREE.values:
            X = None  # the grid's design matrix, which is the same for every penalty
            for l2 in PENALTY.values:
                model = LogisticRegression(degree=degree, l2=l2, optimizer="newton")
                model.fit_rows(sample.dataset, sample.training)
                X = X or model.encoder.design(plot.grid, range(len(plot.grid)))
                regions = plot.draw_regions(X.multiply_vector(model.layers[0][0]))
                self.fits[degree, l2] = Fit(
                    regions, X.column_count - 1, *evaluate_model(model, sample)
                )
        fits = self.fits.values()
        self.baseline = 100 * score_rows(model, sample.dataset, sample.holdout).score.baseline
        min_accuracy = min(min(fit.training.accuracy, fit.holdout.accuracy) for fit in fits)
        x_range = (0.7, DEGREE.values[-1] + 0.3)
        self.panel = Panel(
            "degree", x_range, "accuracy, %", (min(90, min_accuracy - 2, self.baseline - 2), 101)
        )

    def draw_figures(self) -> Figures:
        svg = self.plot.panel.render(
            "The decision boundary",
            render_layer([DEGREE, PENALTY], lambda *key: self.fits[key].regions, class_="regions"),
            render_layer([SUBSET], self.plot.draw_rows),
        )
        yield svg, "Each color is the predicted class, and is stronger above 90% probability."
        svg = self.panel.render(
            "Accuracy by degree",
            draw_level(self.panel, self.baseline, "thin-line"),
            render_layer([PENALTY], self.draw_curves),
            render_layer([DEGREE, PENALTY], self.draw_points, class_="current-point"),
        )
        yield (
            svg,
            (
                "The dotted line is the training rows, and the solid one is the holdout. The "
                "thin one is the baseline: always predicting the holdout's majority class."
            ),
        )

    def draw_curves(self, l2: float) -> str:
        training = [(degree, self.fits[degree, l2].training.accuracy) for degree in DEGREE.values]
        holdout = [(degree, self.fits[degree, l2].holdout.accuracy) for degree in DEGREE.values]
        training_curve = self.panel.draw_lines(training, class_="dotted-line")
        return training_curve + self.panel.draw_lines(holdout, class_="solid-line")

    def draw_points(self, degree: int, l2: float) -> str:
        _, _, training, holdout = self.fits[degree, l2]
        return self.panel.draw_point(degree, training.accuracy) + self.panel.draw_point(
            degree, holdout.accuracy
        )

    def format_formula(self, degree: int, l2: float, _subset: str) -> str:
        _, term_count, training, holdout = self.fits[degree, l2]
        cost = (
            f"<p>J = the mean log loss + <b>{l2:g}</b> / (2 · {training.row_count}) · Σw², over "
            f"<b>{term_count}</b> terms</p>"
        )
        return cost + "".join(
            f"<p>{subset} ({row_count} rows): accuracy {format_number(accuracy, 1)}%, log loss "
            f"{format_number(log_loss)}</p>"
            for subset, (row_count, accuracy, log_loss) in zip(SUBSET.values, (training, holdout))
        )

    def describe_fit(self, degree: int, l2: float) -> str:
        """Compare a fit with the best of its own degree or a higher one, by holdout log loss.

        A lower degree is no reference: the penalty could then never fix a high one. Accuracy is
        too coarse, since it ignores how confident the errors are.
        """
        _, _, training, holdout = self.fits[degree, l2]
        best_degree, best_l2 = min(
            (key for key in self.fits if key[0] >= degree),
            key=lambda key: self.fits[key].holdout.log_loss,
        )
        best = self.fits[best_degree, best_l2]
        if not self.has_holdout:
            return "No rows are held out, so overfitting cannot show."
        if holdout.log_loss > best.holdout.log_loss + LOSS_TOLERANCE:
            verdict = "overfits" if training.log_loss < best.training.log_loss else "underfits"
            return (
                f"It {verdict}: degree {best_degree} with λ = {best_l2:g} has a holdout log loss "
                f"of {best.holdout.log_loss:.3f}."
            )
        if holdout.accuracy <= self.baseline:
            return "It is no more accurate than the baseline."
        return "No other penalty or higher degree has a much lower holdout log loss."

    def format_readout(self, degree: int, l2: float, _subset: str) -> str:
        _, _, training, holdout = self.fits[degree, l2]
        return (
            f"<p>log loss: training {format_number(training.log_loss)}, "
            f"holdout {format_number(holdout.log_loss)}</p>"
            f"<p>holdout accuracy {format_number(holdout.accuracy, 1)}%, "
            f"baseline {self.baseline:.1f}%</p><p>{self.describe_fit(degree, l2)}</p>"
        )
