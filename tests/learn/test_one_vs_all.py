from math import log

from dslr.learn.one_vs_all import compute_one_vs_all_probabilities
from tests.support import Case


class OneVsAllTest(Case):
    def test_compute_one_vs_all_probabilities_normalizes_sigmoids(self):
        # The sigmoids are 3/4, 1/2 and 1/4, which add up to 3/2.
        self.assertClose(
            compute_one_vs_all_probabilities([log(3), 0, -log(3)]), [1 / 2, 1 / 3, 1 / 6]
        )
        self.assertClose(compute_one_vs_all_probabilities([-5000, -5000]), [0.5, 0.5])
