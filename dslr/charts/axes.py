"""Grid lines, tick labels and axis titles. The origin is the top left of the plot area."""

from __future__ import annotations

from dslr.charts.scales import Scale, compute_ticks, format_ticks
from dslr.charts.svg import draw_text, estimate_max_width, format_pixel, render_element, wrap_text
from dslr.charts.theme import GRID_COLOR, MUTED

# The space for tick labels and axis titles, in pixels
LEFT_MARGIN = 84
BOTTOM_MARGIN = 52


def draw_axes(x: Scale, y: Scale) -> str:
    return draw_y_axis(y, x.length) + draw_x_axis(x, y.length)


def draw_x_axis(scale: Scale, height: float) -> str:
    """The x axis below a plot area of `height` pixels."""
    ticks, title = fit_ticks(scale, 13, is_horizontal=True)
    bottom = format_pixel(height)
    grid = "".join(f"M{format_pixel(x)} 0v{bottom}" for x in ticks)
    labels = [draw_text(x, height + 19, label, 13) for x, label in ticks.items()]
    return (
        render_element("path", d=grid, stroke=GRID_COLOR)
        + render_element("path", d=f"M0 {bottom}h{format_pixel(scale.length)}", stroke=MUTED)
        + render_element("g", *labels, fill=MUTED, text_anchor="middle")
        + draw_text(scale.length / 2, height + 42, title, 14, "middle", scale.length)
    )


def draw_y_axis(scale: Scale, width: float, suffix: str = "") -> str:
    """The y axis beside a plot area of `width` pixels. `suffix` follows each tick label."""
    ticks, title = fit_ticks(scale, 13, is_horizontal=False)
    ticks = {scale.length - y: label + suffix for y, label in ticks.items()}
    grid = "".join(f"M0 {format_pixel(y)}h{format_pixel(width)}" for y in ticks)
    labels = [draw_text(-7, y + 4.5, label, 13) for y, label in ticks.items()]
    left = -14.0 - min(54, estimate_max_width(ticks.values(), 13))
    return (
        render_element("path", d=grid, stroke=GRID_COLOR)
        + render_element("g", *labels, fill=MUTED, text_anchor="end")
        + draw_text(
            -scale.length / 2, left, title, 14, "middle", scale.length, transform="rotate(-90)"
        )
    )


def fit_ticks(scale: Scale, font_size: int, is_horizontal: bool) -> tuple[dict[float, str], str]:
    """As many tick labels as fit, by pixel position, and the axis title with any offset.

    One label does not show the scale, so if no step fits, the two outermost ticks are kept.
    """
    if scale.labels:
        return _fit_given_labels(scale, font_size), scale.title

    def list_ticks(max_steps: int) -> list[float]:
        ticks = compute_ticks(scale.low, scale.high, max_steps)
        return [tick for tick in ticks if not scale.is_integer or tick % 1 == 0]

    for max_steps in range(max(5, int(scale.length / (70 if is_horizontal else 45))), 0, -1):
        values = list_ticks(max_steps)
        labels, _ = format_ticks(values)
        min_spacing = estimate_max_width(labels, font_size) + 6 if is_horizontal else font_size
        if len(values) > 1 and scale.to_pixel(values[1]) - scale.to_pixel(values[0]) >= min_spacing:
            break
    else:
        values = list_ticks(8)
        del values[1:-1]
    labels, offset = format_ticks(values)
    title = f"{scale.title} (counted from {offset})" if offset else scale.title
    return dict(zip(map(scale.to_pixel, values), labels)), title


def _fit_given_labels(scale: Scale, font_size: int) -> dict[float, str]:
    """Truncate each of `scale.labels` to its share of the axis, and skip one that would overlap."""
    width = max(44, 0.7 * scale.length / len(scale.labels))
    ticks: dict[float, str] = {}
    for value, label in scale.labels.items():
        x = scale.to_pixel(value)
        if all(x - other > width for other in ticks):
            ticks[x] = wrap_text(label, font_size, width, 1)[0]
    return ticks
