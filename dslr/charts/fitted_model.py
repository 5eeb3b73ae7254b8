"""A fitted model over its rows: decision regions for two features, or a curve along one.

The model is evaluated on a grid over the features on the axes. Every other feature is held at one
value, so the chart shows a slice of the model.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain

from dslr.analysis.importance import compute_permutation_importance
from dslr.analysis.trace import Trace
from dslr.analysis.train import Training
from dslr.charts.chart import Chart
from dslr.charts.decision_regions import (
    build_regions_plot,
    make_cloud_grid,
    make_epoch_chart,
)
from dslr.charts.points import PointCloud
from dslr.charts.scatter import Plot, draw_curve, make_scatter_chart, sample_axis
from dslr.data.derived import add_formula_columns, list_source_columns
from dslr.data.table import Table
from dslr.errors import DslrError, format_names
from dslr.formatting import format_number
from dslr.learn.cost import Layer
from dslr.learn.network import propagate_forward
from dslr.maths.grouped_series import GroupedSeries
from dslr.maths.matrix import Matrix
from dslr.maths.stats import drop_nan, mean
from dslr.maths.vectors import Vector, take
from dslr.models.model import Model
from dslr.preprocessing.dataset import Dataset

MAX_LISTED_VALUES = 4  # of the features that are held constant

# From a model's weights to one view of it
PlotBuilder = Callable[[Sequence[Layer]], Plot]


def make_model_chart(result: Training, importances: Iterable[str] = ()) -> Chart:
    """The model of `result` over its rows, along its two most important numeric features.

    `importances` is the result of `compute_permutation_importance`, if the caller has it.
    """
    cloud, builders = _prepare_plots(result.model, result.dataset, importances)
    return make_scatter_chart(cloud, [build(result.model.layers) for build in builders])


def make_trace_chart(trace: Trace, open_on_last: bool = True) -> Chart:
    """The first view of `make_model_chart` at each epoch of `trace`, beside the cost curve.

    It opens on the last epoch by default, since a notebook may show only the first view.
    """
    cloud, (build, *_) = _prepare_plots(trace.model, trace.dataset)
    costs = list(map(trace.compute_cost, range(trace.epochs + 1)))
    return make_epoch_chart(
        cloud, costs, lambda epoch: build(trace.build_layers(epoch)), open_on_last
    )


def _prepare_plots(
    model: Model, dataset: Dataset, importances: Iterable[str] = ()
) -> tuple[PointCloud, list[PlotBuilder]]:
    """The rows of `dataset`, and a builder for each view of `model`."""
    table, target, y, rows, *_ = dataset
    features = _select_axes(model, dataset, importances)
    y_by_class = {label: target.encode_label(label) for label in target.classes}
    # For a curve, the values on its vertical axis: the target, or 1 for a row's class and else 0
    observed: dict[str, Vector] = {}
    if not target.classes or len(features) == 1:
        observed = (
            {target.name: y}
            if model.is_regressor
            else {
                f"P({target.name} = {label})": [value == class_y for value in y]
                for label, class_y in y_by_class.items()
            }
        )
    columns = {name: table[name].numbers for name in features} | observed
    groups: Mapping[str, Sequence[int]] = {
        label: [row for row in rows if y[row] == class_y] for label, class_y in y_by_class.items()
    } or {"": rows}
    series = [GroupedSeries(name, values, groups.values()) for name, values in columns.items()]
    cloud = PointCloud(series, groups, table.describe_rows, target.name)
    if not observed:
        return cloud, [_prepare_regions(model, dataset, cloud)]
    return cloud, [
        _prepare_curve(model, dataset, cloud, feature, output, output_index)
        for feature in features
        for output_index, output in enumerate(observed)
        if model.is_regressor or target.classes[output_index] in model.logit_names
    ]


def _prepare_regions(model: Model, dataset: Dataset, cloud: PointCloud) -> PlotBuilder:
    coordinates = dict(zip(cloud.series, make_cloud_grid(cloud)))
    if model.encoder.formulas:  # the axes extend past the data, where log(x) may be undefined
        for name, values in coordinates.items():
            low, high = cloud.series[name].extent
            coordinates[name] = [min(high, max(low, x)) for x in values]
    X, note = _encode_grid(model, dataset, coordinates)

    def build_plot(layers: Sequence[Layer]) -> Plot:
        Z = propagate_forward(X, layers)[-1].logits
        if len(Z) == 1:
            threshold = [0.5 if model.is_regressor else 0.0] * len(Z[0])
            Z = [Z[0] if label == model.target.positive else threshold for label in cloud.classes]
        return build_regions_plot(cloud, Z, note)

    return build_plot


def _prepare_curve(
    model: Model, dataset: Dataset, cloud: PointCloud, x: str, y: str, output_index: int
) -> PlotBuilder:
    X, note = _encode_grid(model, dataset, {x: sample_axis(cloud, x)})
    axis = cloud.axes[y]
    axis.scale = axis.scale._replace(is_integer=False)  # a probability needs ticks between 0 and 1

    def build_plot(layers: Sequence[Layer]) -> Plot:
        outputs = model.apply_inverse_link(propagate_forward(X, layers)[-1].logits)
        curve = draw_curve(cloud, x, y, outputs[output_index])
        subtitle = f"The line is the model's prediction. {note}".strip()
        return Plot(x, y, f"The fitted curve: {y} against {x}", subtitle, overlay=curve)

    return build_plot


def _select_axes(model: Model, dataset: Dataset, importances: Iterable[str]) -> list[str]:
    """At most two numeric source columns of `model`. Of three or more, the most important."""
    names = [name for name in model.features if _is_numeric(dataset, name)]
    if not names:
        raise DslrError(
            f"{dataset.table.name}: a chart of the model needs a numeric feature for its axis, got "
            f"{format_names(model.features)}. Add one to --features, or leave out the chart"
        )
    if len(names) > 2:
        importances = importances or compute_permutation_importance(model, dataset)
        sources = chain(*(list_source_columns(dataset.table[name]) for name in importances), names)
        names = [name for name in dict.fromkeys(sources) if name in names]
    return names[:2]


def _is_numeric(dataset: Dataset, name: str) -> bool:
    return dataset.table[name].is_numeric and name not in dataset.features.categorical


def _encode_grid(
    model: Model, dataset: Dataset, coordinates: dict[str, Vector]
) -> tuple[Matrix, str]:
    """The design matrix of the grid with `coordinates`, and a note on the other features."""
    formulas = model.encoder.formulas
    node_count = max(map(len, coordinates.values()))
    held = {k: _compute_held_value(dataset, k) for k in model.features if k not in coordinates}
    grid = Table.from_columns({**coordinates, **{k: [v] * node_count for k, v in held.items()}})
    try:
        grid = add_formula_columns(grid, formulas)
    except DslrError:
        raise DslrError(
            f"{dataset.table.name}: one of {format_names(formulas)} is undefined in part of the "
            "chart. Make the formula a column of the file, or leave out the chart"
        ) from None
    settings = [
        f"{name} = {format_number(value, 4) if isinstance(value, float) else value or '(empty)'}"
        for name, value in held.items()
    ]
    note = (
        "Other features are held at their mean or most frequent label: "
        f"{format_names(settings, MAX_LISTED_VALUES)}. A row's own prediction may differ."
    )
    return model.encoder.design(grid, range(node_count)), note if held else ""


def _compute_held_value(dataset: Dataset, name: str) -> float | str:
    """The mean of the column `name`, or its most frequent label. For words, the empty text."""
    if name in dataset.features.text_columns:
        return ""
    column = dataset.table[name]
    if _is_numeric(dataset, name):
        return mean(drop_nan(take(column.numbers, dataset.rows)))
    return Counter(take(column.labels, dataset.rows)).most_common()[0][0]
