"""`practice --data`: the student's functions and the library train and test on the same rows."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan
from random import Random
from typing import Any

from dslr.analysis.data_checks import find_suspected_leaks, warn_about_data_errors
from dslr.course.milestones.catalog import PROJECT
from dslr.course.milestones.decision_boundary import DecisionBoundary
from dslr.course.milestones.jobs import JOB_TIMEOUT_SECONDS, Call, Job
from dslr.course.milestones.starters.project import MAX_CATEGORIES
from dslr.course.milestones.summaries import Summary, compute_accuracy
from dslr.data.table import Table
from dslr.errors import DslrError, format_count, format_names
from dslr.formatting import TextTable, format_percent
from dslr.maths.vectors import take
from dslr.model_selection.cross_validation import cross_validate, pool_predictions
from dslr.model_selection.scoring import score_prediction
from dslr.model_selection.strategy import (
    MIN_ROWS_TO_SPLIT,
    choose_splitters,
    describe_folds,
    make_evaluation_folds,
)
from dslr.preprocessing.config import TrainingConfig
from dslr.preprocessing.dataset import build_dataset, format_excluded_columns
from dslr.preprocessing.target import is_continuous, require_target

# Operations are rows × terms × classes × epochs. Plain Python does this many in a few seconds.
OPERATION_BUDGET = 40_000_000
MIN_EPOCHS = 50
MAX_EPOCHS = 300
MIN_SAMPLE_SIZE = 2000  # of a large table's training rows
MIN_OPERATIONS_PER_SECOND = 500_000  # sets the timeout, so it is far below correct code's speed
NOTABLE_ACCURACY_DIFFERENCE = 0.05  # a student would take this much for a bug


class Project:
    def __init__(self, table: Table, target: str | None) -> None:
        target_column = require_target(table, target)
        if is_continuous(target_column):
            raise DslrError(
                f"{target_column.location} is continuous, but the workbook's functions predict "
                "classes. Choose another --target"
            )
        config = TrainingConfig()
        self.dataset = dataset = build_dataset(table, target, config)
        warn_about_data_errors(dataset)
        splitter = choose_splitters(dataset, config)[0]
        self.folds = make_evaluation_folds(splitter)
        if not self.folds:
            raise DslrError(
                f"{table.name} has too few rows to hold out a test set. Use a table with at "
                f"least {MIN_ROWS_TO_SPLIT} independent labeled rows"
            )
        pooled = pool_predictions(cross_validate(dataset, self.folds, config, splitter))
        self.library_result = score_prediction(dataset, pooled, splitter)
        self.split_description = describe_folds(splitter, self.folds)
        self.suspected_leaks = find_suspected_leaks(dataset, splitter, pooled.model)
        self.boundary = DecisionBoundary(dataset)
        self.category_counts = {
            name: len(set(dataset.table[name].labels)) for name in dataset.features.categorical
        }
        self.job = self._plan_job()

    def _plan_job(self) -> Job:
        """Set the sample size and the epochs by OPERATION_BUDGET. The chart's calls come last."""
        columns = self.dataset.features.used
        widths = [min(MAX_CATEGORIES, self.category_counts.get(c.name, 1)) for c in columns]
        row_operations = (1 + sum(widths)) * len(self.dataset.target.classes) * len(self.folds)
        row_epoch_budget = OPERATION_BUDGET // row_operations
        self.training_size = max(len(fold.training) for fold in self.folds)
        max_sample_size = max(MIN_SAMPLE_SIZE, row_epoch_budget // (2 * MIN_EPOCHS))
        self.sample_size = min(self.training_size, max_sample_size)
        self.epochs = min(MAX_EPOCHS, max(MIN_EPOCHS, row_epoch_budget // self.sample_size))
        calls = [self._build_call(*fold) for fold in self.folds] + self.boundary.list_calls()
        row_visits = self.sample_size * self.epochs + len(self.library_result.rows)
        extra_seconds = row_operations * row_visits / MIN_OPERATIONS_PER_SECOND
        return Job(PROJECT.name, calls, JOB_TIMEOUT_SECONDS + extra_seconds)

    def _build_call(self, training: Sequence[int], test: Sequence[int]) -> Call:
        """The starter's call for one fold. It omits the test labels, so they cannot leak."""
        features = self.dataset.features
        sample = Random(0).sample(training, min(self.sample_size, len(training)))
        columns = []
        for column in features.used:
            values = take(features.get_values(column), [*sample, *test])
            columns.append([None if isinstance(x, float) and isnan(x) else x for x in values])
        indices = list(range(len(sample) + len(test)))
        split = indices[: len(sample)], indices[len(sample) :]
        return PROJECT.entry_point, [columns, self._get_labels(sample), *split, self.epochs]

    def _get_labels(self, rows: Sequence[int]) -> Sequence[str]:
        return self.dataset.target.decode_labels(take(self.dataset.y, rows))

    def compute_metrics(self, return_values: Sequence[Any]) -> dict[str, Any]:
        """The `project` key of --json. Without `return_values`, the student's accuracy is None."""
        predictions = [label for fold in return_values[: len(self.folds)] for label in fold]
        labels = self._get_labels(self.library_result.rows)
        return {
            "accuracy": compute_accuracy(labels, predictions) if predictions else None,
            "library_accuracy": self.library_result.score.accuracy,
            "baseline": self.library_result.score.baseline,
            "rows": len(labels),
        }

    def summarize(self, return_values: Sequence[Any]) -> Summary:
        accuracy = self.compute_metrics(return_values)["accuracy"]
        library_score = self.library_result.score
        table = TextTable(
            [f"On {format_count(len(self.library_result.rows), 'test row')}", "Accuracy"],
            [
                ["Your code", format_percent(accuracy)],
                ["dslr train", format_percent(library_score.accuracy)],
                [
                    f"Baseline (always {library_score.commonest})",
                    format_percent(library_score.baseline),
                ],
            ],
        )
        lines = self._describe_training()
        if accuracy < library_score.accuracy - NOTABLE_ACCURACY_DIFFERENCE:
            lines.append(
                "Correct code can be this far behind. The library has an L2 penalty, trains until "
                "convergence, and fits many classes jointly, by softmax."
            )
        chart = self.boundary.draw_chart(return_values[len(self.folds) :])
        return Summary("\n".join(lines), {"boundary.svg": chart.svg}, table)

    def _describe_training(self) -> list[str]:
        dataset = self.dataset
        lines = [
            f"Your code learned {dataset.target.name} from "
            f"{format_count(len(dataset.features.used), 'column')} of {dataset.table.name}, "
            f"in {self.epochs} epochs.",
            *format_excluded_columns(dataset),
            f"Split: {self.split_description}",
        ]
        if self.sample_size < self.training_size:
            lines.append(
                f"For speed, it trained on a random {self.sample_size:,} of the "
                f"{self.training_size:,} training rows. The library trained on them all."
            )
        for name, category_count in sorted(self.category_counts.items()):
            if category_count > MAX_CATEGORIES:
                lines.append(f"It used only the {MAX_CATEGORIES} most frequent labels of {name}.")
        for name in self.suspected_leaks:
            lines.append(f"Caution: {format_names([name])} may be a leak. `train` says why.")
        return lines
