from dslr.maths.empirical import (
    compute_bin_proportions,
    compute_bin_variance,
    compute_cv_of_means,
    compute_ks_distance,
)
from tests.support import Case


class EmpiricalDistributionTest(Case):
    a, b = [2, 1, 3, 2], [2, 5]

    def test_compute_ks_distance_handles_ties(self):
        # The CDFs at 1, 2, 3, 5: a has 1/4, 3/4, 1, 1 and b has 0, 1/2, 1/2, 1.
        self.assertEqual(compute_ks_distance([2, 1, 3, 2], [5, 2]), 0.5)

    def test_compute_bin_proportions_includes_left_edge(self):
        self.assertEqual(compute_bin_proportions(self.a, [1, 2, 3]), [0.25, 0.75])

    def test_compute_bin_variance_sums_over_bins(self):
        # The proportions are 3/4, 1/4 and 1/2, 1/2. In each bin they lie 1/8 from their mean.
        self.assertClose(compute_bin_variance([self.a, self.b], [1, 3, 5]), 2 / 64)

    def test_compute_cv_of_means_applies_shift(self):
        # The means 2 and 3.5, shifted by 1, have mean 3.75 and standard deviation 0.75.
        self.assertClose(compute_cv_of_means([self.a, self.b], 1), 20)
