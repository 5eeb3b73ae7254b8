"""The frame of a chart: titles, a legend and buttons around one or more views.

Python draws every view twice, for a wide screen and for a phone, and all but the first start
hidden. So the file is complete without scripts, and chart.js only shows, hides and moves.
"""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

from dslr.charts.axes import BOTTOM_MARGIN, LEFT_MARGIN
from dslr.charts.svg import (
    BOLD_WIDTH_RATIO,
    draw_markers,
    draw_text,
    estimate_text_width,
    measure_text_height,
    render_element,
    translate,
    wrap_text,
)
from dslr.charts.theme import (
    BACKGROUND,
    DARK,
    FONT,
    FOREGROUND,
    GRID_COLOR,
    MUTED,
    PANEL_COLOR,
    Style,
    assign_styles,
    render_dark_mode_css,
)
from dslr.errors import format_count
from dslr.files import require_extension, write_files
from dslr.formatting import escape_html
from dslr.resources import read_resource

MARGIN = 16

# A placeholder for the chart's id prefix, which keeps the ids of several charts on a page unique.
# User text cannot contain it, because `escape_html` replaces control characters.
ID = "\x01"

BUTTON = {"role": "button", "tabindex": 0, "cursor": "pointer"}

# A chart that is opened on its own is the root element, and sets the page background.
DARK_PAGE = (
    "@media screen and (prefers-color-scheme:dark)"
    f"{{svg:root{{color-scheme:dark;background:{DARK[BACKGROUND]}}}}}"
)


class Frame(NamedTuple):
    """The size of a chart, and of the plot area in it."""

    width: int
    plot_height: int

    @property
    def plot_width(self) -> int:
        return self.width - LEFT_MARGIN - (20 if self.is_narrow else 32)

    @property
    def content_width(self) -> int:
        return self.width - 2 * MARGIN

    @property
    def is_narrow(self) -> bool:
        return self.width < 500


WIDE = Frame(760, 380)
NARROW = Frame(372, 280)


class Chart(NamedTuple):
    title: str  # the title of the first view
    svg: str

    def save(self, path: str | os.PathLike[str]) -> None:
        write_files({require_extension(os.fspath(path), ".svg"): self.svg})

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Chart: {self.title}>"


class Legend(NamedTuple):
    styles: Sequence[Style]
    title: str = ""
    has_markers: bool = False  # instead of line swatches


NO_LEGEND = Legend(())


def build_class_legend(classes: Mapping[str, Sequence[int]], title: str) -> Legend:
    """A legend with the size of each class. `classes` has their row indices."""
    styles = [
        style._replace(label=f"{style.label}, {format_count(len(classes[style.label]), 'row')}")
        for style in assign_styles(classes)
    ]
    return Legend(styles, title)


class View(NamedTuple):
    title: str
    subtitle: str
    draw_body: Callable[[Frame], str]
    notes: Sequence[str] = ()  # under the subtitle, each on a line of its own
    legend: Legend = NO_LEGEND  # for views that cannot share the chart's


