"""Write logistic regression yourself. The first run creates a workbook, and later runs grade it.

Example:
    dslr practice --watch
"""

from __future__ import annotations

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from dslr.cli import console
from dslr.cli.console import CommandResult, get_program_name
from dslr.cli.milestones import MilestoneReport, add_milestone_options, load_project, print_starter
from dslr.course.grader.execution import UNWRITTEN_MESSAGE, WORKBOOK_FILENAME, Outcome
from dslr.course.grader.exercises import EXERCISES, find_lesson_file
from dslr.course.grader.runner import Grades, grade_workbook, is_readable_file
from dslr.course.grader.workbook import format_solution, generate_workbook, upgrade_workbook
from dslr.course.milestones.catalog import MILESTONES
from dslr.course.milestones.jobs import Job
from dslr.data.writer import escape_cell, format_csv
from dslr.errors import DslrError, UsageError, quote_text
from dslr.files import write_files
from dslr.formatting import Block, format_command

if TYPE_CHECKING:
    from dslr.course.milestones.project import Project

DEFAULT_DIRECTORY = "practice"
STATUS_SYMBOLS = {"passed": "#", "failed": "x", "todo": "."}
POLL_INTERVAL_SECONDS = 0.25


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "directory",
        nargs="?",
        default=DEFAULT_DIRECTORY,
        metavar="DIRECTORY",
        help="default: practice",
    )
    add("--exercise", metavar="NAME", help="make this the current exercise, such as sigmoid")
    add("--hint", action="store_true", help="show a hint for the current exercise")
    add("--solution", action="store_true", help="show the solution to the current exercise")
    add("--watch", action="store_true", help="grade on every save, until Ctrl-C")
    add(
        "--class",
        dest="class_directory",
        metavar="DIRECTORY",
        help="grade every .py file below this directory, and print the grades as CSV",
    )
    add_milestone_options(parser)


def run(args: Namespace) -> CommandResult:
    if args.class_directory is not None:
        return _grade_class(args)
    if args.exercise not in (None, *EXERCISES):
        names = ", ".join(EXERCISES)
        raise UsageError(f"there is no exercise {quote_text(args.exercise)}. Choose from {names}")
    if os.path.basename(args.directory) == WORKBOOK_FILENAME:
        args.directory = os.path.dirname(args.directory)
    if os.pardir in args.directory:  # `absent/../practice` does not exist, yet resolves
        args.directory = os.path.realpath(args.directory)
    if args.starter:
        return print_starter(args)
    project = load_project(args)
    path = os.path.join(args.directory, WORKBOOK_FILENAME)
    if not os.path.lexists(path):
        write_files({path: generate_workbook()}, is_user_data=True)
        notice = f"Wrote {path}. Open it in your editor."
    elif is_readable_file(path):
        notice = upgrade_workbook(path)
    else:
        raise DslrError(f"cannot read {path}. Move it away, or name another directory")
    if not args.watch:
        return _grade_and_report(path, args, project, notice)
    with suppress(KeyboardInterrupt):
        while True:
            version = _get_file_version(path)
            result = _grade_and_report(path, args, project, notice)
            write_files(result.files)
            footer = f"Watching {path}. Press Ctrl-C to stop.\n{'-' * 60}"
            console.print_result(result._replace(blocks=[*result.blocks, footer]), args.json, None)
            notice = ""
            while _get_file_version(path) in (version, None):  # an editor may delete it to save
                time.sleep(POLL_INTERVAL_SECONDS)
    raise SystemExit(0)


def _grade_class(args: Namespace) -> CommandResult:
    directory = args.class_directory
    other_options = [args.exercise, args.hint, args.solution, args.watch, args.starter, args.data]
    if any(other_options) or args.directory != DEFAULT_DIRECTORY:
        raise UsageError("--class grades every exercise of one directory's files. Give it alone")
    paths = sorted(path for path in Path(directory).rglob("*.[pP][yY]") if not path.is_dir())
    if not paths:
        raise DslrError(f"found no .py file below {directory}. Name the directory of the workbooks")
    rows = []
    for number, path in enumerate(paths, 1):
        if sys.stderr and sys.stderr.isatty():
            console.print_status(f"Grading {number} of {len(paths)}")
        with TemporaryDirectory() as cwd:  # discards any file that the workbook writes
            grades = grade_workbook(path, cwd=cwd)
        statuses = [outcome.status for outcome in grades.exercises.values()]
        name = path.relative_to(directory).as_posix()
        load_error = "; ".join(grades.load_error.splitlines())
        rows.append(
            [escape_cell(name), statuses.count("passed"), escape_cell(load_error), *statuses]
        )
    header = ["file", "passed", "problem", *EXERCISES]
    workbooks = [dict(zip(header, row)) for row in rows]
    return CommandResult([], {"workbooks": workbooks}, {"-": format_csv(header, rows)})


