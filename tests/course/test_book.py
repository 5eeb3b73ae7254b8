import doctest
import re
import tempfile
from html import unescape
from pathlib import Path

from dslr.course.book.lessons import Lesson, extract_definition, get_lesson_name, list_lesson_names
from dslr.course.book.markdown import MarkdownRenderer
from dslr.course.book.tex import convert_to_mathml
from dslr.course.grader.exercises import EXERCISES
from tests.browser import Chromium, needs_chromium
from tests.support import ROOT, Case, run

render = MarkdownRenderer(str.lower, "[{} to {}]".format, str.upper).render


class ConverterTests(Case):
    def test_convert_to_mathml_nests_scripts_in_fraction(self):
        self.assertEqual(
            convert_to_mathml(r"\frac{1}{x_j^2}"),
            "<math><mrow><mfrac><mrow><mn>1</mn></mrow><mrow><msubsup>"
            "<mi>x</mi><mi>j</mi><mn>2</mn></msubsup></mrow></mfrac></mrow></math>",
        )

    def test_convert_to_mathml_rejects_unsupported_tex(self):
        for tex in (r"\int x", "{x", "x}", "x^", r"\frac{1}", "a & b", r"\left( x"):
            with self.subTest(tex), self.assertRaises(ValueError):
                convert_to_mathml(tex)

    def test_render_converts_spans_in_list(self):
        self.assertEqual(
            render("- *a* < `$<b>`\n  [b](c)\n- **d**"),
            "<ul><li><p><em>a</em> &lt; <code>$&lt;b&gt;</code>\n[b to c]</p></li>"
            "<li><p><strong>d</strong></p></li></ul>",
        )

    def test_render_marks_every_line_of_script_as_input(self):
        html = render("```python\nimport numpy\n\nprint(1 < 2)  # True\n```")
        self.assertEqual(
            re.findall("<kbd>(.*)</kbd>", html), ["import numpy", "", "print(1 &lt; 2)  # True"]
        )

    def test_render_rejects_unsupported_markdown(self):
        blocks = ("> a", "#### a", "* a", "---", "    a", "a\n- b", "```c\na\n```", "| a |\n|:-|")
        spans = ("<b>a</b>", "_a_", "~~a~~", "`a", "[a][b]", "a ![b](c)", "&amp;", "$5")
        for text in (*blocks, *spans, "| a |\n|---|\n| b | c |"):
            with self.subTest(text), self.assertRaises(ValueError):
                render(text)

    def test_extract_definition_returns_method_with_decorator(self):
        source = "def f(): 1\nclass A:\n    @x\n    def f(): 2\nb = 3\n"
        self.assertEqual(extract_definition(source, "A.f"), "@x\ndef f(): 2")
        self.assertRaises(ValueError, extract_definition, source, "g")


class LessonTests(Case):
    def test_render_marks_exactly_the_doctest_inputs(self):
        paths = list((ROOT / "dslr/docs/lessons").glob("*.md"))
        self.assertCountEqual(list_lesson_names(), [path.stem for path in paths])
        for path in paths:
            with self.subTest(path.name):
                html = Lesson(path.stem).render({})
                inputs = re.findall(r"(?:&gt; |\.\.\. ?)</span><kbd>(.*)</kbd>", html)
                examples = doctest.DocTestParser().get_examples(path.read_text(encoding="utf-8"))
                expected = "".join(example.source for example in examples)
                self.assertEqual(unescape("\n".join(inputs)).split(), expected.split())

    def test_render_ends_with_exercises_and_practice_command(self):
        for exercise in EXERCISES.values():
            with self.subTest(exercise.name):
                html = Lesson(get_lesson_name(exercise.lesson)).render({})
                last_section = html.partition("--in-the-workbook")[2]
                self.assertIn(f"<code>{exercise.name}", last_section)
                self.assertIn("dslr practice", last_section)

    def test_cli_without_arguments_shows_help(self):
        self.assertEqual(run(), run("--help"))
        self.assertEqual(run().code, 0)


