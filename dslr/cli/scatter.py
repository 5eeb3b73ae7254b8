"""Which two features are most similar? Rank the pairs by correlation, and draw them.

Example:
    dslr sample hogwarts
    dslr scatter dataset_train.csv --x Astronomy --y Herbology
"""

from argparse import ArgumentParser, Namespace

from dslr.analysis.explore import Exploration, format_correlations
from dslr.charts.scatter import scatter_chart
from dslr.cli.console import CommandResult, format_written_paths
from dslr.cli.options import add_chart, read_expanded_table

MAX_PRINTED_PAIRS = 10


def add_arguments(parser: ArgumentParser) -> None:
    add_chart(parser, "scatter_plot.svg")
    for axis in "xy":
        parser.add_argument(
            f"--{axis}", metavar="NAME", help=f"open with this feature on the {axis} axis"
        )


def run(args: Namespace) -> CommandResult:
    exploration = Exploration(read_expanded_table(args), args.target, also=[args.x, args.y])
    chart = scatter_chart(exploration, args.x, args.y)
    title = chart.title if args.x or args.y or exploration.continuous_target else ""
    blocks = [
        title,
        *format_correlations(exploration, MAX_PRINTED_PAIRS),
        format_written_paths(args.output),
    ]
    return CommandResult(blocks, {"ranking": exploration.pairs}, {args.output: chart.svg})
