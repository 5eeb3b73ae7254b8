"""Call student code, which may raise an exception or never return, and record what happened."""

from __future__ import annotations

import faulthandler
import random
import re
import signal
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from inspect import isfunction
from math import isclose
from numbers import Real
from threading import Timer, main_thread
from typing import Any, NamedTuple

WORKBOOK_FILENAME = "workbook.py"  # student code is also compiled under this name
# Reordering the same arithmetic stays far within this relative error; an added 1e-9 does not.
TOLERANCE = 1e-9
UNWRITTEN_MESSAGE = "Not written yet."

# A regular expression for "ExceptionType message", and the usual cause in these exercises
ERROR_HINTS = {
    "UnboundLocalError": (
        "A variable is read before it is assigned. Either no line has assigned it yet, or it "
        "shadows a function that you call, and needs another name."
    ),
    "name '(sqrt|exp|log|floor|ceil)'": "Write `math.` in front of that name.",
    "attribute 'ln'": "In Python, ln is `math.log`.",
    r"for \^": "A power is written `**`. In Python, `^` is bitwise XOR.",
    "NoneType": (
        "A value is None. If it is a missing value, filter those out of the list first. "
        "`.sort()` and `random.shuffle()` also return None."
    ),
    "'(int|float)' object is not (callable|iterable|subscriptable)": (
        "A number is used as a function or a list. Does a variable, perhaps a loop variable, "
        "shadow a function or a list that you still need? Then rename it."
    ),
    "multiply sequence|'list' and|and 'list'": "Arithmetic applies to one list element at a time.",
    "values to unpack|cannot unpack": (
        "The number of variables does not match the number of values. Pairs come from `zip` for "
        "two lists, and from `.items()` for a dictionary."
    ),
    "'range' object does not support item": "A range is immutable. Convert it to a list first.",
    "OverflowError": (
        "A power overflows: a float ends near e^709, for `math.exp` and `**` alike. Use a form "
        "whose exponents are 0 or less."
    ),
    "ModuleNotFoundError": "The exercises need only `math`, `random` and your earlier functions.",
    "'function'": "A function is used as a value. Call it, with parentheses.",
    "indices must be int|as an integer": "An index or a count must be an integer.",
    "IndexError": "An index is past the end of a list. The last index is its length minus 1.",
    "ZeroDivisionError": "Your code divides by 0, which the calculation below never does.",
    "math domain|expected a (positive|nonnegative)": (
        "`math.log` needs an argument greater than 0, and `math.sqrt` one of 0 or more."
    ),
    "operand.*'str'": "A string, such as a label, is used as a number.",
}

Function = Callable[..., Any]
Arguments = tuple[Any, ...]
Namespace = dict[str, Any]  # a module's global variables


class Outcome(NamedTuple):
    """The grade of an exercise or a milestone."""

    status: str  # "passed", "failed" or "todo"
    message: str
    return_values: Sequence[Any] = ()  # of a milestone's calls

    def as_dict(self) -> dict[str, str]:
        return {"status": self.status, "message": self.message}


class RejectedCodeError(BaseException):
    """The grader will not run this code. A BaseException, so `except Exception` cannot hide it."""


@dataclass
class CallResult:
    """One call of a function, with the value that the test expects of it."""

    arguments: Arguments
    arguments_after_call: Arguments  # the copy that the function received, and may have mutated
    value: Any = None
    error: BaseException | None = None
    expected: Any = None
    edge_case: str = ""  # its description in EDGE_CASES, or "" for a regular input


def call_function(function: Function, arguments: Arguments, seed: int = 0) -> CallResult:
    """Call `function` on a copy of `arguments`. Only NotImplementedError and timeouts propagate."""
    result = CallResult(arguments, deepcopy(arguments))
    random.seed(f"{seed} {arguments}")
    try:
        result.value = materialize(function(*result.arguments_after_call))
    except NotImplementedError:
        raise
    except (Exception, SystemExit) as error:
        result.error = error
    return result


def is_student_function(value: Any) -> bool:
    return isfunction(value) and value.__code__.co_filename == WORKBOOK_FILENAME


def materialize(value: Any) -> Any:
    """Convert each set, range or generator in `value` to a list, recursively."""
    if isinstance(value, Mapping):
        return {key: materialize(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return (tuple if isinstance(value, tuple) else list)(map(materialize, value))
    return value


def is_close(a: Any, b: Any, tolerance: float = TOLERANCE) -> bool:
    """Whether two nested values are equal, with numbers compared to a relative `tolerance`."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(is_close(a[key], b[key], tolerance) for key in a)
    if isinstance(a, (list, tuple)) and isinstance(b, (list, tuple)):
        return len(a) == len(b) and all(is_close(x, y, tolerance) for x, y in zip(a, b))
    if isinstance(a, Real) and isinstance(b, Real):
        try:
            return isclose(a, b, rel_tol=tolerance, abs_tol=tolerance / 100)
        except OverflowError:  # an integer that is too large for a float
            return False
    return type(a) is type(b) and bool(a == b)


def get_error_hint(error: BaseException) -> str:
    for pattern, hint in ERROR_HINTS.items():
        if re.search(pattern, f"{type(error).__name__} {error}"):
            return hint
    return ""


def format_error(error: BaseException) -> str:
    """One line for `error`, with the workbook's line numbers from its traceback."""
    if isinstance(error, SyntaxError):
        code = (error.text or "").strip()
        return f"line {error.lineno}: syntax error ({error.msg}): {code}".rstrip(": ")
    frames = reversed(traceback.extract_tb(error.__traceback__))
    lines = [f"line {frame.lineno}" for frame in frames if frame.filename == WORKBOOK_FILENAME]
    location = ", called from ".join(list(dict.fromkeys(lines))[:3]) + ": " if lines else ""
    if isinstance(error, RejectedCodeError):
        return f"{location}{error}"
    if isinstance(error, KeyboardInterrupt):
        return f"{location}it was still running here at the timeout. Is there an infinite loop?"
    return f"{location}{type(error).__name__}: {error}".removesuffix(": ")


@contextmanager
def enforce_timeout(seconds: float) -> Iterator[None]:
    """Raise KeyboardInterrupt after `seconds`. If the code ignores that, end the process."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = Timer(seconds, _interrupt_main_thread)
    timer.start()
    faulthandler.dump_traceback_later(seconds + 3, exit=True, file=2)
    try:
        yield
    finally:
        timer.cancel()
        faulthandler.cancel_dump_traceback_later()


def _interrupt_main_thread() -> None:
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:  # only a signal sent to the main thread wakes it from a blocking call
        signal.pthread_kill(main_thread().ident or 0, signal.SIGINT)
