from math import nan

from dslr.learn.scaling import fit_scaling
from tests.support import Case


class ScalingTest(Case):
    def test_fit_scaling_uses_population_std_and_imputes_mean(self):
        # The mean of 2 and 8 is 5, and both lie 3 from it.
        self.assertEqual(fit_scaling([2, nan, 8]).apply([2, nan, 11]), [-1, 0, 2])

    def test_fit_scaling_minmax_maps_range_to_unit_interval(self):
        # The range is 2 to 10, and the mean, 5, is 3/8 of the way.
        self.assertEqual(fit_scaling([2, 3, 10], "minmax").apply([2, nan, 10]), [0, 3 / 8, 1])
