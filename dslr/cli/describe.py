"""Print the statistics of every column.

Example:
    dslr sample hogwarts
    dslr describe dataset_train.csv --by "Hogwarts House"
"""

from argparse import ArgumentParser, Namespace

from dslr.analysis.describe import describe, describe_by
from dslr.cli.console import CommandResult
from dslr.cli.options import add_data, add_frequency, read_expanded_table


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    add_frequency(parser)
    parser.add_argument("--by", metavar="COLUMN", help="one table for each value of this column")


def run(args: Namespace) -> CommandResult:
    table = read_expanded_table(args)
    if args.by is None:
        description = describe(table)
        return CommandResult(description.format_blocks(), description)
    groups = describe_by(table, args.by)
    return CommandResult(
        groups.format_blocks(),
        {**describe(table).as_dict(), "groups": groups} if args.json else None,
    )
