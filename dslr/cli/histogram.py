"""Which feature is most homogeneous across the classes? Rank them, and draw their histograms.

Example:
    dslr sample hogwarts
    dslr histogram dataset_train.csv --open
"""

from argparse import ArgumentParser, Namespace

from dslr.analysis.explore import Exploration
from dslr.analysis.homogeneity import format_homogeneity
from dslr.charts.histogram import histogram_chart
from dslr.cli.console import CommandResult, format_written_paths
from dslr.cli.options import add_chart, read_expanded_table


def add_arguments(parser: ArgumentParser) -> None:
    add_chart(parser, "histogram.svg")
    parser.add_argument(
        "--feature", metavar="NAME", help="open on this one (default: the most homogeneous)"
    )
    parser.add_argument("--bins", type=int, metavar="N", help="equal bins (default: about 20)")


def run(args: Namespace) -> CommandResult:
    exploration = Exploration(read_expanded_table(args), args.target, also=[args.feature])
    chart = histogram_chart(exploration, args.feature, args.bins)
    ranking = exploration.ranking(args.bins)
    blocks = [*format_homogeneity(ranking), format_written_paths(args.output)]
    return CommandResult(blocks, {"ranking": ranking}, {args.output: chart.svg})
