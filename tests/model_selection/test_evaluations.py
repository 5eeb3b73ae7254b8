import dslr
from tests.model_selection.support import DATA, make_random_walks, make_visits
from tests.support import Case


class Evaluations(Case):
    def test_train_and_compare_report_the_primary_evaluation_first(self):
        self.write(make_visits(30, 8))
        trained = self.json("train", *DATA)
        group, rows = trained["evaluations"]
        self.assertEqual(
            group, {"split": "group", "columns": ["patient_id"], "score": trained["holdout"]}
        )
        self.assertEqual(rows["score"], self.json("train", *DATA, "--group", "none")["holdout"])
        self.assertEqual(self.json("compare", *DATA)["evaluations"], [group, rows])

    def test_summary_gives_both_scores_only_if_they_disagree(self):
        for jitter, expected in ((0.1, True), (100, False)):
            with self.subTest(jitter=jitter):
                study = dslr.study(
                    self.table(make_visits(30, 8, jitter)),
                    "y",
                    features=[f"x{j}" for j in range(20)],
                )
                self.assertEqual("evaluations disagree" in " ".join(study.summary), expected)
                self.assertIn("random rows, assumed independent", study.files["index.html"])

    def test_baseline_rmse_comes_from_the_training_mean(self):
        table = {"x": range(25), "y": [i + i % 2 for i in range(25)]}
        score = dslr.train(table, "y", model="linear", test="x>=23").holdout.score
        # The first 23 targets sum to 253 + 11. Both test targets are 24.
        self.assertClose(score.baseline_rms, 24 - 264 / 23)

    def test_baseline_accuracy_comes_from_the_training_majority_class(self):
        table = {"x": range(30), "y": "aaab" * 5 + "bbbbbbbaaa"}
        score = dslr.train(table, "y", test="x>=20").holdout.score
        self.assertEqual((score.commonest, score.baseline), ("a", 3 / 10))

    def test_verdict_credits_a_model_that_beats_the_training_mean(self):
        table = {"x": range(50), "y": [i * i for i in range(50)]}
        result = dslr.train(table, "y", model="linear", time="x")
        self.assertLess(result.holdout.score.r_squared, 0)
        self.assertIn("less error than the training mean", result.verdict)

    def test_test_rows_stay_out_of_the_saved_model_and_the_other_evaluations(self):
        header, *rows = make_random_walks()
        result = dslr.train(
            self.table([header, *rows]), "y", model="linear", test="date>=2020-10-01"
        )
        expected = dslr.train(self.table([header, *rows[:274]]), "y", model="linear")
        self.assertEqual(result.holdout.rows, list(range(274, 300)))
        self.assertEqual([each.split for each in result.evaluations], ["test", "time", "rows"])
        self.assertEqual(result.evaluations[1:], expected.evaluations)
        self.assertClose(result.model.layers, expected.model.layers)

    def test_split_by_condition_refuses_invalid_conditions(self):
        self.write(make_visits(20, 2))
        self.assertEqual(self.json("train", *DATA, "--test", "patient_id=P3")["holdout"]["rows"], 2)
        self.refused(["train", *DATA, "--test", "x0>99"], "no labeled row passes")
        self.refused(["train", *DATA, "--test", "x0>big"], "holds numbers")
        self.refused(["train", *DATA, "--test", "x0"], "not a condition", code=2)
