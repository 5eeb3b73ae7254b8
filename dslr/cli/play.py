"""Write one page of interactive demos: move a slider, and watch logistic regression respond.

Example:
    dslr play --open
"""

from argparse import ArgumentParser, Namespace

from dslr.cli.console import CommandResult, format_written_paths
from dslr.cli.options import (
    HtmlOutput,
    InputPath,
    add_output,
    add_reading,
    add_target,
    read_table,
)
from dslr.course.playground.page import render_playground
from dslr.course.playground.samples import generate_demo_data, sample_demo_data
from dslr.errors import UsageError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        type=InputPath,
        nargs="?",
        metavar="DATA",
        help="a CSV file (default: invented data)",
    )
    add_target(parser)
    add("--features", nargs="+", metavar="NAME", help="one or two (default: the most informative)")
    add(
        "--positive",
        metavar="CLASS",
        help="the positive class (default: of more than two, the majority class)",
    )
    add_output(parser, "playground.html", kind=HtmlOutput, can_open=True)
    add_reading(parser)


def run(args: Namespace) -> CommandResult:
    if args.data:
        data = sample_demo_data(
            read_table(args.data, args), args.target, args.features or (), args.positive
        )
    elif args.target or args.features or args.positive:
        raise UsageError(
            "--target, --features and --positive need a DATA file: dslr play DATA --target COLUMN"
        )
    else:
        data = generate_demo_data()
    lines = [*data.description, f"{format_written_paths(args.output)}. Open it in a browser."]
    return CommandResult(
        ["\n".join(lines)],
        {"about": data.description, "features": data.threshold_sample.feature_names},
        {args.output: render_playground(data)},
    )
