from itertools import islice
from math import log, sqrt
from random import Random

from dslr import DslrError
from dslr.learn.batches import shuffle_into_batches
from dslr.learn.cost import Cost
from dslr.learn.losses import Loss, sigmoid_loss, squared_loss
from dslr.learn.optimizers import OPTIMIZERS
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.learn.optimizers.lbfgs import multiply_by_inverse_hessian
from dslr.learn.optimizers.learning_rates import choose_batch_learning_rate
from dslr.learn.optimizers.minimize import minimize
from dslr.maths.matrix import Matrix
from tests.support import Case

PARABOLA = Cost(Matrix([[1.0]]), [4.0], squared_loss)  # J = ½(θ - 4)², with the gradient θ - 4


def run_epochs(name, J, start, config, epochs):
    return [
        point.theta
        for point in islice(OPTIMIZERS[name].steps(J, J.evaluate(start), config), epochs)
    ]


class QuarticLoss(Loss):
    """(z - y)⁴ / 4, with nothing but the loss and its error."""

    def __call__(self, Z, y):
        d = [z - y_i for z, y_i in zip(Z[0], y)]
        return [d_i**4 / 4 for d_i in d], [[d_i**3 for d_i in d]]


class StepTest(Case):
    def test_batch_steps_against_gradient(self):
        # x = 1, 3 and y = 0, 1. The gradient at zero is (0, -1/2), so a rate of 0.1 gives 0.05.
        J = Cost(Matrix([[1, 1], [1, 3]]), [0, 1], sigmoid_loss)
        self.assertClose(run_epochs("batch", J, [0, 0], OptimizerConfig(0.1), 1), [[0, 0.05]])

    def test_sgd_steps_once_per_row(self):
        # Two rows with the target 4: each step halves the distance, 0 → 2 → 3.
        J = Cost(Matrix([[1.0, 1.0]]), [4.0, 4.0], squared_loss)
        self.assertClose(run_epochs("sgd", J, [0], OptimizerConfig(0.5), 1), [[3]])
        self.assertClose(
            run_epochs("minibatch", J, [0], OptimizerConfig(0.5, batch_size=2), 1), [[2]]
        )

    def test_momentum_accumulates_velocity(self):
        # v = -4 and θ = 0.4. Then v = -3.6 + 0.9 · -4 = -7.2 and θ = 0.4 + 0.72.
        self.assertClose(
            run_epochs("momentum", PARABOLA, [0], OptimizerConfig(0.1), 2), [[0.4], [1.12]]
        )

    def test_adam_corrects_bias_and_decays_learning_rate(self):
        # The first step is the rate, 1. The second has the gradient -3 and, of 2 epochs, rate ½.
        m, v = (0.09 * 4 + 0.1 * 3) / (1 - 0.9**2), (0.000999 * 16 + 0.001 * 9) / (1 - 0.999**2)
        expected = [[1], [1 + 0.5 * m / sqrt(v)]]
        self.assertClose(
            run_epochs("adam", PARABOLA, [0], OptimizerConfig(1.0, epochs=2), 2), expected, 1e-7
        )

    def test_newton_divides_gradient_by_curvature(self):
        # y = 1, 1, 1, 0 with only an intercept: the gradient is -1/4 and the curvature 1/4.
        J = Cost(Matrix([[1.0] * 4]), [1, 1, 1, 0], sigmoid_loss)
        self.assertClose(run_epochs("newton", J, [0], OptimizerConfig(0), 1), [[1]])

    def test_lbfgs_estimates_curvature_in_one_step(self):
        # J = ½(θ/2 - 2)². The gradient goes from -1 to -3/4 over a step of 1, so H = 1/4, and
        # the second step is 3/4 / H = 3.
        J = Cost(Matrix([[0.5]]), [2.0], squared_loss)
        self.assertClose(run_epochs("lbfgs", J, [0], OptimizerConfig(0), 2), [[1], [4]])

    def test_multiply_by_inverse_hessian_scales_by_latest_curvature(self):
        # A step of 1 along the first axis changed the gradient by 4, so H is estimated as 4.
        self.assertClose(multiply_by_inverse_hessian([0, 2], [([1, 0], [4, 0])], None), [0, 2 / 4])

    def test_shuffle_into_batches_partitions_rows(self):
        batches = shuffle_into_batches(10, 4, Random(0))
        self.assertEqual(
            (sorted(sum(batches, [])), list(map(len, batches))), (list(range(10)), [4, 3, 3])
        )


class LearningRateTest(Case):
    def test_choose_batch_learning_rate_is_inverse_curvature(self):
        # XᵀX / m is diag(1, 4), and the sigmoid's derivative is at most 1/4.
        X = Matrix([[1, 1], [2, -2]])
        self.assertEqual(
            [
                choose_batch_learning_rate(Cost(X, [0, 1], loss), 32)
                for loss in (squared_loss, sigmoid_loss)
            ],
            [0.25, 1],
        )

    def test_choose_batch_learning_rate_includes_penalty(self):
        # The curvature is 1 + l2 / m = 4.
        self.assertEqual(
            choose_batch_learning_rate(Cost(PARABOLA.X, [4.0], squared_loss, l2=3), 32), 0.25
        )

    def test_choose_batch_learning_rate_does_not_overflow(self):
        # The curvature is x² = 10¹⁸⁰, whose own square is too large for a float.
        self.assertEqual(
            choose_batch_learning_rate(Cost(Matrix([[1e90]]), [4.0], squared_loss), 32), 1e-180
        )


class MinimizeTest(Case):
    def test_minimize_accepts_custom_loss_or_names_missing_method(self):
        # With only an intercept and the targets 0 and 2, the cost is lowest halfway.
        J = Cost(Matrix([[1.0, 1.0]]), [0.0, 2.0], QuarticLoss())
        for name, optimizer in OPTIMIZERS.items():
            with self.subTest(name=name):
                arguments = J, J.start(), optimizer.steps, OptimizerConfig(0.02, epochs=300)
                if name.startswith("newton"):
                    self.assertRaisesRegex(DslrError, "QuarticLoss has none", minimize, *arguments)
                else:
                    self.assertClose(minimize(*arguments).end.theta, [1], 0.05)
        self.assertRaisesRegex(
            DslrError, "QuarticLoss does not define", choose_batch_learning_rate, J, 32
        )

    def test_minimize_converges_to_log_odds_ratio_of_rare_class(self):
        # The odds are 1/n at x = -1 and 4/n at x = 1, so the slope is ln(4) / 2.
        for n in (100, 1000, 10_000):
            with self.subTest(n=n):
                x = [-1.0] * (n + 1) + [1.0] * (n + 4)
                y = [1] + [0] * (2 * n) + [1] * 4
                J = Cost(Matrix([[1.0] * len(x), x]), y, sigmoid_loss)
                history = minimize(J, J.start(), OPTIMIZERS["lbfgs"].steps)
                self.assertEqual(history.status, "converged")
                self.assertAlmostEqual(history.end.theta[1], log(4) / 2, delta=0.003)
