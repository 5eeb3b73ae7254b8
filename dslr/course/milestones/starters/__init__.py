"""The programs that call a student's functions. `practice --starter NAME` prints one.

Here they import the reference solutions. The source that is printed, and that the grader runs, has
those imports and the type annotations removed, so the same names refer to the student's functions.
"""
