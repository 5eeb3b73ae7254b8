"""The training loop: run an optimizer, epoch after epoch, until a stopping criterion holds."""

from collections.abc import Callable, Sequence
from math import isnan

from dslr.learn.cost import Cost, Point
from dslr.learn.optimizers.convergence import ConvergenceTest, is_plateau
from dslr.learn.optimizers.descent import OptimizerConfig, OptimizerFunction, batch
from dslr.maths.vectors import Vector

DIVERGENCE_COST = 1e30  # a cost this large is about to overflow
DIVERGENCE_FACTOR = 1.1  # a run that ends above this multiple of its initial cost has diverged


class History:
    """The record of one call of `minimize`."""

    def __init__(self, start: Point, learning_rate: float) -> None:
        self.learning_rate = learning_rate  # 0 for an optimizer that uses a line search
        self.end = start  # the latest point
        self.epoch = 0  # the epoch that produced `end`
        self.costs = [start.cost]  # before the first epoch, then after each
        self.validation_costs: list[float] = []  # filled by `EarlyStopping`
        self.points: list[Point] = []  # filled by a callback that keeps them, as `trace` does
        self.status = ""  # the reason for stopping


# Called before the first epoch and after each. It can stop the run by setting `status`.
Callback = Callable[[History], None]


def minimize(
    J: Cost,
    theta: Vector,
    optimizer: OptimizerFunction = batch,
    config: OptimizerConfig = OptimizerConfig(learning_rate=1.0),  # noqa: B008
    tolerance: float = 1e-4,
    epsilon: float = 1e-5,
    callbacks: Sequence[Callback] = (),
) -> History:
    """Run `optimizer` on J from `theta`, for at most `config.epochs` epochs.

    The run stops sooner if it diverges, if it converges to within `tolerance`, or if the cost
    keeps changing by less than `epsilon`. The fitted parameters are the result's `end.theta`.
    """
    history = History(J.evaluate(theta), config.learning_rate)
    convergence = ConvergenceTest(J, tolerance)
    for callback in callbacks:
        callback(history)

    for point in optimizer(J, history.end, config):
        if isnan(point.cost) or point.cost >= DIVERGENCE_COST:
            history.status = "diverged"
            break
        history.end = point
        history.epoch += 1
        history.costs.append(point.cost)
        for callback in callbacks:
            callback(history)

        history.status = convergence.check(point) or history.status
        if history.status:
            break
        # An optimizer with a line search has no learning rate, and recovers from slow epochs.
        if config.learning_rate and is_plateau(history.costs, epsilon):
            history.status = "plateau"
            break
        if history.epoch == config.epochs:
            history.status = "epoch limit"
            break
    else:
        history.status = "plateau"  # the optimizer found no lower cost

    if history.end.cost > DIVERGENCE_FACTOR * history.costs[0] + 1e-12:
        history.status = "diverged"
    return history
