"""Your cross-validation chooses the L2 penalty, by your precision and recall."""

from __future__ import annotations

import random
from typing import Any

from dslr.course.grader.solutions import folds, penalised_gradient, precision, recall, split
from dslr.course.sorting_hat import Vector, dot, sigmoid


def generate_patients(m: int) -> tuple[list[Vector], list[int]]:
    """A third are ill, which raises each of 30 features a little. They need no scaling."""
    y = [1 if i % 3 == 0 else 0 for i in range(m)]
    rows = [[1.0] + [random.gauss(0.4 * is_ill, 1) for _ in range(30)] for is_ill in y]
    return rows, y


def predict_illness(
    rows: list[Vector], y: list[int], training: list[int], test: list[int], l2: float
) -> list[int]:
    """Train on the `training` rows with the penalty `l2`, and predict 0 or 1 for each test row."""
    training_rows = [rows[i] for i in training]
    truth = [float(y[i]) for i in training]
    theta = [0.0] * len(rows[0])
    for _ in range(40):
        derivatives = penalised_gradient(training_rows, truth, theta, l2)
        theta = [t - 0.5 * g_j for t, g_j in zip(theta, derivatives)]
    return [1 if sigmoid(dot(theta, rows[i])) >= 0.5 else 0 for i in test]


def compute_metrics(truth: list[int], predictions: list[int]) -> dict[str, float]:
    """F1 is the harmonic mean of precision and recall, so it is high only if both are."""
    r = recall(truth, predictions)
    if r == 0:  # no true positives, so precision and F1 may be 0 / 0
        return {"precision": 0.0, "recall": 0.0, "F1": 0.0}
    p = precision(truth, predictions)
    return {"precision": p, "recall": r, "F1": 2 * p * r / (p + r)}


def choose_penalty() -> dict[str, Any]:
    random.seed(0)  # the same patients and shuffles every time
    rows, y = generate_patients(300)
    development, held_out = split(len(rows), 0.6)  # the held-out rows play no part in the choice
    shared_folds = folds(len(development), 4)
    metrics_by_l2 = {}
    for l2 in [0, 1, 3, 10, 30, 100]:
        truth = []
        predictions = []
        for training, test in shared_folds:
            truth += [y[development[i]] for i in test]
            predictions += predict_illness(
                rows, y, [development[i] for i in training], [development[i] for i in test], l2
            )
        metrics_by_l2[l2] = compute_metrics(truth, predictions)
    best_l2 = max(metrics_by_l2, key=lambda l2: metrics_by_l2[l2]["F1"])
    test_metrics = compute_metrics(
        [y[i] for i in held_out], predict_illness(rows, y, development, held_out, best_l2)
    )
    return {
        "validation_metrics": metrics_by_l2,
        "best_l2": best_l2,
        "test_metrics": test_metrics,
        "test_count": len(held_out),
    }


if __name__ == "__main__":
    result = choose_penalty()
    for l2, metrics in result["validation_metrics"].items():
        print("l2 =", l2, metrics)
    print("Best l2 =", result["best_l2"], "and on the test set:", result["test_metrics"])
