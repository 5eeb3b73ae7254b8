"""Parse numbers, with their units and bounds, and recognize missing-value markers."""

from __future__ import annotations

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from math import hypot, isnan, nan
from typing import NamedTuple

from dslr import limits
from dslr.maths.stats import count, drop_nan
from dslr.maths.vectors import Vector

MISSING_MARKERS = {
    *("", "na", "n/a", "n.a.", "nan", "null", "none", "missing", "<na>", "\\n"),
    *("?", "-", "--", "–", "—", ".", ".."),
    *("#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#null!", "#name?"),
}
SCALE_SUFFIXES = ("k", "K", "M", "B", "%")  # 500 among 5k and 12k is not 500k
# 1.200 could be 1.2 or 1200.
AMBIGUOUS_DECIMAL_PATTERN = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,eE])")

_TO_ASCII = str.maketrans("−–－．，’\u00a0\u202f\u2009", "---.,'   ")

Cells = dict[int, str]  # some cells of a column, by row


class Quantity(NamedTuple):
    number: float
    unit: str = ""
    is_bound: bool = False


class ParsedColumn(NamedTuple):
    values: Vector  # NaN for a missing or non-numeric cell
    non_numeric_cells: Cells  # neither numbers nor missing-value markers
    bounds: Cells  # cells such as <5
    unit: str


def is_missing_cell(cell: str) -> bool:
    return cell.strip().lower() in MISSING_MARKERS


@lru_cache(2000)  # most columns repeat their values
def parse_quantity(cell: str, mark: str = ".") -> Quantity | None:
    """Parse `cell` with the decimal mark `mark`. Return None if it is not a number.

    >>> parse_quantity("$(1,234.5)")
    Quantity(number=-1234.5, unit='$', is_bound=False)
    >>> parse_quantity("<0,5 mg", ",")
    Quantity(number=0.5, unit='mg', is_bound=True)
    """
    match = _compile_number_pattern(mark).fullmatch(cell.translate(_TO_ASCII).strip())
    if not match:
        return None
    bound, sign, prefix, inner_sign, whole, fraction, exponent, plus, suffix, end_sign = (
        match.groups("")
    )
    signs = sign + inner_sign + end_sign
    unit = (prefix + suffix).strip()
    if not whole + fraction:
        return Quantity(0.0, unit) if signs == "-" and prefix else None  # accounting zero, $-
    digits = "".join(filter(str.isdigit, whole))
    magnitude = float(f"{digits}.{fraction}{exponent}")
    if signs not in ("", "+", "-", "()") or magnitude > limits.MAX_MAGNITUDE:
        return None
    if len(unit) > 2:
        unit = unit.removesuffix("s")  # 1 year, 2 years
    number = -magnitude if signs in ("-", "()") else magnitude
    return Quantity(number, unit, is_bound=bool(bound or plus))


@cache
def _compile_number_pattern(mark: str) -> re.Pattern[str]:
    thousands = "[, ']" if mark == "." else "[. ']"
    currency = "[$¢-¥֏฿₠-₿]"
    return re.compile(
        r"([<>≤≥]=? ?)?"  # a bound
        r"([-+(]?)"  # a sign
        rf"(?:([A-Z]{{0,3}}{currency}|[A-Z]{{3}} |[a-z]{{2}} ) *([-(]?))?"  # a currency, and a sign
        rf"([1-9]\d{{0,2}}(?:{thousands}\d{{3}})+|\d*)"  # the whole part, perhaps in thousands
        rf"(?:{re.escape(mark)}(\d*))?"  # the fraction
        r"([eE][-+]?\d+)?"  # the exponent
        r"(\+?)"  # a bound, as in 90+
        rf"(?: ?((?:{currency}|[%‰°℃℉]|[^\W\d_])(?:[^\W\d_]|[/°·.^%$]|(?<=[m^])\d)*))?"  # a unit
        r"([-)]?)"  # a trailing sign
    )


def read_number(cell: str, mark: str = ".") -> float | None:
    """Return the number in `cell` without its unit, or None."""
    quantity = parse_quantity(cell, mark)
    return quantity.number if quantity else None


def is_number(cell: str) -> bool:
    """Whether `cell` is a number with either decimal mark."""
    return bool(parse_quantity(cell, ".") or parse_quantity(cell, ","))


def parse_column(chunks: Iterable[list[str]], mark: str) -> ParsedColumn:
    """Parse a whole column, given as `chunks` of cells, with the decimal mark `mark`."""
    values = array("d")  # a quarter of the memory of a list of floats
    non_numeric: Cells = {}
    bounds: Cells = {}
    cells_by_unit: dict[str, Cells] = defaultdict(dict)
    for cells in chunks:
        if numbers := _parse_plain_numbers(cells, mark):
            values.fromlist(numbers)
            continue
        for row, cell in enumerate(cells, len(values)):
            quantity = parse_quantity(cell, mark)
            values.append(quantity.number if quantity else nan)
            if quantity:
                if quantity.is_bound:
                    bounds[row] = cell
                if quantity.unit:
                    cells_by_unit[quantity.unit][row] = cell
            elif not is_missing_cell(cell):
                non_numeric[row] = cell

    # A cell in another unit, such as 300 g among kilograms, is not comparable with the rest.
    unit = _find_majority_unit(values, cells_by_unit) if cells_by_unit else ""
    comparable = cells_by_unit.pop(unit, {})
    if unit in SCALE_SUFFIXES:
        for row, x in enumerate(values):
            if x and not isnan(x) and row not in comparable and row not in bounds:
                non_numeric[row] = f"{x:g}"
    for others in cells_by_unit.values():
        non_numeric |= others
    for row in non_numeric:
        values[row] = nan
        bounds.pop(row, None)
    return ParsedColumn(values, non_numeric, bounds, unit)


def _parse_plain_numbers(cells: list[str], mark: str) -> list[float] | None:
    """The fast path: parse all non-empty `cells` with `float`, or return None."""
    text = "".join(cells)
    if "_" in text or (mark == "," and "." in text):  # `float` would misread 1_0 and 1.200
        return None
    if mark == ",":
        cells = [cell.replace(",", ".") for cell in cells]
    try:
        numbers = list(map(float, cells if all(cells) else [cell or "nan" for cell in cells]))
    except ValueError:
        return None
    # The norm is NaN if a value is missing, and only then is it worth filtering.
    is_in_range = (
        hypot(*numbers) < limits.MAX_MAGNITUDE or hypot(*drop_nan(numbers)) < limits.MAX_MAGNITUDE
    )
    return numbers if is_in_range else None


def _find_majority_unit(values: Vector, cells_by_unit: dict[str, Cells]) -> str:
    """Return the most frequent unit, or "" if `values` most often have none."""
    counts = {unit: len(cells) for unit, cells in cells_by_unit.items()}
    counts[""] = count(values) - sum(counts.values())
    return max(sorted(counts), key=counts.__getitem__)
