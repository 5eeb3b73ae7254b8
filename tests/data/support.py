"""Helpers for the tests of the CSV reader."""

from dslr import describe
from tests.support import Case


class ReaderCase(Case):
    def make_column(self, *cells, name="x"):
        return self.table([[name, "other"], *([cell, "z"] for cell in cells)])[name]

    def compute_means(self, text, **options):
        return {
            name: s["mean"] for name, s in describe(self.table(text, **options)).columns.items()
        }

    def read_line_numbers(self, text, **options):
        return list(self.table(text, **options).source.line_numbers)