def assemble_chart(
    views: Sequence[View],
    description: str,
    legend: Legend = NO_LEGEND,
    *,
    frames: Sequence[Frame] = (WIDE, NARROW),
    definitions: Iterable[str] = (),
    sheet_width: int = 0,
    has_overview: bool = False,
    has_histograms: bool = False,
    tooltip_json: str = "",
) -> Chart:
    """Lay out `views` in each of `frames`, as one SVG file with the alt text `description`.

    `definitions` come from `draw_definition`, and `tooltip_json` from `PointCloud.serialize_rows`.
    With `has_overview`, the last view gets its own button. With a `sheet_width`, the only view is
    a sheet of panels that keeps that width on any screen.
    """
    hints = [
        "Click a panel to enlarge it, and move on with the arrow keys." if sheet_width else "",
        "Point at a marker to see its row." if tooltip_json else "",
        "Point at a histogram to see its counts." if has_histograms else "",
        "Click a legend entry to hide it." if len(legend.styles) > 1 else "",
        "The arrow keys change the view." if len(views) > 1 else "",
    ]
    hint = " ".join(filter(None, hints))
    layouts = [
        _draw_layout(frame, views, legend, sheet_width, has_overview, hint) for frame in frames
    ]
    _, width, height = layouts[0]
    title = views[0].title
    content = [
        render_element("title", escape_html(title)),
        render_element("desc", escape_html(description)),
        render_element("style", render_dark_mode_css(".dslr") + DARK_PAGE),
        render_element("metadata", escape(tooltip_json, quote=False)) if tooltip_json else "",
        render_element("defs", "\n".join(definitions)),
    ]
    for i, (frame, (layout, right, bottom)) in enumerate(zip(frames, layouts)):
        size = f"{frame.width} {bottom} {right}"
        display = "none" if i else None
        content.append(
            render_element("g", layout, class_="layout", data_size=size, display=display)
        )
    tooltip_scripts = ["tooltip", "points", "histogram"] if tooltip_json or has_histograms else []
    sources = [read_resource(f"charts/{name}.js") for name in ("chart", *tooltip_scripts)]
    # The braces keep the scripts' constants out of the page's global scope.
    content.append(render_element("script", "{", *sources, "}"))
    svg = render_element(
        "svg",
        "\n".join(content),
        xmlns="http://www.w3.org/2000/svg",
        xmlns__xlink="http://www.w3.org/1999/xlink",
        class_="dslr",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        font_family=FONT,
        fill=FOREGROUND,
        role="group",
        aria_label=title,
        tabindex=0,
    ).replace("<svg", f'<svg id="{ID}"', 1)
    return Chart(title, svg.replace(ID, f"d{zlib.crc32(svg.encode()):x}") + "\n")


def make_frames(body_height: int) -> list[Frame]:
    """The wide and the narrow frame, for a body that has no x axis below it."""
    return [Frame(frame.width, body_height - BOTTOM_MARGIN) for frame in (WIDE, NARROW)]


def wrap_plot_area(*children: str) -> str:
    """Shift a plot area to the right of its y axis labels."""
    return translate(LEFT_MARGIN, 0, *children)


def draw_definition(name: str, content: str) -> str:
    """A group that `draw_reference(name)` can reuse."""
    return f'<g id="{ID}{name}">{content}</g>'


def draw_reference(name: str, **attributes: object) -> str:
    return render_element("use", **attributes).replace("<use", f'<use xlink:href="#{ID}{name}"')


def _draw_layout(
    frame: Frame,
    views: Sequence[View],
    legend: Legend,
    sheet_width: int,
    has_overview: bool,
    hint: str,
) -> tuple[str, int, int]:
    """The whole chart in `frame`, with its width and height."""
    headings, heading_heights = zip(*(_draw_heading(view, frame) for view in views))
    top = max(heading_heights)
    legend_svg, legend_height = draw_legend(legend, frame)
    hint_top = top + legend_height
    hint_height = 16 * len(wrap_text(hint, 13, frame.content_width, 4)) if hint else 0
    # The bottom of a sheet is off the screen, so its hint goes above it.
    body_top = hint_top + 14 + (hint_height if sheet_width else 0)
    bottom = buttons_top = body_top + frame.plot_height + BOTTOM_MARGIN + 4
    button_height = 44 if frame.is_narrow else 30  # a touch target is larger
    buttons = ""
    if has_buttons := len(views) > 1:
        buttons = _draw_buttons(len(views), has_overview, buttons_top, button_height)
        bottom += button_height + 4
    if not sheet_width:
        hint_top = bottom
        bottom += hint_height
    width = max(frame.width, sheet_width)
    height = round(bottom + 8)
    parts = [
        render_element(
            "rect",
            x=0.5,
            y=0.5,
            width=width - 1,
            height=height - 1,
            rx=8,
            fill=BACKGROUND,
            stroke=GRID_COLOR,
        ),
        translate(MARGIN, top, legend_svg, class_="legend"),
        _wrap_control(
            buttons
            + draw_text(MARGIN, hint_top + 14, hint, 13, None, frame.content_width, 4, fill=MUTED)
        ),
    ]
    for i, (view, svg) in enumerate(zip(views, headings)):
        svg += translate(0, body_top, view.draw_body(frame), class_="slot" if sheet_width else None)
        if has_buttons:
            y = buttons_top + button_height / 2 + 4
            svg += _wrap_control(
                draw_text(MARGIN + 94, y, f"{i + 1} of {len(views)}", 13, "middle")
            )
        css_class = None if sheet_width else "view"
        parts.append(render_element("g", svg, class_=css_class, display="none" if i else None))
    return "\n".join(parts), width, height


