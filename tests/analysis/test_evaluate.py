from math import log

from tests.support import Case


class Evaluate(Case):
    def write_files(self, predictions, truth):
        return (
            "evaluate",
            self.write(predictions, "predictions.csv"),
            self.write(truth, "truth.csv"),
        )

    def test_evaluate_matches_rows_by_identifier(self):
        score = self.json(
            *self.write_files("id,y\n1,a\n2,b\n3,b\n", "x,ID,Y\n0,3,a\n0,2,b\n0,1.0,a\n")
        )
        self.assertClose([score["accuracy"], score["confusion"]], [2 / 3, [[1, 1], [0, 1]]])

    def test_evaluate_matches_identifiers_with_different_names(self):
        command = self.write_files("id,y\n1,a\n2,b\n3,a\n", "PassengerId,y\n2,b\n1,a\n3,a\n")
        self.assertEqual(self.json(*command)["accuracy"], 1)

    def test_evaluate_prefers_any_unique_column_to_a_row_counter(self):
        for predictions, truth in (
            ("Index,customer,y\n0,C2,a\n1,C1,b\n", "customer,y\nC1,b\nC2,a\n"),
            ("Index,customer,y\n0,C2,a\n1,C1,b\n", "Index,who,y\n0,C1,b\n1,C2,a\n"),
            (",id,y\n0,7,a\n1,5,b\n", ",id,y\n0,5,b\n1,7,a\n"),
        ):
            with self.subTest(predictions=predictions, truth=truth):
                self.assertEqual(self.json(*self.write_files(predictions, truth))["accuracy"], 1)

    def test_evaluate_rejects_positions_that_a_shared_column_contradicts(self):
        self.refused(
            self.write_files("who,y\nC1,a\nC2,b\n", "who,y\nC1,a\nC3,b\n"), "do not correspond"
        )
        self.refused(
            self.write_files("who,y\nA,a\nA,b\nB,a\n", "who,y\nB,a\nA,b\nA,a\n"),
            "cannot be matched",
        )

    def test_predict_prefers_an_identifier_to_a_row_counter(self):
        self.ok("train", self.write(",id,x,y\n0,k,1,a\n1,j,2,b\n"), "--target", "y")
        self.assertEqual(self.ok("predict", "data.csv").out, "id,y\nk,a\nj,b\n")

    def test_evaluate_accepts_a_target_named_index(self):
        self.ok("train", self.write("x,Index\n1,0\n2,0\n3,1\n4,1\n"), "--target", "Index")
        self.ok("predict", "data.csv", "-o", "predictions.csv")
        self.assertEqual(self.json("evaluate", "predictions.csv", "data.csv")["accuracy"], 1)

    def test_evaluate_scores_ambiguous_numbers_as_classes_and_continuous(self):
        exact = self.json(*self.write_files("y\n2\n4\n6\n", "y\n2\n4\n6\n"))
        self.assertEqual((exact["rms"], exact["accuracy"]), (0, 1))
        self.assertNotIn("at 0.5", self.ok("evaluate", "predictions.csv", "truth.csv").out)
        off_by_one = self.json(*self.write_files("y\n2\n4\n6\n", "y\n3\n5\n7\n"))
        self.assertEqual((off_by_one["rms"], "accuracy" in off_by_one), (1, False))

    def test_evaluate_matches_by_position_without_an_identifier(self):
        self.assertEqual(
            self.json(*self.write_files("Index,y\n0,1\n1,0\n", "#,y\n5,1.0\n5,1\n"))["accuracy"],
            0.5,
        )

    def test_evaluate_rejects_unmatched_rows_and_missing_predictions(self):
        self.refused(
            self.write_files("id,y\n1,a\n2,b\n", "id,y\n1,a\n3,b\n"), "do not correspond", "'3'"
        )
        self.refused(self.write_files("y\na\nb\n", "y\na\nb\nb\n"), "do not correspond")
        self.refused(
            self.write_files("id,y\n1,a\n2,\n", "id,y\n1,a\n2,b\n"), "line 3", "no prediction"
        )

    def test_evaluate_scores_probabilities(self):
        predictions = "y,P(a),P(b)\na,0.75,0.25\na,0.5,0.5\n"
        score = self.json(*self.write_files(predictions, "y\na\nb\n"))
        self.assertClose([score["log_loss"], score["roc_auc"]], [(log(4 / 3) + log(2)) / 2, 1])
        self.assertIsNone(score["classes"]["b"]["precision"])

    def test_evaluate_scores_continuous_predictions(self):
        self.assertClose(self.json(*self.write_files("y\n1.5\n5.5\n", "y\n1\n9\n"))["rms"], 2.5)
        self.assertEqual(
            self.json(*self.write_files("y\n0.4\n0.3\n", "y\n0\n1\n"))["accuracy"], 0.5
        )
