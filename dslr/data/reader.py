"""Read a CSV file into a Table: bytes to lines, lines to rows, and rows to columns."""

from __future__ import annotations

import os
import re
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO
from itertools import chain

from dslr import limits
from dslr.data.column import CELL_SEPARATOR, Column, Source
from dslr.data.filtering import filter_rows
from dslr.data.labels import normalize_label
from dslr.data.rows import RowReader
from dslr.data.table import Table
from dslr.data.totals import drop_non_data_rows, drop_padding_rows
from dslr.errors import DslrError, UsageError, emit_warning, format_names, quote_text

BLOCK_LENGTH = 65_536  # characters that are read and checked at a time

NOT_TEXT_ADVICE = (
    "If it is a workbook or an archive, save the table as CSV. "
    "If it is text, name its encoding, such as --encoding cp1252 or --encoding utf-16"
)


def read_csv(
    path: str | os.PathLike[str],
    *,
    delimiter: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
    skip: int | None = None,
    missing: object = (),
    where: Sequence[str] = (),
    every_row: bool = False,
) -> Table:
    """Read a file, or standard input for "-". Options left at None are detected.

    `missing` is a missing-value code, a list of codes, or a mapping from column name to either.
    `where` is a condition, or a list of conditions, that each row must satisfy.
    `every_row` keeps total rows and empty rows, as a file to predict needs.
    """
    if decimal not in (None, ".", ","):
        raise UsageError(f'--decimal must be "." or ",", got {decimal!r}')
    if skip is not None and not 0 <= skip < limits.MAX_FILE_BYTES:
        raise UsageError(f"--skip must be a number of lines, 0 or more, got {skip}")
    name = "standard input" if path == "-" else os.fspath(path)
    missing_codes = _format_missing_codes(missing)
    lines = chain.from_iterable(_read_blocks(path, name, encoding))
    table = _build_table(RowReader(lines, name, delimiter, header, skip, missing_codes))
    table = table.apply_parse_options(decimal or _detect_decimal_mark(table), missing_codes)
    _check_missing_codes(table)
    table = drop_padding_rows(table) if every_row else drop_non_data_rows(table)
    conditions = [where] if isinstance(where, str) else where
    return table.take_rows(filter_rows(table, conditions)) if conditions else table


def _format_missing_codes(missing: object) -> list[str]:
    """Format the codes in `missing` as `--missing` takes them.

    >>> _format_missing_codes({"age": [999, -1], "city": "?"})
    ['age=999', 'age=-1', 'city=?']
    """
    if isinstance(missing, Mapping):
        return [f"{key}={code}" for key in missing for code in _format_missing_codes(missing[key])]
    if isinstance(missing, str) or not isinstance(missing, Iterable):
        return [str(missing)]
    return list(map(str, missing))


def _check_missing_codes(table: Table) -> None:
    """Reject COLUMN=VALUE for an unknown column, unless the file contains that exact text."""
    for code in table.source.missing:
        if re.match(r"[^<>=]+=", code) and not any(
            code.startswith(f"{column.name}=") or code in column.get_raw_cells()
            for column in table.columns
        ):
            raise DslrError(
                f"--missing {quote_text(code)} names no column of {table.name}. "
                f"Its columns are {format_names(table.names)}"
            )


def _build_table(reader: RowReader) -> Table:
    """Transpose rows into columns. A column with no name and no values is only stray delimiters."""
    chunks_by_column: list[list[str]] = [[] for _ in reader.header]
    line_numbers = array("I")
    for chunk in filter(None, reader.iterate_chunks()):
        start_lines, rows = zip(*chunk)
        line_numbers.extend(start_lines)
        for chunks, cells in zip(chunks_by_column, zip(*rows)):
            chunks.append(CELL_SEPARATOR.join(cells))
    if not line_numbers:
        raise DslrError(f"{reader.name} has a header but no rows. Add the data below the header")
    source = Source(reader.name, line_numbers, delimiter=reader.delimiter)
    names = _make_unique_names(reader)
    columns = [
        Column(name, chunks, source)
        for name, raw_name, chunks in zip(names, reader.header, chunks_by_column)
        if raw_name.strip() or any(text.strip(CELL_SEPARATOR + " ") for text in chunks)
    ]
    return Table(columns, source)


def _make_unique_names(reader: RowReader) -> list[str]:
    """Name each column. A duplicate gets a suffix, as in `score (2)`."""
    names: dict[str, None] = {}  # an ordered set
    renamed = []
    for j, cell in enumerate(reader.header):
        name = base_name = normalize_label(cell) or f"Unnamed: {j}"
        suffix = 1
        while name in names:
            suffix += 1
            name = f"{base_name} ({suffix})"
        names[name] = None
        if suffix > 1:
            renamed.append(name)
    if renamed:
        emit_warning(
            f"{reader.name}: a column name is used twice, "
            f"so there is now {format_names(renamed, 5)}"
        )
    return list(names)


def _detect_decimal_mark(table: Table) -> str | None:
    """Return the mark that most columns need. If commas delimit, one column of dots suffices."""
    marks = [column.detect_decimal_mark() for column in table.columns]
    if "." in marks and (table.source.delimiter == "," or marks.count(".") > marks.count(",")):
        return "."
    return "," if "," in marks else None


def _read_blocks(path: str | os.PathLike[str], name: str, encoding: str) -> Iterator[StringIO]:
    """Yield the file at `path` in blocks of whole lines, enforcing the size limits."""
    target = 0 if path == "-" else path  # 0 is the descriptor of standard input
    remedy = "Split the file, or keep a sample of its rows"
    try:
        with open(target, encoding=encoding, newline="", closefd=target != 0) as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe, so count what is read too
            read_count = 0
            while text := file.read(BLOCK_LENGTH):
                rest = file.readline(limits.MAX_LINE_LENGTH)  # of the line that the block ends in
                text += rest
                read_count += len(text)
                size = max(size, read_count)
                limits.require_within(limits.MAX_FILE_BYTES, size, f"{name}, bytes", remedy)
                if CELL_SEPARATOR in text:
                    raise DslrError(f"{name} is not text: it has NUL bytes. {NOT_TEXT_ADVICE}")
                if len(rest) == limits.MAX_LINE_LENGTH:
                    raise DslrError(f"{name} has a line of over {len(rest):,} characters. {remedy}")
                yield StringIO(text, newline="")
    except UnicodeError:
        encoding_name = "UTF-8" if encoding == "utf-8-sig" else encoding
        raise DslrError(f"{name} is not {encoding_name} text. {NOT_TEXT_ADVICE}") from None
    except LookupError:
        raise UsageError(f"unknown encoding {quote_text(encoding)}. Try cp1252 or utf-16") from None
    except OSError as error:
        raise DslrError(f"cannot read {name}: {error.strerror}. Check the path") from None
