"""Each milestone's result as text and a chart. `summarize_NAME` takes starter NAME's result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import nan
from typing import Any, NamedTuple

from dslr.charts.bars import make_bar_chart
from dslr.charts.decision_regions import build_regions_plot, make_cloud_grid, make_epoch_chart
from dslr.charts.lines import make_cost_chart
from dslr.charts.points import PointCloud
from dslr.charts.scatter import Plot, make_scatter_chart
from dslr.charts.theme import assign_styles
from dslr.course.grader.execution import Function
from dslr.course.milestones.catalog import TEST_FILE, TEST_LABELS_FILE, TRAINING_FILE, load_records
from dslr.data.hogwarts import DEFAULT_TARGET
from dslr.data.labels import group_rows_by_label
from dslr.data.writer import format_csv
from dslr.formatting import Block, TextTable, format_decimals, format_percent
from dslr.maths.grouped_series import GroupedSeries
from dslr.maths.stats import mean
from dslr.maths.vectors import Vector, add_scaled


class Summary(NamedTuple):
    text: str
    files: dict[str, str]  # contents by file name
    table: Block = ""  # shown only for the latest milestone
    accuracy: float = 1.0  # 1 for a milestone that has none
    json: Any = None  # the `finale` key of --json, for the milestone `houses`


def summarize_describe(result: Any) -> Summary:
    students = load_records(TEST_FILE)
    x, y = result["most_correlated"]
    r = format_decimals(result["r"])
    marks = {course: [float(row[course] or nan) for row in students] for course in (x, y)}
    points = build_points(marks, [""] * len(students), _make_row_namer("student"))
    subtitle = f"Of every pair of courses, these are the closest to a straight line: r = {r}."
    chart = make_scatter_chart(
        points, [Plot(x, y, "Your code found the most correlated pair", subtitle)]
    )
    statistics = result["statistics"]
    rows = [
        [
            course,
            *(
                format_decimals(value, 0 if name == "Count" else 2)
                for name, value in values.items()
            ),
        ]
        for course, values in statistics.items()
    ]
    return Summary(
        f"Your code described {len(statistics)} courses of {len(students)} invented students.\n"
        f"The most correlated are {x} and {y}, with r = {r}.",
        {"most_alike.svg": chart.svg},
        TextTable(["Course", *statistics[x]], rows),
    )


def summarize_houses(result: Any) -> Summary:
    predictions, costs = result["predictions"], result["costs"]
    labels = [student[DEFAULT_TARGET] for student in load_records(TEST_LABELS_FILE)]
    accuracy = compute_accuracy(labels, predictions)
    training_count = len(load_records(TRAINING_FILE))
    histories = list(costs.values())
    initial, final = (format_decimals(mean([history[i] for history in histories])) for i in (0, -1))
    progress = f"gradient descent lowered the mean cost from {initial} to {final}"
    chart = make_cost_chart(
        histories, assign_styles(list(costs)), f"Your {progress}", "One classifier for each house."
    )
    return Summary(
        f"Your code trained on {training_count:,} invented students. Its {progress}.\n"
        f"It then classified {len(labels)} new ones, "
        f"with an accuracy of {format_percent(accuracy)}.",
        {
            "loss_curve.svg": chart.svg,
            "houses.csv": format_csv(["Index", DEFAULT_TARGET], enumerate(predictions)),
        },
        accuracy=accuracy,
        json={
            "trained_on": training_count,
            "rows": len(labels),
            "accuracy": accuracy,
            "costs": costs,
        },
    )


def summarize_race(result: Any) -> Summary:
    costs = result["costs"]
    ranking = sorted(costs, key=lambda optimizer: costs[optimizer][-1])
    epochs = len(costs[ranking[0]]) - 1
    final_costs = ", ".join(f"{format_decimals(costs[name][-1])} with {name}" for name in ranking)
    chart = make_cost_chart(
        list(costs.values()),
        assign_styles(list(costs)),
        f"After {epochs} epochs, the cost is lowest with {ranking[0]}",
        "All three separate Slytherin from the rest, at the same learning rate. Mini-batches take "
        "many steps in each epoch, and the others take one.",
    )
    return Summary(
        f"After {epochs} epochs, the cost is {final_costs}.\n"
        f"Your softmax learned all four houses at once, and classified {result['test_count']} "
        f"other students with an accuracy of {format_percent(result['accuracy'])}.",
        {"race.svg": chart.svg},
        accuracy=result["accuracy"],
    )


def summarize_penalty(result: Any) -> Summary:
    bars = {
        f"l2 = {l2}: {_format_metrics(metrics)}": metrics["F1"]
        for l2, metrics in result["validation_metrics"].items()
    }
    title = f"Your cross-validation chose the penalty l2 = {result['best_l2']}"
    subtitle = (
        "Each bar is the F1 of the out-of-fold predictions, which is high only if precision and "
        "recall both are. The highest is chosen, though a small lead may be chance."
    )
    return Summary(
        f"{title}, to detect an illness in invented patients.\n"
        f"On a test set of {result['test_count']}, which played no part in that choice: "
        f"{_format_metrics(result['test_metrics'])}.",
        {"penalty.svg": make_bar_chart(bars, title, subtitle).svg},
    )


def _format_metrics(metrics: dict[str, float]) -> str:
    return ", ".join(f"{name} {format_decimals(value, 2)}" for name, value in metrics.items())


def summarize_ring(result: Any) -> Summary:
    _, x1, x2 = zip(*result["rows"])
    labels = ["ring" if y else "middle" for y in result["y"]]
    points = build_points({"x1": x1, "x2": x2}, labels, _make_row_namer("point"))
    xs, ys = make_cloud_grid(points)
    accuracy = result["accuracy"]["network"]
    subtitle = f"Once trained, your network has a test accuracy of {accuracy:.0%}."

    def build_plot(epoch: int) -> Plot:
        hidden_weights, (output_bias, *output_weights) = result["history"][epoch]
        logits = [output_bias] * len(xs)
        for (bias, a, b), weight in zip(hidden_weights, output_weights):
            activations = [max(0.0, bias + a * x + b * y) for x, y in zip(xs, ys)]
            logits = add_scaled(logits, weight, activations)
        return build_regions_plot(points, [[0.0] * len(xs), logits], subtitle)

    chart = make_epoch_chart(points, result["costs"], build_plot, open_on_last=True)
    return Summary(
        f"On invented test points, your network has an accuracy of {accuracy:.0%}, and your "
        f"linear model {result['accuracy']['linear']:.0%}.",
        {"ring.svg": chart.svg},
        accuracy=accuracy,
    )


def compute_accuracy(labels: Sequence[str], predictions: Sequence[str]) -> float:
    return mean([label == prediction for label, prediction in zip(labels, predictions)])


def build_points(
    columns: Mapping[str, Vector],
    labels: Sequence[str],
    name_rows: Function,
    legend_title: str = "",
) -> PointCloud:
    """A chart's points, grouped by label. `name_rows` maps row indices to their tooltips."""
    classes = dict(sorted(group_rows_by_label(labels).items()))
    series = [GroupedSeries(*column, classes.values()) for column in columns.items()]
    return PointCloud(series, classes, name_rows, legend_title)


def _make_row_namer(noun: str) -> Function:
    return lambda indices: [f"{noun} {index}" for index in indices]


SUMMARIZERS = {
    "describe": summarize_describe,
    "houses": summarize_houses,
    "race": summarize_race,
    "penalty": summarize_penalty,
    "ring": summarize_ring,
}
