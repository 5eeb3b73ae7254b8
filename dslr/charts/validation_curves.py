"""Learning curves, validation curves and coefficient paths, from a comparison of settings."""

from collections.abc import Iterator
from contextlib import suppress
from math import isnan, log10
from numbers import Real
from typing import Any

from dslr.analysis.compare import (
    METRIC_TITLES,
    Comparison,
    Trial,
    compute_error,
    format_option_value,
)
from dslr.charts.chart import Chart, Legend, View, assemble_chart
from dslr.charts.lines import LinePlot
from dslr.charts.scales import pad_range
from dslr.charts.theme import assign_styles
from dslr.model_selection.bias_variance import diagnose_fit
from dslr.models import create_model

MAX_PATHS = 9  # with the line at the best setting, one for each color

Curves = dict[str, list[float]]  # by label, a y for each trial


def comparison_chart(result: Comparison) -> Chart:
    """A view of both scores for each varied option, and of the coefficient path for a penalty."""
    options = result.trials[0].settings or ["settings"]
    views = [view for option in options for view in _make_views(result, option)]
    return assemble_chart(views, "The training and cross-validated scores of each setting.")


def _make_views(result: Comparison, option: str) -> Iterator[View]:
    """The views with `option` on the x axis. Any other varied option is held at its best value."""
    best = result.trials[0]
    metric = result.metric
    trials = [
        trial
        for trial in result.trials
        if trial.has_metric(metric)
        and {**trial.settings, option: 0} == {**best.settings, option: 0}
    ]
    with suppress(TypeError):  # None, for a default, has no order
        trials.sort(key=lambda trial: trial.settings.get(option, 0))
    values = [trial.settings.get(option, trial.name) for trial in trials]
    xs, x_title = _compute_positions(values, option)
    x_labels = dict(zip(xs, map(format_option_value, values)))

    def make_view(title: str, notes: list[str], y_title: str, curves: Curves) -> View:
        lines = [[(x, y) for x, y in zip(xs, ys) if not isnan(y)] for ys in curves.values()]
        ys = [y for line in lines for _, y in line]
        axes = {
            x_title: pad_range(xs[0], xs[-1], 0.5 / len(xs)),
            y_title: pad_range(min(ys), max(ys)),
        }
        lines.append([(xs[trials.index(best)], y) for y in axes[y_title]])
        styles = assign_styles([*curves, f"best: {best.name}"], css_prefix=title[0])
        plot = LinePlot(lines, styles, axes, "", "", x_labels)
        return View(title, "", plot.draw, notes, Legend(styles))

    labels_by_finding: dict[str, list[str]] = {}
    for trial, value in zip(trials, values):
        rival = trial if option == "rows" else best  # fewer rows do not make a model biased
        sources = trial.training, trial.pooled, best.baseline, rival.pooled
        finding = diagnose_fit(*(compute_error(metric, source) for source in sources))
        labels_by_finding.setdefault(finding, []).append(format_option_value(value))
    notes = [
        f"For {option} = {', '.join(each)}: {text}" for text, each in labels_by_finding.items()
    ]

    scores = {
        "training": [trial.training[metric] for trial in trials],
        "cross-validated": [trial.mean(metric) for trial in trials],
    }
    title = "Learning curve" if option == "rows" else "Validation curve"
    yield make_view(title, notes, METRIC_TITLES.get(metric, metric), scores)

    if option in ("l1", "l2") and (paths := _compute_paths(result, trials)):
        note = f"The weights of the scaled terms, fitted on all rows. Up to {MAX_PATHS} are drawn."
        yield make_view("Coefficient path", [note], "weight", paths)


def _compute_positions(values: list[Any], option: str) -> tuple[list[float], str]:
    """The x of each of the ascending `values`, and the axis title.

    The axis is logarithmic if a linear one would crowd half of the values into its first quarter.
    There, 0 is drawn a decade below the smallest positive value. Categories are evenly spaced.
    """
    if not all(isinstance(value, Real) for value in values):
        return [*range(len(values))], option
    if 0 < values[(len(values) - 1) // 2] <= values[-1] / 4 and values[0] >= 0:
        floor = min(filter(None, values)) / 10
        return [log10(value or floor) for value in values], f"{option} (log scale)"
    return values, option


def _compute_paths(result: Comparison, trials: list[Trial]) -> Curves:
    """The largest weights of each of `trials`, refitted on all rows. A network has none."""
    paths: Curves = {}
    for index, trial in enumerate(trials):
        if trial.model and trial.model.kind != "network":
            model = create_model(trial.model.config)
            model.fit_rows(result.dataset, result.dataset.rows)
            for name, theta in zip(model.logit_names, *model.layers):
                suffix = f" ({name})" if model.logit_names[1:] else ""
                for term, weight in zip(model.encoder.terms[1:], theta[1:]):
                    paths.setdefault(term + suffix, [0.0] * len(trials))[index] = weight
    return dict(sorted(paths.items(), key=lambda item: -sum(map(abs, item[1])))[:MAX_PATHS])
