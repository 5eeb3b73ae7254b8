"""Patterns in a function's incorrect results or in its code, for any exercise.

Each `detect_` function returns a sentence that holds for every input tested, or "".
"""

from __future__ import annotations

import ast
import inspect
import math
from collections import Counter
from collections.abc import Iterator
from numbers import Real
from typing import Any

from dslr.course.grader.calculations import format_value
from dslr.course.grader.execution import CallResult, Function, is_close

SUPERMAJORITY = 2 / 3
MIN_SAMPLE_COUNT = 3  # of passing and of failing inputs, before their difference is reported

# What the student's code may have applied to each expected number
TRANSFORMATIONS: dict[str, Function] = {
    "That is a percentage. Return the fraction, without multiplying by 100.": lambda x: 100 * x,
    "The sign is flipped: every number is the negative of the expected one.": lambda x: -x,
    "Every number is 1 minus the expected one.": lambda x: 1 - x,
}
# The minimum and the maximum possible result, by exercise
RESULT_RANGES = {
    **dict.fromkeys(["std", "log_loss", "cost", "compute_mse"], (0, math.inf)),
    **dict.fromkeys(["sigmoid", "softmax", "precision", "recall"], (0, 1)),
    "correlation": (-1, 1),
}
# If the reference solution calls one of these, a correct function almost certainly does too.
ESSENTIAL_CALLS = ["std", "log_loss", "sigmoid", "gradient", "step", "descend", "log", "exp"]


def describe_shape_mismatch(value: Any, expected: Any) -> str:
    """A noun phrase for a wrong type, length or set of keys, at any depth. "" if there is none."""
    if _describe_type(value) != _describe_type(expected):
        return f"{_describe_type(value)} instead of {_describe_type(expected)}"
    if isinstance(expected, dict):
        if value.keys() != expected.keys():
            return f"the keys {format_value(list(value))} instead of {list(expected)}"
        for key in expected:
            if mismatch := describe_shape_mismatch(value[key], expected[key]):
                return f"a dictionary that contains {mismatch}"
    if isinstance(expected, (list, tuple)):
        for mismatch in filter(None, map(describe_shape_mismatch, value, expected)):
            return f"a list that contains {mismatch}"
        if len(value) != len(expected):
            return f"a list of length {len(value)} instead of {len(expected)}"
    return ""


def _have_expected_shapes(results: list[CallResult]) -> bool:
    """False too if a call raised an exception, since its value is then None."""
    return not any(describe_shape_mismatch(result.value, result.expected) for result in results)


def detect_transformation(results: list[CallResult]) -> str:
    """Every number is the expected one after rounding, or after one of TRANSFORMATIONS."""
    pairs = [pair for r in results for pair in zip(_flatten(r.value), _flatten(r.expected))]
    if not pairs or not _have_expected_shapes(results):
        return ""
    for diagnosis, transform in TRANSFORMATIONS.items():
        if all(is_close(actual, transform(expected)) for actual, expected in pairs):
            return diagnosis
    for digits in range(12):
        if all(actual == round(expected, digits) for actual, expected in pairs):
            return "The result is rounded. Return every digit, since later arithmetic needs them."
    return ""


def detect_scale_factor(results: list[CallResult], first_parameter: str) -> str:
    """Each value is a multiple of the expected one: by a constant, or by an argument's length."""
    if not _have_expected_shapes(results):
        return ""
    ratios = []
    lengths = []
    for result in results:
        actual, expected = _flatten(result.value), _flatten(result.expected)
        if expected_norm := sum(map(abs, expected)):
            ratio = sum(map(abs, actual)) / expected_norm
            if not ratio or not is_close(actual, [ratio * x for x in expected]):
                return ""
            ratios.append(ratio)
            lengths.append(len(result.arguments[0]) if isinstance(result.arguments[0], list) else 0)
    if is_close(ratios, [1] * len(ratios), 1e-3):
        return ""
    if is_close(ratios, ratios[:1] * len(ratios)):
        return f"Every number is {format_value(ratios[0])} times the expected one."
    for offset, code in enumerate([f"len({first_parameter})", f"len({first_parameter}) - 1"]):
        factors = [length - offset for length in lengths]
        if is_close(ratios, factors):
            return f"The result is too large by a factor of `{code}`. Divide by that."
        if is_close([1 / ratio for ratio in ratios], factors):
            return f"The result is too small by a factor of `{code}`: one division too many."
    if isinstance(results[0].expected, list):
        return "The numbers are proportional to the expected ones, but the scale is wrong."
    return ""


def detect_missing_term(results: list[CallResult], parameters: list[str]) -> str:
    """Adding one argument to each returned list, element by element, gives the expected list."""
    if isinstance(results[0].expected, list) and _have_expected_shapes(results):
        for index, name in enumerate(parameters):
            if all(_lacks_term(result, result.arguments[index]) for result in results):
                return f"`{name}` is missing from the result: add it, element by element."
    return ""


def _lacks_term(result: CallResult, term: Any) -> bool:
    total = [x + y for x, y in zip(_flatten(result.value), _flatten(term))]
    return not describe_shape_mismatch(term, result.expected) and is_close(total, result.expected)


