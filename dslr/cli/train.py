"""Fit a model, score it on held-out rows, and save it.

Example:
    dslr sample credit
    dslr train credit.csv --target loan_status --loss-curve loss.svg
"""

from argparse import ArgumentParser, Namespace

from dslr.analysis.train import train
from dslr.cli.console import CommandResult, format_written_paths
from dslr.cli.options import ChartPath, OutputPath, add_costs, add_output, read_table
from dslr.cli.progress import ProgressLine, plot_on_divergence
from dslr.cli.training_options import add_training_options, get_training_options
from dslr.models.serialization import serialize_model, serialize_weights
from dslr.models.unscaling import coefficients_of


def add_arguments(parser: ArgumentParser) -> None:
    add_training_options(parser)
    add_costs(parser)
    add_output(parser, "model.json", "where to save the model")
    parser.add_argument("--weights", type=OutputPath, metavar="FILE", help="also save it as CSV")
    parser.add_argument(
        "--loss-curve", type=ChartPath, metavar="FILE", help="draw the cost by epoch, as SVG"
    )
    parser.add_argument(
        "--chart", type=ChartPath, metavar="FILE", help="draw the model over its rows, as SVG"
    )


def run(args: Namespace) -> CommandResult:
    with plot_on_divergence(args.loss_curve):
        result = train(
            read_table(args.data, args),
            args.target,
            costs=args.costs,
            watch=ProgressLine(),
            **get_training_options(args),
        )
    files = {args.output: serialize_model(result.model)}
    if args.weights:
        files[args.weights] = serialize_weights(result.model)
    if args.loss_curve:
        from dslr.charts.loss_curves import training_chart  # most runs need no chart code

        files[args.loss_curve] = training_chart(result).svg
    if args.chart:
        from dslr.charts.fitted_model import make_model_chart

        files[args.chart] = make_model_chart(result).svg
    scores = {name.lower(): scored.score for name, scored in result.results_by_split.items()}
    json_fields = {
        "status": result.status,
        "cost": result.cost,
        "epochs": result.epochs,
        "features": result.model.features,
        "set_aside": result.dataset.features.set_aside,
        **{name: scores.get(name) for name in ("training", "validation", "holdout")},
        "evaluations": result.evaluations,
        "folds": result.folds,
        "split": result.split,
        "cautions": result.cautions,
        "suspects": result.suspects,
        "without_suspects": result.without_suspects,
        "coefficients": coefficients_of(result.model),
    }
    return CommandResult(
        [*result.format_blocks(), format_written_paths(*files)], json_fields, files
    )
