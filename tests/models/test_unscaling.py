"""Weights on scaled features, converted to the original units."""

from dslr.learn.scaling import Scaling
from dslr.models.unscaling import unscale_weights
from dslr.preprocessing.encoders import Encoder, InteractionTerm, NumericEncoder, OneHotEncoder
from tests.support import Case

A = NumericEncoder("a", Scaling(mean=10, std=2, center=10, spread=2))  # (a - 10) / 2
B = NumericEncoder("b", Scaling(mean=3, std=4, center=3, spread=4))  # (b - 3) / 4
PRODUCT_SCALING = Scaling(mean=1, std=5, center=1, spread=5)  # (product - 1) / 5


class UnscaleWeights(Case):
    def test_unscale_weights_divides_by_spread_and_shifts_the_intercept(self):
        # 1 + 6(a - 10)/2 - 8(b - 3)/4 = (1 - 30 + 6) + 3a - 2b
        self.assertClose(unscale_weights(Encoder([A, B], []), [1, 6, -8]), [-23, 3, -2])

    def test_unscale_weights_keeps_one_hot_weights(self):
        # 1 + 6(a - 10)/2 + 7[c = q] = -29 + 3a + 7[c = q]
        encoder = Encoder([A, OneHotEncoder("c", ["p", "q"], 1, [0.5, 0.5])], [])
        self.assertClose(unscale_weights(encoder, [1, 6, 7]), [-29, 3, 7])

    def test_unscale_weights_expands_a_product_of_scaled_factors(self):
        # 40((a - 10)(b - 3)/8 - 1)/5 = (a - 10)(b - 3) - 8 = 22 - 3a - 10b + ab
        encoder = Encoder([A, B], [InteractionTerm(["a", "b"], PRODUCT_SCALING, True)])
        self.assertClose(unscale_weights(encoder, [0, 0, 0, 40]), [22, -3, -10, 1])

    def test_unscale_weights_expands_a_square(self):
        # 20((a - 10)²/4 - 1)/5 = (a - 10)² - 4 = 96 - 20a + a²
        encoder = Encoder([A], [InteractionTerm(["a", "a"], PRODUCT_SCALING, True)])
        self.assertClose(unscale_weights(encoder, [0, 0, 20]), [96, -20, 1])

    def test_unscale_weights_rescales_a_product_of_unscaled_factors(self):
        # 40(ab - 1)/5 = -8 + 8ab
        encoder = Encoder([A, B], [InteractionTerm(["a", "b"], PRODUCT_SCALING, False)])
        self.assertClose(unscale_weights(encoder, [0, 0, 0, 40]), [-8, 0, 0, 8])
