"""The design matrix of the students' marks."""

from __future__ import annotations

from dslr.course.milestones.starters.tables import Records, parse_numbers
from dslr.course.sorting_hat import COURSES, Vector, scale


def scaled_marks(students: Records, training: Records) -> list[Vector]:
    """For each student, a 1 for the intercept, then the marks, standardized by `training`."""
    columns = []
    for course in COURSES:
        columns.append(scale(parse_numbers(students, course), parse_numbers(training, course)))
    return [[1.0, *row] for row in zip(*columns)]
