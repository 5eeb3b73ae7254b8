"""Heuristics for the layout of a file. A row that could be data is classified as data."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse

from dslr.data.numbers import is_missing_cell, is_number, parse_quantity

Row = Sequence[str]
Rows = Sequence[Row]

DELIMITERS = "\t;,| "  # on a tie the earlier wins: a comma is more likely to be part of a value


def detect_delimiter(lines: Sequence[str]) -> str:
    """Return the delimiter that splits the most `lines` into equally many fields, or "".

    >>> detect_delimiter(["price;tags", "2,5;a,b,c", "6;d"])
    ';'
    """
    quantities = [parse_quantity(line) or parse_quantity(line, ",") for line in lines[1:]]
    units = {quantity.unit for quantity in quantities if quantity}
    if all(quantities) and len(units) == 1 and "," not in lines[0]:
        return ""  # one column, in which any comma or space is part of a number
    tab_counts = {line.count("\t") for line in lines}
    if len(tab_counts) == 1 and tab_counts != {0}:
        return "\t"  # regardless of quotes, which may be literal in such a file
    best = max(DELIMITERS, key=lambda delimiter: _score_delimiter(lines, delimiter))
    return best if _score_delimiter(lines, best) else ""


def _score_delimiter(lines: Sequence[str], delimiter: str) -> float:
    """Count the `lines` that `delimiter` splits into the most frequent number of fields."""
    stripped = (line.strip(" \r\n") for line in lines)
    try:
        rows = list(csv.reader(stripped, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, row_count = widths.most_common(1)[0]
    if delimiter == " ":  # text contains spaces too, so this needs more evidence
        is_aligned = row_count >= 0.8 * (len(rows) - 1) and len(rows[0]) > 1
        if not (is_aligned and (has_number(rows[-1]) or '" ' in lines[0])):
            return 0
    # A header from R, or one above rows that end in a delimiter, is one field short.
    return row_count + widths[width - 1] / 2


def find_header(rows: Rows) -> int:
    """Return the index of the header in `rows`. Any rows above it are titles."""
    widths = Counter(map(len, filter(count_nonempty_cells, reversed(rows))))
    width = widths.most_common(1)[0][0]
    max_filled = max(count_nonempty_cells(row) for row in rows if len(row) == width)
    dense = [i for i, row in enumerate(rows) if count_nonempty_cells(row) > max_filled / 2]
    first_data = next((i for i in dense if len(rows[i]) == width and has_number(rows[i])), None)
    if first_data is None:  # all text: only the position distinguishes names from values
        return 0 if max_filled == 2 and not rows[0][0].strip() else dense[0]
    # No header contains a missing-value marker, such as NA.
    candidates = (
        i
        for i in range(first_data)
        if i == 0 or not any(map(is_missing_cell, filter(str.strip, rows[i])))
    )
    # The first cell is not counted: pandas leaves it empty, and a title has no other.
    best = max(candidates, key=lambda i: count_nonempty_cells(rows[i][1:width]), default=first_data)
    header = rows[best]
    is_nearly_full = len(header) >= width - 1 and count_nonempty_cells(header) >= max_filled - 1
    if best in dense or (is_nearly_full and is_data_row(rows[first_data], rows[first_data + 1 :])):
        return best
    return first_data  # a header that contains numbers


def is_data_row(row: Row, below: Rows) -> bool:
    """Whether `row` resembles the rows `below` it, and so cannot be their header."""
    label_count = 0
    text_count = 0  # free text does not recur, so it is no evidence against the labels that do
    for cell, *cells in zip(row, *(other for other in below if other != row)):
        if cell not in cells:
            text_count += _is_free_text([cell, *cells])
        elif cell.strip() and not is_number(cell):
            label_count += 1
    if label_count > (len(row) - text_count) / 2:
        return True
    numbers = _select_present_cells(row, _find_numeric_columns(below or [row]))
    if not numbers or not all(map(is_number, numbers)):
        return False
    if not all(cell.isdecimal() and len(cell) <= 4 for cell in numbers):
        return True
    first = int(numbers[0])  # consecutive years (2019, 2020) or indices (0, 1, 2) are names
    are_years = first >= 1900 and len(numbers) > 1
    are_indices = first == 0 and len(numbers) > 2
    return not (_is_consecutive(numbers, first) and (are_years or are_indices))


def is_description_row(row: Row, below: Rows) -> bool | None:
    """Whether `row`, below the header, holds units or descriptions. None if that is ambiguous.

    It must have text in the numeric columns, and no cell that resembles the cells `below` it.
    """
    numeric = _find_numeric_columns(below)
    texts = _select_present_cells(row, numeric)
    if not texts or has_number(row):
        return False
    for cell, *cells in zip(row, *(other for other in below if other != row)):
        if not is_missing_cell(cell) and _mask_digits(cell) in map(_mask_digits, cells):
            return False
    label_columns = [cells for j, cells in enumerate(zip(*below)) if j not in numeric]
    labels_recur = any(len(set(cells)) <= 0.6 * len(cells) for cells in label_columns)
    has_label = any(cell.strip() for j, cell in enumerate(row) if j not in numeric)
    are_distinct = len(set(texts)) > 1
    if (
        all(re.fullmatch(r"\W.*\W|[%°].*", text) for text in texts)  # (cm), [kg], %
        or (all(" " in text for text in texts) and (labels_recur or are_distinct))  # phrases
        or (label_columns and not has_label)
        or (not label_columns and are_distinct and not "".join(texts).isupper())  # cm, kg
        or (labels_recur and len(texts) > 1)  # the labels of other rows recur, but not this row's
    ):
        return True
    return None if len(texts) > 1 else False  # ND, ND may be measurements, and cm, cm units


def is_footnote(row: Row, header: Row, above: Rows, follows_blank: bool) -> bool:
    """Whether the last `row` is prose. `follows_blank` means that a blank line precedes it."""
    is_full_width = len(row) == len(header)
    first = row[0].strip()
    if is_missing_cell(first) or has_number(row if is_full_width else row[:1]):
        return False
    is_below_numbers = 0 in _find_numeric_columns(above)
    if is_full_width and count_nonempty_cells(row) > 1 and not is_below_numbers:
        return False
    has_prefix = re.match(r"[#*`]|[^\W\d]+( [^\W\d]+)*:", first)  # such as "Source:"
    if has_prefix and all(other[0][:2] != first[:2] for other in above):
        return True
    return (follows_blank or is_below_numbers) and (" " in first or len(row) == 1)


def has_row_names(header: Row, rows: Rows, is_quoted: bool) -> bool:
    """Whether each of `rows` starts with a name that `header` omits, as R writes them."""
    if set(map(len, rows)) != {len(header) + 1} or not any(row[-1].strip() for row in rows):
        return False
    names = [row[0].strip() for row in rows]
    are_names = is_quoted or _is_consecutive(names, 1) or not has_number(names)
    return are_names and len(set(names)) == len(names)


def has_number(row: Row) -> bool:
    return any(map(is_number, row))


def count_nonempty_cells(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def count_fields(row: Row) -> int:
    """Count the fields of `row`, excluding trailing empty ones."""
    count = len(row)
    while count and not row[count - 1].strip():
        count -= 1
    return count


def _is_consecutive(cells: Row, start: int) -> bool:
    """Whether `cells` are the integers `start`, `start` + 1, and so on."""
    return all(cell == str(i) for i, cell in enumerate(cells, start))


def _is_free_text(cells: Row) -> bool:
    """Whether the first of `cells`, and most of them, are phrases or sentences."""
    matches = [bool(re.search(r"\S \S|\w[.!?。！？]", cell)) for cell in cells]
    return matches[0] and sum(matches) > len(matches) / 2


def _mask_digits(cell: str) -> str:
    """Replace each run of digits in `cell` with 0, so that S1 matches S20."""
    return re.sub(r"\d+", "0", cell.strip())


def _select_present_cells(row: Row, indices: list[int]) -> list[str]:
    """Return the stripped cells of `row` at `indices`, without the missing values."""
    return [row[j].strip() for j in indices if j < len(row) and not is_missing_cell(row[j])]


def _find_numeric_columns(rows: Rows) -> list[int]:
    """Return the indices of the columns in which `rows` have mostly numbers."""
    rows = [row for row in rows if len(row) == len(rows[len(rows) // 2])]
    columns = (list(filterfalse(is_missing_cell, column)) for column in zip(*rows[:20]))
    return [j for j, cells in enumerate(columns) if sum(map(is_number, cells)) > len(cells) / 2]
