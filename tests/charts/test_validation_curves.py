"""Learning curves, validation curves and coefficient paths, on invented tables."""

from math import log10
from random import Random
from xml.etree import ElementTree

import dslr
from dslr.charts.axes import fit_ticks
from dslr.charts.scales import Scale
from dslr.charts.validation_curves import _compute_paths, _compute_positions
from tests.support import DATASETS, Case


def make_table(seed, row_count, feature_count, signal, noise=1.0):
    """y is `signal` of the first feature, plus noise."""
    random = Random(seed)
    table = {
        f"x{j}": [random.uniform(-2, 2) for _ in range(row_count)] for j in range(feature_count)
    }
    return {**table, "y": [random.gauss(signal(x), noise) for x in table["x0"]]}


def draw_text(table, **options):
    """All the text in the chart of a linear model."""
    chart = dslr.comparison_chart(dslr.compare(table, "y", **{"model": "linear", **options}))
    texts = ElementTree.fromstring(chart.svg).iterfind(".//{*}text")
    return "\n".join("".join(text.itertext()) for text in texts)


class Diagnosis(Case):
    def test_comparison_chart_finds_high_bias_in_a_line_through_a_parabola(self):
        for seed in range(5):
            with self.subTest(seed=seed):
                table = make_table(seed, 200, 1, lambda x: 3 * x * x)
                text = draw_text(table, vary={"degree": [1, 2]})
                self.assertIn("For degree = 1: high bias (underfitting).", text)
                self.assertIn("For degree = 2: no sign", text)
                self.assertIn("best: degree=2", text)
                self.assertIn("160: high bias", draw_text(table, vary={"rows": [80, 160]}))

    def test_comparison_chart_finds_high_variance_until_there_are_enough_rows(self):
        # With p weights and n rows, the training MSE is about 1 - p/n and the test MSE 1 + p/(n-p).
        for seed in range(5):
            with self.subTest(seed=seed):
                table = make_table(seed, 400, 10, lambda x: 2 * x)
                text = draw_text(table, vary={"rows": [20, 320]})
                self.assertIn("For rows = 20: high variance", text)
                self.assertIn("For rows = 320: no sign", text)

    def test_comparison_chart_gives_the_same_diagnosis_for_rmse_and_mse(self):
        table = make_table(0, 40, 15, lambda x: 2 * x)
        for metric in ("rmse", "mse"):
            with self.subTest(metric=metric):
                text = draw_text(table, vary={"l2": [0, 1000]}, metric=metric)
                self.assertIn("For l2 = 0: high variance", text)
                self.assertIn("For l2 = 1000: high bias", text)


class Views(Case):
    def test_comparison_chart_has_a_view_for_each_option_and_penalty(self):
        table = make_table(0, 60, 2, lambda x: x)
        cases = [  # the options, and the numbers of learning curves, validation curves and paths
            ({}, [0, 1, 0]),
            ({"vary": {"scale": ["standard", "minmax"]}}, [0, 1, 0]),
            ({"vary": {"l1": [0, 1, 500]}}, [0, 1, 1]),
            ({"vary": {"l2": [None, 1]}}, [0, 1, 1]),
            ({"vary": {"rows": [9, 40], "l2": [1, 9]}}, [1, 1, 1]),
            ({"vary": {"degree": [1, 2], "features": [["x0"], ["x1"]]}}, [0, 2, 0]),
        ]
        for options, counts in cases:
            with self.subTest(options):
                text = draw_text(table, **options)
                titles = ("Learning curve", "Validation curve", "Coefficient path")
                # Every view is drawn twice: wide and narrow.
                self.assertEqual([text.count(title) / 2 for title in titles], counts)

    def test_comparison_chart_omits_a_diverged_setting_and_the_path_of_a_network(self):
        arguments = ["compare", DATASETS / "pokemon.csv", "--target", "Legendary", "--folds", 2]
        arguments += ["--features", "HP", "--epochs", 3, "--chart", "c.svg"]
        self.ok(*arguments, "--optimizer", "batch", "--vary", "learning-rate=9000,1")
        self.assertNotIn(">9000<", self.read("c.svg"))
        self.ok(*arguments, "--model", "network", "--vary", "l2=0,1")
        self.assertNotIn("Coefficient path", self.read("c.svg"))

    def test_compute_paths_refits_on_all_rows(self):
        # x is standardized already, so the ridge weight is Σxy / (Σx² + l2) = 60 / (20 + l2).
        table = {"x": [-1, 1] * 10, "y": [x * 3 + i // 2 for i, x in enumerate([-1, 1] * 10)]}
        result = dslr.compare(table, "y", model="linear", vary={"l2": [10, 40]})
        trials = sorted(result.trials, key=lambda trial: trial.settings["l2"])
        self.assertClose(_compute_paths(result, trials), {"x": [2, 1]}, 1e-4)

    def test_compute_positions_chooses_the_scale(self):
        cases = [
            ([1, 2, 3], [1, 2, 3], "a"),
            ([0, 1], [0, 1], "a"),
            ([0, 1, 50], [-1, 0, log10(50)], "a (log scale)"),
            (["p", "q"], [0, 1], "a"),
        ]
        for values, positions, title in cases:
            with self.subTest(values):
                self.assertClose(_compute_positions(values, "a"), [positions, title])

    def test_fit_ticks_skips_a_given_label_that_would_overlap(self):
        scale = Scale(0, 100, 100, labels={0: "a", 10: "b", 100: "a very long label"})
        ticks, _ = fit_ticks(scale, 13, is_horizontal=True)
        self.assertEqual(list(ticks), [0, 100])
        self.assertTrue(ticks[100].endswith("…"))
