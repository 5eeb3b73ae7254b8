import argparse
import itertools
import shlex
import unittest
from random import Random
from unittest import mock

from dslr.formatting import TextTable, format_command, format_number, render_text


class Formatting(unittest.TestCase):
    def test_render_text_wraps_table_between_columns(self):
        table = TextTable(["", "first", "身長"], [["n", "1", "22"]])
        self.assertEqual(render_text([table], 14), "   first  身長\nn      1    22\n")
        self.assertEqual(render_text([table], 13), "   first\nn      1\n\n   身長\nn    22\n")

    def test_format_number_keeps_significant_digits_without_exponent(self):
        random = Random(0)
        for _ in range(500):
            x = random.choice([-1, 1]) * 10 ** random.uniform(-7, 14)
            significant = random.randint(1, 8)
            text = format_number(x, significant)
            self.assertNotIn("e", text)
            error = abs(float(text.replace(",", "")) / x - 1)
            self.assertLessEqual(error, 5 * 10**-significant)  # half of the last digit

    def test_format_command_round_trips_through_posix_shell(self):
        arguments = ["a b", "it's", "$(x) `y`", 'say "hi"', "#", "back\\", "*"]
        with mock.patch("os.name", "posix"):  # shlex reads as a POSIX shell does
            line = format_command(arguments)
        self.assertEqual(shlex.split(line), arguments)

    def test_format_command_uses_double_quotes_on_windows(self):
        with mock.patch("os.name", "nt"):
            line = format_command(["train", "my dir\\", "US$", 'a"b'])
        self.assertEqual(line, 'train "my dir\\\\" "US$" "a""b"')

    def test_format_command_quotes_powershell_expansions(self):
        arguments = ["cost$usd", "it's $5", "a`b", ","]
        for environment, expected in (
            ({}, """'cost$usd' 'it''s $5' 'a`b' ",\""""),
            ({"PROMPT": "$P$G"}, '''"cost$usd" "it's $5" "a`b" ","'''),  # cmd.exe
        ):
            with self.subTest(environment), mock.patch.dict("os.environ", environment, clear=True):
                with mock.patch("os.name", "nt"):
                    line = format_command(arguments)
                self.assertEqual(line, expected)

    def test_format_command_round_trips_values_with_leading_hyphen(self):
        parser = argparse.ArgumentParser()
        parser.add_argument("--drop", nargs="+", action="extend")
        parser.add_argument("--target")
        for names in itertools.product(["a", "-b", "-log10(p)", "-c d", "-"], repeat=3):
            with self.subTest(names), mock.patch("os.name", "posix"):
                line = format_command(["--drop", *names, "--target", "-y"])
                actual = vars(parser.parse_args(shlex.split(line)))
                self.assertEqual(actual, {"drop": list(names), "target": "-y"})

    def test_render_text_aligns_combining_accents(self):
        # "e" and U+0301 are two characters in one terminal cell: pad with two spaces.
        table = TextTable(["abc", "x"], [["e\u0301", "1"]])
        self.assertEqual(render_text([table]), "abc  x\ne\u0301    1\n")
