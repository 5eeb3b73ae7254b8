"""Evaluate a formula for every row, as a derived column. `formula.py` parses the formula.

An expression is a tree of lists, each an operation followed by its operands. So log(x+1) is
["log", ["+", ["column", "x"], ["number", 1]]]. docs/model-file.md lists the operations.

A condition evaluates to 1 or 0. A missing value (NaN) propagates through every operation, unless
the other operand of `and` or `or` decides the result.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import chain
from math import inf, isnan, nan
from typing import Any

from dslr import limits
from dslr.data.column import Column, Source
from dslr.data.labels import match_known_labels, sort_labels
from dslr.data.table import Table
from dslr.data.times import HOURS, TIME_FORMATS, compare_dates, parse_time_column
from dslr.data.values import ValueColumn
from dslr.errors import DslrError, emit_warning, format_count, quote_text
from dslr.maths.vectors import Vector, take

Expression = Sequence[Any]


def get_month(days: float) -> int:
    return (date(1970, 1, 1) + timedelta(math.floor(days))).month


COMPARISONS = {
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
FUNCTIONS: dict[str, Callable[..., float]] = {
    "log": math.log,
    "sqrt": math.sqrt,
    "month": get_month,
}
ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    ":": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
}
OPERATIONS: dict[str, Callable[..., float]] = {**FUNCTIONS, **ARITHMETIC, **COMPARISONS}
LABEL_COMPARISONS = {"rank", "rank columns", "label"}
CONDITIONS = {*COMPARISONS, *LABEL_COMPARISONS, "and", "or", "missing", "present", "date"}
LEAVES = {*LABEL_COMPARISONS, "column", "time", "date"}  # the first operand is a column name
INVERSES = {"+": "-", "-": "+", "*": "/", "/": "*"}
MINUTES_PER_DAY = "1440"
MONTHS = [str(n) for n in range(1, 13)]


class DerivedColumn(ValueColumn):
    """A formula's values. The name is the formula's text, so no type is inferred from it."""

    is_identifier = False
    is_named_as_time = False

    def __init__(self, name: str, values: Sequence[Any], source: Source, tree: Expression) -> None:
        self.expression = tree
        self.is_numeric = tree[0] != "month"  # months are categorical
        source = source._replace(decimal=".", missing=())
        super().__init__(name, values, source, None if self.is_numeric else MONTHS)

    def take_rows(self, rows: Sequence[int], source: Source) -> Column:
        return DerivedColumn(self.name, take(self.values, rows), source, self.expression)

    def copy_with_source(self, source: Source) -> Column:
        return self


def evaluate_formula(table: Table, name: str, tree: Expression) -> DerivedColumn:
    """The column of the values of `tree` in `table`. `name` is the formula's text."""
    return DerivedColumn(name, _evaluate(table, name, tree, range(len(table))), table.source, tree)


def add_columns(table: Table, columns: Iterable[Column]) -> Table:
    """`table` with `columns` added. They replace any columns of the same name."""
    by_name = {column.name: column for column in (*table.columns, *columns)}
    return Table(list(by_name.values()), table.source)


def add_formula_columns(table: Table, formulas: Mapping[str, Expression]) -> Table:
    return add_columns(
        table, (evaluate_formula(table, name, tree) for name, tree in formulas.items())
    )


def list_source_columns(column: Column) -> list[str]:
    """The names of the input columns from which `column` is derived, or else its own name."""
    return (
        list_referenced_columns(column.expression)
        if isinstance(column, DerivedColumn)
        else [column.name]
    )


def list_referenced_columns(tree: Expression) -> list[str]:
    """The distinct column names in `tree`, from left to right."""
    if tree[0] in LEAVES:
        return [tree[1], tree[3]] if tree[0] == "rank columns" else [tree[1]]
    subtrees = () if tree[0] == "number" else tree[1:]
    return list(dict.fromkeys(chain(*map(list_referenced_columns, subtrees))))


def is_valid_expression(tree: Any, depth: int = limits.MAX_FORMULA_DEPTH) -> bool:
    """Whether `tree` is well formed and at most `depth` deep. One from a model file may not be."""
    kind, *operands = tree
    if kind == "number":
        return len(operands) == 1 and abs(operands[0]) <= limits.MAX_MAGNITUDE
    if kind in LEAVES:
        if not all(isinstance(operand, str) for operand in operands):
            return False
        if kind == "time":
            return len(operands) == 2 and operands[1] in TIME_FORMATS
        return (
            len(operands) == 1
            if kind == "column"
            else len(operands) >= 3 and operands[1] in COMPARISONS
        )
    arity = 1 if kind in (*FUNCTIONS, "missing", "present") else 2
    is_known = kind in (*OPERATIONS, *CONDITIONS) and len(operands) == arity
    return (
        is_known
        and depth > 0
        and all(is_valid_expression(operand, depth - 1) for operand in operands)
    )


