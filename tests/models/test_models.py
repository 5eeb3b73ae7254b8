"""Fits of the three models, against solutions worked out by hand."""

from math import inf, log, nan, sqrt
from random import Random

import dslr
from dslr import DslrError, LinearRegression, LogisticRegression, NeuralNetwork, Table
from tests.support import Case

# At x = 0 one row in four is a yes, and at x = 10 three in four are.
X, Y = [[0]] * 4 + [[10]] * 4, [0, 0, 0, 1, 0, 1, 1, 1]
EXACT = {"l2": 0, "tolerance": 1e-10}


class Logistic(Case):
    def test_fit_matches_the_class_frequencies(self):
        # The log odds go from ln(1/3) to ln 3 over 10 units.
        model = LogisticRegression(**EXACT).fit(X, Y)
        self.assertClose(
            dslr.coefficients_of(model), {"1": {"intercept": -log(3), "x1": log(9) / 10}}
        )
        self.assertClose(model.predict_proba([[0], [None]]), [[0.75, 0.25], [0.5, 0.5]])
        self.assertEqual((model.classes, model.predict([[0], [10]])), ([0, 1], [0, 1]))

    def test_predict_applies_threshold_to_the_positive_class(self):
        self.assertEqual(LogisticRegression(**EXACT).fit(X, Y).predict([[0]], threshold=0.2), [1])
        model = LogisticRegression(positive=0, **EXACT).fit(X, Y)
        self.assertEqual(model.predict([[10]], threshold=0.2), [0])
        self.assertClose(model.predict_proba([[0]]), [[0.75, 0.25]])

    def test_fit_with_balance_weighs_classes_equally(self):
        # At x = 0 there are 5 no and 1 yes, of 6 no and 2 yes in all: (1/2) / (1/2 + 5/6) = 3/8.
        model = LogisticRegression(balance=True, **EXACT).fit(
            [[0]] * 6 + [[1]] * 2, [0] * 5 + [1, 0, 1]
        )
        self.assertClose(model.predict_proba([[0]])[0][1], 3 / 8)

    def test_fit_matches_multiclass_frequencies(self):
        rows, labels = [["p"]] * 4 + [["q"]] * 4, "aabc" + "abcc"
        for multiclass in ("softmax", "ovr"):
            with self.subTest(multiclass):
                model = LogisticRegression(multiclass=multiclass, **EXACT).fit(rows, labels)
                self.assertClose(model.predict_proba([["p"]]), [[0.5, 0.25, 0.25]], 1e-7)

    def test_train_converges_with_a_rare_class(self):
        random = Random(0)
        rows = [[random.gauss(1.5 * (i < 2), 1), int(i < 2)] for i in range(20_000)]
        table = self.table([["x", "y"], *rows])
        default, exact = (
            dslr.train(table, "y", holdout=0, **options)
            for options in ({}, {"optimizer": "newton", "tolerance": 1e-9})
        )
        self.assertEqual(default.status, "converged")
        self.assertLess(default.cost, 1.001 * exact.cost)

    def test_fit_and_predict_reject_invalid_arguments(self):
        self.assertRaisesRegex(DslrError, "not fitted", LogisticRegression().predict, X)
        self.assertRaisesRegex(DslrError, "8 rows", LogisticRegression().fit, X, [0, 1])
        self.assertRaisesRegex(DslrError, "list of rows", LogisticRegression().fit, [1, 2], [0, 1])
        self.assertRaisesRegex(
            DslrError,
            "needs 1 value|expecting 1 feature",
            LogisticRegression().fit(X, Y).predict,
            [[1, 2]],
        )
        self.assertRaisesRegex(DslrError, "no option 'C'", LogisticRegression().set_params, C=1)


class SampleWeights(Case):
    def test_fit_matches_the_weighted_class_frequencies(self):
        # At x = 0 the weights of the classes are 3 and 1, and at x = 10 they are 0.5 and 1.5.
        rows, y = [[0], [0], [10], [10]], [0, 1, 0, 1]
        for factor in (1e-9, 1, 1e9):
            with self.subTest(factor=factor):
                weights = [factor * weight for weight in (3, 1, 0.5, 1.5)]
                model = LogisticRegression(**EXACT).fit(rows, y, sample_weight=weights)
                self.assertClose(model.predict_proba([[0], [10]]), [[0.75, 0.25], [0.25, 0.75]])

    def test_fit_multiplies_sample_weights_by_balanced_class_weights(self):
        # Balance weighs each 0 by 2/3 and each 1 by 2. At x = 0: 2·3 / (2·3 + 2·2/3) = 9/11.
        rows = [[0], [0], [0], [1], [1], [1], [1], [1]]
        y = [0, 0, 1, 0, 0, 0, 0, 1]
        model = LogisticRegression(balance=True, **EXACT).fit(rows, y, [1, 1, 3, 1, 1, 1, 1, 1])
        self.assertClose(model.predict_proba([[0]])[0][1], 9 / 11)

    def test_fit_weighs_the_loss_and_not_the_penalty(self):
        # On scaled x, Σ w·x² = 6, so l2 = 2 shrinks the slope 10 by 6 / (6 + 2).
        model = LinearRegression(l2=2).fit([[0], [1]], [0, 10], sample_weight=[3, 3])
        self.assertClose(model.coef_, [7.5])

    def test_fit_ignores_rows_with_zero_weight_or_a_missing_target(self):
        # At x = 1 the weighted mean is (3·2 + 1·6) / 4 = 3.
        rows, y = [[99], [5], [0], [1], [1]], [99, None, 1, 2, 6]
        model = LinearRegression().fit(rows, y, sample_weight=[0, 7, 1, 3, 1])
        self.assertClose([model.intercept_, model.coef_], [1, [2]])

    def test_fit_rejects_invalid_sample_weights(self):
        for weights in ([1], [0, 0], [2, -1], [1, nan], [1, inf], [[1], [1]], ["a", "b"], 1):
            with self.subTest(weights), self.assertRaisesRegex(DslrError, "sample_weight must"):
                LinearRegression().fit([[0], [1]], [0, 10], weights)
        with self.assertRaisesRegex(DslrError, "combined with frequency"):
            LinearRegression(frequency="x2").fit([[0, 1], [1, 2]], [0, 10], [1, 1])


