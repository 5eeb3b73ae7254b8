"""Parse a formula, such as log(Fare+1) or `Age<16 and Sex=female`. It is never run as code.

The parser is recursive descent: one method for each rule, from the lowest precedence up.

    disjunction  conjunction or conjunction ...
    conjunction  comparison and comparison ...
    comparison   sum, or sum < sum, or a label or date column < text, or text < such a column
    sum          product + product ...
    product      power * power ...
    power        atom, or atom ^ power, or - power
    atom         column, date, time, number, function(disjunction) or (disjunction)

There is no tokenizer, because only the table's column names show where a name ends.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from math import nan

from dslr import limits
from dslr.data.column import Column
from dslr.data.dates import has_time_zone, is_literal, is_time
from dslr.data.derived import (
    ARITHMETIC,
    CONDITIONS,
    DerivedColumn,
    Expression,
    evaluate_formula,
    is_valid_expression,
    list_referenced_columns,
)
from dslr.data.labels import match_known_labels, sort_labels
from dslr.data.numbers import Quantity, is_missing_cell, is_number, parse_quantity
from dslr.data.table import Table
from dslr.data.times import CLOCK_FORMATS, UTC, infer_time_format, parse_literal
from dslr.errors import DslrError, UsageError, emit_warning, format_names, quote_text

COMPARISON_OPERATOR = r"!=|<=|>=|==|=|<|>"
NUMBER = r"(?:\d+(?:[.,]\d+)*|[.,]\d+)(?:[eE][-+]?\d+)?"
QUOTED = r"\"[^\"]*\"|'[^']*'"
END_OF_VALUE = r"(?i)\s*$|\s*\)|\s+(?:and|or)(?=[\s(]|$)"
HINT = "A formula has + - * / ^, brackets, = != < <= > >=, and, or, log, sqrt, missing and month"
MIRRORED_OPERATORS = str.maketrans("<>", "><")
TEMPORAL_KINDS = ("date", "time")


class DateLiteral(float):
    """Days since 1970. It is saved as a plain number: the type only serves `count_dates`."""


def resolve_column(table: Table, text: str) -> Column:
    """The column named `text`, or else the column derived from the formula `text`.

    >>> resolve_column(Table.from_columns({"a b": [1, 2]}), "2*a b + 1").numbers
    [3.0, 5.0]
    """
    text = str(text)  # a DataFrame's columns may be numbered
    if is_column_name(table, text):
        return table[text]
    return make_column(table, text, parse_formula(table, text))


def is_column_name(table: Table, text: str) -> bool:
    """Whether `text` is a name. Text without an operator is, even if `table` lacks the column."""
    return table.find(text) is not None or not re.search(r"[-+*/^:(<=>]", text)


def make_column(table: Table, text: str, tree: Expression) -> Column:
    """The column for `tree`, which was parsed from `text` and must refer to a column."""
    if tree[0] == "column":
        return table[tree[1]]
    if not list_referenced_columns(tree):
        raise DslrError(
            f"{table.name} has no column {quote_text(text)}. It has {format_names(table.names)}"
        )
    return evaluate_formula(table, text.strip(), tree)


def parse_formula(table: Table, text: str) -> Expression:
    """The expression tree of `text`, with column names resolved against `table`."""
    parser = Parser(table, text)
    tree = parser.parse_disjunction()
    if parser.rest.strip():
        raise parser.make_error(f"unexpected text. {HINT}")
    if not is_valid_expression(tree):
        raise UsageError(
            f"{quote_text(text)} has too many operations, or too large a number. Simplify it"
        )
    return tree


def count_dates(tree: Expression) -> float:
    """Dates added less dates subtracted: 1 for start+90, and 0 for the duration end-start.

    It is NaN, for unknown, once a date passes through any other operation.
    """
    if tree[0] == "time":
        return tree[2] not in CLOCK_FORMATS
    if tree[0] == "number":
        return isinstance(tree[1], DateLiteral)
    counts = [count_dates(part) for part in tree if isinstance(part, list)]
    if tree[0] in ("+", "-"):
        return float(ARITHMETIC[tree[0]](*counts))
    return nan if any(counts) else 0


class Parser:
    """A parser for one formula. `rest` is the suffix of `text` that is not yet consumed."""

    def __init__(self, table: Table, text: str) -> None:
        limits.require_within(
            limits.MAX_FORMULA_LENGTH, len(text), "Characters in a formula", "Shorten it"
        )
        self.table = Table(
            [c for c in table.columns if not isinstance(c, DerivedColumn)], table.source
        )
        self.text = self.rest = text
        self.depth = 0

    # The grammar rules

    def parse_disjunction(self) -> Expression:
        return self.parse_chain(self.parse_conjunction, r"or\b")

    def parse_conjunction(self) -> Expression:
        return self.parse_chain(self.parse_comparison, r"and\b")

    def parse_comparison(self) -> Expression:
        if mirrored := self.parse_mirrored_comparison():
            return mirrored
        left = self.parse_sum()
        operator = self.take(COMPARISON_OPERATOR).replace("==", "=")
        if not operator:
            return left
        column = self.table.find(left[1]) if left[0] == "column" else None
        value = self.list_values()[0]
        if column and not column.is_numeric and not self.needs_arithmetic(column, value):
            return self.parse_text_comparison(left, operator)
        if is_missing_cell(value) and not self.table.find(value or "?"):
            self.skip(value)
            return self.build_missing_check(left, operator)
        quantity = self.read_quantity(value)
        start = self.rest
        right: Expression
        if quantity and quantity.unit in ("", column and column.parsed.unit):
            self.skip(value)
            right = ["number", quantity.number]
        elif column and value.isalpha() and not self.table.find(value):
            raise DslrError(
                f"{column.location} holds numbers. Compare it with one, not {quote_text(value)}"
            )
        else:
            right = self.to_numeric(self.parse_sum())
        left = self.to_numeric(left)
        if abs(count_dates(left) - count_dates(right)) > 0:
            raise self.make_error(
                "a date can only be compared with a date, such as 2024-01-31", start
            )
        return [operator, left, right]

    def parse_sum(self) -> Expression:
        return self.parse_chain(self.parse_product, r"[-+]")

    def parse_product(self) -> Expression:
        return self.parse_chain(self.parse_power, r"[*/:]")

    def parse_power(self) -> Expression:
        self.depth += 1
        limits.require_within(limits.MAX_NESTING, self.depth, "Nesting in a formula", "Simplify it")
        tree: Expression
        if not self.find_name() and self.take("-"):
            tree = self.to_numeric(self.parse_power())
            tree = ["number", -tree[1]] if tree[0] == "number" else ["-", ["number", 0.0], tree]
        else:
            tree = self.parse_atom()
            if self.take(r"\^"):
                exponent = self.parse_number() or self.to_numeric(self.parse_power())
                if self.take(r"\^"):
                    raise self.make_error("a power of a power needs brackets")
                tree = ["^", self.to_numeric(tree), exponent]
        self.depth -= 1
        return tree

    def parse_atom(self) -> Expression:
        name = self.find_name()
        start = self.rest.lstrip()
        call = self.take(r"(?:log|sqrt|missing|month|words)\s*\(")
        if name and len(name) >= len(call):
            self.rest = start.removeprefix(name)
            return ["column", self.table[name].name]
        if call:
            return self.parse_call(call[:-1].strip().lower(), start)
        if self.take(r"\("):
            return self.parse_parenthesized()
        if number := self.parse_date_or_time() or self.parse_number():
            return number
        if name := self.take(r"[^\W\d][\w. ]*"):
            raise DslrError(
                f"{self.table.name} has no column {quote_text(name.strip())}, which "
                f"{quote_text(self.text)} names. Its columns are "
                f"{format_names(self.table.names)}. {HINT}"
            )
        raise self.make_error(f"expected a column or a number. {HINT}")

    def parse_call(self, function: str, start: str) -> Expression:
        """Parse the argument of `function`. `start` is the text from the function's name on."""
        if function == "words":
            raise self.make_error(
                "words(...) makes many terms, so it stands alone in --features", start
            )
        argument = self.parse_parenthesized()
        if function != "missing":
            argument = self.to_numeric(argument)
        if function == "month":
            if argument[0] != "time" or not count_dates(argument):
                raise self.make_error("month needs a column of dates, such as 2024-01-31", start)
            # The offset is ignored, since 2024-01-31T23:00-05:00 is a day in January.
            argument = ["time", argument[1], argument[2].removesuffix(UTC)]
        return [function, argument]

    def parse_parenthesized(self) -> Expression:
        tree = self.parse_disjunction()
        if not self.take(r"\)"):
            raise self.make_error("expected ')'")
        return tree

    def parse_chain(self, parse_operand: Callable[[], Expression], pattern: str) -> Expression:
        """Parse left-associative operators that match `pattern`: a - b - c is (a - b) - c."""
        tree = parse_operand()
        while operator := self.take(pattern).lower():
            start = operator + self.rest
            tree = [operator, self.to_numeric(tree), self.to_numeric(parse_operand())]
            if operator in CONDITIONS and not {tree[1][0], tree[2][0]} <= CONDITIONS:
                raise self.make_error(
                    f"'{operator}' needs a condition on each side, such as x>1", start
                )
        return tree

    # Comparisons with labels, dates and missing values

    def parse_mirrored_comparison(self) -> Expression | None:
        """Parse `literal < column` as `column > literal`. None if `rest` has another shape."""
        start = self.rest
        if not self.find_name():
            value = self.take(rf"{QUOTED}|[^<=>!()]+").strip()
            operator = self.take(COMPARISON_OPERATOR).translate(MIRRORED_OPERATORS)
            name = self.find_name()
            if value and operator and name and name in self.list_values():
                kind = self.table[name].content_kind
                if kind in TEMPORAL_KINDS or (
                    kind != "numeric" and value.strip("'\"") in self.table[name].distinct_labels
                ):
                    return parse_formula(self.table, f"{self.skip(name)} {operator} {value}")
        self.rest = start
        return None

    def needs_arithmetic(self, column: Column, value: str) -> bool:
        """Whether `column` is compared with `value` as days or minutes, and not as text.

        A lone date is text, because it stands for its whole day, month or year.
        """
        if column.content_kind not in TEMPORAL_KINDS or is_missing_cell(value):
            return False
        is_arithmetic = re.search(r"[-+*/(]", value) and not is_literal(value.strip("'\""))
        return bool(is_arithmetic or self.table.find(value) or has_time_zone(value))

    def parse_text_comparison(self, left: Expression, operator: str) -> Expression:
        """Parse the right operand of `operator`, where `left` is a non-numeric column."""
        name = left[1]
        column = self.table[name]
        is_quoted = re.match(r"\s*['\"]", self.rest)
        known = list(column.distinct_labels)
        value = self.take_value(known)
        label = match_known_labels([value], known)[value]
        if not label:
            return self.build_missing_check(left, operator)
        if column.content_kind == "date":
            return ["date", name, operator, value]
        if column.content_kind == "time":
            number = parse_literal(value, infer_time_format(column))
            if number is None:
                raise DslrError(
                    f"{column.location} holds times. Compare it with one, such as 1:30:00"
                )
            return [operator, self.to_numeric(left), ["number", number]]
        categories = list(column.categories or ())
        if categories == sorted(categories):  # pandas' default, which states no order
            categories = []
        if label not in known:
            if not is_quoted and (other := self.table.find(value)):
                return ["rank columns", name, operator, other.name, *categories]
            if operator in ("=", "!="):
                emit_warning(
                    f"{column.location}: no row has the label {quote_text(value)}. "
                    f"It has {format_names(sort_labels(known), 8)}"
                )
        return ["rank", name, operator, label, *categories]

    def build_missing_check(self, left: Expression, operator: str) -> Expression:
        if operator not in ("=", "!="):
            raise self.make_error("there is no value to compare with. Add one")
        return ["missing" if operator == "=" else "present", left]

    def take_value(self, known: list[str]) -> str:
        """Consume the longest `known` label, such as Rock and Roll, or else the shortest value."""
        values = self.list_values()
        for value, label in match_known_labels(reversed(values), known).items():
            if label in known:
                return self.skip(value)
        if quoted := self.take(QUOTED):
            return quoted[1:-1]
        if stray := re.search(r"[<=>&|\"]", values[0]):
            self.skip(values[0][: stray.start()])
            raise self.make_error(f"unexpected text. Quote it if it is part of a label. {HINT}")
        return self.skip(values[0])

    def list_values(self) -> list[str]:
        """The prefixes of `rest` that could be a whole right operand, shortest first."""
        values = [self.rest[: end.start()].strip() for end in re.finditer(END_OF_VALUE, self.rest)]
        return [value for value in values if value.count("(") <= value.count(")")] or values[-1:]

    # Names and literals

    def find_name(self) -> str:
        """The longest column name at the start of `rest`, or "". 10.0 is never the column 10."""
        for name in self.iterate_prefixes():
            column = self.table.find(name)
            if column and (column.name == name or not is_number(name)):
                return name
        return ""

    def parse_date_or_time(self) -> Expression | None:
        """Parse the longest date or time literal, in the format of a column in the formula."""
        for prefix in self.iterate_prefixes():
            literal = prefix.strip("'\"")
            # Without a full year or a colon, as in 24/7/30, it is arithmetic.
            if is_literal(literal) and re.search(r"\d{4}|:", literal):
                break
        else:
            return None
        kind = "time" if is_time(literal) else "date"
        time_formats = (
            infer_time_format(column)
            for column in self.table.columns
            if re.search(rf"(?i)(?<!\w){re.escape(column.name)}(?!\w)", self.text)
            and column.content_kind == kind
        )
        time_format = next(time_formats, "")
        if not time_format and re.fullmatch(r"\d+[-/]\d+", literal):  # such as 2000/12
            return None
        if not time_format or (number := parse_literal(literal, time_format)) is None:
            raise self.make_error(
                f"{quote_text(literal)} needs a column of {kind}s in the formula, and must be "
                "valid and unambiguous, such as 2024-01-31 or 1:30:00"
            )
        self.skip(prefix)
        return ["number", DateLiteral(number) if kind == "date" else number]

    def parse_number(self) -> Expression | None:
        text = self.take(NUMBER)
        if quantity := self.read_quantity(text):
            return ["number", quantity.number]
        if text:
            raise self.make_error("this is not a number", text + self.rest)
        return None

    def read_quantity(self, text: str) -> Quantity | None:
        """Parse `text` with the table's decimal mark, or failing that with the other one."""
        if re.search(r"[(<=>]|[-+]$", text):  # in a cell, (5) and 5- are -5, and <5 is 5
            return None
        first, second = ",." if self.table.source.decimal == "," else ".,"
        return parse_quantity(text, first) or parse_quantity(text, second)

    def to_numeric(self, tree: Expression) -> Expression:
        """Convert a column of dates to days, and one of times to minutes. Keep any other `tree`."""
        time_format = tree[0] == "column" and infer_time_format(self.table[tree[1]])
        return ["time", tree[1], time_format] if time_format else tree

    # Scanning

    def iterate_prefixes(self) -> Iterator[str]:
        """The prefixes of `rest` that split no word or number, longest first."""
        text = self.rest.lstrip()
        for end in range(len(text), 0, -1):
            if not re.match(r"\s|\w\w|\d[.,]", text[end - 1 : end + 1]):
                yield text[:end]

    def take(self, pattern: str) -> str:
        """Consume and return the match of `pattern`, ignoring case and leading spaces, or ""."""
        match = re.match(pattern, self.rest.lstrip(), re.IGNORECASE)
        return self.skip(match[0]) if match else ""

    def skip(self, prefix: str) -> str:
        """Consume leading spaces and `prefix`, and return `prefix`."""
        self.rest = self.rest.lstrip().removeprefix(prefix)
        return prefix

    def make_error(self, reason: str, start: str = "") -> UsageError:
        """A syntax error at `start`, a suffix of `text`. The default is the current position."""
        rest = (start or self.rest).lstrip()
        position = f"character {len(self.text) - len(rest) + 1}, {quote_text(rest)}"
        return UsageError(
            f"{quote_text(self.text)}, at {position if rest else 'its end'}: {reason}"
        )
