"""Detection of the delimiter, the header, description rows and footnotes."""

from tests.data.support import ReaderCase


class Layout(ReaderCase):
    def test_has_row_names_detects_r_output(self):
        table = self.table('"height","team"\n"1",170,"red"\n"2",NA,NA\n"3",160,"blue"\n')
        self.assertEqual(table.names, ["rownames", "height", "team"])
        self.assertEqual(table["team"].labels, ["red", "", "blue"])

    def test_detect_delimiter_ignores_commas_inside_cells(self):
        self.assertEqual(
            self.compute_means("price;tags\n2,5;['a', 'b', 'c']\n3,5;['a', 'd']\n6;['e']"),
            {"price": 4},
        )

    def test_is_data_row_accepts_years_as_names(self):
        self.assertEqual(
            self.compute_means("land,2019,2020\na,1,5\nb,3,7\n"), {"2019": 2, "2020": 6}
        )

    def test_is_data_row_detects_numbers_without_a_header(self):
        text = "5.0,3.1,a\n6.0,2.9,b\n7.0,3.3,a\n"
        self.refused(["describe", self.write(text)], "line 1", "--no-header")
        self.assertEqual(self.compute_means(text, header=False)["column_1"], 6)
        self.assertEqual(self.compute_means(text, header=True)["5"], 6.5)

    def test_is_data_row_detects_labels_without_a_header(self):
        self.write("red,small,yes\nblue,big,no\nred,big,yes\nblue,small,no\n")
        self.refused(["describe", "data.csv"], "--no-header")

    def test_find_header_allows_an_unnamed_text_column(self):
        table = self.table("name,color,size,\nAnn,red,big,check\nBob,red,big,\nCy,blue,NA,\n")
        self.assertEqual(table.names, ["name", "color", "size", "Unnamed: 3"])

    def test_detect_delimiter_recognizes_a_single_column(self):
        self.assertEqual(self.compute_means("x\n1,5\n2,5\n3,5\n"), {"x": 2.5})
        self.assertEqual(len(self.table('x\n1\n""\n3\n\n')), 3)

    def test_is_description_row_keeps_a_row_that_could_be_data(self):
        rest = "S2,1.2,30,B\nS3,2.2,41,A\nS4,0.9,28,B\n"
        for first in ("S1,<0.5,ND,C", "S1,ND,lost,C", "one,ND,ND,A", "one,-,?,C", "one,ND,,C"):
            with self.subTest(first=first):
                self.assertEqual(
                    self.read_line_numbers(f"sample,lead,zinc,site\n{first}\n{rest}"), [2, 3, 4, 5]
                )

    def test_is_description_row_detects_consecutive_rows(self):
        text = 'id,Q1,Q2\nWho?,"Your age, in years",Again?\n{a},{b},{c}\n'
        text += "R1,52,No\nR2,22,No\nR3,9,No\nR4,8,Yes\n"
        self.assertEqual(self.read_line_numbers(text), [4, 5, 6, 7])

    def test_is_footnote_keeps_a_row_that_could_be_data(self):
        self.assertEqual(self.read_line_numbers("x,y\n1,2\n3,4\nfrom the office,\n"), [2, 3])
        self.assertEqual(self.read_line_numbers("who,y\nAl Ra,2\nBo Li,4\nCy Da,\n"), [2, 3, 4])
        self.refused(["describe", self.write("x,y\n1,2\n3,4\n5\n")], "line 4")

    def test_detect_delimiter_recognizes_space_aligned_columns(self):
        for text in ("mpg   cyl\n34.5   8 \n 9.5  12\n", '"mpg" "cyl"\n"1" 34.5 8\n"2" 9.5 12\n'):
            with self.subTest(text=text):
                self.assertEqual(list(self.table(text)["mpg"].numbers), [34.5, 9.5])
        self.assertEqual(self.table("body length\n36 mm\n42 mm\n").names, ["body length"])
        self.refused(["describe", self.write("a:b\nx:1\ny:2\n")], "':'", "--delimiter")

    def test_is_data_row_detects_labels_and_sentences_without_a_header(self):
        rows = [("ham", "See you at six"), ("spam", "Win a prize now"), ("ham", "Thanks!")]
        for name, content in (
            ("label first", rows),
            ("label last", [row[::-1] for row in rows]),
            ("one word", rows[::-1]),
            ("tabs", "".join("\t".join(row) + "\n" for row in rows)),
        ):
            with self.subTest(name):
                self.refused(["describe", self.write(content)], "line 1", "--no-header")

    def test_read_csv_keeps_a_header_above_sentences(self):
        for header in (["spam", "text"], ["label", "Text of the message"]):
            with self.subTest(header=header):
                table = self.table([header, ["spam", "Win a prize"], ["ham", "See you at six"]])
                self.assertEqual(table.names, header)
