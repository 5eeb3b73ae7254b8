"""Explain a slow milestone. The cause is nearly always a loop-invariant call inside a loop."""

from __future__ import annotations

import builtins
import sys
import threading
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from dslr.course.grader.execution import (
    WORKBOOK_FILENAME,
    Function,
    Namespace,
    enforce_timeout,
    is_student_function,
)
from dslr.course.grader.exercises import EXERCISES, InputGenerator

INPUT_SIZE = 9  # of the input on which calls are counted
MIN_REPEAT_COUNT = 5  # identical calls from one caller, before they are reported
LINEAR_TIME_BUILTINS = ("sum", "sorted", "min", "max")
SAMPLING_INTERVAL_SECONDS = 0.05
MIN_TIME_FRACTION = 0.25  # of the samples, before a function is reported

CallStack = list[str]  # the names of the running student functions, innermost first


@contextmanager
def sample_call_stacks() -> Iterator[list[CallStack]]:
    """A sampling profiler: yield a list to which a thread appends this thread's call stack."""
    stacks = []
    thread_id = threading.get_ident()
    stop_event = threading.Event()

    def collect_samples() -> None:
        while not stop_event.wait(SAMPLING_INTERVAL_SECONDS):
            frames = traceback.walk_stack(sys._current_frames()[thread_id])
            names = [
                f.f_code.co_name for f, _ in frames if f.f_code.co_filename == WORKBOOK_FILENAME
            ]
            stacks.append(list(filter(str.isidentifier, names)))  # drops <listcomp>

    sampler = threading.Thread(target=collect_samples, daemon=True)
    sampler.start()
    try:
        yield stacks
    finally:
        stop_event.set()
        sampler.join()


def explain_slowness(
    namespace: Namespace, exercise_names: list[str], stacks: list[CallStack]
) -> str:
    """Name each function that is hot in `stacks` and repeats a call, or else the hottest one."""
    repeated_calls = {}
    for name in exercise_names:
        # An error here must not replace the milestone's own outcome.
        with suppress(Exception, KeyboardInterrupt), enforce_timeout(2):
            repeated_calls.update(_find_repeated_calls(name, namespace))
    sentences = [
        f"{caller} repeats work: it calls {callee} many times with the same arguments. Make each "
        "such call once, and store the result."
        + (f" {EXERCISES[caller].hint}" if caller in EXERCISES else "")
        for caller, callee in reversed(repeated_calls.items())  # a later one multiplies the earlier
        if sum(caller in stack for stack in stacks) >= MIN_TIME_FRACTION * len(stacks)
    ]
    innermost = [stack[0] for stack in stacks if stack]
    if sentences or not innermost:
        return " ".join(sentences)
    return (
        f"It spent the most time in {max(innermost, key=innermost.count)}. Does a loop there, or "
        "one that calls it, repeat work that could be done once?"
    )


def _find_repeated_calls(exercise_name: str, namespace: Namespace) -> dict[str, str]:
    """Trace one exercise on a small input, and return {caller: the function that it repeats}."""
    repeated_calls: dict[str, str] = {}
    stack: list[tuple[str, Counter[str]]] = [("", Counter())]  # each caller, with its calls so far

    def wrap_function(name: str, function: Function) -> Function:
        def record_call(*args: Any, **kwargs: Any) -> Any:
            caller, call_counts = stack[-1]
            if any(isinstance(argument, list) for argument in args):  # scalar calls are cheap
                call = f"{name}{args}{kwargs}"
                call_counts[call] += 1
                if call_counts[call] == MIN_REPEAT_COUNT:
                    repeated_calls.setdefault(caller, name)
            if not is_student_function(function):  # in sum(f(x) for x in xs), sum does not call f
                return function(*args, **kwargs)
            stack.append((name, Counter()))
            try:
                return function(*args, **kwargs)
            finally:
                stack.pop()

        return record_call

    originals = dict(namespace)
    for name in LINEAR_TIME_BUILTINS:
        namespace.setdefault(name, wrap_function(name, getattr(builtins, name)))
    for name, value in originals.items():
        if is_student_function(value):
            namespace[name] = wrap_function(name, value)
    try:
        draw_arguments = EXERCISES[exercise_name].draw_arguments
        namespace[exercise_name](*draw_arguments(InputGenerator(exercise_name), INPUT_SIZE))
    finally:
        namespace.clear()
        namespace.update(originals)
    return repeated_calls