def _get_file_version(path: str) -> tuple[int, int] | None:
    """The modification time and the size, or None if `path` does not exist."""
    with suppress(OSError):
        return os.stat(path).st_mtime_ns, os.stat(path).st_size
    return None


def _grade_and_report(
    path: str, args: Namespace, project: Project | None, notice: str
) -> CommandResult:
    """The milestones are printed above the exercises, so that the next exercise stays in view."""
    jobs = [] if args.exercise else [Job(milestone.name) for milestone in MILESTONES]
    grades = grade_workbook(path, [*jobs, project.job] if project else jobs)
    report = MilestoneReport(args, grades)
    progress = "".join(STATUS_SYMBOLS[outcome.status] for outcome in grades.exercises.values())
    pass_count = progress.count(STATUS_SYMBOLS["passed"])
    blocks = [*report.blocks, notice, f"[{progress}] {pass_count} of {len(EXERCISES)} passed"]
    blocks += _format_feedback(grades, args)
    milestone_statuses = {outcome.status for outcome in report.outcomes.values()}
    json: dict[str, Any] = {
        "passed": pass_count,
        "exercises": [
            {"name": name, "lesson": EXERCISES[name].lesson, **outcome.as_dict()}
            for name, outcome in grades.exercises.items()
        ],
        "problem": grades.load_error,
        "prints": grades.prints,
        "finale": None if "todo" in milestone_statuses else report.finale,
        "milestones": [
            {"name": name, **outcome.as_dict()} for name, outcome in report.outcomes.items()
        ],
    }
    if project:
        outcome = grades.outcomes.get("project", Outcome("todo", grades.load_error))
        blocks += report.format_project(project, outcome)
        json["project"] = project.compute_metrics(outcome.return_values) | outcome.as_dict()
    elif milestone_statuses == {"passed"}:
        command = f"{_format_command(args)} --data FILE --target COLUMN"
        blocks.append(f"All done with the milestones. Now try a table of your own: {command}")
    return CommandResult(blocks, json, report.files)


def _format_feedback(grades: Grades, args: Namespace) -> list[Block]:
    """The workbook's prints, the current exercise, and the load errors that it does not repeat."""
    blocks: list[Block] = [
        f"Line {line} prints: {output}\n(Only return values are graded. "
        "Remove the print when you are done with it.)"
        for line, output in grades.prints[:5]
    ]
    load_errors = grades.load_error.splitlines()
    for name, (status, message, _) in grades.exercises.items():
        if name == args.exercise or (status != "passed" and not args.exercise):
            blocks += _format_exercise(name, status, message, args)
            load_errors = [error for error in load_errors if not message or message not in error]
            break
    return [*blocks, *load_errors]


def _format_exercise(name: str, status: str, message: str, args: Namespace) -> list[Block]:
    exercise = EXERCISES[name]
    is_unwritten = message == UNWRITTEN_MESSAGE
    headings = {
        "todo": f"Next: write {name}." if is_unwritten else f"Waiting: {name}\n{message}",
        "failed": f"Not yet: {name}\n{message}",
        "passed": f"Passed: {name}",
    }
    command = _format_command(args)
    next_step = f"\nSave, and run {command} again. If you are stuck, add --hint or --solution."
    return [
        headings[status],
        f"Hint: {exercise.hint}" if args.hint else "",
        format_solution(exercise).rstrip() if args.solution else "",
        f"It is taught in lesson {exercise.lesson}: {find_lesson_file(exercise.lesson)}"
        + ("" if status == "passed" else next_step),
    ]


def _format_command(args: Namespace) -> str:
    """The command line that grades the same workbook and exercise again."""
    directory = [args.directory or "."] if args.directory != DEFAULT_DIRECTORY else []
    exercise = ["--exercise", args.exercise] if args.exercise else []
    return format_command([*get_program_name(), "practice", *directory, *exercise])
