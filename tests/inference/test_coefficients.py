from math import erfc, log, sqrt

import dslr
from tests.support import Case


class Coefficients(Case):
    def build_arguments(self, text):
        return "coefficients", self.write(text), "--target", "y"

    def test_coefficients_matches_log_odds_ratio_of_two_by_two_table(self):
        # The odds are 1/3 at x = 5 and 2/1 at x = 7. A log odds ratio has the variance
        # 1/1 + 1/3 + 1/2 + 1/1, and x takes two units to get there.
        terms = self.json(*self.build_arguments("x,y\n5,1\n5,0\n5,0\n5,0\n7,1\n7,1\n7,0\n,1\n"))[
            "terms"
        ]
        w, error = log(6) / 2, sqrt(17 / 6) / 2
        self.assertClose(terms["intercept"]["estimate"], log(1 / 3) - 5 * w)
        # The intercept is 3.5 times the first log odds, minus 2.5 times the second.
        self.assertClose(terms["intercept"]["std_error"], sqrt(3.5**2 * 4 / 3 + 2.5**2 * 3 / 2))
        interval = [sqrt(6) * 2.718281828 ** (side * 1.959964 * error) for side in (-1, 1)]
        expected = [w, error, w / error, erfc(w / error / sqrt(2)), sqrt(6), interval]
        self.assertClose(list(terms["x"].values()), expected, 1e-6)

    def test_coefficients_reports_progress_of_every_stage(self):
        data = {"x": [5, 5, 5, 5, 7, 7, 7], "y": [1, 0, 0, 0, 1, 1, 0]}
        messages = []
        dslr.coefficients(data, "y", diagnostics=True, watch=messages.append)
        self.assertRegex(
            "|".join(messages),
            r"^fitting 2 weights\|L-BFGS: cost .*Newton step 1: .*standard errors\|test 1 of 1"
            r"\|computing the diagnostics$",
        )

    def test_coefficients_names_columns_with_missing_values_when_no_row_is_complete(self):
        text = "a,b,c,y\n1,,5,n\n,2,6,y\n3,,8,y\n,4,7,n\n"
        self.refused(self.build_arguments(text), "no missing value", "values are 'a', 'b',")

    def fit_cells(self, means, *features):
        """Fit two rows for each (a, b) cell, at its mean - 1 and its mean + 1."""
        rows = [f"{a},{b},{mean + d}\n" for (a, b), mean in means.items() for d in (-1, 1)]
        arguments = self.build_arguments("a,b,y\n" + "".join(rows))
        return self.json(*arguments, "--model", "linear", "--features", *features)

    def test_coefficients_drops_last_cell_of_interaction_without_main_effects(self):
        # The intercept is the mean of the last cell, and each weight is a difference from it.
        result = self.fit_cells({"pu": 1, "pv": 4, "qu": 6, "qv": 20}, "a:b")
        self.assertEqual((result["aliased"], result["references"]), (["a=q:b=v"], {}))
        estimates = [term["estimate"] for term in result["terms"].values()]
        self.assertClose(estimates, [20, 1 - 20, 4 - 20, 6 - 20])
        self.assertEqual(result["tests"]["a:b"]["df"], 3)

    def test_coefficients_drops_one_product_for_each_empty_cell(self):
        means = {"pu": 1, "pv": 4, "qu": 6, "qv": 20, "ru": 9, "rv": 3}
        for empty in means:
            with self.subTest(empty=empty):
                cells = {cell: mean for cell, mean in means.items() if cell != empty}
                result = self.fit_cells(cells, "a", "b", "a:b")
                self.assertEqual(len(result["aliased"]), 1)
                # Five cell means fit 10 rows, each with a residual of 1.
                self.assertClose([result["fit"]["deviance"], result["fit"]["residual_df"]], [10, 5])

    def test_coefficients_names_features_that_are_constant_in_complete_rows(self):
        text = "x,kind,n,y\n,m,1,3\n1,f,2,1\n2,f,2,5\n3,f,2,4\n"
        arguments = *self.build_arguments(text), "--model", "linear", "--features"
        result = self.json(*arguments, "x", "kind", "n")
        reason = "constant in the complete rows"
        self.assertEqual(result["set_aside"], {"kind": reason, "n": reason})
        self.assertEqual((list(result["terms"]), result["references"]), (["intercept", "x"], {}))
        self.refused((*arguments, "x:kind"), "no term is left", "'kind'")

    def test_coefficients_rejects_separation_and_collinearity(self):
        for text, expected in {
            "hours,y\n1,n\n2,n\n3,y\n4,y\n": "perfectly separated by 'hours'",
            "x,y\n1,n\n2,n\n2,y\n3,y\n": "partly separated by 'x'",
            "c,y\na,n\na,n\nb,y\nb,n\nd,y\nd,n\n": "partly separated by 'c=a'",
            "a,b,t,y\n1,0,1,n\n0,2,2,y\n3,1,4,n\n1,1,2,y\n": "'t' is a combination of 'a', 'b'",
        }.items():
            with self.subTest(expected):
                self.refused(self.build_arguments(text), expected)

    def test_coefficients_returns_the_dataset_as_task(self):
        result = dslr.coefficients({"x": [1, 2, 3, 4], "y": [1, 3, 2, 4]}, "y", model="linear")
        self.assertEqual((result.task.target.name, len(result.task.rows)), ("y", 4))

    def test_coefficients_prints_the_name_of_the_test(self):
        rows = [["g", "x", "y"], *([i // 2, i % 3, int(i % 5 < 2)] for i in range(20))]
        for expected, options in {
            "Likelihood-ratio test": ["--group", "none"],
            "Partial F test": ["--group", "none", "--model", "linear"],
            "Wald test": ["--group", "g"],
        }.items():
            with self.subTest(expected):
                output = self.ok(*self.build_arguments(rows), "--features", "x", *options).out
                self.assertIn(f"\n{expected}  ", output)
