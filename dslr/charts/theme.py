"""A color for each class, with a dash pattern and a marker as cues that do not rely on color."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from dslr.data.hogwarts import HOUSE_COLORS

BACKGROUND = "#ffffff"
FOREGROUND = "#1f2430"
MUTED = "#596273"
GRID_COLOR = "#e3e6ec"
PANEL_COLOR = "#f5f6f9"
FONT = "Helvetica, Arial, sans-serif"

# Okabe and Ito's color-blind-safe palette without its pale yellow, then three of Paul Tol's.
PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#222222"),
    *("#882255", "#999933", "#332288"),
)
DASHES = (None, "7 3", "2 3", "9 3 2 3", "4 4", "13 4")

# The replacement of each color in dark mode
DARK = {
    BACKGROUND: "#15181f",
    FOREGROUND: "#e4e7ee",
    MUTED: "#a3abba",
    GRID_COLOR: "#333a48",
    PANEL_COLOR: "#20252f",
    "#222222": "#dddddd",
    "#332288": "#9d8df1",
    "#882255": "#d877a8",
    "#0072b2": "#3d9fdd",
}


class Marker(NamedTuple):
    """A short path that a wide stroke turns into a marker. It is compact, and renders quickly."""

    stroke: str
    end: tuple[int, int]  # the path's end point, relative to its start
    cap: str
    width: float  # the relative stroke width, so that all markers look equally large


MARKERS = (
    Marker("h1", (1, 0), "round", 1.0),  # a circle
    Marker("l1 1", (1, 1), "square", 0.85),  # a diamond
    Marker("h1", (1, 0), "square", 0.85),  # a square
    Marker("l1 2h-2z", (0, 0), "butt", 0.62),  # a triangle
    Marker("l1-2h-2z", (0, 0), "butt", 0.62),  # triangles that point the other ways
    Marker("l2 1v-2z", (0, 0), "butt", 0.62),
    Marker("l-2 1v-2z", (0, 0), "butt", 0.62),
)


class Style(NamedTuple):
    label: str
    css_class: str  # the CSS class of the elements that the legend entry toggles
    color: str
    dash: str | None
    marker: Marker


def assign_styles(labels: Collection[str], css_prefix: str = "c") -> list[Style]:
    """A style for each of `labels`. Two legends in one chart need a `css_prefix` each."""
    are_houses = all(label.lower() in HOUSE_COLORS for label in labels)
    return [
        Style(
            label,
            f"{css_prefix}{k}",
            HOUSE_COLORS[label.lower()] if are_houses else PALETTE[k % len(PALETTE)],
            DASHES[k % len(DASHES)],
            MARKERS[k % len(MARKERS)],
        )
        for k, label in enumerate(labels)
    ]


(DEFAULT_STYLE,) = assign_styles([""])


def render_dark_mode_css(scope: str = ":root") -> str:
    """CSS that replaces the colors in `DARK`, inside the elements that match the selector `scope`.

    A descendant selector would not reach into a <use> element, but a custom property does.
    """
    rules = "".join(
        f':where([{attribute}="{light}"]){{{attribute}:var(--c{light[1:]},{light})}}'
        for light in DARK
        for attribute in ("fill", "stroke")
    )
    properties = "".join(f"--c{light[1:]}:{dark};" for light, dark in DARK.items())
    return f"@media screen and (prefers-color-scheme:dark){{{scope}{{{properties}}}{rules}}}"
