import statistics
from math import isnan, nan, sqrt
from random import Random

from dslr.analysis.describe import summarize_numbers
from dslr.maths.stats import FrequencyTable, count, maximum, mean, minimum, quantile, std, variance
from tests.support import Case


class StatisticsTest(Case):
    # The mean of 1, 1, 2, 4, 7 is 15 / 5 = 3, so d = -2, -2, -1, 1, 4.
    xs = [4, 1, 7, 1, 2]

    def test_count_and_summary_skip_missing_values(self):
        summary = summarize_numbers([4, 1, nan, 7, 1, 2])
        self.assertEqual((summary["count"], summary["mean"], summary["missing"]), (5, 3, 1))
        self.assertEqual((count([4, nan, 1]), minimum([4, 1, 7]), maximum([4, 7, 1])), (2, 1, 7))

    def test_variance_divides_by_sample_or_population_size(self):
        # Σd² = 4 + 4 + 1 + 1 + 16 = 26
        self.assertClose(variance(self.xs), 26 / 4)
        self.assertClose(variance([4, 1, 7, 1, 2], sample=False), 26 / 5)
        self.assertClose(std([4, 1, 7, 1, 2]), sqrt(6.5))

    def test_summarize_numbers_rounds_variance(self):
        # d = -1, 1, so the variance is 2 / 1.
        self.assertEqual(summarize_numbers([1, 3])["variance"], 2)

    def test_skewness_matches_formula(self):
        # Σd³ = -8 - 8 - 1 + 1 + 64 = 48, and n / ((n-1)(n-2)) = 5 / 12.
        self.assertClose(FrequencyTable(self.xs).skewness(), 5 / 12 * 48 / 6.5**1.5)

    def test_kurtosis_matches_formula(self):
        # Σd⁴ = 16 + 16 + 1 + 1 + 256 = 290. 5·6 / (4·3·2) = 1.25, and 3·16 / (3·2) = 8.
        self.assertClose(FrequencyTable(self.xs).kurtosis(), 1.25 * 290 / 6.5**2 - 8)

    def test_quantile_interpolates_linearly(self):
        # Position 0.9 * 4 = 3.6 is 0.6 of the way from 4 to 7.
        self.assertClose([quantile(self.xs, q) for q in (0, 0.25, 0.5, 0.9, 1)], [1, 1, 2, 5.8, 7])

    def test_std_is_accurate_with_large_offset(self):
        # d = -0.1, 0, 0.1, so the variance is 0.02 / 2.
        self.assertClose(std([1e9 + 0.1, 1e9 + 0.2, 1e9 + 0.3]), 0.1, 1e-6)

    def test_frequency_table_std_equals_std_exactly(self):
        random = Random(0)
        for n in (2, 3, 50, 500):
            with self.subTest(n=n):
                xs = sorted(random.randrange(20) / 7 for _ in range(n))
                self.assertEqual(FrequencyTable(xs).std, std(xs))

    def test_variance_of_constant_is_exactly_zero(self):
        column = FrequencyTable([0.7] * 30)
        self.assertEqual(
            [
                std([0.1] * 3),
                variance([0.7] * 30),
                isnan(column.skewness()),
                isnan(column.kurtosis()),
            ],
            [0, 0, True, True],
        )

    def test_statistics_of_too_few_values_are_nan(self):
        results = mean([]), quantile([], 0.5), std([1]), minimum([]), maximum([])
        self.assertTrue(
            all(
                map(
                    isnan,
                    [
                        *results,
                        FrequencyTable([1, 2]).skewness(),
                        FrequencyTable([1, 2, 4]).kurtosis(),
                    ],
                )
            )
        )

    def test_mean_std_and_quantile_match_standard_library(self):
        random = Random(1)
        for trial in range(100):
            with self.subTest(trial=trial):
                xs = [
                    round(random.gauss(0, 3), random.choice([0, 6]))
                    for _ in range(random.randint(2, 30))
                ]
                self.assertClose([mean(xs), std(xs)], [statistics.mean(xs), statistics.stdev(xs)])
                quartiles = statistics.quantiles(xs, method="inclusive")
                self.assertClose([quantile(xs, q) for q in (0.25, 0.5, 0.75)], quartiles)
