"""The demo of lesson 15: polynomials of one degree, fitted to many noisy training sets."""

from functools import cache
from math import sin
from random import Random

from dslr.charts.panel import Panel
from dslr.course.grader.solutions import compute_mse
from dslr.course.playground.demo import Control, Demo, Figures, render_layer
from dslr.course.playground.formatting import format_number
from dslr.maths.cholesky import Cholesky
from dslr.maths.matrix import Matrix
from dslr.maths.stats import mean, variance
from dslr.maths.vectors import Vector

NOISE_STD = 0.4
GRID = [i / 15 - 1 for i in range(31)]
TRUE_VALUES = [sin(3 * x) for x in GRID]
PANEL = Panel("x", (-1, 1), "y", (-3, 3))


@cache
def fit_polynomials(degree: int, row_count: int) -> list[Vector]:
    """The predictions on GRID of 20 least-squares fits, whose training sets differ in noise."""
    random = Random(0)
    xs = [2 * i / (row_count - 1) - 1 for i in range(row_count)]
    X, X_grid = (Matrix([[x**k for x in each] for k in range(degree + 1)]) for each in (xs, GRID))
    normal_equation = Cholesky(X.compute_gram_matrix([1] * row_count))
    targets = ([random.gauss(sin(3 * x), NOISE_STD) for x in xs] for _ in range(20))
    return [
        X_grid.multiply_vector(normal_equation.solve(X.multiply_transposed(y))) for y in targets
    ]


def decompose_error(degree: int, row_count: int) -> Vector:
    """The squared bias, the variance and the noise, each as a mean over GRID."""
    predictions = list(zip(*fit_polynomials(degree, row_count)))  # one tuple for each x
    squared_bias = compute_mse(TRUE_VALUES, list(map(mean, predictions)))
    return [squared_bias, mean(list(map(variance, predictions))), NOISE_STD**2]


class BiasVarianceDemo(Demo):
    """The fits and their error, at every degree and training-set size on the sliders."""

    name = "variance"
    title = "Trade bias for variance"
    lesson_number = 15
    question = "How much would the model change, if its training rows were drawn again?"
    suggestion = (
        "At degree 1 the fits agree, and all miss the true curve: high bias. At degree 8 they "
        "follow it on average, but disagree: high variance. Now add rows, at each of those two "
        "degrees. The variance falls, but a straight line keeps its bias."
    )
    controls = (
        Control("polynomial", "Degree", range(9), 1),
        Control("size", "Training rows", [10, 30, 100], 10),
    )

    def draw_figures(self) -> Figures:
        svg = PANEL.render(
            "Twenty fitted polynomials, and the true curve",
            render_layer(self.controls, self.draw_fits, class_="thin-line"),
            PANEL.draw_lines(zip(GRID, TRUE_VALUES), class_="curve"),
        )
        yield svg, "The thick curve is the truth. Each thin one is fitted to its own invented rows."

    def draw_fits(self, degree: int, row_count: int) -> str:
        return PANEL.draw_lines(*(zip(GRID, fit) for fit in fit_polynomials(degree, row_count)))

    def format_formula(self, degree: int, row_count: int) -> str:
        terms = " + ".join(map(format_number, decompose_error(degree, row_count)))
        return f"<p>expected test MSE = bias² + variance + noise = {terms}</p>"

    def format_readout(self, degree: int, row_count: int) -> str:
        terms = decompose_error(degree, row_count)
        return f"<p>expected test MSE {format_number(sum(terms))}</p>"
