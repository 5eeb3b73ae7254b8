"""Work out one prediction as a sum that you can check on a calculator.

Example:
    dslr sample hogwarts
    dslr train dataset_train.csv
    dslr explain dataset_test.csv model.json --row 0
"""

from argparse import ArgumentParser, Namespace

from dslr.analysis.explain import explain
from dslr.cli.console import CommandResult
from dslr.cli.options import add_data, add_model, read_table
from dslr.models.serialization import load_model


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    add_model(parser)
    parser.add_argument(
        "--row", type=int, required=True, metavar="N", help="which row, counted from 0"
    )


def run(args: Namespace) -> CommandResult:
    model = load_model(args.model)
    explanation = explain(model, read_table(args.data, args, every_row=True), args.row)
    json_fields = {
        "prediction": explanation.prediction,
        "probabilities": None
        if model.is_regressor
        else dict(zip(model.target.classes, explanation.outputs)),
        "scores": dict(zip(model.logit_names, explanation.steps[-1][1])),
        "inputs": explanation.inputs,
        "influence": explanation.influence,
    }
    return CommandResult(explanation.format_blocks(), json_fields)
