"""The options --l1 and --scale none, through the models."""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import dslr
from dslr.analysis.trace import trace
from dslr.models.serialization import load_model, serialize_model, serialize_weights
from dslr.models.unscaling import coefficients_of
from dslr.preprocessing.config import build_config
from tests.support import Case

# With a = (x - 30) / 10 and b = (z - 2) / 1, which are orthogonal, y = 10 + 3a + 0.5b.
ORTHOGONAL = {"x": [40, 40, 20, 20], "z": [3, 1, 3, 1], "y": [13.5, 12.5, 7.5, 6.5]}


def train_linear(**options):
    return dslr.train(ORTHOGONAL, "y", model="linear", holdout=0, tolerance=1e-10, **options)


def generate_table(seed, x_unit=1.0):
    """Three classes and a number that depend on x, and a column of noise."""
    random = Random(seed)
    x, noise = ([random.gauss(5, 1) for _ in range(90)] for _ in range(2))
    y = [x_i + random.gauss(0, 0.7) for x_i in x]
    labels = ["abc"[(y_i > 4.5) + (y_i > 5.5)] for y_i in y]
    return {"x": [x_i * x_unit for x_i in x], "noise": noise, "y": y, "label": labels}


class LassoTest(Case):
    def test_train_thresholds_weights_in_target_units(self):
        cases = [
            # l1 / m = 1, so a gets 3 - 1 = 2 and b gets 0. The cost is ½(1 + 0.25) + 2.
            ({}, [4, 0.2, 0], 2.625),
            # l2 / m = 1 halves that: ½(4 + 0.25) + 1 + ½.
            ({"l2": 4}, [7, 0.1, 0], 3.625),
            # Unscaled, x gets (covariance - 1) / variance = (30 - 1) / 100: ½(0.01 + 0.25) + 0.29.
            ({"scale": "none"}, [1.3, 0.29, 0], 0.42),
        ]
        for options, expected, cost in cases:
            with self.subTest(**options):
                result = train_linear(l1=4, **options)
                weights = coefficients_of(result.model)["y"]
                self.assertClose([*weights.values(), result.cost], [*expected, cost], 1e-7)
                self.assertEqual((weights["z"], result.status), (0, "converged"))
                self.assertIn("Removed by --l1 (1): z", repr(result))

    def test_fit_counts_sample_weights_as_repeated_rows(self):
        X, y = [[1], [2], [4]], [1, 3, 4]
        weighted = dslr.LinearRegression(l1=1, scale="none").fit(X, y, [2, 2, 2])
        repeated = dslr.LinearRegression(l1=1, scale="none").fit(X * 2, y * 2)
        self.assertClose(list(weighted.coef_), list(repeated.coef_), 1e-3)

    def test_load_model_keeps_l1_and_exact_zeros(self):
        for seed, multiclass in enumerate(("softmax", "ovr")):
            options = {"l1": 12, "degree": 2, "multiclass": multiclass, "holdout": 0}
            model = dslr.train(generate_table(seed), "label", drop=["y"], **options).model
            for serialize in (serialize_model, serialize_weights):
                with self.subTest(multiclass), TemporaryDirectory() as directory:
                    path = Path(directory, "saved")
                    path.write_bytes(serialize(model).encode())
                    loaded = load_model(path)
                    self.assertEqual((loaded.config.l1, loaded.layers), (12, model.layers))
                    for scaled, unscaled in zip(model.layers[0], loaded.compute_unscaled_weights()):
                        self.assertIn(0, scaled)
                        self.assertEqual([w == 0 for w in scaled], [w == 0 for w in unscaled])

    def test_build_config_defaults_l2_to_zero_with_l1(self):
        for l1, expected in ((None, (1, "lbfgs")), (0, (0, "lbfgs")), (2, (0, "proximal"))):
            with self.subTest(l1=l1):
                config = build_config(l1=l1)
                self.assertEqual((config.l2, config.optimizer), expected)

    def test_l1_is_rejected_where_it_cannot_be_minimized(self):
        for function, options, message in (
            (dslr.train, {"model": "network"}, "--l1 needs --model linear or logistic"),
            (dslr.train, {"optimizer": "lbfgs"}, "lbfgs cannot minimize the --l1 penalty"),
            (trace, {}, "--l1 has no gradient at 0"),
        ):
            with self.subTest(message), self.assertRaisesRegex(dslr.DslrError, message):
                function(ORTHOGONAL, "y", l1=1, **options)


class UnscaledTest(Case):
    def test_trace_uses_target_units(self):
        # At θ = 0 the cost is (13.5² + 12.5² + 7.5² + 6.5²) / 8, and the gradient is -Xᵀy / 4.
        result = trace(ORTHOGONAL, "y", model="linear", scale="none", epochs=1)
        [start] = result.get_points(0)
        self.assertClose([start.cost, *start.gradient], [54.625, -10, -330, -20.5])
        self.assertNotIn("standardized", repr(result))

    def test_train_penalizes_unscaled_weights(self):
        # Each weight is covariance / (variance + l2 / m): 30 / 101 and 0.5 / 2.
        self.assertClose(list(train_linear(scale="none", l2=4).model.coef_), [30 / 101, 0.25])

    def test_train_reaches_unpenalized_minimum_in_any_units(self):
        for seed, x_unit in enumerate((1e-6, 1.0, 1e6)):
            for target, model in (("y", "linear"), ("label", "logistic")):
                with self.subTest(model, x_unit=x_unit):
                    table = generate_table(seed, x_unit)
                    options = {"features": ["x", "noise"], "degree": 2, "l2": 0, "holdout": 0}
                    expected = dslr.train(table, target, model=model, **options)
                    actual = dslr.train(table, target, model=model, scale="none", **options)
                    self.assertEqual(actual.status, "converged")
                    self.assertClose(actual.cost / expected.cost, 1, 1e-3)