def _draw_heading(view: View, frame: Frame) -> tuple[str, float]:
    """The title, subtitle, notes and legend of `view`, and their height."""
    size, title_lines, note_lines = (16, 5, 10) if frame.is_narrow else (18, 3, 5)
    width = frame.content_width
    title_width = width / BOLD_WIDTH_RATIO
    svg = draw_text(
        MARGIN, size + 12, view.title, size, None, title_width, title_lines, font_weight="bold"
    )
    y = 14 + measure_text_height(view.title, size, title_width, title_lines)
    for note in filter(None, (view.subtitle, *view.notes)):
        svg += draw_text(MARGIN, y + 15, note, 13, None, width, note_lines, fill=MUTED)
        y += 4 + measure_text_height(note, 13, width, note_lines)
    legend_svg, legend_height = draw_legend(view.legend, frame)
    return svg + (legend_svg and translate(MARGIN, y, legend_svg)), y + legend_height


def draw_legend(legend: Legend, frame: Frame) -> tuple[str, float]:
    """The entries of `legend`, wrapped to `frame`, and their height."""
    styles, title, has_markers = legend
    if len(styles) < 2:
        return "", 0
    row_height = 32 if frame.is_narrow else 26
    max_width = frame.content_width - 50
    y = row_height / 2 + 2
    svg = draw_text(0, y + 4.5, title, 13, None, max_width, fill=MUTED)
    x = min(max_width, estimate_text_width(title, 13)) + 14 if title else 0.0
    for style in styles:
        width = 50 + min(max_width, estimate_text_width(style.label, 13))
        if x + width > frame.content_width:
            x = 0.0
            y += row_height
        svg += translate(
            x,
            y,
            render_element(
                "rect", y=-row_height / 2, width=width - 8, height=row_height, fill=BACKGROUND
            ),
            draw_markers(style, 10, [(18, 0)])
            if has_markers
            else render_element(
                "path", d="M0 0h27", stroke=style.color, stroke_width=3, stroke_dasharray=style.dash
            ),
            draw_text(32, 4.5, style.label, 13, None, max_width),
            data_toggle=style.css_class,
            aria_pressed="true",
            **BUTTON,
        )
        x += width
    return svg, y + row_height / 2 - 4


def _wrap_control(content: str) -> str:
    """Hide `content` until the script runs, since it has no function in a static image."""
    return render_element("g", content, class_="control", display="none")


def _draw_buttons(view_count: int, has_overview: bool, top: float, height: int) -> str:
    buttons = [(0, 56, "previous", "←"), (132, 56, "next", "→")]
    if has_overview:
        buttons.append((204, 96, str(view_count - 1), "Show all"))
    return "".join(
        translate(
            MARGIN + x,
            top,
            render_element(
                "rect", width=width, height=height, rx=6, fill=PANEL_COLOR, stroke=MUTED
            ),
            draw_text(width / 2, height / 2 + 5, label, 15, "middle"),
            data_go=destination,
            aria_label=destination if label in "←→" else label,
            style="user-select:none",
            **BUTTON,
        )
        for x, width, destination, label in buttons
    )