@needs_chromium
class ChromiumTests(Case):
    @classmethod
    def setUpClass(cls):
        directory = tempfile.TemporaryDirectory()
        cls.addClassCleanup(directory.cleanup)
        cls.path = Path(directory.name, "course.html")
        run("learn", "-o", cls.path)
        cls.page = Chromium()
        cls.addClassCleanup(cls.page.close)
        cls.page.open(cls.path, width=390, height=800, dark=True)

    def tearDown(self):
        self.assertEqual(self.page.get_errors(), [])

    def map_elements(self, selector, expression):
        return self.page.evaluate(
            f"[...document.querySelectorAll('{selector}')].map(e => {expression})"
        )

    def test_page_is_self_contained_and_fits_phone_width(self):
        self.assertEqual(
            len([url for url in self.page.get_request_urls() if url[:5] != "data:"]), 1
        )
        self.assertEqual(self.page.evaluate("document.documentElement.scrollWidth"), 390)
        self.assertLess(self.path.stat().st_size, 4_000_000)

    def test_every_link_matches_exactly_one_id(self):
        ids = self.map_elements("[id]", "e.id")
        for link in self.map_elements("a[href]", "e.getAttribute('href')"):
            with self.subTest(link):
                self.assertEqual(ids.count(re.sub("^#(bench=)?|&.*", "", link)), 1)

    def test_demo_is_embedded_once_and_linked_from_later_lesson(self):
        lesson_by_demo = dict(self.map_elements(".demo", "[e.id, e.closest('.lesson')?.id]"))
        self.assertEqual(len(lesson_by_demo), 10)
        self.assertNotIn(None, lesson_by_demo.values())
        self.assertEqual(lesson_by_demo["downhill"], "06-descent")
        (link,) = self.map_elements('[id="08-optimisers"] .demo-link a', "e.hash")
        self.assertIn("bench=downhill&scaling=off", link)

    def test_section_menu_links_to_every_section(self):
        links = self.map_elements(".lesson-bar div a + a", "decodeURI(e.hash.slice(1))")
        self.assertIn("06-descent--the-usual-mistake", links)
        self.assertEqual(links, self.map_elements(".prose h3", "e.id"))

    def test_glossary_and_definition_link_to_each_other(self):
        (row_link,) = self.map_elements("#glossary--term-log-loss a", "e.hash.slice(1)")
        definitions = self.map_elements(f'.lesson em > [id="{row_link}"]', "[e.hash, e.innerText]")
        self.assertEqual(definitions, [["#glossary--term-log-loss", "log loss"]])
        for link in self.map_elements("#glossary td a", "e.hash"):
            self.assertIn("--term-", link)

    def test_overflowing_box_shows_cue(self):
        overflows = "e.scrollWidth > e.clientWidth + 1"
        has_cue = "getComputedStyle(e, '::before').content.includes('Scroll')"
        boxes = self.map_elements(".prose :is(pre, .scroll)", f"[{overflows}, {has_cue}]")
        self.assertEqual(set(map(tuple, boxes)), {(True, True), (False, False)})

    def test_figures_fit_desktop_width(self):
        self.addCleanup(self.page.open, self.path, width=390, height=800, dark=True)
        self.page.open(self.path, width=1280, height=800)
        overflows = self.map_elements(".chart .scroll", "e.scrollWidth - e.clientWidth")
        self.assertEqual(set(overflows), {0})

    def test_source_link_opens_listing(self):
        self.page.click('a[href$="activations.sigmoid"]')
        (listing,) = self.map_elements("details[open] pre", "e.innerText")
        self.assertTrue(listing.startswith("def sigmoid("))
        self.assertIn(listing, (ROOT / "dslr/maths/activations.py").read_text(encoding="utf-8"))

    def test_copy_button_omits_prompts_and_output(self):
        self.page.click(".copy-button")
        self.page.evaluate(
            "document.body.append(box = document.createElement('textarea')); box.focus()"
        )
        self.page.send_command("Input.dispatchKeyEvent", type="keyDown", commands=["paste"])
        pasted = self.page.evaluate("box.remove(); box.value").splitlines()
        self.assertEqual([line[:15] for line in pasted], ["python3 -m dslr"] * 2)
