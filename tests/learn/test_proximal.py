from random import Random
from unittest import mock

from dslr.learn.cost import Cost
from dslr.learn.losses import squared_loss
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.learn.optimizers.minimize import minimize
from dslr.learn.optimizers.proximal import compute_subgradient, proximal
from dslr.learn.standardization import (
    set_column_statistics,
    standardize_gradient,
    unstandardize_weights,
)
from dslr.maths.matrix import Matrix
from tests.support import Case


class ProximalTest(Case):
    def test_proximal_soft_thresholds_weights_but_not_intercept(self):
        # XᵀX / m = I, and y = 10 + 3·x₁ + 0.5·x₂. The step with t = 1 reaches [10, 3, 0.5],
        # and the threshold 1 leaves [10, 2, 0]. The cost is ½(1² + 0.5²) + 1·2 = 2.625.
        X = Matrix([[1, 1, 1, 1], [1, 1, -1, -1], [1, -1, 1, -1]])
        J = Cost(X, [13.5, 12.5, 7.5, 6.5], squared_loss)
        J.l1_penalty = 1.0
        point = next(proximal(J, J.evaluate(J.start()), OptimizerConfig(0.0)))
        self.assertEqual(point[:3], ([10, 2, 0], 2.625, [0, 0, 0]))

    def test_proximal_converges_on_correlated_columns_with_few_rejected_steps(self):
        random = Random(0)
        x = [random.uniform(0, 2) for _ in range(60)]
        X = Matrix([[x_i**power for x_i in x] for power in range(5)])
        J = Cost(X, [x_i**2 + random.gauss(0, 0.3) for x_i in x], squared_loss)
        J.l1_penalty = 1e-4
        with mock.patch.object(J, "evaluate", wraps=J.evaluate) as evaluate:
            history = minimize(J, J.start(), proximal, OptimizerConfig(0.0, epochs=10_000))
        self.assertEqual(history.status, "converged")
        self.assertLess(evaluate.call_count, 1.2 * history.epoch)

    def test_compute_subgradient_cancels_small_gradient_only_at_zero(self):
        for g, w, expected in ((0.5, 2, 1.5), (0.5, -2, -0.5), (0.5, 0, 0), (-3, 0, -2)):
            with self.subTest(g=g, w=w):
                self.assertEqual(compute_subgradient(g, w, penalty=1), expected)


class StandardizationTest(Case):
    def setUp(self):
        # The means are 30 and 1/2, and the standard deviations are 10 and √(½·½) = 1/2.
        self.J = Cost(Matrix([[1, 1], [20, 40], [0, 1]]), [0, 1], squared_loss)
        set_column_statistics(self.J, [10.0, None])

    def test_unstandardize_weights_moves_means_into_intercept(self):
        # 1 + 5(x₁ - 30)/10 + 2(x₂ - ½)/½ = -16 + 0.5·x₁ + 4·x₂
        self.assertClose(unstandardize_weights(self.J, [1, 5, 2]), [-16, 0.5, 4])

    def test_standardize_gradient_applies_chain_rule(self):
        # (100 - 30·2) / 10 = 4, and (4 - ½·2) / ½ = 6
        self.assertClose(standardize_gradient(self.J, [2, 100, 4]), [2, 4, 6])
