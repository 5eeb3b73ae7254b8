from math import exp, log, sqrt
from random import Random

import dslr
from dslr.inference.bootstrap import fit_weighted
from dslr.maths.matrix import Matrix
from tests.support import Case

# One row for each cell of a two-by-two table.
X = Matrix([[1.0] * 4, [0.0, 0.0, 1.0, 1.0]])
Y = [1.0, 0.0, 1.0, 0.0]


def fit_cells(weights, is_linear=False):
    return fit_weighted(X, Y, weights, [0.0, 0.0], [1.0, 1.0], is_linear)


def generate_columns(row_count):
    random = Random(0)
    x = [random.gauss(0, 1) for _ in range(row_count)]
    return {"x": x, "y": [2 * x_i + random.gauss(0, 1) for x_i in x]}


class BootstrapTests(Case):
    def test_fit_weighted_gives_weighted_means_for_least_squares(self):
        self.assertClose(fit_cells([1, 3, 2, 1], is_linear=True), [1 / 4, 2 / 3 - 1 / 4])

    def test_fit_weighted_gives_weighted_log_odds(self):
        self.assertClose(fit_cells([1, 3, 2, 1]), [log(1 / 3), log(6)], 0.01)

    def test_fit_weighted_returns_none_without_an_estimate(self):
        for name, weights in {
            "collinear": [1, 3, 0, 0],
            "complete separation": [2, 0, 0, 2],
            "quasi-complete separation": [1, 3, 2, 0],
        }.items():
            with self.subTest(name):
                self.assertIsNone(fit_cells(weights))

    def test_run_bootstrap_approaches_the_standard_error_of_a_log_odds_ratio(self):
        text = "x,y,n\n0,1,40\n0,0,80\n1,1,70\n1,0,50\n"
        term = dslr.coefficients(self.write(text), "y", frequency="n", bootstrap=600).terms["x"]
        expected = sqrt(1 / 40 + 1 / 80 + 1 / 70 + 1 / 50)
        self.assertClose(term.bootstrap_std_error / expected, 1, 0.1)
        interval = [log(2.8) - 1.96 * expected, log(2.8) + 1.96 * expected]
        self.assertClose(term.bootstrap_interval, interval, 0.1)

    def test_run_bootstrap_draws_whole_groups(self):
        # Four copies of each row, drawn together, give the estimates of the original rows.
        data = generate_columns(20)
        copies = {name: [x for x in values for _ in range(4)] for name, values in data.items()}
        copies["g"] = [f"g{i // 4}" for i in range(80)]
        options = {"model": "linear", "features": ["x"], "bootstrap": 30}
        grouped = dslr.coefficients(copies, "y", group=["g"], **options)
        expected = dslr.coefficients(data, "y", **options)
        self.assertClose(grouped.terms["x"][-2:], expected.terms["x"][-2:])
        self.assertIn("30 resamples of the groups", repr(grouped))

    def test_run_bootstrap_depends_only_on_the_seed(self):
        path = self.write([["x", "y"], *zip(*generate_columns(20).values())])
        arguments = "coefficients", path, "--target", "y", "--model", "linear", "--bootstrap", "20"
        first, again, other = (self.json(*arguments, "--seed", seed) for seed in "112")
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_run_bootstrap_counts_resamples_without_an_estimate(self):
        # The only row with d = 1 is absent from (1 - 1/m)^m of the resamples, about 1/e.
        data = {**generate_columns(50), "d": [1] + [0] * 49}
        messages = []
        result = dslr.coefficients(data, "y", model="linear", bootstrap=500, watch=messages.append)
        self.assertClose(result.bootstrap["failed"] / 500, exp(-1), 0.07)
        self.assertIn(f"{result.bootstrap['failed']} had no estimate", result._repr_html_())
        self.assertEqual(messages[-500::499], ["resample 1 of 500", "resample 500 of 500"])

    def test_run_bootstrap_is_undefined_if_every_resample_fails(self):
        rows = [[f"label {i}", i * i] for i in range(15)] + [["label 0", 3]]
        arguments = "coefficients", self.write([["c", "y"], *rows]), "--target", "y"
        options = "--model", "linear", "--categorical", "c", "--bootstrap", "5"
        result = self.json(*arguments, *options)
        self.assertEqual(result["bootstrap"], {"resamples": 5, "failed": 5})
        self.assertIsNone(result["terms"]["intercept"]["bootstrap_std_error"])
        self.assertIn("undefined to undefined", self.ok(*arguments, *options).out)

    def test_coefficients_rejects_invalid_bootstrap_options(self):
        arguments = "coefficients", self.write("x,y\n0,1\n0,0\n1,1\n1,0\n"), "--target", "y"
        for options in ("--bootstrap 0", "--bootstrap 1", "--bootstrap 100001", "--seed 3"):
            with self.subTest(options):
                self.refused([*arguments, *options.split()], "--bootstrap", code=2)
