from math import log
from random import Random

from dslr.learn.batches import make_batch_cost
from dslr.learn.cost import Cost, compute_finite_difference
from dslr.learn.losses import sigmoid_loss, softmax_loss, squared_loss
from dslr.learn.network import NetworkCost
from dslr.learn.optimizers.newton import compute_hessian, solve_conjugate_gradient_step
from dslr.learn.sample_weights import WeightedLoss
from dslr.learn.softmax import SoftmaxCost
from dslr.maths.matrix import Matrix
from dslr.maths.vectors import add_scaled
from tests.support import Case

X = Matrix([[1, 1], [1, 3]])  # the column of ones, and x = 1, 3


class CostTest(Case):
    def test_evaluate_at_zero_gives_log_two(self):
        # Both p are 1/2, so the errors are 1/2, -1/2: dJ/db = 0 and dJ/dw = (1/2 - 3/2) / 2.
        point = Cost(X, [0, 1], sigmoid_loss).evaluate([0, 0])
        self.assertClose([point.cost, point.gradient], [log(2), [0, -0.5]])

    def test_evaluate_does_not_penalize_intercept(self):
        # b = 1 and w = 2 fit y = 3, 7 exactly. With l2 = 3: J = 3/4 · 2² and dJ/dw = 3/2 · 2.
        point = Cost(X, [3, 7], squared_loss, l2=3).evaluate([1, 2])
        self.assertClose([point.cost, point.gradient], [3, [0, 3]])

    def test_evaluate_applies_sample_weights(self):
        # The errors -2, -4 with weights 3/2, 1/2: J = (3/2 · 2 + 1/2 · 8) / 2.
        point = Cost(X, [2, 4], WeightedLoss(squared_loss, [1.5, 0.5])).evaluate([0, 0])
        self.assertClose([point.cost, point.gradient], [3.5, [(-3 - 2) / 2, (-3 - 6) / 2]])

    def test_make_batch_cost_averages_to_full_cost(self):
        J = Cost(X, [0, 1], WeightedLoss(sigmoid_loss, [1.5, 0.5]), l2=3)
        halves = [make_batch_cost(J, [i]).evaluate([0.3, -0.2]).cost for i in (0, 1)]
        self.assertClose(sum(halves) / 2, J.evaluate([0.3, -0.2]).cost)


class DerivativeTest(Case):
    def generate_costs(self, hidden):
        random = Random(4)
        X = Matrix([[1.0] * 9, *([random.gauss(0, 1) for _ in range(9)] for _ in range(2))])
        for loss, logit_count, class_count in (
            (sigmoid_loss, 1, 2),
            (softmax_loss, 3, 3),
            (squared_loss, 1, 5),
        ):
            y = [random.randrange(class_count) for _ in range(9)]
            for l2, row_loss in (
                (0, loss),
                (2.5, WeightedLoss(loss, [random.random() for _ in y])),
            ):
                J = (
                    SoftmaxCost(X, y, 3, l2, row_loss)
                    if logit_count == 3
                    else Cost(X, y, row_loss, l2)
                )
                J = NetworkCost(X, y, row_loss, l2, [*hidden, logit_count]) if hidden else J
                yield J, [random.gauss(0, 0.7) for _ in J.start()]

    def test_evaluate_gradient_matches_finite_difference(self):
        for hidden in ([], [3], [3, 2]):
            with self.subTest(hidden=hidden):
                for J, theta in self.generate_costs(hidden):
                    expected = [compute_finite_difference(J, theta, j) for j in range(len(theta))]
                    self.assertClose(J.evaluate(theta).gradient, expected, 1e-7)

    def test_compute_hessian_matches_finite_difference(self):
        for J, theta in self.generate_costs([]):
            with self.subTest(type(J).__name__, loss=type(J.loss).__name__, penalty=J.penalty):
                for j, row in enumerate(compute_hessian(J, J.evaluate(theta))):
                    e_j = [float(i == j) for i in range(len(theta))]
                    above, below = (
                        J.evaluate(add_scaled(theta, h, e_j)).gradient for h in (1e-5, -1e-5)
                    )
                    self.assertClose(row, [(a - b) / 2e-5 for a, b in zip(above, below)], 1e-7)

    def test_solve_conjugate_gradient_step_solves_newton_equations(self):
        for J, theta in self.generate_costs([]):
            with self.subTest(type(J).__name__, loss=type(J.loss).__name__, penalty=J.penalty):
                point = J.evaluate(theta)
                step = solve_conjugate_gradient_step(J, point)
                self.assertClose(
                    Matrix(compute_hessian(J, point)).multiply_vector(step), point.gradient
                )
