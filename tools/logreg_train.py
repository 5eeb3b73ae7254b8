#!/usr/bin/env python3
"""Train one classifier for each house by gradient descent, and save their weights.

Example:
    logreg_train.py dataset_train.csv
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from launch import launch

from dslr import limits
from dslr.cli.console import CommandResult
from dslr.cli.options import ChartPath, InputPath, OutputPath
from dslr.cli.progress import ProgressLine, plot_on_divergence
from dslr.data.hogwarts import COURSES, DEFAULT_TARGET
from dslr.data.reader import read_csv
from dslr.data.table import Table
from dslr.errors import DslrError, UsageError, emit_warning, format_count, quote_text
from dslr.learn.cost import Cost
from dslr.learn.one_vs_all import build_one_vs_all_costs, select_argmax
from dslr.learn.optimizers import OPTIMIZERS
from dslr.learn.optimizers.defaults import configure_optimizer
from dslr.learn.optimizers.minimize import Callback, History, minimize
from dslr.learn.optimizers.preconditioner import preconditioned_lbfgs
from dslr.learn.scaling import fit_scaling
from dslr.maths.matrix import Matrix
from dslr.maths.stats import mean
from dslr.maths.vectors import Vector
from dslr.models.fitting import DivergenceError
from dslr.models.from_weights import build_one_vs_all_model
from dslr.models.serialization import serialize_model, serialize_weights
from dslr.preprocessing.config import CHOICES, TrainingConfig
from dslr.preprocessing.encoders import FeatureEncoder, NumericEncoder
from dslr.preprocessing.fit_encoder import fit_one_hot_encoder

METHODS = {"BATCH": "batch", "MINI_BATCH": "minibatch", "SGD": "sgd"}
OPTIMIZER_FUNCTIONS = {name: optimizer.steps for name, optimizer in OPTIMIZERS.items()}
OPTIMIZER_FUNCTIONS["lbfgs"] = preconditioned_lbfgs  # the variant that dslr train uses

# The library's default learning rate is safe at the maximum curvature, which is at the start, when
# every p is 1/2. The ten courses separate the houses within a few steps. The curvature is then much
# lower, so larger steps are safe too, and 30 of them do the work of 150. Lesson 6 shows it.
LEARNING_RATE = 4.0
EPOCHS = 30


def run(args: Namespace) -> CommandResult:
    options = parse_training_options(args)

    # 1. Read the students. y is the index of each one's house: 0, 1, 2 or 3.
    courses = args.features or COURSES
    students, houses = read_students(args.data, courses)
    y = [houses.index(house) for house in students[DEFAULT_TARGET].labels]

    # 2. Standardize the marks. X has a column of ones, then one column for each course.
    X, features = standardize_courses(students, courses, args.scale)

    # 3. One-vs-all: for each house, minimize the cost of telling it from the others.
    costs = build_one_vs_all_costs(X, y, len(houses))
    progress = ProgressLine()
    with plot_on_divergence(args.loss_curve):
        histories = [train_classifier(J, options, progress) for J in costs]
    weights = [history.end.theta for history in histories]

    # 4. Save the weights, with the means and standard deviations that prediction needs.
    model = build_one_vs_all_model(students, DEFAULT_TARGET, features, weights, options)
    files = {args.output: serialize_model(model), args.weights: serialize_weights(model)}
    if args.loss_curve:
        from dslr.charts.loss_curves import make_history_chart  # slow to import, and rarely needed

        files[args.loss_curve] = make_history_chart(model, histories).svg

    lines = [
        f"Trained on {format_count(len(features), 'feature')}: {', '.join(model.features)}",
        format_training(options.optimizer, histories),
        *format_early_stops(houses, histories),
        format_accuracy(X, y, weights),
    ]
    return CommandResult(["\n".join(lines), f"Wrote {', '.join(files)}"], None, files)


def standardize_courses(
    students: Table, courses: Sequence[str], method: str
) -> tuple[Matrix, list[FeatureEncoder]]:
    """The design matrix X, and for each course the scaling that was applied to it."""
    columns: list[Vector] = [[1.0] * len(students)]
    features: list[FeatureEncoder] = []
    for course in dict.fromkeys(students[name] for name in courses):  # each one once
        if course.kind == "categorical":  # only from --features, such as "Best Hand": 0 or 1
            encoder = fit_one_hot_encoder(course, range(len(students)))
            columns += encoder.transform(students, range(len(students))).to_columns()
            features.append(encoder)
        else:
            marks = course.require_numbers("a course needs marks. Fix the column")
            scaling = fit_scaling(marks, method)
            columns.append(scaling.apply(marks))
            features.append(NumericEncoder(course.name, scaling))
    return Matrix(columns), features


def train_classifier(J: Cost, options: TrainingConfig, progress: Callback) -> History:
    """Minimize one house's cost J, starting with every weight at 0."""
    name = options.optimizer
    config = configure_optimizer(J, name, options.learning_rate, options.epochs, options.batch_size)
    history = minimize(J, J.start(), OPTIMIZER_FUNCTIONS[name], config, callbacks=[progress])
    if history.status == "diverged":
        raise DivergenceError(history)
    return history


# The rest is input and output.


