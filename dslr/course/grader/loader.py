"""Load a workbook one statement at a time, so that an error affects only its own function."""

from __future__ import annotations

import ast
import dis
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from importlib.util import decode_source
from types import CodeType, ModuleType
from typing import Any, NamedTuple, NoReturn

from dslr.course.grader.execution import (
    WORKBOOK_FILENAME,
    Namespace,
    RejectedCodeError,
    enforce_timeout,
    format_error,
    is_student_function,
)

STATEMENT_TIMEOUT_SECONDS = 2
IMPORT_TIMEOUT_SECONDS = 30  # the first import of a large package is slow
FORBIDDEN_PACKAGES = {"statistics", "numpy", "scipy", "pandas", "sklearn", "torch", "dslr"}
# Matches before each unindented line that does not continue the statement above it
STATEMENT_START = re.compile(r"^(?![\s#]|(?:else|elif|except|finally)\b)", re.MULTILINE)


class RejectedFunction(NamedTuple):
    """Replaces a function that must not run. Calling it raises RejectedCodeError(reason)."""

    reason: str

    def __call__(self, *_: object, **__: object) -> NoReturn:
        raise RejectedCodeError(self.reason)


def load_workbook(source: bytes, module: ModuleType, hung_lines: Collection[int]) -> list[str]:
    """Execute `source` in `module`, and return an error message for each statement that failed.

    `hung_lines` are the line numbers at which an earlier worker could not be interrupted.
    """
    sys.modules[module.__name__] = module  # a dataclass looks up its module there
    namespace = vars(module)
    errors = []
    for function_name, statement in _parse_statements(_decode_workbook(source)):
        if error := _execute_statement(statement, namespace, hung_lines):
            errors.append(error)
            if function_name:
                namespace[function_name] = RejectedFunction(error)
    # A lazy import (Python 3.15) binds a proxy, which hides its module until the first access.
    for name in list(namespace):
        with suppress(BaseException), enforce_timeout(IMPORT_TIMEOUT_SECONDS):
            getattr(module, name)
    _reject_library_wrappers(namespace)
    return errors


def _decode_workbook(source: bytes) -> str:
    with suppress(SyntaxError, UnicodeError):
        if "\0" not in (text := decode_source(source)):
            return text
    raise RejectedCodeError(
        "The workbook is not UTF-8 text. In your editor, use Save As, and choose UTF-8."
    )


def _parse_statements(text: str) -> Iterator[tuple[str, ast.stmt | SyntaxError]]:
    """Yield each top-level statement or syntax error, after the name of its function or "".

    Splits `text` at unindented lines, and joins the fewest consecutive chunks that compile.
    """
    chunks = STATEMENT_START.split(text)
    start = 0
    function_name = ""  # of the latest `def`
    while start < len(chunks):
        padding = "\n" * "".join(chunks[:start]).count("\n")  # preserves the line numbers
        header = re.match(r"def\s+(\w+)", chunks[start], re.IGNORECASE)
        function_name = header[1] if header else function_name
        errors = []
        for end in range(start + 1, len(chunks) + 1):
            try:
                tree = ast.parse(padding + "".join(chunks[start:end]), "<workbook>")
                compile(tree, "<workbook>", "exec")  # detects a `return` outside a function
            except SyntaxError as error:
                errors.append(error)
            else:
                for statement in tree.body:
                    yield (
                        statement.name if isinstance(statement, ast.FunctionDef) else "",
                        statement,
                    )
                start = end
                break
        else:
            is_in_function = header or _is_dedented_body(chunks[start], errors[0])
            yield function_name if is_in_function else "", errors[0]
            start += 1


def _is_dedented_body(chunk: str, error: SyntaxError) -> bool:
    """Whether the unindented `chunk` is really the end of the function above it."""
    is_misplaced = isinstance(error, IndentationError) or "outside function" in error.msg
    return is_misplaced and "return" in chunk and not chunk.startswith("class")


def _execute_statement(
    statement: ast.stmt | SyntaxError, namespace: Namespace, hung_lines: Collection[int]
) -> str:
    """Return an error message, or "" if `statement` ran."""
    if isinstance(statement, SyntaxError):
        return format_error(statement)
    for line in hung_lines:
        if statement.lineno <= line <= (statement.end_lineno or 0):
            return f"line {line}: it could not be interrupted here. Is there an infinite loop?"
    if isinstance(statement, ast.FunctionDef) and all(map(_is_no_op, statement.body)):
        stub = ast.parse("raise NotImplementedError")
        statement.body = ast.increment_lineno(stub, statement.lineno - 1).body
    is_import = isinstance(statement, (ast.Import, ast.ImportFrom))
    try:
        with enforce_timeout(IMPORT_TIMEOUT_SECONDS if is_import else STATEMENT_TIMEOUT_SECONDS):
            exec(compile(ast.Module([statement], []), WORKBOOK_FILENAME, "exec"), namespace)
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and error.name in FORBIDDEN_PACKAGES:
            # Bind an empty module, so that its users are told "forbidden" and not NameError.
            for alias in ast.walk(statement):
                if isinstance(alias, ast.alias):
                    bound_name = (alias.asname or alias.name).partition(".")[0]
                    namespace.setdefault(bound_name, ModuleType(str(error.name)))
        return format_error(error)
    return ""


def _is_no_op(statement: ast.stmt) -> bool:
    is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_constant or isinstance(statement, ast.Pass)


def _reject_library_wrappers(namespace: Namespace) -> None:
    """Replace each function that uses, or was imported from, one of FORBIDDEN_PACKAGES."""
    for name, value in namespace.items():
        if is_student_function(value):
            modules = list(_list_used_modules(value.__code__, namespace))
        else:
            modules = [_get_defining_module(value)]
        if forbidden := FORBIDDEN_PACKAGES & {module.partition(".")[0] for module in modules}:
            namespace[name] = RejectedFunction(
                f"`{name}` relies on {min(forbidden)}, but the point is to write it yourself. "
                "Use loops, `math`, `random` and your earlier functions."
            )


def _list_used_modules(code: CodeType, namespace: Namespace) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname == "IMPORT_NAME":
            yield instruction.argval
        elif instruction.opname == "LOAD_GLOBAL":
            value = namespace.get(instruction.argval)
            if isinstance(value, ModuleType):
                yield value.__name__
    for constant in code.co_consts:
        if isinstance(constant, CodeType):  # a comprehension or a nested function
            yield from _list_used_modules(constant, namespace)


def _get_defining_module(value: Any) -> str:
    """The module of a callable, or "" for other values and for the grader's own replacements."""
    if not callable(value):
        return ""
    module = getattr(value, "__module__", None) or type(value).__module__
    return "" if module in (__name__, "dslr.course.grader.worker") else module
