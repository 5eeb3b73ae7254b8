from dslr import LogisticRegression
from tests.support import NEW_STUDENTS, SCHOOL, Case, first_rows, rows_of


class Predict(Case):
    def setUp(self):
        super().setUp()
        self.ok("train", self.write(first_rows(SCHOOL, 100), "train.csv"))
        self.new_rows = first_rows(NEW_STUDENTS, 30)

    def run_predict(self, rows):
        return self.ok("predict", self.write(rows), "--probabilities")

    def test_predict_is_independent_of_the_other_rows(self):
        together = rows_of(self.run_predict(self.new_rows).out)
        for i in (1, 7):
            with self.subTest(i=i):
                self.assertEqual(
                    rows_of(self.run_predict([self.new_rows[0], self.new_rows[i]]).out)[1],
                    together[i],
                )

    def test_predict_matches_columns_by_name(self):
        reordered = [[cell.lower() for cell in reversed(row)] for row in self.new_rows]
        self.assertEqual(
            rows_of(self.run_predict(reordered).out)[1:],
            rows_of(self.run_predict(self.new_rows).out)[1:],
        )

    def test_predict_names_a_missing_column(self):
        self.refused(["predict", self.write([row[:-1] for row in self.new_rows])], "'Flying'")

    def test_predict_warns_about_other_units_and_unseen_categories(self):
        for row in self.new_rows[1:]:
            row[5], row[6] = "Both", row[6] and float(row[6]) / 1000
        warnings = self.run_predict(self.new_rows).err
        self.assertIn("'Arithmancy' lies far", warnings)
        self.assertIn("30 rows with a value not seen in training ('Both')", warnings)

    def test_predict_numbers_the_rows_if_the_identifier_repeats(self):
        rows = [["#", *self.new_rows[0][1:]], *(["7", *row[1:]] for row in self.new_rows[1:3])]
        predictions = rows_of(self.ok("predict", self.write(rows), "--keep", "#").out)
        self.assertEqual([row[:2] for row in predictions], [["Index", "#"], ["0", "7"], ["1", "7"]])

    def test_predict_accepts_a_number_for_a_numeric_looking_category(self):
        model = LogisticRegression().fit([["1"], ["2"], ["many"], ["lots"]] * 3, "abaa" * 3)
        self.assertEqual(model.predict([[2.0]]), ["b"])
