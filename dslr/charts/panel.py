"""A small plot for an HTML page, which can scale it and replace its layers."""

from __future__ import annotations

from collections.abc import Iterable
from math import atan2, degrees

from dslr.charts.axes import BOTTOM_MARGIN, draw_axes, draw_x_axis
from dslr.charts.scales import Range, Scale
from dslr.charts.svg import Point, draw_markers, render_element, translate
from dslr.charts.theme import FONT, FOREGROUND, Style

PANEL_SIZE = 290
LEFT = 64
TOP = 8
RIGHT = 14

Points = Iterable[Point]


class Panel:
    """Methods take data coordinates. A point beyond an axis is clamped to its end."""

    def __init__(self, x_title: str, x_range: Range, y_title: str, y_range: Range) -> None:
        self.x = Scale(*x_range, PANEL_SIZE, x_title, x_title in ("epoch", "degree"))
        self.y = Scale(*y_range, PANEL_SIZE, y_title)

    def render(self, description: str, *children: str) -> str:
        return self.render_frame(description, self.draw_axes(), *children)

    def render_frame(self, description: str, *children: str) -> str:
        """The SVG element without axes, for a plot that draws its own."""
        size = f"0 0 {LEFT + PANEL_SIZE + RIGHT} {TOP + PANEL_SIZE + BOTTOM_MARGIN}"
        return render_element(
            "svg",
            translate(LEFT, TOP, *children),
            aria_label=description,
            viewBox=size,
            font_family=FONT,
            fill=FOREGROUND,
            role="img",
        )

    def draw_axes(self, has_y_axis: bool = True) -> str:
        return draw_axes(self.x, self.y) if has_y_axis else draw_x_axis(self.x, PANEL_SIZE)

    def to_pixels(self, x: float, y: float) -> tuple[int, int]:
        position = self.x.to_pixel(x), self.y.to_y_pixel(y)
        left, top = (round(min(max(0, pixel), PANEL_SIZE)) for pixel in position)
        return left, top

    def draw_lines(self, *lines: Points, **attributes: object) -> str:
        d = "".join(
            "M" + " ".join("{} {}".format(*self.to_pixels(*point)) for point in line)
            for line in lines
        )
        return render_element("path", d=d, **attributes)

    def draw_markers(self, points: Points, style: Style, size: float = 8) -> str:
        return draw_markers(style, size, [self.to_pixels(*point) for point in points], fill="none")

    def contains(self, x: float, y: float) -> bool:
        return self.x.low <= x <= self.x.high and self.y.low <= y <= self.y.high

    def draw_point(self, x: float, y: float, **attributes: object) -> str:
        """A circle, or an arrowhead at the edge if (`x`, `y`) is beyond the axes."""
        left, top = self.to_pixels(x, y)
        if self.contains(x, y):
            return render_element("circle", cx=left, cy=top, r=6, **attributes)
        angle = degrees(atan2(self.y.to_y_pixel(y) - top, self.x.to_pixel(x) - left))
        transform = f"translate({left} {top})rotate({angle:.0f})"
        return render_element("path", d="M6 0l-20 10v-20z", transform=transform, **attributes)
