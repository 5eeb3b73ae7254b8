"""Lets the exercise's programs run dslr from any directory, with nothing installed.

Import this before anything from dslr.
"""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import NoReturn

ROOT = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
sys.path.insert(0, ROOT)

from dslr.cli import Command, main
from dslr.cli.console import CommandResult


def launch(
    help_text: str | None,
    add_arguments: Callable[[ArgumentParser], None],
    run: Callable[[Namespace], CommandResult],
    more_options_in: str = "",
) -> NoReturn:
    """Parse the command line, call `run`, write its files, print its text and exit.

    `more_options_in` names the command to suggest for an option that this program lacks.
    """
    name = os.path.basename(sys.argv[0])
    main(command=Command(name, help_text or "", add_arguments, run, more_options_in))
