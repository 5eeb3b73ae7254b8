"""Missing-value codes: `--missing`, and the outlier warning that suggests it."""

from tests.support import (
    Case,
    rows_of,
)

CSV_TEXT = "Family Size,age\n8,8\n2,999\n3,-1\n8,30\n"


class MissingCodes(Case):
    def count_missing(self, *codes):
        columns = self.json("describe", self.write(CSV_TEXT), "--missing", *codes)["columns"]
        return [column["missing"] for column in columns.values()]

    def test_describe_applies_a_qualified_code_to_its_column_only(self):
        for codes, expected in (
            (["8"], [2, 1]),
            (["Family Size=8"], [2, 0]),
            (["family_size=8.0"], [2, 0]),
            (["age=999", "age=-1", "2"], [1, 2]),
        ):
            with self.subTest(codes=codes):
                self.assertEqual(self.count_missing(*codes), expected)

    def test_read_csv_accepts_a_mapping_from_column_to_codes(self):
        table = self.table(CSV_TEXT, missing={"age": [999, -1], "Family Size": 2})
        self.assertEqual(table["age"].cells, ["8", "", "", "30"])
        self.assertEqual(table["Family Size"].cells, ["8", "", "3", "8"])

    def test_describe_rejects_a_code_for_an_unknown_column(self):
        command = ["describe", self.write(CSV_TEXT), "--missing", "aeg=999"]
        self.refused(command, "'aeg=999' names no column", "'age'")

    def test_read_csv_keeps_literal_codes_that_contain_an_equals_sign(self):
        table = self.table("x,y\n1,a\n2,n=0\n3,b\n", missing=["n=0", "<=0"])
        self.assertEqual(table["y"].cells, ["a", "", "b"])

    def test_predict_applies_the_saved_code_to_its_column_only(self):
        self.write([["a", "b", "y"], *([i % 9, i % 11, i % 9 + i % 11 > 9] for i in range(99))])
        self.ok("train", "data.csv", "--target", "y", "--missing", "a=8")
        self.write("A,b\n8,8\n,8\n8,\n", "new.csv")
        _, coded, empty, both = rows_of(self.ok("predict", "new.csv", "--probabilities").out)
        self.assertEqual(coded[1:], empty[1:])
        self.assertNotEqual(coded[1:], both[1:])


class OutlierAdvice(Case):
    def get_notes(self, outlier, row_count, center, *options):
        values = [outlier] * row_count + [center + i % 10 / 10 for i in range(100 - row_count)]
        self.write([["x 1", "y"], *([x, i % 2] for i, x in enumerate(values))])
        return self.ok("train", "data.csv", "--target", "y", *options).err

    def test_train_advises_missing_for_a_code(self):
        for code, center in ((999, 1), (-9999, 1), (99.9, 1), (98, 1), (-1, 50), (0, 50)):
            with self.subTest(code=code):
                self.assertIn(f'--missing "x 1={code}"', self.get_notes(code, 4, center))

    def test_train_does_not_advise_missing_for_a_measurement(self):
        for case in ((8, 4, 1), (9, 1, 1), (11, 4, 1), (1, 4, 50), (0, 45, 50), (1234, 1, 1)):
            with self.subTest(case=case):
                self.assertNotIn("--missing", self.get_notes(*case))

    def test_train_reports_a_single_outlier_that_is_not_a_code(self):
        self.assertIn("line 2: 1234 is far from", self.get_notes(1234, 1, 1))
