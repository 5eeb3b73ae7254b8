"""The table of a linear model's weights. All the tables here are invented."""

from random import Random

import dslr
from dslr.analysis.train import format_weights
from dslr.charts.residuals import make_residual_chart
from tests.support import Case


def train_exact_model(seed, **options):
    """y = 3·a - 0.00002·b, where a is about 1 and b about 1,000,000, after 45 unrelated columns."""
    random = Random(seed)
    names = [*(f"n{j}" for j in range(45)), "a", "b"]
    columns = {name: [random.gauss(0, 1) for _ in range(300)] for name in names}
    columns["b"] = [1e6 * value for value in columns["b"]]
    columns["y"] = [3 * a - 2e-5 * b for a, b in zip(columns["a"], columns["b"])]
    return dslr.train(dslr.Table.from_columns(columns), "y", model="linear", l2=0, **options)


class FormatWeightsTest(Case):
    def test_format_weights_sorts_by_effect_and_zeroes_rounding_error(self):
        for seed, scale in enumerate(("standard", "minmax")):
            with self.subTest(scale=scale):
                _, table, note = format_weights(train_exact_model(seed, scale=scale, holdout=0))
                # The effect of b is about 0.00002 · 1,000,000 = 20, and that of a about 3.
                expected = [["intercept", "0"], ["b", "-0.00002"], ["a", "3"]]
                self.assertEqual([row[:2] for row in table.rows[:3]], expected)
                self.assertEqual({row[1] for row in table.rows[3:]}, {"0"})
                self.assertIn("The 7 smallest are not shown", note)  # 47 - 40

    def test_make_residual_chart_zeroes_rounding_error(self):
        chart = make_residual_chart(train_exact_model(0, holdout=0))
        self.assertEqual(chart.title, "The RMSE is 0, but for rounding")
