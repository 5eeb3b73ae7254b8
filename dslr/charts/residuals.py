"""The residual plot of a regression."""

from __future__ import annotations

from dslr.analysis.train import Training
from dslr.charts.chart import Chart
from dslr.charts.points import PointCloud
from dslr.charts.scatter import Plot, make_scatter_chart
from dslr.formatting import format_number
from dslr.maths.grouped_series import GroupedSeries
from dslr.maths.vectors import subtract, take


def make_residual_chart(result: Training) -> Chart:
    """The residuals against the predictions, on the rows of the primary evaluation."""
    name, (rows, (predicted,), score) = result.primary_result
    residuals = result.remove_noise(subtract(take(result.dataset.y, rows), predicted))
    indices = range(len(rows))
    x = GroupedSeries("predicted", predicted, [indices])
    y = GroupedSeries("residual (actual - predicted)", residuals, [indices])
    cloud = PointCloud([x, y], {"": indices}, result.dataset.table.take_rows(rows).describe_rows)
    rmse = format_number(score.rms or 0.0) if any(residuals) else "0, but for rounding"
    title = f"The RMSE is {rmse}"
    return make_scatter_chart(cloud, [Plot(x.name, y.name, title, f"On the {name.lower()} rows.")])
