from random import Random
from xml.etree import ElementTree

from dslr.metrics.probabilities import compute_threshold_counts
from dslr.metrics.score import Score
from dslr.metrics.threshold import add_best_threshold
from tests.support import Case


class BestThreshold(Case):
    def build_arguments(self, ys, ps):
        predictions = [[i, int(p >= 0.5), 1 - p, p] for i, p in enumerate(ps)]
        self.write([["id", "y", "P(0)", "P(1)"], *predictions], "predictions.csv")
        return (
            "evaluate",
            "predictions.csv",
            self.write([["id", "y"], *enumerate(ys)]),
            "--target",
            "y",
        )

    def test_evaluate_reports_probability_metrics_and_costs(self):
        arguments = self.build_arguments([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1])
        score = self.json(*arguments, "--costs", "1,5", "--chart", "curves.svg")
        self.assertClose(score["brier"], (0.1**2 + 0.6**2 + 0.6**2 + 0.1**2) / 4)
        self.assertClose(score["average_precision"], (1 / 1 + 2 / 3) / 2)
        self.assertEqual((score["best_cost"], score["cost_at_half"]), (1, 1 + 5))
        self.assertTrue(0.1 < score["best_threshold"] <= 0.4)
        self.assertIn(
            "false", "".join(ElementTree.parse("curves.svg").getroot().itertext()).lower()
        )

    def test_evaluate_returns_threshold_of_minimum_cost(self):
        for seed in range(10):
            random = Random(seed)
            ps = [random.randrange(1, 20) / 20 for _ in range(30)]
            ys, fn_cost = [int(random.random() < p) for p in ps], random.choice([0.2, 1, 7])
            score = self.json(*self.build_arguments(ys, ps), "--costs", f"1,{fn_cost}")
            actual, *others = (
                sum((p >= t) * (1 - y) + fn_cost * (p < t) * y for p, y in zip(ps, ys))
                for t in (score["best_threshold"], 1, *ps)
            )
            with self.subTest(seed=seed):
                self.assertClose([actual, score["best_cost"]], [min(others)] * 2)

    def test_add_best_threshold_classifies_each_fold_at_threshold_of_other_folds(self):
        labels = [True, False]
        folds = [
            compute_threshold_counts(labels, [0.4, 0.3]),
            compute_threshold_counts(labels, [0.2, 0.1]),
        ]
        score = Score(
            4, "yes", curves={"yes": compute_threshold_counts(labels * 2, [0.4, 0.3, 0.2, 0.1])}
        )
        result = add_best_threshold(score, 1, 5, folds)
        # The second fold's threshold, just under 0.2, gives the first a false positive: 1.
        # The first fold's, just under 0.4, gives the second a false negative: 5.
        # In-sample, only the row at 0.3 is misclassified.
        self.assertEqual((result.cross_validated_cost, result.best_cost), (1 + 5, 1))


class CostsInTraining(Case):
    def test_train_chooses_threshold_on_holdout(self):
        # Of the 6 held-out rows with x = 1, 2 are positive: 4 FP at 1 each, or 2 FN at 5 each.
        rows = [*[[0, 0]] * 7, *[[1, 0]] * 4, *[[1, 1]] * 2]
        self.write([["part", "x", "y"], *([part, *row] for part in "aaab" for row in rows)])
        arguments = ["train", "data.csv", "--target", "y", "--features", "x", "--costs", "1,5"]
        holdout = self.json(*arguments, "--test", "part=b")["holdout"]
        self.assertEqual(holdout["cost_at_half"], 10)
        self.assertEqual(holdout["best_cost"], holdout["cross_validated_cost"])
        self.assertLess(holdout["best_threshold"], 2 / 6)
        self.refused([*arguments, "--holdout", "0"], "has not seen")
        self.refused([*arguments, "--model", "linear"], "probability")
