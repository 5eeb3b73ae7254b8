from math import exp, log, sqrt
from random import Random

import dslr
from tests.support import DATASETS, Case, rows_of


def compute_target(a, b, kind):
    return 2 + 3 * log(a) - sqrt(b) + 0.5 * b**2 + 0.25 * a * b + (4 * a if kind == "y" else 0)


class Terms(Case):
    def test_train_recovers_an_exact_formula_and_predict_needs_only_raw_columns(self):
        for seed in range(3):
            with self.subTest(seed=seed):
                random = Random(seed)
                rows = [
                    [random.uniform(1, 9), random.uniform(0, 5), random.choice("xy")]
                    for _ in range(40)
                ]
                self.write(
                    [["a", "b", "kind", "t"], *([*row, compute_target(*row)] for row in rows)]
                )
                terms = ["log(a)", "sqrt(b)", "b^2", "a:b", "a", "a:kind"]
                arguments = "train", "data.csv", "--target", "t", "--model", "linear", "--features"
                (weights,) = self.json(*arguments, *terms)["coefficients"].values()
                expected = {"intercept": 2, "log(a)": 3, "sqrt(b)": -1, "b^2": 0.5, "a:b": 0.25}
                self.assertClose(weights, {**expected, "a": 0, "a:kind=y": 4}, 1e-6)
                _, prediction = rows_of(self.ok("predict", self.write("kind,b,a\ny,4,2\n")).out)
                self.assertClose(float(prediction[-1]), compute_target(2, 4, "y"), 1e-5)

    def test_train_degree_equals_explicit_polynomial_terms(self):
        table, terms = dslr.read_csv(DATASETS / "pokemon.csv"), ["HP^2", "HP:Speed", "Speed^2"]
        short = dslr.train(table, "Legendary", features=["HP", "Speed"], degree=2)
        long = dslr.train(table, "Legendary", features=["HP", "Speed", *terms])
        self.assertEqual(dslr.coefficients_of(short.model), dslr.coefficients_of(long.model))

    def test_train_rejects_invalid_terms(self):
        data = self.write("a,c,y\n1,u,n\n0,v,y\n3,u,y\n2,v,n\n")
        arguments = "train", data, "--target", "y", "--features"
        self.refused([*arguments, "log(a)"], "line 3", "0 has no log")
        self.refused([*arguments, "sqrt(c)"], "holds labels")
        self.refused([*arguments, "a:y"], "is the target")
        self.refused([*arguments, "a^99"], "30")
        self.refused([*arguments, "print(a)"], "no column 'print'", "A formula has")
        self.refused([*arguments, "a+1:c"], "brackets", code=2)

    def test_train_prefers_a_column_name_to_a_term(self):
        data = self.write("x^2,a:b,y\n1,5,1\n2,3,2.5\n3,4,3\n4,9,4.5\n")
        arguments = "--target", "y", "--model", "linear", "--features", "x^2", "a:b"
        self.assertEqual(self.json("train", data, *arguments)["features"], ["x^2", "a:b"])

    def test_train_rejects_a_term_with_too_many_factors(self):
        arguments = "train", self.write("a:b,y\n1,p\n2,q\n"), "--target", "y", "--features"
        self.refused([*arguments, ":".join(["a:b"] * 150)], "150, and the limit is 30")


