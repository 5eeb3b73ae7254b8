#!/usr/bin/env python3
"""Compute the accuracy of houses.csv against the true houses.

Example:
    evaluate.py houses.csv dataset_truth.csv
"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from launch import ROOT, launch

from dslr.cli import evaluate
from dslr.cli.console import CommandResult
from dslr.data.samples import HOGWARTS_TEST_ROWS
from dslr.errors import DslrError

SAMPLE_TRUTH_PATH = os.path.join(ROOT, "datasets", "dataset_truth.csv")


def add_arguments(parser: ArgumentParser) -> None:
    evaluate.add_arguments(parser, predictions="houses.csv", truth=SAMPLE_TRUTH_PATH)


def run(args: Namespace) -> CommandResult:
    if args.truth == SAMPLE_TRUTH_PATH and os.path.isfile(args.predictions):
        row_count = len(evaluate.read_predictions(args))
        if row_count != HOGWARTS_TEST_ROWS:
            raise DslrError(
                f"{args.predictions} has {row_count:,} predictions, but the truth file that comes "
                f"with dslr is for its {HOGWARTS_TEST_ROWS} invented students. Name the school's "
                f"own truth file: evaluate.py {args.predictions} PATH/dataset_truth.csv"
            )
    return evaluate.run(args)


launch(__doc__, add_arguments, run)
