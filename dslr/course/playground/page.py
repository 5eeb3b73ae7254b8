"""The demos and the lessons as one self-contained HTML page."""

from __future__ import annotations

from dslr.charts.theme import render_dark_mode_css
from dslr.course.book.lessons import render_lessons
from dslr.course.playground.bias_variance import BiasVarianceDemo
from dslr.course.playground.decision_boundary import DecisionBoundaryDemo
from dslr.course.playground.demo import Demo
from dslr.course.playground.gradient_descent import GradientDescentDemo
from dslr.course.playground.hidden_layer import HiddenLayerDemo
from dslr.course.playground.least_squares import LeastSquaresDemo
from dslr.course.playground.manual_fit import ManualFitDemo
from dslr.course.playground.one_vs_all import OneVsAllDemo
from dslr.course.playground.outlier import OutlierDemo
from dslr.course.playground.samples import DemoData
from dslr.course.playground.scaling import ScalingDemo
from dslr.course.playground.threshold import ThresholdDemo
from dslr.formatting import escape_html
from dslr.report.page import render_document
from dslr.resources import read_resource

COURSE_INTRODUCTION = (
    "From a CSV file to a neural network, with some Python and school algebra. Read each lesson, "
    "move its sliders, and then write its functions yourself."
)
PLAYGROUND_INTRODUCTION = (
    "Move a slider, and watch logistic regression respond. Every number comes from the Python of "
    "the lessons. The address keeps your settings, so you can link to an experiment."
)
# Scripts that change the layout come before those that scroll.
SCRIPTS = ("book/book", "book/glossary", "playground/demos", "book/navigation")


def build_demos(data: DemoData) -> list[Demo]:
    """Return every demo, in lesson order."""
    return [
        OutlierDemo(data.outlier_sample),
        ScalingDemo(data.bivariate),
        ManualFitDemo(data.univariate),
        GradientDescentDemo(data.univariate),
        OneVsAllDemo(),
        DecisionBoundaryDemo(data.bivariate),
        ThresholdDemo(data.threshold_sample),
        HiddenLayerDemo(data.network_samples),
        LeastSquaresDemo(),
        BiasVarianceDemo(),
    ]


def render_course(data: DemoData) -> str:
    """Render the lessons, with each demo inside the first lesson that refers to it."""
    body = render_lessons({demo.name: demo.render() for demo in build_demos(data)})
    return _render_page("Logistic regression from scratch", COURSE_INTRODUCTION, data, body)


def render_playground(data: DemoData) -> str:
    """Render the demos first, and then the lessons that they link to."""
    demos = build_demos(data)
    links = "".join(f'<a href="#bench={demo.name}">{demo.title}</a>' for demo in demos)
    sections = "\n".join(map(Demo.render, demos))
    body = f"<nav>{links}</nav>\n{sections}\n<h2>The course</h2>\n{render_lessons({})}"
    return _render_page("The playground", PLAYGROUND_INTRODUCTION, data, body)


def _render_page(title: str, introduction: str, data: DemoData, body: str) -> str:
    paragraphs = "".join(
        f"<p>{escape_html(text)}</p>" for text in [introduction, *data.description]
    )
    css = read_resource("course/playground/demos.css") + read_resource("course/book/book.css")
    scripts = "\n".join(
        f"<script>{read_resource(f'course/{name}.js')}</script>" for name in SCRIPTS
    )
    html = f"""<noscript><p class="caution">Scripts are off, so the sliders will not update their
figures. Everything else can be read.</p></noscript>
{paragraphs}
{body}
{scripts}"""
    return render_document(title, f"<style>{css}{render_dark_mode_css()}</style>", html)
