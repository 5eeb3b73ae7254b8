"""Run a milestone's starter on the student's functions, in the grader's subprocess."""

from __future__ import annotations

import json
import random
import time
from collections.abc import Iterable
from typing import Any, NamedTuple

from dslr.course.grader.execution import Namespace, Outcome, enforce_timeout, format_error
from dslr.course.milestones.catalog import STARTERS, load_records
from dslr.course.milestones.profiler import explain_slowness, sample_call_stacks

JOB_TIMEOUT_SECONDS = 20  # a milestone takes about 1 second with the reference solutions
SLOW_FRACTION = 0.15  # of the timeout, from which a passing job is profiled too

Call = tuple[str, list[Any]]  # the name of a starter's function, and its arguments


class Job(NamedTuple):
    name: str  # a key of STARTERS
    calls: list[Call] | None = None  # None calls the entry point with the milestone's data files
    timeout_seconds: float = JOB_TIMEOUT_SECONDS


def list_blockers(names: Iterable[str], unsolved: dict[str, list[str]]) -> list[str]:
    """The functions to write or fix, in lesson order, before the exercises `names` can run.

    `unsolved` maps each exercise that did not pass to its own blockers.
    """
    blockers = {blocker for name in names for blocker in unsolved.get(name, [])}
    return [name for name in unsolved if name in blockers]


def run_job(job: Job, namespace: Namespace, unsolved: dict[str, list[str]]) -> Outcome:
    """Run `job` on the workbook's `namespace`, unless it calls one of the `unsolved` exercises."""
    required = STARTERS[job.name].required_exercises
    if blockers := list_blockers(required, unsolved):
        return Outcome("todo", f"It is waiting for {', '.join(blockers)}.")
    start = time.process_time()  # CPU time, so that a busy computer does not count as slow code
    try:
        with sample_call_stacks() as stacks, enforce_timeout(job.timeout_seconds):
            return_values = _execute_calls(job, {name: namespace[name] for name in required})
    except KeyboardInterrupt:
        cause = explain_slowness(namespace, required, stacks)
        return Outcome("failed", f"It timed out after {job.timeout_seconds:.0f} seconds. {cause}")
    except BaseException as error:
        return Outcome("failed", f"Your code raised an exception: {format_error(error)}")
    seconds = time.process_time() - start
    message = ""
    if seconds >= SLOW_FRACTION * job.timeout_seconds:
        message = f"It took {seconds:.0f} seconds. {explain_slowness(namespace, required, stacks)}"
    return Outcome("passed", message, return_values)


def _execute_calls(job: Job, student_functions: Namespace) -> Any:
    """Execute the source that --starter prints, with only `student_functions` in scope."""
    milestone = STARTERS[job.name]
    namespace = {"__name__": "starter", **student_functions}
    exec(compile(milestone.executed_source, "starter", "exec"), namespace)
    calls = job.calls or [(milestone.entry_point, list(map(load_records, milestone.data_files)))]
    random.seed(0)
    return_values = [namespace[name](*arguments) for name, arguments in calls]
    try:
        return json.loads(json.dumps(return_values, default=float, allow_nan=False))
    except ValueError:
        raise ArithmeticError("a result is infinite or NaN") from None
