"""The served page, end to end. Each test starts its own server, in an empty directory."""

import doctest
import json
import os
import re
import threading
from functools import cache

from dslr.course.grader.exercises import EXERCISES
from dslr.course.grader.workbook import format_solution
from dslr.course.milestones.catalog import MILESTONES
from dslr.course.playground.page import render_course
from dslr.course.playground.samples import generate_demo_data
from dslr.course.server.transport import CourseServer
from tests.browser import Chromium, needs_chromium
from tests.course.test_server import wait_until
from tests.firefox import Firefox, needs_firefox
from tests.support import Case

WORKBOOK = "practice/workbook.py"
COUNT, MEAN, EXAMPLE = "#exercise-count", "#exercise-mean", '[id="05-sigmoid"] .example'
# Gives each example an id, and returns its id, its source and the output that the lesson prints.
LIST_EXAMPLES_SCRIPT = """[...document.querySelectorAll('{} .example')].map((cell, index) => [
  '#' + (cell.id = 'example-' + index), cell.querySelector('textarea').value,
  cell.querySelector('.expected')?.textContent ?? ''])"""
# Reports what its script can read of the page that holds it.
PROBING_CHART = """<svg><script>
const readers = [() => parent.location.href, () => localStorage.length, () => document.baseURI,
  () => document.referrer, () => location.href];
const probes = readers.map(read => { try { return read() } catch (error) { return error.name } });
parent.postMessage({probes}, '*')</script></svg>"""


@cache
def render_page():
    return render_course(generate_demo_data())


class PageTests:
    """The tests for both browsers."""

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.browser_class()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        super().setUp()
        self.start_server(0)
        self.addCleanup(self.stop_server)

    def start_server(self, port):
        self.server = CourseServer(port, render_page())
        threading.Thread(target=self.server.serve_forever, args=[0.01]).start()
        self.browser.open(self.server.url, 1280, 800)
        self.wait_for_workbook()

    def stop_server(self):
        self.server.shutdown()
        self.server.server_close()
        self.server.app.stop_workers()

    def wait_for_workbook(self):
        wait_until(lambda: self.browser.evaluate("document.body.dataset.workbook"))

    def get_property(self, selector, name="textContent"):
        return self.browser.evaluate(f"document.querySelector({json.dumps(selector)})?.{name}")

    def set_source(self, cell, source):
        self.get_property(f"{cell} textarea", "focus()")
        self.get_property(f"{cell} textarea", "select()")
        self.browser.evaluate(f"document.execCommand('insertText', false, {json.dumps(source)})")

    def get_source(self, cell):
        return self.get_property(f"{cell} textarea", "value")

    def wait_for_output(self, cell):
        wait_until(lambda: self.get_property(cell, "ariaBusy") == "false")
        return self.get_property(f"{cell} .cell-output")

    def run_cell(self, cell, source=None):
        if source is not None:
            self.set_source(cell, source)
        self.get_property(f"{cell} .cell-toolbar button", "click()")
        return self.wait_for_output(cell)

    def test_blank_workbook_to_first_milestone(self):
        editor_ids = "[...document.querySelectorAll('.exercise')].map(cell => cell.id)"
        self.assertEqual(self.browser.evaluate(editor_ids), [f"exercise-{n}" for n in EXERCISES])
        self.assertIn("raise NotImplementedError", self.get_source(COUNT))
        self.assertEqual(self.run_cell(COUNT), "Not written yet.")
        hint = EXERCISES["count"].hint.replace("`", "")
        for button, expected in [("hint", hint), ("solution", "return ")]:
            self.assertNotIn(expected, self.get_property(COUNT, "innerText"))
            self.browser.click(f"{COUNT} .{button}")
            self.assertIn(expected, self.get_property(COUNT, "innerText"))

        self.assertIn("NameError", self.run_cell(COUNT, "def count(xs):\n    n = 0\n    return m"))
        self.assertEqual(self.get_property(f"{COUNT} .marked"), "    return m")

        names = list(EXERCISES)
        names = names[: names.index(MILESTONES[0].required_exercises[-1]) + 1]
        for name in names:
            self.assertIsNone(self.get_property(".exercise iframe"))
            output = self.run_cell(f"#exercise-{name}", format_solution(EXERCISES[name]))
            self.assertIn(f"Passed: {name}", output)
        self.assertRegex(output, r"Milestone 1 of \d, describe: passed")
        self.get_property(".exercise iframe", "scrollIntoView()")
        wait_until(lambda: self.get_property(".exercise iframe", "style.height"))  # it has loaded
        self.assertEqual(self.json("practice")["passed"], len(names))

        self.browser.reload()
        self.wait_for_workbook()
        self.assertEqual(self.get_property('#contents [href^="#03"] .progress'), "✓ 1 of 1 passed")
        self.assertEqual(self.get_property('#contents [href^="#05"] .progress'), "0 of 3 passed")

    def test_keyboard_indents_checks_and_leaves(self):
        self.set_source(COUNT, "def count(xs):")
        self.browser.type_keys("Enter", "n = 0", "Enter", "for x in xs:", "Enter", "Shift+Tab")
        self.browser.type_keys("Tab", "n -= -(x is not None)", "Enter", "Backspace", "return n")
        self.browser.type_keys("Control+Enter")
        self.assertEqual(self.wait_for_output(COUNT), "Passed: count")
        self.assertIn("xs:\n        n -= -(x is not None)\n    return n\n", self.read(WORKBOOK))
        for keys in (["Escape"], ["Shift+Tab", "Tab"]):  # the second passes through the editor
            self.browser.type_keys(*keys)
            self.assertEqual(self.browser.evaluate("document.activeElement.textContent"), "Check")

    def test_conflict_loses_neither_version(self):
        for button, version in [("save-mine", 1), ("use-the-file-s", 2)]:
            mine, theirs = f"def mean(xs): 'mine {version}'", f"def mean(xs): 'theirs {version}'"
            self.set_source(MEAN, mine)
            self.write(f"{theirs}\n", WORKBOOK)
            self.assertIn(theirs, self.run_cell(MEAN))
            self.assertEqual(self.read(WORKBOOK), f"{theirs}\n")
            self.browser.click(f"{MEAN} .{button}")
            self.wait_for_output(MEAN)
            self.assertEqual(self.read(WORKBOOK).splitlines()[0], mine if version == 1 else theirs)
        self.assertIn("theirs 1", self.read("practice/workbook.backup-1.py"))
        self.browser.reload()
        self.wait_for_workbook()
        self.assertEqual(self.get_source(MEAN), theirs)
        self.assertIn(mine, self.get_property(f"{MEAN} details"))

    def test_unsaved_text_survives_server_restart(self):
        self.set_source(EXAMPLE, "'edited'")
        self.stop_server()
        self.assertIn("The server has stopped", self.run_cell(MEAN, "def mean(xs): 'draft'"))
        self.start_server(self.server.server_address[1])
        self.assertEqual(self.get_source(MEAN), "def mean(xs): 'draft'")
        self.assertEqual(self.get_source(EXAMPLE), "'edited'")
        self.browser.click(f"{EXAMPLE} .reset")
        self.assertIn("sigmoid", self.get_source(EXAMPLE))

    def test_stopped_example_does_not_affect_later_ones(self):
        examples = self.browser.evaluate(LIST_EXAMPLES_SCRIPT.format('[id="05-sigmoid"]'))
        self.set_source(EXAMPLE, "print('begun')\nopen('begun', 'x')\nwhile True: pass")
        self.browser.click(f"{EXAMPLE} .run")
        wait_until(lambda: os.path.exists("begun"))
        self.browser.click(f"{EXAMPLE} .stop")
        self.assertEqual(self.wait_for_output(EXAMPLE), "begun\nStopped.")
        cell, _, expected = examples[1]
        self.assertEqual(self.run_cell(cell).strip(), expected)

    def test_output_stays_text_and_chart_cannot_reach_token(self):
        title = "<img src=x onerror='hasRun = true'>"
        source = f"from dslr.charts.chart import Chart\nChart({title!r}, {PROBING_CHART!r})"
        self.browser.evaluate("addEventListener('message', e => window.probes ??= e.data.probes)")
        self.assertEqual(self.run_cell(EXAMPLE, source), f"<Chart: {title}>\n")
        probes = wait_until(lambda: self.browser.evaluate("window.probes"))
        self.assertEqual(probes[:2], ["SecurityError", "SecurityError"])
        self.assertNotIn("token", str(probes))
        self.assertIsNone(self.browser.evaluate("window.hasRun"))


