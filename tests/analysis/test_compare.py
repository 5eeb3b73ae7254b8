from unittest import mock

from dslr.analysis.compare import Comparison, Trial, compare
from dslr.model_selection.cross_validation import compute_outputs
from tests.support import DATASETS, Case

POKEMON = [DATASETS / "pokemon.csv", "--target", "Legendary"]


class Compare(Case):
    def test_compare_ranks_a_grid_best_first(self):
        arguments = "--vary", "features=Generation,Total+HP", "--vary", "balance=no,yes"
        results = self.json("compare", *POKEMON, *arguments)["results"]
        accuracies = [result["accuracy"] for result in results]
        self.assertEqual((len(results), accuracies), (4, sorted(accuracies, reverse=True)))
        self.assertEqual(results[-1]["settings"], {"features": ["Generation"], "balance": True})

    def test_compare_pools_leave_one_out_predictions(self):
        self.write([["x", "y"], [0, 0], [1, 1], [2, 4]])
        arguments = ["compare", "data.csv", "--target", "y", "--model", "linear", "--features", "x"]
        (result,) = self.json(*arguments, "--folds", 3)["results"]
        # The line through the other two points misses by 2, 1 and 2; their mean by 2.5, 1 and 3.5.
        self.assertClose(result["rms"], ((4 + 1 + 4) / 3) ** 0.5, 1e-6)
        self.assertClose(result["baseline_rms"], ((6.25 + 1 + 12.25) / 3) ** 0.5)
        self.refused([*arguments, "--folds", 4], "too few for 4 folds")

    def test_is_within_noise_uses_the_corrected_t_test(self):
        # Differences of d - 1, d, d + 1 have variance 1, so the error is √(1/3 + 1/2) = 0.913.
        # Student's t for 2 degrees of freedom is 4.303, so d must pass 3.93.
        best, far, near = (
            Trial({}, {"accuracy": sum(a) / 3}, {"accuracy": a})
            for a in ([5, 5, 5], [2, 1, 0], [2.1, 1.1, 0.1])
        )
        comparison = Comparison(None, 3, "accuracy", [best, near, far])
        self.assertEqual([comparison.is_within_noise(t) for t in (near, far)], [True, False])

    def test_compare_gives_zero_precision_to_a_class_never_predicted(self):
        # In each fold, c's one row is predicted as a: the precisions are 4/5, 4/4 and 0.
        self.write([["x", "y"], *[["p", "a"]] * 20, *[["q", "b"]] * 20, *[["p", "c"]] * 5])
        (result,) = self.json("compare", "data.csv", "--target", "y")["results"]
        self.assertClose(result["precision"], (4 / 5 + 1 + 0) / 3)

    def test_compare_ranks_a_diverged_setting_last(self):
        arguments = (
            "--features",
            "HP",
            "--optimizer",
            "batch",
            "--epochs",
            5,
            "--vary",
            "learning-rate=9000,1",
        )
        self.assertRegex(
            self.ok("compare", *POKEMON, *arguments).out,
            "learning-rate=1 .*\nlearning-rate=9000 +diverged",
        )

    def test_compare_rejects_varying_the_rows_or_target(self):
        for text in ("frequency=HP,Speed", "positive=True,False", "group=HP,none", "test=HP>9"):
            with self.subTest(text=text):
                self.refused(["compare", *POKEMON, "--vary", text], "same rows", code=2)
        arguments = "--target", "Generation", "--vary", "model=linear,logistic"
        self.refused(["compare", POKEMON[0], *arguments], "Compare them separately")

    def test_compare_folds_do_not_depend_on_the_order_of_settings(self):
        rows = ([i // 3, i % 7, i % 5, i // 3 % 2] for i in range(60))
        self.write([["patient_id", "a", "b", "y"], *rows])
        for text in ("drop=patient_id,b", "drop=b,patient_id"):
            with self.subTest(text=text):
                split = self.json("compare", "data.csv", "--target", "y", "--vary", text)["split"]
                self.assertIn("patient_id", split)

    def test_compare_rejects_invalid_variations(self):
        for text in ("color=1", "epochs", "epochs=many", "optimizer=best"):
            with self.subTest(text=text):
                self.refused(["compare", *POKEMON, "--vary", text], code=2)

    def test_compare_ranks_each_metric_in_its_own_direction(self):
        # Of the 15 rows with x = 1, 5 are positive. Only --balance finds them, at 10 false
        # positives.
        self.write([["x", "y"], *[[0, 0]] * 35, *[[1, 0]] * 10, *[[1, 1]] * 5])
        arguments = ["compare", "data.csv", "--target", "y", "--vary", "balance=yes,no", "--metric"]
        for metric, balance in {"accuracy": False, "recall": True, "log_loss": False}.items():
            with self.subTest(metric=metric):
                best = self.json(*arguments, metric)["results"][0]
                self.assertEqual(best["settings"], {"balance": balance})
        self.assertIn("first in Recall, by a clear margin", self.ok(*arguments, "recall").out)
        # -(0.1·ln 0.1 + 0.9·ln 0.9) = 0.3251
        self.assertIn("no features scores Log loss 0.3251", self.ok(*arguments, "log_loss").out)
        self.refused([*arguments, "rms"], "no rms", "roc_auc")
        self.refused([*arguments, "auc"], "roc_auc", code=2)

    def test_compare_averages_the_training_score_over_the_folds(self):
        self.write([["x", "y"], [0, 0], [1, 1], [2, 4], [3, 9]])
        arguments = ["compare", "data.csv", "--target", "y", "--model", "linear", "--features", "x"]
        (result,) = self.json(*arguments, "--folds", 4, "--metric", "rmse")["results"]
        # Three adjacent points leave the residuals (1, -2, 1) / 3, so the MSE is 2/9. The other
        # two sets of three leave (6, -9, 3) / 7, so it is 6/7.
        self.assertClose(result["training"]["mse"], (2 / 9 + 6 / 7) / 2, 1e-6)
        self.assertClose(result["mse"], result["rms"] ** 2)

    def test_compare_predicts_only_the_test_rows(self):
        table = {"x": [i * i % 17 for i in range(30)], "y": [i / 7 for i in range(30)]}
        path = "dslr.model_selection.cross_validation.compute_outputs"
        with mock.patch(path, wraps=compute_outputs) as spy:
            compare(table, "y", model="linear", group=["none"])
        self.assertEqual([len(call.args[2]) for call in spy.call_args_list], [6] * 5)

    def test_compare_varies_the_number_of_training_rows(self):
        self.write([["x", "y"], *([i / 3, i * i] for i in range(10))])
        arguments = ["compare", "data.csv", "--target", "y", "--model", "linear", "--features", "x"]
        many, few = self.json(*arguments, "--vary", "rows=2,8")["results"]
        self.assertEqual(few["settings"], {"rows": 2})
        self.assertClose(few["training"]["rms"], 0, 1e-6)  # a line through two points
        self.assertClose(many["rms"], self.json(*arguments)["results"][0]["rms"], 1e-6)
        for size in (9, 1, -3):
            with self.subTest(size=size):
                self.refused([*arguments, "--vary", f"rows=4,{size}"], f"rows={size}", "2 to 8")

    def test_compare_reports_sensitivity_and_specificity(self):
        # --balance predicts 1 for x = 1: all 5 positives, and 10 of the 45 negatives.
        self.write([["x", "y"], *[[0, 0]] * 35, *[[1, 0]] * 10, *[[1, 1]] * 5])
        arguments = ["compare", "data.csv", "--target", "y", "--vary", "balance=yes,no", "--metric"]
        for metric, expected in {"sensitivity": [1, 35 / 45], "specificity": [0, 1]}.items():
            with self.subTest(metric=metric):
                best = self.json(*arguments, metric)["results"][0]
                self.assertClose([best["sensitivity"], best["specificity"]], expected)
        self.assertIn(
            "Sensitivity: 1.0000, Specificity: 0.7778",
            self.ok("train", "data.csv", "--target", "y", "--balance").out,
        )
