import json
import re
import unittest
from html.parser import HTMLParser
from math import exp, log
from random import Random

from dslr.charts.panel import Panel
from dslr.course.playground.bias_variance import decompose_error
from dslr.course.playground.demo import Control, render_layer
from dslr.course.playground.least_squares import LeastSquaresDemo
from dslr.course.playground.manual_fit import ManualFitDemo
from dslr.course.playground.one_vs_all import OneVsAllDemo
from dslr.course.playground.outlier import OutlierDemo
from dslr.course.playground.page import build_demos
from dslr.course.playground.samples import sample_demo_data
from dslr.course.playground.scaling import ScalingDemo
from dslr.data.table import Table


def build_data(xs, labels, **other_features):
    table = Table.from_columns({"x": xs, **other_features, "sick": labels})
    return sample_demo_data(table, "sick", (), None)


def strip_tags(html):
    return re.sub("<[^>]*>", "", html)


def parse_frames(html):
    """Return the frames of every layer in `html`."""
    frames = []

    class Parser(HTMLParser):
        def handle_starttag(self, tag, attributes):
            if layer := dict(attributes).get("data-layer"):
                frames.extend(json.loads(layer)["frames"])

    Parser().feed(html)
    return frames


class LayerTests(unittest.TestCase):
    controls = (Control("a", "A", "xy", "y"), Control("b", "B", [1, 2, 3], 2))

    def test_render_layer_stores_frames_in_row_major_order(self):
        html = render_layer(self.controls, "{}{}".format)
        self.assertEqual(parse_frames(html), ["x1", "x2", "x3", "y1", "y2", "y3"])
        self.assertEqual(strip_tags(html), "y2")

    def test_render_layer_cumulative_includes_earlier_frames(self):
        html = render_layer(self.controls, "{}{}".format, cumulative=True)
        self.assertEqual(strip_tags(html), "y1y2")

    def test_render_layer_round_trips_quotes_and_entities(self):
        frame = '<p class="a">it\'s &lt;b&gt; &amp; \\ θ</p>'
        self.assertEqual(parse_frames(render_layer(self.controls, lambda *_: frame)), [frame] * 6)

    def test_panel_dot_outside_axes_is_arrowhead(self):
        panel = Panel("x", (0, 1), "y", (0, 1))
        self.assertIn("<circle", panel.draw_point(1, 0))
        self.assertIn("translate(290 145)rotate(0)", panel.draw_point(3, 0.5))
        self.assertIn("translate(145 0)rotate(-90)", panel.draw_point(0.5, 3))


class DemoTests(unittest.TestCase):
    def test_manual_fit_sliders_reach_minimum_cost(self):
        for weight in (-30, 1, 12):
            with self.subTest(weight=weight):
                random = Random(0)
                xs = [random.gauss(0, 1) for _ in range(40)]
                labels = ["ab"[random.random() < 1 / (1 + exp(-weight * (x - 0.7)))] for x in xs]
                demo = ManualFitDemo(build_data(xs, labels).univariate)
                costs = [point.cost for point in demo.points.values()]
                self.assertLess(min(costs), demo.min_cost + 0.001)
                self.assertAlmostEqual(demo.points[0, 0].cost, log(2))

    def test_outlier_changes_mean_but_not_median(self):
        demo = OutlierDemo(build_data([1, 2, 3, 4, 5], list("aabab")).univariate)
        # (1 + 2 + 3 + 4 + 5) / 5 = 3, and (1 + 2 + 3 + 4 + 25) / 5 = 7
        self.assertIn("mean 3, median 3", strip_tags(demo.format_readout(5)))
        self.assertIn(
            "mean 7, median 3The mean is above 4 of the 5", strip_tags(demo.format_readout(25))
        )

    def test_scaling_cancels_unit_factor(self):
        demo = ScalingDemo(build_data([1, 1, 5, 5], list("aabb"), z=[0, 2, 0, 2]).bivariate)
        # Each x is 2 from its mean, which times 10 is 20. Each z is 1 from its mean.
        self.assertIn("20 and 1x varies more", strip_tags(demo.format_readout("none", 10)))
        self.assertIn("1 and 1They are similar", strip_tags(demo.format_readout("standard", 10)))

    def test_one_vs_all_readout_counts_correct_predictions(self):
        demo = OneVsAllDemo()
        correct_count = 0
        for (_, size, sweetness), y in zip(demo.X.rows, demo.y):
            logits = [b + w1 * size + w2 * sweetness for b, w1, w2 in demo.thetas[100]]
            correct_count += logits.index(max(logits)) == y
        readout = strip_tags(demo.format_readout("lime", 100))
        self.assertIn(f"correct on {correct_count} of 80 rowsOf all 80 rows", readout)

    def test_least_squares_readout_gives_mse(self):
        demo = LeastSquaresDemo()
        # The residuals of 2 + x are 1, -1, 2, 5, 3, and (1 + 1 + 4 + 25 + 9) / 5 = 8.
        self.assertEqual(strip_tags(demo.format_readout(1, 2)), "MSE 8.00")
        # Those of 1 + 2x are 1, -2, 0, 2, -1, and (1 + 4 + 0 + 4 + 1) / 5 = 2.
        self.assertEqual(strip_tags(demo.format_readout(2, 1)), "MSE 2.00")
        self.assertIn("their sum is 0.0", strip_tags(demo.format_formula(2, 1)))

    def test_decompose_error_matches_theory(self):
        # A constant fit is near 0, so its squared bias is the mean of sin(3x)², 1/2 - sin(6)/12.
        self.assertAlmostEqual(decompose_error(0, 100)[0], 0.523, delta=0.03)
        # The variance of least squares is about noise · parameters / rows = 0.16 · 6 / 30.
        squared_bias, variance, _ = decompose_error(5, 30)
        self.assertAlmostEqual(variance, 0.032, delta=0.01)
        self.assertLess(squared_bias, 0.01)

    def test_build_demos_adapts_text_to_binary_target_and_negative_values(self):
        data = build_data([-1, -2, -3, -4, -5, -6], list("001011"), z=[3, 1, 4, 1, 5, 9])
        demos = {demo.name: demo for demo in build_demos(data)}
        self.assertIn("tell sick = 1 from sick = 0", demos["hand"].question)
        self.assertNotIn("ring", demos["layer"].suggestion + demos["layer"].caption)
        names = [control.name for demo in demos.values() for control in demo.controls]
        self.assertEqual(len(names), len(set(names)))
        for name, demo in demos.items():
            with self.subTest(name):
                frames = parse_frames(demo.render())
                self.assertTrue(frames)
                self.assertIsNone(re.search("[+−] (<b>)?[−-]", "".join(frames)))
