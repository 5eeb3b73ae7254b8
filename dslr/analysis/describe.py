"""`describe`: the statistics of every column."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import isnan
from typing import NamedTuple

from dslr import limits
from dslr.data.convert import TableLike, to_table
from dslr.data.labels import format_label, group_rows_by_label, sort_labels
from dslr.data.table import Table
from dslr.formatting import Block, TextTable, add_repr_methods, format_decimals
from dslr.maths.stats import FrequencyTable, interpolate_quantile, maximum, minimum
from dslr.maths.vectors import Vector, take

DIMENSIONLESS_STATISTICS = ("skewness", "kurtosis")
MAX_LABEL_LENGTH = 30


class TextSummary(NamedTuple):
    kind: str
    present: int
    missing: int
    unique: int
    top: str  # the most frequent label
    frequency: int

    def as_dict(self) -> dict[str, object]:
        return {
            "kind": self.kind,
            "present": self.present,
            "missing": self.missing,
            "unique": self.unique,
            "top": self.top,
            "frequency": self.frequency,
        }


@add_repr_methods
class Description(NamedTuple):
    columns: dict[str, dict[str, float]]  # the numeric columns; an undefined statistic is NaN
    text: dict[str, TextSummary]

    def as_dict(self) -> dict[str, object]:
        return {"columns": self.columns, "text": self.text}

    def format_blocks(self) -> list[Block]:
        columns = self.columns
        rows = [
            [
                format_statistic_name(name),
                *(format_statistic(name, column[name]) for column in columns.values()),
            ]
            for name in next(iter(columns.values()), ())
        ]
        return [TextTable(["", *columns], rows) if rows else "", tabulate_text_columns(self)]


@add_repr_methods
class GroupedDescription(dict[str, Description]):
    by: str  # the column whose labels are the keys

    def format_blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for label, description in self.items():
            blocks += [f"{self.by} = {label}", *description.format_blocks()]
        return blocks


def tabulate_text_columns(description: Description) -> Block:
    rows = [
        [
            name,
            t.kind,
            _truncate_label(t.top),
            *map(str, (t.frequency, t.unique, t.present, t.missing)),
        ]
        for name, t in description.text.items()
    ]
    header = ["", "Kind", "Top", "Freq", "Unique", "Count", "Missing"]
    return TextTable(header, rows, text_column_count=3) if rows else ""


def format_statistic(name: str, x: float) -> str:
    """Format the value `x` of statistic `name` to six decimals, or more if it is tiny.

    >>> [format_statistic("mean", x) for x in (2.5, 0.00001234, 1.5e-12)]
    ['2.500000', '0.00001234', '1.500000e-12']
    """
    if isnan(x):
        return "NaN"
    if name in DIMENSIONLESS_STATISTICS or not 0 < abs(x) < 1e-4:
        return format_decimals(x, 6)
    if abs(x) < 1e-6:
        return f"{x:.6e}"
    return format_decimals(x, 8 if abs(x) >= 1e-5 else 9)


def format_statistic_name(name: str) -> str:
    return "IQR" if name == "iqr" else name.capitalize()


def _truncate_label(label: str) -> str:
    return label if len(label) <= MAX_LABEL_LENGTH else label[: MAX_LABEL_LENGTH - 3] + "..."


def describe(table: TableLike, rows: Sequence[int] | None = None) -> Description:
    """Summarize each column of `table`, over the indices `rows` (default: all)."""
    table = to_table(table)
    rows = range(len(table)) if rows is None else rows
    description = Description({}, {})
    for column in table.columns:
        if column.content_kind in ("numeric", "empty"):
            description.columns[column.name] = summarize_numbers(take(column.numbers, rows))
        else:
            labels = take(column.labels, rows)
            description.text[column.name] = _summarize_text(column.kind, labels)
    return description


def describe_by(table: TableLike, name: str) -> GroupedDescription:
    """Describe the rows of `table` for each label in column `name`."""
    table = to_table(table)
    column = table[name]
    groups = group_rows_by_label(column.labels)
    subject = f"{column.location}, groups"
    limits.require_within(
        limits.MAX_CLASSES, len(groups), subject, "Group by a column with fewer values"
    )
    result = GroupedDescription(
        {format_label(label): describe(table, groups[label]) for label in sort_labels(groups)}
    )
    result.by = column.name
    return result


def count_duplicate_rows(table: Table) -> int:
    """Count the rows of `table` that repeat an earlier one, ignoring identifier columns."""
    columns = [column.iterate_chunks() for column in table.columns if not column.is_identifier]
    distinct = {hash(row) for chunk in zip(*columns) for row in zip(*chunk)}
    return len(table) - len(distinct) if columns else 0


def count_far_outliers(values: Vector, summary: dict[str, float]) -> int:
    """Count the `values` beyond Tukey's outer fences: 3 IQRs outside the quartiles."""
    margin = 3 * summary["iqr"]
    return sum(x < summary["25%"] - margin or x > summary["75%"] + margin for x in values)


def summarize_numbers(values: Vector) -> dict[str, float]:
    """Return the statistics of `values`, in the order in which they are printed.

    `FrequencyTable` caches the mean and std of stats.py, which skewness and kurtosis reuse.
    """
    counts = FrequencyTable(values)
    xs = counts.values
    lowest = minimum(counts.distinct_values)
    highest = maximum(counts.distinct_values)
    q1, median, q3 = (interpolate_quantile(xs, q) for q in (0.25, 0.5, 0.75))
    return {
        "count": len(xs),
        "mean": counts.mean,
        "std": counts.std,
        "min": lowest,
        "25%": q1,
        "50%": median,
        "75%": q3,
        "max": highest,
        "median": median,
        "variance": float(f"{counts.std**2:.15g}"),  # rounded, or (√2)² would exceed 2
        "range": highest - lowest,
        "iqr": q3 - q1,
        "skewness": counts.skewness(),
        "kurtosis": counts.kurtosis(),
        "missing": len(values) - len(xs),
    }


def _summarize_text(kind: str, labels: Sequence[str]) -> TextSummary:
    counts = Counter(labels)
    missing = counts.pop("", 0)
    frequency = int(maximum([0, *counts.values()]))
    # A tie goes to the label that sorts first, so that the row order does not matter.
    top = next((label for label in sorted(counts) if counts[label] == frequency), "")
    return TextSummary(kind, len(labels) - missing, missing, len(counts), top, frequency)
