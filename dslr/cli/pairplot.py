"""Which features should I train on? Draw every pair, and suggest what to drop.

Example:
    dslr sample hogwarts
    dslr pairplot dataset_train.csv --open
"""

from argparse import ArgumentParser, Namespace

from dslr.analysis.explore import MAX_SCREENED_FEATURES, Exploration, format_feature_advice
from dslr.charts.pairplot import pairplot_chart
from dslr.cli.console import CommandResult, format_written_paths, get_program_name
from dslr.cli.options import (
    add_chart,
    get_given_options,
    get_reading_options,
    read_expanded_table,
)
from dslr.formatting import format_command, format_options


def add_arguments(parser: ArgumentParser) -> None:
    add_chart(parser, "pair_plot.svg")
    parser.add_argument(
        "--features", nargs="+", metavar="NAME", help="draw only these (default: all)"
    )


def run(args: Namespace) -> CommandResult:
    exploration = Exploration(read_expanded_table(args), args.target, args.features or ())
    chart = pairplot_chart(exploration)
    screened = exploration.screened
    drop = screened.not_worth_using
    keep = [name for name in screened.values if name not in drop]

    options = get_given_options(args, "target", "frequency", "where") | get_reading_options(args)
    if args.features:
        options["features"] = keep
    else:
        options["drop"] = list(drop)
    if screened.continuous_target:
        options["model"] = "linear"
    arguments = [*get_program_name(), "train", args.data, *format_options(options)]
    command = format_command(arguments) if screened.target else None

    blocks = [
        *format_feature_advice(screened),
        command or "To see which features separate the classes, give --target a column of classes.",
        format_written_paths(args.output),
    ]
    if screened is not exploration:
        blocks.insert(
            0, f"Only the {MAX_SCREENED_FEATURES} most informative features are screened."
        )
    json_fields = {"keep": keep, "drop": drop, "command": command}
    return CommandResult(blocks, json_fields, {args.output: chart.svg})
