"""Describe, chart, train, score and predict, and write it all as one HTML page.

Example:
    dslr sample hogwarts
    dslr report dataset_train.csv --predict dataset_test.csv --open
"""

from argparse import ArgumentParser, Namespace

from dslr.cli.console import CommandResult, format_written_paths, get_program_name, notes
from dslr.cli.options import (
    DirectoryPath,
    InputPath,
    add_output,
    get_reading_options,
    read_table,
)
from dslr.cli.progress import ProgressLine
from dslr.cli.training_options import add_training_options, get_training_options
from dslr.report.study import CommandContext, study


def add_arguments(parser: ArgumentParser) -> None:
    add_training_options(parser)
    parser.add_argument("--predict", type=InputPath, metavar="FILE", help="new rows to predict")
    add_output(parser, "report", kind=DirectoryPath, can_open=True)


def run(args: Namespace) -> CommandResult:
    table = read_table(args.data, args, filtered=False)
    options = get_training_options(args)
    report = study(
        table,
        args.target,
        predict=read_table(args.predict, args, every_row=True, filtered=False)
        if args.predict
        else None,
        context=CommandContext(get_program_name(), get_reading_options(args), options, args.output),
        where=args.where or (),
        notes=notes,
        watch=ProgressLine(),
        **options,
    )
    files = report.get_files_by_path(args.output)
    index_path, *other_paths = files
    message = f"{format_written_paths(index_path)}, with {len(other_paths)} more files beside it."
    return CommandResult(
        ["\n".join([*report.summary, message])],
        {"summary": report.summary, "files": list(files)},
        files,
        report_directory=args.output,
    )
