#!/usr/bin/env python3
"""Which two courses are similar?

Example:
    scatter_plot.py dataset_train.csv
"""

from launch import launch

from dslr.cli import scatter

launch(__doc__, scatter.add_arguments, scatter.run)
