"""The course.

sorting_hat  the whole algorithm in one self-contained file: read it first
grader       the exercises of `dslr practice`, and the code that grades a workbook
milestones   programs that run on the workbook's functions
book         the lessons, as HTML
playground   the interactive demos of `dslr learn` and `dslr play`

Each package's `__init__.py` lists its modules.
"""
