"""Compare mini-batches and momentum with batch gradient descent, and train softmax."""

from __future__ import annotations

import random
from typing import Any

from dslr.course.grader.solutions import batches, momentum, one_hot, softmax
from dslr.course.milestones.starters.students import scaled_marks
from dslr.course.milestones.starters.tables import Records, read_table
from dslr.course.sorting_hat import Vector, cost, dot, gradient, mean, predict, step


def train_with_batches(
    rows: list[Vector], y: Vector, size: int, rate: float, epochs: int
) -> Vector:
    """Return the cost by epoch, with one step for each batch of `size` rows."""
    theta = [0.0] * len(rows[0])
    costs = [cost(rows, y, theta)]
    for _ in range(epochs):
        for batch in batches(len(rows), size):
            theta = step([rows[i] for i in batch], [y[i] for i in batch], theta, rate)
        costs.append(cost(rows, y, theta))
    return costs


def train_with_momentum(rows: list[Vector], y: Vector, rate: float, epochs: int) -> Vector:
    """Return the cost by epoch, with one step in each."""
    theta = [0.0] * len(rows[0])
    v = [0.0] * len(theta)
    costs = [cost(rows, y, theta)]
    for _ in range(epochs):
        theta, v = momentum(theta, v, gradient(rows, y, theta), rate)
        costs.append(cost(rows, y, theta))
    return costs


def train_softmax(
    rows: list[Vector], labels: list[str], rate: float, epochs: int
) -> dict[str, Vector]:
    """Stochastic gradient descent. Each class's error is p - y, as it is with the sigmoid."""
    classes = sorted(set(labels))
    thetas = {name: [0.0] * len(rows[0]) for name in classes}
    for _ in range(epochs):
        for (i,) in batches(len(rows), 1):
            probabilities = softmax([dot(thetas[name], rows[i]) for name in classes])
            for name, p, y in zip(classes, probabilities, one_hot(labels[i], classes)):
                thetas[name] = [t - rate * (p - y) * x_j for t, x_j in zip(thetas[name], rows[i])]
    return thetas


def run_race(students: Records) -> dict[str, Any]:
    random.seed(0)  # the same shuffles every time
    training = students[:400]
    test = students[400:800]
    rows = scaled_marks(training, training)
    houses = [student["Hogwarts House"] for student in training]
    y = [1.0 if house == "Slytherin" else 0.0 for house in houses]
    costs = {
        "plain descent": train_with_batches(rows, y, size=len(rows), rate=0.1, epochs=20),
        "batches of 32": train_with_batches(rows, y, size=32, rate=0.1, epochs=20),
        "momentum": train_with_momentum(rows, y, rate=0.1, epochs=20),
    }
    thetas = train_softmax(rows, houses, rate=0.01, epochs=3)
    predictions = [predict(x, thetas) for x in scaled_marks(test, training)]
    correct = [
        float(house == student["Hogwarts House"]) for house, student in zip(predictions, test)
    ]
    return {"costs": costs, "accuracy": mean(correct), "test_count": len(test)}


if __name__ == "__main__":
    result = run_race(read_table("invented_students.csv"))
    for optimizer, history in result["costs"].items():
        print(optimizer, "ends with a cost of", round(history[-1], 4))
    print("Softmax has an accuracy of", result["accuracy"])
