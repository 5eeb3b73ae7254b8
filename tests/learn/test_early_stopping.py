from dslr.learn.cost import Cost
from dslr.learn.losses import squared_loss
from dslr.learn.optimizers.descent import OptimizerConfig, batch
from dslr.learn.optimizers.early_stopping import EarlyStopping
from dslr.learn.optimizers.minimize import minimize
from tests.learn.test_optimizers import PARABOLA
from tests.support import Case


def train(validation_target, epochs, learning_rate=0.5):
    """Minimize ½(θ - 4)² from 0. At the default learning rate, θ is 0, 2, 3, 3.5, 3.75, ..."""
    stopping = EarlyStopping(Cost(PARABOLA.X, [validation_target], squared_loss))
    config = OptimizerConfig(learning_rate, epochs=epochs)
    history = minimize(PARABOLA, [0.0], batch, config, tolerance=0, epsilon=0, callbacks=[stopping])
    stopping.restore_best(history)
    return history


class EarlyStoppingTest(Case):
    def test_callback_records_validation_cost_of_each_epoch(self):
        # ½(θ - 3)² at θ = 0, 2, 3 and 3.5
        self.assertEqual(train(3.0, epochs=3).validation_costs, [4.5, 0.5, 0, 0.125])

    def test_callback_stops_after_twenty_epochs_without_improvement(self):
        # The best epoch is 2, so the last is 22. `costs` also has the initial cost.
        self.assertEqual(len(train(3.0, epochs=100).costs), 1 + 22)

    def test_restore_best_returns_to_lowest_validation_cost(self):
        history = train(3.0, epochs=5)
        self.assertEqual((history.status, history.epoch, history.end.theta), ("early stop", 2, [3]))

    def test_restore_best_never_returns_to_initial_point(self):
        # The validation cost ½θ² is lowest before training, but epoch 0 is not a candidate.
        history = train(0.0, epochs=5)
        self.assertEqual((history.epoch, history.end.theta), (1, [2]))

    def test_restore_best_keeps_last_epoch_if_it_is_best(self):
        history = train(4.0, epochs=3)
        self.assertEqual((history.status, history.end.theta), ("epoch limit", [3.5]))

    def test_restore_best_keeps_divergence_if_best_cost_exceeds_initial_cost(self):
        # θ is 0, 12, -12. At the best epoch, θ = 12, the training cost is 32; it started at 8.
        history = train(12.0, epochs=2, learning_rate=3)
        self.assertEqual((history.status, history.epoch), ("diverged", 2))
