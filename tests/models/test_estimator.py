"""What scikit-learn, numpy and pandas expect. tools/dev/crosscheck_api.py uses the real ones."""

import sys
import warnings
from datetime import datetime
from math import log
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

import dslr
from dslr import DslrError, LinearRegression, LogisticRegression, NeuralNetwork
from tests.support import Case

# At x = 0 one row in four has the second label, and at x = 10 three in four have.
X, Y = [[0]] * 4 + [[10]] * 4, [0, 0, 0, 1, 0, 1, 1, 1]
EXACT = {"l2": 0, "tolerance": 1e-10}


class Array(list):
    shape = ()


class Integer:
    """Like numpy's, it is no `int`."""

    def __init__(self, value):
        self.tolist = lambda: value


class Dtype(str):
    categories = ()


class Categorical(list):
    def __init__(self, values, categories, dtype="category"):
        super().__init__(values)
        self.dtype = Dtype(dtype)
        self.dtype.categories = categories


def save_and_load(model):
    dslr.save_model(model, "m.json")
    return dslr.load_model("m.json")


class Attributes(Case):
    def test_classes_are_in_numpy_order_whichever_is_positive(self):
        for y, positive, classes in (
            ([["benign", "Malignant"][k] for k in Y], "Malignant", ["Malignant", "benign"]),
            ([["9", "10"][k] for k in Y], "10", ["10", "9"]),
            (Categorical([1 - k for k in Y], [1, 0]), "0", [0, 1]),
        ):
            with self.subTest(classes=classes):
                fitted = LogisticRegression(**EXACT).fit(X, y)
                for model in (fitted, save_and_load(fitted)):
                    self.assertEqual((model.target.positive, model.classes_), (positive, classes))
                    self.assertClose(model.predict_proba([[0]]), [[1 / 4, 3 / 4]])
                    self.assertEqual(model.predict([[10], [0]]), classes)
                    # classes_[1]'s log odds fall from ln 3 to -ln 3 over 10 units.
                    self.assertClose([model.intercept_, model.coef_], [[log(3)], [[-log(9) / 10]]])

    def test_multiclass_attributes_ignore_the_category_order(self):
        # At x = 0 the frequencies of 3, 10 and 20 are 2:1:1, and at x = 10 they are 1:1:2.
        # The logits are the logs of those, less their mean, which is ln(2)/3 at both values of x.
        y = [3, 3, 10, 20, 3, 10, 20, 20]
        for seed in range(4):
            with self.subTest(seed=seed):
                order = Random(seed).sample([3, 10, 20], 3)
                model = save_and_load(LogisticRegression(**EXACT).fit(X, Categorical(y, order)))
                self.assertEqual(model.classes_, [3, 10, 20])
                self.assertClose(model.predict_proba([[0]]), [[1 / 2, 1 / 4, 1 / 4]], 1e-7)
                self.assertClose(model.intercept_, [2 * log(2) / 3, -log(2) / 3, -log(2) / 3], 1e-7)
                self.assertClose(model.coef_, [[-log(2) / 10], [0], [log(2) / 10]], 1e-7)

    def test_linear_coef_is_one_dimensional(self):
        rows = [[1, 5], [2, 3], [4, 4], [7, 9]]
        model = LinearRegression().fit(rows, [1 + 2 * a - 3 * b for a, b in rows])
        self.assertClose([model.intercept_, model.coef_, model.n_features_in_], [1, [2, -3], 2])
        self.assertFalse(hasattr(model, "classes_"))

    def test_coef_exists_only_on_a_fitted_regression(self):
        for model in (LogisticRegression(), LinearRegression(), NeuralNetwork(epochs=1).fit(X, Y)):
            with self.subTest(model.kind):
                self.assertFalse(hasattr(model, "coef_") or hasattr(model, "intercept_"))

    def test_classes_use_the_most_frequent_spelling(self):
        model = LogisticRegression().fit(X, ["no"] * 4 + ["Yes", "Yes", "Yes", "yes"])
        self.assertEqual(model.classes, ["Yes", "no"])

    def test_predict_returns_an_array_for_arrays_and_scorers(self):
        model = LogisticRegression().fit(X, Y)
        with patch.dict(sys.modules, numpy=SimpleNamespace(array=Array)):
            for method in (model.predict, model.predict_proba):
                self.assertEqual([type(method(X)), type(method(Array(X)))], [list, Array])
            with patch.dict(sys.modules, sklearn=SimpleNamespace()):
                self.assertIsInstance(model.predict_proba(X), Array)


