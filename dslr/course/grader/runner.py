"""Grade a workbook in a subprocess, so that student code cannot crash or hang the caller."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from dslr.course.grader.execution import WORKBOOK_FILENAME, Outcome
from dslr.course.grader.exercises import EXERCISES

IMPORT_ROOT = Path(__file__).resolve().parents[3]  # the directory or zip file that holds dslr
# Drops the current directory from sys.path, so that a random.py there shadows nothing.
WORKER_SCRIPT = """import sys
sys.path = [sys.argv[1], *filter(None, sys.path)]
from dslr.course.grader.worker import main
main(*sys.argv[2:])"""


class Grades(NamedTuple):
    exercises: dict[str, Outcome]  # of every exercise, in order
    outcomes: dict[str, Outcome]  # of every exercise and job that ran
    load_error: str  # why the workbook, or a part of it, did not run
    prints: list[tuple[int, str]]  # each line number that prints, with its first output


def grade_workbook(path: str | Path, jobs: Sequence[Any] = (), cwd: str | None = None) -> Grades:
    """Grade every exercise, then run the milestones' `jobs`, in the working directory `cwd`."""
    response = _run_worker(Path(path), jobs, cwd, [])
    outcomes = {name: Outcome(*fields) for name, fields in response.get("outcomes", {}).items()}
    load_error = response["load_error"]
    exercises = {name: outcomes.get(name, Outcome("failed", load_error)) for name in EXERCISES}
    return Grades(exercises, outcomes, load_error, response.get("prints", []))


def is_readable_file(path: str | Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.R_OK)


def _run_worker(path: Path, jobs: Sequence[Any], cwd: str | None, hung_lines: list[int]) -> Any:
    """Return the worker's JSON response. It skips each statement that spans one of `hung_lines`."""
    if not is_readable_file(path):
        return {"load_error": "The file cannot be read."}
    with TemporaryDirectory() as directory:
        response_path = Path(directory, "response.json")
        arguments = map(str, [IMPORT_ROOT, path.resolve(), response_path])
        process = subprocess.run(
            [sys.executable, "-B", "-c", WORKER_SCRIPT, *arguments],
            cwd=cwd,
            input=json.dumps([jobs, hung_lines]).encode(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        if response_path.exists():
            return json.loads(response_path.read_bytes())
    # Code that ignored its timeout ended the process with a traceback. Retry without that code.
    match = re.search(rf'"{WORKBOOK_FILENAME}", line (\d+) in'.encode(), process.stderr)
    if match and int(match[1]) not in hung_lines:
        return _run_worker(path, jobs, cwd, [*hung_lines, int(match[1])])
    return {"load_error": "Your code terminated the grader, or could not be interrupted."}
