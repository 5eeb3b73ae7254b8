from math import exp, sqrt
from random import Random

from dslr.metrics.regression import compute_r_squared_interval, compute_rmse
from tests.support import Case


class Regression(Case):
    def test_compute_rmse_matches_worked_value(self):
        self.assertClose(compute_rmse([1, 2], [2, 9]), sqrt((1 + 49) / 2))

    def test_compute_r_squared_interval_matches_worked_value(self):
        # The errors 1, 0, 0, 1 have ½, 0, 0, ½ of RSS, and each deviation has ¼ of TSS. So the
        # influences are ±¼, with variance 1/12, and t is 3.1824 for 3 degrees of freedom.
        factor = exp(3.1824 * sqrt(4 / 12))
        interval = compute_r_squared_interval([0, 0, 4, 4], [1, 0, 4, 5])
        self.assertClose(interval, [1 - 2 / 16 * factor, 1 - 2 / 16 / factor], 1e-4)

    def test_compute_r_squared_interval_has_nominal_coverage(self):
        # The signal and the noise have the same variance, so the true R² is ½.
        random, covered_count = Random(0), 0
        for _ in range(100):
            xs = [random.gauss(0, 1) for _ in range(80)]
            low, high = compute_r_squared_interval([random.gauss(x, 1) for x in xs], xs)
            covered_count += low < 0.5 < high
        self.assertIn(covered_count, range(88, 101))
