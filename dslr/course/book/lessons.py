"""The lessons as parts of one page, with their links, figures, source listings and demos."""

from __future__ import annotations

import ast
import posixpath
import re
from html import escape

from dslr.course.book.markdown import MarkdownRenderer
from dslr.resources import PACKAGE_ROOT, read_resource

LESSON_DIRECTORY = "docs/lessons"

# This paragraph directs a reader of the Markdown to the page. On the page, the demo replaces it.
DEMO_REFERENCE = re.compile(
    r'Run `python3 -m dslr learn --open`, and go to the demo "(?P<title>.*)", at\s'
    r"`course\.html(?P<fragment>#bench=(?P<name>\w+).*)`\.\n"
)


def list_lesson_names() -> list[str]:
    """Return the file stems in reading order: README, numbered lessons, extras, glossary."""
    files = PACKAGE_ROOT.joinpath(LESSON_DIRECTORY).iterdir()
    names = {file.name.removesuffix(".md") for file in files if file.name.endswith(".md")}
    return ["README", *sorted(names - {"README", "glossary"}), "glossary"]


def get_lesson_name(number: int) -> str:
    (name,) = (name for name in list_lesson_names() if name.startswith(f"{number:02}-"))
    return name


def render_lessons(demos: dict[str, str]) -> str:
    """Render the table of contents and every lesson. `demos` is as in `Lesson.render`."""
    lessons = list(map(Lesson, list_lesson_names()))
    entries = "".join(lesson.render_contents_entry() for lesson in lessons)
    articles = "\n".join(lesson.render(demos) for lesson in lessons)
    return f'<ul id="contents" aria-label="Contents">{entries}</ul>\n{articles}'


class Lesson:
    def __init__(self, name: str) -> None:
        self.name = name  # the file stem, which is also the id in the page
        self.text = read_resource(f"{LESSON_DIRECTORY}/{name}.md")
        self.title = escape(self.text.splitlines()[0].removeprefix("# "))
        self.markdown = MarkdownRenderer(self._make_id, self._render_link, _render_image)
        self.listings: dict[str, str] = {}  # HTML by id

    def render_contents_entry(self) -> str:
        question = re.match(r".*\n\n\*\*([^*]*)\*\*", self.text)
        subtitle = f"<small>{escape(question[1])}</small>" if question else ""
        return f'<li><a href="#{self.name}">{self.title}{subtitle}</a></li>'

    def render(self, demos: dict[str, str]) -> str:
        """Render the lesson. `demos` maps names to HTML.

        An embedded demo is removed from `demos`, so that later lessons only link to it.
        """
        sections = re.split(r"(?m)^(?=## )", self.text)
        body = "\n".join(self._render_section(section, demos) for section in sections)
        return (
            f'<article class="lesson" id="{self.name}">{self._render_navigation()}{body}</article>'
        )

    def _render_navigation(self) -> str:
        """Render the bar that stays in view: a menu of the sections, and a link to the contents."""
        links = "".join(
            f'<a href="#{self._make_id(heading)}">{self.markdown.render_inline(heading)}</a>'
            for heading in re.findall("(?m)^## (.*)", self.text)
        )
        return (
            f'<nav class="lesson-bar"><details><summary><span>{self.title}</span></summary>'
            f'<div><a href="#{self.name}">Top</a>{links}</div></details>'
            '<a href="#contents">↑ Contents</a></nav>'
        )

    def _render_section(self, text: str, demos: dict[str, str]) -> str:
        """Render the prose, then the listings that it is the first to link to, then the demos."""
        listing_count = len(self.listings)
        prose = self.markdown.render(DEMO_REFERENCE.sub("", text))
        new_listings = "".join(list(self.listings.values())[listing_count:])
        html = f'<div class="prose">{prose}{new_listings}</div>'
        for title, fragment, name in DEMO_REFERENCE.findall(text):
            if name not in demos or "&" in fragment:  # the demo is elsewhere, or needs settings
                link = f'<a href="{escape(fragment)}">Go to “{title}”, set for this experiment</a>'
                html += f'<p class="prose demo-link">{link}</p>'
            html += demos.pop(name, "")
        return html

    def _make_id(self, heading: str) -> str:
        """Prefix GitHub's slug for `heading` with the lesson name, as lessons share headings."""
        slug = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        return f"{self.name}--{slug}"

    def _render_link(self, label: str, target: str) -> str:
        file, _, slug = target.partition("#")
        path = _resolve_path(file or f"{self.name}.md")
        directory, file_name = posixpath.split(path)
        if path.endswith(".py"):
            element_id = self._add_listing(path, re.sub("</?code>", "", label))
        elif directory == LESSON_DIRECTORY:
            element_id = file_name.removesuffix(".md") + (f"--{slug}" if slug else "")
        else:  # the page may be shared without the manual, which would break a link
            return f'{label} <span class="manual-reference">(in the manual, dslr/{path})</span>'
        return f'<a href="#{element_id}">{label}</a>'

    def _add_listing(self, path: str, name: str) -> str:
        """Store a listing and return its id. `name` is the file's, or a definition's in it."""
        file_name = posixpath.basename(path)
        element_id = f"{self.name}--{file_name.removesuffix('.py')}.{name}"
        title, source = f"dslr/{path}", read_resource(path)
        if name != file_name:
            title, source = f"<code>{name}</code>, in {title}", extract_definition(source, name)
        self.listings[element_id] = (
            f'<details class="listing"><summary>{title}</summary>'
            f'<pre id="{element_id}">{escape(source, quote=False)}</pre></details>'
        )
        return element_id


def extract_definition(source: str, qualified_name: str) -> str:
    """Return the dedented source of a function, class or method, with its decorators."""
    body = ast.parse(source).body
    for name in qualified_name.split("."):
        definitions = {
            node.name: node for node in body if isinstance(node, (ast.FunctionDef, ast.ClassDef))
        }
        if name not in definitions:
            raise ValueError(f"the linked file does not define {qualified_name!r}")
        definition = definitions[name]
        body = definition.body
    first_line = min(node.lineno for node in [definition, *definition.decorator_list])
    lines = source.splitlines()[first_line - 1 : definition.end_lineno]
    return "\n".join(line[definition.col_offset :] for line in lines)


def _render_image(target: str) -> str:
    return f'<div class="scroll">{read_resource(_resolve_path(target))}</div>'


def _resolve_path(target: str) -> str:
    """Convert a lesson's relative link to a package path: a zip archive cannot resolve ".."."""
    return posixpath.normpath(f"{LESSON_DIRECTORY}/{target}")
