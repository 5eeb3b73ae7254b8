"""Horizontal bars, each below its label."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from dslr.charts.axes import BOTTOM_MARGIN
from dslr.charts.chart import MARGIN, Chart, Frame, View, assemble_chart, make_frames
from dslr.charts.svg import draw_text, estimate_text_width, render_element, translate
from dslr.charts.theme import DEFAULT_STYLE, Style

ROW_HEIGHT = 38  # of a label and its bar


class Segment(NamedTuple):
    """One part of a stacked bar."""

    fraction: float  # of the full width
    style: Style
    captions: Sequence[str]  # the first one that fits is drawn on the segment


Bars = Mapping[str, Sequence[Segment]]  # by label


def make_bar_chart(values: Mapping[str, float], title: str, subtitle: str) -> Chart:
    view = View(title, subtitle, partial(draw_bars, build_bars(values)))
    frames = make_frames(ROW_HEIGHT * len(values))
    return assemble_chart([view], f"A bar chart. {title}.", frames=frames)


def build_bars(values: Mapping[str, float]) -> Bars:
    """One segment for each of `values`, scaled so that the longest fills the width."""
    longest = max(map(abs, values.values()), default=0) or 1.0
    return {
        label: [Segment(abs(value) / longest, DEFAULT_STYLE, ["below 0"] if value < 0 else [])]
        for label, value in values.items()
    }


def draw_bars(bars: Bars, frame: Frame) -> str:
    row_height = min(2 * ROW_HEIGHT, (frame.plot_height + BOTTOM_MARGIN) / max(1, len(bars)))
    height = 0.85 * (row_height - 18)
    parts = []
    for i, (label, segments) in enumerate(bars.items()):
        top = i * row_height + 17
        parts.append(draw_text(0, top - 5, label, 13, max_width=frame.content_width))
        left = 0.0
        for fraction, style, captions in segments:
            width = fraction * frame.content_width
            segment = render_element(
                "rect",
                x=left,
                y=top,
                width=max(2.0, width),
                height=height,
                fill=style.color,
                fill_opacity="0.55",
                stroke=style.color,
                stroke_width=2,
                stroke_dasharray=style.dash,  # as in the legend
            )
            if fitting := [text for text in captions if estimate_text_width(text, 12) + 6 < width]:
                segment += draw_text(
                    left + width / 2, top + height / 2 + 4, fitting[0], 12, "middle"
                )
            parts.append(render_element("g", segment, class_=style.css_class))
            left += width
    return translate(MARGIN, 0, *parts)
