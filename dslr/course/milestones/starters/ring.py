"""Your network learns a ring, which your linear model cannot."""

from __future__ import annotations

import math
import random
from typing import Any

from dslr.course.grader.solutions import backpropagate, batches, split
from dslr.course.sorting_hat import Vector, descend, dot, log_loss, mean, sigmoid

Network = tuple[list[Vector], Vector]  # each hidden unit's weights, and the output layer's


def generate_ring(m: int) -> tuple[list[Vector], Vector]:
    """Half the points are in the middle (y = 0), and half on a ring around them (y = 1)."""
    y = [float(i % 2) for i in range(m)]
    rows = []
    for on_ring in y:
        radius = random.uniform(1.4, 2) if on_ring else random.uniform(0, 1)
        angle = random.uniform(0, 2 * math.pi)
        rows.append([1.0, radius * math.cos(angle), radius * math.sin(angle)])
    return rows, y


def run_forward_pass(x: Vector, network: Network) -> tuple[Vector, float]:
    """The forward pass: the hidden layer's ReLU activations, and the output probability."""
    hidden_layer, output_layer = network
    activations = [max(0.0, dot(unit, x)) for unit in hidden_layer]
    return activations, sigmoid(dot(output_layer, [1.0, *activations]))


def train_on_row(x: Vector, y: float, network: Network, rate: float) -> Network:
    """The network after one step of stochastic gradient descent, on the row x."""
    hidden_layer, output_layer = network
    activations, p = run_forward_pass(x, network)
    gradients = backpropagate(x, activations, output_layer[1:], p - y)
    new_hidden_layer = []
    for unit, unit_gradient in zip(hidden_layer, gradients):
        new_hidden_layer.append([w - rate * g_j for w, g_j in zip(unit, unit_gradient)])
    new_output_layer = [w - rate * (p - y) * a for w, a in zip(output_layer, [1.0, *activations])]
    return new_hidden_layer, new_output_layer


def train_on_ring() -> dict[str, Any]:
    random.seed(0)  # the same points and shuffles every time
    rows, y = generate_ring(300)
    # Random, to break the symmetry: units with equal weights would stay equal.
    hidden_layer = [[random.gauss(0, 1) for _ in range(3)] for _ in range(8)]
    network = (hidden_layer, [0.0] * 9)
    training, test = split(len(rows), 1 / 3)
    history = [network]
    for _ in range(15):
        for (k,) in batches(len(training), 1):
            network = train_on_row(rows[training[k]], y[training[k]], network, rate=0.03)
        history.append(network)
    costs = []
    for snapshot in history:
        costs.append(
            mean([log_loss(run_forward_pass(rows[i], snapshot)[1], y[i]) for i in training])
        )

    theta = descend([rows[i] for i in training], [y[i] for i in training], 1.0, 30)
    accuracy = {
        "linear": mean([(dot(theta, rows[i]) >= 0) == y[i] for i in test]),
        "network": mean([(run_forward_pass(rows[i], network)[1] >= 0.5) == y[i] for i in test]),
    }
    return {"accuracy": accuracy, "costs": costs, "history": history, "rows": rows, "y": y}


if __name__ == "__main__":
    print("Test accuracy:", train_on_ring()["accuracy"])
