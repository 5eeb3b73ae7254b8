"""Each verdict of a demo is checked against the numbers that the page shows with it."""

import re
import unittest
from itertools import groupby, product
from math import exp, log
from random import Random

from dslr.course.playground.decision_boundary import DEGREE, PENALTY, DecisionBoundaryDemo
from dslr.course.playground.gradient_descent import GradientDescentDemo, describe_convergence
from dslr.course.playground.manual_fit import ManualFitDemo
from dslr.course.playground.samples import generate_demo_data
from tests.course.test_demos import build_data, strip_tags
from tests.support import slow


def generate_data(seed, weight, intercept, unit=1):
    """200 rows with the logit `intercept` + `weight` · x / `unit`, and one feature of noise."""
    random = Random(seed)
    xs, noise = ([random.gauss(0, 1) for _ in range(200)] for _ in range(2))
    labels = ["ab"[random.random() < 1 / (1 + exp(-intercept - weight * x))] for x in xs]
    return build_data([unit * x for x in xs], labels, z=noise)


def parse_numbers(html):
    return list(
        map(float, re.findall(r"\d+(?:\.\d+)?(?:e[+-]\d+)?", strip_tags(html).replace("−", "-")))
    )


class GradientDescentTests(unittest.TestCase):
    def test_describe_convergence_classifies_cost_history(self):
        for expected, costs in [
            ("converges", [0.7, 0.9, 0.4, 0.301, 0.302, 0.301]),
            ("has not converged yet", [0.7, 0.69, 0.68, 0.67]),
            ("has not converged yet", [0.7, 0.69, 0.691, 0.68]),  # a rise of 0.001 is noise
            ("has not converged: one epoch adds 0.300", [0.7, 0.4, 0.7, 0.3]),
            ("has not converged: one epoch adds 62.500", [0.7, 0.5, 63, 0.58]),
            ("diverges: it began at 0.700", [0.7, 0.5, 63, 0.8]),
        ]:
            with self.subTest(costs=costs):
                self.assertEqual(strip_tags(describe_convergence(costs, min_cost=0.3)), expected)

    def test_format_convergence_agrees_with_readouts_of_every_run(self):
        samples = [
            generate_demo_data().univariate,
            generate_data(0, weight=0, intercept=0).univariate,
            generate_data(1, weight=1, intercept=-3, unit=1000).univariate,
            generate_data(2, weight=4, intercept=1, unit=0.001).univariate,
        ]
        for index, demo in enumerate(map(GradientDescentDemo, samples)):
            for setting in demo.runs:
                with self.subTest(sample=index, setting=setting):
                    readouts = [parse_numbers(demo.format_readout(*setting, i)) for i in range(31)]
                    costs, (minimum, *_) = zip(*readouts)
                    verdict = demo.format_convergence(*setting)
                    self.assertEqual(parse_numbers(verdict)[0], costs[-1])
                    if "diverges" in verdict:
                        self.assertGreater(costs[-1], costs[0])
                    elif "converges" in verdict:
                        self.assertLess(costs[-1], minimum + 0.0061)  # 0.005, and rounding
                    else:
                        self.assertLess(costs[-1], costs[0] + 0.0061)
                        self.assertGreater(max(costs[-3:]), minimum + 0.0039)
            with self.subTest(sample=index, rate="highest"):
                rate = demo.controls[2].values[-1]
                self.assertGreater(demo.get_costs("on", "batch", rate)[-1], 10 * log(2))

    def test_gradient_descent_demo_reproduces_lesson_6(self):
        demo = GradientDescentDemo(generate_demo_data().univariate)
        # The gradient at 0 is (0, -4/6), so a learning rate of 0.1 gives w = 0.0667.
        formula = strip_tags(demo.format_formula("off", "batch", 0.1, 1))
        self.assertIn("b = 0.000, w = 0.067, cost J = 0.659", formula)
        (_, caption), *_ = demo.draw_figures()
        self.assertIn("0.423, at b = -4.334 and w = 1.055", caption)
        self.assertIn("converges", demo.format_convergence("on", "batch", 3.0))
        self.assertNotIn("off the plot", demo.format_readout("off", "batch", 100.0, 0))
        self.assertIn("off the plot", demo.format_readout("off", "batch", 100.0, 1))


class ManualFitTests(unittest.TestCase):
    def test_manual_fit_demo_reproduces_lesson_5(self):
        demo = ManualFitDemo(generate_demo_data().univariate)
        likelihoods = {(0, 0): 0.016, (0.5, -2): 0.057, (1, -4): 0.079, (2, -8): 0.051}
        for setting, expected in likelihoods.items():
            with self.subTest(setting=setting):  # the cost is -ln(likelihood) / 6
                self.assertAlmostEqual(exp(-6 * demo.points[setting].cost), expected, 3)
        self.assertEqual(parse_numbers(demo.format_readout(1.055, -4.334)), [0.423, 0.423])


class DecisionBoundaryTests(unittest.TestCase):
    def check_every_frame(self, demo):
        for setting in product(DEGREE.values, PENALTY.values):
            with self.subTest(setting=setting):
                readout = demo.format_readout(*setting, "training")
                training, holdout, accuracy, baseline, *reference = parse_numbers(readout)
                if reference:
                    degree, l2, expected = reference
                    best = parse_numbers(demo.format_readout(degree, l2, "training"))
                    self.assertAlmostEqual(best[1], expected, 2)
                    self.assertGreater(holdout, expected)
                    if training != best[0]:
                        self.assertIn("overfits" if training < best[0] else "underfits", readout)
                else:
                    self.assertEqual("no more accurate" in readout, accuracy <= baseline)

    def test_describe_fit_approves_a_penalty_between_overfitting_and_underfitting(self):
        demo = DecisionBoundaryDemo(generate_demo_data().bivariate)
        self.check_every_frame(demo)
        self.assertIn("underfits", demo.describe_fit(1, 0.001))  # the true boundary is a parabola
        self.assertIn("No other penalty", demo.describe_fit(2, 0.001))
        for degree in (4, 5, 6, 7):
            with self.subTest(degree=degree):
                verdicts = [demo.describe_fit(degree, l2).split()[1] for l2 in PENALTY.values]
                distinct = [verdict for verdict, _ in groupby(verdicts)]
                self.assertEqual(distinct, ["overfits:", "other", "underfits:"])

    @slow
    def test_describe_fit_never_approves_majority_class_predictor(self):
        for seed, weight in enumerate((0, 0.5, 2)):
            with self.subTest(seed=seed):
                sample = generate_data(seed, weight, intercept=-2.5).bivariate
                demo = DecisionBoundaryDemo(sample)
                self.check_every_frame(demo)
                *_, y = sample.get_columns("holdout")
                self.assertAlmostEqual(demo.baseline, 100 * y.count(0) / len(y))
                self.assertNotIn("No other penalty", demo.describe_fit(1, 100.0))
