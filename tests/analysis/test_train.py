from random import Random

import dslr
from tests.support import DATASETS, SCHOOL, Case, first_rows

POKEMON = [DATASETS / "pokemon.csv", "--target", "Legendary"]


class Train(Case):
    def test_train_reports_excluded_columns_with_reasons(self):
        rows = [["id", "name", "born", "fixed", "none", "x", "y"]]
        rows += [[i, f"n{i}", f"2001-02-{i + 1:02}", 7, "", i % 3, "ab "[i % 3]] for i in range(9)]
        ran = self.ok("train", self.write(rows), "--target", "y")
        reasons = "id (an identifier), name (names or free text), born (dates), "
        reasons += "none (empty), fixed (constant)"
        self.assertIn(reasons, ran.out)
        self.assertIn("left out 3 rows with no label", ran.err)
        self.assertIn("too few to set any aside", ran.err)

    def test_train_fits_the_saved_model_on_all_rows(self):
        with_holdout, without = (self.json("train", *POKEMON, "--holdout", h) for h in (0.2, 0))
        self.assertEqual(with_holdout["coefficients"], without["coefficients"])
        self.assertEqual((with_holdout["holdout"]["rows"], without["holdout"]), (160, None))

    def test_train_reports_a_score_near_the_baseline(self):
        self.assertIn(
            "no better than always predicting False",
            self.ok("train", *POKEMON, "--features", "Generation").out,
        )

    def test_train_warns_about_an_outlier_and_saves_a_model_that_matches_its_score(self):
        random = Random(0)
        rows = [[x := random.gauss(0, 1), x > random.gauss(0, 0.5)] for _ in range(500)]
        clean = self.table([["x", "y"], *rows])
        outlier_row = dslr.train(clean, "y", holdout=0.2).holdout.rows[0]
        rows[outlier_row][0] = 999999
        table = self.table([["x", "y"], *rows])
        result = dslr.train(table, "y", holdout=0.2)
        saved = result.model.score(clean, clean["y"].labels)
        self.assertGreater(saved, max(0.8, result.holdout.score.interval[0]))
        self.assertIn("fitted on 400 rows, because", repr(result))
        result = dslr.train(table, "y")
        self.assertEqual(len(result.training.rows), 500)  # never a fold's model
        saved = result.model.score(clean, clean["y"].labels)
        self.assertGreater(saved, result.holdout.score.interval[0])
        self.assertRegex(self.notes, f"line {outlier_row + 2}: 999999 .* --missing x=999999")

    def test_train_reports_a_missing_value_code_with_its_count(self):
        self.write([["age", "y"], *([20 + i % 50 if i % 5 else 999, i % 2] for i in range(100))])
        self.assertRegex(
            self.ok("train", "data.csv", "--target", "y").err, "20 rows.*--missing age=999"
        )

    def test_train_cross_validates_a_small_table_as_compare_does(self):
        self.write(first_rows(SCHOOL, 200))
        trained, compared = self.json("train", "data.csv"), self.json("compare", "data.csv")
        self.assertEqual((trained["holdout"]["rows"], trained["folds"]), (200, 5))
        # The folds are equally large, so the pooled accuracy is the mean of theirs.
        self.assertClose(trained["holdout"]["accuracy"], compared["results"][0]["accuracy"])
        self.assertIn("pools 5 folds", self.ok("train", "data.csv").out)

    def test_train_holds_out_one_fifth_above_5000_rows(self):
        for rows, scored in ((5000, 5000), (5005, 1001)):
            with self.subTest(rows=rows):
                data = {"x": [i * i % 17 for i in range(rows)], "y": [i % 2 for i in range(rows)]}
                self.assertEqual(dslr.train(data, "y").holdout.score.rows, scored)

    def test_train_names_the_features_that_sum_to_the_target(self):
        random = Random(0)
        parts = [[random.randrange(100) for _ in range(4)] for _ in range(60)]
        for noise, expected in ((0, ["total"]), (1, [])):
            with self.subTest(noise=noise):
                rows = [[a, b, c, a + b + y + noise * (c % 2), y] for a, b, c, y in parts]
                table = self.table([["a", "b", "c", "total", "y"], *rows])
                result = dslr.train(table, "y", model="linear")
                self.assertEqual(result.suspects, expected)
                self.assertEqual("exactly - 'a' - 'b' + 'total'" in repr(result), not noise)

    def test_train_suggests_a_threshold_from_the_dominant_error_type(self):
        random = Random(0)
        self.write([["x", "y"], *([random.gauss(1.5 * (i < 60), 1), i < 60] for i in range(900))])
        arguments = "train", "data.csv", "--target", "y"
        self.assertIn("lower --threshold", self.ok(*arguments).out)
        self.assertIn("higher --threshold", self.ok(*arguments, "--balance").out)
        self.assertNotIn("penalty shrinks", self.ok(*arguments).out)

    def test_train_suggests_no_threshold_when_overfitting(self):
        random = Random(0)
        rows = [[random.gauss(0.4 * (i < 15), 1) for _ in range(30)] + [i < 15] for i in range(150)]
        self.write([[*(f"x{j}" for j in range(30)), "y"], *rows])
        output = self.ok("train", "data.csv", "--target", "y", "--l2", 0.001).out
        self.assertEqual(("overfitting" in output, "--threshold" in output), (True, False))

    def test_balance_warns_that_probabilities_are_not_frequencies(self):
        self.assertIn("no longer frequencies", self.ok("train", *POKEMON, "--balance").out)
        self.assertIn(
            "no longer frequencies", self.ok("predict", POKEMON[0], "--probabilities").err
        )

    def test_train_uses_a_feature_with_tiny_values(self):
        self.write([["tiny", "y"], *([f"{i}e-12", i > 15] for i in range(1, 31))])
        self.assertEqual(self.json("train", "data.csv", "--target", "y")["training"]["accuracy"], 1)

    def test_train_accepts_100_numeric_classes(self):
        self.write([["x", "y"], *([i % 100, i % 100] for i in range(200))])
        trained = self.json("train", "data.csv", "--target", "y", "--epochs", 1, "--holdout", 0)
        self.assertEqual(len(trained["coefficients"]), 100)

    def test_train_rejects_invalid_targets(self):
        self.refused(["train", POKEMON[0]], "--target", "'Legendary'")
        self.refused(["train", POKEMON[0], "--target", "Color"], "no column 'Color'")
        self.refused(["train", POKEMON[0], "--target", "HP"], "--model linear")
        self.refused(["train", self.write("x,y\n1,a\n2,a\n"), "--target", "y"], "only one class")
        self.refused(["train", *POKEMON, "--positive", "Maybe"], "'Maybe'")
        self.refused(["train", *POKEMON, "--holdout", 1], "--holdout", code=2)


