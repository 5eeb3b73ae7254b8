"""Your one-vs-all classifier predicts each student's house."""

from __future__ import annotations

import csv
from pathlib import Path
from typing import Any

from dslr.course.milestones.starters.history import record_weights
from dslr.course.milestones.starters.students import scaled_marks
from dslr.course.milestones.starters.tables import Records, read_table
from dslr.course.sorting_hat import EPOCHS, LEARNING_RATE, cost, one_vs_all, predict


def sort_students(training: Records, new: Records) -> dict[str, Any]:
    rows = scaled_marks(training, training)
    houses = [student["Hogwarts House"] for student in training]
    thetas = one_vs_all(rows, houses, LEARNING_RATE, EPOCHS)
    predictions = [predict(x, thetas) for x in scaled_marks(new, training)]
    costs = {}  # each classifier's cost, by epoch
    for house in sorted(thetas):
        y = [1.0 if other == house else 0.0 for other in houses]
        history = record_weights(rows, y, LEARNING_RATE, EPOCHS)
        costs[house] = [cost(rows, y, theta) for theta in history]
    return {"predictions": predictions, "costs": costs}


if __name__ == "__main__":
    new_students = read_table("invented_new_students.csv")
    result = sort_students(read_table("invented_students.csv"), new_students)
    path = Path(__file__).parent / "houses.csv"
    if path.exists() and path.read_bytes().splitlines()[:1] != [b"Index,Hogwarts House"]:
        raise SystemExit(f"{path} has other columns than Index and Hogwarts House. Move it away")
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["Index", "Hogwarts House"])
        writer.writerows(enumerate(result["predictions"]))
    print("Wrote houses.csv, with a house for each of", len(new_students), "students")
