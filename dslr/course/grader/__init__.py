"""The exercises of `dslr practice`, and the code that grades a student's workbook.

The exercises:
    exercises     their order, examples, hints and seeded inputs
    solutions     the reference solutions that are not in sorting_hat
    edge_cases    the inputs that the seeded ones miss
    calculations  the arithmetic behind each expected value, as text
    validators    checks for the randomized exercises, which have many correct results
    mistakes      common misconceptions, each with its diagnosis
    workbook      generates the student's file from the reference solutions

Grading, from the outside in:
    runner     starts the worker in a subprocess, and reads its response
    worker     grades each exercise in turn, then runs the milestones
    loader     executes the workbook statement by statement, skipping those that fail
    diagnosis  tests one function, and explains its first failure
    repair     searches for a mutation that makes the function pass
    mutations  generates the candidate edits to its syntax tree
    symptoms   finds patterns in its incorrect results
    execution  calls student code, with timeouts and readable errors
"""
