"""Fit an unpenalized regression, with a standard error and a test for each weight.

Example:
    dslr sample credit
    dslr coefficients credit.csv --target loan_status --features "log(person_income)"
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from dslr.cli.console import CommandResult, format_written_paths
from dslr.cli.options import ChartPath, read_table
from dslr.cli.progress import ProgressLine
from dslr.cli.training_options import GROUPS, add_training_options, get_training_options
from dslr.inference.coefficients import coefficients


def add_arguments(parser: ArgumentParser) -> None:
    add_training_options(parser, (*GROUPS["what to learn from"], "model"))
    add = parser.add_argument
    add(
        "--group",
        nargs="+",
        action="extend",
        metavar="COLUMN",
        help="rows with the same value here are not independent, so use cluster-robust standard "
        "errors; none counts each row (default: an identifier that repeats)",
    )
    add(
        "--diagnostics",
        action="store_true",
        help="add VIF, the most influential rows and, for two classes, the Hosmer-Lemeshow test",
    )
    add(
        "--chart",
        type=ChartPath,
        metavar="FILE",
        help="draw the residual, Q-Q and leverage plots; implies --diagnostics",
    )
    add(
        "--bootstrap",
        type=int,
        metavar="N",
        help="add standard errors and intervals from N resamples, such as 1000",
    )
    add("--seed", type=int, metavar="N", help="for the resamples (default: 0)")


def run(args: Namespace) -> CommandResult:
    result = coefficients(
        read_table(args.data, args),
        args.target,
        diagnostics=args.diagnostics or bool(args.chart),
        bootstrap=args.bootstrap,
        watch=ProgressLine().show,
        **get_training_options(args),
    )
    files = {}
    if args.chart:
        from dslr.charts.diagnostics import diagnostics_chart  # most runs need no chart code

        files[args.chart] = diagnostics_chart(result).svg
    return CommandResult([*result.format_blocks(), format_written_paths(*files)], result, files)
