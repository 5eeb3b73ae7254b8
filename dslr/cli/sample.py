"""Invent a data set to practice on.

Example:
    dslr sample credit --rows 10000 --seed 1 -o loans
"""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from dslr.cli.console import CommandResult, format_written_paths
from dslr.cli.options import DirectoryPath, add_output
from dslr.data.samples import SAMPLES, sample
from dslr.errors import DslrError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", choices=SAMPLES, help="which data set")
    add("--rows", type=int, metavar="N", help="in the main file (default: as in datasets/)")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same rows")
    add_output(parser, ".", "where to write the files", DirectoryPath)
    add("--force", action="store_true", help="rename files of the same name to backups")


def run(args: Namespace) -> CommandResult:
    texts = sample(args.name, args.rows, args.seed)
    files = {str(Path(args.output, name)): text for name, text in texts.items()}
    for path, text in files.items():
        target = os.path.realpath(path)
        # The invented files have the real ones' names, and must not replace them silently.
        if not args.force and os.path.isfile(target) and not _has_content(target, text):
            raise DslrError(
                f"{path} is already there, with other data. Choose another directory with -o, "
                "or add --force"
            )
    message = f"{format_written_paths(*files)}. The data is invented."
    return CommandResult([message], {"files": list(files)}, files, is_user_data=True)


def _has_content(path: str, text: str) -> bool:
    try:
        with open(path, encoding="utf-8") as file:
            return file.read(len(text) + 1) == text
    except (OSError, UnicodeError):
        return False
