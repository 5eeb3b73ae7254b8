"""The commands: the only place that prints or exits.

Each command is one file with a docstring for --help, `add_arguments` to declare its options,
and `run`, which calls the library and returns a CommandResult. Read `describe` first. `options`
and `training_options` hold the shared options, and `console` does all the printing.
"""

from __future__ import annotations

import os
import re
import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, NoReturn

from dslr import __version__
from dslr.cli import console
from dslr.cli.options import DirectoryPath, HelpFormatter, InputPath, OutputPath
from dslr.errors import DslrError, DslrWarning, UsageError
from dslr.files import check_outputs, require_extension, write_files

COMMANDS = {
    "learn": "the course, as one page with sliders in it",
    "play": "move a slider, and watch logistic regression respond",
    "practice": "write the algorithm yourself, and have it checked",
    "report": "the whole study, as one HTML page",
    "describe": "statistics for every column",
    "histogram": "which feature is most homogeneous across the classes?",
    "scatter": "which two features are most similar?",
    "pairplot": "which features should I train on?",
    "train": "fit a model, score it, and save it",
    "predict": "a saved model's predictions for new rows",
    "evaluate": "score predictions against the true values",
    "compare": "cross-validate one or more settings",
    "coefficients": "the regression table: standard errors, odds ratios and tests",
    "explain": "one prediction, worked out step by step",
    "trace": "gradient descent, worked out step by step",
    "pairs": "join lists of pairs to their features",
    "sample": "invent a data set to practice on",
}


class Command(NamedTuple):
    name: str  # as the user types it
    help: str  # a description, then "Example:" and an example
    add_arguments: Callable[[ArgumentParser], None]
    run: Callable[[Namespace], console.CommandResult]
    more_options_in: str = ""  # a fuller command, for a program that has only a few options


def main(argv: Sequence[str] | None = None, command: Command | None = None) -> NoReturn:
    """Run one command, and exit with its status."""
    sys.exit(run(sys.argv[1:] if argv is None else argv, command))


def run(argv: Sequence[str], command: Command | None = None) -> int:
    """Run `command` or, by default, the one that `argv[0]` names.

    Returns 0 on success, 2 for wrong usage, and 1 for any other failure.
    """
    console.configure_streams()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", DslrWarning)
            warnings.showwarning = console.print_warning
            _execute_command(command or _load_command(argv), argv if command else argv[1:])
        return 0
    except SystemExit as error:  # argparse has already printed its message
        return int(error.code or 0)
    except DslrError as error:
        console.print_message(f"error: {error}")
        return 2 if isinstance(error, UsageError) else 1
    except BrokenPipeError:  # the reader closed the pipe, as `head` does
        return 0
    except MemoryError:
        message = "out of memory. Use fewer rows or columns, or a lower --degree"
    except KeyboardInterrupt:
        message = "interrupted"
    console.print_message(f"error: {message}")
    return 1


def _load_command(argv: Sequence[str]) -> Command:
    if not argv or argv[0] not in COMMANDS:
        _build_main_parser().parse_args(argv[:1] or ["--help"])
    module = import_module(f"dslr.cli.{argv[0]}")  # lazily: imports dominate a short run
    return Command(f"dslr {argv[0]}", module.__doc__ or "", module.add_arguments, module.run)


def _parse_arguments(command: Command, argv: Sequence[str]) -> Namespace:
    description, _, example = command.help.partition("\nExample:")
    parser = ArgumentParser(
        command.name,
        description=description,
        epilog=f"example:{example}",
        formatter_class=HelpFormatter,
    )
    command.add_arguments(parser)
    positionals = (
        f"[{action.metavar}]" if action.nargs == "?" else str(action.metavar or action.dest.upper())
        for action in parser._actions
        if not action.option_strings
    )
    parser.usage = " ".join(["%(prog)s", *positionals, "[options]"])  # the options are listed below
    if command.more_options_in:
        for option in (
            argument.partition("=")[0] for argument in argv if re.match("--?[a-z]", argument)
        ):
            if option not in parser._option_string_actions:
                raise UsageError(
                    f"{command.name} has no {option}. "
                    f"For more options, use {command.more_options_in}"
                )
        parser.set_defaults(json=False)
    else:
        parser.add_argument("--json", action="store_true", help="print one JSON object, not text")
    return parser.parse_intermixed_args(argv)


def _execute_command(command: Command, argv: Sequence[str]) -> None:
    """Validate the output paths, run `command`, then write its files and print its result."""
    args = _parse_arguments(command, argv)
    inputs = [path for path in vars(args).values() if isinstance(path, InputPath)]
    outputs = [path for path in vars(args).values() if isinstance(path, OutputPath)]
    for path in outputs:
        if path.extension:
            require_extension(path, path.extension)
    if outputs.count(OutputPath("-")) > 1:
        raise UsageError("only one output can go to standard output. Give the others file names")
    check_outputs([path for path in outputs if path != "-"], inputs)
    if isinstance(getattr(args, "output", None), DirectoryPath):
        check_outputs([os.path.join(args.output, "index.html")])
    result = command.run(args)
    files = dict(result.files)
    stdout_text = files.pop("-", None)
    write_files(files, inputs, result.report_directory, result.is_user_data)
    console.print_result(result, args.json, stdout_text)
    if getattr(args, "open", False) and files:
        console.open_in_browser(os.path.realpath(next(iter(files))))


def _build_main_parser() -> ArgumentParser:
    lessons = str(Path(__file__).parents[1] / "docs" / "lessons" / "README.md")
    listing = "\n".join(f"  {name:14}{summary}" for name, summary in COMMANDS.items())
    parser = ArgumentParser(
        "dslr",
        description=f"Data analysis and logistic regression from scratch.\n\ncommands:\n{listing}",
        epilog="example:\n    dslr learn --open\n"
        "    dslr sample hogwarts\n    dslr report dataset_train.csv --open\n\n"
        f"The lessons start at {lessons.replace('%', '%%')}",
        formatter_class=HelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"dslr {__version__}")
    parser.add_argument(
        "command", choices=COMMANDS, metavar="COMMAND", help="then --help for its options"
    )
    return parser
