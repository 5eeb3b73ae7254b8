"""The ROC, precision-recall and calibration curves of a classifier."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan

from dslr.charts.axes import BOTTOM_MARGIN
from dslr.charts.chart import MARGIN, NARROW, Chart, Frame, View, assemble_chart
from dslr.charts.lines import Line, LinePlot
from dslr.charts.svg import BOLD_WIDTH_RATIO, draw_text, translate
from dslr.charts.theme import MUTED, assign_styles
from dslr.formatting import format_decimals
from dslr.metrics.probabilities import Curve, compute_calibration_curve, compute_roc_auc
from dslr.metrics.score import Score

HEADING_HEIGHT = 100  # above each plot of a combined chart
X_RANGE = (0, 1)
Y_RANGE = (0, 1.02)
DIAGONAL = ((0, 0), (1, 1))


def build_classifier_curves(score: Score) -> dict[str, LinePlot]:
    """The curves that apply to `score`, by name. All need two classes, with rows of both."""
    if not score.positive or score.roc_auc is None or isnan(score.roc_auc):
        return {}
    positive = f"{score.target_name} = {score.positive}"
    curves = {
        "roc": _build_plot(
            f"The area under the ROC curve is {score.roc_auc:.4f}",
            f"Each point is one threshold for {positive}. "
            "Guessing follows the diagonal, with an area of 0.5.",
            _compute_roc_points(score.curve),
            "false positive rate",
            "true positive rate",
        ),
        "precision_recall": _build_precision_recall_plot(score.curve, positive),
    }
    if score.brier is not None:
        curves["calibration"] = _build_calibration_plot(score.curve, positive)
    return curves


def make_multiclass_roc_chart(score: Score) -> Chart:
    """A one-vs-all ROC curve for each class that occurs in the true labels."""
    areas = {
        label: area
        for label, counts in score.curves.items()
        if not isnan(area := compute_roc_auc(counts))
    }
    worst = min(areas, key=areas.__getitem__)
    return LinePlot(
        [_compute_roc_points(score.curves[label]) for label in areas],
        assign_styles(areas),
        {"false positive rate": X_RANGE, "true positive rate": Y_RANGE},
        f"The mean area under the ROC curves is {format_decimals(score.roc_auc)}",
        f"Each class against the rest. The smallest area, {areas[worst]:.4f}, is for {worst}.",
    ).to_chart()


def combine_curves(plots: Sequence[LinePlot], title: str) -> Chart:
    """`plots` side by side, or stacked on a narrow screen."""
    width, plot_height = NARROW
    height = HEADING_HEIGHT + plot_height + BOTTOM_MARGIN
    text_width = NARROW.content_width
    title_width = text_width / BOLD_WIDTH_RATIO

    def draw_body(frame: Frame) -> str:
        return "".join(
            translate(
                *((0, i * height) if frame.is_narrow else (i * width, 0)),
                draw_text(MARGIN, 14, plot.title, 14, None, title_width, 2, font_weight="bold"),
                draw_text(MARGIN, 52, plot.subtitle, 13, None, text_width, 3, fill=MUTED),
                translate(0, HEADING_HEIGHT, plot.draw(NARROW)),
            )
            for i, plot in enumerate(plots)
        )

    frames = (
        Frame(len(plots) * width, height - BOTTOM_MARGIN),
        Frame(width, len(plots) * height - BOTTOM_MARGIN),
    )
    description = " ".join(f"{plot.title}." for plot in plots)
    return assemble_chart([View(title, "", draw_body)], description, frames=frames)


def _compute_roc_points(counts: Curve) -> Line:
    """The false positive rate and the true positive rate at each threshold."""
    _, positives, negatives = counts[-1]
    return [(0, 0), *((fp / negatives, tp / positives) for _, tp, fp in counts)]


def _build_precision_recall_plot(counts: Curve, positive: str) -> LinePlot:
    _, positives, negatives = counts[-1]
    line = [(tp / positives, tp / (tp + fp)) for _, tp, fp in counts]
    at_half_recall = next(precision for recall, precision in line if recall >= 0.5)
    prevalence = positives / (positives + negatives)
    return _build_plot(
        f"At 50% recall of {positive}, the precision is {at_half_recall:.0%}",
        f"Each point is one threshold. Guessing gives the flat line, at {prevalence:.0%}.",
        [(0, line[0][1]), *line],
        "recall",
        "precision",
        reference=[(0, prevalence), (1, prevalence)],
    )


def _build_calibration_plot(curve: Curve, positive: str) -> LinePlot:
    bins = compute_calibration_curve(curve)
    predicted, observed, size = max(bins, key=lambda point: abs(point[0] - point[1]))
    line = [point[:2] for point in bins]
    return _build_plot(
        f"Calibration: the worst bin predicts {predicted:.0%}, and {observed:.0%} have {positive}",
        f"The worst bin has {size:,} of the rows. Perfect calibration is the diagonal.",
        line if len(line) > 1 else [(predicted - 0.01, observed), (predicted + 0.01, observed)],
        "mean predicted probability",
        "observed frequency",
        reference_label="perfect calibration",
    )


def _build_plot(
    title: str,
    subtitle: str,
    line: Line,
    x_title: str,
    y_title: str,
    reference: Line = DIAGONAL,
    reference_label: str = "guessing",
) -> LinePlot:
    """The model's `line` and a gray `reference` line, on the unit square."""
    model_style, reference_style = assign_styles(["this model", reference_label])
    styles = [model_style, reference_style._replace(color=MUTED)]
    axes = {x_title: X_RANGE, y_title: Y_RANGE}
    return LinePlot([line, reference], styles, axes, title, subtitle)
