"""How a fit stops, and the defaults of the optimizers."""

from unittest import mock

import dslr
from dslr.learn.cost import Cost
from dslr.learn.losses import sigmoid_loss, squared_loss
from dslr.learn.network import NetworkCost
from dslr.learn.optimizers import OPTIMIZERS, Optimizer
from dslr.learn.optimizers.descent import OptimizerConfig, batch
from dslr.learn.optimizers.learning_rates import choose_batch_learning_rate
from dslr.learn.optimizers.minimize import minimize
from dslr.learn.optimizers.momentum import adam
from dslr.maths.matrix import Matrix
from dslr.maths.vectors import add_scaled
from dslr.models.fitting import fit_weights
from dslr.preprocessing.config import build_config
from tests.learn.test_optimizers import PARABOLA
from tests.support import DATASETS, Case


class StoppingStatus(Case):
    def fit_parabola(self, validation=None, **options):
        history = fit_weights(
            PARABOLA, build_config(optimizer="batch", **options), None, validation
        )
        return history.status, history.epoch

    def test_minimize_converges_within_tolerance(self):
        # Targets of 3 and 5 leave a cost of ½ at θ = 4. The gradient 4 - θ halves each epoch, and
        # 4 / 2⁶ is the first below 0.1. The remaining decrease, 0.002, is under 5 · 0.1 · ½.
        J = Cost(Matrix([[1.0, 1.0]]), [3.0, 5.0], squared_loss)
        history = minimize(J, [0.0], batch, OptimizerConfig(0.5), tolerance=0.1)
        self.assertEqual((history.status, len(history.costs) - 1), ("converged", 6))

    def test_minimize_does_not_mistake_a_small_gradient_for_convergence(self):
        # J = ½(θ/10⁵ - 1)² has a gradient of size 10⁻⁵ at 0, where it is still ½ above its minimum.
        J = Cost(Matrix([[1e-5]]), [1.0], squared_loss)
        self.assertEqual(minimize(J, [0.0], batch, OptimizerConfig(1.0)).status, "plateau")

    def test_train_reports_separation_without_a_penalty(self):
        table = dslr.Table.from_columns({"x": [1, 2, 3, 4], "y": "aabb"})
        self.assertEqual(
            [dslr.train(table, "y", l2=l2).status for l2 in (0, 1)], ["separated", "converged"]
        )

    def test_fit_weights_stops_on_a_plateau(self):
        self.assertEqual(self.fit_parabola(learning_rate=1e-9), ("plateau", 5))

    def test_fit_weights_stops_at_the_epoch_limit(self):
        self.assertEqual(self.fit_parabola(learning_rate=0.1, epochs=3), ("epoch limit", 3))

    def test_fit_weights_restores_the_best_validation_epoch(self):
        # θ goes 2, 3, 3.5, ... and the validation cost is lowest at 3.
        validation = Cost(PARABOLA.X, [3.0], squared_loss)
        self.assertEqual(self.fit_parabola(validation, learning_rate=0.5), ("early stop", 2))

    def test_train_names_the_learning_rate_on_divergence(self):
        tiny = ["train", DATASETS / "tiny.csv", "--optimizer", "batch", "--learning-rate"]
        self.refused([*tiny, 500, "--target", "passed"], "learning rate 500")
        self.refused(
            [*tiny, 1e300, "--target", "study", "--model", "linear"], "learning rate 1e+300"
        )


class Defaults(Case):
    def test_validate_rejects_out_of_range_fields_of_a_replaced_config(self):
        for change in ({"epochs": 0}, {"learning_rate": 0}, {"hidden": ()}, {"holdout": 1}):
            with self.subTest(**change):
                self.assertRaises(dslr.DslrError, build_config()._replace(**change).validate)

    def test_train_reaches_the_same_minimum_with_every_optimizer(self):
        table = dslr.read_csv(DATASETS / "pokemon.csv")
        options = {"features": ["HP", "Attack", "Speed"], "holdout": 0}
        for model, target in (("logistic", "Legendary"), ("linear", "Defense")):
            costs = {
                name: dslr.train(table, target, model=model, optimizer=name, **options).cost
                for name in OPTIMIZERS
            }
            for name, cost in costs.items():
                with self.subTest(model=model, optimizer=name):
                    self.assertLess(cost, 1.1 * costs["newton"])

    def test_train_records_a_network_cost_per_epoch_and_an_exact_final_cost(self):
        data = {"x": [-2, -1, 1, 2] * 20, "y": "abab" * 20}
        result = dslr.train(data, "y", model="network", hidden=2, l2=0, epochs=3, holdout=0)
        (history,) = result.histories
        self.assertEqual((result.epochs, len(history.costs)), (3, 4))
        self.assertClose(history.costs[-1], result.training.score.log_loss)
        self.assertIn("after 3 epochs", dslr.training_chart(result).title)

    def test_adam_estimates_the_epoch_cost_as_the_mean_batch_cost(self):
        # With a rate of 0 the weights are fixed, so two batches of 2 rows average to all 4 rows.
        J = NetworkCost(Matrix([[1.0] * 4, [1, 2, 3, 9]]), [0, 1, 0, 1], sigmoid_loss, 0, [2, 1])
        start = J.evaluate(J.start())
        (point,) = adam(J, start, OptimizerConfig(learning_rate=0, batch_size=2, epochs=1))
        self.assertClose(point.cost, start.cost)

    def test_train_accepts_a_newly_registered_optimizer(self):
        def sign_descent(J, point, optimizer_config):
            while True:
                signs = [(g > 0) - (g < 0) for g in point.gradient]
                point = J.evaluate(add_scaled(point.theta, -optimizer_config.learning_rate, signs))
                yield point

        with mock.patch.dict(
            OPTIMIZERS, sign=Optimizer(sign_descent, 10, choose_batch_learning_rate)
        ):
            arguments = [
                "--target",
                "passed",
                "--optimizer",
                "sign",
                "--learning-rate",
                0.1,
                "--epochs",
                2,
            ]
            trained = self.json("train", DATASETS / "tiny.csv", *arguments)
        # Two steps of 0.1 on the scaled column, whose standard deviation is 2.
        self.assertClose(trained["coefficients"]["yes"]["study"], 0.1)
