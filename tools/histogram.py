#!/usr/bin/env python3
"""Which course has a homogeneous distribution of marks across the houses?

Example:
    histogram.py dataset_train.csv
"""

from launch import launch

from dslr.cli import histogram

launch(__doc__, histogram.add_arguments, histogram.run)
