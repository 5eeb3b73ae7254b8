#!/usr/bin/env python3
"""Which courses should the logistic regression use as features?

Example:
    pair_plot.py dataset_train.csv
"""

from launch import launch

from dslr.cli import pairplot

launch(__doc__, pairplot.add_arguments, pairplot.run)