class Protocol(Case):
    def test_decision_function_returns_the_log_odds_of_the_second_class(self):
        for positive in (0, 1):
            with self.subTest(positive=positive):
                model = LogisticRegression(positive=positive, **EXACT).fit(X, Y)
                self.assertClose(model.decision_function([[0], [10]]), [-log(3), log(3)])

    def test_decision_function_returns_a_logit_for_each_class(self):
        # At x = 0 the frequencies of 3, 10 and 20 are 2:1:1. Their logs have the mean ln(2)/3.
        y = Categorical([3, 3, 10, 20, 3, 10, 20, 20], [20, 3, 10])
        logits = LogisticRegression(**EXACT).fit(X, y).decision_function([[0]])
        self.assertClose(logits, [[2 * log(2) / 3, -log(2) / 3, -log(2) / 3]], 1e-7)

    def test_feature_names_in_exists_only_for_named_columns(self):
        model = LogisticRegression(drop="b").fit({"a": range(8), "b": Y}, Y)
        self.assertEqual(model.feature_names_in_, ["a", "b"])
        self.assertFalse(hasattr(LogisticRegression().fit(X, Y), "feature_names_in_"))

    def test_predict_before_fit_raises_not_fitted_error(self):
        with self.assertRaisesRegex(ValueError, "LinearRegression instance is not fitted"):
            LinearRegression().predict(X)
        exceptions = SimpleNamespace(NotFittedError=type("NotFittedError", (ValueError,), {}))
        imported = patch.dict(sys.modules, {"sklearn.exceptions": exceptions})
        with imported, self.assertRaises(exceptions.NotFittedError) as caught:
            LogisticRegression().predict_proba(X)
        self.assertIsInstance(caught.exception, DslrError)


