"""Numbers with separators, signs, bounds and units."""

from math import isnan
from random import Random

from dslr.data.numbers import parse_column, read_number
from tests.data.support import ReaderCase


class ParseNumbers(ReaderCase):
    def test_read_number_parses_common_formats(self):
        for cell, number in {
            "−2": -2,
            "1 234.5": 1234.5,
            "€3": 3,
            "12%": 12,
            "4-": -4,
            "1e-3": 0.001,
        }.items():
            with self.subTest(cell=cell):
                self.assertEqual(read_number(cell), number)
        for cell in ("1_000", "inf", "1e999", "1,23", "1.2.3", "(3", "-3-", "e5", "$"):
            with self.subTest(cell=cell):
                self.assertIsNone(read_number(cell), cell)

    def test_parse_column_fast_path_agrees_with_read_number(self):
        random = Random(4)
        for trial in range(2000):
            with self.subTest(trial=trial):
                mark = random.choice(".,")
                cell = "".join(random.choices("0123456789.,_-+e ", k=random.randint(1, 6)))
                (value,) = parse_column([[cell]], mark).values
                self.assertEqual(None if isnan(value) else value, read_number(cell, mark), cell)

    def test_parse_column_finds_the_majority_unit_across_chunks(self):
        # Three cells are in kg and two in g, though g comes first. So rows 0 and 1 are non-numeric.
        numbers = parse_column([["<300 g", "400 g"], ["7", ""], ["1 kg", ">2 kg", "3 kg"]], ".")
        self.assertEqual(str(list(numbers.values)), "[nan, nan, 7.0, nan, 1.0, 2.0, 3.0]")
        self.assertEqual(numbers[1:], ({0: "<300 g", 1: "400 g"}, {5: ">2 kg"}, "kg"))

    def test_parse_column_reads_bounds_units_and_accounting_formats(self):
        for cells, numbers in (
            (["<5", ">= 100", "90+", "7"], [5, 100, 90, 7]),
            (["36.7 mm", "42mm", "40"], [36.7, 42, 40]),
            (["12,50 zł", "3 zł"], [12.5, 3]),
            (["1 year", "2 years", "10+ years"], [1, 2, 10]),
            (["CHF 1'200", "CHF 5"], [1200, 5]),
            ([" $42.00 ", " $-   ", " $(5.00)", "($1)"], [42, 0, -5, -1]),
        ):
            with self.subTest(cells=cells):
                column = self.make_column(*cells)
                self.assertEqual((column.kind, list(column.numbers)), ("numeric", numbers))

    def test_parse_column_rejects_a_minority_unit(self):
        for cells in (["1 kg", "2 kg", "300 g"], ["1", "2", "5k"], ["1k", "2k", "500"]):
            with self.subTest(cells=cells):
                self.assertEqual(str(list(self.make_column(*cells).numbers)), "[1.0, 2.0, nan]")