class Formulas(Case):
    def write_houses(self):
        """Invented, with log(price + 1) = 1 + (a + b) / 10, and 0.5 more where a < 4."""
        random = Random(0)
        rows = [[random.randrange(9), random.uniform(0, 5)] for _ in range(60)]
        rows = [[a, b, exp(1 + (a + b) / 10 + 0.5 * (a < 4)) - 1] for a, b in rows]
        return self.write([["a", "b", "price"], *rows])

    def test_predict_inverts_a_target_formula(self):
        data = self.write_houses()
        arguments = (
            data,
            "--target",
            "log(price+1)",
            "--model",
            "linear",
            "--features",
            "a+b",
            "a<4",
        )
        trained = self.json("train", *arguments)
        expected = {"intercept": 1, "a+b": 0.1, "a<4": 0.5}
        self.assertClose(trained["coefficients"]["log(price+1)"], expected, 1e-6)
        self.assertEqual(trained["features"], ["a", "b"])
        new = self.write("b,a\n2,3\n", "new.csv")
        header, prediction = rows_of(self.ok("predict", new).out)
        self.assertEqual(header[-1], "price")
        self.assertClose(float(prediction[-1]), exp(1 + 0.5 + 0.5) - 1, 1e-5)
        self.assertIn("Prediction: price = 6.389", self.ok("explain", new, "--row", 0).out)
        self.ok("predict", data, "-o", "predictions.csv")
        for target in ([], ["--target", "price"], ["--target", "log(price+1)"]):
            with self.subTest(target):
                self.assertClose(
                    self.json("evaluate", "predictions.csv", data, *target)["r_squared"], 1, 1e-6
                )
        self.ok("report", *arguments)
        self.ok("compare", *arguments)

    def test_predict_inverts_each_operation(self):
        x = [1, 2, 3, 4, 5, 6]
        for target, prices in {
            "sqrt(p)": [k**2 for k in x],
            "60/p": [60 / k for k in x],
            "(7-p)*2": [7 - k for k in x],
            "p/4-1": x,
        }.items():
            with self.subTest(target):
                model = dslr.train({"x": x, "p": prices}, target, model="linear", holdout=0).model
                self.assertClose(model.predict({"x": x}), prices, 1e-6)

    def test_train_treats_a_condition_target_as_binary(self):
        data = self.write_houses()
        trained = self.json("train", data, "--target", "price<5")
        self.assertEqual(trained["set_aside"], {"price": "in the target"})
        self.ok("predict", data, "--probabilities", "-o", "predictions.csv")
        for target in ([], ["--target", "price<5"]):
            with self.subTest(target):
                score = self.json("evaluate", "predictions.csv", data, *target)
                self.assertEqual(score["accuracy"], trained["training"]["accuracy"])
        arguments = "train", data, "--target", "price<5", "--features", "log(price)"
        self.refused(arguments, "'price' is in the target")
        self.ok("report", data, "--target", "price<5")

    def test_fit_treats_month_as_categorical(self):
        dates = [f"202{year}-0{month}-15" for year in range(4) for month in (1, 2, 3)]
        model = dslr.LinearRegression(features=["month(d)"]).fit({"d": dates}, [5, 9, 6] * 4)
        self.assertClose(model.predict({"d": ["2030-02-01", "2030-03-31"]}), [9, 6], 1e-6)


class Rows(Case):
    def test_frequency_equals_repeated_rows(self):
        header, *rows = rows_of((DATASETS / "admissions.csv").read_text(encoding="utf-8"))
        self.write([header[:3], *(row[:3] for row in rows for _ in range(int(row[3])))])
        counts = DATASETS / "admissions.csv", "--frequency", "applicants"
        for command in ("coefficients", "train", "compare"):
            with self.subTest(command):
                results = [
                    self.json(command, *data, "--target", "admitted")
                    for data in (counts, ["data.csv"])
                ]
                for key in set(results[0]) & {"terms", "fit", "training", "holdout", "results"}:
                    self.assertEqual(results[0][key], results[1][key])

    def test_frequency_rejects_a_fractional_count(self):
        arguments = (
            "train",
            self.write("x,y,n\n1,a,2\n2,b,1.5\n"),
            "--target",
            "y",
            "--frequency",
            "n",
        )
        self.refused(arguments, "line 3", "not a count")

    def test_describe_where_filters_rows(self):
        data = self.write("x,c\n1,a\n2,b\n9,a\n10,a\n")
        x = self.json("describe", data, "--where", "x>=2", "c=a")["columns"]["x"]
        self.assertEqual((x["count"], x["mean"]), (2, (9 + 10) / 2))
        self.refused(["describe", data, "--where", "x>10"], "x>10")