class Options(Case):
    def test_fit_uses_an_option_assigned_as_an_attribute(self):
        # On scaled x, Σx² = m = 2, so l2 = 2 shrinks the slope 10 by 2 / (2 + 2).
        model = LinearRegression().fit([[0], [1]], [0, 10])
        model.l2 = 2
        self.assertClose([model.coef_, model.config.l2], [[10], 0])
        self.assertClose(model.fit([[0], [1]], [0, 10]).coef_, [5])

    def test_features_is_the_option_before_fit_and_the_columns_after(self):
        model = LinearRegression()
        model.features = ["log(a)"]
        self.assertEqual(model.features, ["log(a)"])
        model.fit({"a": [1, 2, 4], "b": [3, 1, 2]}, [1, 2, 3])
        self.assertEqual((model.features, model.get_params()["features"]), (["a"], ["log(a)"]))

    def test_set_params_applies_the_default_penalty_for_words(self):
        self.assertEqual(LinearRegression().set_params(features=["words(t)"]).config.l2, 1)

    def test_constructor_rejects_options_that_do_not_affect_the_model(self):
        for model_class, name in (
            (LogisticRegression, "hidden"),
            (LinearRegression, "balance"),
            (LinearRegression, "multiclass"),
            (NeuralNetwork, "multiclass"),
        ):
            with self.subTest(model=model_class.kind, option=name):
                self.assertRaisesRegex(TypeError, name, model_class, **{name: None})
                self.assertRaisesRegex(ValueError, name, model_class().set_params, **{name: None})

    def test_fit_names_an_invalid_option_and_its_value(self):
        for name, value in (("l2", "big"), ("l2", -1), ("epochs", 1.5), ("scale", "log")):
            with self.subTest(name=name, value=value):
                model = LogisticRegression(**{name: value})
                self.assertRaisesRegex(ValueError, f"{name} .*got {value!r}", model.fit, X, Y)

    def test_set_params_keeps_other_options_of_a_trained_or_loaded_model(self):
        trained = dslr.train({"x": range(8), "y": Y}, "y", degree=2, scale="minmax").model
        for model in (save_and_load(trained), trained):
            self.assertEqual(model.get_params()["degree"], 2)
            self.assertEqual(
                repr(model.set_params(l2=3)),
                "LogisticRegression(optimizer='lbfgs', l2=3, degree=2, scale='minmax')",
            )
            self.assertEqual(model.set_params(l2=None).config.l2, 1)

    def test_options_accept_numpy_integers(self):
        model = NeuralNetwork(hidden=[Integer(3)], epochs=Integer(2), seed=Integer(1)).fit(X, Y)
        config = save_and_load(model).config
        self.assertEqual((config.hidden, config.epochs, config.seed), ((3,), 2, 1))

    def test_options_accept_numbered_columns_and_a_scalar_for_a_list(self):
        data = {0: [5, 3] * 4, 1: range(8), "Name": list("abcdefgh"), 3: Y}
        model = dslr.train(data, 3, features=[0, 1], drop=0).model
        self.assertEqual(model.features, ["1"])
        self.assertEqual(dslr.predictions(model, data, keep="Name").header[1:], ["Name", "3"])
        self.assertEqual(list(dslr.Exploration(data, 3, [0, 1]).values), ["0", "1"])
        self.assertRaisesRegex(DslrError, "no column '9'", dslr.train, data, 9)


class Columns(Case):
    def test_category_order_sets_the_reference_level_and_positive_class(self):
        for dtype in ("category", "Enum(categories=[...])"):
            with self.subTest(dtype):
                data = {
                    "size": Categorical(
                        ["small"] * 4 + ["big"] * 4, ["tiny", "small", "big"], dtype
                    ),
                    "y": Categorical([["well", "ill"][k] for k in Y], ["well", "ill"], dtype),
                }
                # The odds of ill are 1/3 if small and 3 if big, which is 9 times as much.
                self.assertClose(dslr.coefficients(data, "y").terms["size=big"].estimate, log(9))
                predictions = dslr.predictions(dslr.train(data, "y").model, data)
                self.assertEqual(dslr.evaluate(predictions, data).positive, "ill")

    def test_from_columns_reads_datetime64_ns_as_dates(self):
        days = SimpleNamespace(tolist=lambda: [datetime(2024, 1, day) for day in (1, 2, 3)])
        column = Array([0] * 3)
        column.dtype = "datetime64[ns]"
        column.tolist = lambda: [10**18] * 3
        column.astype = {"datetime64[us]": days}.get
        self.assertEqual(dslr.Table.from_columns({"when": column})["when"].kind, "date")

    def test_fit_rejects_a_container_in_a_cell(self):
        for cell in ([1, 2], {"a": 1}, Array([1])):
            with (
                self.subTest(cell=cell),
                self.assertRaisesRegex(DslrError, "'x1', line 2: the cell holds a whole"),
            ):
                LogisticRegression().fit([[1], [cell]], [0, 1])

    def test_train_rejects_a_target_with_one_label_and_blanks(self):
        with self.assertRaisesRegex(DslrError, "other rows are blank.*unlabeled.*fill"):
            dslr.train({"x": [1, 2, 3], "y": ["x", None, "x"]}, "y")

    def test_emit_warning_points_at_the_calling_line(self):
        data = {"x": [1, 2, 3, 4, 5, "oops", 7, 8], "y": [*Y[:-1], None]}
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            dslr.train(data, "y")
            dslr.study(data, "y")
        self.assertEqual({each.filename for each in caught}, {__file__})