def detect_first_element_pattern(results: list[CallResult]) -> str:
    """The first element of the list is always correct, or is the only incorrect one."""
    if isinstance(results[0].expected, (list, tuple)) and _have_expected_shapes(results):
        if all(is_close(result.value[0], result.expected[0]) for result in results):
            return "The first element is always correct, so look at what differs for the others."
        if all(is_close(result.value[1:], result.expected[1:]) for result in results):
            return "Only the first element is ever wrong."
    return ""


def detect_out_of_range(exercise_name: str, value: Any) -> str:
    minimum, maximum = RESULT_RANGES.get(exercise_name, (-math.inf, math.inf))
    if any(x < minimum for x in _flatten(value)):
        return f"`{exercise_name}` can never be below {minimum}, but your result is."
    if any(x > maximum for x in _flatten(value)):
        return f"`{exercise_name}` can never be above {maximum}, but your result is."
    return ""


def detect_failing_condition(
    results: list[CallResult], passed: list[bool], parameters: list[str]
) -> str:
    """A condition that every failing input meets, and that few passing inputs do."""
    conditions = [set(_list_conditions(parameters, result)) for result in results]
    failing = [met for met, is_correct in zip(conditions, passed) if not is_correct]
    counts = Counter(condition for met in conditions for condition in met)
    rarest = min(sorted(set.intersection(*failing)), key=counts.__getitem__, default="")
    if not rarest or min(len(failing), len(results) - counts[rarest]) < MIN_SAMPLE_COUNT:
        return ""
    if len(failing) < SUPERMAJORITY * counts[rarest]:
        return ""
    return f"Of the inputs tested, it fails only when {rarest}."


def _list_conditions(parameters: list[str], result: CallResult) -> Iterator[str]:
    for name, value in zip(parameters, result.arguments):
        if isinstance(value, (int, float)):
            yield f"`{name}` is {format_value(value)}"
            yield f"`{name}` is {'below 0' if value < 0 else '0 or more'}"
        if isinstance(value, list):
            for length in range(1, len(value)):
                yield f"`{name}` has a length over {length}"
            if None in value:
                yield f"`{name}` has a missing value"
            if 0 in value:
                yield f"`{name}` includes a 0"
            if any(isinstance(x, Real) and x < 0 for x in value):
                yield f"`{name}` includes a negative number"
            if any(value.count(x) > 1 for x in value):
                yield f"`{name}` includes duplicates"
            if value and isinstance(value[0], list) and len(value[0]) > 2:
                yield "a row has more than two elements"


def detect_missing_call(tree: ast.FunctionDef, solution: Function) -> str:
    """One of ESSENTIAL_CALLS that `solution` makes and the student's `tree` does not."""
    student_calls = _list_called_names(tree)
    if any(isinstance(node, ast.Pow) for node in ast.walk(tree)):
        student_calls.add("exp")  # `math.e ** z` is as good
    missing = _list_called_names(ast.parse(inspect.getsource(solution))) - student_calls
    for name in ESSENTIAL_CALLS:
        if name in missing:
            qualified_name = f"math.{name}" if hasattr(math, name) else name
            return (
                f"The reference solution calls `{qualified_name}`, and your code does not. "
                "Does it compute that in another way?"
            )
    return ""


def _list_called_names(tree: ast.AST) -> set[str]:
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    return {ast.unparse(call.func).removeprefix("math.") for call in calls}


def detect_unused_parameter(tree: ast.FunctionDef) -> str:
    """Every exercise needs all of its parameters, except any that the student gave a default."""
    used_names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for parameter in tree.args.args[: len(tree.args.args) - len(tree.args.defaults)]:
        if parameter.arg not in used_names:
            return f"Your code never uses `{parameter.arg}`, but the result depends on it."
    return ""


def detect_shadowing(tree: ast.FunctionDef) -> str:
    """A loop that rebinds a parameter, as its loop variable or by an assignment in its body."""
    parameters = {parameter.arg for parameter in tree.args.args}
    for loop in ast.walk(tree):
        if isinstance(loop, (ast.For, ast.comprehension)):
            for node in ast.walk(loop.target):
                if isinstance(node, ast.Name) and node.id in parameters:
                    return (
                        f"Line {node.lineno}: the loop variable `{node.id}` shadows the parameter "
                        "of that name, so the loop cannot use the argument."
                    )
        for node in loop.body if isinstance(loop, ast.For) else []:
            if (
                isinstance(node, ast.Assign)
                and (name := ast.unparse(node.targets[0])) in parameters
            ):
                return (
                    f"Line {node.lineno}: the loop overwrites the parameter `{name}`, so the next "
                    "iteration no longer has the original argument."
                )
    return ""


def _flatten(value: Any) -> list[Any]:
    """Every number in a nested value, with a dictionary's in key order."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=str)]
    if isinstance(value, (list, tuple)):
        return [number for item in value for number in _flatten(item)]
    return [value] if isinstance(value, Real) else []


def _describe_type(value: Any) -> str:
    if isinstance(value, Real):
        return "a number"
    if isinstance(value, (list, tuple)):
        return "a list"
    names = {str: "a string", dict: "a dictionary", type(None): "None", complex: "a complex number"}
    return names.get(type(value), f"a {type(value).__name__}")
