"""Cross-validate some settings on the same folds, and rank them.

Example:
    dslr sample pokemon
    dslr compare pokemon.csv --target Legendary --vary l2=0.1,1,10 --vary degree=1,2
"""

from argparse import ArgumentParser, Namespace

from dslr.analysis.compare import compare
from dslr.cli.console import CommandResult, format_written_paths
from dslr.cli.options import ChartPath, read_table
from dslr.cli.progress import ProgressLine
from dslr.cli.training_options import (
    OPTIONS,
    add_training_options,
    get_training_options,
    parse_variation,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_training_options(parser, OPTIONS.keys() - {"holdout"})  # the folds replace it
    add = parser.add_argument
    add(
        "--vary",
        action="append",
        metavar="OPTION=A,B",
        help="try each value; repeat it for a grid. rows=A,B varies the size of the training set",
    )
    add(
        "--folds",
        type=int,
        default=5,
        metavar="K",
        help="up to the number of rows, which is leave-one-out",
    )
    add(
        "--metric",
        metavar="NAME",
        help="the metric to rank by, such as roc_auc, f1, sensitivity, log_loss or mse "
        "(default: accuracy; rmse for regression)",
    )
    add("--chart", type=ChartPath, metavar="FILE", help="draw the learning or validation curves")
    add("--loss-curve", type=ChartPath, metavar="FILE", help="draw each setting's cost by epoch")


def run(args: Namespace) -> CommandResult:
    vary: dict[str, list[object]] = {}
    for name, values in map(parse_variation, args.vary or ()):
        vary.setdefault(name, []).extend(values)
    comparison = compare(
        read_table(args.data, args),
        args.target,
        vary=vary,
        folds=args.folds,
        metric=args.metric,
        watch=ProgressLine(),
        **get_training_options(args),
    )
    files = {}
    if args.loss_curve:
        from dslr.charts.loss_curves import make_comparison_chart  # most runs need no chart code

        files[args.loss_curve] = make_comparison_chart(comparison).svg
    if args.chart:
        from dslr.charts.validation_curves import comparison_chart

        files[args.chart] = comparison_chart(comparison).svg
    results = [
        {
            "settings": trial.settings,
            "accuracy": trial.mean("accuracy"),  # null where it does not apply
            **trial.pooled,  # the keys are those of analysis.compare.METRICS
            "training": trial.training,
            "spread": trial.spread(comparison.metric),
            "within_noise": comparison.is_within_noise(trial),
            "folds": trial.by_fold,
        }
        for trial in comparison.trials
    ]
    return CommandResult(
        [*comparison.format_blocks(), format_written_paths(*files)],
        {
            "results": results,
            "evaluations": comparison.evaluations,
            "metric": comparison.metric,
            "set_aside": comparison.dataset.features.set_aside,
            "split": comparison.split,
            "cautions": comparison.cautions,
            "suspects": comparison.suspects,
            "without_suspects": comparison.without_suspects and comparison.without_suspects.pooled,
        },
        files,
    )
