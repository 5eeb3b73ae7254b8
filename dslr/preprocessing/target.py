"""The target: the column to predict, which has classes or is continuous."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan, nan
from typing import NamedTuple

from dslr import limits
from dslr.data.column import HIGH_CARDINALITY, Column
from dslr.data.derived import DerivedColumn, Expression, invert_formula, list_referenced_columns
from dslr.data.formula import resolve_column
from dslr.data.hogwarts import DEFAULT_TARGET
from dslr.data.labels import match_known_labels
from dslr.data.table import Table
from dslr.errors import DslrError, UsageError, emit_warning, format_count, format_names, quote_text
from dslr.learn.one_vs_all import select_argmax
from dslr.maths.stats import drop_nan
from dslr.maths.vectors import Vector, subsample_evenly

MAX_NUMERIC_CLASSES = 20  # more distinct numbers are continuous, unless they are 0, 1, 2, ...


class Target(NamedTuple):
    name: str
    classes: Sequence[str]  # in order; empty for a continuous target
    positive: str | None  # of two classes, the one that counts as 1
    formula: Expression = ()  # of a continuous target such as log(price), if it is invertible

    @property
    def prediction_name(self) -> str:
        """The name of the predictions: price, for a target of log(price)."""
        return list_referenced_columns(self.formula)[0] if self.formula else self.name

    def invert_formula(self, values: Vector) -> list[float]:
        """Convert `values` to the units of `prediction_name`."""
        try:
            for step in invert_formula(self.formula) if self.formula else ():
                values = list(map(step, values))
        except ArithmeticError:
            raise DslrError(
                f"a predicted {self.name} gives too large a {self.prediction_name}. Check the units"
            ) from None
        return list(values)

    def encode(self, column: Column) -> Vector:
        """Each row's y: 0 or 1 for two classes, else its class index, else its number."""
        if not self.classes:
            return column.require_numbers("a linear model predicts numbers. Fix the column")
        y = {label: self.encode_label(label) for label in self.classes}
        return [y.get(label, nan) for label in column.match_labels(self.classes)]

    def decode_labels(self, y: Vector) -> list[str]:
        label_by_y = {self.encode_label(label): label for label in self.classes}
        return list(map(label_by_y.__getitem__, y))

    def encode_label(self, label: str) -> float:
        return float(self.classes.index(label) if self.positive is None else label == self.positive)

    def predict_labels(
        self, outputs: Sequence[Vector], threshold: float | None = None
    ) -> list[str]:
        """Each row's class: the argmax, or of two classes the positive one if p >= `threshold`."""
        if threshold is not None and not 0 <= threshold <= 1:
            raise UsageError(f"--threshold must be a probability, from 0 to 1, got {threshold}")
        if self.positive is None:
            if threshold is not None:
                raise DslrError("--threshold needs a model of two classes. Leave it out")
            return [self.classes[k] for k in select_argmax(outputs)]
        (negative,) = set(self.classes) - {self.positive}
        cutoff = 0.5 if threshold is None else threshold
        return [
            self.positive if p >= cutoff else negative for p in self.get_positive_output(outputs)
        ]

    def get_positive_output(self, outputs: Sequence[Vector]) -> Vector:
        """The positive class's probabilities, or a linear model's only output."""
        return outputs[0] if len(outputs) == 1 else outputs[self.classes.index(self.positive)]

    def select_probabilities(self, labels: Sequence[str], outputs: Sequence[Vector]) -> Vector:
        """For each row, the predicted probability of its class in `labels`."""
        p = dict(zip(self.classes, outputs))
        return [p[label][i] for i, label in enumerate(labels)]


def find_target(table: Table, name: str | None) -> Column | None:
    """The named column or formula, or else the default target, if the table has values for it."""
    if name is not None:
        return resolve_column(table, name)
    default = table.find(DEFAULT_TARGET)
    return default if default is not None and default.content_kind != "empty" else None


