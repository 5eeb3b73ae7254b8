"""A project's decision boundary, which the student's code fits to two features: one per axis."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from random import Random

from dslr.charts.chart import Chart
from dslr.charts.decision_regions import build_regions_plot, make_cloud_grid, make_epoch_chart
from dslr.charts.scatter import Plot
from dslr.course.milestones.jobs import Call
from dslr.course.milestones.summaries import build_points
from dslr.data.labels import format_label, group_rows_by_label
from dslr.learn.losses import compute_log_loss_from_logit
from dslr.learn.scaling import fit_scaling
from dslr.maths.grouped_series import GroupedSeries
from dslr.maths.matrix import Matrix
from dslr.maths.stats import mean
from dslr.maths.vectors import Vector, take
from dslr.preprocessing.dataset import Dataset

MAX_ROWS = 800
MAX_CLASSES = 7  # the number of marker shapes
MAX_INDICATORS = 5  # candidate 0/1 features for each categorical column: its most frequent labels
LEARNING_RATE = 2.5  # stable for any two standardized features, where the curvature is at most 2/4
EPOCHS = 80
PLACEHOLDER_AXIS = "row (only spreads the points out)"  # for a table with one feature


class DecisionBoundary:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        class_counts = Counter(take(dataset.y, dataset.rows))
        plotted = dict(class_counts.most_common(MAX_CLASSES))
        self.rows = _sample_rows([i for i in dataset.rows if dataset.y[i] in plotted], dataset.y)
        self.labels = dataset.target.decode_labels(take(dataset.y, self.rows))
        # The one-vs-all target of each class
        self.targets = [
            [float(label == name) for label in self.labels] for name in sorted(set(self.labels))
        ]
        self.features = self._select_two_features()
        self.scalings = [fit_scaling(values) for values in self.features.values()]
        self.X = self._build_design_matrix(*self.features.values())

    def _select_two_features(self) -> dict[str, Vector]:
        """Rank the numeric features, then the indicators, by their KS distance between classes."""
        features = self.dataset.features
        numeric = {}
        indicators = {}
        for column in features.used:
            values = take(features.get_values(column), self.rows)
            if column.name not in features.categorical:
                numeric[column.name] = values
                continue
            # The last of these is the reference level, which all zeros encode.
            for label, _ in Counter(values).most_common(MAX_INDICATORS + 1)[:-1]:
                indicators[f"{column.name}={format_label(label)}"] = [
                    float(x == label) for x in values
                ]
        ranked: list[tuple[str, Vector]] = [
            *sorted(numeric.items(), key=self._measure_separation, reverse=True),
            *sorted(indicators.items(), key=self._measure_separation, reverse=True),
            (PLACEHOLDER_AXIS, list(map(float, self.rows))),
        ]
        return dict(ranked[:2])

    def _measure_separation(self, feature: tuple[str, Vector]) -> float:
        series = GroupedSeries(*feature, group_rows_by_label(self.labels).values())
        # Weighted by the count, since a missing value cannot be plotted.
        return mean(series.ks_distances or [0.0]) * series.count

    def _build_design_matrix(self, *columns: Vector) -> Matrix:
        scaled = [scaling.apply(values) for scaling, values in zip(self.scalings, columns)]
        if PLACEHOLDER_AXIS in self.features:
            scaled[-1] = [0.0] * len(scaled[-1])
        return Matrix([[1.0] * len(scaled[0]), *scaled])

    def list_calls(self) -> list[Call]:
        """One call of the starter for each class."""
        rows = list(map(list, self.X.rows))
        return [("record_weights", [rows, y, LEARNING_RATE, EPOCHS]) for y in self.targets]

    def draw_chart(self, weight_histories: Sequence[list[Vector]]) -> Chart:
        """`weight_histories` are the return values of `list_calls`: each class's theta by epoch."""
        thetas_by_epoch = list(zip(*weight_histories))
        costs = [
            mean(list(map(self._compute_cost, thetas, self.targets))) for thetas in thetas_by_epoch
        ]

        name_rows = self.dataset.table.take_rows(self.rows).describe_rows
        points = build_points(self.features, self.labels, name_rows, self.dataset.target.name)
        grid = self._build_design_matrix(*make_cloud_grid(points))

        def build_plot(epoch: int) -> Plot:
            Z = list(map(grid.multiply_vector, thetas_by_epoch[epoch]))
            return build_regions_plot(points, Z, self._format_subtitle())

        return make_epoch_chart(points, costs, build_plot, open_on_last=True)

    def _compute_cost(self, theta: Vector, y: Vector) -> float:
        return mean(list(map(compute_log_loss_from_logit, self.X.multiply_vector(theta), y)))

    def _format_subtitle(self) -> str:
        features = "this one feature" if PLACEHOLDER_AXIS in self.features else "these two features"
        text = f"For this chart, your code trained again on {features} alone"
        if len(self.targets) < len(self.dataset.target.classes):
            text += f", with {len(self.rows):,} rows of the {len(self.targets)} largest classes"
        elif len(self.rows) < len(self.dataset.rows):
            text += f", with a sample of {len(self.rows):,} rows"
        return text + "."


def _sample_rows(rows: list[int], y: Vector) -> list[int]:
    """A seeded sample of at most MAX_ROWS of `rows`, with at least one of every class."""
    one_per_class = {y[i]: i for i in rows}.values()
    others = sorted(set(rows) - set(one_per_class))
    sample_size = min(MAX_ROWS, len(rows)) - len(one_per_class)
    return sorted([*one_per_class, *Random(0).sample(others, sample_size)])
