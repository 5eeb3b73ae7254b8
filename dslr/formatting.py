"""Format numbers and shell commands, and render paragraphs and tables as text or HTML."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from math import isnan
from typing import Any, NamedTuple, TypeVar, Union

UNDEFINED = "undefined"


class TextTable(NamedTuple):
    """A table. Its first column names the rows."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_column_count: int = 1  # the leading columns that are left-aligned


Block = Union[str, TextTable]
ResultClass = TypeVar("ResultClass", bound=type)


def add_repr_methods(cls: ResultClass) -> ResultClass:
    """Class decorator: derive `__repr__` and `_repr_html_` from the `format_blocks` method."""

    def render_repr(self: Any) -> str:
        return strip_control_characters(render_text(self.format_blocks())).rstrip("\n")

    cls.__repr__ = render_repr  # type: ignore[method-assign, assignment]
    cls._repr_html_ = lambda self: render_html(self.format_blocks())  # type: ignore[attr-defined]
    return cls


def map_json_keys(*keys: str) -> Callable[[ResultClass], ResultClass]:
    """Decorate a named tuple with `as_dict`, which writes its fields in order under `keys`.

    Renaming a field then cannot change the JSON. A value of None is omitted.
    """

    def as_dict(self: Any) -> dict[str, object]:
        return {key: value for key, value in zip(keys, self) if value is not None}

    def decorate(cls: ResultClass) -> ResultClass:
        cls.as_dict = as_dict  # type: ignore[attr-defined]
        return cls

    return decorate


def strip_control_characters(text: str) -> str:
    """Remove ANSI escape sequences, and control characters that are invisible or invalid in XML."""
    if text.isprintable():
        return text
    control_characters = "\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff"
    return re.sub(f"\x1b\\[[0-9;]*[A-Za-z]|[{control_characters}\ufeff\ufffe\uffff]", "", text)


def escape_html(text: str) -> str:
    return escape(strip_control_characters(text))


def format_decimals(x: float | None, decimal_count: int = 4) -> str:
    if x is None or isnan(x):
        return UNDEFINED
    return (
        f"{round(x, decimal_count) + 0.0:.{decimal_count}f}"
        if abs(x) < 1e15
        else f"{x:.{decimal_count}e}"
    )


def format_number(x: float, significant: int = 6) -> str:
    """Round `x` to `significant` digits. Scientific notation is only for extreme magnitudes.

    >>> [format_number(x, 4) for x in (2 / 3, 43407.2, 6e6, 1.25e-5)]
    ['0.6667', '43407', '6,000,000', '0.0000125']
    """
    if isnan(x):
        return UNDEFINED
    text = f"{x + 0.0:.{significant}g}"  # adding 0.0 turns -0 into 0
    if "e" not in text or not 1e-7 <= abs(x) < 1e15:
        return text
    if abs(x) < 1:
        return f"{float(text):.{significant + 6}f}".rstrip("0")
    return f"{x:,.0f}" if abs(x) >= 1e6 else f"{x:.0f}"


def format_percent(x: float) -> str:
    return UNDEFINED if isnan(x) else f"{x:.2%}"


def format_options(options: Mapping[str, Any]) -> list[str]:
    """Convert `options` to command-line arguments. A value of None or [] is omitted.

    >>> format_options({"batch_size": 8, "drop": ["a", "b"], "header": False, "skip": None})
    ['--batch-size', '8', '--drop', 'a', 'b', '--no-header']
    """
    arguments = []
    for name, value in options.items():
        if value not in (None, []):
            arguments.append(("--no-" if value is False else "--") + name.replace("_", "-"))
            if not isinstance(value, bool):
                arguments += map(str, value if isinstance(value, list) else [value])
    return arguments


