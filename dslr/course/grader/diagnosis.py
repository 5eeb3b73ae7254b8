"""Test one student function against its exercise, and explain the first failure."""

from __future__ import annotations

import ast
import traceback
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from functools import partial
from itertools import takewhile
from textwrap import shorten

from dslr.course.grader import symptoms
from dslr.course.grader.calculations import format_call, format_value
from dslr.course.grader.edge_cases import EDGE_CASES
from dslr.course.grader.execution import (
    TOLERANCE,
    CallResult,
    Function,
    call_function,
    format_error,
    get_error_hint,
    is_close,
)
from dslr.course.grader.exercises import EXERCISES, Exercise
from dslr.course.grader.mistakes import ALTERNATIVE_SOLUTIONS, MISTAKES
from dslr.course.grader.repair import find_repair, parse_function
from dslr.course.grader.validators import to_partition

FALLBACK_DIAGNOSIS = "That is not the answer."
LOOSE_TOLERANCE = 1e-5  # a relative error that six significant digits may not show
# Later exercises index and measure these return values, so a generator or a set will not do.
REQUIRED_RETURN_TYPES = {"gradient": (list,), "step": (list, tuple), "descend": (list, tuple)}


def diagnose_function(exercise: Exercise, function: Function, source: bytes = b"") -> str:
    """Explain what is wrong with `function`, on the smallest failing input. "" if it passes.

    Given the workbook's `source`, the diagnosis can also name the line to change.
    """
    try:
        submission = Submission(exercise, function, source)
    except NotImplementedError as error:
        if diagnosis := _check_leftover_raise(error, parse_function(function, source)):
            return diagnosis
        raise
    if submission.failures and not submission.has_only_propagated_error():
        return submission.format_failure()
    return (
        _check_arguments_unchanged(exercise, submission.results)
        or _check_shuffling(exercise, function)
        or _check_return_type(exercise, function)
    )


class Submission:
    """A function's results on an exercise's regular (seeded) inputs, then on its edge cases."""

    def __init__(self, exercise: Exercise, function: Function, source: bytes = b"") -> None:
        self.exercise = exercise
        self.function = function
        self.source = source
        self.regular_results = [call_function(function, x) for x in exercise.generate_inputs()]
        self.edge_results = []
        for description, inputs in EDGE_CASES.get(exercise.name, {}).items():
            for arguments in inputs:
                self.edge_results.append(call_function(function, arguments))
                self.edge_results[-1].edge_case = description
        self.results = self.regular_results + self.edge_results
        alternative = ALTERNATIVE_SOLUTIONS.get(exercise.name)
        solution = alternative if alternative and self._matches(alternative) else exercise.solution
        for result in self.results:
            result.expected = call_function(solution, result.arguments).value
        self.failures = [result for result in self.results if not _is_correct(exercise, result)]

    def has_only_propagated_error(self) -> bool:
        """Whether it fails only by amplifying a rounding error that an earlier exercise allowed."""
        if not self._is_nearly_correct(self.results):
            return False
        namespace = getattr(self.function, "__globals__", {})
        originals = dict(namespace)
        earlier = takewhile(lambda name: name != self.exercise.name, EXERCISES)
        namespace.update({name: EXERCISES[name].solution for name in earlier if name in namespace})
        try:
            return not Submission(self.exercise, self.function).failures
        finally:
            namespace.update(originals)

    def format_failure(self) -> str:
        """The diagnosis, then one failing call with its expected value and the calculation."""
        failure = self.failures[0]
        cause = next(filter(None, self._find_causes(failure)), "")
        pass_count = len(self.results) - len(self.failures)
        if not cause and pass_count >= symptoms.SUPERMAJORITY * len(self.results):
            # A rare failure is clearer on an input that was designed to expose it.
            failure = next((result for result in self.failures if result.edge_case), failure)
        is_near_miss = is_close(failure.value, failure.expected, LOOSE_TOLERANCE)
        sentences = []
        if failure.edge_case and not is_near_miss:
            sentences.append(f"It is correct on most inputs, but not when {failure.edge_case}")
        if self.exercise.validator and failure.value is not None:
            sentences.append(self.exercise.validator(failure.value, *failure.arguments))
        if not sentences and not cause:
            cause = next(filter(None, self._find_symptoms(failure)), FALLBACK_DIAGNOSIS)
        digits = 15 if is_near_miss else 6
        actual = (
            format_error(failure.error) if failure.error else format_value(failure.value, digits)
        )
        return (
            f"{' '.join([*sentences, cause]).strip()}\n"
            f"  input        {format_call(self.exercise.name, failure.arguments)}\n"
            f"  actual       {shorten(actual, 400)}\n"
            f"  expected     {format_value(failure.expected, digits)}\n"
            f"  calculation  {self.exercise.explain_calculation(failure.arguments)}"
        )

    def _matches(self, other_function: Function) -> bool:
        """Whether `other_function` returns or raises the same on every regular input."""
        for result in self.regular_results:
            other = call_function(other_function, result.arguments)
            if type(result.error) is not type(other.error):
                return False
            if not is_close(result.value, other.value, LOOSE_TOLERANCE):
                return False
        return True

    def _is_nearly_correct(self, results: list[CallResult]) -> bool:
        return all(_is_correct(self.exercise, result, LOOSE_TOLERANCE) for result in results)

    def _find_causes(self, failure: CallResult) -> Iterator[str]:
        """Yield diagnoses that are confirmed by running code, or "" for a check that found none."""
        results = self.regular_results
        example_value = results[-1].expected
        if all(is_close(result.value, example_value, LOOSE_TOLERANCE) for result in results):
            yield "That is the example's result, whatever the input. Compute it from the arguments."
        if not failure.edge_case:
            for diagnosis, mistake in MISTAKES.get(self.exercise.name, {}).items():
                if self._matches(mistake):
                    yield diagnosis
            if not self.exercise.validator:
                yield symptoms.detect_transformation(results)
        if tree := parse_function(self.function, self.source):
            # A repair may fix one mistake and still fail an edge case: the next run reports that.
            required = [failure, *(self.results if failure.edge_case else results)]
            passes_required = partial(self._passes, required)
            passes_edge_cases = partial(self._passes, self.edge_results)
            with suppress(KeyboardInterrupt):  # the search timed out, not the student's code
                yield find_repair(
                    tree, self.function.__globals__, passes_required, passes_edge_cases
                )

    def _passes(self, tests: list[CallResult], mutant: Function) -> bool:
        """Whether `mutant` returns the expected value for the arguments of each of `tests`."""
        for test in tests:
            result = call_function(mutant, test.arguments)
            result.expected = test.expected
            if not _is_correct(self.exercise, result):
                return False
        return not _check_shuffling(self.exercise, mutant)

    def _find_symptoms(self, failure: CallResult) -> Iterator[str]:
        """With the cause unknown, yield observations that help to find it, or "" for none."""
        results, parameters = self.regular_results, self.exercise.parameters
        if failure.error:
            yield f"Your code raised an exception. {get_error_hint(failure.error)}"
        if failure.value is None:
            yield "On this input, your function returns None. It must `return` the result."
        if mismatch := symptoms.describe_shape_mismatch(failure.value, failure.expected):
            yield f"You return {mismatch}."
        if self._is_nearly_correct([*results, failure]):
            yield (
                "That is close, but the error is larger than floating-point rounding, and later "
                "exercises would amplify it. Do not round, and do not add a small epsilon."
            )
        tree = parse_function(self.function, self.source)
        if tree:
            yield symptoms.detect_unused_parameter(tree) or symptoms.detect_shadowing(tree)
        if all(is_close(result.value, failure.value) for result in self.results):
            yield "Your function returns the same value for every input."
        yield symptoms.detect_scale_factor(results, parameters[0])
        yield symptoms.detect_missing_term(results, parameters)
        yield symptoms.detect_first_element_pattern(results)
        yield symptoms.detect_out_of_range(self.exercise.name, failure.value)
        if not failure.edge_case:
            passed = [_is_correct(self.exercise, result) for result in results]
            yield symptoms.detect_failing_condition(results, passed, parameters)
        if tree:
            yield symptoms.detect_missing_call(tree, self.exercise.solution)


