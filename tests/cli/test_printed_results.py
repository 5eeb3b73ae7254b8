"""The output of describe, trace and explain, against worked values."""

import os
import re
from unittest import mock

import dslr
from tests.support import DATASETS, NEW_STUDENTS, SCHOOL, Case, first_rows, rows_of

TINY = [DATASETS / "tiny.csv", "--target", "passed"]


class Describe(Case):
    def test_describe_fits_terminal_width(self):
        with mock.patch.dict(os.environ, COLUMNS="60"):
            out = self.ok("describe", SCHOOL).out
        self.assertLessEqual(max(map(len, out.splitlines())), 60)
        self.assertRegex(out, r"Mean +799\.500000")  # (0 + 1599) / 2

    def test_describe_computes_quartiles_and_variance(self):
        # Sorted, study is 1, 2, 4, 5, 5, 7. The quartiles are at positions 1.25, 2.5 and 3.75.
        study = self.json("describe", TINY[0])["columns"]["study"]
        names = "count", "min", "25%", "median", "75%", "max", "range", "iqr", "variance"
        self.assertClose([study[name] for name in names], [6, 1, 2.5, 4.5, 5, 7, 6, 2.5, 24 / 5])

    def test_describe_by_computes_group_means(self):
        groups = self.json("describe", TINY[0], "--by", "passed")["groups"]
        means = {label: group["columns"]["study"]["mean"] for label, group in groups.items()}
        self.assertClose(means, {"no": (1 + 2 + 5) / 3, "yes": (4 + 5 + 7) / 3})


class TraceAndExplain(Case):
    def test_trace_prints_first_update(self):
        # Scaled study is -1.5, -1, 0.5, 0, 0.5, 1.5 and the errors are ½ ½ ½ -½ -½ -½,
        # so the gradient is (-1 - 1) / 6.
        out = self.ok("trace", *TINY, "--learning-rate", 0.3).out
        self.assertRegex(out, r"study +-0.333333 +-0.333333 +0 - 0.3 \* \(-0.333333\) = +0.1\n")

    def test_trace_matches_train(self):
        for options in (
            [],
            ["--model", "network", "--hidden", 2],
            ["--optimizer", "adam"],
            ["--degree", 2],
        ):
            with self.subTest(options):
                arguments = [*TINY, "--optimizer", "batch", "--l2", 0.5, "--epochs", 3, *options]
                last = self.json("trace", *arguments)["steps"][-1]
                self.assertEqual(last["new_cost"], self.json("train", *arguments)["cost"])
                saved = [
                    w
                    for layer in dslr.load_model("model.json").layers
                    for weights in layer
                    for w in weights
                ]
                self.assertEqual(last["new_theta"], saved)

    def test_trace_gradient_matches_finite_difference(self):
        school = [self.write(first_rows(SCHOOL, 30)), "--features", "Flying"]
        for arguments in (
            school,
            [*school, "--multiclass", "ovr"],
            [*TINY, "--model", "linear"],
            [*TINY, "--model", "network"],
        ):
            with self.subTest(arguments):
                checks = re.findall(
                    r"(-?\d\.\d{6}) +(-?\d\.\d{6}) +\S+ - ", self.ok("trace", *arguments).out
                )
                self.assertGreaterEqual(len(checks), 9)
                self.assertClose([float(a) for a, _ in checks], [float(b) for _, b in checks], 2e-6)

    def test_explain_matches_predict(self):
        self.write(first_rows(SCHOOL, 60))
        for options in (
            [],
            ["--multiclass", "ovr"],
            ["--model", "network"],
            ["--target", "Best Hand", "--degree", 2],
        ):
            with self.subTest(options):
                self.ok("train", "data.csv", "--epochs", 4, *options)
                header, *rows = rows_of(
                    self.ok(
                        "predict",
                        NEW_STUDENTS if "--target" not in options else SCHOOL,
                        "--probabilities",
                    ).out
                )
                out = self.ok(
                    "explain", NEW_STUDENTS if "--target" not in options else SCHOOL, "--row", 5
                ).out
                self.assertIn(f"= {rows[5][1]}\n", out)
                printed = re.search(rf"{re.escape(header[-1])} = .* = (\S+)", out)[1]
                self.assertClose(float(printed), float(rows[5][-1]), 1e-5)

    def test_explain_influence_is_weight_times_value(self):
        # y = 2a - 3b. Row 0 lies 1 below the mean of a and 1 above that of b.
        self.write("a,b,y\n0,2,-6\n2,2,-2\n0,0,0\n2,0,4\n")
        self.ok("train", "data.csv", "--target", "y", "--model", "linear")
        explained = self.json("explain", "data.csv", "--row", 0)
        self.assertClose(list(explained["influence"].items()), [("b", -3), ("a", -2)])
        self.refused(["explain", "data.csv", "--row", 4], "from 0 to 3")
