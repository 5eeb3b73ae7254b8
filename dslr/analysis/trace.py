"""`trace`: train with the real code, and record the parameters at every epoch."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from dslr.data.convert import TableLike, to_table
from dslr.errors import UsageError, emit_warning, format_count
from dslr.formatting import Block, TextTable, add_repr_methods, format_decimals, format_operand
from dslr.learn.batches import make_batch_cost
from dslr.learn.cost import Cost, Layer, Point, compute_finite_difference
from dslr.learn.optimizers import OPTIMIZERS
from dslr.learn.optimizers.minimize import History, minimize
from dslr.maths.activations import sigmoid
from dslr.maths.stats import mean
from dslr.maths.vectors import Vector, dot
from dslr.models import create_model
from dslr.models.fitting import build_optimizer_config
from dslr.models.model import Model
from dslr.preprocessing.config import (
    OPTION_DEFAULTS,
    SPLIT_OPTIONS,
    TrainingOptions,
    accept_options,
    build_config,
)
from dslr.preprocessing.dataset import Dataset, build_dataset

if TYPE_CHECKING:
    from typing import Unpack

MAX_PARAMETERS = 12  # shown in each step of a trace
LARGE_ROW_COUNT = 2000  # above it fewer are shown: each finite difference takes two passes
OVERSHOOT_ADVICE = "a step overshot, so try a smaller --learning-rate"

_BINARY_LEGEND = (
    "y = 1 where {target} is {label}. p = 1 / (1 + e^-z), error = p - y, "
    "and loss = -ln p if y = 1, else -ln(1 - p)."
)
LEGENDS = {  # by the model's method
    "sigmoid": _BINARY_LEGEND,
    "one-vs-all": _BINARY_LEGEND,
    "softmax": "y numbers the classes from 0. p = softmax(z), loss = -ln p of class y, "
    "and error = p - 1 for class y, else p.",
    "least squares": "y is {target}{scaled}. The prediction is z itself, and loss = (z - y)^2 / 2.",
}


@add_repr_methods
class Trace(NamedTuple):
    dataset: Dataset
    model: Model
    objectives: list[Cost]  # one, or one per class for one-vs-all
    histories: list[History]  # one for each cost

    @property
    def epochs(self) -> int:
        return max(history.epoch for history in self.histories)

    def get_points(self, epoch: int) -> list[Point]:
        """Return each classifier's point at `epoch`, or its last if it stopped earlier."""
        return [history.points[min(epoch, history.epoch)] for history in self.histories]

    def compute_cost(self, epoch: int) -> float:
        return mean([point.cost for point in self.get_points(epoch)])

    def build_layers(self, epoch: int) -> Sequence[Layer]:
        thetas = [point.theta for point in self.get_points(epoch)]
        return self.model.build_layers(self.objectives[0], thetas)

    def format_blocks(self, steps: int = 3) -> list[Block]:
        """Show the arithmetic of each classifier's first `steps` epochs."""
        model = self.model
        J = self.objectives[0]
        shown = range(len(self.histories[0].points[0].logits[0]))
        note = f" Only the first {len(shown)} are shown." if len(shown) < len(J.y) else ""
        inputs = zip(model.encoder.terms[:MAX_PARAMETERS], J.X.take_rows(shown).columns)
        blocks: list[Block] = [
            f"The m = {len(J.y)} rows of X. A logit z is the sum of parameter * x.{note}",
            self._tabulate_rows(list(inputs)),
        ]
        for k, (J, history) in enumerate(zip(self.objectives, self.histories)):
            legend = LEGENDS[model.method].format(
                target=model.target.name,
                label=model.logit_names[k],
                scaled="" if model.cost_scale == 1 else ", standardized",
            )
            if J.loss.sample_weights:
                legend += (
                    " With --balance, each row's loss and error is then multiplied by its weight."
                )
            blocks.append(legend)
            points = history.points
            for step, (before, after) in enumerate(zip(points[:steps], points[1:]), 1):
                blocks += [f"Step {step}", *self._format_step(J, before, after)]
            blocks.append(_format_final_cost(history))
        return blocks

    def _tabulate_rows(self, columns: Sequence[tuple[str, Vector]]) -> TextTable:
        """Lay out the (title, values) of `columns` next to the row numbers."""
        titles, vectors = zip(*columns)
        rows = [[str(i), *map(format_operand, x)] for i, *x in zip(self.dataset.rows, *vectors)]
        return TextTable(["Row", *titles], rows)

    def _format_step(self, J: Cost, before: Point, after: Point) -> list[Block]:
        model = self.model
        Z = before.logits
        batch = make_batch_cost(J, range(len(Z[0])))
        losses, errors = batch.loss(Z, batch.y)
        P = [list(map(sigmoid, Z[0]))] if len(Z) == 1 else model.apply_inverse_link(Z)
        quantities = {"z": Z, "p": [] if model.is_regressor else P, "error": errors}
        columns = [
            (f"{title} {name}" if len(Z) > 1 else title, vector)
            for title, vectors in quantities.items()
            for name, vector in zip(model.logit_names, vectors)
        ]

        m = len(J.y)
        shows_all_rows = len(losses) == m
        w = J.mask_intercepts(before.theta)
        total = "the mean loss"
        if shows_all_rows:
            total = f"({' + '.join(map(format_operand, losses))}) / {m}"
        if J.penalty:
            total += f" + {format_operand(J.penalty / 2 * dot(w, w))} of penalty"
        lines = [f"cost J = {total} = {format_operand(before.cost)}"]
        names = self._list_parameter_names(len(Z), len(w))
        if len(names) < len(w):
            lines.append(f"The first {len(names)} of {len(w):,} parameters:")
        if shows_all_rows and len(model.layers) == 1:
            factors = product(errors, J.X.columns)
            for name, (error, column), w_j, g in zip(names, factors, w, before.gradient):
                products = " + ".join(
                    f"{format_operand(e, True, 4)}*{format_operand(x, True, 4)}"
                    for e, x in zip(error, column)
                )
                line = f"dJ/d {name} = ({products}) / {m}"
                if J.penalty and w_j:
                    line += f" + {format_operand(J.penalty)}*{format_operand(w_j, True)}"
                lines.append(f"{line} = {format_decimals(g, 6)}")
        return [
            self._tabulate_rows([("y", batch.y), *columns, ("loss", losses)]),
            "\n".join(lines),
            self._tabulate_updates(J, names, before, after),
        ]

    def _tabulate_updates(
        self, J: Cost, names: Sequence[str], before: Point, after: Point
    ) -> TextTable:
        optimizer = self.model.config.optimizer
        rate = format_operand(self.histories[0].learning_rate)
        rows = []
        for j, (name, *values) in enumerate(zip(names, before.theta, before.gradient, after.theta)):
            old, g, new = (round(x, 12) for x in values)
            update = f"- {rate} * {format_operand(g, True)} =" if optimizer == "batch" else "->"
            rows.append(
                [
                    name,
                    format_decimals(g, 6),
                    format_decimals(compute_finite_difference(J, before.theta, j), 6),
                    f"{format_operand(old)} {update}",
                    format_operand(new),
                ]
            )
        title = "Old - rate * gradient" if optimizer == "batch" else f"One epoch of {optimizer}"
        return TextTable(["Parameter", "Gradient", "Finite difference", title, "New"], rows)

    def _list_parameter_names(self, logit_count: int, parameter_count: int) -> list[str]:
        """Name the first few parameters. Those after the first layer are only numbered."""
        model = self.model
        units = model.logit_names[:logit_count]
        if len(model.layers) > 1:
            units = [f"h1.{j + 1}" for j in range(model.layer_sizes[0])]
        names = [t if len(units) == 1 else f"{u}: {t}" for u in units for t in model.encoder.terms]
        names += [f"theta[{j}]" for j in range(len(names), parameter_count)]
        return names[: MAX_PARAMETERS if len(self.dataset.rows) <= LARGE_ROW_COUNT else 3]


