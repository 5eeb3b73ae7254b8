"""Split a file's lines into its header and rows. `csv` parses them; `layout` classifies them."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

from dslr import limits
from dslr.data.column import CHUNK_ROWS
from dslr.data.layout import (
    count_fields,
    count_nonempty_cells,
    detect_delimiter,
    find_header,
    has_number,
    has_row_names,
    is_data_row,
    is_description_row,
    is_footnote,
)
from dslr.data.numbers import is_number
from dslr.errors import DslrError, UsageError, emit_warning, format_count, quote_text

SAMPLE_LINE_COUNT = 50  # the layout is detected from this many lines
DELIMITER_DIRECTIVE_PATTERN = r'(?i)"?sep=(.)'  # Excel's optional first line
TEXT_FORMULA_PATTERN = r'^="([^"]*)" *$'  # an export writes ="007" so that Excel keeps the zeros

NumberedRow = tuple[int, list[str]]  # the number of the row's first line, and its cells
NumberedRows = list[NumberedRow]
LinesByNumber = dict[int, str]


class RowReader:
    """Reads the header of a file, then its rows, each padded to the length of the header.

    `name` is the file's name in messages. The other options are those of `read_csv`.
    """

    def __init__(
        self,
        lines: Iterator[str],
        name: str,
        delimiter: str | None,
        header: bool | None,
        skip: int | None,
        missing_codes: Sequence[str],
    ) -> None:
        self.name = name
        self._missing_values = [code.rpartition("=")[2] for code in missing_codes]
        self._warnings: set[str] = set()
        self._detects_header = skip is None  # otherwise the header is the first line after `skip`
        comment, sample = self._read_sample(islice(enumerate(lines, 1), skip, None))
        nonblank = list(filter(str.strip, sample.values()))
        if not nonblank:
            raise DslrError(f"{name} is empty. It needs a line of column names, then the rows")
        # Splitting a huge line would exhaust the memory, so first check a low estimate.
        self._check_width(max(line.count(each) for line in nonblank for each in "\t;,|") // 100)
        self.delimiter = _resolve_delimiter(delimiter, nonblank)  # "" in a file of one column
        self._csv_delimiter = self.delimiter or "\x1f"  # `csv` needs one: use a control character
        if re.match(DELIMITER_DIRECTIVE_PATTERN, nonblank[0]):
            del sample[min(sample)]
        self._sample_lines = comment | sample
        self._body = self._parse_rows(chain(sample.values(), lines), min(sample, default=1))
        self._head = list(islice(self._body, SAMPLE_LINE_COUNT))
        rows = [row for _, row in self._head]
        if not any(map(count_nonempty_cells, rows)):
            raise DslrError(f"{name} has only empty rows. It needs column names, then the rows")
        self._check_width(max(map(len, rows)))
        if header is False:
            self.header = [f"column_{j + 1}" for j in range(max(map(count_fields, rows)))]
        else:
            self._restore_commented_header(comment, rows)
            self._extract_header(header)
        if len(self.header) == 1:
            self._check_single_column(nonblank, delimiter)

    def iterate_chunks(self) -> Iterator[NumberedRows]:
        """Yield the rows in chunks. The last rows are buffered, since they may be footnotes."""
        rows = self._head
        while next_rows := list(islice(self._body, CHUNK_ROWS)):
            rows += next_rows
            yield self._pad_rows(rows[:-SAMPLE_LINE_COUNT])
            rows = rows[-SAMPLE_LINE_COUNT:]
        yield self._pad_rows(self._drop_footnotes(rows))

    def _read_sample(self, lines: Iterator[tuple[int, str]]) -> tuple[LinesByNumber, LinesByNumber]:
        """Return the last leading comment, if any, and the first `lines` after it."""
        comment = {}
        sample: LinesByNumber = {}
        nonblank_count = 0
        for number, line in lines:
            if not sample and self._detects_header and re.match(r'"?#(?!\d| *[,;|\t"])', line):
                comment = {number: line}
            elif sample or line.strip():
                sample[number] = line
                nonblank_count += bool(line.strip())
                if nonblank_count == SAMPLE_LINE_COUNT:
                    break
        return comment, sample

    def _parse_rows(self, lines: Iterator[str], line: int) -> Iterator[NumberedRow]:
        """Parse `lines`, the first of which has the number `line`.

        A blank line is a row only inside a file of one column, where it is a missing value.
        """
        delimiter = self._csv_delimiter
        consumed: list[str] = []  # the lines that `csv` has read for the current row
        pushed_back: Iterator[str] = iter(())  # lines after a stray quote, to be parsed again

        def record_lines() -> Iterator[str]:
            for text in chain(pushed_back, lines):
                consumed.append(text)
                yield text.strip(" \r\n") + "\n" if delimiter == " " else text

        parse = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
        reader = parse(record_lines(), strict=True)
        previous_end = 0  # the line after the previous row
        while True:
            line += len(consumed)
            consumed.clear()
            try:
                row = next(reader)
                is_literal = len(consumed) > 1 and self._has_joined_rows(consumed, row, line)
            except StopIteration:
                return
            except csv.Error as error:
                is_literal = self._is_stray_quote(consumed, error, line)
                row = next(parse(consumed[:1]))
            if is_literal:
                self._warn_once(line, "a quote here does not enclose a cell, so it is only text")
                row = consumed[0].rstrip("\r\n").split(delimiter)
                pushed_back = iter([*consumed[1:], *pushed_back])
                reader = parse(record_lines(), strict=True)
                del consumed[1:]
            if '="' in consumed[0]:
                row = [re.sub(TEXT_FORMULA_PATTERN, r"\1", cell) for cell in row]
            if len(row) > 1 or consumed[0].strip():
                if previous_end and not self.delimiter:
                    yield from ((blank, [""]) for blank in range(previous_end, line))
                yield line, row
                previous_end = line + len(consumed)

    def _is_stray_quote(self, consumed: list[str], error: csv.Error, line: int) -> bool:
        """Whether `error` comes from a literal quote, which a tab-delimited file may have."""
        delimiter = re.escape(self._csv_delimiter)
        field = rf'(?: *"(?:[^"]|"")*" *|(?! *")[^{delimiter}]*)'  # quoted, or unquoted
        is_single_line = len(consumed) == 1 and "expected" in str(error)
        first_line = consumed[0]
        if is_single_line and re.fullmatch(
            f"{field}(?:{delimiter}{field})*", first_line.rstrip("\r\n")
        ):
            return False  # only a space after a quote, which `csv` allows when it is not strict
        if self.delimiter == "\t" and len(first_line) <= csv.field_size_limit():
            return True
        raise DslrError(
            f"{self.name}, line {line}: a quote is not closed where it should be, or a cell is "
            f'too long ({error}). Close the quote, and write "" for a quote inside quotes'
        ) from None

    def _has_joined_rows(self, consumed: list[str], row: list[str], line: int) -> bool:
        """Whether the `consumed` lines are separate rows that two stray quotes joined as `row`."""
        rows = [text.split(self._csv_delimiter) for text in consumed if text.strip()]
        mask = list(map(is_number, row))
        if self.delimiter == "\t" and all(list(map(is_number, cells)) == mask for cells in rows):
            return True
        first_width, *other_widths = map(len, rows)
        if first_width == len(row) and first_width in other_widths:
            self._warn_once(line, "a quote joins lines into one cell. If they are rows, delete it")
        return False

    def _warn_once(self, line: int, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            emit_warning(f"{self.name}, line {line}: {message}")

    def _restore_commented_header(self, comment: LinesByNumber, rows: list[list[str]]) -> None:
        """If `rows` have no header, use `comment` as the header, which is how numpy writes one."""
        for line, text in comment.items():
            has_space = text[1:2].isspace()  # "# a" is clearly a comment, but "#a" may be a name
            names = text[2:] if has_space and text[1] != self.delimiter else text
            is_all_text = not any(map(has_number, rows))
            needs_header = is_data_row(rows[0], rows[1:]) or (is_all_text and not has_space)
            for _, row in self._parse_rows(iter([names]), line):
                if needs_header and len(row) == len(rows[0]):
                    self._head.insert(0, (line, row))

    def _extract_header(self, is_confirmed: bool | None) -> None:
        """Move the header from `_head` to `header`. If `is_confirmed`, it may look like data."""
        rows = [row for _, row in self._head]
        index = find_header(rows) if self._detects_header else 0
        line, self.header = self._head[index]
        below = list(filter(count_nonempty_cells, rows[index + 1 :]))
        if not is_confirmed and is_data_row(self.header, below):
            raise DslrError(
                f"{self.name}, line {line}: this looks like data, so the file has no header. Add a "
                "line of column names or pass --no-header (or --header, if these are the names)"
            )
        if any(number < line and text.strip() for number, text in self._sample_lines.items()):
            emit_warning(f"{self.name}: the header is on line {line}; skipped the lines above it")
        is_quoted = self._sample_lines.get(self._head[-1][0], "").startswith('"')
        if has_row_names(self.header, below, is_quoted):
            emit_warning(
                f"{self.name}: the header is one name short, so each first field is a row name"
            )
            self.header.insert(0, "rownames")
        del self._head[: index + 1]
        self._drop_description_rows(line)

    def _drop_description_rows(self, header_line: int) -> None:
        """Remove from `_head` any rows of units or descriptions directly below the header."""
        while len(self._head) > 1:
            (line, row), *rest = self._head
            cells = ["" if cell.strip() in self._missing_values else cell for cell in row]
            below = [other for _, other in rest if count_nonempty_cells(other)]
            is_description = is_description_row(cells, below)
            # A title can have as many cells as the header, but only it has spaces after its commas.
            spacing = [
                self.delimiter + " " in self._sample_lines.get(number, "")
                for number in (header_line, line, line + 1)
            ]
            is_all_text = count_nonempty_cells(row) == len(row) > 1 and not has_number(row)
            is_below_title = is_all_text and spacing == [True, False, False]
            if self._detects_header and (is_description is None or is_below_title):
                raise DslrError(
                    f"{self.name}, line {line}: this row of text is ambiguous. If it is the "
                    f"header, add --skip {line - 1}; if it describes the columns, --skip "
                    f"{header_line - 1}; if it is data, name its missing-value codes with --missing"
                )
            if is_description is False:
                break
            emit_warning(f"{self.name}, line {line}: skipped a row of units or descriptions")
            self._head = rest

    def _drop_footnotes(self, rows: NumberedRows) -> NumberedRows:
        """Return `rows` without the footnotes that follow the last data row."""
        data = [(line, row) for line, row in rows if count_nonempty_cells(row)]
        footnote = None
        while len(data) > 1 and self.delimiter:
            above = [row for _, row in data[:-1] if len(row) == len(self.header)]
            last_lines = [line for line, _ in data[-6:]]
            break_count = sum(b - a > 1 for a, b in zip(last_lines, last_lines[1:]))
            follows_blank = break_count in (1, 2)  # with more, the whole file is double-spaced
            if not is_footnote(data[-1][1], self.header, above, follows_blank):
                break
            footnote = data.pop()
        if not footnote:
            return rows
        line, row = footnote
        emit_warning(
            f"{self.name}, line {line}: skipped the note below the table, {quote_text(row[0])}"
        )
        return rows[: rows.index(data[-1]) + 1]

    def _pad_rows(self, rows: NumberedRows) -> NumberedRows:
        """Fit `rows` to the header, allowing trailing delimiters. Skip repeats of the header."""
        header = self.header
        width = len(header)
        if all(len(row) == width and row != header for _, row in rows):
            return rows
        padded = []
        for line, row in rows:
            is_too_short = len(row) < count_fields(header) and count_nonempty_cells(row)
            if is_too_short or count_fields(row) > width:
                raise DslrError(
                    f"{self.name}, line {line}: {format_count(len(row), 'field')}, but the header "
                    f"has {width}. Fix or delete the line, put quotes around any value with "
                    f"{self.delimiter!r} in it, or name the delimiter with --delimiter"
                )
            if row == header and width > 1 and not has_number(header):
                emit_warning(f"{self.name}, line {line}: skipped a repeat of the header")
            else:
                padded.append((line, row[:width] + [""] * (width - len(row))))
        return padded

    def _check_single_column(self, lines: list[str], delimiter_option: str | None) -> None:
        """Report a character that all `lines` contain, since it may be the real delimiter."""
        if len(lines) < 2 or is_number(lines[1]):
            return
        for candidate in re.findall(r"[^\w\"'\r\n.()-]", lines[0].strip()):
            if all(candidate in line.strip() for line in lines):
                message = (
                    f"{self.name} reads as one column, but every line has {candidate!r} in it. "
                    "If that is the delimiter, name it with --delimiter"
                )
                if candidate != " " and not delimiter_option:
                    raise DslrError(f'{message}; if not, add --delimiter ","')
                emit_warning(message)
                return

    def _check_width(self, width: int) -> None:
        limits.require_within(limits.MAX_COLUMNS, width, f"{self.name}, columns", "Keep fewer")


def _resolve_delimiter(option: str | None, lines: list[str]) -> str:
    """Return `option`, or the delimiter that `lines` declare or suggest. "" for one column."""
    if option:
        delimiter = {"tab": "\t", "\\t": "\t", "space": " "}.get(option, option)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise UsageError(f"--delimiter must be one character, tab or space, got {option!r}")
    elif directive := re.match(DELIMITER_DIRECTIVE_PATTERN, lines[0]):
        delimiter = directive[1]
    else:
        delimiter = detect_delimiter(lines)
    return delimiter if delimiter == " " or delimiter in "".join(lines) else ""
