"""Milestones: complete programs that run on the functions of a student's workbook.

starters           the programs, one for each milestone
catalog            the milestones in order, and each starter's source as text to paste
jobs               runs a starter on the student's functions, in the grader's subprocess
profiler           finds the function that makes a milestone slow
summaries          each milestone's result, as text and a chart
project            `--data`: the student's code and the library train on the same table
decision_boundary  the chart of that project
"""
