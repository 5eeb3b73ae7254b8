import csv
import os
import sys
import unittest
from pathlib import Path
from unittest import mock

from dslr.course.grader import worker
from dslr.course.grader.exercises import EXERCISES, find_lesson_file
from dslr.course.grader.workbook import format_solution, generate_workbook, upgrade_workbook
from tests.support import Case

MEAN = "def mean(xs):\n    return sum(xs) / len(xs)\n"
STD = "def std(xs):\n    return (sum((x - mean(xs)) ** 2 for x in xs) / (len(xs) - 1)) ** 0.5\n"


class Practice(Case):
    def grade(self, source):
        """Return {exercise: (status, message)} for a workbook that holds `source`."""
        self.write(source, "workbook.py")
        return {
            e["name"]: (e["status"], e["message"]) for e in self.json("practice", ".")["exercises"]
        }

    def test_practice_writes_stubs_once_and_never_overwrites_them(self):
        self.assertIn("Next: write count", self.ok("practice").out)
        stubs = self.read("practice/workbook.py")
        self.assertIn(
            "Example: mean([1, 1, 2, 4, 7]) returns 3\n    Calculation: (1 + 1 + 2 + 4 + 7) / 5",
            stubs,
        )
        self.assertNotRegex(stubs, r"\n +return")
        self.write(stubs + MEAN, "practice/workbook.py")
        out = self.ok("practice", "--hint", "--solution").out
        self.assertRegex(out, r"(?s)\[\.#\.{27}\] 1 of 29 passed.*Hint: .*def count\(xs\):.*return")
        self.assertEqual(self.read("practice/workbook.py"), stubs + MEAN)

    def test_practice_attributes_failure_to_incorrect_dependency(self):
        outcomes = self.grade(
            "def mean(xs):\n    return sum(xs)\n" + STD + "def dot(a, b):\n    pass\n"
        )
        self.assertIn("only because of mean", outcomes["std"][1])
        self.assertEqual(
            [outcomes[name][0] for name in ("mean", "std", "dot")], ["failed", "failed", "todo"]
        )

    def test_practice_names_unwritten_dependency_without_failing_caller(self):
        names = ["mean", "sigmoid", "gradient", "step"]  # step calls gradient, which calls dot
        outcomes = self.grade(
            "import math\n" + "".join(format_solution(EXERCISES[n]) for n in names)
        )
        for name in ("gradient", "step"):
            with self.subTest(name):
                self.assertEqual(outcomes[name][0], "todo")
                self.assertIn("needs dot, which you have not written", outcomes[name][1])
        out = self.ok("practice", ".", "--exercise", "step").out
        self.assertRegex(out, "Waiting: step\n.*--exercise dot")

    @unittest.skipIf(sys.version_info < (3, 15), "lazy imports need Python 3.15")
    def test_practice_rejects_lazy_import_of_forbidden_package(self):
        for statement, function in (
            ("lazy import statistics", "statistics.mean"),
            ("lazy from statistics import fmean as average", "average"),
            ("__lazy_modules__ = ['statistics']\nimport statistics as s", "s.mean"),
        ):
            with self.subTest(statement):
                outcomes = self.grade(f"{statement}\ndef mean(xs):\n    return {function}(xs)\n")
                self.assertIn("write it yourself", outcomes["mean"][1])

    def test_practice_reports_errors_with_line_number(self):
        for source, expected in (
            ("x = 1\ndef mean(xs)\n", "line 2: syntax error"),
            ("def mean(xs):\n    return total / len(xs)\n", "line 2: NameError"),
            ("def mean(xs):\n    return input()\n", "line 2: `input` waits"),
            ("import os\nos._exit(3)\n", "terminated the grader"),
        ):
            with self.subTest(source):
                self.assertIn(expected, self.grade(source)["mean"][1])

    def test_practice_shows_print_once_and_still_passes(self):
        self.assertEqual(
            self.grade(MEAN.replace(":\n", ":\n    print('here')\n"))["mean"][0], "passed"
        )
        self.assertEqual(self.ok("practice", ".").out.count("Line 2 prints: here"), 1)

    def test_grade_times_out_infinite_loop(self):
        source = f"def mean(xs):\n    while True:\n        xs = xs\n{STD}"
        with mock.patch.object(worker, "EXERCISE_TIMEOUT_SECONDS", 0.5):
            outcomes = worker.Grader(source.encode()).grade()["outcomes"]
        self.assertRegex(outcomes["mean"].message, "line [23]: .* infinite loop")
        self.assertEqual(outcomes["std"].status, "passed")

    def test_practice_fails_only_function_that_contains_error(self):
        for broken_source, expected in (
            ("def mean(xs)\n    return 1\n", "line 1: syntax error"),
            ("def mean(xs):\n    return sum(xs / len(xs)\n", "syntax error"),
            ('def mean(xs):\n    """Never closed.\n', "syntax error"),
            ("def mean(xs):\n    n = len(xs)\nreturn sum(xs) / n\n", "line 3: syntax error"),
            ("from statistics import mean\n", "write it yourself"),
            ("def mean(xs):\n    break\n", "line 2: syntax error"),
            ("from time import sleep\ndef mean(xs):\n    sleep(60)\n", "line 3: `sleep`"),
            ("import statistics as s\ndef mean(xs):\n    return s.mean(xs)\n", "write it yourself"),
            ("def mean(xs):\n    import numpy\n    return numpy.mean(xs)\n", "write it yourself"),
        ):
            with self.subTest(broken_source):
                outcomes = self.grade(broken_source + STD)
                self.assertIn(expected, outcomes["mean"][1])
                self.assertEqual([outcomes["mean"][0], outcomes["std"][0]], ["failed", "passed"])

    def test_practice_skips_failing_top_level_statements(self):
        self.write(
            f"input()\n{MEAN}print(mean([1)\nimport time\ntime.sleep(60)\n{STD}", "workbook.py"
        )
        out = self.ok("practice", ".").out
        self.assertRegex(out, "(?s)2 of 29.*line 1: `input`.*line 4: syntax.*line 6: `sleep`")

    def test_grade_skips_statement_at_hung_line(self):
        outcomes = worker.Grader((MEAN + STD).encode()).grade(hung_lines=[2])["outcomes"]
        self.assertIn("line 2: it could not be interrupted", outcomes["mean"].message)
        self.assertEqual(outcomes["std"].status, "passed")

    def test_practice_loads_bom_imports_and_dataclasses(self):
        os.mkdir("packages")
        self.write("ONE = 1\n", "packages/mine.py")
        self.write(
            "\ufeffimport dataclasses, mine, statistics\n"
            "@dataclasses.dataclass\nclass Point:\n    x: float\n"
            "assert __file__.endswith('workbook.py') and statistics.mean([1]) == mine.ONE\n"
            f"{MEAN}'''\ndef mean(xs): an old try\n'''\n",
            "workbook.py",
        )
        with mock.patch.dict(os.environ, PYTHONPATH=os.path.abspath("packages")):
            result = self.json("practice", ".")
        self.assertEqual((result["passed"], result["problem"]), (1, ""))

    def test_grade_rejects_encodings_other_than_utf_8(self):
        for encoding in ("utf-16", "utf-16-le", "cp1252"):
            with self.subTest(encoding):
                response = worker.Grader(f"{MEAN}# café\n".encode(encoding)).grade()
                self.assertIn("choose UTF-8", response["load_error"])

    def test_exercise_option_selects_current_exercise(self):
        self.write(MEAN, "workbook.py")
        out = self.ok("practice", ".", "--exercise", "dot", "--hint", "--solution").out
        self.assertRegex(out, r"(?s)Next: write dot.*Hint: .*def dot\(.*--exercise dot again")
        self.assertIn("Passed: mean", self.ok("practice", ".", "--exercise", "mean").out)
        self.refused(["practice", "--exercise", "men"], "no exercise 'men'", "mean, std", code=2)

    def test_class_option_grades_directory_into_csv(self):
        os.makedirs("class/b")
        self.refused(["practice", "--class", "class"], "no .py file")
        self.write(MEAN + STD + "open('left.txt', 'w').close()\n", "class/=1+1.py")
        self.write("import os\nos._exit(3)\n", "class/a.py")
        self.write(MEAN + "def std(xs)\n", "class/b/Final, 2.PY")
        before = set(Path().rglob("*"))
        header, *rows = csv.reader(self.ok("practice", "--class", "class").out.splitlines())
        self.assertEqual(header, ["file", "passed", "problem", *EXERCISES])
        self.assertEqual(
            [row[:2] for row in rows], [["'=1+1.py", "2"], ["a.py", "0"], ["b/Final, 2.PY", "1"]]
        )
        self.assertEqual(rows[0][2], "")
        self.assertIn("line 3: syntax error", rows[2][2])
        self.assertEqual(rows[2][3:6], ["todo", "passed", "failed"])
        self.assertEqual(set(Path().rglob("*")), before)

    def test_watch_option_grades_again_after_save(self):
        def save_or_interrupt(seconds):
            if MEAN in self.read("practice/workbook.py"):
                raise KeyboardInterrupt
            self.write(MEAN, "practice/workbook.py")

        with mock.patch("dslr.cli.practice.time", mock.Mock(sleep=save_or_interrupt)):
            self.assertRegex(self.ok("practice", "--watch").out, "(?s)0 of 29.*1 of 29")

    def test_find_lesson_file_returns_lesson_that_lists_exercise(self):
        for name, exercise in EXERCISES.items():
            with self.subTest(name):
                lesson = find_lesson_file(exercise.lesson).read_text(encoding="utf-8")
                self.assertIn(f"`{name}", lesson.partition("## In the workbook")[2])