@needs_chromium
class ChromiumTests(PageTests, Case):
    browser_class = Chromium

    def test_every_example_prints_lesson_output_without_running_others_first(self):
        """Last to first, so that each example starts with no variables."""
        for cell, source, expected in reversed(
            self.browser.evaluate(LIST_EXAMPLES_SCRIPT.format('.lesson:not([id="README"])'))
        ):
            if not expected:  # the library examples have their own check
                continue
            with self.subTest(source):
                self.run_cell(cell)
                output = self.browser.evaluate(
                    f"[...document.querySelectorAll('{cell} pre')].map(pre => pre.textContent)"
                )
                output = re.sub(r"(?m)^note: wrote datasets/.*\n", "", "".join(output))
                expected = expected.replace("call last):", "call last):...")
                flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
                self.assertTrue(
                    doctest.OutputChecker().check_output(expected, output, flags), output
                )

    def test_page_fits_phone_width_and_requests_only_its_server(self):
        self.browser.open(self.server.url, 390, 720)
        self.wait_for_workbook()
        self.assertEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 390)
        self.assertEqual(self.browser.get_errors(), [])
        for url in self.browser.get_request_urls():
            self.assertTrue(url.startswith(("data:", "blob:", f"http://{self.server.host}/")), url)


class FirefoxWithoutEval(Firefox):
    """The served page's Content-Security-Policy forbids the `eval` that `Firefox` uses."""

    def evaluate(self, expression):
        script = f"return {expression}"
        return self.send_command("WebDriver:ExecuteScript", script=script, args=[])["value"]


@needs_firefox
class FirefoxTests(PageTests, Case):
    browser_class = FirefoxWithoutEval
