"""A neural network is logistic regression with hidden layers in front.

A layer is a list of units, and each unit has a weight vector [b, w₁, w₂, ...], as in `cost`. A
hidden unit applies the activation function `elu` to its logit, and the results are the next
layer's input columns. The last layer is plain logistic regression on those learned columns.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from math import expm1, sqrt
from random import Random
from typing import NamedTuple

from dslr.learn.cost import Cost, Layer
from dslr.learn.losses import Logits, Loss
from dslr.maths.matrix import Matrix
from dslr.maths.vectors import Vector


class LayerOutput(NamedTuple):
    """One layer's inputs, and the logits that it computed from them."""

    inputs: Matrix
    logits: list[Vector]


def compute_layer_shapes(term_count: int, sizes: Sequence[int]) -> list[tuple[int, int]]:
    """For each layer of `sizes`, the number of units and the length of their weight vectors.

    >>> compute_layer_shapes(5, sizes=[3, 1])  # the last unit has an intercept and 3 weights
    [(3, 5), (1, 4)]
    """
    return list(zip(sizes, [term_count, *(size + 1 for size in sizes)]))


def elu(z: Vector) -> list[float]:
    """The exponential linear unit (ELU): a = z for z > 0, and otherwise e^z - 1.

    Its derivative is 1 for z > 0, and otherwise a + 1. Without a nonlinear activation function,
    any stack of layers would equal a single linear layer.
    """
    return [z_i if z_i > 0.0 else expm1(z_i) for z_i in z]


def propagate_forward(X: Matrix, layers: Sequence[Layer]) -> list[LayerOutput]:
    """The forward pass of the rows X through `layers`. The last output has the model's logits."""
    outputs: list[LayerOutput] = []
    for layer in layers:
        if outputs:
            activations = map(elu, outputs[-1].logits)
            X = Matrix([[1.0] * X.row_count, *activations])
        outputs.append(LayerOutput(X, list(map(X.multiply_vector, layer))))
    return outputs


def backpropagate_layer(errors: Sequence[Vector], layer: Layer, inputs: Matrix) -> list[Vector]:
    """From the `errors` of `layer`, the errors of the hidden units that produced its `inputs`.

    By the chain rule, hidden unit j has the error Σₖ wₖⱼ·errorₖ, times the derivative of `elu` at
    its activation aⱼ.
    """
    E = Matrix(errors)
    outgoing = list(zip(*layer))  # outgoing[j]: the weights that leave input j
    return [
        [
            error if a > 0.0 else error * (a + 1.0)
            for error, a in zip(E.multiply_vector(w), activations)
        ]
        for w, activations in zip(outgoing[1:], inputs.columns[1:])  # input 0 is the constant 1
    ]


class NetworkCost(Cost):
    """J for a network. `sizes` has each layer's unit count, and `seed` sets the initial weights."""

    is_convex = False

    def __init__(
        self, X: Matrix, y: Vector, loss: Loss, l2: float, sizes: Sequence[int], seed: int = 0
    ) -> None:
        super().__init__(X, y, loss, l2)
        self.layer_shapes = compute_layer_shapes(X.column_count, sizes)
        self.seed = seed

    def compute_loss_and_gradient(self, theta: Vector) -> tuple[Logits, Vector, Vector]:
        """Backpropagation: compute the logits forward, then the errors backward, layer by layer."""
        layers = self.split_layers(theta)
        outputs = propagate_forward(self.X, layers)
        Z = outputs[-1].logits
        losses, errors = self.loss(Z, self.y)
        gradient: list[float] = []
        for depth in reversed(range(len(layers))):
            inputs = outputs[depth].inputs
            layer_gradient = [g for e in errors for g in inputs.multiply_transposed(e)]
            gradient = layer_gradient + gradient  # prepend, since the loop runs backward
            if depth > 0:
                errors = backpropagate_layer(errors, layers[depth], inputs)
        return Z, losses, gradient

    def split_layers(self, theta: Vector) -> list[Layer]:
        """Cut the flat list `theta` into each layer's weight vectors."""
        values = iter(theta)
        return [
            [list(islice(values, length)) for _ in range(unit_count)]
            for unit_count, length in self.layer_shapes
        ]

    def split_weight_vectors(self, theta: Vector) -> Layer:
        return [vector for layer in self.split_layers(theta) for vector in layer]

    def start(self) -> Vector:
        """Glorot initialization: weights uniform in ±√(6 / (inputs + units)), intercepts 0.

        From all zeros, the units of a layer would get equal gradients and stay identical. This
        bound keeps the variance of the logits about the same from layer to layer.
        """
        theta = []
        random = Random(self.seed)
        for unit_count, length in self.layer_shapes:
            input_count = length - 1
            bound = sqrt(6 / (input_count + unit_count))
            for _ in range(unit_count):
                theta += [0.0, *(random.uniform(-bound, bound) for _ in range(input_count))]
        return theta
