"""What the tests share: a scratch folder, tables from text, and running a command."""

import contextlib
import csv
import io
import json
import os
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path
from typing import NamedTuple

from dslr import cli, read_csv

ROOT = Path(__file__).resolve().parents[1]
DATASETS = ROOT / "datasets"
SCHOOL, NEW_STUDENTS = DATASETS / "dataset_train.csv", DATASETS / "dataset_test.csv"
PUBLIC = Path(os.environ.get("DSLR_PUBLIC_DATA", "nowhere")).resolve()

needs_public_data = unittest.skipUnless(
    "DSLR_PUBLIC_DATA" in os.environ, "DSLR_PUBLIC_DATA is not set"
)
SLOW = "DSLR_SLOW_TESTS" in os.environ
slow = unittest.skipUnless(SLOW, "DSLR_SLOW_TESTS is not set")


class Ran(NamedTuple):
    code: int
    out: str
    err: str


def run(*words):
    """Run a command in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = cli.run(list(map(str, words)))
    return Ran(code, out.getvalue(), err.getvalue())


def python(*words, env=(), **options):
    """Run a Python process that can import dslr."""
    env = {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8", **dict(env)}
    command = [sys.executable, *map(str, words)]
    done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", **options)
    return Ran(done.returncode, done.stdout, done.stderr)


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def rows_of(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def first_rows(path, n):
    """The header and n rows."""
    return rows_of(Path(path).read_text(encoding="utf-8"))[: n + 1]


class Case(unittest.TestCase):
    """Runs in an empty folder, and keeps dslr's notes instead of printing them."""

    def setUp(self):
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        stack.callback(os.chdir, os.getcwd())
        os.chdir(folder)
        self._warnings = stack.enter_context(warnings.catch_warnings(record=True))
        warnings.simplefilter("always")

    @property
    def notes(self):
        return "\n".join(str(warning.message) for warning in self._warnings)

    def write(self, content, name="data.csv"):
        """Write text, bytes or rows, and return the file's name."""
        content = content if isinstance(content, (str, bytes)) else as_csv(content)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name):
        return Path(name).read_bytes().decode()

    def table(self, content, **options):
        return read_csv(self.write(content), **options)

    def ok(self, *words):
        ran = run(*words)
        self.assertEqual(ran.code, 0, ran.err)
        return ran

    def json(self, *words):
        return json.loads(self.ok(*words, "--json").out, parse_constant=self.fail)

    def refused(self, words, *phrases, code=1):
        """The command fails with one line of error that holds each phrase, and writes nothing."""
        before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
        ran = run(*words)
        (error,) = [line for line in ran.err.splitlines() if not line.startswith("note: ")]
        self.assertEqual((ran.code, ran.out), (code, ""), error)
        for phrase in phrases:
            self.assertIn(phrase, error)
        self.assertEqual({p: p.read_bytes() for p in Path().rglob("*") if p.is_file()}, before)

    def assertClose(self, actual, expected, tolerance=1e-9):
        """Numbers, or lists or dictionaries of them, agree to within a tolerance."""
        if isinstance(expected, dict):
            self.assertEqual(set(actual), set(expected))
            actual, expected = [actual[key] for key in expected], list(expected.values())
        if isinstance(expected, (list, tuple)):
            self.assertEqual(len(actual), len(expected))
            for a, b in zip(actual, expected):
                self.assertClose(a, b, tolerance)
        elif expected is None or isinstance(expected, str):
            self.assertEqual(actual, expected)
        else:
            self.assertAlmostEqual(actual, expected, delta=tolerance * max(1, abs(expected)))
