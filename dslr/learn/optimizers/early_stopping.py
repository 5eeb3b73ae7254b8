"""Early stopping: prevent overfitting by monitoring the cost on validation rows."""

from dslr.learn.cost import Cost, Point
from dslr.learn.optimizers.minimize import History

MAX_EPOCHS_WITHOUT_IMPROVEMENT = 20


class EarlyStopping:
    """A callback for `minimize`. It keeps the point with the lowest `validation` cost."""

    best_point: Point

    def __init__(self, validation: Cost) -> None:
        self.validation = validation
        self.best_epoch = 0

    def __call__(self, history: History) -> None:
        costs = history.validation_costs
        costs.append(self.validation.evaluate(history.end.theta).cost)
        if history.epoch <= 1 or costs[-1] < costs[self.best_epoch]:
            self.best_point = history.end
            self.best_epoch = history.epoch
        if history.epoch - self.best_epoch == MAX_EPOCHS_WITHOUT_IMPROVEMENT:
            history.status = "early stop"

    def restore_best(self, history: History) -> None:
        """Reset `history` to the best epoch, unless its training cost exceeds the initial cost."""
        if self.best_point is not history.end and self.best_point.cost <= history.costs[0]:
            history.end = self.best_point
            history.epoch = self.best_epoch
            history.status = "early stop"
