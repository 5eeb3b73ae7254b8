"""The demo of lesson 10: the decision threshold trades false positives for false negatives."""

from __future__ import annotations

from math import isnan
from random import Random

from dslr.charts.panel import PANEL_SIZE, Panel
from dslr.charts.svg import draw_text, render_element
from dslr.course.playground.demo import CLASS_STYLES, Control, Demo, Figures, render_layer
from dslr.course.playground.formatting import format_number
from dslr.course.playground.samples import Sample
from dslr.errors import format_count
from dslr.formatting import TextTable
from dslr.metrics.classification import compute_classification_metrics
from dslr.model_selection.scoring import score_rows
from dslr.models.logistic import LogisticRegression
from dslr.report.page import render_part

THRESHOLDS = [i / 50 for i in range(51)]
UNIT_RANGE = (-0.02, 1.02)  # an axis from 0 to 1, with a margin for the markers


class ThresholdDemo(Demo):
    """One model's predictions for the holdout rows, at each threshold."""

    name = "cut"
    title = "Choose a threshold"
    lesson_number = 10
    suggestion = (
        "Lower the threshold until the recall is 0.9 or more, and see how far the precision "
        "falls. The model never changed: which kind of error is worse is your decision."
    )
    controls = (Control("threshold", "Threshold", THRESHOLDS, 0.5),)

    def __init__(self, sample: Sample) -> None:
        self.class_names = _, positive = sample.class_names
        self.question = f"How high must the probability be before the model predicts {positive}?"
        self.labels = sample.labels
        model = LogisticRegression()
        model.fit_rows(sample.dataset, sample.training)
        _, outputs, self.score = score_rows(model, sample.dataset, sample.holdout)
        target = sample.dataset.target
        self.probabilities = target.get_positive_output(outputs)
        *_, self.y = sample.get_columns("holdout")
        actual = target.decode_labels(self.y)
        self.metrics = {
            threshold: compute_classification_metrics(
                actual, target.predict_labels(outputs, threshold), self.labels
            )
            for threshold in THRESHOLDS
        }
        self.strip_plot = Panel(f"probability of {positive}", UNIT_RANGE, "", (0, 2))
        self.roc_plot = Panel("false positive rate", UNIT_RANGE, "recall", UNIT_RANGE)

    def draw_figures(self) -> Figures:
        negative, positive = self.class_names
        svg = self.strip_plot.render_frame(
            "Each row's probability, and the threshold",
            self.strip_plot.draw_axes(has_y_axis=False),
            self.strip_plot.draw_lines([(0, 1), (1, 1)], class_="thin-line"),
            render_layer(self.controls, self.draw_threshold),
            self.draw_strip(0),
            self.draw_strip(1),
        )
        yield svg, f"The holdout rows. Those in the shaded region are predicted {positive}."
        _, positive_count, negative_count = self.score.curve[-1]
        curve = [(fp / negative_count, tp / positive_count) for _, tp, fp in self.score.curve]
        yield (
            self.roc_plot.render(
                "The ROC curve",
                self.roc_plot.draw_lines([(0, 0), (1, 1)], class_="dotted-line"),
                self.roc_plot.draw_lines([(0, 0), *curve], class_="curve"),
                render_layer(self.controls, self.draw_roc_point, class_="current-point"),
            ),
            f"The ROC curve is the share of {positive} that is found, against the share of "
            f"{negative} that is a false positive, at every threshold. Its area (AUC) is "
            f"{self.score.roc_auc:.3f}; guessing follows the diagonal.",
        )

    def draw_threshold(self, threshold: float) -> str:
        left, _ = self.strip_plot.to_pixels(threshold, 0)
        region = render_element(
            "rect", x=left, width=PANEL_SIZE - left, height=PANEL_SIZE, class_="positive-region"
        )
        return region + self.strip_plot.draw_lines(
            [(threshold, 0), (threshold, 2)], class_="solid-line"
        )

    def draw_strip(self, k: int) -> str:
        """Draw the rows of class `k`, with vertical jitter to separate the markers."""
        random = Random(k)
        rows = zip(self.probabilities, self.y)
        points = [(p, k + random.uniform(0.08, 0.8)) for p, y in rows if y == k]
        title = draw_text(
            4,
            PANEL_SIZE * (1 - k) / 2 + 17,
            f"actual {self.class_names[k]}",
            13,
            max_width=PANEL_SIZE,
        )
        return self.strip_plot.draw_markers(points, CLASS_STYLES[k], 6) + title

    def draw_roc_point(self, threshold: float) -> str:
        (tn, fp), (fn, tp) = self.metrics[threshold].confusion
        return self.roc_plot.draw_point(fp / (tn + fp), tp / (fn + tp))

    def format_precision_and_recall(self, threshold: float) -> tuple[str, str]:
        precision, recall, *_ = self.metrics[threshold].classes[self.labels[1]]
        return "undefined" if isnan(precision) else format_number(precision), format_number(recall)

    def format_formula(self, threshold: float) -> str:
        metrics = self.metrics[threshold]
        (tn, fp), (fn, tp) = metrics.confusion
        negative, positive = self.labels
        confusion_matrix = TextTable(
            ["", f"predicted {negative}", f"predicted {positive}"],
            [[f"actual {negative}", str(tn), str(fp)], [f"actual {positive}", str(fn), str(tp)]],
        )
        precision, recall = self.format_precision_and_recall(threshold)
        return (
            f'<div class="side-by-side">{render_part(confusion_matrix)}<div>'
            f"<p>precision = {tp} / ({tp} + {fp}) = {precision}</p>"
            f"<p>recall = {tp} / ({tp} + {fn}) = {recall}</p>"
            f"<p>accuracy = ({tp} + {tn}) / {len(self.y)} = {format_number(metrics.accuracy)}</p>"
            "</div></div>"
        )

    def format_readout(self, threshold: float) -> str:
        (_, fp), (fn, tp) = self.metrics[threshold].confusion
        precision, recall = self.format_precision_and_recall(threshold)
        return (
            f"<p>precision {precision}, recall {recall}</p><p>It finds {tp} of {tp + fn}, with "
            f"{format_count(fn, 'false negative')} and {format_count(fp, 'false positive')}.</p>"
        )
