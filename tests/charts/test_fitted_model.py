"""The chart of a fitted model. All the tables here are invented."""

import re
from math import log
from random import Random

import dslr
from dslr.charts.fitted_model import _prepare_plots
from dslr.charts.points import GRID_SIZE
from tests.support import Case, as_csv

EXACT = {"holdout": 0, "l2": 0, "tolerance": 1e-10}


def build_plots(columns, **options):
    result = dslr.train(columns, "y", **options)
    cloud, builders = _prepare_plots(result.model, result.dataset)
    return result.model, cloud, [build(result.model.layers) for build in builders]


def parse_paths(cloud, plot):
    """The vertices of each path in `plot.overlay`, in the units of the data."""
    x_scale, y_scale = cloud.axes[plot.x].scale, cloud.axes[plot.y].scale
    paths = []
    for d in re.findall(r' d="(.*?)"', plot.overlay):
        fractions = [float(number) / GRID_SIZE for number in re.findall(r"-?[\d.]+", d)]
        xs = [x_scale.low + f * (x_scale.high - x_scale.low) for f in fractions[::2]]
        ys = [y_scale.high - f * (y_scale.high - y_scale.low) for f in fractions[1::2]]
        paths.append(list(zip(xs, ys)))
    return paths


def make_columns(compute_target, row_count=80):
    random = Random(0)
    columns = {name: [random.uniform(0.01, 4) for _ in range(row_count)] for name in "abc"}
    return {**columns, "y": list(map(compute_target, *columns.values()))}


class ModelChartTest(Case):
    def test_make_model_chart_draws_formula_on_source_column(self):
        columns = make_columns(lambda a, b, c: 1 + 2 * log(a))
        _, cloud, (plot,) = build_plots(columns, model="linear", features=["log(a)"], **EXACT)
        (curve,) = parse_paths(cloud, plot)
        self.assertEqual((plot.x, plot.y), ("a", "y"))
        for a, y in curve[20:]:  # nearer to 0, rounding a to a pixel changes log(a) too much
            self.assertClose(y, 1 + 2 * log(a), 0.02)

    def test_make_model_chart_selects_important_features_and_holds_others_at_mean(self):
        columns = make_columns(lambda a, b, c: a + 3 * b + 9 * c)
        _, cloud, plots = build_plots(columns, model="linear", **EXACT)
        mean_a, mean_b = (sum(columns[name]) / 80 for name in "ab")
        self.assertEqual([plot.x for plot in plots], ["c", "b"])
        self.assertIn(f"a = {mean_a:.4g}", plots[0].subtitle)
        for c, y in parse_paths(cloud, plots[0])[0]:
            self.assertClose(y, mean_a + 3 * mean_b + 9 * c, 0.05)

    def test_make_model_chart_draws_probability_of_positive_class(self):
        # 1 of 4 rows is positive at x = 0, and 3 of 4 at x = 1. Two parameters fit both exactly.
        columns = {"x": [0] * 4 + [1] * 4, "y": [0, 0, 0, 1, 0, 1, 1, 1]}
        _, cloud, (plot,) = build_plots(columns, **EXACT)
        (curve,) = parse_paths(cloud, plot)
        self.assertEqual(plot.y, "P(y = 1)")
        self.assertClose([*curve[0], *curve[-1]], [0, 0.25, 1, 0.75], 0.002)

    def test_make_model_chart_has_one_curve_for_each_of_three_classes(self):
        _, _, plots = build_plots(make_columns(lambda a, b, c: "pqr"[int(a) % 3]), features=["a"])
        self.assertEqual([plot.y for plot in plots], ["P(y = p)", "P(y = q)", "P(y = r)"])

    def test_make_model_chart_puts_boundary_where_probability_is_half(self):
        columns = make_columns(lambda a, b, c: int((a - 2) ** 2 + (b - 2) ** 2 < 2))
        for options in (
            {"features": ["a", "b"], "degree": 2},
            {"features": ["a", "b"], "degree": 2, "model": "network"},
            {"features": ["log(a)", "a", "b", "b^2"]},
        ):
            with self.subTest(options):
                model, cloud, (plot,) = build_plots(columns, holdout=0, **options)
                vertices = [v for v in parse_paths(cloud, plot)[1] if 0.2 < min(v) <= max(v) < 3.8]
                self.assertGreater(len(vertices), 10)
                for _, p in model.predict_proba([{"a": a, "b": b} for a, b in vertices]):
                    self.assertClose(p, 0.5, 0.05)

    def test_make_model_chart_holds_labels_and_words_and_skips_missing_values(self):
        columns = make_columns(lambda a, b, c: int(a > b))
        columns["c"] = [None, *[2.0, 4.0] * 39, 3.0]
        columns["kind"] = ["p", "q", "q", "q"] * 20
        columns["text"] = ["good film", "bad film"] * 40
        _, _, (plot,) = build_plots(columns, features=["a", "b", "c", "kind", "words(text)"])
        self.assertIn("'c = 3', 'kind = q', 'text = (empty)'", plot.subtitle)

    def test_make_model_chart_refuses_formula_that_is_undefined_on_grid(self):
        columns = {"a": [2, 3, 5, 9], "b": [1, 1, 4, 6], "y": [0, 1, 0, 1]}
        result = dslr.train(columns, "y", features=["log(a-b)"], holdout=0)
        with self.assertRaisesRegex(dslr.DslrError, "undefined in part of the chart"):
            dslr.make_model_chart(result)

    def test_train_refuses_chart_without_numeric_feature_and_report_omits_it(self):
        self.write(as_csv([("kind", "y"), *zip("ppq" * 10, "mnnnm" * 6)]))
        self.refused(["train", "data.csv", "--target", "y", "--chart", "m.svg"], "numeric feature")
        self.assertNotIn("model.svg", dslr.study(dslr.read_csv("data.csv"), "y").files)

    def test_train_report_and_trace_draw_linear_model(self):
        self.write(as_csv([("x", "y"), *((x, 2 * x + x % 3) for x in range(30))]))
        arguments = "data.csv", "--target", "y", "--model", "linear"
        self.ok("train", *arguments, "--chart", "model.svg")
        self.ok("trace", *arguments, "-o", "trace.svg")
        self.ok("report", *arguments)
        self.assertIn("The fitted curve: y against x", self.read("model.svg"))
        self.assertEqual(self.read("report/model.svg"), self.read("model.svg"))
        self.assertIn("Epoch 1: the cost is down", self.read("trace.svg"))
