"""CSV output that is safe to open in a spreadsheet."""

import csv
import io
import random

from dslr.data.labels import normalize_label
from dslr.data.writer import escape_cell, format_csv
from tests.support import (
    Case,
    rows_of,
)


def find_formulas(text):
    """The cells that start like a formula when `text` is split on semicolons or tabs."""
    readers = (csv.reader(io.StringIO(text), delimiter=delimiter) for delimiter in ";\t")
    cells = (cell.strip() for reader in readers for row in reader for cell in row)
    return [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


class FormulaEscaping(Case):
    def test_escape_cell_changes_only_formulas(self):
        for cell in ("=1+1", "+cmd", "-2+3", "@SUM(A1)", " =x"):
            with self.subTest(cell=cell):
                self.assertEqual(escape_cell(cell), "'" + cell)
        for cell in ("+", "-", "-1", "+2.5e3", "++", "A+", "<=50K"):
            with self.subTest(cell=cell):
                self.assertEqual(escape_cell(cell), cell)

    def test_escape_cell_escapes_a_formula_after_any_delimiter(self):
        generator = random.Random(0)
        for _ in range(2000):
            cell = "a" + "".join(generator.choices('a1;,\t\n" =+-@', k=6))
            text = format_csv(["id", "note", "y"], [[0, escape_cell(cell), 1]])
            with self.subTest(cell):
                self.assertEqual(find_formulas(text), [])
                self.assertEqual(normalize_label(escape_cell(cell)), normalize_label(cell))

    def test_label_with_semicolon_round_trips_through_weights_and_predictions(self):
        self.write("x,y\n1,a\n2,a\n8,b;=1+1\n9,b;=1+1\n")
        self.ok("train", "data.csv", "--target", "y", "--weights", "weights.csv")
        self.ok("predict", "data.csv", "weights.csv", "--probabilities", "-o", "predictions.csv")
        self.assertEqual(find_formulas(self.read("weights.csv") + self.read("predictions.csv")), [])
        metrics = self.json("evaluate", "predictions.csv", "data.csv")
        self.assertEqual((metrics["accuracy"], metrics["roc_auc"]), (1, 1))

    def test_evaluate_matches_an_escaped_label(self):
        self.write("x,=label\n1,a\n2,a\n8,=1+1\n9,=1+1\n")
        self.ok("train", "data.csv", "--target", "=label")
        self.ok("predict", "data.csv", "--probabilities", "-o", "predictions.csv")
        header, *rows = rows_of(self.read("predictions.csv"))
        self.assertEqual((header[1], rows[-1][1]), ("'=label", "'=1+1"))
        self.ok(
            "train", "data.csv", "--target", "=label", "--weights", "w.csv", "--positive", "=1+1"
        )
        self.assertEqual(rows_of(self.read("w.csv"))[0][1], "'=1+1")
        score = self.json("evaluate", "predictions.csv", "data.csv")
        self.assertEqual((score["accuracy"], score["roc_auc"]), (1, 1))
