"""`explain`: every intermediate value from one row to its prediction."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, isnan
from typing import NamedTuple

from dslr.data.convert import TableLike, to_table
from dslr.data.labels import format_label
from dslr.data.table import Table
from dslr.errors import DslrError
from dslr.formatting import Block, TextTable, add_repr_methods, format_number, format_operand
from dslr.learn.cost import Layer
from dslr.learn.network import propagate_forward
from dslr.maths.activations import sigmoid
from dslr.maths.matrix import Matrix
from dslr.maths.vectors import Vector, multiply, take
from dslr.models.model import Model
from dslr.preprocessing.bag_of_words import BagOfWordsEncoder
from dslr.preprocessing.encoders import Encoder, NumericEncoder
from dslr.preprocessing.new_data import prepare_new_data

MAX_INFLUENCE_ROWS = 5
ABSENT_WORDS_NOTE = (
    "\nThe words that this row lacks have x = 0 and are not listed. Nor are any that training "
    "never saw, which have no weight."
)


class Input(NamedTuple):
    """One term of the row. Only a numeric column's own term has a scaling to show."""

    term: str
    raw: str
    scaling: tuple[float, float, float] | None  # the filled value, the center and the spread
    x: float

    def as_dict(self) -> dict[str, object]:
        return {"term": self.term, "raw": self.raw, "scaling": self.scaling, "x": self.x}


@add_repr_methods
class Explanation(NamedTuple):
    model: Model
    row: int
    inputs: Sequence[Input]
    steps: Sequence[tuple[Vector, Vector]]  # each layer's inputs and logits
    outputs: Vector
    prediction: str | float
    influence: dict[str, float]  # each feature's effect on the predicted logit, largest first
    term_indices: Sequence[int]  # of `inputs` in the model's terms; absent words are omitted

    def format_blocks(self) -> list[Block]:
        model = self.model
        layers = [
            [take(weights, self.term_indices) for weights in model.layers[0]],
            *model.layers[1:],
        ]
        rows = [
            [i.term, i.raw, _format_scaling(*i.scaling) if i.scaling else "", format_operand(i.x)]
            for i in self.inputs
        ]
        blocks: list[Block] = [
            f"Row {self.row}: each value is filled if it is missing, and scaled as in training."
            + (ABSENT_WORDS_NOTE if len(self.term_indices) < len(model.encoder.terms) else ""),
            TextTable(["Term", "Raw", "(filled - center) / spread", "x"], rows),
        ]
        names = [i.term for i in self.inputs]
        for depth, (layer, (x, z)) in enumerate(zip(layers[:-1], self.steps), 1):
            units = [f"h{depth}.{j + 1}" for j in range(len(layer))]
            table = _tabulate_sums(names, x, layer, units, z, show_products=False)
            activations = ["a = elu(z)", "", *map(format_operand, self.steps[depth][0][1:])]
            blocks += [
                f"Hidden layer {depth}: each unit's z is the sum of x * its weight. "
                "Then a = z if z > 0, else e^z - 1.",
                table._replace(rows=[*table.rows, activations]),
            ]
            names = ["intercept", *units]
        x, z = self.steps[-1]
        effects = [[name, f"{effect:+.4g}"] for name, effect in self.influence.items()]
        prediction = self.prediction
        value = format_operand(prediction) if isinstance(prediction, float) else prediction
        target = model.target
        transformed = (
            f", for which {target.name} = {format_operand(z[0])}" if target.formula else ""
        )
        logit_name = prediction if len(z) > 1 else model.logit_names[0]
        header = ["Most influential", f"Effect on z for {logit_name}"]
        return [
            *blocks,
            "The logit z is the sum of weight * x.",
            _tabulate_sums(names, x, layers[-1], model.logit_names, z, show_products=True),
            _format_outputs(model, z, self.outputs),
            f"Prediction: {target.prediction_name} = {value}{transformed}",
            TextTable(header, effects[:MAX_INFLUENCE_ROWS]),
        ]


def explain(model: Model, table: TableLike, row: int) -> Explanation:
    """Follow `row` of `table`, counted from 0, through the code that `predict` runs."""
    encoder = model.encoder
    table = to_table(table, model.columns, every_row=True)
    if not 0 <= row < len(table):
        raise DslrError(f"{table.name} has no row {row}. Use --row from 0 to {len(table) - 1}")
    table = prepare_new_data(table, encoder, model.parse_options)
    X = encoder.design(table, [row])
    outputs = model.compute_outputs(X)
    (prediction,) = model.decode_predictions(outputs)
    steps = [(A.rows[0], [z[0] for z in Z]) for A, Z in propagate_forward(X, model.layers)]
    x, z = steps[0]
    # A word that the row lacks adds nothing to any sum, and there may be thousands.
    words = {term for f in encoder.features if isinstance(f, BagOfWordsEncoder) for term in f.terms}
    indices = [j for j, term in enumerate(encoder.terms) if x[j] or term not in words]
    steps[0] = (take(x, indices), z)
    inputs = take(_list_inputs(encoder, table, row, x), indices)
    names = model.logit_names
    k = names.index(str(prediction)) if len(names) > 1 else 0
    influence = _compute_influence(model, x, indices, k)
    return Explanation(
        model, row, inputs, steps, [p[0] for p in outputs], prediction, influence, indices
    )


