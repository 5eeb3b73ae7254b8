"""Bars for a categorical feature: each label's class proportions, target mean or row count."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from math import isnan

from dslr.analysis.explore import Exploration
from dslr.charts.bars import Segment, build_bars, draw_bars
from dslr.charts.chart import View
from dslr.charts.theme import assign_styles
from dslr.data.labels import format_label, group_rows_by_label, sort_labels
from dslr.errors import format_count
from dslr.formatting import format_number
from dslr.maths.stats import mean
from dslr.maths.vectors import take

MAX_BARS = 9
BARS_PER_END = 4  # of the ranking, if there are more than MAX_BARS labels
MIN_RANKED_ROWS = 10  # a label with fewer rows is not ranked

Groups = Mapping[str, Sequence[int]]  # the row indices of each label


def build_category_view(data: Exploration, feature: str) -> View:
    """The view of the categorical `feature`, without the rows whose target is missing."""
    target = data.continuous_target
    class_by_row = {
        row: name
        for name, rows in data.groups.items()
        for row in rows
        if not (target and isnan(target[row]))
    }
    all_groups = group_rows_by_label(data.categories[feature].labels)
    groups = {
        format_label(label): rows
        for label in sort_labels(all_groups)
        if (rows := [row for row in all_groups[label] if row in class_by_row])
    }
    frequent = {k: rows for k, rows in groups.items() if len(rows) >= MIN_RANKED_ROWS} or groups

    if data.has_classes:
        return _build_proportion_view(data, feature, groups, frequent, class_by_row)
    if target:
        means = {label: mean(take(target, rows)) for label, rows in frequent.items()}
        shown, note = _select_groups(groups, means)
        values = {caption: mean(take(target, rows)) for caption, rows in shown.items()}
        bars = build_bars({f"{caption}: {format_number(x, 4)}": x for caption, x in values.items()})
        title = f"The mean {data.target_name} is highest where {feature} is {_rank(means)[0]}"
        subtitle = f"Each bar is a label's mean {data.target_name}."
    else:
        counts = {label: len(rows) for label, rows in frequent.items()}
        shown, note = _select_groups(groups, counts)
        bars = build_bars({caption: len(rows) for caption, rows in shown.items()})
        title = f"{feature}: the most frequent label is {_rank(counts)[0]}"
        subtitle = "Each bar is a label's number of rows."
    return View(title, subtitle + note, partial(draw_bars, bars))


def _build_proportion_view(
    data: Exploration, feature: str, groups: Groups, frequent: Groups, class_by_row: dict[int, str]
) -> View:
    """A stacked bar of class proportions for each of `groups`. Only `frequent` are ranked."""

    def compute_proportions(rows: Sequence[int]) -> dict[str, float]:
        counts = Counter(class_by_row[row] for row in rows)
        return {name: counts[name] / len(rows) for name in data.groups}

    by_label = {label: compute_proportions(rows) for label, rows in frequent.items()}

    def compute_range(name: str) -> float:
        values = [proportions[name] for proportions in by_label.values()]
        return round(max(values) - min(values), 9)

    # The title is about the class whose proportion varies most. A tie goes to the later class.
    title_class = max(reversed(data.groups), key=compute_range)
    rates = {label: proportions[title_class] for label, proportions in by_label.items()}
    highest, *others = _rank(rates)
    title = (
        f"{rates[highest]:.0%} of the rows where {feature} is {highest} have "
        f"{data.target_name} = {title_class}"
    )
    if others:
        title += f", against {rates[others[-1]]:.0%} where it is {others[-1]}"

    shown, note = _select_groups(groups, rates)
    bars = {
        caption: [
            Segment(p, style, [f"{style.label}: {p:.0%}", f"{p:.0%}"])
            for p, style in zip(compute_proportions(rows).values(), assign_styles(data.groups))
            if p
        ]
        for caption, rows in shown.items()
    }
    subtitle = f"Each bar is one label's rows, divided among the classes.{note}"
    return View(title, subtitle, partial(draw_bars, bars))


def _rank(statistics: Mapping[str, float]) -> list[str]:
    """The labels, in descending order of their statistic."""
    return sorted(statistics, key=statistics.__getitem__, reverse=True)


def _select_groups(groups: Groups, statistics: Mapping[str, float]) -> tuple[Groups, str]:
    """The rows of each bar by its caption, and a note on the labels without their own bar.

    `statistics` has the value to rank by, for each label that has enough rows.
    """
    shown = dict(groups)
    rare = [label for label in groups if label not in statistics]
    note = f" A label needs {MIN_RANKED_ROWS} rows to be ranked." if rare else ""
    if len(groups) > MAX_BARS:
        ranking = _rank(statistics)
        omitted = ranking[BARS_PER_END:-BARS_PER_END]
        shown = {label: groups[label] for label in ranking if label not in omitted}
        if rare:
            name = rare[0] if len(rare) == 1 else f"{len(rare):,} rare labels"
            shown[name] = [row for label in rare for row in groups[label]]
        if omitted:
            row_count = sum(len(groups[label]) for label in omitted)
            note += (
                f" Not drawn: {format_count(len(omitted), 'label')} "
                f"({format_count(row_count, 'row')}) between "
                f"the {BARS_PER_END} highest and the {BARS_PER_END} lowest."
            )
    captioned = {
        f"{k} ({format_count(len(rows), 'row')}{'' if k in statistics else ', not ranked'})": rows
        for k, rows in shown.items()
    }
    return captioned, note
