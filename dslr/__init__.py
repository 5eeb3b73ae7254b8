"""Data analysis and logistic regression from scratch, in plain Python.

Data flows one way, and each package imports only from those above it:

    maths            vectors, matrices, statistics, distributions, sigmoid and softmax
    learn            losses, costs and optimizers: logistic regression on plain lists
    metrics          each metric, with its interval and its baseline
    data             from a CSV file to a Table
    preprocessing    from a Table to the design matrix
    models           the three estimators, and their serialization
    model_selection  splits and cross-validation
    inference        the regression table, and its tests
    analysis         one module for each command, with its result class
    charts           one module for each SVG chart
    report           the HTML report
    course           the one-file program, the workbook and the playground
    cli              the commands: the only package that prints or exits

To learn how it works, start with docs/lessons/README.md, in this package's directory. To use it
from Python, see docs/python-api.md.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # for an editor, which does not run the lazy import below
    from dslr.analysis.compare import compare
    from dslr.analysis.describe import describe, describe_by
    from dslr.analysis.evaluate import evaluate
    from dslr.analysis.explain import explain
    from dslr.analysis.explore import Exploration
    from dslr.analysis.predict import predictions
    from dslr.analysis.trace import trace
    from dslr.analysis.train import train
    from dslr.charts.diagnostics import diagnostics_chart
    from dslr.charts.fitted_model import make_model_chart, make_trace_chart
    from dslr.charts.histogram import histogram_chart
    from dslr.charts.loss_curves import training_chart
    from dslr.charts.pairplot import pairplot_chart
    from dslr.charts.scatter import scatter_chart
    from dslr.charts.validation_curves import comparison_chart
    from dslr.data.pairs import build_pairs
    from dslr.data.reader import read_csv
    from dslr.data.samples import sample
    from dslr.data.table import Table
    from dslr.errors import DslrError, DslrWarning
    from dslr.inference.coefficients import coefficients
    from dslr.models.linear import LinearRegression
    from dslr.models.logistic import LogisticRegression
    from dslr.models.network import NeuralNetwork
    from dslr.models.serialization import load_model, save_model
    from dslr.models.unscaling import coefficients_of
    from dslr.report.study import study

__version__ = "3.0.0"

# The module of each public name. It is imported on first use, to keep start-up short.
_MODULE_BY_NAME = {
    "DslrError": "errors",
    "DslrWarning": "errors",
    "Table": "data.table",
    "read_csv": "data.reader",
    "describe": "analysis.describe",
    "describe_by": "analysis.describe",
    "build_pairs": "data.pairs",
    "sample": "data.samples",
    "LogisticRegression": "models.logistic",
    "LinearRegression": "models.linear",
    "NeuralNetwork": "models.network",
    "train": "analysis.train",
    "compare": "analysis.compare",
    "coefficients": "inference.coefficients",
    "coefficients_of": "models.unscaling",
    "predictions": "analysis.predict",
    "evaluate": "analysis.evaluate",
    "explain": "analysis.explain",
    "trace": "analysis.trace",
    "load_model": "models.serialization",
    "save_model": "models.serialization",
    "Exploration": "analysis.explore",
    "histogram_chart": "charts.histogram",
    "scatter_chart": "charts.scatter",
    "pairplot_chart": "charts.pairplot",
    "training_chart": "charts.loss_curves",
    "make_model_chart": "charts.fitted_model",
    "make_trace_chart": "charts.fitted_model",
    "comparison_chart": "charts.validation_curves",
    "diagnostics_chart": "charts.diagnostics",
    "study": "report.study",
}
__all__ = list(_MODULE_BY_NAME)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module 'dslr' has no attribute {name!r}")
    return getattr(import_module(f"dslr.{_MODULE_BY_NAME[name]}"), name)


def __dir__() -> list[str]:
    return __all__
