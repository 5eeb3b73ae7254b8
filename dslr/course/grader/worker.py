"""Grade a workbook. `runner` starts this module in a subprocess, and reads its JSON response."""

from __future__ import annotations

import builtins
import json
import os
import sys
import time
from collections.abc import Collection, Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path
from textwrap import shorten
from types import ModuleType
from typing import Any

from dslr.course.grader.diagnosis import diagnose_function
from dslr.course.grader.execution import (
    UNWRITTEN_MESSAGE,
    WORKBOOK_FILENAME,
    Arguments,
    Function,
    Outcome,
    RejectedCodeError,
    enforce_timeout,
    format_error,
    materialize,
)
from dslr.course.grader.exercises import EXERCISES
from dslr.course.grader.loader import RejectedFunction, load_workbook
from dslr.course.milestones.jobs import Job, list_blockers, run_job

EXERCISE_TIMEOUT_SECONDS = 2


class Grader:
    def __init__(self, source: bytes, path: str = WORKBOOK_FILENAME) -> None:
        self.source = source
        self.module = ModuleType("workbook")
        self.namespace = vars(self.module)
        self.namespace.update(__file__=path, print=self._record_print)
        self.prints: dict[int, str] = {}  # the first output of each line number
        # Each exercise so far that did not pass, with the functions to write or fix before it can
        self.unsolved: dict[str, list[str]] = {}
        self.incorrect: set[str] = set()  # those of them that failed, and are not just waiting
        self.unrunnable: set[str] = set()  # those of them that were rejected or timed out
        self.called_solutions: set[str] = set()  # those of them that the current exercise calls

    def grade(self, jobs: Sequence[Any] = (), hung_lines: Collection[int] = ()) -> dict[str, Any]:
        """Return the response for `runner`. Each of `jobs` holds the fields of a `Job`."""
        try:
            errors = load_workbook(self.source, self.module, hung_lines)
        except RejectedCodeError as error:
            return {"load_error": str(error)}
        outcomes = {name: self._grade_exercise(name) for name in EXERCISES}
        for job in map(Job._make, jobs):
            outcomes[job.name] = run_job(job, self.namespace, self.unsolved)
        return {
            "outcomes": outcomes,
            "load_error": "\n".join(f"Skipped, as it did not run: {error}" for error in errors[:3]),
            "prints": sorted(self.prints.items()),
        }

    def _grade_exercise(self, name: str) -> Outcome:
        """Test with reference solutions in place of the unsolved exercises, then without them.

        An unrunnable function stays replaced in both tests, so it fails only its own exercise.
        """
        originals = {other: self.namespace.get(other, _raise_unwritten) for other in self.unsolved}
        self.called_solutions.clear()
        self.namespace.update({other: partial(self._call_solution, other) for other in originals})
        outcome = self._test_exercise(name, self.source)
        runnable = [other for other in originals if other not in self.unrunnable]
        self.namespace.update({other: originals[other] for other in runnable})
        blockers = list_blockers(self.called_solutions.intersection(runnable), self.unsolved)
        if outcome.status != "passed":
            self.unsolved[name] = [name]
        elif blockers and self._test_exercise(name).status != "passed":
            self.unsolved[name] = blockers
            outcome = self._explain_blockers(blockers)
        self.namespace.update(originals)
        if outcome.status == "failed":
            self.incorrect.add(name)
        return outcome

    def _explain_blockers(self, blockers: list[str]) -> Outcome:
        """The outcome of a correct function that depends on the unsolved `blockers`."""
        if names := " and ".join(filter(self.incorrect.__contains__, blockers)):
            return Outcome("failed", f"It fails only because of {names}. Fix that first.")
        return Outcome(
            "todo",
            f"Your code is correct, but it needs {' and '.join(blockers)}, which you have not "
            f"written yet. Write that first, with --exercise {blockers[0]}.",
        )

    def _test_exercise(self, name: str, source: bytes = b"") -> Outcome:
        function = self.namespace.get(name, _raise_unwritten)
        if isinstance(function, RejectedFunction):
            self.unrunnable.add(name)
            return Outcome("failed", function.reason)
        try:
            with enforce_timeout(EXERCISE_TIMEOUT_SECONDS):
                if diagnosis := diagnose_function(EXERCISES[name], function, source):
                    return Outcome("failed", diagnosis)
                self.namespace[name] = _wrap_to_return_lists(function, EXERCISES[name].example)
        except NotImplementedError:
            return Outcome("todo", UNWRITTEN_MESSAGE)
        except BaseException as error:
            self.unrunnable.add(name)
            return Outcome("failed", f"Your code did not finish: {format_error(error)}")
        return Outcome("passed", "")

    def _call_solution(self, name: str, /, *args: object, **kwargs: object) -> Any:
        self.called_solutions.add(name)
        return EXERCISES[name].solution(*args, **kwargs)

    def _record_print(self, *values: object, **_: object) -> None:
        """Replaces `print`. A function is called dozens of times: keep each line's first output."""
        line_number = sys._getframe(1).f_lineno
        if line_number not in self.prints:
            self.prints[line_number] = shorten(" ".join(map(str, values))[:1000], 200)


def _raise_unwritten(*_: object) -> None:
    raise NotImplementedError


def _wrap_to_return_lists(function: Function, example: Arguments) -> Function:
    """The tests accept a set or a generator as a list, so later callers must get a list too."""
    value = function(*deepcopy(example))
    if value == materialize(value):
        return function
    return lambda *args, **kwargs: materialize(function(*args, **kwargs))


def main(workbook_path: str, response_path: str) -> None:
    """Standard input holds the arguments of `Grader.grade`, as one line of JSON."""
    request = json.loads(input())
    sys.path.append(os.path.dirname(workbook_path))  # for the student's own modules
    sys.argv = [workbook_path]
    builtins.input = RejectedFunction(  # type: ignore[assignment]
        "`input` waits for the keyboard, but a function receives its values as arguments."
    )
    time.sleep = RejectedFunction(  # type: ignore[assignment]
        "`sleep` would delay each of the grader's many calls. Remove it."
    )
    response = Grader(Path(workbook_path).read_bytes(), workbook_path).grade(*request)
    Path(response_path).write_text(json.dumps(response), encoding="utf-8")
    os._exit(0)  # without joining any thread that the workbook started
