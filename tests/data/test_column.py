"""The kind of a column, and its non-numeric cells."""

from dslr import describe
from dslr.data.column import is_identifier_name
from tests.data.support import ReaderCase


class ColumnKind(ReaderCase):
    def test_numbers_warns_with_the_line_of_a_non_numeric_cell(self):
        table = self.table('dose,note\n1,"two\nlines"\n\n2,a\nabout 5,b\n4,c\n')
        self.assertEqual(describe(table).columns["dose"]["count"], 3)
        self.assertIn("line 6: 'about 5'", self.notes)

    def test_numbers_treats_infinity_as_non_numeric(self):
        self.assertEqual(self.make_column(1, 2, "inf", 4).kind, "numeric")
        self.assertIn("'inf'", self.notes)

    def test_kind_is_inferred_from_cells_and_name(self):
        for kind, cells in {
            "numeric": range(1, 7),
            "categorical": ["0", "1", "2", "3+"] * 5,
            "text": ["Ann", "Bo", "Cy", "Di"],
            "date": ["1 Jan 2024", "2 Jan 2024"] * 5,
            "empty": ["", "NA"],
        }.items():
            with self.subTest(kind=kind):
                self.assertEqual(self.make_column(*cells).kind, kind)
        self.assertEqual(self.make_column(45322, 45323, name="Start date").kind, "date")
        self.assertEqual(self.make_column(1100, 4000, name="days_to_date").kind, "numeric")
        self.assertEqual(self.make_column(*range(7), *["unknown"] * 4).kind, "numeric")

    def test_is_identifier_name_matches_whole_words(self):
        for name in ("Index", "#", "s_no", "Unnamed: 0", "userID", "id2", "IDNumber"):
            with self.subTest(name=name):
                self.assertTrue(is_identifier_name(name), name)
        for name in ("paid", "Body Mass Index", "hours", "Width"):
            with self.subTest(name=name):
                self.assertFalse(is_identifier_name(name), name)

    def test_kind_is_categorical_for_codes_and_ranges(self):
        for cells in (["02134", "10001"], ["S1", "S2"], ["<=50K", ">50K"], ["1st", "2nd"]):
            with self.subTest(cells=cells):
                self.assertEqual(self.make_column(*cells * 2).kind, "categorical", cells)
