"""The demo of lesson 14: choose a line's slope and intercept, and see each row's residual."""

from dslr.charts.panel import Panel
from dslr.course.grader.solutions import compute_mse
from dslr.course.playground.demo import CLASS_STYLES, Control, Demo, Figures, render_layer
from dslr.course.playground.formatting import format_addend, format_number

HOURS, SCORES = [1, 2, 3, 4, 5], [4.0, 3.0, 7.0, 11.0, 10.0]  # the lesson's five students
PANEL = Panel("hours of study", (0, 6), "score", (-3, 25))  # no line on the sliders leaves it


class LeastSquaresDemo(Demo):
    """The line and its residuals, at every slope and intercept on the sliders."""

    name = "line"
    title = "Fit a line"
    lesson_number = 14
    question = "Which line has the smallest mean squared error?"
    suggestion = (
        "Move the intercept until the residuals sum to 0, so that the line passes through the "
        "two means. Then turn it about that point: each 1 more of slope needs 3 less of intercept. "
        "No line has an MSE below 2."
    )
    controls = (
        Control("slope", "Slope w", [i / 2 for i in range(7)], 1),
        Control("intercept", "Intercept b", [i / 2 for i in range(-4, 15)], 2),
    )

    def draw_figures(self) -> Figures:
        svg = PANEL.render(
            "A line over five rows",
            render_layer(self.controls, self.draw_line),
            PANEL.draw_markers(zip(HOURS, SCORES), CLASS_STYLES[0]),
        )
        yield svg, "Five invented students. Each thin line is a residual: score minus prediction."

    def draw_line(self, w: float, b: float) -> str:
        residuals = ([(x, y), (x, b + w * x)] for x, y in zip(HOURS, SCORES))
        line = PANEL.draw_lines([(0, b), (6, b + w * 6)], class_="curve")
        return line + PANEL.draw_lines(*residuals, class_="thin-line")

    def format_formula(self, w: float, b: float) -> str:
        residuals = [y - b - w * x for x, y in zip(HOURS, SCORES)]
        return (
            f"<p>prediction = b + w·x = {format_number(b, 2)}{format_addend(w)}·x</p>"
            f"<p>residuals {', '.join(format_number(r, 1) for r in residuals)}; "
            f"their sum is {format_number(sum(residuals), 1)}</p>"
        )

    def format_readout(self, w: float, b: float) -> str:
        mse = compute_mse(SCORES, [b + w * x for x in HOURS])
        return f"<p>MSE {format_number(mse, 2)}</p>"