def _is_correct(exercise: Exercise, result: CallResult, tolerance: float = TOLERANCE) -> bool:
    if result.error:
        return False
    if exercise.validator:
        return not exercise.validator(result.value, *result.arguments)
    return is_close(result.value, result.expected, tolerance)


# Each check below returns a diagnosis, or "" if it passes.


def _check_leftover_raise(error: NotImplementedError, tree: ast.FunctionDef | None) -> str:
    """Detect the stub's `raise NotImplementedError` in a function that has other statements."""
    line = traceback.extract_tb(error.__traceback__)[-1].lineno
    body = tree.body if tree else []
    raises = [node for node in body if isinstance(node, ast.Raise) and node.lineno == line]
    if not raises or all(isinstance(node, (ast.Raise, ast.Pass)) for node in body):
        return ""
    diagnosis = f"Line {line}: `raise NotImplementedError` is still there, and stops the function."
    if raises[0] is body[-1]:
        return f"{diagnosis} Replace it with a `return` statement."
    return f"{diagnosis} Delete it, so that the code below it can run."


def _check_arguments_unchanged(exercise: Exercise, results: list[CallResult]) -> str:
    for result in results:
        if result.arguments_after_call != result.arguments:
            mutated_call = format_call(exercise.name, result.arguments_after_call)
            return (
                "The result is correct, but you modified an argument, which the caller still "
                "needs. Build a new list instead.\n"
                f"  input        {format_call(exercise.name, result.arguments)}\n"
                f"  afterward    {shorten(mutated_call, 400)}"
            )
    return ""


def _check_shuffling(exercise: Exercise, function: Function) -> str:
    """Two seeds must give different partitions: 60 rows do not repeat one by chance."""
    if not exercise.validator:
        return ""
    arguments = (60, exercise.example[1])
    first, second = (call_function(function, arguments, seed) for seed in (1, 2))
    for result in (first, second):
        error = result.error
        if (
            message := format_error(error)
            if error
            else exercise.validator(result.value, *arguments)
        ):
            return f"{message}\n  input        {format_call(exercise.name, arguments)}"
    if to_partition(first.value) != to_partition(second.value):
        return ""
    if not {"seed", "Random"} & set(function.__code__.co_names):
        return (
            "The rows are not shuffled before they are split: the same ones always go together. "
            "In a sorted file, they may all be one class. `random.shuffle` works in place."
        )
    if exercise.name == "batches":  # a fixed seed is fine for a split, but not for every epoch
        return (
            "Every call returns the same batches, but each epoch needs new ones. Set no seed here."
        )
    return ""


def _check_return_type(exercise: Exercise, function: Function) -> str:
    if exercise.name not in REQUIRED_RETURN_TYPES:
        return ""
    value = function(*deepcopy(exercise.example))
    is_usable = isinstance(value, REQUIRED_RETURN_TYPES[exercise.name])
    if is_usable and exercise.name == "step":  # `descend` passes each step's result to the next
        rows, y, _, rate = exercise.example
        is_usable = not call_function(function, (rows, y, value, rate)).error
    if is_usable:
        return ""
    return (
        f"The numbers are correct, but you return a {type(value).__name__}. Later exercises "
        "index and modify this result, so it must be a list. Wrap it in `list(...)`."
    )
