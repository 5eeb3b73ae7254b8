"""Every `pycon` block of the lessons works at the real prompt of Python 3.13+, pasted and typed.

doctest cannot show this. That prompt echoes only the last value of a paste, and indents typed
lines by itself. dslr/docs/contributing.md has the rules that follow from that.
"""

import doctest
import os
import re
import select
import subprocess
import sys
import unittest
from pathlib import Path

from tests.support import ROOT, Case, slow
from tests.test_docs import FLAGS, LESSONS, PageCase

# The prompt enables bracketed paste while it reads input, and disables it while the input runs.
INPUT_START, INPUT_END = "\x1b[?2004h", "\x1b[?2004l"
PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"
ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[?\d;]*\w|[=>]|\].*?(?:\x07|\x1b\\))")
CURSOR_SHOWN = re.compile(r"\x1b\[\?25h")  # ends each redraw
PROMPT = re.compile(f"{re.escape(INPUT_START)}.*>>> .*{CURSOR_SHOWN.pattern}", re.S)
STATEMENT = re.compile(r"^>>> .*\n(?:\.\.\.(?: .*)?\n)*", re.M)
TIMEOUT_SECONDS = 60

needs_prompt = unittest.skipUnless(
    hasattr(os, "openpty") and sys.version_info >= (3, 13),
    "needs a pseudo-terminal and Python 3.13 or later",
)


class Prompt:
    """An interactive Python on a pseudo-terminal."""

    def __init__(self):
        self.terminal, child_terminal = os.openpty()
        environment = {
            **os.environ,
            "TERM": "xterm",
            "NO_COLOR": "1",
            "LINES": "200",
            "COLUMNS": "200",
            "PYTHONPATH": str(ROOT),
            "PYTHON_HISTORY": str(Path("history").resolve()),
        }
        for name in ("PYTHON_BASIC_REPL", "PYTHONSTARTUP"):
            environment.pop(name, None)
        self.process = subprocess.Popen(
            [sys.executable, "-q", "-X", "utf8", "-W", "ignore"],
            stdin=child_terminal,
            stdout=child_terminal,
            stderr=child_terminal,
            env=environment,
            start_new_session=True,
        )
        os.close(child_terminal)
        self.read_until(PROMPT)

    def close(self):
        self.process.kill()
        os.close(self.terminal)
        self.process.wait()

    def paste_source(self, source):
        """Paste `source`, press Enter, and return the output."""
        os.write(self.terminal, f"{PASTE_START}{source}{PASTE_END}".encode())
        self.read_until(CURSOR_SHOWN)  # an Enter sent before the redraw is read as pasted text
        return self.send_keys("\r")

    def type_statement(self, source):
        """Type `source` as shown, with its indentation, and return the output."""
        return self.send_keys(source.replace("\n", "\r"))

    def send_keys(self, keys):
        os.write(self.terminal, keys.encode())
        output = self.read_until(PROMPT).partition(INPUT_END)[2].partition(INPUT_START)[0]
        return ESCAPE_SEQUENCE.sub("", output).replace("\r", "")

    def read_until(self, pattern):
        received = b""
        while not pattern.search(received.decode(errors="replace")):
            if not select.select([self.terminal], [], [], TIMEOUT_SECONDS)[0]:
                raise TimeoutError(f"no output for {TIMEOUT_SECONDS} s after {received[-300:]!r}")
            received += os.read(self.terminal, 65536)
        return received.decode(errors="replace")


def get_expected_output(example):
    """The lessons omit a traceback's frames, so those match an ellipsis."""
    return f"Traceback ...\n{example.exc_msg}" if example.exc_msg else example.want


@slow
@needs_prompt
class PromptTests(Case):
    """The two failures that the lesson tests exist to detect do occur on this terminal."""

    def setUp(self):
        super().setUp()
        self.prompt = Prompt()
        self.addCleanup(self.prompt.close)

    def test_paste_source_echoes_only_last_value(self):
        self.assertEqual(self.prompt.paste_source("1 + 1\nprint(3)\n2 + 2\n"), "3\n4\n")

    def test_type_statement_fails_on_body_of_two_lines(self):
        output = self.prompt.type_statement("def f():\n    x = 1\n    return x\n\n")
        self.assertIn("IndentationError", output)


@slow
@needs_prompt
class LessonTests(PageCase):
    def setUp(self):
        super().setUp()
        self.pasting_prompt, self.typing_prompt = Prompt(), Prompt()
        self.addCleanup(self.pasting_prompt.close)
        self.addCleanup(self.typing_prompt.close)

    def check_python(self, block, names, page):
        sources = [re.sub(r"(?m)^... ?", "", lines) for lines in STATEMENT.findall(block)]
        outputs = list(map(get_expected_output, doctest.DocTestParser().get_examples(block)))
        pasted = "".join(sources)
        self.check_output("pasted", pasted, self.pasting_prompt.paste_source(pasted), outputs)
        for source, expected in zip(sources, outputs):
            actual = self.typing_prompt.type_statement(source)
            self.check_output("typed", source, actual, [expected])

    def check_output(self, mode, source, actual, outputs):
        expected = "".join(outputs)
        matches = doctest.OutputChecker().check_output(expected, actual, FLAGS)
        self.assertTrue(matches, f"{mode}:\n{source}expected:\n{expected}actual:\n{actual}")


MANUAL_PAGES = [
    LESSONS[0].parents[1] / f"{stem}.md"
    for stem in ("contributing", "features", "python-api", "regression-table")
]

for doc_page in [*sorted(LESSONS[0].parent.glob("*.md")), *MANUAL_PAGES]:
    if "```pycon" in doc_page.read_text(encoding="utf-8"):
        name = f"test_{doc_page.stem.replace('-', '_')}_works_pasted_and_typed"
        setattr(LessonTests, name, lambda self, page=doc_page: self.check_page(page))
