"""The data for the demos: invented, or sampled from the user's table."""

from __future__ import annotations

import os
from collections.abc import Sequence
from math import hypot, isnan
from random import Random
from typing import NamedTuple

from dslr.analysis.explore import Exploration
from dslr.data.labels import match_known_labels
from dslr.data.table import Table
from dslr.errors import DslrError, format_count, format_names, quote_text
from dslr.maths.activations import sigmoid
from dslr.maths.vectors import Vector, take
from dslr.model_selection.strategy import MIN_ROWS_TO_SPLIT, choose_splitters
from dslr.preprocessing.config import build_config
from dslr.preprocessing.dataset import Dataset, build_dataset
from dslr.preprocessing.target import is_continuous, require_target

UNIVARIATE_SIZE, TRAINING_SIZE, HOLDOUT_SIZE, RING_SIZE = 40, 80, 240, 150  # in rows
MIN_MINORITY_COUNT = 8  # a sample keeps this many rows of the minority class, if they exist
MAX_CORRELATION = 0.8  # a second feature with a larger |r| against the first is redundant
BOOLEAN_LABELS = ("true", "false", "yes", "no", "t", "f", "y", "n")

Rows = Sequence[int]  # row indices


class Sample(NamedTuple):
    """A binary classification problem with one or two numeric features."""

    dataset: Dataset
    feature_names: list[str]
    training: Rows
    holdout: Rows  # equal to `training` if there are too few rows to split

    @property
    def labels(self) -> list[str]:
        """The negative label and the positive label."""
        return self.dataset.target.decode_labels([0.0, 1.0])

    @property
    def class_names(self) -> list[str]:
        """The labels for use in a sentence, where "1" or "True" needs the target's name."""
        _, positive = self.labels
        if positive.lower() in BOOLEAN_LABELS or not any(map(str.isalpha, positive)):
            return [f"{self.dataset.target.name} = {label}" for label in self.labels]
        return self.labels

    def get_columns(self, subset: str = "training") -> list[Vector]:
        """Return each feature and then the 0/1 target, for `subset` "training" or "holdout"."""
        features = (self.dataset.table[name].numbers for name in self.feature_names)
        return [take(column, getattr(self, subset)) for column in (*features, self.dataset.y)]


class DemoData(NamedTuple):
    description: list[str]  # paragraphs on the origin of the samples
    outlier_sample: Sample
    univariate: Sample
    bivariate: Sample
    threshold_sample: Sample
    network_samples: dict[str, Sample]  # by the name in the Data menu


def generate_demo_data() -> DemoData:
    """Generate the invented samples, from a fixed seed."""
    random = Random(0)

    def sample_labels(logits: Vector, negative: str, positive: str) -> list[str]:
        return [positive if random.random() < sigmoid(z) else negative for z in logits]

    hours = [round(0.5 + 9.5 * i / (UNIVARIATE_SIZE - 1), 1) for i in range(UNIVARIATE_SIZE)]
    logits = [0.9 * (h - 5.5) for h in hours]
    labels = sample_labels(logits, "fail", "pass")
    exams = Table.from_columns({"hours of study": hours, "exam": labels})

    rows = range(TRAINING_SIZE + HOLDOUT_SIZE)
    water = [round(random.uniform(0, 10), 2) for _ in rows]
    sun = [round(random.uniform(0, 10), 2) for _ in rows]
    logits = [0.9 * (s - 2.5 - 0.3 * (w - 5) ** 2) for w, s in zip(water, sun)]
    labels = sample_labels(logits, "wilts", "thrives")
    plants = Table.from_columns({"water": water, "sun": sun, "plant": labels})

    debt = [round(random.gauss(40, 12), 1) for _ in rows]
    days_late = [round(random.gauss(10, 3), 1) for _ in rows]
    logits = [(d - 40) / 7 + (days - 10) / 3 - 1.6 for d, days in zip(debt, days_late)]
    labels = sample_labels(logits, "good", "bad")
    loans = Table.from_columns({"debt": debt, "days late": days_late, "loan": labels})

    return DemoData(
        [
            "The data is invented, to make each point plain. To use your own, run: dslr play "
            "DATA --target COLUMN"
        ],
        _build_sample(exams, "pass", UNIVARIATE_SIZE),
        LESSON_SAMPLE,
        _build_sample(plants, "thrives", TRAINING_SIZE),
        _build_sample(loans, "bad", TRAINING_SIZE),
        {"a ring": _generate_ring()},
    )


def _generate_ring() -> Sample:
    random = Random(0)
    a, b = ([round(random.uniform(-3, 3), 2) for _ in range(RING_SIZE)] for _ in "ab")
    labels = ["inside" if radius < 2.1 else "outside" for radius in map(hypot, a, b)]
    return _build_sample(Table.from_columns({"a": a, "b": b, "place": labels}), "inside", RING_SIZE)


def _build_sample(table: Table, positive: str, training_size: int) -> Sample:
    """The last column of `table` is the target. Rows after `training_size` are the holdout."""
    *features, target = table.names
    dataset = build_dataset(table, target, build_config(features=features, positive=positive))
    training = range(training_size)
    feature_names = [column.name for column in dataset.features.used]
    return Sample(dataset, feature_names, training, range(training_size, len(table)) or training)


LESSON_SAMPLE = _build_sample(  # the six invented students of lessons 5 and 6
    Table.from_columns({"hours of study": [1, 2, 5, 4, 5, 7], "exam": 3 * ["fail"] + 3 * ["pass"]}),
    "pass",
    6,
)


