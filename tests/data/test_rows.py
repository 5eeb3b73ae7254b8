"""Splitting lines into rows: quotes, comments and ambiguous rows."""

from random import Random

from dslr import read_csv
from tests.data.support import ReaderCase
from tests.support import (
    PUBLIC,
    as_csv,
    needs_public_data,
)


class RowReader(ReaderCase):
    def test_parse_rows_keeps_stray_quotes_between_tabs(self):
        random = Random(0)
        texts = ['"so good', 'a 6"', '"Up" is fine', 'it is "bad", no', "plain, really"]
        for trial in range(60):
            with self.subTest(trial=trial):
                rows = [(random.choice(texts), str(i)) for i in range(random.randint(3, 70))]
                table = self.table("text\tn\n" + "".join(f"{text}\t{n}\n" for text, n in rows))
                self.assertEqual(list(zip(table["text"].cells, table["n"].cells)), rows)
                self.assertEqual(list(table.source.line_numbers), list(range(2, len(rows) + 2)))

    def test_parse_rows_honors_real_quotes_between_tabs(self):
        texts = ["two\nlines", "a\ttab", 'a "quote"', "both\nof\tthem"]
        table = self.table(as_csv([["n", "text"], *enumerate(texts)], delimiter="\t"))
        self.assertEqual(table["text"].cells, texts)

    def test_parse_rows_warns_if_quotes_may_join_rows(self):
        self.assertEqual(len(self.table('n,text\n1,"so good\n2,a 6"\n3,fine\n')), 2)
        self.assertIn("line 2: a quote joins lines", self.notes)

    @needs_public_data
    def test_read_csv_keeps_every_imdb_review(self):
        path = PUBLIC / "reviews" / "imdb_labelled.txt"
        self.refused(["describe", path], "no header")
        self.assertEqual(len(read_csv(path, header=False)), 1000)

    def test_parse_rows_unwraps_text_formulas(self):
        table = self.table('zip,amount\n"=""01234""",="10"\n="02345",="20"\n="01234",="60"\n')
        self.assertEqual(list(table["amount"].numbers), [10, 20, 60])
        self.assertEqual(table["zip"].distinct_labels, {"01234", "02345"})

    def test_read_csv_accepts_a_header_that_starts_with_a_hash(self):
        for header, names in (("#,b", ["#", "b"]), ("# a,b", ["a", "b"]), ("#a,b", ["#a", "b"])):
            with self.subTest(header=header):
                self.assertEqual(self.table(f"# made by hand\n{header}\n1.5,2\n3,4\n").names, names)

    def test_read_csv_rejects_an_ambiguous_row_unless_an_option_resolves_it(self):
        for text, option, lines in (
            ("a,b\ncm,cm\n1,5\n3,7\n", {"skip": 0}, [3, 4]),
            ("a,b\nND,ND\n1,5\n3,7\n", {"missing": ["ND"]}, [2, 3, 4]),
            ("Sales, by region\nregion,sales\nN,1\nS,2\n", {"skip": 1}, [3, 4]),
        ):
            with self.subTest(text=text):
                self.refused(["describe", self.write(text)], "line 2", "--skip")
                self.assertEqual(self.read_line_numbers(text, **option), lines)
