"""Every example in the README, the manual and the lessons runs, and every link resolves.

A `pycon` block is a doctest. In a `console` block, each "$ " line is run, and what follows it is
the output to expect, with ... for anything. An `sh` block is for setting up, and is not run.
A `python` block needs third-party libraries, so tools/dev/crosscheck_lessons.py runs it instead.

Each page's examples are one test, named after the page. To run just one:

    python3 -m unittest tests.test_docs.Examples.test_dslr_docs_training_md
"""

import ast
import doctest
import os
import re
import shlex
import shutil
from unittest import mock

from tests.support import DATASETS, ROOT, SLOW, Case, python, run

PAGES = [
    ROOT / "README.md",
    DATASETS / "README.md",
    *sorted((ROOT / "dslr" / "docs").rglob("*.md")),
]
LESSONS = [page for page in PAGES if page.name[0].isdigit()]
SLOW_PAGES = ("09-overfitting.md", "training.md", "playground.md")  # each takes seconds
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def get_section(page, heading):
    return page.read_text(encoding="utf-8").partition(f"## {heading}\n")[2].partition("\n## ")[0]


class PageCase(Case):
    """Runs a page's examples in order. It has no tests of its own."""

    def check_page(self, page):
        if page.name in SLOW_PAGES and not SLOW:
            self.skipTest("DSLR_SLOW_TESTS is not set")
        shutil.copytree(DATASETS, "datasets", ignore=shutil.ignore_patterns("handwriting512*"))
        names = {}
        for kind, block in re.findall(
            r"```(\w*)\n(.*?)```", page.read_text(encoding="utf-8"), re.S
        ):
            self.assertIn(kind, ("pycon", "console", "python", "sh", "math", "text"))
            if kind == "pycon":
                names = self.check_python(block, names, page)
            elif kind == "console":
                for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
                    self.check_command(*example.split("\n", 1))

    def check_python(self, block, names, page):
        test, report = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0), []
        runner = doctest.DocTestRunner(False, False, FLAGS)
        with mock.patch.dict(os.environ, PYTHONPATH=str(ROOT)):  # an example may start dslr
            runner.run(test, out=report.append, clear_globs=False)
        self.assertFalse(report, "\n" + "".join(report))
        return test.globs

    def check_command(self, line, expected):
        _, script, *arguments = shlex.split(line, comments=True)
        with mock.patch.dict(os.environ, COLUMNS="100"):
            if [script, *arguments[:1]] == ["-m", "dslr"]:
                process = run(*arguments[1:])
            else:
                process = python(script if script == "-m" else ROOT / script, *arguments)
        self.assertEqual(process.code != 0, "error:" in expected, f"{line}\n{process.err}")
        matches = doctest.OutputChecker().check_output(expected, process.err + process.out, FLAGS)
        self.assertTrue(matches, f"{line}\n{process.err}{process.out}")


class Examples(PageCase):
    """One test for each page, added below."""


for doc_page in PAGES:
    title = re.sub(r"\W", "_", str(doc_page.relative_to(ROOT)))
    setattr(Examples, f"test_{title}", lambda self, page=doc_page: self.check_page(page))


class Links(Case):
    def test_links_resolve_to_files_headings_and_definitions(self):
        for page in PAGES:
            for label, link in re.findall(
                r"\[([^]\n]*)]\(([^)\s]+)\)", page.read_text(encoding="utf-8")
            ):
                with self.subTest(page.name, link=link):
                    file, _, heading = link.partition("#")
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if ROOT / "dslr" in page.parents:  # nothing outside the package is installed
                        self.assertIn(ROOT / "dslr", target.resolve().parents)
                    if heading:
                        titles = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
                        self.assertIn(heading, [t.lower().replace(" ", "-") for t in titles])
                    if file.endswith(".py") and re.fullmatch(r"`[\w.]+(?<!\.py)`", label):
                        for name in label.strip("`").split("."):
                            self.assertRegex(
                                target.read_text(encoding="utf-8"),
                                rf"(def|class) {name}\b|\n{name}\b.* =",
                            )


class Lessons(Case):
    def test_lessons_have_required_parts(self):
        for page in LESSONS:
            with self.subTest(page.name):
                text = page.read_text(encoding="utf-8")
                for part in ("```math", ".svg)", ".py)", "## The usual mistake"):
                    self.assertIn(part, text, page.name)
                self.assertEqual(text.count("<details>"), 2, page.name)
                self.assertEqual(
                    re.findall("^## (.*)", text, re.M)[-2:],
                    ["In the workbook", "In the usual libraries"],
                )
                self.assertIn("```python", get_section(page, "In the usual libraries"))

    def test_inline_formulas_have_no_escaped_punctuation(self):
        """GitHub drops the backslash there, so that TeX's thin space shows as a comma."""
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
            for formula in re.findall(r"\$[^$]+\$", prose):
                with self.subTest(page.name, formula=formula):
                    self.assertNotRegex(formula, r"\\[^a-zA-Z ]")

    def test_lessons_list_workbook_exercises(self):
        self.ok("practice")
        workbook = ast.parse(self.read("practice/workbook.py"))
        calls = {
            node.name: f"{node.name}({', '.join(arg.arg for arg in node.args.args)})"
            for node in workbook.body
            if isinstance(node, ast.FunctionDef)
        }
        exercises = self.json("practice")["exercises"]
        for number, page in enumerate(LESSONS, 1):
            with self.subTest(page.name):
                section = get_section(page, "In the workbook")
                expected = [calls[item["name"]] for item in exercises if item["lesson"] == number]
                self.assertEqual(re.findall("^- `(.*?)`", section, re.M), expected, page.name)
                if expected:
                    first_name = expected[0].partition("(")[0]
                    self.assertIn(f"`python3 -m dslr practice --exercise {first_name}`", section)

    def test_console_examples_are_portable_and_show_output(self):
        for page in PAGES:
            for block in re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.S):
                for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
                    line, output = example.split("\n", 1)
                    with self.subTest(page.name, line=line):
                        self.assertNotRegex(line, r"[\\'`$|<>*#;&%]")
                        self.assertRegex(output, r"\w")

    def test_glossary_links_each_term_to_lesson_that_uses_it(self):
        directory = LESSONS[0].parent
        glossary = (directory / "glossary.md").read_text(encoding="utf-8")
        entries = re.findall(r"^\| (.*?) \|.*\]\((.*)\) \|$", glossary, re.M)
        self.assertTrue(entries)
        for term, lesson in entries:
            with self.subTest(term):
                text = " ".join((directory / lesson).read_text(encoding="utf-8").lower().split())
                self.assertTrue(term.lower() in text, f"{lesson} does not say {term!r}")