class Linear(Case):
    def test_fit_finds_the_least_squares_line(self):
        # Σdx·dy / Σdx² = 3 / 2, and the line passes through the means (2, 7/3).
        fitted = dslr.coefficients_of(LinearRegression().fit([[1], [2], [3]], [1, 2, 4]))
        self.assertClose(fitted, {"y": {"intercept": 7 / 3 - 3, "x1": 1.5}})

    def test_fit_with_l2_shrinks_the_slope(self):
        # On scaled x, Σx² = m = 2, so l2 = 2 shrinks the slope 10 by 2 / (2 + 2).
        self.assertClose(
            dslr.coefficients_of(LinearRegression(l2=2).fit([[0], [1]], [0, 10]))["y"]["x1"], 5
        )

    def test_fit_handles_collinear_columns(self):
        random = Random(5)
        for noise in (1e-6, 0):
            with self.subTest(noise=noise):
                rows = [
                    [x, x + noise * random.random()] for x in (random.random() for _ in range(50))
                ]
                y = [1 + 2 * a + 3 * b for a, b in rows]
                model = LinearRegression().fit(rows, y)
                self.assertClose(model.predict(rows), y)
                if noise:
                    self.assertClose(
                        dslr.coefficients_of(model)["y"], {"intercept": 1, "x1": 2, "x2": 3}, 1e-6
                    )

    def test_fit_finds_minimum_norm_weights_when_underdetermined(self):
        # Scaled, each column is -1, 1. Any weights that add up to 3 fit, and 1, 1, 1 is shortest.
        model = LinearRegression().fit([[0, 0, 0], [1, 2, 4]], [4, 10])
        self.assertClose(model.layers, [[[7, 1, 1, 1]]])

    def test_fit_resolves_a_small_difference_between_large_columns(self):
        random = Random(1)
        rows = [[t, t + random.randrange(5000)] for t in random.sample(range(10**9), 300)]
        noise = [random.gauss(0, 1) for _ in rows]
        y = [(end - start) / 100 + e for (start, end), e in zip(rows, noise)]
        wide = [[*row, f"shop{i % 80}", f"city{i % 79}"] for i, row in enumerate(rows)]
        predictions = LinearRegression().fit(wide, y).predict(wide)
        # The minimum can be no worse than the line that made the data.
        self.assertLess(
            sum((a - b) ** 2 for a, b in zip(predictions, y)), sum(e * e for e in noise)
        )

    def test_coefficients_of_unscales_interaction_terms(self):
        rows = [[a, b] for a in (1, 2, 4, 7) for b in (10, 30, 40)]
        y = [5 + 2 * a - b + 3 * a * a + 0.5 * a * b for a, b in rows]
        expected = {"intercept": 5, "x1": 2, "x2": -1, "x1^2": 3, "x1:x2": 0.5, "x2^2": 0}
        for scale in ("standard", "minmax"):
            with self.subTest(scale):
                model = LinearRegression(degree=2, scale=scale).fit(rows, y)
                self.assertClose(dslr.coefficients_of(model)["y"], expected, 1e-7)

    def test_train_reports_cost_and_rmse_in_target_units(self):
        # The errors of the line above are -1/6, 1/3, -1/6, so their mean square is 1/18.
        result = dslr.train(
            Table.from_columns({"x": [1, 2, 3], "y": [1, 2, 4]}), "y", model="linear"
        )
        self.assertClose([result.cost, result.training.score.rms], [1 / 36, sqrt(1 / 18)])
        self.assertClose(result.training.score.baseline_rms, sqrt(14 / 9))


class Network(Case):
    def test_fit_learns_xor(self):
        rows, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
        for options in ({}, {"hidden": [4]}, {"hidden": [4, 4]}, {"optimizer": "lbfgs"}):
            with self.subTest(**options):
                self.assertEqual(NeuralNetwork(**options).fit(rows, y).predict(rows), y, options)
