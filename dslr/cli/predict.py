"""Write a saved model's prediction for each row, as CSV.

Example:
    dslr sample pokemon
    dslr train pokemon.csv --target Legendary
    dslr predict pokemon_new.csv model.json --probabilities --keep Name
"""

from argparse import ArgumentParser, Namespace

from dslr.analysis.predict import Predictions, predictions
from dslr.cli.console import CommandResult, format_written_paths
from dslr.cli.options import add_data, add_model, add_output, read_table
from dslr.errors import format_count
from dslr.models.serialization import load_model


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    add_model(parser)
    add = parser.add_argument
    add("--probabilities", action="store_true", help="add a column for each class")
    add(
        "--threshold",
        type=float,
        metavar="P",
        help="predict the positive class at or above this probability (default: 0.5)",
    )
    add("--keep", nargs="+", action="extend", metavar="COLUMN", help="copy these columns from DATA")
    add_output(parser, "-", "where to write it; - is standard output")


def run(args: Namespace) -> CommandResult:
    model = load_model(args.model)
    table = read_table(args.data, args, every_row=True)
    return build_result(
        predictions(model, table, args.probabilities, args.threshold, args.keep or ()), args
    )


def build_result(predicted: Predictions, args: Namespace) -> CommandResult:
    """The result that writes `predicted` to `args.output`."""
    count = format_count(len(predicted.columns[0]), "prediction")
    message = f"{format_written_paths(args.output)}: {count}, from {args.model}"
    return CommandResult([message], {"columns": predicted}, {args.output: predicted.csv()})