def require_target(table: Table, name: str | None) -> Column:
    column = find_target(table, name)
    if column is None:
        likely = [c.name for c in reversed(table.columns) if _has_few_classes(c)]
        hint = (
            f"Likely columns: {format_names(likely, 8)}"
            if likely
            else f"It has {format_names(table.names)}"
        )
        raise DslrError(f"{table.name}: say which column to predict, with --target. {hint}")
    if column.content_kind == "empty":
        raise DslrError(f"{column.location} is empty. Use a file in which it has values")
    return column


def make_class_target(column: Column, positive: str | None = None, forced: bool = False) -> Target:
    """A column's labels as classes. `forced` accepts numbers that look continuous."""
    if not forced and is_continuous(column):
        raise DslrError(
            f"{column.location} is continuous, and has no classes. Predict it with --model linear "
            f"(or, if each number is a class, add --categorical {quote_text(column.name)})"
        )
    classes = list_classes(column)
    if len(classes) < 2:
        remedy = "Add rows of another class"
        if "" in column.labels:
            remedy = (
                "The other rows are blank, and blanks count as unlabeled. If a blank means no, "
                "fill those cells with a label of their own, such as 'no' or 0"
            )
        raise DslrError(f"{column.location} has only one class, {format_names(classes)}. {remedy}")
    return make_target(column.name, classes, positive)


def list_classes(column: Column) -> list[str]:
    """A column's labels in order, if they are few enough to be classes."""
    labels = column.distinct_labels
    remedy = "Choose a --target with fewer values"
    limits.require_within(limits.MAX_CLASSES, len(labels), f"{column.location}, classes", remedy)
    return column.order_labels(labels)


def make_continuous_target(column: Column) -> Target:
    """A target for the linear model: any numbers, or two classes as 0 and 1."""
    if column.is_numeric:
        if not all(value in (0, 1) for value in drop_nan(column.numbers)):
            if isinstance(column, DerivedColumn) and invert_formula(column.expression):
                return Target(column.name, (), None, column.expression)
            return Target(column.name, (), None)
        return make_target(column.name, ["0", "1"], None)
    if len(column.distinct_labels) > 2:
        raise DslrError(f"{column.location} is not numeric. Predict it with --model logistic")
    return make_class_target(column)


def make_target(name: str, classes: Sequence[str], positive: object = None) -> Target:
    """Of two classes, the positive one is `positive`, or else the last."""
    if positive is None:
        return Target(name, classes, classes[-1] if len(classes) == 2 else None)
    (label,) = match_known_labels([str(positive)], classes).values()
    if len(classes) != 2 or label not in classes:
        raise DslrError(
            f"--positive picks one of two classes, but it is {quote_text(label)} "
            f"and {quote_text(name)} has {format_names(classes)}"
        )
    return Target(name, classes, label)


def find_labeled_rows(y: Vector, location: str) -> Sequence[int]:
    """The indices at which `y` is not NaN. `location` names the column in the warning."""
    unlabeled_count = sum(map(isnan, y))
    if not unlabeled_count:
        return range(len(y))
    emit_warning(f"{location}: left out {format_count(unlabeled_count, 'row')} with no label")
    return [row for row, y_i in enumerate(y) if not isnan(y_i)]


def is_continuous(column: Column) -> bool:
    """Whether a column's numbers are measurements, such as prices, and not class labels."""
    if not column.is_numeric:
        return False
    values = drop_nan(column.numbers)
    distinct = sorted(set(values))
    n = len(distinct)
    is_consecutive = distinct in (list(range(n)), list(range(1, n + 1)))
    has_fractions = any(value % 1 for value in distinct)
    is_mostly_unique = n > len(values) / 2 and not (is_consecutive and n == 3)
    return n > 2 and (
        has_fractions or is_mostly_unique or (n > MAX_NUMERIC_CLASSES and not is_consecutive)
    )


def _has_few_classes(column: Column) -> bool:
    if column.kind == "numeric":
        return 2 <= len(set(drop_nan(subsample_evenly(column.numbers, 1000)))) <= 10
    return column.kind == "categorical" and len(column.distinct_cells) <= HIGH_CARDINALITY
