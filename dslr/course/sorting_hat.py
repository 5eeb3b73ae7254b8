"""Logistic regression, whole: python3 sorting_hat.py TRAIN.csv TEST.csv writes houses.csv."""

from __future__ import annotations

import csv
import math
import os
import sys

# The ten courses that the pair plot keeps on the school's file, and the hyperparameters of lesson 6
COURSES = ["Herbology", "Defense Against the Dark Arts", "Divination", "Muggle Studies"]
COURSES += ["Ancient Runes", "History of Magic", "Transfiguration", "Potions", "Charms", "Flying"]
LEARNING_RATE, EPOCHS = 4.0, 30

Vector = list[float]


def mean(xs: Vector) -> float:
    """The sum of the values, divided by how many there are."""
    return sum(xs) / len(xs)


def std(xs: Vector) -> float:
    """The sample standard deviation: the square root of Σ(x - mean)² / (n - 1)."""
    center = mean(xs)
    return math.sqrt(sum([(x - center) ** 2 for x in xs]) / (len(xs) - 1))


def scale(xs: list[float | None], training: list[float | None]) -> Vector:
    """Standardize xs: (x - mean) / std for each x, with the mean and std of `training`.

    A missing value (None) in xs becomes 0. Those in `training` are left out of its mean and std.
    """
    observed = [x for x in training if x is not None]
    center, spread = mean(observed), std(observed)
    return [0.0 if x is None else (x - center) / spread for x in xs]


def dot(a: Vector, b: Vector) -> float:
    """The dot product: multiply in pairs, then add."""
    return sum([a_j * b_j for a_j, b_j in zip(a, b)])


def sigmoid(z: float) -> float:
    """The probability of y = 1 for any logit z, however large or small: 1 / (1 + e^-z)."""
    if z < 0:
        return math.exp(z) / (1 + math.exp(z))  # the same fraction, with no e^-z to overflow
    return 1 / (1 + math.exp(-z))


def log_loss(p: float, y: float) -> float:
    """Minus the logarithm of the true class's probability. p is the probability of y = 1."""
    return -math.log(p if y == 1 else 1 - p)


def cost(rows: list[Vector], y: Vector, theta: Vector) -> float:
    """J: the mean log loss over the rows. Each row begins with the intercept's 1."""
    return mean([log_loss(sigmoid(dot(theta, x)), y_i) for x, y_i in zip(rows, y)])


def gradient(rows: list[Vector], y: Vector, theta: Vector) -> Vector:
    """The cost's partial derivative for each weight j: the mean over the rows of (p - y) · x[j]."""
    errors = [sigmoid(dot(theta, x)) - y_i for x, y_i in zip(rows, y)]
    return [dot(errors, [x[j] for x in rows]) / len(rows) for j in range(len(theta))]


def step(rows: list[Vector], y: Vector, theta: Vector, rate: float) -> Vector:
    """The new weights after one step of gradient descent: theta - rate · gradient."""
    return [t - rate * g_j for t, g_j in zip(theta, gradient(rows, y, theta))]


def descend(rows: list[Vector], y: Vector, rate: float, epochs: int) -> Vector:
    """Gradient descent: the weights after `epochs` steps, starting from all zeros."""
    theta = [0.0] * len(rows[0])
    for _ in range(epochs):
        theta = step(rows, y, theta, rate)
    return theta


def one_vs_all(
    rows: list[Vector], labels: list[str], rate: float, epochs: int
) -> dict[str, Vector]:
    """A dictionary from each label to the weights that separate its rows (y = 1) from the rest."""
    thetas = {}
    for label in sorted(set(labels)):
        y = [1.0 if other == label else 0.0 for other in labels]
        thetas[label] = descend(rows, y, rate, epochs)
    return thetas


def predict(x: Vector, thetas: dict[str, Vector]) -> str:
    """The argmax: the label whose weights give the row x the largest logit."""
    return max(thetas, key=lambda label: dot(thetas[label], x))


def read(path: str) -> list[dict[str, str]]:
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def parse_marks(students: list[dict[str, str]], course: str) -> list[float | None]:
    return [float(student[course]) if student[course] else None for student in students]


def design(students: list[dict[str, str]], training: list[dict[str, str]]) -> list[Vector]:
    """The design matrix: for each student, a 1 for the intercept, then the scaled marks."""
    columns = [
        scale(parse_marks(students, course), parse_marks(training, course)) for course in COURSES
    ]
    return [[1.0, *row] for row in zip(*columns)]


def write_predictions(path: str, rows: list[list[str]]) -> None:
    """Write `rows` as CSV. Refuse to replace a file with other columns: it holds other data."""
    header = ["Index", "Hogwarts House"]
    if os.path.exists(path):
        with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
            if next(csv.reader(file), header) != header:
                sys.exit(f"error: {path} has other columns than {header}. Move or rename it")
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def main(train_path: str, test_path: str) -> None:
    training, test = read(train_path), read(test_path)
    rows, houses = design(training, training), [student["Hogwarts House"] for student in training]
    thetas = one_vs_all(rows, houses, LEARNING_RATE, EPOCHS)
    for house, theta in thetas.items():
        print(f"{house}: cost {cost(rows, [float(h == house) for h in houses], theta):.4f}")
    correct = [float(predict(x, thetas) == house) for x, house in zip(rows, houses)]
    print(f"Right on {mean(correct):.2%} of the training rows")
    predictions = [[s["Index"], predict(x, thetas)] for s, x in zip(test, design(test, training))]
    write_predictions("houses.csv", predictions)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        main(sys.argv[1], sys.argv[2])
    except (OSError, KeyError, ValueError, ZeroDivisionError, csv.Error) as error:
        sys.exit(f"error: {error}. Give two CSV files like dataset_train.csv and dataset_test.csv")
