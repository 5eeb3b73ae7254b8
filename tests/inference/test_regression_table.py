from math import atan, exp, log, pi, sqrt

from tests.support import Case


class RegressionTable(Case):
    def run_coefficients(self, text, *options):
        return self.json("coefficients", self.write(text), "--target", "y", *options)

    def test_coefficients_matches_least_squares_by_hand(self):
        # Sxx = 5 and Sxy = 4, so y = 0.5 + 0.8x. The residuals are -0.3, 0.9, -0.9 and 0.3.
        result = self.run_coefficients("x,y\n1,1\n2,3\n3,2\n4,4\n", "--model", "linear")
        s_squared = 1.8 / 2
        error = sqrt(s_squared / 5)
        t, margin = 0.8 / error, 0.95 * sqrt(2 / (1 - 0.95**2)) * error
        p = 1 - t / sqrt(2 + t * t)  # for two degrees of freedom
        expected = [0.8, error, t, p, [0.8 - margin, 0.8 + margin]]
        self.assertClose(list(result["terms"]["x"].values()), expected)
        fit = {"r_squared": 1 - 1.8 / 5, "adjusted_r_squared": 1 - s_squared / (5 / 3), "f": t * t}
        self.assertClose({name: result["fit"][name] for name in fit}, fit)
        self.assertClose(result["tests"]["x"], {"statistic": t * t, "df": 1, "p": p})

    def test_coefficients_tests_all_labels_of_a_category_jointly(self):
        text = "c,y,n\na,1,1\na,0,3\nb,1,2\nb,0,2\nd,1,3\nd,0,1\n"
        result = self.run_coefficients(text, "--frequency", "n", "--reference", "c=b")
        self.assertEqual(result["references"], {"c": "b"})
        estimates = {name: term["estimate"] for name, term in result["terms"].items()}
        self.assertClose(estimates, {"intercept": 0, "c=a": log(1 / 3), "c=d": log(3)})
        deviance = -2 * (2 * log(1 / 4) + 6 * log(3 / 4) + 4 * log(1 / 2))
        null = -2 * 12 * log(1 / 2)
        expected = {"rows": 12, "deviance": deviance, "null_deviance": null, "aic": deviance + 6}
        self.assertClose(result["fit"], expected)
        ratio = null - deviance
        self.assertClose(result["tests"]["c"], {"statistic": ratio, "df": 2, "p": exp(-ratio / 2)})

    def test_coefficients_gives_odds_ratio_for_power_of_ten(self):
        # The odds double from 0 to 4,000, and the standard deviation is near 2,000.
        step = self.run_coefficients("x,y\n0,0\n0,1\n4000,0\n4000,1\n4000,1\n")["steps"]["x"]
        self.assertClose([step["step"], step["odds_ratio"]], [1000, 2 ** (1 / 4)])

    def test_coefficients_uses_cluster_robust_errors_for_groups(self):
        # The means are 2 and 6. The groups' residuals add up to -2 and 2, then -4 and 4, and each
        # mean is of 4 rows. The correction is 4/3 for the groups times 7/6 for the rows.
        text = "g,x,y\na,0,0\na,0,2\nb,0,2\nb,0,4\nc,1,3\nc,1,5\nd,1,7\nd,1,9\n"
        options = "--model", "linear", "--features", "x", "--group"
        result = self.run_coefficients(text, *options, "g")
        variance = (2 * (2 / 4) ** 2 + 2 * (4 / 4) ** 2) * 4 / 3 * 7 / 6
        self.assertClose(result["terms"]["x"]["std_error"], sqrt(variance))
        u = 4 / sqrt(variance * 3)  # t / √3, for three degrees of freedom
        p = 1 - 2 / pi * (u / (1 + u * u) + atan(u))
        self.assertClose(result["tests"]["x"], {"statistic": 16 / variance, "df": 1, "p": p})
        self.assertClose([result["fit"]["f_p"], result["fit"]["groups"]], [p, 4])
        by_row = self.run_coefficients(text, *options, "none")
        self.assertClose(by_row["terms"]["x"]["std_error"], sqrt(28 / 6 * (1 / 4 + 1 / 4)))

    def test_coefficients_clusters_by_repeated_identifier(self):
        # Each x has 10 subjects against 5, so the variance is 2·(1/10 + 1/5), then corrected.
        subjects = [(0, 0), (0, 0), (0, 1), (1, 0), (1, 1), (1, 1)] * 5
        rows = [["id", "x", "y"], *([i, *each] for i, each in enumerate(subjects) for _ in "abc")]
        result = self.run_coefficients(rows)
        variance = 0.6 * 30 / 29 * 89 / 88
        self.assertClose(result["terms"]["x"]["std_error"], sqrt(variance))
        self.assertClose(result["tests"]["x"]["statistic"], log(4) ** 2 / variance)
        self.assertIn("cluster-robust", self.ok("coefficients", "data.csv", "--target", "y").out)

    def test_coefficients_gives_no_p_value_with_too_few_groups(self):
        text = "g,h,c,y\n" + "".join(f"{i % 2},7,{'abd'[i % 3]},{i * i % 7}\n" for i in range(12))
        options = "--model", "linear", "--features", "c", "--group"
        self.assertIsNone(self.run_coefficients(text, *options, "g")["tests"]["c"]["p"])
        self.refused(["coefficients", "data.csv", "--target", "y", *options, "h"], "one group")

    def test_coefficients_tests_a_feature_together_with_its_products(self):
        # Each cell is its mean ± 1, so s² = 8/4. Without a, the means 1, 3 and 2, 8 merge, and
        # the squares rise by 4·1² + 4·3² = 40, for two weights.
        text = "a,b,y\np,u,0\np,u,2\nq,u,2\nq,u,4\np,v,1\np,v,3\nq,v,7\nq,v,9\n"
        for label in "uv":
            with self.subTest(reference=label):
                options = "--features", "a", "b", "a:b", "--reference", f"b={label}"
                result = self.run_coefficients(text, "--model", "linear", *options)
                self.assertClose(result["tests"]["a"]["statistic"], 40 / 2 / 2)
                self.assertEqual(result["holds_where"], {"a": {"b": label}, "b": {"a": "p"}})

    def test_coefficients_gives_integer_column_no_fractional_step(self):
        text = "x,y\n1,0\n1,1\n2,0\n2,1\n2,1\n"
        self.assertEqual(self.run_coefficients(text)["steps"], {})
        self.assertEqual(
            self.run_coefficients(text.replace("2,", "1.5,"))["steps"]["x"]["step"], 0.1
        )
