"""The terms of a model: a column or a formula, or a product of those such as x^2 and a:b."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

from dslr import limits
from dslr.data.column import Column
from dslr.data.derived import DerivedColumn, Expression, add_columns, list_source_columns
from dslr.data.formula import Parser, is_column_name, make_column, parse_formula
from dslr.data.table import Table
from dslr.errors import UsageError, emit_warning, quote_text
from dslr.formatting import format_command
from dslr.preprocessing.bag_of_words import WORDS_FUNCTION, WORDS_TERM


class Factor(NamedTuple):
    column: str
    function: str = ""  # WORDS_FUNCTION for a bag of words

    @property
    def name(self) -> str:
        return f"{self.function}({self.column})" if self.function else self.column


Term = tuple[Factor, ...]  # the factors that are multiplied: x^2 has x twice


def parse_terms(table: Table, texts: Iterable[str]) -> tuple[Table, list[Term]]:
    """`table` with a derived column for each formula in `texts`, and the distinct terms.

    >>> table, (term,) = parse_terms(Table.from_columns({"a": [1], "b": [2]}), ["log(a):b^2"])
    >>> table.names, [factor.name for factor in term]
    (['a', 'b', 'log(a)'], ['log(a)', 'b', 'b'])
    """
    terms: list[Term] = []
    columns: list[Column] = []
    for text in map(str, texts):
        call = WORDS_TERM.fullmatch(text)
        if call and table.find(text) is None and table.find(call[1]) is not None:
            terms.append((Factor(table[call[1]].name, WORDS_FUNCTION),))
        else:
            factors = _parse_factors(table, text)
            terms.append(tuple(Factor(column.name) for column in factors))
            columns += factors
    use_counts = Counter(name for column in columns for name in list_source_columns(column))
    for column in columns:
        sources = list_source_columns(column)
        if (
            isinstance(column, DerivedColumn)
            and len(sources) > 1
            and all(use_counts[name] == 1 for name in sources)
        ):
            _warn_r_syntax(column)
    return add_columns(table, columns), deduplicate_terms(terms)


def _warn_r_syntax(column: DerivedColumn) -> None:
    """In R, a+b is two terms and a*b is three. Here each is one term."""
    terms = [":".join(term) for term in _expand_r_syntax(column.expression)]
    if len(terms) > 1:
        emit_warning(
            f"{quote_text(column.name)} is arithmetic, and makes one term. For what it means in an "
            f"R formula, write --features {format_command(terms)}"
        )


def _expand_r_syntax(tree: Expression) -> list[list[str]]:
    """The factors of each term that R makes of `tree`. Empty where R's syntax does not apply.

    >>> _expand_r_syntax(["*", ["column", "a"], ["log", ["column", "b"]]])
    [['a'], ['log(b)'], ['a', 'log(b)']]
    """
    kind, *operands = tree
    if kind in ("column", "time"):
        return [[operands[0]]]
    if kind in ("log", "sqrt") and operands[0][0] == "column":
        return [[f"{kind}({operands[0][1]})"]]
    if kind not in ("+", "*"):
        return []
    left, right = map(_expand_r_syntax, operands)
    interactions = [a + b for a in left for b in right] if kind == "*" else []
    is_printable = left and right and len(interactions) <= limits.MAX_DEGREE
    return left + right + interactions if is_printable else []


def _parse_factors(table: Table, text: str) -> list[Column]:
    """The factors of the term `text`. They stay separate, since each needs its own encoding."""
    if is_column_name(table, text):
        return [table[text]]
    if powers := _parse_powers(Parser(table, text)):
        degree = sum(power for _, _, power in powers)
        limits.require_within(
            limits.MAX_DEGREE, degree, f"Factors in {quote_text(text)}", "Use fewer"
        )
        return [c for name, tree, power in powers for c in [make_column(table, name, tree)] * power]
    tree = parse_formula(table, text)
    if _has_colon(tree):  # a+b:c could be two terms, or (a+b):c, or a+b*c
        raise UsageError(
            f"{quote_text(text)}: a colon joins whole terms. Put each in brackets, as in (a+b):c, "
            "or multiply with *"
        )
    return [make_column(table, text, tree)]


def _parse_powers(parser: Parser) -> list[tuple[str, Expression, int]]:
    """The text, tree and exponent of each factor of a:b^2. Empty for a formula of another shape."""
    powers: list[tuple[str, Expression, int]] = []
    while not powers or parser.take(":"):
        if not parser.find_name() and parser.take(r"-|[^(]*[<=>]"):  # a negation, or literal<x
            return []
        start = parser.rest
        tree = parser.parse_atom()
        name = start.removesuffix(parser.rest)
        exponent = parser.take(r"\^\s*[1-9][0-9]{0,2}")
        powers.append((name, tree, int(exponent[1:] or 1)))
    return [] if parser.rest.strip() else powers


def _has_colon(tree: Expression) -> bool:
    return tree[0] == ":" or any(_has_colon(part) for part in tree if isinstance(part, list))


def deduplicate_terms(terms: Iterable[Term]) -> list[Term]:
    """`terms` without duplicates. a:b and b:a are the same term."""
    first: dict[Term, Term] = {}
    for term in terms:
        first.setdefault(tuple(sorted(term)), term)
    return list(first.values())


def generate_polynomial_terms(
    numbers: Sequence[Factor], binary: set[Factor], degree: int
) -> Iterable[Term]:
    """The products of 2 to `degree` of `numbers`, except the redundant powers of `binary` ones."""
    for power in range(2, degree + 1):
        for term in combinations_with_replacement(numbers, power):
            if not any(a == b and a in binary for a, b in zip(term, term[1:])):
                yield term


def format_term_name(names: Iterable[str]) -> str:
    """Join the factors' `names`, with an exponent for each repeated one.

    >>> format_term_name(["a", "b", "b"])
    'a:b^2'
    """
    return ":".join(name if n == 1 else f"{name}^{n}" for name, n in Counter(names).items())
