from math import log
from random import Random

import dslr
from tests.support import Case

ARGUMENTS = ["data.csv", "--target", "y"]


class Leaks(Case):
    def write_columns(self, **columns):
        random = Random(0)
        columns["noise"] = [random.random() for _ in columns["y"]]
        self.write([list(columns), *zip(*columns.values())])

    def test_build_dataset_drops_copies_of_the_target(self):
        y = [i * i % 3 for i in range(60)]
        self.write_columns(alive=["ny"[k] for k in y], dead=[5 - k for k in y], y=y)
        excluded = self.json("train", *ARGUMENTS)["set_aside"]
        self.assertEqual(
            excluded, dict.fromkeys(["alive", "dead"], "the target under another name")
        )
        named = self.json("train", *ARGUMENTS, "--features", "alive")
        self.assertEqual((named["holdout"]["accuracy"], named["suspects"]), (1, ["alive"]))

    def test_train_drops_a_named_counter_and_flags_an_unnamed_one(self):
        self.write_columns(
            No=range(1, 61), Number=[i % 13 for i in range(60)], y="a" * 30 + "b" * 30
        )
        self.assertEqual(self.json("train", *ARGUMENTS)["set_aside"], {"No": "an identifier"})
        self.write_columns(hours=range(1, 61), y="a" * 30 + "b" * 30)
        trained, without = (
            self.json("train", *ARGUMENTS),
            self.json("train", *ARGUMENTS, "--drop", "hours"),
        )
        self.assertEqual((trained["features"][0], trained["suspects"]), ("hours", ["hours"]))
        self.assertEqual(trained["without_suspects"], without["holdout"])

    def test_build_dataset_drops_monotonic_copies_of_a_continuous_target(self):
        y = Random(1).sample(range(1, 500), 60)
        self.write_columns(
            ly=map(log, y), inverse=[1 / v for v in y], rounded=[v // 10 for v in y], y=y
        )
        for command in ("train", "compare", "coefficients"):
            result = self.json(command, *ARGUMENTS, "--model", "linear")
            self.assertEqual(list(result["set_aside"]), ["ly", "inverse"])
            self.assertIn(
                "Set aside: ly (the", self.ok(command, *ARGUMENTS, "--model", "linear").out
            )
        self.assertEqual(
            self.json("train", *ARGUMENTS, "--model", "linear")["suspects"], ["rounded"]
        )

    def test_build_dataset_keeps_the_year_of_a_growing_target(self):
        self.write_columns(year=range(1950, 2000), y=[i * i for i in range(50)])
        self.assertIn("year", self.json("train", *ARGUMENTS, "--model", "linear")["features"])

    def test_build_dataset_keeps_a_category_with_many_rare_labels(self):
        towns = [f"town {i % 2 if i < 80 else i}" for i in range(200)]
        self.write_columns(town=towns, y=[i < 80 for i in range(200)])
        self.assertIn("town", self.json("train", *ARGUMENTS)["features"])

    def test_build_dataset_treats_one_value_and_blanks_as_two_categories(self):
        # Whoever is ticked is ill, and so is one in five of the others.
        for tick in ("1", "yes"):
            self.write_columns(ticked=[tick] * 60 + [""] * 40, y="i" * 68 + "w" * 32)
            self.assertEqual(self.json("train", *ARGUMENTS)["holdout"]["accuracy"], 92 / 100)
        self.write_columns(ticked=["x"] * 12 + [""] * 12, y="iiw" * 4 + "iww" * 4)
        self.assertEqual(self.json("coefficients", *ARGUMENTS)["rows"], 24)

    def test_estimator_fit_keeps_every_column(self):
        y = [hours > 20 for hours in range(1, 41)]
        X = {"id": range(1, 41), "same": y, "fixed": [7] * 40, "name": map("n{}".format, range(40))}
        self.assertEqual(dslr.LogisticRegression().fit(X, y).features, list(X))

    def test_build_dataset_keeps_a_target_copy_that_is_the_only_feature(self):
        self.write([["x", "y"], *([x, 2 * x] for x in range(1, 61))])
        self.assertClose(
            self.json("train", *ARGUMENTS, "--model", "linear")["coefficients"]["y"]["x"], 2
        )

    def test_train_keeps_a_suspected_leak_and_reports_the_score_without_it(self):
        # Days in hospital tell the outcome, in all but one row of 200.
        y = [i % 2 for i in range(200)]
        self.write_columns(days=[77, *(i % 7 + 50 * y[i] for i in range(1, 200))], y=y)
        trained, without = (
            self.json("train", *ARGUMENTS),
            self.json("train", *ARGUMENTS, "--drop", "days"),
        )
        self.assertEqual(trained["without_suspects"], without["holdout"])
        for command in ("train", "compare", "report"):
            self.assertRegex(
                self.ok(command, *ARGUMENTS).out, "'days' predicts the target.*\nWithout days"
            )