def sample_demo_data(
    table: Table, target: str | None, features: Sequence[str], positive: str | None
) -> DemoData:
    """Sample `table` as a binary problem: the class `positive` against the rest.

    `features` defaults to the two most informative numeric features.
    """
    column = require_target(table, target)
    if is_continuous(column):
        raise DslrError(
            f"{column.location} is continuous, and play needs classes. Choose a --target such as "
            "yes/no"
        )
    dataset = build_dataset(table, column.name, build_config(features=features))
    labels, negative, positive = _binarize_target(dataset, positive)
    target_column = {column.name: labels}
    numeric_columns = _get_numeric_columns(dataset, features)
    names = list(numeric_columns)
    if not features:
        names = _select_features(Table.from_columns({**numeric_columns, **target_column}))
    complete_rows = [
        i for i in dataset.rows if not any(isnan(numeric_columns[name][i]) for name in names)
    ]
    y = [label == positive for label in labels]
    if len(set(take(y, complete_rows))) < 2:
        raise DslrError(
            f"{table.name}: the rows with no missing value in {format_names(names)} lack a class. "
            "Choose other --features"
        )

    def extract_sample(names: list[str], training: Rows, holdout: Rows = ()) -> Sample:
        columns = {**{name: numeric_columns[name] for name in names}, **target_column}
        subset = {name: take(values, [*training, *holdout]) for name, values in columns.items()}
        return _build_sample(Table.from_columns(subset, table.name), positive, len(training))

    training, holdout = _split_rows(dataset, complete_rows, y)
    sample = extract_sample(names, training, holdout)
    univariate = extract_sample(names[:1], _sample_stratified(complete_rows, y, UNIVARIATE_SIZE))
    description = [
        f"{os.path.basename(table.name)}: {positive} against {negative} in {column.name}, from "
        f"{' and '.join(names)}."
    ]
    if len(univariate.training) < len(dataset.rows):
        description.append(
            f"Of its {format_count(len(dataset.rows), 'row')}, the demos with one feature use a "
            f"sample of {len(univariate.training)}, and the others {len(sample.dataset.rows)}. "
            f"A sample has no missing value, and keeps at least {MIN_MINORITY_COUNT} of a rare "
            "class if it can."
        )
    if not holdout:
        description.append(
            "There are too few rows to hold any out, so the holdout is the training rows, and its "
            "accuracy is optimistic."
        )
    if len(sample.feature_names) == 2:
        network_samples = {"your table": sample, "a ring": _generate_ring()}
        return DemoData(description, univariate, univariate, sample, sample, network_samples)
    description.append("There is one feature, so the demos that need two use invented data.")
    return generate_demo_data()._replace(
        description=description,
        outlier_sample=univariate,
        univariate=univariate,
        threshold_sample=sample,
    )


def _binarize_target(dataset: Dataset, positive: str | None) -> tuple[list[str], str, str]:
    """Return each row's binary label ("" if missing), the negative label and the positive one.

    Among more than two classes, `positive` defaults to the majority class.
    """
    classes = dataset.target.classes
    column = dataset.table[dataset.target.name]
    labels = column.match_labels(classes)
    requested = positive or dataset.target.positive or max(classes, key=labels.count)
    (positive,) = match_known_labels([requested], classes).values()
    if positive not in classes:
        raise DslrError(
            f"{column.location} has no class {quote_text(positive)}. Give --positive one of "
            f"{format_names(classes)}"
        )
    others = [label for label in classes if label != positive]
    negative = others[0] if len(others) == 1 else f"not {positive}"
    binary_labels = [negative if label and label != positive else label for label in labels]
    return binary_labels, negative, positive


def _get_numeric_columns(dataset: Dataset, features: Sequence[str]) -> dict[str, Vector]:
    """Return the numeric features by name. Any requested `features` must be one or two of them."""
    columns = {
        column.name: column.numbers
        for column in dataset.features.used
        if column.is_numeric and column.name not in dataset.features.categorical
    }
    if not columns or (features and len(columns) != len(features)) or len(features) > 2:
        raise DslrError(
            f"{dataset.table.name}: play needs one or two numeric features that vary. "
            "Name them with --features"
        )
    return columns


def _select_features(table: Table) -> list[str]:
    """Return the best predictor of the last column, and the next best that is not redundant."""
    *features, target = table.names
    data = Exploration(table, target, features).select_most_informative(20)
    best, *others = sorted(data.values, key=data.relevance.__getitem__, reverse=True)
    pairs = [(x, y) for x, y, r in data.pairs if best in (x, y) and abs(r) > MAX_CORRELATION]
    redundant = {name for pair in pairs for name in pair}
    return [best, *sorted(others, key=redundant.__contains__)[:1]]


def _split_rows(dataset: Dataset, rows: Rows, y: Vector) -> tuple[Rows, Rows]:
    """Sample training and holdout rows from the two sides of a split that respects dependence.

    The holdout is empty if `rows` are too few, or if a side would lack a class.
    """
    holdout: Rows = ()
    if len(rows) >= MIN_ROWS_TO_SPLIT:
        sides = choose_splitters(dataset, build_config())[0].split(rows, 0.5)
        if all(len(set(take(y, side))) == 2 for side in sides):
            rows, holdout = sides
    return _sample_stratified(rows, y, TRAINING_SIZE), _sample_stratified(holdout, y, HOLDOUT_SIZE)


def _sample_stratified(rows: Rows, y: Vector, size: int) -> Rows:
    """Sample up to `size` of `rows` in the class proportions of `y`, but see MIN_MINORITY_COUNT."""
    if len(rows) <= size:
        return rows
    minority, majority = sorted(([i for i in rows if y[i] == k] for k in (0, 1)), key=len)
    proportional_count = round(size * len(minority) / len(rows))
    count = min(len(minority), max(MIN_MINORITY_COUNT, proportional_count))
    return sorted(Random(0).sample(minority, count) + Random(0).sample(majority, size - count))
