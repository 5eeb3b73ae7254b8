"""The optimizers' shortcuts give the plain formulas' results, with less memory or fewer passes."""

from random import Random
from unittest import mock

import dslr
from dslr.learn.batches import make_batch_cost
from dslr.learn.cost import Cost
from dslr.learn.losses import Loss, SoftmaxLoss, sigmoid_loss, softmax_loss, squared_loss
from dslr.learn.network import NetworkCost
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.learn.optimizers.momentum import adam
from dslr.learn.optimizers.newton import solve_conjugate_gradient_step
from dslr.learn.optimizers.sparse_gradient import drop_inactive_weights
from dslr.learn.sample_weights import WeightedLoss
from dslr.maths.matrix import Matrix
from dslr.maths.sparse import MultiHot, stack_columns
from dslr.maths.vectors import scale, take
from tests.support import Case


def generate_columns(random, column_count, row_count):
    return [[random.gauss(0, 1) for _ in range(row_count)] for _ in range(column_count)]


class SoftmaxCurvatureTest(Case):
    def test_curvature_diagonal_and_product_match_full_curvature(self):
        random = Random(0)
        Z = generate_columns(random, 4, 3)
        V = generate_columns(random, 4, 3)
        y = [0, 3, 1]
        for loss in (softmax_loss, WeightedLoss(softmax_loss, [0.5, 2.0, 1.0])):
            with self.subTest(type(loss).__name__):
                # The base class derives both from `curvature`.
                self.assertClose(
                    loss.compute_curvature_diagonal(Z, y),
                    Loss.compute_curvature_diagonal(loss, Z, y),
                )
                self.assertClose(
                    loss.build_curvature_product(Z, y)(V),
                    Loss.build_curvature_product(loss, Z, y)(V),
                )

    def test_fit_never_builds_curvature_for_each_pair_of_classes(self):
        random = Random(1)
        rows = generate_columns(random, 240, 2)
        y = random.choices("abc", [1, 2, 3], k=240)
        optimizers = {"optimizer": "newton"}, {"optimizer": "newton-cg"}
        for options in ({}, {"l2": 0}, {"balance": True}, *optimizers):
            with self.subTest(options), mock.patch.object(SoftmaxLoss, "curvature") as curvature:
                dslr.LogisticRegression(**options).fit(rows, y)
                curvature.assert_not_called()


class NormalEquationsTest(Case):
    def solve(self, columns, y):
        """The least-squares weights, and the number of passes over X that the solver made."""
        J = Cost(Matrix(columns), y, squared_loss)
        start = J.evaluate(J.start())
        with mock.patch.object(J.X, "multiply_vector", wraps=J.X.multiply_vector) as product:
            return scale(-1, solve_conjugate_gradient_step(J, start)), product.call_count

    def test_solve_conjugate_gradient_step_makes_no_pass_for_uncorrelated_columns(self):
        columns = generate_columns(Random(0), 8, 50)
        weights, pass_count = self.solve(columns, Matrix(columns).multiply_vector(range(8)))
        self.assertClose(weights, list(range(8)))
        self.assertEqual(pass_count, 0)

    def test_solve_conjugate_gradient_step_resolves_nearly_collinear_columns(self):
        # XᵀX / m has an eigenvalue near 10⁻¹⁶, which its own rounding error would hide.
        start, duration = generate_columns(Random(1), 2, 50)
        end = [a + 1e-8 * b for a, b in zip(start, duration)]
        weights, _ = self.solve([start, end], duration)
        self.assertClose(scale(1e-8, weights), [-1, 1], 1e-4)

    def test_solve_conjugate_gradient_step_splits_weight_between_copies(self):
        # Of all w with w₁ + 3·w₂ = 10, the one with the minimum norm is (1, 3).
        [x] = generate_columns(Random(2), 1, 50)
        self.assertClose(self.solve([x, scale(3, x)], scale(10, x))[0], [1, 3])


class LazyAdamTest(Case):
    def build_cost(self, l2=0.0):
        """Row i has the words 2i and 2i + 1, which no other row has."""
        words = MultiHot([[2 * i, 2 * i + 1] for i in range(10)], 20)
        X = stack_columns([[1.0] * 10, words, [i / 10 for i in range(10)]])
        return NetworkCost(X, [0, 1] * 5, sigmoid_loss, l2, [2, 1])

    def test_drop_inactive_weights_keeps_loss_and_gradient(self):
        J = self.build_cost()
        theta = J.start()
        batch = make_batch_cost(J, [4, 1])
        expected = batch.evaluate(theta)
        active = drop_inactive_weights(batch, len(theta))
        # Each of two units has 22 weights, and uses the intercept, four words and the number.
        self.assertEqual(active, [0, 3, 4, 9, 10, 21, 22, 25, 26, 31, 32, 43, 44, 45, 46])
        point = batch.evaluate(take(theta, active))
        self.assertClose(point.cost, expected.cost)
        self.assertClose(point.gradient, take(expected.gradient, active))
        self.assertEqual((J.X.column_count, J.layer_shapes), (22, [(2, 22), (1, 3)]))

    def test_adam_applies_penalty_of_skipped_steps_to_word_weight(self):
        # With an output weight of 0 and a tiny rate, a word's only gradient is the penalty's. The
        # word of step t gets g = t · (l2 / m) · w = t in its one update, so m = (1 - 0.9) · t.
        J = self.build_cost(l2=10.0)
        start = J.evaluate([1.0] * 44 + [0.0] * 3)
        point = next(adam(J, start, OptimizerConfig(1e-12, batch_size=1)))
        self.assertClose(sorted(point.gradient[1:21:2]), [0.1 * t for t in range(1, 11)])
        self.assertEqual(start.theta, [1.0] * 44 + [0.0] * 3)