def format_command(words: Iterable[str]) -> str:
    """Format `words` as a command to paste into a shell.

    argparse takes a value that starts with `-` for an option, so it is joined to its option by `=`.
    That form holds one value, so the option is repeated before the next.

    >>> format_command(["--drop", "a", "-b", "c", "--decimal", ","])
    '--drop a --drop=-b --drop c --decimal ","'
    """
    arguments: list[str] = []
    option = ""
    for word in words:
        if re.fullmatch("--[a-z][a-z0-9-]*", word):
            option = word
        elif option and word.startswith("-"):
            word = f"{option}={word}"
            if arguments[-1] == option:
                arguments.pop()
        elif option and arguments[-1].startswith(f"{option}="):
            arguments.append(option)
        arguments.append(word)
    return " ".join(map(_quote_argument, arguments))


def _quote_argument(word: str) -> str:
    """Prefer double quotes, which POSIX shells, PowerShell and cmd.exe all accept."""
    if re.fullmatch(r"[\w./:=+-]+", word):
        return word
    if os.name != "nt":
        needs_single_quotes = re.search(r'["$`!“”„]|\\\\|\\$', word)
        return "'" + word.replace("'", "'\\''") + "'" if needs_single_quotes else f'"{word}"'
    # PowerShell expands these inside double quotes. cmd.exe, which sets PROMPT, has no single ones.
    if re.search(r"\$.|[`“”„]", word) and "PROMPT" not in os.environ:
        return "'" + re.sub("(['\u2018-\u201b])", r"\1\1", word) + "'"
    return '"' + re.sub(r"(\\+)(?=\"|$)", r"\1\1", word).replace('"', '""') + '"'


def render_text(blocks: Iterable[Block], width: int = 100) -> str:
    return (
        "\n\n".join(
            block if isinstance(block, str) else _render_text_table(block, width)
            for block in blocks
            if block
        )
        + "\n"
    )


def _render_text_table(table: TextTable, width: int) -> str:
    """Render `table`. Columns that exceed `width` wrap into further tables, with the row names."""
    columns = []
    for j, cells in enumerate(zip(table.header, *table.rows)):
        column_width = max(map(_measure_width, cells))
        justify = str.ljust if j < table.text_column_count else str.rjust
        # These methods count characters, which may be more or fewer than terminal cells.
        columns.append(
            [justify(cell, column_width + len(cell) - _measure_width(cell)) for cell in cells]
        )
    names, *rest = columns
    pages = [[names]]
    for column in rest:
        header = "  ".join(cells[0] for cells in [*pages[-1], column])
        if _measure_width(header) > width and len(pages[-1]) > 1:
            pages.append([names])
        pages[-1].append(column)
    return "\n\n".join("\n".join("  ".join(row).rstrip() for row in zip(*page)) for page in pages)


def _measure_width(text: str) -> int:
    """The width in terminal cells: a Chinese character takes two, and a combining accent none."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def render_html(blocks: Iterable[Block]) -> str:
    """Render `blocks` for a notebook. Whitespace is preserved, since it may align an equation."""
    html = "".join(
        render_html_table(block)
        if isinstance(block, TextTable)
        else f'<p style="white-space: pre-wrap">{escape_html(block)}</p>'
        for block in blocks
        if block
    )
    return f"<div>{html}</div>"


def render_html_table(table: TextTable) -> str:
    def render_row(cells: Sequence[str], cell_tag: str = "td") -> str:
        html = ""
        for j, cell in enumerate(cells):
            tag = cell_tag if j else "th"
            attribute = ' class="words"' if j < table.text_column_count else ""
            html += f"<{tag}{attribute}>{escape_html(cell)}</{tag}>"
        return f"<tr>{html}</tr>"

    rows = "\n".join(map(render_row, table.rows))
    return f"<table><thead>{render_row(table.header, 'th')}</thead><tbody>{rows}</tbody></table>"


def format_operand(x: float, bracket: bool = False, significant: int = 6) -> str:
    """Format `x` for an equation. With `bracket`, a negative value is parenthesized."""
    text = format_number(x, significant)
    return f"({text})" if bracket and x < 0 else text
