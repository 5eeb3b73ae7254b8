"""The diagnostic plots of a regression: residuals against fitted values, Q-Q, and leverage."""

from math import isnan, nan

from dslr.charts.chart import Chart
from dslr.charts.points import PointCloud
from dslr.charts.scatter import Plot, make_scatter_chart
from dslr.errors import DslrError
from dslr.inference.coefficients import RegressionResult
from dslr.maths.distributions import compute_normal_quantile
from dslr.maths.grouped_series import GroupedSeries
from dslr.maths.vectors import Vector


def diagnostics_chart(result: RegressionResult) -> Chart:
    """The three plots for `result`, which must come from `coefficients(..., diagnostics=True)`."""
    dataset, diagnostics = result.task, result.diagnostics
    if not diagnostics:
        raise DslrError("diagnostics_chart needs a result of coefficients(..., diagnostics=True)")
    studentized = diagnostics.studentized_residuals
    if all(map(isnan, studentized)):
        raise DslrError(
            f"{dataset.table.name}: there are no studentized residuals to draw, because the fit "
            "is exact once any row is deleted. Leave out --chart"
        )
    influential = diagnostics.find_influential()
    # An axis clips no value of a small class, so these rows are drawn where they belong.
    classes: dict[str, list[int]] = {"other rows": [], "most influential": []}
    for i, line in enumerate(diagnostics.lines):
        classes["most influential" if line in influential else "other rows"].append(i)
    series = [
        GroupedSeries(name, values, classes.values())
        for name, values in {
            "fitted value": diagnostics.fitted,
            "residual": diagnostics.residuals,
            "normal quantile": compute_normal_scores(studentized),
            "studentized residual": studentized,
            "leverage": diagnostics.leverage,
        }.items()
    ]
    if "r_squared" in result.fit:
        fitted_note = (
            "A curve suggests a missing term, and a funnel a variance that is not constant."
        )
        normal_note = "Normally distributed errors follow the line."
    else:
        fitted_note = "The fitted value is a probability, so each class lies on a line of its own."
        normal_note = "A logistic model does not assume normal residuals: look only for outliers."
    plots = [
        Plot(
            "fitted value", "residual", "Residuals against fitted values", fitted_note, line=(0, 0)
        ),
        Plot(
            "normal quantile", "studentized residual", "Normal Q-Q plot", normal_note, line=(0, 1)
        ),
        Plot(
            "leverage",
            "studentized residual",
            "Residuals against leverage",
            "A row's influence grows with its leverage and with the size of its residual.",
            line=(0, 0),
        ),
    ]
    cloud = PointCloud(series, classes, dataset.table.take_rows(dataset.rows).describe_rows)
    return make_scatter_chart(cloud, plots)


def compute_normal_scores(values: Vector) -> Vector:
    """For the value of rank r among n `values`, the normal quantile at (r - ½) / n. NaN stays."""
    order = sorted((i for i, x in enumerate(values) if not isnan(x)), key=values.__getitem__)
    scores = [nan] * len(values)
    for rank, i in enumerate(order, 1):
        scores[i] = compute_normal_quantile((rank - 0.5) / len(order))
    return scores
