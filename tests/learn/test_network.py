from math import e

from dslr.learn.losses import sigmoid_loss
from dslr.learn.network import NetworkCost, propagate_forward
from dslr.maths.matrix import Matrix
from tests.support import Case

X = Matrix([[1, 1], [1, 3]])  # the column of ones, and x = 1, 3


class NetworkTest(Case):
    def test_propagate_forward_applies_elu(self):
        # For x = 1 the hidden logits are 2 and -1, so a = 2 and 1/e - 1.
        hidden, last = [[1, 1], [0, -1]], [[10, 3, 5]]
        self.assertClose(
            propagate_forward(X, [hidden, last])[-1].logits[0][0], 10 + 3 * 2 + 5 * (1 / e - 1)
        )

    def test_start_stays_within_glorot_bound(self):
        # One input and five units: √(6 / (1 + 5)) = 1.
        costs = (NetworkCost(X, [0, 1], sigmoid_loss, 0, [5, 1], seed) for seed in range(50))
        starts = [J.split_layers(J.start())[0] for J in costs]
        intercepts, weights = zip(*(unit for layer in starts for unit in layer))
        self.assertEqual(set(intercepts), {0})
        self.assertTrue(0.97 < max(map(abs, weights)) <= 1)
