"""The sections of a report that need no model: the columns, their statistics and their charts."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice

from dslr.analysis.describe import (
    DIMENSIONLESS_STATISTICS,
    Description,
    count_duplicate_rows,
    count_far_outliers,
    format_statistic_name,
    tabulate_text_columns,
)
from dslr.analysis.explore import Exploration, format_feature_advice
from dslr.analysis.train import Training
from dslr.charts.histogram import MAX_FEATURES, make_features_chart
from dslr.charts.pairplot import pairplot_chart
from dslr.charts.points import build_point_cloud
from dslr.charts.scatter import build_plots, make_scatter_chart, scatter_chart
from dslr.data.column import is_identifier_name
from dslr.data.derived import list_source_columns
from dslr.data.formula import resolve_column
from dslr.data.labels import format_label, sort_labels
from dslr.data.table import Table
from dslr.errors import format_count, format_names
from dslr.formatting import TextTable, format_command, format_number, format_percent
from dslr.report.page import Command, Figure, Part, Section

MAX_LISTED_COLUMNS = 60
MAX_TOP_FEATURES = 3  # the most important ones, which the summary names
FAR_OUTLIER = (
    "A far outlier lies more than three interquartile ranges (IQR) outside the quartiles. "
    "A column with an IQR of 0 has no count."
)


def describe_file(file: Table, description: Description) -> str:
    """One sentence with the counts of rows, columns, missing values and duplicates in `file`."""
    missing_count = sum(_count_missing(description, name) for name in file.names)
    return (
        f"{os.path.basename(file.name)} has {format_count(len(file), 'row')} and "
        f"{format_count(len(file.columns), 'column')}, with "
        f"{format_count(missing_count, 'missing value')} and "
        f"{format_count(count_duplicate_rows(file), 'duplicate row')}."
    )


def _count_missing(description: Description, name: str) -> int:
    if name in description.columns:
        return int(description.columns[name]["missing"])
    return description.text[name].missing


def build_columns_section(
    finding: str,
    table: Table,
    description: Description,
    result: Training | None,
    notes: Sequence[str],
) -> Section:
    """The kind, role, missing values and outliers of each column, and the class counts."""
    roles = {}
    class_counts: Part = ""
    if result:
        dataset, target = result.dataset, result.dataset.target
        for name, reason in dataset.features.set_aside.items():
            roles[name] = f"set aside: {reason}"
        roles |= dict.fromkeys(result.model.features, "feature")
        roles |= dict.fromkeys(list_source_columns(dataset.table[target.name]), "target")
        if target.classes:
            labels = resolve_column(table, target.name).match_labels(target.classes)
            class_counts = tabulate_class_counts(target.name, labels)
    rows = []
    for column in table.columns[:MAX_LISTED_COLUMNS]:
        outliers = ""
        if summary := description.columns.get(column.name):
            outliers = (
                str(count_far_outliers(column.numbers, summary)) if summary["iqr"] > 0 else "-"
            )
        missing = str(_count_missing(description, column.name))
        rows.append([column.name, column.kind, roles.get(column.name, "-"), missing, outliers])
    parts = [
        TextTable(["Column", "Kind", "Use", "Missing", "Far outliers"], rows, text_column_count=3),
        _describe_truncation(len(table.columns)),
        FAR_OUTLIER if description.columns else "",
        class_counts,
        *(f"Note: {note}." for note in notes),
    ]
    return Section("The data", finding, parts)


def tabulate_class_counts(title: str, labels: Sequence[str]) -> TextTable:
    counts = Counter(labels)
    rows = [
        [format_label(label), f"{counts[label]:,}", format_percent(counts[label] / len(labels))]
        for label in sort_labels(counts)
    ]
    return TextTable([title, "Rows", "Share"], rows)


def _describe_truncation(column_count: int) -> str:
    if column_count <= MAX_LISTED_COLUMNS:
        return ""
    return f"Only the first {MAX_LISTED_COLUMNS} of {column_count:,} columns are shown."


def build_statistics_section(description: Description, command: Command) -> Section:
    summaries = description.columns
    stds = {
        name: summary["std"]
        for name, summary in summaries.items()
        if summary["std"] > 0 and not is_identifier_name(name)
    }
    finding = f"The table has {format_count(len(summaries), 'numeric column')}."
    if len(stds) > 1:
        smallest = min(stds, key=stds.__getitem__)
        largest = max(stds, key=stds.__getitem__)
        finding = (
            f"Standard deviations run from {format_number(stds[smallest], 5)} ({smallest}) "
            f"to {format_number(stds[largest], 5)} ({largest})."
        )
    parts: list[Part] = []
    if summaries:  # transposed and split in two, since a page has more height than width
        names = list(next(iter(summaries.values())))
        for half in (names[:8], names[8:]):
            rows = [
                [column, *(_format_statistic(name, summary[name]) for name in half)]
                for column, summary in islice(summaries.items(), MAX_LISTED_COLUMNS)
            ]
            parts.append(TextTable(["", *map(format_statistic_name, half)], rows))
    parts += [_describe_truncation(len(summaries)), tabulate_text_columns(description), command]
    return Section("The statistics", finding, parts)


def _format_statistic(name: str, x: float) -> str:
    return format_number(round(x, 4) if name in DIMENSIONLESS_STATISTICS else x, 5)


def build_charts_section(
    data: Exploration,
    ranked: Sequence[str],
    used: Sequence[str],
    build_command: Callable[..., Command],
) -> Section:
    """`ranked` has the features by descending importance, and `used` those in the model."""
    drawable = [*data.values, *data.categories]
    names = [name for name in dict.fromkeys([*ranked, *drawable]) if name in drawable]
    if not names:
        return Section("The charts", "There is no feature to draw.", [])
    chart = make_features_chart(data, names[:MAX_FEATURES])
    caption = "Step through the features with the arrows."
    if data.has_classes:
        caption += " The more the classes differ, the more a feature tells them apart."
    parts: list[Part] = [
        Figure(chart, "histogram.svg", caption),
        build_command("histogram", "--feature", names[0]),
    ]
    if data.continuous_target and data.values:
        figure = _plot_target_scatter(data)
        parts = [figure, build_command("scatter"), *parts]
        chart = figure.chart
    elif len(data.values) > 1:
        parts += [_plot_feature_scatter(data), build_command("scatter")]
    if len(data.values) > 1:
        parts += [*_build_pair_plot_parts(data, ranked, used), build_command("pairplot")]
    return Section("The charts", chart.title + ".", parts)


def _plot_target_scatter(data: Exploration) -> Figure:
    strongest = data.target_correlations[:6]
    points = build_point_cloud(data, [*(pair.x for pair in strongest), data.target_name])
    chart = make_scatter_chart(points, build_plots(data, strongest))
    caption = "The closer the points lie to the line, the more that feature says on its own."
    return Figure(chart, "scatter_plot.svg", caption)


def _plot_feature_scatter(data: Exploration) -> Figure:
    chart = scatter_chart(data.select_most_informative(MAX_FEATURES))
    caption = "The closer the points lie to a line, the more one feature repeats the other."
    if len(data.values) > MAX_FEATURES:
        caption += " Only the most informative features are compared."
    return Figure(chart, "scatter_plot.svg", caption)


def _build_pair_plot_parts(
    data: Exploration, ranked: Sequence[str], used: Sequence[str]
) -> list[Part]:
    caption = "Look for panels that show a pattern."
    if data.has_classes:
        caption = "Look for panels in which the classes form separate clouds."
    _, reasons = format_feature_advice(data.screened)
    parts: list[Part] = [Figure(pairplot_chart(data), "pair_plot.svg", caption), reasons]
    if redundant := [name for name in data.screened.not_worth_using if name in used]:
        parts.append(
            f"The model in this report still uses {format_names(redundant)}. "
            f"To follow the advice, add {format_command(['--drop', *redundant])}."
        )
    if important := [name for name in ranked[:MAX_TOP_FEATURES] if name in redundant]:
        parts.append(
            f"The predictions depend on {format_names(important)}, and yet the advice holds. "
            "Importance measures what this model relies on, and the advice names what is redundant "
            "given the other features. A model trained on those alone has the same information."
        )
    return parts
