from math import isnan, log, sqrt
from random import Random

import dslr
from dslr.inference.diagnostics import compute_hosmer_lemeshow
from tests.support import Case

# The least-squares line is y = 1.3 + 0.8x, so RSS = 1.8 and s² = 1.8 / (4 - 2) = 0.9.
LINE = "x,y\n0,1\n1,3\n2,2\n3,4\n"
RESIDUALS = [-0.3, 0.9, -0.9, 0.3]
LEVERAGE = [0.7, 0.3, 0.3, 0.7]  # 1/4 + (x - 1.5)² / 5


class DiagnosticsTests(Case):
    def build_arguments(self, text, model="linear"):
        return "coefficients", self.write(text), "--target", "y", "--model", model, "--diagnostics"

    def diagnose(self, text, *options, model="linear"):
        return self.json(*self.build_arguments(text, model), *options)["diagnostics"]

    def test_compute_influence_matches_formulas_for_a_line(self):
        actual = self.diagnose(LINE)
        self.assertClose(actual["residuals"], RESIDUALS)
        self.assertClose(actual["leverage"], LEVERAGE)
        outer, inner = 0.09 * 0.7 / (2 * 0.9 * 0.3**2), 0.81 * 0.3 / (2 * 0.9 * 0.7**2)
        self.assertClose(actual["cooks_distance"], [outer, inner, inner, outer])
        # Without the row, s² = (1.8 - e² / (1 - h)) / 1.
        outer, inner = 0.3 / sqrt(1.5 * 0.3), 0.9 / sqrt((1.8 - 0.81 / 0.7) * 0.7)
        self.assertClose(actual["studentized_residuals"], [-outer, inner, -inner, outer])

    def test_compute_influence_matches_formulas_for_a_two_by_two_table(self):
        # At x = 0, p = 1/4 and h = 1/4. The positive row's squared Pearson residual is 3.
        actual = self.diagnose("x,y\n0,1\n0,0\n0,0\n0,0\n1,1\n1,0\n", model="logistic")
        self.assertClose(actual["leverage"], [1 / 4] * 4 + [1 / 2] * 2)
        self.assertClose(actual["cooks_distance"][0], 3 * 0.25 / (2 * 0.75**2))
        self.assertClose(actual["studentized_residuals"][0], sqrt(2 * log(4) + 3 * 0.25 / 0.75))
        self.assertEqual(actual["hosmer_lemeshow"]["df"], 0)
        self.assertIsNone(actual["hosmer_lemeshow"]["p"])

    def test_compute_influence_equals_refit_with_an_indicator_for_the_row(self):
        random = Random(0)
        data = {name: [random.gauss(0, 1) for _ in range(12)] for name in "aby"}
        actual = dslr.coefficients(data, "y", model="linear", diagnostics=True).diagnostics
        self.assertClose(sum(actual.leverage), 3)
        for row in range(12):
            with self.subTest(row=row):
                indicator = [float(i == row) for i in range(12)]
                refit = dslr.coefficients({**data, "d": indicator}, "y", model="linear")
                self.assertClose(actual.studentized_residuals[row], refit.terms["d"].t)

    def test_compute_influence_is_undefined_at_leverage_one(self):
        text = "x,d,y\n0,0,1\n1,0,3\n2,0,2\n3,0,4\n2,1,9\n"
        actual = self.diagnose(text)
        self.assertClose(actual["leverage"], [*LEVERAGE, 1])
        self.assertIsNone(actual["cooks_distance"][4])
        self.assertIsNone(actual["studentized_residuals"][4])
        self.assertIn("leverage 1: '6'", self.ok(*self.build_arguments(text)).out)

    def test_compute_influence_gives_only_leverage_for_an_exact_fit(self):
        text = "x,y\n0,1\n1,3\n2,5\n3,7\n"
        actual = self.diagnose(text)
        self.assertClose(actual["leverage"], LEVERAGE)
        self.assertEqual(actual["cooks_distance"] + actual["studentized_residuals"], [None] * 8)
        self.assertNotIn("Most influential", self.ok(*self.build_arguments(text)).out)

    def test_studentize_is_undefined_where_the_other_rows_fit_exactly(self):
        actual = self.diagnose("x,y\n0,1\n1,3\n2,9\n3,7\n4,9\n")["studentized_residuals"]
        self.assertEqual([t is None for t in actual], [False, False, True, False, False])

    def test_compute_vif_is_reciprocal_of_unexplained_fraction(self):
        # r(a, b) = 4 / 5, so each VIF is 1 / (1 - 0.64).
        actual = self.diagnose("a,b,y\n0,1,5\n1,3,1\n2,2,7\n3,4,2\n")
        self.assertClose(actual["vif"], {"a": 1 / 0.36, "b": 1 / 0.36})

    def test_compute_vif_uses_uncentered_powers(self):
        # x = 0..3 and x² have the sums of squares 5 and 49, and the sum of products 15.
        actual = self.diagnose(LINE, "--features", "x", "x^2")
        self.assertClose(list(actual["vif"].values()), [1 / (1 - 225 / 245)] * 2)

    def test_compute_diagnostics_gives_lines_of_the_complete_rows(self):
        text = "x,y\n0,1\n,5\n1,3\n7,\n2,2\n3,4\n"
        actual = self.diagnose(text)
        self.assertEqual(actual["lines"], [2, 4, 6, 7])
        self.assertClose(actual["residuals"], RESIDUALS)

    def test_compute_diagnostics_treats_frequency_as_repeated_rows(self):
        text = "x,y,n\n0,1,2\n5,5,0\n1,3,1\n2,2,3\n3,4,1\n"
        actual = self.diagnose(text, "--frequency", "n")
        self.assertEqual(actual.pop("lines"), [2, 2, 4, 5, 5, 5, 6])
        printed = self.ok(*self.build_arguments(text), "--frequency", "n").out
        self.assertEqual(printed.count("\nline "), 4)
        expected = self.diagnose("x,y\n0,1\n0,1\n1,3\n2,2\n2,2\n2,2\n3,4\n")
        del expected["lines"]
        self.assertClose(actual, expected)

    def test_compute_hosmer_lemeshow_keeps_tied_probabilities_together(self):
        probabilities = [0.2] * 5 + [0.5] * 2 + [0.5 + 1e-15] * 2 + [0.8] * 5
        y = [1, 1, 0, 0, 0] + [1, 0, 0, 0] + [1] * 5
        statistic, df, _ = compute_hosmer_lemeshow(probabilities, y)
        self.assertClose([statistic, df], [(2 - 1) ** 2 / 0.8 + (1 - 2) ** 2 + 1 / 0.8, 1])

    def test_compute_hosmer_lemeshow_makes_ten_groups_of_distinct_probabilities(self):
        # Each group is a pair around its midpoint, and has one positive row.
        midpoints = [0.05 + d / 10 for d in range(10)]
        probabilities = [p + offset for p in midpoints for offset in (-0.01, 0.01)]
        expected = sum((1 - 2 * p) ** 2 / (2 * p * (1 - p)) for p in midpoints)
        self.assertClose(compute_hosmer_lemeshow(probabilities, [0, 1] * 10)[:2], [expected, 8])

    def test_compute_hosmer_lemeshow_skips_saturated_groups(self):
        test = compute_hosmer_lemeshow([0.5, 0.5, 1.0, 1.0], [0, 1, 1, 1])
        self.assertEqual(test[:2], (0, 0))
        self.assertTrue(isnan(test.p))
