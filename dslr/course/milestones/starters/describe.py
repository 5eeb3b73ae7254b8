"""Your own describe, and the most correlated pair of courses."""

from __future__ import annotations

from itertools import combinations
from typing import Any

from dslr.course.grader.solutions import correlation, count, quantile
from dslr.course.milestones.starters.tables import Records, parse_numbers, read_table
from dslr.course.sorting_hat import Vector, mean, std


def summarize_column(xs: list[float | None]) -> dict[str, float]:
    observed = [x for x in xs if x is not None]
    summary = {"Count": count(xs), "Mean": mean(observed), "Std": std(observed)}
    for name, q in [("Min", 0), ("25%", 0.25), ("50%", 0.5), ("75%", 0.75), ("Max", 1)]:
        summary[name] = quantile(observed, q)
    return summary


def drop_incomplete_pairs(xs: list[float | None], ys: list[float | None]) -> tuple[Vector, Vector]:
    """The two columns, in the rows that have both values."""
    pairs = [(x, y) for x, y in zip(xs, ys) if x is not None and y is not None]
    return [x for x, _ in pairs], [y for _, y in pairs]


def describe_courses(students: Records) -> dict[str, Any]:
    courses = list(students[0])[6:]  # the first six columns identify the student
    marks = {course: parse_numbers(students, course) for course in courses}
    r = {}  # the correlation of each pair of courses
    for a, b in combinations(courses, 2):
        xs, ys = drop_incomplete_pairs(marks[a], marks[b])
        r[a, b] = correlation(xs, ys)
    strongest = max(r, key=lambda pair: abs(r[pair]))  # -1 is as strong a correlation as +1
    summaries = {course: summarize_column(marks[course]) for course in courses}
    return {"statistics": summaries, "most_correlated": strongest, "r": r[strongest]}


if __name__ == "__main__":
    result = describe_courses(read_table("invented_new_students.csv"))
    for course, summary in result["statistics"].items():
        print(course, {name: round(value, 2) for name, value in summary.items()})
    print("Most correlated:", result["most_correlated"], "with r =", result["r"])
