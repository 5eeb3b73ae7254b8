"""Score a file of predictions against any file that has the true values.

Example:
    dslr sample hogwarts
    dslr train dataset_train.csv
    dslr predict dataset_test.csv -o houses.csv
    dslr evaluate houses.csv dataset_truth.csv
"""

import os
from argparse import ArgumentParser, Namespace
from math import isnan
from typing import Any

from dslr.analysis.evaluate import evaluate, get_probability_columns
from dslr.analysis.predict import POSITIVE_COLUMN
from dslr.cli.console import CommandResult, format_written_paths
from dslr.cli.options import ChartPath, InputPath, add_costs, add_reading, add_target, read_table
from dslr.data.labels import sort_labels
from dslr.data.reader import read_csv
from dslr.data.table import Table
from dslr.errors import DslrError
from dslr.metrics.score import Score
from dslr.metrics.threshold import add_best_threshold, validate_misclassification_costs


def add_arguments(parser: ArgumentParser, **defaults: str) -> None:
    for name, help in (("predictions", "from predict"), ("truth", "a file with the target column")):
        keywords: dict[str, Any] = {"help": help}
        if name in defaults:
            keywords = {
                "help": f"{help} (default: {os.path.basename(defaults[name])})",
                "nargs": "?",
                "default": defaults[name],
            }
        parser.add_argument(name, type=InputPath, metavar=name.upper(), **keywords)
    add_target(parser)
    add = parser.add_argument
    add(
        "--positive", metavar="CLASS", help="the positive one of two classes (default: the model's)"
    )
    add(
        "--predictions-encoding",
        metavar="NAME",
        help="such as utf-16, which PowerShell's > writes (default: UTF-8)",
    )
    add("--frequency", metavar="COLUMN", help="the column of TRUTH with each row's frequency")
    add_costs(parser)
    add(
        "--chart",
        type=ChartPath,
        metavar="FILE",
        help="draw the ROC, precision-recall and calibration curves",
    )
    add_reading(parser)


def read_predictions(args: Namespace) -> Table:
    """Read PREDICTIONS as `predict` writes it. The reading options apply only to TRUTH."""
    try:
        return read_csv(
            args.predictions, encoding=args.predictions_encoding or "utf-8-sig", every_row=True
        )
    except DslrError as error:
        raise type(error)(str(error).replace("--encoding", "--predictions-encoding")) from None


def _require_threshold_curve(score: Score, option: str, predictions: Table, truth: Table) -> None:
    """Raise DslrError unless `score` has the threshold curve that `option` needs."""
    if not (score.labels if option == "--chart" else score.positive):
        target_description = (
            f"{len(score.labels.classes)} classes" if score.labels else "continuous values"
        )
        raise DslrError(
            f"{truth.name}: {option} tries each threshold between two classes, and this target "
            f"has {target_description}. Leave out {option} to see the scores"
        )
    if score.brier is None:
        raise DslrError(
            f"{predictions.name}: {option} needs probabilities. Use predict --probabilities"
        )
    if isnan(score.roc_auc or 0):
        raise DslrError(
            f"{truth.name}: {option} needs rows of two classes, and these are all of one. "
            "Score more rows"
        )


def run(args: Namespace) -> CommandResult:
    predictions = read_predictions(args)
    truth = read_table(args.truth, args, every_row=True, filtered=False)
    score = evaluate(
        predictions,
        truth,
        args.target,
        args.positive,
        where=args.where or (),
        frequency=args.frequency,
    )
    title = f"{predictions.name} against {truth.name}"
    if args.costs or args.chart:
        _require_threshold_curve(score, "--costs" if args.costs else "--chart", predictions, truth)
    if args.costs:
        # `predict` records the positive class or sorts it last. Another program may do neither.
        classes = list(get_probability_columns(predictions))
        if not (
            args.positive or POSITIVE_COLUMN in predictions.names or classes == sort_labels(classes)
        ):
            raise DslrError(
                f"{predictions.name} does not identify the positive class. Add --positive"
            )
        score = add_best_threshold(score, *validate_misclassification_costs(args.costs))
    files = {}
    if args.chart:
        from dslr.charts.classifier_curves import (  # most runs need no chart code
            build_classifier_curves,
            combine_curves,
            make_multiclass_roc_chart,
        )

        curves = list(build_classifier_curves(score).values())
        files[args.chart] = (
            combine_curves(curves, title) if curves else make_multiclass_roc_chart(score)
        ).svg
    return CommandResult(
        [title, *score.format_blocks(), format_written_paths(*files)], score, files
    )
