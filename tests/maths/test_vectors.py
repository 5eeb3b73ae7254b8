from random import Random

from dslr.maths.vectors import dot, sum_products
from tests.support import Case


class DotTest(Case):
    def test_dot_sums_products(self):
        # From Python 3.12, `dot` is `math.sumprod`, so the handwritten one is tested by its name.
        for function in (sum_products, dot):
            with self.subTest(function.__name__):
                self.assertEqual(function([1, 2, 3], [4, -5, 6]), 4 - 10 + 18)
                self.assertEqual(function([0.5, -0.25], [3.0, 2.0]), 1.5 - 0.5)
                self.assertEqual(function([], []), 0)

    def test_sum_products_matches_dot_on_random_vectors(self):
        random = Random(0)
        for length in range(30):
            with self.subTest(length=length):
                a, b = ([random.gauss(0, 1) for _ in range(length)] for _ in range(2))
                self.assertClose(sum_products(a, b), dot(a, b))
