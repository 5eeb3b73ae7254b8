"""The options that several commands share."""

from __future__ import annotations

from argparse import (
    Action,
    ArgumentParser,
    BooleanOptionalAction,
    Namespace,
    RawDescriptionHelpFormatter,
)
from typing import Any

from dslr.cli.console import get_terminal_width
from dslr.data.hogwarts import DEFAULT_TARGET
from dslr.data.reader import read_csv
from dslr.data.table import Table
from dslr.preprocessing.frequency import expand_frequency_table


class InputPath(str):
    """A path that is read, and so must never be written."""


class OutputPath(str):
    """A path that is written. It is checked before the work starts."""

    extension = ""  # the one that its format requires

    def __new__(cls, path: str) -> OutputPath:
        # Reopening standard output by name would truncate a file that it is redirected to.
        return super().__new__(
            cls, "-" if path in ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1") else path
        )


class HtmlOutput(OutputPath):
    """A path that an HTML page is written to."""

    extension = ".html"


class ChartPath(OutputPath):
    """A path that a chart is written to."""

    extension = ".svg"


class DirectoryPath(str):
    """A path that files are written into."""


class HelpFormatter(RawDescriptionHelpFormatter):
    """Help that shows each default."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=min(100, max(50, get_terminal_width() - 2)))

    def _get_help_string(self, action: Action) -> str:
        has_default = action.option_strings and action.default is not None and action.nargs != 0
        return f"{action.help}{' (default: %(default)s)' if has_default else ''}"


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data", type=InputPath, metavar="DATA", help="a CSV file, or - for standard input"
    )
    add_reading(parser)


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "reading files (detected from the file unless given)"
    ).add_argument
    add("--delimiter", metavar="CHAR", help="the separator: one character, tab or space")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    add(
        "--header",
        action=BooleanOptionalAction,
        help="whether the first row has the column names; numeric names need --header",
    )
    add("--skip", type=int, metavar="N", help="the header is below the first N lines")
    add(
        "--missing",
        nargs="+",
        action="extend",
        metavar="CODE",
        help="missing-value codes: VALUE for every column, or COLUMN=VALUE for one",
    )
    add(
        "--where",
        nargs="+",
        action="extend",
        metavar="CONDITION",
        help='use only the rows that meet it, such as "Year>=2005 and g!=a"',
    )
    add("--encoding", help="such as cp1252 or utf-16 (default: UTF-8)")


def read_table(path: str, args: Namespace, every_row: bool = False, filtered: bool = True) -> Table:
    """Read `path` with the reading options in `args`. --where applies only if `filtered`."""
    where = (args.where or ()) if filtered else ()
    return read_csv(path, where=where, every_row=every_row, **get_reading_options(args))


def add_frequency(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--frequency", metavar="COLUMN", help="the column with each row's frequency"
    )


def read_expanded_table(args: Namespace) -> Table:
    """Read DATA, and repeat each row by its value in the --frequency column."""
    table = read_table(args.data, args)
    return expand_frequency_table(table, args.frequency) if args.frequency else table


def get_reading_options(args: Namespace) -> dict[str, Any]:
    return get_given_options(args, "delimiter", "decimal", "header", "skip", "missing", "encoding")


def add_target(parser: ArgumentParser) -> None:
    default = f"{DEFAULT_TARGET}, where there is one"
    parser.add_argument(
        "--target", metavar="COLUMN", help=f"the column or formula to predict (default: {default})"
    )


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model",
        type=InputPath,
        nargs="?",
        default="model.json",
        metavar="MODEL",
        help="a model, or a file of weights (default: model.json)",
    )


def add_output(
    parser: ArgumentParser,
    default: str | None,
    help: str = "where to write it",
    kind: type[str] = OutputPath,
    can_open: bool = False,
) -> None:
    """Add -o for a path of type `kind` and, with `can_open`, --open."""
    metavar = "DIRECTORY" if kind is DirectoryPath else "FILE"
    parser.add_argument("-o", "--output", type=kind, default=default, metavar=metavar, help=help)
    if can_open:
        parser.add_argument("--open", action="store_true", help="show it in the browser")


def add_chart(parser: ArgumentParser, default: str) -> None:
    add_data(parser)
    add_target(parser)
    add_frequency(parser)
    add_output(parser, default, kind=ChartPath, can_open=True)


def get_given_options(args: Namespace, *names: str) -> dict[str, Any]:
    """The options among `names` that the user set."""
    return {name: getattr(args, name) for name in names if getattr(args, name, None) is not None}


def add_costs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--costs",
        type=lambda text: text.split(","),
        metavar="FP,FN",
        help="the costs of a false positive and of a false negative, such as 1,5; "
        "finds the threshold with the lowest total",
    )
