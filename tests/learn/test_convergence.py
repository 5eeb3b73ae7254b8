from dslr.learn.cost import Cost
from dslr.learn.losses import sigmoid_loss, squared_loss
from dslr.learn.network import NetworkCost
from dslr.learn.optimizers.convergence import ConvergenceTest, compute_rarity_factor, is_plateau
from dslr.learn.sample_weights import WeightedLoss, compute_sample_weights
from dslr.maths.matrix import Matrix
from tests.learn.test_optimizers import QuarticLoss
from tests.support import Case


def check_convergence(J, theta, tolerance=1e-4):
    return ConvergenceTest(J, tolerance).check(J.evaluate(theta))


class CheckTest(Case):
    def test_check_requires_gradient_within_tolerance(self):
        # J = ½ + ½(θ - 4)², so g = θ - 4. At g = 0.09, g²/2H = 0.004, below 5 · 0.1 · J = 0.25.
        J = Cost(Matrix([[1.0, 1.0]]), [3.0, 5.0], squared_loss)
        self.assertEqual(check_convergence(J, [4.11], tolerance=0.1), "")
        self.assertEqual(check_convergence(J, [4.09], tolerance=0.1), "converged")

    def test_check_requires_small_remaining_decrease(self):
        # With d = θ/1000 - 4, J = ½ + ½d², g = d/1000 and H = 10⁻⁶, so g²/2H = ½d². The limit is
        # 5 · 10⁻⁴ · J, about 0.00025. Both gradients are below 10⁻⁴, but d = 0.03 leaves 0.00045
        # and d = 0.02 leaves 0.0002.
        J = Cost(Matrix([[0.001, 0.001]]), [3.0, 5.0], squared_loss)
        self.assertEqual(check_convergence(J, [4030]), "")
        self.assertEqual(check_convergence(J, [4020]), "converged")

    def test_check_detects_separation_only_without_penalty(self):
        # At w = 10 each row's loss and the gradient are about e⁻¹⁰ = 0.000045. The total loss is
        # below ln 2, so no row is misclassified. With l2 = 1 the gradient gains 10 / 2.
        X = Matrix([[1, 1], [-1, 1]])
        self.assertEqual(check_convergence(Cost(X, [0, 1], sigmoid_loss), [0, 10]), "separated")
        self.assertEqual(check_convergence(Cost(X, [0, 1], sigmoid_loss, l2=1), [0, 10]), "")

    def test_check_reports_plateau_for_nonconvex_cost(self):
        # At θ = 0 the errors ½ and -½ cancel, and the zero weights pass no error back.
        J = NetworkCost(Matrix([[1, 1], [-1, 1]]), [0, 1], sigmoid_loss, 0, [1, 1])
        self.assertEqual(check_convergence(J, [0, 0, 0, 0]), "plateau")

    def test_check_reports_plateau_for_loss_without_curvature(self):
        # J = θ⁴/4, so at θ = 0.01 the gradient is 10⁻⁶, and only H could tell what remains.
        J = Cost(Matrix([[1.0]]), [0.0], QuarticLoss())
        self.assertEqual(check_convergence(J, [0.01]), "plateau")


class RarityFactorTest(Case):
    def test_compute_rarity_factor_scales_only_unweighted_rare_classes(self):
        rare = [1] + [0] * 99
        for name, y, loss, expected in (
            ("rare class", rare, sigmoid_loss, 0.01 / 0.05),
            ("common class", [1] * 10 + [0] * 90, sigmoid_loss, 1),
            ("balanced", rare, WeightedLoss(sigmoid_loss, compute_sample_weights(rare)), 1),
            ("regression", rare, squared_loss, 1),
        ):
            with self.subTest(name):
                J = Cost(Matrix([[1.0] * 100]), y, loss)
                self.assertClose(compute_rarity_factor(J), expected)


class PlateauTest(Case):
    def test_is_plateau_requires_five_consecutive_small_changes(self):
        for costs, expected in (
            ([90, 15, 14, 13, 12, 11, 10], True),  # the last five changes are -1
            ([14, 13, 12, 11, 10], False),  # only four changes
            ([16, 14, 13, 12, 11, 10], False),  # a change of -2 equals epsilon
            ([10, 10, 10, 10, 10, 13], False),  # an increase is a change too
        ):
            with self.subTest(costs=costs):
                self.assertEqual(is_plateau(costs, epsilon=2), expected)
