"""A demo is a set of controls, and layers: elements with one frame for each setting of them."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from dslr.charts.svg import draw_markers, render_element
from dslr.charts.theme import assign_styles
from dslr.course.book.lessons import get_lesson_name
from dslr.formatting import escape_html

CLASS_STYLES = assign_styles(["0", "1", "2", "3"])
PLAYER_BUTTONS = "".join(
    f'<button type="button" data-action="{action}">{action}</button>'
    for action in ("Rewind", "Back", "Step", "Play")
)

Figures = Iterator[tuple[str, str]]  # the SVG and the caption of each figure


class Control(NamedTuple):
    name: str  # the parameter in the URL fragment, unique in the page
    label: str
    values: Sequence[Any]
    default: Any
    kind: str = "slider"  # or "menu", or "player": a slider with PLAYER_BUTTONS

    @property
    def default_index(self) -> int:
        return self.values.index(self.default)

    def render(self) -> str:
        name, index = self.name, self.default_index
        labels = [f"{value:g}" if isinstance(value, float) else str(value) for value in self.values]
        widget = f'<input type="range" name="{name}" max="{len(labels) - 1}" value="{index}">'
        if self.kind == "menu":
            options = (
                render_element(
                    "option", escape_html(label), selected="" if label == self.default else None
                )
                for label in labels
            )
            widget = f'<select name="{name}">{"".join(options)}</select>'
        heading = f"<span>{self.label} <b>{escape_html(labels[index])}</b></span>"
        html = render_element(
            "label", heading, widget, class_=self.kind, data_labels=json.dumps(labels)
        )
        if self.kind == "player":
            html += f'<div class="buttons" data-control="{name}">{PLAYER_BUTTONS}</div>'
        return html


def render_layer(
    controls: Sequence[Control],
    draw_frame: Callable[..., str],
    element: str = "g",
    class_: str = "",
    cumulative: bool = False,
) -> str:
    """Return an element that carries `draw_frame(*values)` for every setting of `controls`.

    Its content is the frame for the defaults, so it needs no script to be read. A `cumulative`
    layer also shows the frames for all earlier values of the last control.
    """
    settings = list(product(*(control.values for control in controls)))
    frames = [draw_frame(*values) for values in settings]
    index = settings.index(tuple(control.default for control in controls))
    first_index = index - controls[-1].default_index if cumulative else index
    names = [control.name for control in controls]
    layer = json.dumps(
        {"controlNames": names, "cumulative": cumulative, "frames": frames}, ensure_ascii=False
    )
    # A single-quoted attribute needs only these two escapes, which keeps the page small.
    attribute = layer.replace("&", "&amp;").replace("'", "&#39;")
    content = "".join(frames[first_index : index + 1])
    return f"<{element} class='{class_}' data-layer='{attribute}'>{content}</{element}>"


class Demo:
    """The base class of the demos. A subclass defines the attributes and methods declared here."""

    name: str  # the value of `bench` in the URL fragment
    title: str
    lesson_number: int
    question: str
    suggestion: str  # an experiment to try
    controls: Sequence[Control]
    class_names: Sequence[str] = ()  # for the legend

    draw_figures: Callable[..., Figures]
    # These two take one value for each of `controls`, and return HTML.
    format_formula: Callable[..., str]
    format_readout: Callable[..., str]  # the main result and its meaning, beside the controls

    def render_formula(self) -> str:
        return render_layer(self.controls, self.format_formula, "div")

    def render_readout(self) -> str:
        return render_layer(self.controls, self.format_readout, "div")

    def render(self) -> str:
        controls = "".join(control.render() for control in self.controls if len(control.values) > 1)
        figures = "".join(
            f"<figure>{svg}<figcaption>{escape_html(caption)}</figcaption></figure>"
            for svg, caption in self.draw_figures()
        )
        legend = "".join(
            '<span><svg viewBox="0 0 17 17">'
            f"{draw_markers(style, 10, [(8, 8)], fill='none')}</svg>"
            f"{escape_html(class_name)}</span>"
            for class_name, style in zip(self.class_names, CLASS_STYLES)
        )
        # Without scripts, a link to #bench=NAME scrolls to the id in <noscript>. With autocomplete
        # on, the browser would restore old control values over those in the URL fragment.
        return f"""<section class="demo" id="{self.name}" tabindex="-1">
<noscript><p id="bench={self.name}">Scripts are off, so this demo shows one setting.</p></noscript>
<h2>{self.title}</h2>
<p class="question">{escape_html(self.question)}</p>
<div class="workspace"><form class="controls" autocomplete="off">
{controls}
<div class="readout" role="status">{self.render_readout()}</div></form>
<div class="figures">{figures}<p class="legend">{legend}</p></div></div>
<div class="formula">{self.render_formula()}</div>
<p class="suggestion"><b>Try this.</b> {escape_html(self.suggestion)}
<a href="#{get_lesson_name(self.lesson_number)}">Read lesson {self.lesson_number}</a></p>
</section>"""
