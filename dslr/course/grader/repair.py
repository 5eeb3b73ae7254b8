"""Automated program repair: find one small mutation that makes a function pass its tests.

A mutation is reported only after the mutant has run and passed, so the advice is known to work.
"""

from __future__ import annotations

import ast
import inspect
import math
import sys
import warnings
from contextlib import suppress
from functools import partial
from importlib.util import decode_source
from time import monotonic
from types import FrameType
from typing import Any

from dslr.course.grader.execution import Function, Namespace
from dslr.course.grader.mutations import apply_replacements, generate_mutations

SEARCH_TIMEOUT_SECONDS = 1
MAX_TRACE_EVENTS = 5000  # about one per line run by a call: a mutant may loop forever
MUTANT_FILENAME = "<mutant>"


def parse_function(function: Function, source: bytes) -> ast.FunctionDef | None:
    """Parse `function` without its docstring. The rest of `source` may have syntax errors."""
    if not inspect.isfunction(function):
        return None
    line_offset = function.__code__.co_firstlineno - 1
    lines = [f"{line}\n" for line in decode_source(source).split("\n")[line_offset:]]
    if not lines or not lines[0].startswith(f"def {function.__name__}"):
        return None
    tree = ast.parse("\n" * line_offset + "".join(inspect.getblock(lines))).body[0]
    assert isinstance(tree, ast.FunctionDef)
    if ast.get_docstring(tree) is not None:
        del tree.body[0]
    return tree


def find_repair(
    tree: ast.FunctionDef,
    namespace: Namespace,
    passes_required: Function,
    passes_edge_cases: Function,
) -> str:
    """Describe the first mutant of `tree` to pass both predicates, or else `passes_required` alone.

    `namespace` holds the function's global variables. Returns "" if no mutant passes in time.
    """
    partial_repair = ""
    deadline = monotonic() + SEARCH_TIMEOUT_SECONDS
    # A mutant is not the student's code, so it must not print or open a file.
    namespace = {"math": math, **namespace, "print": lambda *_, **__: None, "open": None}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for description, replacements in generate_mutations(tree):
            if monotonic() > deadline:
                break
            with suppress(SyntaxError, NotImplementedError):
                code = ast.unparse(apply_replacements(tree, replacements))
                exec(compile(code, MUTANT_FILENAME, "exec"), namespace)
                mutant = partial(_call_with_step_limit, namespace[tree.name])
                if passes_required(mutant):
                    if passes_edge_cases(mutant):
                        return description
                    partial_repair = partial_repair or description
    return partial_repair


def _call_with_step_limit(mutant: Function, *arguments: object) -> Any:
    """Call `mutant`, and raise TimeoutError in it after MAX_TRACE_EVENTS."""
    event_count = 0

    def count_event(frame: FrameType, *_: object) -> Any:
        nonlocal event_count
        event_count += 1
        if event_count > MAX_TRACE_EVENTS:
            raise TimeoutError
        return count_event if frame.f_code.co_filename == MUTANT_FILENAME else None

    previous_tracer = sys.gettrace()
    sys.settrace(count_event)
    try:
        return mutant(*arguments)
    finally:
        sys.settrace(previous_tracer)
