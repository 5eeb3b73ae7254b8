"""A neural network: logistic regression with hidden layers in front."""

from __future__ import annotations

from collections.abc import Sequence

from dslr.learn.cost import Cost, Layer
from dslr.learn.losses import Loss
from dslr.learn.network import NetworkCost
from dslr.maths.matrix import Matrix
from dslr.maths.vectors import Vector
from dslr.models.logistic import LogisticRegression


class NeuralNetwork(LogisticRegression):
    """A multilayer perceptron classifier. The option `hidden` lists the hidden layers' sizes."""

    kind = "network"

    def build_costs(self, X: Matrix, y: Vector, loss: Loss, l2: float) -> list[Cost]:
        return [NetworkCost(X, y, loss, l2, self.layer_sizes, self.config.seed)]

    def build_layers(self, J: Cost, thetas: Sequence[Vector]) -> Sequence[Layer]:
        assert isinstance(J, NetworkCost)
        return J.split_layers(thetas[0])

    @property
    def layer_sizes(self) -> list[int]:
        return [*self.config.hidden, *super().layer_sizes]

    @property
    def title(self) -> str:
        return f"neural network ({' + '.join(map(str, self.config.hidden))} hidden units)"
