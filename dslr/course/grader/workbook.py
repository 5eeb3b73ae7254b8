"""Generate the student's workbook from the reference solutions, so the two cannot diverge."""

from __future__ import annotations

import ast
import inspect
import random
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from textwrap import fill, indent

from dslr.course.grader.calculations import format_call, format_value
from dslr.course.grader.exercises import EXERCISES, Exercise, find_lesson_file
from dslr.errors import DslrError
from dslr.files import check_outputs, replace_file

WORKBOOK_HEADER = '''\
"""Your workbook. Write each function's body, save, and run `dslr practice` again.

Work from the top down, and call your earlier functions in the later ones. Each function must
`return` its result, and must not modify the lists that it receives as arguments.
"""

import math
import random
'''
STUB_BODY = "    raise NotImplementedError  # replace this line with your code\n"
# Every release has the exercises before this lesson. Later stubs are ASCII, to suit any encoding.
FIRST_APPENDED_LESSON = 14


def generate_workbook() -> str:
    return WORKBOOK_HEADER + _format_stubs(EXERCISES)


def upgrade_workbook(path: str) -> str:
    """Append the stubs that an earlier release's workbook lacks. Return a notice, or "" if none.

    A name that occurs anywhere in the file gets no stub, which would replace the student's own.
    """
    source = Path(path).read_bytes()
    names = [
        name
        for name, exercise in EXERCISES.items()
        if exercise.lesson >= FIRST_APPENDED_LESSON and name.encode() not in source
    ]
    if not names:
        return ""
    newline = "\r\n" if b"\r\n" in source else "\n"
    try:
        ast.parse(source)  # an unclosed string, or UTF-16, would corrupt the appended text
        check_outputs([path])
        replace_file(
            Path(path).resolve(), source + _format_stubs(names).replace("\n", newline).encode()
        )
    except (SyntaxError, ValueError, OSError, DslrError) as error:
        return f"{path} cannot gain the new exercises yet: {error}"
    return f"Added {', '.join(names)} at the end of {path}. Reload it in your editor."


def _format_stubs(names: Iterable[str]) -> str:
    """The stubs of the exercises `names`, under their lessons' headings, after two blank lines."""
    sections = [""]
    for lesson, exercises in groupby(map(EXERCISES.__getitem__, names), lambda each: each.lesson):
        sections.append(f"# Lesson {lesson}: {find_lesson_file(lesson).name}\n")
        for exercise in exercises:
            sections.append(_format_header(exercise, _format_example(exercise)) + STUB_BODY)
    return "\n\n".join(sections)


def format_solution(exercise: Exercise) -> str:
    """The reference solution's source, without type annotations, which the workbook omits."""
    _, _, body = inspect.getsource(exercise.solution).rpartition('"""\n')  # after the docstring
    return _format_header(exercise) + body


def _format_header(exercise: Exercise, example: str = "") -> str:
    """The `def` line and the docstring, which ends with `example`."""
    text = f"{inspect.getdoc(exercise.solution)}{example}"
    docstring = f'"""{text}\n"""' if "\n" in text else f'"""{text}"""'
    return f"def {exercise.name}({', '.join(exercise.parameters)}):\n{indent(docstring, '    ')}\n"


def _format_example(exercise: Exercise) -> str:
    random_state = random.getstate()
    random.seed(0)  # so that every workbook is identical
    value = format_value(exercise.solution(*exercise.example))
    random.setstate(random_state)
    call = format_call(exercise.name, exercise.example)
    calculation = fill(f"Calculation: {exercise.explain_calculation(exercise.example)}.", 90)
    return f"\n\nExample: {call} returns {value}\n{calculation}"
