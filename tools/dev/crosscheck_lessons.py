"""Run the lessons' numpy, pandas, scikit-learn and statsmodels examples. Exit 1 on a mismatch.

    crosscheck_lessons.py [PREFIX ...]    only the lessons whose file names start so, such as 05

Each `print` in a `python` block ends with a comment, which is its expected output. Warnings are
errors, so that a deprecated call fails here before a release removes it.
"""

import contextlib
import io
import os
import re
import shutil
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SCRIPT = re.compile(r"^```python\n(.*?)^```", re.M | re.S)
EXPECTED_OUTPUT = re.compile(r"^print\(.*?\)  # (.*)", re.M)
NUMBER = re.compile(r"\d+(?:\.\d+)?")


def run_script(source: str, lesson_name: str) -> list[str]:
    """Run `source` in a new namespace, and return the lines that it prints."""
    output = io.StringIO()
    with contextlib.redirect_stdout(output), warnings.catch_warnings():
        warnings.simplefilter("error")
        exec(compile(source, f"<{lesson_name}>", "exec"), {})
    return output.getvalue().splitlines()


def find_mismatch(lesson: Path) -> str:
    """Describe the first failure among the scripts of `lesson`, or return "" if there is none."""
    text = lesson.read_text(encoding="utf-8")
    scripts = SCRIPT.findall(text)
    if not scripts:
        return "no python block"
    lesson_numbers = set(NUMBER.findall(text.partition("## In the usual libraries")[0]))
    for source in scripts:
        expected = EXPECTED_OUTPUT.findall(source)
        try:
            actual = run_script(source, lesson.name)
        except Exception:
            return traceback.format_exc()
        if actual != expected:
            return f"expected {expected}, got {actual}"
        if lesson_numbers.isdisjoint(NUMBER.findall(" ".join(actual))):
            return f"the lesson has none of the numbers in {actual}"
    return ""


def main(prefixes: list[str]) -> int:
    lessons = sorted(ROOT.glob("dslr/docs/lessons/[0-9]*.md"))
    lessons = [lesson for lesson in lessons if lesson.name.startswith(tuple(prefixes) or "")]
    if not lessons:
        sys.exit(f"no lesson's file name starts with any of {prefixes}")
    sys.path.insert(0, str(ROOT))  # a script may compare a library with dslr
    failure_count = 0
    with tempfile.TemporaryDirectory() as directory:
        shutil.copytree(ROOT / "datasets", Path(directory, "datasets"))
        os.chdir(directory)
        for lesson in lessons:
            mismatch = find_mismatch(lesson)
            print(f"{lesson.name}: {mismatch or 'ok'}")
            failure_count += bool(mismatch)
        os.chdir(ROOT)
    return 1 if failure_count else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
