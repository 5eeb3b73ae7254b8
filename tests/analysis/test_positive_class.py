"""The model's positive class reaches every threshold and metric, and is named there."""

from random import Random

from tests.support import Case, rows_of


class PositiveClass(Case):
    def write_predictions(self, labels, *options):
        random = Random(0)
        values = [random.gauss(0, 1) for _ in range(200)]
        self.write([["x", "y"], *([x, labels[x > random.gauss(-1, 1)]] for x in values)])
        self.ok("train", "data.csv", "--target", "y", *options)
        return self.write(self.ok("predict", "data.csv", "--probabilities").out, "p.csv")

    def test_evaluate_threshold_gives_its_reported_cost_in_predict(self):
        for labels in (("fraud", "ok"), ("0", "1"), ("no", "yes"), ("-a", "-b")):
            for positive in labels:
                with self.subTest(positive=positive):
                    path = self.write_predictions(labels, f"--positive={positive}")
                    score = self.json("evaluate", path, "data.csv", "--costs", "1,5")
                    self.assertEqual(score["positive"], positive)
                    ran = self.ok("predict", "data.csv", "--threshold", score["best_threshold"])
                    self.assertIn(f"positive class, '{positive}'", ran.err)
                    pairs = zip(rows_of(self.read("data.csv"))[1:], rows_of(ran.out)[1:])
                    wrong = [true for (_, true), (_, y) in pairs if true != y.lstrip("'")]
                    expected = sum(5 if true == positive else 1 for true in wrong)
                    self.assertEqual(score["best_cost"], expected)

    def test_predict_appends_the_positive_class_only_if_it_is_not_the_default(self):
        for positive, extra in (("ok", []), ("fraud", ["model_positive_class"])):
            with self.subTest(positive=positive):
                path = self.write_predictions(("fraud", "ok"), "--positive", positive)
                expected = ["Index", "y", "P(fraud)", "P(ok)", *extra]
                self.assertEqual(rows_of(self.read(path))[0], expected)

    def test_commands_name_the_positive_class(self):
        path = self.write_predictions(("fraud", "ok"), "--positive", "fraud")
        options = ("data.csv", "--target", "y", "--positive", "fraud")
        for command, expected in (
            (("evaluate", path, "data.csv"), "Average precision (fraud)"),
            (("evaluate", path, "data.csv", "--costs", "1,5"), "positive class is fraud"),
            (("evaluate", path, "data.csv", "--positive", "ok"), "Average precision (ok)"),
            (("train", *options, "--costs", "1,5"), "positive class is fraud"),
            (("compare", *options), "F1 are for fraud"),
        ):
            with self.subTest(command=command):
                self.assertIn(expected, self.ok(*command).out)

    def test_evaluate_ignores_the_recorded_class_if_the_truth_has_a_third(self):
        path = self.write_predictions(("fraud", "ok"), "--positive", "fraud")
        self.write(self.read("data.csv").replace("ok", "disputed", 1))
        self.assertNotIn("positive", self.json("evaluate", path, "data.csv"))

    def test_evaluate_asks_for_positive_if_the_file_does_not_identify_it(self):
        self.write("y,P(ok),P(fraud)\nok,0.9,0.1\nfraud,0.2,0.8\n", "p.csv")
        command = ["evaluate", "p.csv", self.write("y\nok\nfraud\n"), "--costs", "1,5"]
        self.refused(command, "--positive")
        self.assertEqual(self.json(*command, "--positive", "fraud")["positive"], "fraud")
