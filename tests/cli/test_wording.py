"""Each sentence agrees with the figures beside it."""

import re

from dslr.analysis.train import format_stop_epoch
from dslr.charts.decision_regions import format_epoch_title
from dslr.learn.cost import Point
from dslr.learn.optimizers.minimize import History
from tests.support import DATASETS, Case, rows_of

TINY = [DATASETS / "tiny.csv", "--target", "passed"]


class Numbers(Case):
    def test_predict_writes_seven_digits_or_whole_integer_part(self):
        # y = base + x / 3, so x = 1 gives base + 0.333...
        for base, expected in ((0, "0.3333333"), (5000, "5000.333"), (123456789, "123456789")):
            with self.subTest(base):
                self.write([["x", "y"], *([3 * i, base + i] for i in range(5))])
                self.ok("train", "data.csv", "--target", "y", "--model", "linear")
                predicted_rows = rows_of(self.ok("predict", self.write("x\n1\n", "new.csv")).out)
                self.assertEqual(predicted_rows[1][-1], expected)


class Labels(Case):
    def test_histogram_names_small_category_with_enough_rows(self):
        # Label k has 30 - k rows, and k + 1 of them are yes. So the smallest, 11, has 12 / 19.
        rows = [[f"t{k}", "yes" if i <= k else "no"] for k in range(12) for i in range(30 - k)]
        self.write([["type", "y"], *rows, ["odd", "yes"], ["odder", "yes"]])
        self.ok("histogram", "data.csv", "--target", "y")
        text = " ".join(re.sub("<[^>]*>", " ", self.read("histogram.svg")).split())
        self.assertIn("63% of the rows where type is t11 have y = yes, against 3%", text)
        self.assertIn("2 rare labels (2 rows, not ranked)", text)
        self.assertIn("Not drawn: 4 labels (98 rows)", text)  # 26 + 25 + 24 + 23


class Epochs(Case):
    def test_format_stop_epoch_gives_best_and_last_epoch(self):
        def make_history(best_epoch, length):
            history = History(Point([0.0], 1.0, [0.0], []), 0)
            history.epoch = best_epoch
            history.costs = [1.0] * (length + 1)
            return history

        self.assertEqual(format_stop_epoch([make_history(1, 1)]), "after 1 epoch")
        self.assertEqual(format_stop_epoch([make_history(5, 25)]), "at epoch 5 of 25")
        self.assertEqual(
            format_stop_epoch([make_history(3, 3), make_history(8, 8)]), "after 3 to 8 epochs"
        )
        self.assertEqual(
            format_stop_epoch([make_history(3, 23), make_history(8, 8)]), "at epochs 3 to 8 of 23"
        )

    def test_trace_chart_says_down_to_only_at_new_minimum(self):
        costs = [0.7, 0.4, 0.6, 0.5, 0.3]
        self.assertEqual([e for e in range(5) if "down to" in format_epoch_title(costs, e)], [1, 4])

    def test_trace_reports_cost_above_initial_cost(self):
        out = self.ok("trace", *TINY, "--learning-rate", 100).out
        self.assertIn("higher than the 0.693147 at the start", out)  # ln 2
        self.assertNotIn("overshot", self.ok("trace", *TINY, "--learning-rate", 1).out)


class Thresholds(Case):
    def test_evaluate_multiclass_rejects_costs_and_draws_roc(self):
        self.write("Index,y\n0,a\n1,b\n2,c\n")
        self.write("Index,y,P(a),P(b),P(c)\n0,a,1,0,0\n1,b,0,1,0\n2,c,0,0,1\n", "predicted.csv")
        self.refused(["evaluate", "predicted.csv", "data.csv", "--costs", "1,5"], "has 3 classes")
        # Each class's one row has the highest probability of it, so every area is 1.
        self.ok("evaluate", "predicted.csv", "data.csv", "--chart", "c.svg")
        self.assertIn("mean area under the ROC curves is 1.0000", self.read("c.svg"))
