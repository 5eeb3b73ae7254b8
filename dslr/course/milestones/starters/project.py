"""Your functions train on any table. Put your own file and columns in the last lines."""

from __future__ import annotations

import math
import random
from collections import Counter
from typing import Any

from dslr.course.grader.solutions import one_hot
from dslr.course.milestones.starters.tables import parse_numbers, read_table
from dslr.course.sorting_hat import Vector, dot, mean, one_vs_all, predict, scale

MAX_CATEGORIES = 50  # for each column. Rarer labels are encoded as all zeros.


def encode_column(column: list[Any], training: list[int]) -> list[Vector]:
    """Standardize numbers, or one-hot encode labels, by the statistics of the `training` rows."""
    training_values = [column[i] for i in training]
    if len(set(training_values) - {None}) < 2:  # a constant has no information, and its std is 0
        return []
    if not isinstance(column[0], str):
        return [scale(column, training_values)]
    labels = [label for label, _ in Counter(training_values).most_common(MAX_CATEGORIES)]
    return [list(indicator) for indicator in zip(*[one_hot(label, labels) for label in column])]


def build_design_matrix(columns: list[list[Any]], training: list[int]) -> list[Vector]:
    """Each row as numbers, after a 1 for the intercept."""
    terms = [[1.0] * len(columns[0])]
    for column in columns:
        terms += encode_column(column, training)
    return [list(row) for row in zip(*terms)]


def estimate_learning_rate(rows: list[Vector]) -> float:
    """Correlated columns raise the cost's curvature, and then a large step overshoots."""
    columns = [list(column) for column in zip(*rows)]
    direction = [random.gauss(0, 1) for _ in columns]
    for _ in range(15):  # power iteration: it converges to the top eigenvector of XᵀX / m
        projections = [dot(direction, x) for x in rows]
        product = [dot(projections, column) / len(rows) for column in columns]
        eigenvalue = math.sqrt(dot(product, product))
        direction = [element / eigenvalue for element in product]
    return 6 / eigenvalue  # the cost is sure to fall at any rate below 8 / eigenvalue


def train_and_predict(
    columns: list[list[Any]], labels: list[str], training: list[int], test: list[int], epochs: int
) -> list[str]:
    """Train on the rows indexed by `training`, and predict a label for each of `test`."""
    rows = build_design_matrix(columns, training)
    training_rows = [rows[i] for i in training]
    thetas = one_vs_all(
        training_rows, [labels[i] for i in training], estimate_learning_rate(training_rows), epochs
    )
    return [predict(rows[i], thetas) for i in test]


def evaluate_file(name: str, target: str, numeric: list[str], categorical: list[str]) -> Vector:
    """The accuracy on a held-out fifth of the rows, and that of the majority-class baseline."""
    random.seed(0)  # the same split every time
    table = [row for row in read_table(name) if row[target]]
    labels = [row[target] for row in table]
    numbers = [parse_numbers(table, column) for column in numeric]
    categories = [[row[column] for row in table] for column in categorical]
    shuffled = random.sample(range(len(table)), len(table))
    test = shuffled[: len(table) // 5]
    training = shuffled[len(table) // 5 :]
    predictions = train_and_predict([*numbers, *categories], labels, training, test, epochs=100)
    truth = [labels[i] for i in test]
    accuracy = mean([prediction == label for prediction, label in zip(predictions, truth)])
    return [accuracy, max(Counter(truth).values()) / len(truth)]


if __name__ == "__main__":
    accuracies = evaluate_file(
        "invented_students.csv",
        target="Hogwarts House",
        numeric=["Astronomy", "Herbology", "Ancient Runes"],
        categorical=["Best Hand"],
    )
    print("Accuracy and baseline:", accuracies)
