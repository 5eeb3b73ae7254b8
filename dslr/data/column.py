"""A Column stores the text from the file, and lazily parses it as numbers or as labels."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse, islice
from math import isnan
from typing import Any, NamedTuple

from dslr.data.dates import is_date, is_date_number, is_time
from dslr.data.labels import (
    BOOLEAN_VALUES,
    infer_labels,
    make_match_key,
    match_known_labels,
    normalize_label,
    sort_labels,
)
from dslr.data.numbers import (
    AMBIGUOUS_DECIMAL_PATTERN,
    Cells,
    ParsedColumn,
    is_missing_cell,
    is_number,
    parse_column,
    parse_quantity,
)
from dslr.errors import DslrError, emit_warning, format_count, quote_text
from dslr.maths.stats import count, drop_nan
from dslr.maths.vectors import Vector, subsample_evenly, take

MAX_NON_NUMERIC_FRACTION = 0.2  # a column with more non-numeric cells is read as labels
HIGH_CARDINALITY = 100
MIN_FREQUENT_LABEL_COUNT = 10  # rows of one label
LOW_CARDINALITY = 5  # more labels than this are free text, if most are unique
IDENTIFIER_NAMES = {"index", "#", "s_no", "rownames", ""}
PERSON_WORDS = {
    "patient",
    "subject",
    "participant",
    "person",
    "customer",
    "client",
    "user",
    "student",
}
COUNTER_WORDS = {
    *("no", "nº", "nr", "num", "number", "code", "row", "rownum", "line", "idx", "counter"),
    *("serial", "sr", "sl", "s", "seq", "obs", "observation", "case", "record", "entry"),
}
NAME_WORDS = {
    "name",
    "first",
    "last",
    "given",
    "family",
    "full",
    "firstname",
    "lastname",
    "surname",
}
MIN_IDENTIFIER_CARDINALITY = 10  # `student` can be yes or no, and `subject` Math or Art
TIME_WORDS = {
    "year",
    "yr",
    "quarter",
    "month",
    "week",
    "day",
    "date",
    "time",
    "timestamp",
    "period",
    "t",
}
DATE_WORDS = {"date", "birthday", "birthdate", "dob", "timestamp", "datetime"}

# A chunk of cells is kept as one string, a tenth of the memory of a list of strings.
CELL_SEPARATOR = "\0"
CHUNK_ROWS = 500
SAMPLE_SIZE = 20  # cells that are sampled to infer a kind


class Source(NamedTuple):
    """Where a table came from, for messages, and how its cells are to be read."""

    name: str
    line_numbers: Sequence[int]  # the line on which each row starts
    decimal: str | None = None  # the file's one decimal mark, where that is known
    delimiter: str = ","  # empty in a file of one column
    missing: Sequence[str] = ()  # missing-value codes, each VALUE or COLUMN=VALUE
    all_line_numbers: Sequence[int] = ()  # `line_numbers` before any row was dropped


class Column:
    categories: Sequence[str] | None = None  # only a DataFrame can state that a column has labels

    def __init__(self, name: str, chunks: Sequence[str], source: Source) -> None:
        self.name = name
        self.source = source
        self.chunks = chunks
        self.location = f"{source.name}, column {quote_text(name)}"
        self.time_cache: dict[str, Vector] = {}  # the results of `times`, by format

    def __len__(self) -> int:
        return len(self.source.line_numbers)

    def take_rows(self, rows: Sequence[int], source: Source) -> Column:
        cells = take(self.get_raw_cells(), rows)
        starts = range(0, len(rows), CHUNK_ROWS)
        chunks = [CELL_SEPARATOR.join(cells[start : start + CHUNK_ROWS]) for start in starts]
        return Column(self.name, chunks, source)

    def copy_with_source(self, source: Source) -> Column:
        return Column(self.name, self.chunks, source)

    @cached_property
    def is_identifier(self) -> bool:
        """Whether the column identifies a row or a person. Its name must indicate that."""
        if is_identifier_name(self.name):
            return True
        words = set(split_name(self.name))
        if not words or not words <= PERSON_WORDS | COUNTER_WORDS | {"name"}:
            return False
        numbers = set(drop_nan(self.parsed.values))
        if any(x % 1 for x in numbers):
            return False
        if words & PERSON_WORDS:
            return len(numbers) > 2 or len(self.distinct_cells) >= MIN_IDENTIFIER_CARDINALITY
        return len(numbers) >= max(MIN_IDENTIFIER_CARDINALITY, 0.9 * len(self))

    @property
    def is_named_as_time(self) -> bool:
        return not TIME_WORDS.isdisjoint(split_name(self.name)[-1:])

    @cached_property
    def kind(self) -> str:
        """One of "identifier", "empty", "date", "time", "numeric", "categorical" and "text"."""
        return "identifier" if self.is_identifier else self.content_kind

    @cached_property
    def content_kind(self) -> str:
        """The kind inferred from the cells, even if the column is an identifier."""
        if self._is_mostly_numeric:
            return "numeric" if self.is_numeric else "date"
        sample = _sample_present_cells(self.distinct_cells)
        time_count = sum(map(is_time, sample))
        if sum(map(is_date, sample)) > len(sample) / 2:
            return "time" if time_count > len(sample) / 2 else "date"
        if time_count > max(LOW_CARDINALITY, 0.8 * len(sample)):  # a few may be ratios, as 60:40
            return "time"
        if self._is_free_text():
            return "text"
        return "categorical" if self.distinct_labels else "empty"

    def _is_free_text(self) -> bool:
        """Whether the labels recur too rarely to be categories."""
        if len(self.distinct_cells) > HIGH_CARDINALITY:  # decide without normalizing the cells
            are_names = {*split_name(self.name)} <= NAME_WORDS and "name" in self.name.lower()
            if are_names or len(self.distinct_cells) > 0.8 * len(self):
                return True
        counts = Counter(filter(None, self.labels)).values()
        row_count = sum(counts)
        if len(counts) == row_count > 2:
            return True
        frequent_count = sum(n for n in counts if n >= MIN_FREQUENT_LABEL_COUNT)
        return len(counts) > max(LOW_CARDINALITY, row_count / 2) and frequent_count < row_count / 5

    @cached_property
    def is_numeric(self) -> bool:
        """Whether `content_kind` is "numeric", without the cost of inferring the other kinds."""
        if not self._is_mostly_numeric:
            return False
        sample = drop_nan(subsample_evenly(self.numbers, 100))
        words = split_name(self.name) or [""]
        has_date_name = (words[0] == "date" or words[-1] in DATE_WORDS) and "days" not in words
        are_dates = sample and all(is_date_number(x, has_date_name) for x in sample)
        return not (are_dates and (has_date_name or len(set(sample)) > 2))

    def iterate_chunks(self) -> Iterator[list[str]]:
        """Yield the cells a chunk at a time, with "" for each missing-value code."""
        missing_keys = {
            make_match_key(normalize_label(code.removeprefix(f"{self.name}=")))
            for code in self.source.missing
        }
        for chunk in self.chunks:
            cells = chunk.split(CELL_SEPARATOR)
            if missing_keys:
                missing_cells = {
                    cell
                    for cell in set(cells)
                    if make_match_key(normalize_label(cell)) in missing_keys
                }
                cells = ["" if cell in missing_cells else cell for cell in cells]
            yield cells

    def detect_decimal_mark(self) -> str | None:
        """Return the decimal mark that the first unambiguous cells need, or None if undecided."""
        chunks = filter(_has_mark, self.chunks)
        cells = (cell for chunk in chunks for cell in chunk.split(CELL_SEPARATOR))
        unambiguous = filterfalse(AMBIGUOUS_DECIMAL_PATTERN.search, filter(_has_mark, cells))
        dot_margin = sum(
            bool(parse_quantity(cell, ".")) - bool(parse_quantity(cell, ","))
            for cell in islice(unambiguous, 10)
        )
        if dot_margin == 0:
            return None
        return "." if dot_margin > 0 else ","

    def get_raw_cells(self) -> list[str]:
        return CELL_SEPARATOR.join(self.chunks).split(CELL_SEPARATOR)

    @cached_property
    def may_be_numeric(self) -> bool:
        """A cheap test on a sample of the cells, to avoid parsing plain text as numbers."""
        sample = []
        for chunk in subsample_evenly(self.chunks, 4):
            sample += _sample_present_cells(chunk.split(CELL_SEPARATOR))
        return len(sample) < SAMPLE_SIZE or any(map(is_number, sample)) or bool(self.source.missing)

    # As labels

    @cached_property
    def cells(self) -> list[str]:
        """Every row's text. Equal cells are interned, to save memory."""
        interned: dict[str, str] = {}
        cells: list[str] = []
        for chunk in self.iterate_chunks():
            cells += map(interned.setdefault, chunk, chunk)
        return cells

    @cached_property
    def distinct_cells(self) -> list[str]:
        return list(dict.fromkeys(self.cells))

    @cached_property
    def label_by_cell(self) -> dict[str, str]:
        return infer_labels(self.distinct_cells, self.cells, self.location)

    @cached_property
    def labels(self) -> list[str]:
        """Every row's label, with "" for a missing value."""
        return list(map(self.label_by_cell.__getitem__, self.cells))

    @property
    def distinct_labels(self) -> set[str]:
        """The set of labels, excluding the missing label."""
        return set(self.label_by_cell.values()) - {""}

    def order_labels(self, labels: Collection[str]) -> list[str]:
        """Order `labels` as in `categories`. The others, and those of a file, are sorted."""
        declared = [label for label in self.categories or () if label in labels]
        return list(dict.fromkeys(declared + sort_labels(labels)))

    def get_original_values(self) -> dict[str, Any]:
        """Map each label to its Python value, such as "1" to 1. A file has only text."""
        return {}

    def match_labels(self, known: Sequence[str], rows: Sequence[int] | None = None) -> list[str]:
        """Return the labels of `rows` (default: all), spelled as in `known` where they match."""
        label_by_cell = match_known_labels(self.distinct_cells, known)
        cells = self.cells if rows is None else take(self.cells, rows)
        return list(map(label_by_cell.__getitem__, cells))

    # As numbers

    @cached_property
    def numbers(self) -> Vector:
        """Every row's number, with NaN for a missing value or, with a warning, for other text."""
        values, non_numeric, bounds, unit = self.parsed
        if self._boolean_cells:
            return [self._boolean_cells.get(i, x) for i, x in enumerate(values)]
        self._check_decimal_mark()
        for cells, problem, outcome in (
            (non_numeric, "not a number like the others", "missing"),
            (bounds, "a bound", "that bound"),
        ):
            if cells:
                emit_warning(
                    f"{self.describe_first_cell(cells)} is {problem}; "
                    f"{format_count(len(cells), 'such cell')} read as {outcome}"
                )
        if unit:
            emit_warning(
                f"{self.location}: read the numbers as written, without the unit {quote_text(unit)}"
            )
        return values

    def require_numbers(self, reason: str) -> Vector:
        """Return `numbers`, or raise an error that ends in `reason` if too many cells are text."""
        if not (self._has_few_non_numeric_cells() or self._boolean_cells):
            cell = self.describe_first_cell(self.parsed.non_numeric_cells)
            raise DslrError(f"{cell} is not a number, but {reason}")
        return self.numbers

    @cached_property
    def parsed(self) -> ParsedColumn:
        return parse_column(self.iterate_chunks(), self.source.decimal or ".")

    @cached_property
    def _boolean_cells(self) -> dict[int, float]:
        """1 or 0 for each row with TRUE or FALSE. Empty unless all other values are 1 or 0."""
        booleans = {}
        for row, cell in self.parsed.non_numeric_cells.items():
            key = make_match_key(normalize_label(cell))
            if key not in BOOLEAN_VALUES:
                return {}
            booleans[row] = BOOLEAN_VALUES[key]
        return booleans if booleans and set(drop_nan(self.parsed.values)) <= {0, 1} else {}

    def _check_decimal_mark(self) -> None:
        """If the mark is unknown, accept 1.200 as a decimal only if the file makes that likely."""
        is_ambiguous = AMBIGUOUS_DECIMAL_PATTERN.search
        if self.source.decimal or not any(map(is_ambiguous, filter(_has_mark, self.chunks))):
            return
        ambiguous = {i: cell for i, cell in enumerate(self.cells) if is_ambiguous(cell)}
        if not ambiguous:  # they were missing-value codes
            return
        delimiter = self.source.delimiter
        all_have_dot = all("." in cell or is_missing_cell(cell) for cell in self.distinct_cells)
        is_dot_likely = delimiter == "," or (all_have_dot and delimiter != ";")
        if "," in ambiguous[min(ambiguous)] or not is_dot_likely:
            raise DslrError(
                f"{self.describe_first_cell(ambiguous)} could have a decimal mark or a thousands "
                'separator. Name the decimal mark with --decimal "," or --decimal "."'
            )

    def _has_few_non_numeric_cells(self) -> bool:
        """Whether the non-numeric cells are few enough to be read as missing values."""
        non_numeric = self.parsed.non_numeric_cells
        if not non_numeric:
            return True
        numbers = drop_nan(self.parsed.values)
        if len(set(non_numeric.values())) == 1 and len(set(numbers)) > LOW_CARDINALITY:
            return True  # an undeclared missing-value code
        if len(non_numeric) == 1:
            return len(numbers) > 1
        return len(non_numeric) <= MAX_NON_NUMERIC_FRACTION * (len(numbers) + len(non_numeric))

    @cached_property
    def _is_mostly_numeric(self) -> bool:
        if not self.may_be_numeric or self._has_zero_padded_codes():
            return False
        values, non_numeric, bounds, _ = self.parsed
        if not non_numeric and not bounds:
            return not all(map(isnan, values))
        if not self._has_few_non_numeric_cells():
            self._warn_read_as_labels()
            return False
        # A scale such as 0, 1, 2, 3+ has few values, and "3+" is as frequent as the others.
        has_few_values = len(set(drop_nan(values))) <= LOW_CARDINALITY
        is_frequent = len(non_numeric) + len(bounds) > max(3, len(self) / 20)
        has_only_bounds = len(bounds) == count(values)
        return not (has_few_values and (is_frequent or has_only_bounds))

    def _warn_read_as_labels(self) -> None:
        """Explain why a column that looks numeric is read as labels."""
        non_numeric = self.parsed.non_numeric_cells
        has_many_numbers = count(self.parsed.values) >= len(non_numeric) / 4
        looks_numeric = has_many_numbers or all(map(is_number, non_numeric.values()))
        if looks_numeric and len(self.distinct_cells) > LOW_CARDINALITY:
            other_mark = "," if self.source.decimal == "." else "."
            hint = f" (if '{other_mark}' is the decimal mark, add --decimal \"{other_mark}\")"
            emit_warning(
                f"{self.describe_first_cell(non_numeric)} is one of {len(non_numeric):,} cells "
                "that are not numbers like the rest, so the column is read as labels"
                + (hint if other_mark in non_numeric[min(non_numeric)] else "")
            )

    def _has_zero_padded_codes(self) -> bool:
        """Whether the cells are integers, some with leading zeros, such as 02134."""
        if re.search(r"\d\.\d", self.chunks[0]):
            return False
        is_padded = any(re.search(r"\0 *0\d", CELL_SEPARATOR + chunk) for chunk in self.chunks)
        return is_padded and all(
            cell.strip().isdigit() or is_missing_cell(cell) for cell in self.distinct_cells
        )

    def describe_first_cell(self, cells: Cells) -> str:
        """Format the location and the text of the first of `cells`, for a message."""
        row = min(cells)
        line = self.source.line_numbers[row]
        return f"{self.location}, line {line}: {quote_text(cells[row].strip())}"


def _sample_present_cells(cells: Sequence[str]) -> list[str]:
    """Return an evenly spaced sample of `cells`, without the missing values."""
    return list(filterfalse(is_missing_cell, subsample_evenly(cells, SAMPLE_SIZE)))


def _has_mark(text: str) -> bool:
    return "." in text or "," in text


def is_identifier_name(name: str) -> bool:
    """Whether `name` denotes an identifier, regardless of the column's content.

    >>> list(map(is_identifier_name, ["PassengerId", "img_id_A", "paid", "Body Mass Index"]))
    [True, True, False, False]
    """
    lower = name.lower()
    return lower in IDENTIFIER_NAMES or lower.startswith("unnamed: ") or "id" in split_name(name)


def split_name(name: str) -> list[str]:
    """Split `name` into lowercase words: "PassengerId" and "passenger_id" give the same two."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return re.findall(r"[^\W\d_]+", spaced.lower())
