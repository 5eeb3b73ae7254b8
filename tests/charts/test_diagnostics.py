from math import isnan, nan
from random import Random
from xml.etree import ElementTree

import dslr
from dslr.charts.diagnostics import compute_normal_scores
from tests.support import Case


class DiagnosticsChartTests(Case):
    def build_arguments(self, text, model="linear"):
        options = "--target", "y", "--model", model, "--chart", "chart.svg"
        return "coefficients", self.write(text), *options

    def test_diagnostics_chart_has_three_plots_and_names_rows_by_line(self):
        for name, (text, model) in {
            "missing value": ("x,y\n,2\n0,1\n1,3\n2,2\n3,4\n", "linear"),
            "leverage 1": ("x,d,y\n0,0,1\n1,0,3\n2,0,2\n3,0,4\n2,1,9\n", "linear"),
            "logistic": ("x,y\n0,1\n1,0\n2,0\n3,1\n4,0\n5,1\n", "logistic"),
        }.items():
            with self.subTest(name):
                self.assertIn("VIF", self.ok(*self.build_arguments(text, model)).out)
                text = " ".join(ElementTree.fromstring(self.read("chart.svg")).itertext())
                for phrase in ("against fitted values", "Q-Q", "against leverage", "line 6"):
                    self.assertIn(phrase, text)

    def test_diagnostics_chart_rejects_an_exact_fit(self):
        self.refused(self.build_arguments("x,y\n0,1\n1,3\n2,5\n3,7\n"), "exact", "--chart")

    def test_diagnostics_chart_requires_diagnostics(self):
        result = dslr.coefficients({"x": [0, 1, 2, 3], "y": [1, 3, 2, 4]}, "y", model="linear")
        with self.assertRaisesRegex(dslr.DslrError, "diagnostics=True"):
            dslr.diagnostics_chart(result)

    def test_diagnostics_chart_stays_small_for_many_rows(self):
        random = Random(0)
        data = {name: [random.gauss(0, 1) for _ in range(10_000)] for name in "xy"}
        result = dslr.coefficients(data, "y", model="linear", diagnostics=True)
        self.assertLess(len(dslr.diagnostics_chart(result).svg), 150_000)

    def test_compute_normal_scores_ranks_values_and_skips_nan(self):
        # Two values are at the quantiles 1/4 and 3/4, which are ∓0.6745 in a table of z.
        high, missing, low = compute_normal_scores([7.0, nan, 5.0])
        self.assertClose([low, high], [-0.67449, 0.67449], 1e-5)
        self.assertTrue(isnan(missing))
