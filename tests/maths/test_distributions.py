from math import atan, exp, pi, sqrt

from dslr.maths.distributions import (
    compute_chi_squared_p_value,
    compute_f_p_value,
    compute_normal_p_value,
    compute_t_p_value,
)
from tests.support import Case


class PValueTest(Case):
    def test_compute_t_p_value_matches_closed_forms(self):
        for t in (0, 0.1, 1, -2, 4.303, 50):
            with self.subTest(t=t):
                self.assertClose(compute_t_p_value(t, 1), 1 - 2 / pi * atan(abs(t)))
                self.assertClose(compute_t_p_value(t, 2), 1 - abs(t) / sqrt(2 + t * t))

    def test_compute_t_p_value_approaches_normal_for_large_df(self):
        self.assertClose(compute_t_p_value(1.5, 1e6), compute_normal_p_value(1.5), 1e-6)

    def test_chi_squared_and_f_p_values_match_closed_forms(self):
        for x in (0, 0.3, 2, 40):
            with self.subTest(x=x):
                self.assertClose(compute_chi_squared_p_value(x, 1), compute_normal_p_value(sqrt(x)))
                self.assertClose(compute_chi_squared_p_value(x, 4), (1 + x / 2) * exp(-x / 2))
                self.assertClose(compute_f_p_value(x, 2, 7), (1 + 2 * x / 7) ** (-7 / 2))