def _format_final_cost(history: History) -> str:
    costs = [point.cost for point in history.points]
    first, lowest, last = map(format_operand, (costs[0], min(costs), costs[-1]))
    text = f"After {format_count(history.epoch, 'epoch')} the cost is {last}."
    if last == lowest:
        return text
    if costs[-1] > costs[0]:
        return f"{text} That is higher than the {first} at the start: {OVERSHOOT_ADVICE}."
    return (
        f"{text} It was lower at epoch {costs.index(min(costs))}, at {lowest}: {OVERSHOOT_ADVICE}."
    )


@accept_options(OPTION_DEFAULTS.keys() - SPLIT_OPTIONS, optimizer="batch", l2=0.0)
def trace(
    table: TableLike,
    target: str | None = None,
    *,
    rows_kept: int = 10,
    **options: Unpack[TrainingOptions],
) -> Trace:
    """Train on every row of `table`, by default with batch gradient descent.

    To save memory, each recorded point keeps the logits of only the first `rows_kept` rows.
    """
    if options["l1"]:
        raise UsageError("trace shows gradient steps, and --l1 has no gradient at 0. Use train")
    config = build_config(**options)
    dataset = build_dataset(to_table(table), target, config)
    model = create_model(config)
    objectives = model.prepare_fit(dataset, dataset.rows)

    def record_history(J: Cost) -> History:
        def record_point(history: History) -> None:
            point = history.end if history.end.logits else J.evaluate(history.end.theta)
            history.points.append(point._replace(logits=[z[:rows_kept] for z in point.logits]))

        steps = OPTIMIZERS[config.optimizer].steps
        optimizer_config = build_optimizer_config(J, config)
        history = minimize(
            J, J.start(), steps, optimizer_config, config.tolerance, config.epsilon, [record_point]
        )
        if history.status == "diverged":
            emit_warning(
                f"the cost grew: the learning rate {history.learning_rate:g} is too large, and "
                "train refuses it"
            )
        return history

    histories = list(map(record_history, objectives))
    model.layers = model.build_layers(objectives[0], [history.end.theta for history in histories])
    return Trace(dataset, model, objectives, histories)
