"""The milestones of `practice`, with its options --starter and --data."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from dslr.cli.console import CommandResult
from dslr.cli.options import InputPath, add_reading, add_target, read_table
from dslr.course.grader.execution import UNWRITTEN_MESSAGE, Outcome
from dslr.course.grader.runner import Grades
from dslr.course.milestones.catalog import MILESTONES, STARTERS, generate_data_files
from dslr.errors import DslrError, UsageError, emit_warning
from dslr.files import check_outputs
from dslr.formatting import Block

if TYPE_CHECKING:  # imported on demand, since most runs need neither the library nor the charts
    from dslr.course.milestones.project import Project

MIN_ACCURACY = 0.85  # correct code is far above this, however it shuffles
LOW_ACCURACY_MESSAGE = (
    "Correct code scores far higher. Each function passed on small inputs, so look for one that "
    "treats a long list differently, or keeps state from one call to the next."
)
STARTER_HINT = "To see the program that calls your functions, add --starter {}."


def add_milestone_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    starter_help = f"print the program that calls your functions: {', '.join(STARTERS)}"
    add("--starter", choices=STARTERS, metavar="NAME", help=starter_help)
    add("--data", type=InputPath, metavar="FILE", help="train your functions on this CSV file")
    add_target(parser)
    add_reading(parser)


def print_starter(args: Namespace) -> CommandResult:
    """Also write the starter's data files beside the workbook, unless they exist."""
    milestone = STARTERS[args.starter]
    files = {"-": "\n\n" + milestone.printed_source}
    for name in milestone.data_files:
        path = os.path.join(args.directory, name)
        if not os.path.lexists(path):
            files[path] = generate_data_files()[name]
    return CommandResult([], {"starter": milestone.printed_source}, files)


def load_project(args: Namespace) -> Project | None:
    if args.data:
        from dslr.course.milestones.project import Project

        return Project(read_table(args.data, args), args.target)
    if args.target:
        raise UsageError("--target names a column of your own table. Add --data FILE")
    return None


class MilestoneReport:
    """The text, JSON and files for the milestones of one grading run."""

    def __init__(self, args: Namespace, grades: Grades) -> None:
        self.args = args
        self.blocks: list[Block] = []
        self.files: dict[str, str] = {}
        self.finale = None  # the JSON of the milestone `houses`
        not_run = Outcome("todo", "It was not run.")
        self.outcomes = {m.name: grades.outcomes.get(m.name, not_run) for m in MILESTONES}
        reached = [name for name, outcome in self.outcomes.items() if outcome.status != "todo"]
        for name in self.outcomes:
            # A student who skipped a function is told once the milestone's last one is written.
            last_exercise = grades.exercises[STARTERS[name].required_exercises[-1]]
            if name in grades.outcomes and last_exercise.message != UNWRITTEN_MESSAGE:
                self.blocks += self._format_milestone(name, is_latest=name in reached[-1:])

    def _format_milestone(self, name: str, is_latest: bool) -> list[Block]:
        """Also fails the milestone if its accuracy is below MIN_ACCURACY."""
        from dslr.course.milestones.summaries import SUMMARIZERS

        heading = f"Milestone {list(STARTERS).index(name) + 1} of {len(MILESTONES)}, {name}"
        status, message, return_values = self.outcomes[name]
        if status != "passed":
            return [f"{heading}: not yet\n{message}"]
        summary = SUMMARIZERS[name](*return_values)
        self.finale = self.finale or summary.json
        if summary.accuracy < MIN_ACCURACY:
            self.outcomes[name] = Outcome("failed", LOW_ACCURACY_MESSAGE)
            return [f"{heading}: not yet\n{summary.text}\n{LOW_ACCURACY_MESSAGE}"]
        text = _join_lines(
            f"{heading}: passed", summary.text, message, self._add_files(summary.files)
        )
        return [f"{text}\n{STARTER_HINT.format(name)}", summary.table] if is_latest else [text]

    def format_project(self, project: Project, outcome: Outcome) -> list[Block]:
        if outcome.status != "passed":
            return [f"Your code cannot learn {project.dataset.table.name} yet. {outcome.message}"]
        summary = project.summarize(outcome.return_values)
        written = self._add_files(summary.files)
        footer = _join_lines(outcome.message, written, STARTER_HINT.format("project"))
        return [summary.text, summary.table, footer]

    def _add_files(self, contents: dict[str, str]) -> str:
        """Queue `contents` for writing. An unwritable path is skipped, and fails no milestone."""
        paths = []
        for name, text in contents.items():
            path = os.path.join(self.args.directory, name)
            try:
                check_outputs([path], [self.args.data] if self.args.data else [])
            except DslrError as error:
                emit_warning(str(error))
            else:
                self.files[path] = text
                paths.append(path)
        return f"Wrote {', '.join(paths)}" if paths else ""


def _join_lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
