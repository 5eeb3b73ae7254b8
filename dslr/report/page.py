"""The parts of a report, and their rendering as one self-contained HTML page."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence
from typing import NamedTuple, Union

from dslr.charts.chart import Chart
from dslr.formatting import Block, TextTable, escape_html, render_html_table
from dslr.resources import read_resource

SCRIPT = """
const updateScrollHints = () => document.querySelectorAll('.more').forEach(more => {
  const box = more.nextElementSibling;
  more.hidden = box.clientWidth + 1 >= box.scrollWidth;
});
addEventListener('load', updateScrollHints);
addEventListener('resize', updateScrollHints);
"""


class Figure(NamedTuple):
    chart: Chart
    file_name: str
    caption: str


class Command(str):
    """A shell command that reproduces a part."""


class Caution(str):
    """A paragraph that is highlighted as a warning."""


class Download(NamedTuple):
    file_name: str
    text: str


Part = Union[Block, Figure, Download]


class Section(NamedTuple):
    title: str
    finding: str
    parts: Sequence[Part]


def render_page(title: str, summary: Sequence[str], sections: Sequence[Section]) -> str:
    """Render `summary`, a table of contents, and the numbered `sections`."""
    links = body = ""
    for number, section in enumerate(sections, 1):
        heading = f"{number}. {escape_html(section.title)}"
        parts = "\n".join(render_part(part) for part in section.parts if part)
        links += f'<a href="#part{number}">{heading}</a>'
        body += (
            f'<section><h2 id="part{number}">{heading}</h2>\n'
            f'<p class="finding">{escape_html(section.finding)}</p>\n{parts}</section>\n'
        )
    top = f'<div class="summary">{"".join(map(render_part, summary))}</div>\n<nav>{links}</nav>'
    return render_document(title, "", f"{top}\n<main>{body}</main>\n<script>{SCRIPT}</script>")


def render_document(title: str, head: str, body: str) -> str:
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="dslr">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape_html(title)}</title>
<style>{read_resource("report/page.css")}</style>
{head}
</head>
<body>
<h1>{escape_html(title)}</h1>
{body}
</body>
</html>
"""


def render_part(part: Part) -> str:
    if isinstance(part, Figure):
        caption = f"<figcaption>{escape_html(part.caption)}</figcaption>"
        return f"<figure>{_wrap_scrollable(part.chart.svg)}{caption}</figure>"
    if isinstance(part, Caution):
        return f'<p class="caution">{escape_html(part)}</p>'
    if isinstance(part, Download):
        url = "data:text/csv;base64," + b64encode(part.text.encode()).decode()
        return f'<p><a download="{part.file_name}" href="{url}">Save {part.file_name}</a></p>'
    if isinstance(part, Command):
        return f"<pre><code>{escape_html(part)}</code></pre>"
    if isinstance(part, TextTable):
        return _wrap_scrollable(render_html_table(part))
    return f"<p>{'<br>'.join(map(escape_html, part.splitlines()))}</p>"


def _wrap_scrollable(content: str) -> str:
    hint = '<p class="more" hidden>Scroll sideways for the rest →</p>'
    return f'{hint}<div class="scroll">{content}</div>'
