#!/usr/bin/env python3
"""Print the statistics of every column.

Example:
    describe.py dataset_train.csv
"""

from launch import launch

from dslr.cli import describe

launch(__doc__, describe.add_arguments, describe.run)
