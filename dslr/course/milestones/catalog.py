"""The milestones in order, and each starter's source as text to paste into a workbook."""

from __future__ import annotations

import ast
import csv
import re
from collections.abc import Sequence
from functools import cache
from pprint import pformat
from typing import NamedTuple

from dslr.course import sorting_hat
from dslr.course.grader.exercises import EXERCISES
from dslr.data.samples import sample
from dslr.resources import read_resource

TRAINING_FILE = "invented_students.csv"
TEST_FILE = "invented_new_students.csv"
TEST_LABELS_FILE = "truth"  # never written to disk


class Milestone(NamedTuple):
    name: str  # also the name of its module in starters/
    entry_point: str  # the starter's main function
    data_files: Sequence[str] = ()  # the invented tables that are its arguments
    helper_modules: Sequence[str] = ()  # of starters/, printed with it
    chart_modules: Sequence[str] = ()  # of starters/, run for its chart but not printed

    @property
    def printed_source(self) -> str:
        return _bundle_modules(*self.helper_modules, self.name)

    @property
    def executed_source(self) -> str:
        return _bundle_modules(*self.helper_modules, *self.chart_modules, self.name)

    @property
    def required_exercises(self) -> list[str]:
        """The workbook's functions that the starter calls, in lesson order."""
        nodes = ast.walk(ast.parse(self.executed_source))
        used_names = {node.id for node in nodes if isinstance(node, ast.Name)}
        return [name for name in EXERCISES if name in used_names]


MILESTONES = [
    Milestone("describe", "describe_courses", [TEST_FILE], ["tables"]),
    Milestone(
        "houses", "sort_students", [TRAINING_FILE, TEST_FILE], ["tables", "students", "history"]
    ),
    Milestone("race", "run_race", [TRAINING_FILE], ["tables", "students"]),
    Milestone("penalty", "choose_penalty"),
    Milestone("ring", "train_on_ring"),
]
PROJECT = Milestone("project", "train_and_predict", [TRAINING_FILE], ["tables"], ["history"])
STARTERS = {milestone.name: milestone for milestone in [*MILESTONES, PROJECT]}


@cache
def generate_data_files() -> dict[str, str]:
    """The CSV text of each invented table, by file name."""
    return dict(zip((TRAINING_FILE, TEST_FILE, TEST_LABELS_FILE), sample("hogwarts").values()))


def load_records(file_name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(generate_data_files()[file_name].splitlines()))


@cache
def _bundle_modules(*module_names: str) -> str:
    """Join starter modules into one program without dslr imports, titled after the last one."""
    imports = set()
    definitions = []
    for name in module_names:
        source = read_resource(f"course/milestones/starters/{name}.py")
        module = ast.parse(source)
        title = f"# Starter: {name}. {ast.get_docstring(module)}"
        for node in module.body[1:]:
            code = "\n".join(source.splitlines()[node.lineno - 1 : node.end_lineno])
            if not isinstance(node, (ast.Import, ast.ImportFrom)):
                definitions.append(_strip_annotations(node, code))
            elif code.startswith("from dslr"):
                definitions += [_format_constant(alias.name) for alias in node.names]
            elif not re.match("from (__future__|typing) ", code):
                imports.add(code)
    header = "\n".join(sorted(imports, key=lambda line: (line.startswith("from"), line)))
    return "\n\n\n".join([f"{title}\n\n{header}", *filter(None, definitions)]) + "\n"


def _format_constant(name: str) -> str:
    """The assignment of a constant of sorting_hat, or "" if `name` is not a constant."""
    if not name.isupper():
        return ""
    value = pformat(getattr(sorting_hat, name), width=88, compact=True)
    return f"{name} = " + value.replace("\n", "\n" + " " * len(f"{name} = "))


def _strip_annotations(node: ast.stmt, code: str) -> str:
    """Remove a function's type annotations, or a whole type alias: the workbook has neither."""
    if isinstance(node, ast.FunctionDef):
        parameters = ", ".join(parameter.arg for parameter in node.args.args)
        _, _, body = code.partition(":\n")
        return f"def {node.name}({parameters}):\n{body}"
    is_type_alias = re.match("[A-Z][a-z]+ = ", code)
    return "" if is_type_alias else code