def read_students(path: str, courses: Sequence[str]) -> tuple[Table, list[str]]:
    """The rows of the file at `path` that have a house, and the sorted names of the houses."""
    table = read_csv(path)
    for name in (DEFAULT_TARGET, *courses):
        if table.find(name) is None or table[name].kind == "empty":
            raise DslrError(
                f"{table.name} has no values for {quote_text(name)}. Give the school's "
                "dataset_train.csv or, for any other table, use dslr train"
            )
    target = table[DEFAULT_TARGET]
    if target in map(table.find, courses):
        raise DslrError(f"{quote_text(DEFAULT_TARGET)} is the target. Take it out of --features")

    houses = target.order_labels(target.distinct_labels)
    if not 2 <= len(houses) <= limits.MAX_CLASSES:
        raise DslrError(
            f"{target.location}: expected 2 to {limits.MAX_CLASSES:,} houses, got {len(houses):,}. "
            "Give a file with students of every house"
        )
    labeled_rows = [i for i, house in enumerate(target.labels) if house]
    if unlabeled_count := len(table) - len(labeled_rows):
        emit_warning(
            f"{target.location}: left out {format_count(unlabeled_count, 'row')} with no label"
        )
        table = table.take_rows(labeled_rows)
    return table, houses


def parse_training_options(args: Namespace) -> TrainingConfig:
    """A learning rate or a number of epochs that stays None gets the library's default."""
    has_batch_size = args.batch_size is not None
    optimizer = (
        args.optimizer or METHODS[args.method or ("MINI_BATCH" if has_batch_size else "BATCH")]
    )
    options = TrainingConfig(
        multiclass="ovr",
        l2=0.0,
        scale=args.scale,
        optimizer=optimizer,
        learning_rate=args.learning_rate,
        epochs=args.epochs,
    )
    if has_batch_size:
        if optimizer not in ("minibatch", "adam"):
            raise UsageError(f"--batch-size needs MINI_BATCH or --optimizer adam, got {optimizer}")
        options = options._replace(batch_size=args.batch_size)
    if (
        optimizer == "batch"
        and args.learning_rate is None
        and not args.features
        and args.scale == "standard"
    ):
        epochs = EPOCHS if args.epochs is None else args.epochs
        options = options._replace(learning_rate=LEARNING_RATE, epochs=epochs)
    if optimizer == "newton" and args.features:
        weight_count = 1 + len(args.features)
        limits.require_within(
            limits.MAX_NEWTON_WEIGHTS, weight_count, "Weights for newton", "Use --optimizer lbfgs"
        )
    return options.validate()


def format_training(optimizer: str, histories: Sequence[History]) -> str:
    """The optimizer and the change in the cost. Warns if batch descent ended up oscillating."""
    if optimizer == "batch" and any(map(is_oscillating, histories)):
        emit_warning("the cost was still oscillating at the end. Try a smaller --learning-rate")
    initial_cost = mean([history.costs[0] for history in histories])
    final_cost = mean([history.costs[-1] for history in histories])
    epochs = max(history.epoch for history in histories)
    rate = histories[0].learning_rate
    at_rate = f" at learning rate {rate:g}" if rate else ""
    return (
        f"Model: one-vs-all, with no penalty, fitted by {optimizer}{at_rate}\n"
        f"Cost: from {initial_cost:.4g} to {final_cost:.4g} in {format_count(epochs, 'epoch')}, "
        f"as a mean over the {len(histories)} classifiers"
    )


def is_oscillating(history: History) -> bool:
    """Whether the cost rose in any epoch of the second half of the run."""
    second_half = history.costs[len(history.costs) // 2 :]
    return second_half != sorted(second_half, reverse=True)


def format_early_stops(houses: Sequence[str], histories: Sequence[History]) -> list[str]:
    """One line for each classifier that stopped for another reason than the epoch limit."""
    reasons = {
        "converged": "the cost is at its minimum",
        "separated": "every student is classified correctly, so the weights would only grow",
        "plateau": "the cost stopped changing",
    }
    return [
        f"{house} stopped at epoch {history.epoch:,} ({history.status}): {reasons[history.status]}"
        for house, history in zip(houses, histories)
        if history.status in reasons
    ]


def format_accuracy(X: Matrix, y: Vector, weights: Sequence[Vector]) -> str:
    predictions = select_argmax([X.multiply_vector(theta) for theta in weights])
    accuracy = mean([prediction == y_i for prediction, y_i in zip(predictions, y)])
    baseline = max(map(y.count, set(y))) / len(y)
    return (
        f"Training ({format_count(len(y), 'row')}): accuracy {accuracy:.2%}; "
        f"baseline {baseline:.2%} (always the majority class)"
    )


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=InputPath, metavar="DATA", help="the students, with their houses")
    add(
        "method",
        nargs="?",
        type=str.upper,
        choices=METHODS,
        metavar="METHOD",
        help="BATCH (the default), MINI_BATCH or SGD",
    )
    add(
        "--features",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="the columns to learn from (default: the ten courses that pair_plot.py keeps)",
    )
    add("--optimizer", choices=OPTIMIZERS, help="the optimizer to use instead of METHOD")
    add(
        "--scale",
        choices=CHOICES["scale"],
        default="standard",
        help="how to scale the marks (default: standard)",
    )
    scope = "for BATCH on the ten standardized courses; otherwise chosen from the data"
    add("--learning-rate", type=float, metavar="N", help=f"(default: {LEARNING_RATE:g} {scope})")
    add("--epochs", type=int, metavar="N", help=f"the maximum (default: {EPOCHS} {scope})")
    add(
        "--batch-size",
        type=int,
        metavar="N",
        help="rows per step of MINI_BATCH or adam (default: 32); alone, it selects MINI_BATCH",
    )
    add("--loss-curve", type=ChartPath, metavar="FILE", help="draw the cost by epoch, as SVG")
    parser.set_defaults(output=OutputPath("model.json"), weights=OutputPath("weights.csv"))


launch(__doc__, add_arguments, run, more_options_in="dslr train")
