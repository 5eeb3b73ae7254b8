"""Distinguish a weight that a person has edited from one that a spreadsheet has reformatted."""

from __future__ import annotations

import re
from math import isclose, isfinite, log10
from typing import NamedTuple

MIN_DECIMALS = 6  # too many for a day, a month or a year
NUMBER_PATTERN = r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?"
THOUSANDS_PATTERN = r"-?\d{1,3}(\.\d{3}){2,}"
ROUNDED_MESSAGE = (
    "looks rounded for display. Show all the decimals and save again. "
    "If you mean this weight, give it a further decimal, as in 0.2500001"
)


class WeightsFileError(Exception):
    """The file cannot be trusted. The message gives the line and the remedy."""


class Cell(NamedTuple):
    text: str
    line: int

    @property
    def normalized_text(self) -> str:
        return self.text.strip().lower().replace(",", ".")

    @property
    def number(self) -> float:
        if not re.fullmatch(NUMBER_PATTERN, self.normalized_text) or not isfinite(
            float(self.normalized_text)
        ):
            raise self.build_error(
                "is not a number. Type the number again, with no date or grouping"
            )
        return float(self.normalized_text)

    @property
    def decimals(self) -> int:
        """The decimal position of the last digit: 2 for 0.25, and -3 for 1.5e+04."""
        digits, _, exponent = self.normalized_text.partition("e")
        return len(digits.partition(".")[2]) - int(exponent or 0)

    @property
    def digits(self) -> str:
        """The significant digits: 25 for -0.0250."""
        return re.sub(r"e.*|\D", "", self.normalized_text).strip("0")

    def build_error(self, reason: str) -> WeightsFileError:
        return WeightsFileError(f"on line {self.line}, {self.text[:40]!r} {reason}")


def format_weight(weight: float) -> str:
    """Short weights are padded, because a German spreadsheet takes 2.5 for the 2nd of May."""
    padded = f"{weight:.{MIN_DECIMALS}f}"
    return padded if float(padded) == weight else repr(weight)


def parse_weight_column(cells: list[Cell], saved_weights: list[float]) -> list[float]:
    """The weight vector in `cells`. A cell that was not edited gives its exact `saved_weights`."""
    cells = list(map(_restore_decimal_point, cells, saved_weights))
    weights = list(map(_parse_weight, cells, saved_weights))
    # One round number is an edit. A whole column of them is a display format.
    changed = [cell for cell, old, new in zip(cells, saved_weights, weights) if new not in (old, 0)]
    has_fixed_decimals = len({cell.decimals for cell in cells}) == 1
    if changed and has_fixed_decimals and all(map(_is_rounding_of, cells, saved_weights)):
        raise changed[0].build_error(ROUNDED_MESSAGE)
    return weights


def _parse_weight(cell: Cell, saved_weight: float) -> float:
    if _is_unedited(cell, saved_weight):
        return saved_weight
    if _is_rounding_of(cell, saved_weight) and len(cell.digits) > 1:  # people type 0, 2 and 0.5
        raise cell.build_error(ROUNDED_MESSAGE)
    return cell.number


def _is_rounding_of(cell: Cell, weight: float) -> bool:
    # A spreadsheet holds 15 digits, and may truncate the rest without rounding.
    return abs(cell.number - weight) <= 0.5 * 10.0**-cell.decimals + 1e-13 * abs(weight)


def _is_unedited(cell: Cell, weight: float) -> bool:
    """By default a spreadsheet saves six digits or more, or three with an exponent: 1.23E-05."""
    tolerance = 5e-3 if "e" in cell.normalized_text else 1e-5
    return _is_rounding_of(cell, weight) and isclose(cell.number, weight, rel_tol=tolerance)


def _restore_decimal_point(cell: Cell, weight: float) -> Cell:
    """Where a point separates thousands, 76.615 is saved as 76615, and 1.234567 as 1.234.567."""
    is_grouped = re.fullmatch(THOUSANDS_PATTERN, cell.text)
    ungrouped = Cell(cell.text.replace(".", ""), cell.line) if is_grouped else cell
    if not ungrouped.number or not weight:
        return cell
    shift = round(log10(abs(ungrouped.number)) - log10(abs(weight)))
    had_three_decimals = weight != round(weight, 2) or shift == MIN_DECIMALS
    is_integer = ungrouped.decimals <= 0 or "e" in repr(weight)  # apart from its exponent
    is_shifted = had_three_decimals and is_integer and 3 <= shift <= 20
    if is_shifted and _is_unedited(ungrouped, weight * 10**shift):
        return Cell(repr(weight), cell.line)
    return cell


def parse_legacy_cells(weights: list[Cell], scalings: list[Cell]) -> dict[Cell, float]:
    """Parse `weights` and `scalings` that have no JSON copy, so only the cells can show damage."""
    numbers = {cell: cell.number for cell in weights + scalings}
    decimals = {cell.decimals for cell in weights}
    if len(decimals) == 1 and 2 <= min(decimals) <= MIN_DECIMALS:
        raise weights[0].build_error(ROUNDED_MESSAGE)
    # Over 15 digits survive only as text, so no spreadsheet took that point for a decimal point.
    if any(len(cell.digits) > 15 and "." in cell.text for cell in numbers):
        typed_pattern = r"-?(\d\d?|\d{1,8}0|\d+,\d+)"  # a weight such as 0, 25, 1000 or 0,5
        for cell in scalings + [
            cell for cell in weights if not re.fullmatch(typed_pattern, cell.text)
        ]:
            if "." not in cell.text and "e" not in cell.text:  # Python writes one or the other
                raise cell.build_error(
                    "has lost its decimal point, which a spreadsheet took to separate thousands. "
                    "Put it back, use the model.json from the same training, or train again"
                )
    return numbers
