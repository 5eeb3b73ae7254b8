"""The library as a notebook uses it."""

import inspect
from fractions import Fraction
from math import log, nan

import dslr
from dslr.preprocessing.config import TrainingConfig, TrainingOptions
from tests.support import DATASETS, Case, as_csv

COLUMNS = {
    "x": [1, 2.5, None, 4, 5, nan, 7, 8],
    "c": ["<b>", "v", "<b>", None, "v", "v", "<b>", "v"],
    "y": [0, 0, 1, 0, 1, 0, 1, 1],
}


class Frame:
    """As much of a DataFrame as dslr asks for."""

    columns, shape = list(COLUMNS), (8, 3)

    def __getitem__(self, name):
        return COLUMNS[name]


class Tables(Case):
    def test_train_fits_the_same_model_from_every_table_type(self):
        rows = list(zip(*COLUMNS.values()))
        path = self.write(as_csv([COLUMNS, *rows]))
        expected = dslr.train(path, "y").model.predict_proba(path)
        for data in (COLUMNS, Frame(), [dict(zip(COLUMNS, row)) for row in rows]):
            with self.subTest(type(data).__name__):
                model = dslr.train(data, "y").model
                self.assertClose(model.predict_proba(data), expected)
                self.assertEqual(model.classes, [0, 1])
                predictions = dslr.predictions(model, data)
                self.assertEqual(
                    dslr.evaluate(predictions, data).accuracy, model.score(data, COLUMNS["y"])
                )
                self.assertEqual(dslr.compare(data, "y", folds=2).folds, 2)

    def test_describe_converts_numbers_without_parsing_text(self):
        thirds = [Fraction(1, 3), Fraction(5, 3)]  # as text, "1/3" is no number
        self.assertClose(dslr.describe({"x": thirds}).columns["x"]["mean"], 1)

    def test_load_model_preserves_label_types(self):
        for labels in ([False, True], [3, 10], [0.5, 1.5], ["0", "1"]):
            with self.subTest(labels=labels):
                dslr.save_model(dslr.LogisticRegression().fit([[0], [1]], labels), "m.json")
                predictions = dslr.load_model("m.json").predict([[0], [1]])
                self.assertEqual(list(map(repr, predictions)), list(map(repr, labels)))

    def test_fit_accepts_a_one_column_frame_and_train_a_numbered_target(self):
        X, y = {"x": range(8)}, Frame()
        self.assertRaisesRegex(dslr.DslrError, "3 columns", dslr.LogisticRegression().fit, X, y)
        y.columns, y.shape = ["y"], (8, 1)
        self.assertEqual(dslr.LogisticRegression().fit(X, y).classes, [0, 1])
        self.assertEqual(dslr.train({0: range(8), 1: COLUMNS["y"]}, 1).model.features, ["0"])

    def test_describe_rejects_data_that_is_not_a_table(self):
        for data in (5, [], [1, 2], {"x": 1}, {"x": [1], "y": [1, 2]}, {1: [1], "1": [2]}):
            with self.subTest(data=data):
                self.assertRaises(dslr.DslrError, dslr.describe, data)


class Results(Case):
    def test_repr_matches_the_command_output(self):
        tiny = DATASETS / "tiny.csv"
        for name in ("train", "compare", "coefficients", "trace"):
            with self.subTest(name):
                options = {"folds": 2} if name == "compare" else {}
                words = [f"--{option}={value}" for option, value in options.items()]
                result = getattr(dslr, name)(tiny, "passed", **options)
                printed = self.ok(name, tiny, "--target", "passed", *words).out
                self.assertEqual(repr(result).split()[:40], printed.split()[:40])
                self.assertIn("<table>", result._repr_html_())

    def test_repr_is_short_and_html_is_escaped(self):
        model = dslr.train(COLUMNS, "y").model
        many = {name: values * 500 for name, values in COLUMNS.items()}
        for result in (
            dslr.describe_by(many, "c"),
            dslr.predictions(model, many, keep=["c"]),
            dslr.explain(model, many, 0),
            dslr.train(many, "y").holdout,
            dslr.Exploration(many, "y"),
            dslr.study(COLUMNS, "y"),
            dslr.sample("pokemon"),
        ):
            with self.subTest(type(result).__name__):
                self.assertLess(len(repr(result)), 3000)
                self.assertNotIn("<b>", result._repr_html_())

    def test_score_has_an_attribute_for_every_json_key(self):
        # x is independent of y, so each probability is a class frequency: 1/4 or 3/4.
        data = {"x": [0, 1] * 4, "y": [1, 1, 0, 0, 0, 0, 0, 0]}
        score = dslr.train(data, "y", tolerance=1e-9).training.score
        self.assertClose(
            [score.baseline, score.log_loss], [3 / 4, -log(1 / 4) / 4 - log(3 / 4) * 3 / 4]
        )
        for key, value in score.as_dict().items():
            self.assertIs(getattr(score, key), value)


class Options(Case):
    def test_signatures_list_the_options_with_the_same_defaults(self):
        splitting = {"holdout", "validation", "group", "time", "test"}
        for function, excluded, overridden in (
            (dslr.train, set(), set()),
            (dslr.compare, {"holdout"}, set()),
            (dslr.study, set(), {"model"}),
            (dslr.trace, splitting, set()),
            (dslr.LogisticRegression, {"model", "hidden", *splitting}, set()),
        ):
            with self.subTest(function.__name__):
                parameters = inspect.signature(function).parameters
                self.assertEqual(set(TrainingConfig._fields) - set(parameters), excluded)
                for name in (
                    set(TrainingConfig._fields) - excluded - overridden - {"l2", "optimizer"}
                ):
                    self.assertEqual(parameters[name].default, getattr(TrainingConfig(), name))

    def test_functions_reject_unknown_and_inapplicable_options(self):
        for function, name in (
            (dslr.train, "C"),
            (dslr.study, "folds"),
            (dslr.compare, "holdout"),
            (dslr.trace, "group"),
            (dslr.coefficients, "l2"),
        ):
            with self.subTest(function.__name__), self.assertRaisesRegex(TypeError, name):
                function(COLUMNS, "y", **{name: None})

    def test_training_options_has_a_type_for_every_config_field(self):
        self.assertEqual(tuple(TrainingOptions.__annotations__), TrainingConfig._fields)

    def test_set_params_rejects_split_options(self):
        with self.assertRaisesRegex(dslr.DslrError, "no option 'holdout'"):
            dslr.LogisticRegression().set_params(holdout=0.2)

    def test_get_params_returns_the_objects_that_were_passed(self):
        hidden = [4]
        model = dslr.NeuralNetwork(hidden=hidden).set_params(l2=2)
        copy = type(model)(**model.get_params())
        self.assertIs(copy.get_params()["hidden"], hidden)
        self.assertEqual(repr(copy), "NeuralNetwork(l2=2, hidden=[4])")

    def test_linear_score_is_r_squared(self):
        model = dslr.LinearRegression().fit([[1], [2], [3]], [2, 4, 6])
        # It predicts 2 and 4 for the targets 1 and 5, whose mean is 3.
        self.assertClose(model.score([[1], [2]], [1, 5]), 1 - (1 + 1) / (4 + 4))
