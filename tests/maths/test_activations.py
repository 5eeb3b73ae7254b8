from math import log

from dslr.maths.activations import sigmoid, softmax
from tests.support import Case


class ActivationsTest(Case):
    def test_sigmoid_matches_formula_without_overflow(self):
        # e^-ln 3 = 1/3, and 1 / (1 + 1/3) = 3/4.
        self.assertClose([sigmoid(log(3)), sigmoid(-log(3))], [0.75, 0.25])
        self.assertEqual([sigmoid(-1e300), sigmoid(1e300)], [0, 1])

    def test_softmax_is_shift_invariant(self):
        # e^z = 1, 2, 5, which sum to 8. Adding 5,000 to every logit changes nothing.
        for shift in (0, 5000, -5000):
            with self.subTest(shift=shift):
                P = softmax([shift, shift + log(2), shift + log(5)])
                self.assertClose(P, [1 / 8, 2 / 8, 5 / 8])
