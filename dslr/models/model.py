"""What every model does: encode the rows, minimize a cost, and keep the weights."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from math import inf, isfinite, prod, sqrt
from typing import Any

from dslr import limits
from dslr.data.convert import TableLike, append_target, to_table, to_target_column
from dslr.data.values import to_builtin
from dslr.errors import DslrError, quote_text
from dslr.learn.cost import Cost, Layer
from dslr.learn.losses import Logits, Loss, sigmoid_loss, softmax_loss, squared_loss
from dslr.learn.network import compute_layer_shapes, propagate_forward
from dslr.learn.optimizers.minimize import Callback, History
from dslr.learn.sample_weights import WeightedLoss, compute_sample_weights
from dslr.learn.standardization import set_column_statistics
from dslr.maths.matrix import Matrix
from dslr.maths.stats import mean
from dslr.maths.vectors import Vector, multiply, scale, take
from dslr.metrics.regression import compute_r_squared
from dslr.models.estimator import Estimator, to_array
from dslr.models.fitting import fit_weights
from dslr.models.unscaling import unscale_weights
from dslr.preprocessing.dataset import Dataset, build_dataset
from dslr.preprocessing.encoders import Encoder
from dslr.preprocessing.fit_encoder import fit_encoder
from dslr.preprocessing.new_data import ParseOptions, prepare_new_data
from dslr.preprocessing.target import Target, find_labeled_rows

LOSSES = {"softmax": softmax_loss, "least squares": squared_loss}  # by method; else the sigmoid's


class Model(Estimator):
    """The base class of the three models. The abstract methods are at the end."""

    target: Target
    encoder: Encoder
    parse_options: ParseOptions
    layers: Sequence[Layer] = ()
    cost_scale = 1.0  # converts a cost during the fit to the target's original units
    original_labels: Mapping[str, Any] = {}  # the labels with their original types: 1, not "1"
    input_columns: Sequence[str] = ()  # every column that `fit` was given, in order
    _has_column_names = True

    def fit(
        self, X: TableLike, y: Iterable[Any], sample_weight: Iterable[float] | None = None
    ) -> Model:
        """Fit to every row and column. Numbers are scaled, and labels are one-hot encoded.

        Each row's loss is multiplied by its `sample_weight`. A row with weight 0 is dropped.
        """
        self._reset()
        if y is None:
            raise DslrError("fit requires y to be passed, but the target y is None")
        table = append_target(to_table(X), y)
        *self.input_columns, target_name = table.names
        generated_names = [f"x{j + 1}" for j in range(self.n_features_in_)]
        self._has_column_names = hasattr(X, "columns") or self.input_columns != generated_names
        weights: Vector = []
        if sample_weight is not None:
            if self.config.frequency:
                raise DslrError("sample_weight cannot be combined with frequency. Use one of them")
            weights = _validate_sample_weights(sample_weight, len(table))
            rows = [row for row, weight in enumerate(weights) if weight]
            table = table.take_rows(rows)
            weights = take(weights, rows)
        dataset = build_dataset(table, target_name, self.config, every_column=True)
        self.fit_rows(dataset, dataset.rows, sample_weights=weights and take(weights, dataset.rows))
        return self

    def fit_rows(
        self,
        dataset: Dataset,
        rows: Sequence[int],
        validation: Sequence[int] = (),
        watch: Callback | None = None,
        sample_weights: Vector = (),
    ) -> list[History]:
        """Fit to `rows`, stopping early by the cost on the `validation` rows, if there are any.

        `watch` is called after each epoch. Returns one history, or for one-vs-all one per class.
        """
        costs = self.prepare_fit(dataset, rows, sample_weights)
        validation_costs: Sequence[Cost | None] = [None] * len(costs)
        if validation:
            validation_costs = self._build_costs_for_rows(dataset, validation, l2=0.0)
        histories = [
            fit_weights(J, self.config, watch, validation_cost)
            for J, validation_cost in zip(costs, validation_costs)
        ]
        self.layers = self.build_layers(costs[0], [history.end.theta for history in histories])
        return histories

    def prepare_fit(
        self, dataset: Dataset, rows: Sequence[int], sample_weights: Vector = ()
    ) -> list[Cost]:
        """Fit the encoder to `rows`, and return the costs to minimize on them."""
        self.target = target = dataset.target
        self.parse_options = ParseOptions.from_table(dataset.table)
        self.original_labels = (
            dataset.table[target.name].get_original_values() if target.classes else {}
        )
        self.encoder = fit_encoder(dataset, rows, self.config)
        shapes = compute_layer_shapes(len(self.encoder.terms), self.layer_sizes)
        logit_cells = 4 * len(rows) * sum(self.layer_sizes)
        remedy = "Use fewer features, classes or --hidden units"
        limits.require_within(
            limits.MAX_WEIGHTS, sum(map(prod, shapes)), "Weights in the model", remedy
        )
        limits.require_within(limits.MAX_CELLS, logit_cells, "Logits to store", remedy)
        return self._build_costs_for_rows(dataset, rows, self.config.l2, sample_weights)

    def _build_costs_for_rows(
        self, dataset: Dataset, rows: Sequence[int], l2: float, sample_weights: Vector = ()
    ) -> list[Cost]:
        y = take(dataset.y, rows)
        l1 = (self.config.l1 or 0) / sqrt(self.cost_scale)  # the weights scale with the target
        loss = LOSSES.get(self.method, sigmoid_loss)
        weights = compute_sample_weights(y) if self.config.is_balanced else []
        if sample_weights:
            # Dividing the whole cost by the mean weight leaves its minimum where it is, and keeps
            # the cost on the scale that the default learning rates and the tolerance assume.
            mean_weight = mean(sample_weights)
            weights = scale(1 / mean_weight, multiply(sample_weights, weights or [1.0] * len(y)))
            l1 /= mean_weight
            l2 /= mean_weight
        if weights:
            loss = WeightedLoss(loss, weights)
        costs = self.build_costs(self.encoder.design(dataset.table, rows), y, loss, l2)
        for J in costs:
            J.l1_penalty = l1 / len(y)
            if J.is_convex and (l1 or self.config.scale == "none"):
                set_column_statistics(J, self.encoder.term_stds)
        return costs

    def predict(self, X: TableLike, threshold: float | None = None) -> Any:
        """Each row's prediction. `threshold` is the minimum probability for the positive class."""
        outputs = self.compute_outputs(self.build_design_matrix(X))
        predictions = self.restore_label_types(self.decode_predictions(outputs, threshold))
        return to_array(predictions) if hasattr(X, "shape") else predictions

    def score(self, X: TableLike, y: Iterable[Any]) -> float:
        """The accuracy, or for a linear model R², on the rows whose `y` is not missing."""
        predictions = self.decode_predictions(self.compute_outputs(self.build_design_matrix(X)))
        column = to_target_column(y, len(predictions))
        if self.is_regressor:
            actual = self.target.encode(column)
            rows = find_labeled_rows(actual, column.location)
            return compute_r_squared(take(actual, rows), take(predictions, rows))
        pairs = zip(column.match_labels(self.target.classes), predictions)
        return mean([label == prediction for label, prediction in pairs if label])

    def build_design_matrix(self, X: TableLike) -> Matrix:
        """Encode new rows, after checking their columns against the training columns."""
        self.require_fitted()
        table = to_table(X, self.columns, every_row=True)
        table = prepare_new_data(table, self.encoder, self.parse_options)
        return self.encoder.design(table, range(len(table)))

    def compute_logits(self, X: Matrix) -> Logits:
        """A column of logits for each of `logit_names`, for the design matrix `X`."""
        Z = propagate_forward(X, self.layers)[-1].logits
        if not all(isfinite(sum(z)) for z in Z):
            raise DslrError("the rows have numbers too large for this model. Check the units")
        return Z

    def compute_outputs(self, X: Matrix) -> Sequence[Vector]:
        """A column of probabilities for each class, or one column of predicted values."""
        return self.apply_inverse_link(self.compute_logits(X))

    def get_training_outputs(self, histories: Sequence[History]) -> Sequence[Vector]:
        """The outputs for the training rows, from the final logits in `histories`."""
        return self.apply_inverse_link([z for history in histories for z in history.end.logits])

    def decode_predictions(
        self, outputs: Sequence[Vector], threshold: float | None = None
    ) -> list[Any]:
        """Labels, or for a linear model values. With a `threshold`, it too predicts labels."""
        if self.is_regressor and threshold is None:
            return self.target.invert_formula(outputs[0])
        return self.target.predict_labels(outputs, threshold)

    def restore_label_types(self, labels: Iterable[Any]) -> list[Any]:
        return [self.original_labels.get(label, label) for label in labels]

    @property
    def classes(self) -> list[Any]:
        """In the order of `numpy.unique`, which scikit-learn's scorers assume."""
        classes = self.restore_label_types(self.target.classes)
        try:
            return sorted(classes)
        except TypeError:  # numbers among strings, which numpy would convert to strings too
            return sorted(classes, key=str)

    @property
    def n_features_in_(self) -> int:
        return len(self.columns)

    @property
    def feature_names_in_(self) -> Any:
        if not self._has_column_names:
            raise AttributeError("feature_names_in_ is undefined: X had no column names")
        return to_array(self.columns)

    def compute_unscaled_weights(self) -> list[list[float]]:
        """For each logit, the intercept and then the weights, in the data's original units."""
        self.require_fitted()
        if len(self.layers) > 1:  # an AttributeError, since scikit-learn tests with `hasattr`
            raise AttributeError("a network has no coef_ or intercept_")
        return [unscale_weights(self.encoder, theta) for theta in self.layers[0]]

    @property
    def features(self) -> Any:
        """The columns that a fitted model reads. Before `fit`, the option of this name."""
        return self.encoder.columns if self.layers else vars(self)["features"]

    @features.setter
    def features(self, terms: Sequence[str]) -> None:
        vars(self)["features"] = terms

    @property
    def columns(self) -> Sequence[str]:
        """The column names for a row that is a plain list."""
        return self.input_columns or self.encoder.columns

    @property
    def layer_sizes(self) -> list[int]:
        """The number of units in each layer."""
        return [len(self.logit_names)]

    @property
    def logit_names(self) -> list[str]:
        """The class, or the continuous target, that each unit of the last layer predicts."""
        if self.is_regressor:
            return [self.target.name]
        return [self.target.positive] if self.target.positive else list(self.target.classes)

    @property
    def method(self) -> str:
        """How logits become outputs: "sigmoid", "softmax", "one-vs-all" or "least squares"."""
        if self.is_regressor:
            return "least squares"
        if self.target.positive:
            return "sigmoid"
        is_one_vs_all = self.kind == "logistic" and self.config.multiclass == "ovr"
        return "one-vs-all" if is_one_vs_all else "softmax"

    @property
    def title(self) -> str:
        return f"{self.kind} regression ({self.method})"

    # Each kind of model implements:

    def build_costs(self, X: Matrix, y: Vector, loss: Loss, l2: float) -> list[Cost]:
        """The costs to minimize: one, or for one-vs-all one per class."""
        raise NotImplementedError

    def build_layers(self, J: Cost, thetas: Sequence[Vector]) -> Sequence[Layer]:
        """The weights to store, from `thetas`, the minimizer of each cost. `J` is the first."""
        raise NotImplementedError

    def apply_inverse_link(self, Z: Logits) -> Sequence[Vector]:
        """The outputs for the logits `Z`."""
        raise NotImplementedError


def _validate_sample_weights(sample_weight: Any, row_count: int) -> Vector:
    """`sample_weight` as a list, if it has a usable weight for each of `row_count` rows."""
    with suppress(TypeError, ValueError):
        weights = list(map(float, to_builtin(sample_weight)))
        if len(weights) == row_count and 0 < sum(weights) < inf and min(weights) >= 0:
            return weights
    raise DslrError(
        f"sample_weight must be {row_count} finite numbers, 0 or more and not all zero, got "
        f"{quote_text(str(sample_weight))}"
    )