def _evaluate(table: Table, name: str, tree: Expression, active: Collection[int]) -> Vector:
    """The value of `tree` in each row. Rows outside `active` are unspecified and raise no error."""
    kind, *operands = tree
    first = operands[0]
    if kind == "number":
        return [float(first)] * len(table)
    if kind == "column":
        return table[first].require_numbers(
            f"{quote_text(name)} needs numbers. If the column holds labels, compare it with =, or "
            "list it as a term: R's a*b is --features a b a:b"
        )
    if kind == "time":
        return parse_time_column(table[first], operands[1])
    if kind in LABEL_COMPARISONS:
        return _compare_labels(table, *tree)
    if kind == "date":
        return compare_dates(table[first], COMPARISONS[operands[1]], operands[2])
    evaluate = partial(_evaluate, table, name)
    if kind in ("missing", "present"):
        if first[0] == "column" and not table[first[1]].is_numeric:
            is_missing = map(operator.not_, table[first[1]].labels)
        else:
            is_missing = map(isnan, evaluate(first, active))
        return [int(each == (kind == "missing")) for each in is_missing]
    if kind in ("and", "or"):
        # Three-valued logic: 1 decides `or` and 0 decides `and`, even beside a missing value.
        decisive = int(kind == "or")
        left = evaluate(first, active)
        right = evaluate(operands[1], {row for row in active if left[row] != decisive})
        return [decisive if decisive in (a, b) else a * b for a, b in zip(left, right)]
    rows = enumerate(zip(*(evaluate(operand, active) for operand in operands)))
    values = [_apply_operation(table, name, kind, i, xs) if i in active else nan for i, xs in rows]
    if kind == "-" and all(each[0] == "time" and each[2] == HOURS for each in operands):
        _warn_negative_durations(table, values, name, first[1], operands[1][1])
    return values


def _warn_negative_durations(table: Table, values: Vector, name: str, end: str, start: str) -> None:
    """Clock times have no date, so an interval that crosses midnight is a day too short."""
    lines = [line for line, x in zip(table.source.line_numbers, values) if x < 0]
    if lines and MINUTES_PER_DAY not in name:  # otherwise the formula has the correction
        emit_warning(
            f"{table.name}, line {lines[0]}: {end}-{start} is negative in "
            f"{format_count(len(lines), 'row')}. If the interval crosses midnight, write "
            f"{end}-{start}+{MINUTES_PER_DAY}*({end}<{start})"
        )


def _apply_operation(table: Table, name: str, kind: str, row: int, xs: Vector) -> float:
    """Apply the operation `kind` to the operands `xs`. The other parameters locate an error."""
    if any(map(isnan, xs)):
        return nan
    try:
        value = OPERATIONS[kind](*xs)
    except (ValueError, ArithmeticError):
        value = inf
    if abs(value) <= limits.MAX_MAGNITUDE:
        return int(value) if kind in COMPARISONS else value
    operation = f" {kind} ".join(f"{x:g}" for x in xs)
    result_name = kind if kind in FUNCTIONS else "usable value"
    raise DslrError(
        f"{table.name}, line {table.source.line_numbers[row]}: {operation} has no {result_name}, "
        f"which {quote_text(name)} needs. Fix the cell or the formula, or leave the row out with "
        "--where"
    )


def _compare_labels(
    table: Table, kind: str, name: str, operator_name: str, right: str, *categories: str
) -> Vector:
    """Compare labels by rank: `categories` first, then the natural sort order.

    `right` is a column's name in "rank columns", and otherwise a label. The kind "label", from
    model files of format 3, ranks by code point.
    """
    column = table[name]
    known = list(column.distinct_labels)
    if kind == "rank columns":
        others = table[right].match_labels(known)
    else:
        others = [match_known_labels([right], known)[right] or right] * len(table)
    sort = sorted if kind == "label" else sort_labels
    order = dict.fromkeys([*categories, *sort({*known, *others})])
    ranks = {label: rank for rank, label in enumerate(order)}
    return [
        int(COMPARISONS[operator_name](ranks[a], ranks[b])) if a and b else nan
        for a, b in zip(column.labels, others)
    ]


def invert_formula(tree: Expression) -> list[Callable[[float], float]]:
    """The functions that, in order, map a value of `tree` to its column. Empty if not invertible.

    >>> square, subtract_one = invert_formula(["sqrt", ["+", ["column", "x"], ["number", 1]]])
    >>> subtract_one(square(3.0))
    8.0
    """
    steps: list[Callable[[float], float]] = []
    while tree[0] in ("log", "sqrt") or (
        tree[0] in INVERSES and "number" in (tree[1][0], tree[2][0])
    ):
        steps.append(partial(_invert_operation, tree))
        tree = tree[-1] if tree[1][0] == "number" else tree[1]
    return steps if tree[0] == "column" else []


def _invert_operation(tree: Expression, y: float) -> float:
    """Solve `tree` = y for the operand that is not a constant."""
    kind, left = tree[:2]
    if kind == "log":
        return math.exp(y)
    if kind == "sqrt":
        return max(y, 0.0) ** 2  # a prediction may be negative, which no square root is
    constant = left if left[0] == "number" else tree[2]
    if constant is left and kind in ("-", "/"):  # c - x and c / x are their own inverses
        return OPERATIONS[kind](constant[1], y)
    return OPERATIONS[INVERSES[kind]](y, constant[1])