class UpgradeWorkbook(Case):
    OLD_WORKBOOK = generate_workbook().partition("\n\n# Lesson 14")[0].encode()
    path = Path("workbook.py")

    def test_practice_appends_new_stubs_once(self):
        self.path.write_bytes(self.OLD_WORKBOOK)
        self.assertIn("Added compute_mse, fit_line", self.ok("practice", ".").out)
        self.assertNotIn("Added", self.ok("practice", ".").out)
        self.assertEqual(self.path.read_bytes(), generate_workbook().encode())
        self.assertEqual(os.listdir(), ["workbook.py"])

    def test_upgrade_workbook_keeps_bytes_encoding_and_line_endings(self):
        for source in (
            b"\xef\xbb\xbfx = 1\r\ny = 2\r\n",
            b"# coding: latin-1\nx = '\xe9'\n",
            b"def count(xs):\n    return 0  # no final newline",
        ):
            with self.subTest(source):
                self.path.write_bytes(source)
                upgrade_workbook("workbook.py")
                content = self.path.read_bytes()
                self.assertEqual(content[: len(source)], source)
                self.assertTrue(content[len(source) :].isascii())
                self.assertIn(content.count(b"\r\n"), (0, content.count(b"\n")))
                self.assertIn("fit_line", compile(content, "workbook", "exec").co_names)

    def test_upgrade_workbook_keeps_function_of_same_name(self):
        self.path.write_bytes(b"def fit_line(points):\n    return 1\n")
        upgrade_workbook("workbook.py")
        self.assertEqual(self.path.read_bytes().count(b"def fit_line"), 1)

    def test_upgrade_workbook_leaves_unparsable_file_unchanged(self):
        for source in (b'"""Never closed.\n', MEAN.encode("utf-16")):
            with self.subTest(source):
                self.path.write_bytes(source)
                self.assertIn("cannot gain", upgrade_workbook("workbook.py"))
                self.assertEqual(self.path.read_bytes(), source)

    def test_upgrade_workbook_leaves_file_unchanged_if_write_fails(self):
        self.path.write_bytes(self.OLD_WORKBOOK)
        with mock.patch("os.replace", side_effect=OSError("disk full")):
            self.assertIn("disk full", upgrade_workbook("workbook.py"))
        self.assertEqual(self.path.read_bytes(), self.OLD_WORKBOOK)
        self.assertEqual(os.listdir(), ["workbook.py"])

    def test_class_option_leaves_old_workbook_unchanged(self):
        self.path.write_bytes(self.OLD_WORKBOOK)
        self.ok("practice", "--class", ".")
        self.assertEqual(self.path.read_bytes(), self.OLD_WORKBOOK)
