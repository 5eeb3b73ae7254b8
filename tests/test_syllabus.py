"""Run each command of docs/syllabus.md, and find each of its bold figures in the output."""

import re
import shlex
from decimal import Decimal

from tests.support import PUBLIC, ROOT, Case, needs_public_data

PAGE = (ROOT / "dslr" / "docs" / "syllabus.md").read_text(encoding="utf-8")
EXERCISES = re.findall(r"^\| ([^|]*) \| `(\w+ \S+\.csv [^`]*)` \| (.*) \|$", PAGE, re.M)
NUMBER = r"-?\d+(?:,\d{3})*(?:\.\d+)?"


def parse_numbers(text):
    return [Decimal(x.replace(",", "")) for x in re.findall(NUMBER, text)]


class SyllabusTest(Case):
    def test_exercises_cover_every_command_on_page(self):
        self.assertEqual(len(EXERCISES), PAGE.count(" --target "))

    @needs_public_data
    def test_commands_print_expected_figures_and_write_charts(self):
        for title, command, expectation in EXERCISES:
            with self.subTest(title):
                name, file_name, *options = shlex.split(command)
                output = self.ok(name, PUBLIC / "textbook" / file_name, *options).out
                printed = parse_numbers(output)
                for expected in parse_numbers(" ".join(re.findall(r"\*\*(.*?)\*\*", expectation))):
                    rounding_error = Decimal("0.5").scaleb(expected.as_tuple().exponent)
                    error = min(abs(number - expected) for number in printed)
                    self.assertLessEqual(error, rounding_error, f"{expected} is not in\n{output}")
                for path in re.findall(r"\S+\.svg", command):
                    self.assertIn("<svg", self.read(path))
