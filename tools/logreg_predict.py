#!/usr/bin/env python3
"""Write each student's house to houses.csv, from the weights that logreg_train.py wrote.

With no MODEL named, it takes model.json if that is there, and otherwise weights.csv.

Example:
    logreg_predict.py dataset_test.csv weights.csv
"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from math import isfinite

from launch import launch

from dslr.analysis.predict import tabulate_predictions
from dslr.cli import predict
from dslr.cli.console import CommandResult
from dslr.cli.options import InputPath, OutputPath, read_table
from dslr.errors import DslrError
from dslr.learn.one_vs_all import compute_one_vs_all_probabilities, select_argmax
from dslr.maths.matrix import Matrix
from dslr.models.serialization import load_model
from dslr.preprocessing.encoders import NumericEncoder
from dslr.preprocessing.new_data import prepare_new_data


def run(args: Namespace) -> CommandResult:
    # 1. Read the weights and the new students.
    model = load_model(args.model)
    courses = [feature for feature in model.encoder.features if isinstance(feature, NumericEncoder)]
    has_only_marks = courses == model.encoder.features and not model.encoder.products
    if model.method != "one-vs-all" or not has_only_marks or args.threshold is not None:
        return predict.run(args)  # dslr predict handles every other model
    students = read_table(args.data, args, every_row=True)
    students = prepare_new_data(students, model.encoder, model.parse_options)

    # 2. Standardize their marks with the means and standard deviations of the training set.
    rows = range(len(students))
    columns = [course.scaling.apply(course.read(students, rows)) for course in courses]
    X = Matrix([[1.0] * len(students), *columns])

    # 3. Multiply by each house's weights. Z[k] has house k's logit for every student.
    (weights,) = model.layers
    Z = [X.multiply_vector(theta) for theta in weights]
    if not all(isfinite(sum(z)) for z in Z):
        raise DslrError(f"{args.data} has numbers too large for this model. Check the units")

    # 4. Turn each student's logits into probabilities, and choose the most probable house.
    by_student = [compute_one_vs_all_probabilities(z) for z in zip(*Z)]
    by_house = list(zip(*by_student))
    houses = [model.target.classes[k] for k in select_argmax(by_house)]

    # 5. Save each house beside its student's Index.
    probabilities = by_house if args.probabilities else ()
    predictions = tabulate_predictions(model, students, houses, probabilities, args.keep or ())
    return predict.build_result(predictions, args)


def add_arguments(parser: ArgumentParser) -> None:
    predict.add_arguments(parser)
    model = "model.json" if os.path.exists("model.json") else "weights.csv"
    parser.set_defaults(output=OutputPath("houses.csv"), model=InputPath(model))


launch(__doc__, add_arguments, run)
