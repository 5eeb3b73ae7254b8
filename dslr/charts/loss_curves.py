"""Loss curves: the cost by epoch, for one training run or a comparison."""

from __future__ import annotations

from collections.abc import Sequence

from dslr.analysis.compare import Comparison
from dslr.analysis.train import Training, format_stop_epoch
from dslr.charts.chart import Chart
from dslr.charts.lines import make_cost_chart
from dslr.charts.theme import assign_styles
from dslr.errors import format_count
from dslr.formatting import format_number
from dslr.learn.optimizers.minimize import History
from dslr.maths.stats import mean
from dslr.maths.vectors import scale
from dslr.models.model import Model


def training_chart(result: Training) -> Chart:
    return make_history_chart(result.model, result.histories)


def make_history_chart(model: Model, histories: Sequence[History]) -> Chart:
    """The cost by epoch: a line per classifier, and another for its validation rows."""
    lines = [history.costs for history in histories]
    lines += [history.validation_costs for history in histories if history.validation_costs]
    styles = assign_styles(["training", "validation"][: len(lines)])
    if len(histories) > 1:
        styles = assign_styles(model.target.classes)
    if len(lines) > len(styles):  # each class has its color, and its validation line is dotted
        styles = [style._replace(dash=None) for style in styles] + [
            style._replace(
                label=f"{style.label}, validation", css_class=style.css_class + "v", dash="2 3"
            )
            for style in styles
        ]
    first = format_number(model.cost_scale * mean([history.costs[0] for history in histories]))
    last = format_number(model.cost_scale * mean([history.end.cost for history in histories]))
    title = f"The cost went from {first} to {last} {format_stop_epoch(histories)}"
    lines = [scale(model.cost_scale, line) for line in lines]
    return make_cost_chart(lines, styles, title, " ".join(_list_notes(model, histories)))


def _list_notes(model: Model, histories: Sequence[History]) -> list[str]:
    statuses = dict.fromkeys(history.status for history in histories)
    notes = [f"Optimizer: {model.config.optimizer}. Ended by: {', '.join(statuses)}."]
    if len(histories) > 1:
        notes.append("Each classifier stops at its own epoch, and the title has their mean cost.")
    if model.config.optimizer == "adam" and len(model.layers) > 1:
        notes.append("Each cost between those two is the mean over that epoch's batches.")
    if increase_count := max(map(_count_increases, histories)):
        notes.append(f"The training cost rose in {format_count(increase_count, 'epoch')}.")
    if histories[0].validation_costs:
        best = ", ".join(str(history.epoch) for history in histories)
        notes.append(f"Best on the validation rows, and so kept: epoch {best}.")
    return notes


def _count_increases(history: History) -> int:
    costs = history.costs
    return sum(after > before * (1 + 1e-9) for before, after in zip(costs, costs[1:]))


def make_comparison_chart(comparison: Comparison) -> Chart:
    costs = {trial.name: trial.costs for trial in comparison.trials if trial.costs}
    lowest = min(costs, key=lambda name: costs[name][-1])
    title = f"{lowest} ends with the lowest cost, {format_number(costs[lowest][-1], 4)}"
    subtitle = "The training cost of each setting, on the first fold."
    if {"model", "l2", "multiclass", "balance"} & comparison.trials[0].settings.keys():
        title = f"{comparison.trials[0].name} scores best on the test folds"
        subtitle += " They minimize different costs, so compare the shapes, not the heights."
    return make_cost_chart(list(costs.values()), assign_styles(costs), title, subtitle)


def make_divergence_chart(history: History) -> Chart:
    first = format_number(history.costs[0], 4)
    last = format_number(history.costs[-1], 4)
    title = f"Training diverged: the cost went from {first} to {last}"
    subtitle = f"The learning rate {format_number(history.learning_rate or 1)} is too large."
    if history.costs[-1] <= history.costs[0]:
        subtitle += " The next cost was too large to draw."
    return make_cost_chart([history.costs], assign_styles(["training"]), title, subtitle)
