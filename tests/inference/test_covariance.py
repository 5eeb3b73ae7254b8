from math import isnan, sqrt

from dslr.inference.covariance import compute_wald_statistic, estimate_covariance
from dslr.inference.maximum_likelihood import fit_maximum_likelihood
from dslr.preprocessing.config import build_config
from dslr.preprocessing.dataset import build_dataset
from dslr.preprocessing.fit_encoder import fit_encoder
from tests.support import Case

X = [0, 0, 0, 0, 1, 1, 1, 1]


class Covariance(Case):
    def fit(self, y, model):
        config = build_config(model=model, features=["x"], l2=0.0)
        dataset = build_dataset(self.table([["x", "y"], *zip(X, y)]), "y", config)
        encoder = fit_encoder(dataset, dataset.rows, config)
        return fit_maximum_likelihood(dataset, encoder, model == "linear", lambda _: None)

    def test_estimate_covariance_without_groups_is_classical(self):
        # The means are 2 and 6, of 4 rows each. RSS = 8 + 20, so s² = 28 / (8 - 2).
        covariance = estimate_covariance(self.fit([0, 2, 2, 4, 3, 5, 7, 9], "linear"), ())
        self.assertClose(covariance.std_errors, [sqrt(28 / 6 / 4), sqrt(28 / 6 * 2 / 4)])
        self.assertEqual(covariance.df, 6)

    def test_estimate_covariance_sums_influences_of_groups_that_span_both_values(self):
        # The errors ŷ - y are 2, 0, 0, -2 at x = 0 and 3, 1, -1, -3 at x = 1, and group i has row
        # i of each. It moves the intercept by e₀/4, and the slope by (e₁ - e₀)/4.
        fit = self.fit([0, 2, 2, 4, 3, 5, 7, 9], "linear")
        covariance = estimate_covariance(fit, [0, 1, 2, 3] * 2)
        c = sqrt(4 / 3 * 7 / 6)  # g/(g - 1) · (m - 1)/(m - k)
        expected = [[c / 2, 0, 0, -c / 2], [c / 4, c / 4, -c / 4, -c / 4]]
        self.assertClose(covariance.influences, expected)
        self.assertClose(covariance.std_errors, [c * sqrt(2 / 4), c * sqrt(4 / 16)])
        self.assertEqual(covariance.df, 3)

    def test_estimate_covariance_matches_logistic_sandwich(self):
        # p is ½ at x = 0 and ¾ at x = 1, so the information 4·p·(1 - p) is 1 and ¾. The pairs'
        # errors sum to ±1 and ±½, which move the two log odds by ±1 and ±⅔.
        fit = self.fit([0, 0, 1, 1, 0, 1, 1, 1], "logistic")
        covariance = estimate_covariance(fit, [0, 0, 1, 1, 2, 2, 3, 3])
        c = sqrt(4 / 3 * 7 / 6)
        self.assertClose(covariance.std_errors, [c * sqrt(2), c * sqrt(2 + 2 * 4 / 9)], 1e-8)

    def test_estimate_covariance_is_nan_for_exact_fit(self):
        fit = self.fit([1, 1, 1, 1, 3, 3, 3, 3], "linear")
        for groups in ((), [0, 1, 2, 3] * 2):
            with self.subTest(groups=groups):
                self.assertTrue(all(map(isnan, estimate_covariance(fit, groups).std_errors)))

    def test_compute_wald_statistic_inverts_the_covariance(self):
        # V = [[2, 1], [1, 2]], so V⁻¹ = [[2, -1], [-1, 2]] / 3, and wᵀV⁻¹w = (2 - 4 + 8) / 3.
        self.assertClose(compute_wald_statistic([1, 2], [[1, -1, 0], [1, 0, -1]]), 2)

    def test_compute_wald_statistic_is_nan_with_too_few_groups(self):
        self.assertTrue(isnan(compute_wald_statistic([1, 2], [[1, -1], [2, -2]])))