def _list_inputs(encoder: Encoder, table: Table, row: int, x: Vector) -> list[Input]:
    """Pair each term's value in `x` with the cell of `row` that it was encoded from."""
    sources: list[tuple[str, tuple[float, float, float] | None]] = [("", None)]
    for feature in encoder.main_effects:
        if isinstance(feature, NumericEncoder):
            (value,) = feature.read(table, [row])
            mean, _, center, spread = feature.scaling
            raw, filled = (format_label(""), mean) if isnan(value) else (f"{value:.9g}", value)
            sources.append((raw, (filled, center, spread)))
        elif isinstance(feature, BagOfWordsEncoder):
            sources += [(word, None) for word in feature.vocabulary]
        else:
            sources += [(format_label(feature.read(table, [row])[0]), None)] * len(feature.terms)
    sources += [("", None)] * len(encoder.products)
    return [Input(term, *source, x_j) for term, source, x_j in zip(encoder.terms, sources, x)]


def _compute_influence(model: Model, x: Vector, indices: Sequence[int], k: int) -> dict[str, float]:
    """Return logit `k` minus its value with a feature's terms at 0: w·x, without hidden layers.

    Only the terms at `indices` are covered. Each word and each product counts as a feature.
    """
    owners = [""]  # the feature of each term, starting with the intercept
    for f in model.encoder.main_effects:
        owners += f.terms if isinstance(f, BagOfWordsEncoder) else [f.name] * len(f.terms)
    owners += [product.name for product in model.encoder.products]
    names = dict.fromkeys(take(owners, indices[1:]))
    rows = [[0.0 if owner == name else x_j for owner, x_j in zip(owners, x)] for name in names]
    z, *ablated = propagate_forward(Matrix(list(zip(x, *rows))), model.layers)[-1].logits[k]
    effects = {name: z - z_ablated for name, z_ablated in zip(names, ablated)}
    return dict(sorted(effects.items(), key=lambda item: -abs(item[1])))


def _format_scaling(filled: float, center: float, spread: float) -> str:
    difference = f"{format_number(filled, 9)} - {format_operand(center, True, 9)}"
    return f"({difference}) / {format_number(spread)}"


def _tabulate_sums(
    names: Sequence[str],
    x: Vector,
    layer: Layer,
    units: Sequence[str],
    z: Vector,
    show_products: bool,
) -> TextTable:
    header = ["Term", "x"]
    columns = [[*names, "z"], [*map(format_operand, x), ""]]
    for name, weights, total in zip(units, layer, z):
        header.append("weight" if len(units) == 1 and show_products else f"w {name}")
        columns.append(
            [*map(format_operand, weights), "" if show_products else format_operand(total)]
        )
        if show_products:
            header.append("weight * x" if len(units) == 1 else "w * x")
            columns.append([*map(format_operand, multiply(weights, x)), format_operand(total)])
    return TextTable(header, list(zip(*columns)))


def _format_outputs(model: Model, z: Vector, outputs: Vector) -> str:
    """Show the arithmetic from the logits `z` to the probabilities `outputs`."""
    if model.is_regressor:
        return "For a linear model, z is the prediction."
    p = dict(zip(model.target.classes, map(format_number, outputs)))
    if positive := model.target.positive:
        return f"P({positive}) = sigmoid(z) = {_format_sigmoid(z[0])} = {p[positive]}"
    if model.method == "one-vs-all":
        intro = "One-vs-all: each class's sigmoid, divided by their sum."
        formulas = list(map(_format_sigmoid, z))
        values = list(map(sigmoid, z))
    else:
        shift = max(z) if max(map(abs, z)) > 30 else 0.0  # a calculator overflows too
        intro = "Softmax: e^z for each class, divided by their sum."
        intro += f" {format_operand(shift)} is subtracted from every z first." if shift else ""
        formulas = [f"e^{format_operand(z_k - shift, True)}" for z_k in z]
        values = [exp(z_k - shift) for z_k in z]
    numerators = list(map(format_number, values))
    total = format_number(sum(values))
    lines = [
        intro,
        *map("{}: {} = {}".format, p, formulas, numerators),
        f"sum = {total}",
        *(f"P({label}) = {value} / {total} = {p[label]}" for label, value in zip(p, numerators)),
    ]
    return "\n".join(lines)


def _format_sigmoid(z: float) -> str:
    return f"1 / (1 + e^{format_operand(-z, True)})"
