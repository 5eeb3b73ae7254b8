"""Read the workbook's functions, and replace one while every other byte stays as it is."""

import re
from pathlib import Path
from threading import Lock
from typing import Any

from dslr.course.grader.exercises import EXERCISES
from dslr.errors import DslrError
from dslr.files import check_outputs, replace_file, write_files

WORKBOOK_PATH = Path("practice/workbook.py")
# A pattern, and not `ast`, because a workbook in progress often has a syntax error.
FUNCTION = re.compile(
    r"""^(def\ +(\w+).*\n?
    (?:
      (?:[ \t\r]*\n|\#.*\n)*       # blank lines and unindented comments, if they precede
      (?:[ \t]+\S|[)\]}]).*\n?     # an indented line or a closing bracket
    )*)""",
    re.MULTILINE | re.VERBOSE,
)
save_lock = Lock()


def read_workbook() -> dict[str, Any]:
    try:
        text = WORKBOOK_PATH.read_bytes().decode()
    except UnicodeError:
        raise DslrError(f"{WORKBOOK_PATH} is not UTF-8 text. Save it as UTF-8.") from None
    return {"text": text, "functions": find_functions(text)}


def find_functions(text: str) -> dict[str, str]:
    """The source of each exercise that `text` defines. As in Python, the last definition counts."""
    return {name: source for source, name in FUNCTION.findall(text) if name in EXERCISES}


def save_function(name: str, source: str, base: str, keep_backup: bool = False) -> dict[str, Any]:
    """Replace `base`, the text that the editor last read or saved, with `source`.

    Either may hold imports and helpers beside the function. If the file's function is no longer
    the one in `base`, nothing is written, and the result has no "saved".
    """
    with save_lock:
        workbook = read_workbook()
        text, functions = workbook.values()
        if base not in text or functions.get(name, "") not in base:
            return workbook
        newline = "\r\n" if "\r\n" in text else "\n"
        source = source.rstrip().replace("\n", newline) + newline
        start = text.rfind(base)  # the end of the file, for a function that it lacks
        text = text[:start] + ("" if base else newline * 2) + source + text[start + len(base) :]
        if find_functions(text) != {**functions, name: find_functions(source).get(name)}:
            raise DslrError(
                f"Not saved: the text needs an unindented `def {name}(`, and no other exercise."
            )
        if keep_backup:
            write_files({str(WORKBOOK_PATH): text}, is_user_data=True)
        else:
            (target,) = check_outputs([str(WORKBOOK_PATH)]).values()
            replace_file(target, text.encode())
        return {**read_workbook(), "saved": source}
