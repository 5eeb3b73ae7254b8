from itertools import combinations
from math import isnan, nan, sqrt
from random import Random

from dslr.analysis.correlation import compute_correlations
from dslr.maths.correlation import compute_correlation, drop_nan_pairs
from tests.support import Case


class CorrelationTest(Case):
    def correlate(self, xs, ys):
        return compute_correlation(*drop_nan_pairs(xs, ys))

    def test_compute_correlation_matches_formula(self):
        # dx = -1, 0, 1 and dy = 3, -1, -2: -5 / √(2 · 14)
        self.assertClose(self.correlate([1, 2, 3], [5, 1, 0]), -5 / sqrt(28))

    def test_drop_nan_pairs_keeps_complete_rows(self):
        self.assertClose(self.correlate([1, 2, 3, 9, nan], [5, 1, 0, nan, 4]), -5 / sqrt(28))

    def test_compute_correlation_ignores_outlier_in_incomplete_row(self):
        self.assertClose(self.correlate([1, 2, 3, 1e12], [5, 1, 0, nan]), -5 / sqrt(28))

    def test_compute_correlations_matches_single_pairs(self):
        random = Random(2)
        columns = {name: [random.random() for _ in range(12)] for name in "abcd"}
        columns["c"][3] = columns["d"][5] = nan
        actual = list(compute_correlations(columns, combinations(columns, 2)))
        self.assertEqual(len(actual), 6)
        for x, y, r in actual:
            with self.subTest(x=x):
                self.assertClose(r, self.correlate(columns[x], columns[y]))

    def test_compute_correlations_handles_missing_values_outliers_and_constants(self):
        random = Random(3)
        for trial in range(300):
            with self.subTest(trial=trial):
                values = [*random.sample([1, 2, 3.5, 1e12, 1e12 + 1, -7], random.randrange(4)), nan]
                columns = {name: random.choices(values, k=6) for name in "ab"}
                [(_, _, r)] = compute_correlations(columns, ["ab"])
                expected = self.correlate(*columns.values())
                self.assertTrue(abs(r - expected) < 1e-7 or (isnan(r) and isnan(expected)), columns)

    def test_compute_correlation_of_constant_is_nan(self):
        self.assertTrue(isnan(self.correlate([0.7, 0.7, 0.7], [1, 2, 3])))
        self.assertTrue(isnan(self.correlate([0.7, 0.7, 0.7, 5], [1, 2, 3, nan])))
