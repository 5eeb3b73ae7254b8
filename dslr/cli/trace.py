"""Work out the first steps of gradient descent, with the numbers put in.

Example:
    dslr sample tiny
    dslr trace tiny.csv --target passed --learning-rate 1 -o descent.svg
"""

from argparse import ArgumentParser, Namespace

from dslr.analysis.trace import trace
from dslr.charts.fitted_model import make_trace_chart
from dslr.cli.console import CommandResult, format_written_paths
from dslr.cli.options import ChartPath, add_output, read_table
from dslr.cli.training_options import OPTIONS, add_training_options, get_training_options
from dslr.errors import UsageError

PLOTTED_EPOCH_COUNT = 100


def add_arguments(parser: ArgumentParser) -> None:
    epochs = f"as many as --steps; {PLOTTED_EPOCH_COUNT} with -o"
    # trace fits on every row, so it has no split options.
    names = OPTIONS.keys() - {"holdout", "validation", "group", "time", "test"}
    add_training_options(parser, names, defaults={"optimizer": "batch", "l2": 0, "epochs": epochs})
    parser.add_argument("--steps", type=int, default=3, metavar="N", help="how many to work out")
    add_output(
        parser,
        None,
        "draw the decision regions or the fitted curve at each epoch",
        ChartPath,
        can_open=True,
    )


def run(args: Namespace) -> CommandResult:
    if args.steps < 1:
        raise UsageError(f"--steps must be 1 or more, got {args.steps}")
    options = {
        "epochs": max(args.steps, PLOTTED_EPOCH_COUNT if args.output else 1),
        **get_training_options(args),
    }
    traced = trace(read_table(args.data, args), args.target, **options)
    files = {args.output: make_trace_chart(traced, open_on_last=False).svg} if args.output else {}
    steps = [
        {
            "classifier": classifier_index,
            "step": step,
            "theta": before.theta,
            "cost": before.cost,
            "gradient": before.gradient,
            "scores": before.logits,
            "new_theta": after.theta,
            "new_cost": after.cost,
        }
        for classifier_index, history in enumerate(traced.histories)
        for step, (before, after) in enumerate(
            zip(history.points[: args.steps], history.points[1:]), 1
        )
    ]
    blocks = [] if args.json else [*traced.format_blocks(args.steps), format_written_paths(*files)]
    return CommandResult(blocks, {"terms": traced.model.encoder.terms, "steps": steps}, files)
