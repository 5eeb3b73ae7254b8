"""SVG elements as strings. All user text passes through `escape_html`."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import groupby

from dslr.charts.theme import Style
from dslr.formatting import escape_html

LINE_HEIGHT = 1.25  # in em
BOLD_WIDTH_RATIO = 1.08  # of bold text to regular text

Point = tuple[float, float]


def format_pixel(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def render_element(name: str, *children: str, **attributes: object) -> str:
    """An element. In attribute names, _ stands for - and __ for :, and None leaves one out.

    >>> render_element("rect", x=1.25, stroke_width=2, class_="c0", fill=None)
    '<rect x="1.2" stroke-width="2" class="c0"/>'
    """
    rendered = "".join(
        f' {key.rstrip("_").replace("__", ":").replace("_", "-")}="{_format_attribute(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{rendered}>{''.join(children)}</{name}>" if children else f"<{name}{rendered}/>"


def _format_attribute(value: object) -> str:
    return format_pixel(value) if isinstance(value, float) else escape_html(str(value))


def translate(x: float, y: float, *children: str, **attributes: object) -> str:
    return render_element(
        "g", *children, transform=f"translate({format_pixel(x)} {format_pixel(y)})", **attributes
    )


def format_polyline(points: Iterable[Point]) -> str:
    return "M" + " ".join(
        point for point, _ in groupby(f"{format_pixel(x)} {format_pixel(y)}" for x, y in points)
    )


def draw_markers(
    style: Style, size: float, points: Iterable[tuple[int, int]], **attributes: object
) -> str:
    """A marker at each of `points`, as one path of relative moves."""
    stroke, (dx, dy), cap, width = style.marker
    x0 = y0 = 0
    d = ""
    for x, y in points:
        d += f"m{x - x0} {y - y0}{stroke}"
        x0 = x + dx
        y0 = y + dy
    return render_element(
        "path",
        d=d.replace(" -", "-"),
        stroke=style.color,
        stroke_width=size * width,
        stroke_linecap=cap,
        **attributes,
    )


def draw_text(
    x: float,
    y: float,
    content: str,
    size: int,
    anchor: str | None = None,
    max_width: float = 10_000,
    max_lines: int = 1,
    **attributes: object,
) -> str:
    """Text with its first baseline at `y`, wrapped to `max_width`, with a tooltip if truncated."""
    lines = wrap_text(content, size, max_width, max_lines)
    tooltip = render_element("title", escape_html(content)) if lines[-1].endswith("…") else ""
    body = escape_html(lines[0]) + "".join(
        " " + render_element("tspan", escape_html(line), x=x, dy=LINE_HEIGHT * size)
        for line in lines[1:]
    )
    return render_element(
        "text", body, tooltip, x=x, y=y, font_size=size, text_anchor=anchor, **attributes
    )


def estimate_text_width(content: str, size: float) -> float:
    """An upper estimate of the width of `content` in pixels, since the font is not known."""
    return size * sum(map(_estimate_em_width, content))


def estimate_max_width(labels: Iterable[str], size: float) -> float:
    return max((estimate_text_width(label, size) for label in labels), default=0)


def measure_text_height(content: str, size: float, max_width: float, max_lines: int) -> float:
    return LINE_HEIGHT * size * len(wrap_text(content, size, max_width, max_lines))


@cache
def _estimate_em_width(character: str) -> float:
    if character in " iljtfrI.,:;'|!()[]-":
        return 0.34
    if character in "mwMW@%…":
        return 0.95
    if character.isascii():
        return 0.73 if character.isupper() or character in "&<>=+" else 0.57
    return 1.05 if unicodedata.east_asian_width(character) in "WF" else 0.7


def wrap_text(content: str, size: float, max_width: float, max_lines: int) -> list[str]:
    """Wrap `content`, between words if possible, and truncate it with … after `max_lines`.

    >>> wrap_text("Defense Against the Dark Arts", size=10, max_width=80, max_lines=2)
    ['Defense Against', 'the Dark Arts']
    """
    lines: list[str] = []
    while estimate_text_width(content, size) > max_width and len(content) > 1:
        is_last = len(lines) == max_lines - 1
        width = estimate_text_width("…", size) if is_last else 0.0
        length = 0
        while (
            width := width + size * _estimate_em_width(content[length])
        ) <= max_width and length < len(content) - 1:
            length += 1
        if is_last:
            return [*lines, content[:length].rstrip() + "…"]
        word_end = max(content.rfind(" ", 0, length + 1), content.rfind("_", 0, length))
        cut = word_end + 1 if word_end >= 0 else max(length, 1)
        lines.append(content[:cut].rstrip())
        content = content[cut:]
    return [*lines, content]
