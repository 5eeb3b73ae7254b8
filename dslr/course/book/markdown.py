"""Convert Markdown to HTML. Syntax that the lessons do not use raises ValueError."""

from __future__ import annotations

import re
from collections.abc import Callable
from html import escape
from textwrap import dedent
from typing import NamedTuple

from dslr.course.book.tex import convert_to_mathml

BLOCK = re.compile(
    r"""
      ```(?P<language>\w*)\n(?P<code>(?:.*\n)*?)```\n
    | <details><summary>(?P<summary>.*)</summary>\n(?P<details>(?:.*\n)*?)</details>\n
    | (?P<level>\#{1,3})\ (?P<heading>.*)\n
    | !\[(?P<description>.*)\]\((?P<image>.*)\)\n
    | (?P<header>\|.*\n)(?:\|---)+\|\n(?P<rows>(?:\|.*\n)+)
    | (?P<bullets>(?:-\ .*\n(?:\n*\ \ .*\n)*\n*)+)
    | (?P<numbered>1\.\ .*\n(?:\n*(?:\ \ \ |\d\.\ ).*\n)*)
    | (?P<paragraph>(?:.+\n)+)
    """,
    re.VERBOSE,
)
SPAN = re.compile(
    r"""
      `(?P<code>[^`]+)`
    | \$(?P<tex>[^$]+)\$(?P<punctuation>[.,:;?)]*)
    | \[(?P<label>[^][]+)\]\((?P<target>[^()\s]+)\)
    | \*\*(?P<strong>[^*]+)\*\*
    | \*(?P<italic>[^*\s][^*]*)\*
    | (?P<unsupported>[`$*\\]|~~|!\[|\][(\[]|<[a-zA-Z/!]|&\#?\w+;|\b_)
    | (?P<plain>[a-zA-Z ]+|.)
    """,
    re.VERBOSE | re.DOTALL,
)
UNSUPPORTED_BLOCK = re.compile(r"^(?:[\s#>|]|[-+*] |1[.)] |---|===)", re.MULTILINE)
# A `python` block is a script. Its prompt is empty, so every line is input.
PROMPT_PATTERNS = {"console": r"\$ ", "pycon": r">>> |\.\.\.(?: |$)", "python": ""}


class MarkdownRenderer(NamedTuple):
    """The caller supplies the parts that depend on the page: ids, links and images."""

    make_id: Callable[[str], str]  # heading -> id
    render_link: Callable[[str, str], str]  # (label as HTML, target) -> HTML
    render_image: Callable[[str], str]  # target -> HTML

    def render(self, text: str) -> str:
        return "\n".join(map(self._render_block, BLOCK.finditer(text.rstrip() + "\n")))

    def render_inline(self, text: str) -> str:
        return "".join(map(self._render_span, SPAN.finditer(text)))

    def _render_block(self, block: re.Match[str]) -> str:
        if block["code"]:
            return _render_code_block(block["language"], block["code"])
        if block["summary"]:
            summary = f"<summary>{self.render_inline(block['summary'])}</summary>"
            return f'<details class="answer">{summary}{self.render(block["details"])}</details>'
        if block["heading"]:
            element = f"h{len(block['level']) + 1}"  # h1 is the title of the whole page
            title = self.render_inline(block["heading"])
            return f'<{element} id="{self.make_id(block["heading"])}">{title}</{element}>'
        if block["image"]:
            caption = f"<figcaption>{self.render_inline(block['description'])}</figcaption>"
            return f'<figure class="chart">{self.render_image(block["image"])}{caption}</figure>'
        if block["header"]:
            return self._render_table(block["header"], block["rows"])
        if block["bullets"]:
            return f"<ul>{self._render_items(block['bullets'], '- ')}</ul>"
        if block["numbered"]:
            return f"<ol>{self._render_items(block['numbered'], '[0-9][.] ')}</ol>"
        paragraph = block["paragraph"].rstrip()
        if UNSUPPORTED_BLOCK.search(paragraph):
            raise ValueError(f"unsupported Markdown block: {paragraph!r}")
        return f"<p>{self.render_inline(paragraph)}</p>"

    def _render_items(self, text: str, marker: str) -> str:
        html = ""
        for item in re.split(f"(?m)^{marker}", text)[1:]:
            first_line, _, rest = item.partition("\n")
            html += "<li>" + self.render(f"{first_line}\n{dedent(rest)}") + "</li>"
        return html

    def _render_table(self, header: str, rows: str) -> str:
        if any(row.count("|") != header.count("|") for row in rows.splitlines()):
            raise ValueError(f"a row's cell count differs from that of the header {header!r}")
        head = self._render_row(header, "th")
        body = "".join(self._render_row(row, "td") for row in rows.splitlines())
        return f'<div class="scroll"><table><thead>{head}</thead>{body}</table></div>'

    def _render_row(self, line: str, element: str) -> str:
        cells = (self.render_inline(cell.strip()) for cell in line.split("|")[1:-1])
        return "<tr>" + "".join(f"<{element}>{cell}</{element}>" for cell in cells) + "</tr>"

    def _render_span(self, span: re.Match[str]) -> str:
        if span["code"]:
            return f"<code>{escape(span['code'])}</code>"
        if span["tex"]:
            return (
                f'<span class="nowrap">{convert_to_mathml(span["tex"])}{span["punctuation"]}</span>'
            )
        if span["target"]:
            return self.render_link(self.render_inline(span["label"]), span["target"])
        if span["strong"]:
            return f"<strong>{self.render_inline(span['strong'])}</strong>"
        if span["italic"]:
            return f"<em>{self.render_inline(span['italic'])}</em>"
        if span["unsupported"]:
            raise ValueError(f"unsupported Markdown {span[0]!r} in {span.string!r}")
        return escape(span["plain"], quote=False)


def _render_code_block(language: str, code: str) -> str:
    if language == "math":
        # Each part becomes a separate formula, so that a narrow screen can wrap between them.
        parts = (convert_to_mathml(part, display=True) for part in code.split(r"\qquad"))
        return f'<div class="display-math scroll">{"".join(parts)}</div>'
    if language == "text":
        return f"<pre>{escape(code)}</pre>"
    if language not in PROMPT_PATTERNS:
        raise ValueError(f"unsupported code block language: {language!r}")
    return f'<pre class="session">{_render_session(code, PROMPT_PATTERNS[language])}</pre>'


def _render_session(code: str, prompt_pattern: str) -> str:
    """Wrap the input after each prompt in <kbd>. The Copy button copies only those elements."""
    lines = []
    follows_input = False
    for line in code.splitlines():
        prompt = re.match(prompt_pattern, line)
        # "..." is a continuation prompt after input, and an ellipsis after output.
        if prompt and (follows_input or not line.startswith("...")):
            command = escape(line[prompt.end() :])
            lines.append(f'<span class="prompt">{escape(prompt[0])}</span><kbd>{command}</kbd>')
            follows_input = True
        else:
            lines.append(escape(line))
            follows_input = False
    return "\n".join(lines)