class Invariance(Case):
    def test_train_and_describe_are_invariant_to_order_and_units(self):
        random = Random(7)
        header, *rows = [[row[j] for j in (1, 5, 6, 8, 18)] for row in first_rows(SCHOOL, 120)]
        options = {"holdout": 0, "tolerance": 1e-9}
        clean = self.table([header, *rows])
        summary = dslr.describe(clean).columns["Flying"]
        expected = dslr.train(clean, **options).model.predict_proba(clean)
        for repetition in range(5):
            with self.subTest(repetition=repetition):
                order, column_order = random.sample(range(120), 120), random.sample(range(5), 5)
                factor, shift = 10 ** random.uniform(-6, 6), random.uniform(-100, 100)
                changed = [
                    [*rows[i][:4], rows[i][4] and (float(rows[i][4]) + shift) * factor]
                    for i in order
                ]
                table = self.table([[row[j] for j in column_order] for row in [header, *changed]])
                P = dslr.train(table, **options).model.predict_proba(table)
                self.assertClose(P, [expected[i] for i in order], 1e-6)
                new = dslr.describe(table).columns["Flying"]
                restored = [
                    new["25%"] / factor - shift,
                    new["std"] / factor,
                    new["skewness"],
                    new["kurtosis"],
                ]
                self.assertClose(
                    restored, [summary[name] for name in ("25%", "std", "skewness", "kurtosis")]
                )
