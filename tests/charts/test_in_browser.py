from tests.browser import BrowserCase
from tests.support import DATASETS, NEW_STUDENTS, SCHOOL, first_rows

# For each chart on the page, the index of the visible view.
VISIBLE_VIEWS = """[...document.querySelectorAll('svg.dslr')].map(svg =>
  [...svg.querySelectorAll('.layout[display=inline] .view')]
    .findIndex(view => getComputedStyle(view).display != 'none'))"""

# Text in the views that leaves the chart, or runs into other text.
OVERLAPPING_TEXT = """(() => {
  const svg = document.querySelector('svg'), frame = svg.getBoundingClientRect(), found = [];
  const views = [...svg.querySelectorAll('.layout[display=inline] .view')];
  const overlays = svg.querySelector('[cursor=zoom-in]');  // these cover text on purpose
  for (const view of overlays ? views.slice(0, 1) : views) {
    views.forEach(each => each.setAttribute('display', each == view ? 'inline' : 'none'));
    const boxes = [...svg.querySelectorAll('text')].filter(text => !text.closest('defs'))
      .map(text => [text.textContent, text.getBoundingClientRect()]).filter(([, b]) => b.width);
    boxes.forEach(([name, a], i) => {
      if (a.left < frame.left || a.right > frame.right || a.bottom > frame.bottom) found.push(name);
      for (const [other, b] of boxes.slice(0, i))
        if (a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom)
          found.push(name + ' / ' + other);
    });
  }
  return found;
})()"""

# In pixels of the screen, after the chart and the browser have both zoomed.
MIN_FONT_SIZE = """Math.min(...[...document.querySelectorAll('text, td, figcaption')]
  .filter(text => text.getBoundingClientRect().width)
  .map(text => parseFloat(getComputedStyle(text).fontSize) * visualViewport.scale
    * (text.getScreenCTM ? Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b) : 1)))"""

THREE_ROWS = "id,name,a,b,c,y\n7,Al Ra,0,0,5,p\n8,<Bo> & Co,5,5,0,q\n9,Cy Da,10,10,9,p\n"


def get_bounding_box(page, selector):
    return page.evaluate(f'document.querySelector("{selector}").getBoundingClientRect().toJSON()')


class ChartScriptTest(BrowserCase):
    def open_chart(self, *arguments, **viewport):
        self.ok(*arguments, "-o", "chart.svg")
        self.browser.open("chart.svg", **viewport)
        return self.browser

    def tearDown(self):
        self.assertEqual(self.browser.get_errors(), [])

    def test_navigate_changes_the_view_by_keys_and_buttons(self):
        page = self.open_chart("histogram", SCHOOL)
        for action, target, view in (
            (page.press_key, "ArrowRight", 1),
            (page.click, "[data-go=next]", 2),
            (page.click, "[data-go=previous]", 1),
            (page.press_key, "ArrowLeft", 0),
            (page.press_key, "ArrowLeft", 14),  # wraps around to the small multiples
            (page.click, ".view [data-go='5']", 5),
            (page.click, ".control [data-go='14']", 14),
        ):
            action(target)
            self.assertEqual(page.evaluate(VISIBLE_VIEWS), [view])

    def test_legend_toggles_a_class(self):
        page = self.open_chart("scatter", SCHOOL)
        shown = "['.c0', '.c1'].map(name => getComputedStyle(document.querySelector(name)).display)"
        for expected in (["none", "inline"], ["inline", "inline"]):
            page.click("[data-toggle=c0]")
            self.assertEqual(page.evaluate(shown), expected)

    def test_pairplot_enlarges_a_panel_on_click(self):
        page = self.open_chart("pairplot", SCHOOL)
        page.click(
            "[data-go='17']"
        )  # row 1 and column 3 of 13: Astronomy and the course that duplicates it
        self.assertEqual(page.evaluate(VISIBLE_VIEWS), [17])
        self.assertIn(
            "r = -1.0000", page.evaluate("document.querySelectorAll('.view')[17].textContent")
        )
        page.press_key("Escape")
        self.assertEqual(page.evaluate(VISIBLE_VIEWS), [0])

    def test_fit_layout_keeps_text_legible_on_a_phone(self):
        self.write(THREE_ROWS)
        for command in ("histogram", "scatter", "pairplot"):
            with self.subTest(command=command):
                page = self.open_chart(command, "data.csv", "--target", "y", width=390, height=800)
                self.assertGreaterEqual(page.evaluate(MIN_FONT_SIZE), 11, command)
        self.assertLessEqual(
            get_bounding_box(page, ".layout[display=inline] > g > text")["right"], 390
        )
        page.click("[data-go='2']")
        page.click(".view[display=inline] [data-plot]")
        self.assertGreater(get_bounding_box(page, ".tip")["width"], 0)
        self.assertGreaterEqual(page.evaluate(MIN_FONT_SIZE), 11)

    def test_fit_layout_keeps_buttons_on_a_short_screen_in_dark_mode(self):
        for command in ("histogram", "scatter"):
            with self.subTest(command=command):
                page = self.open_chart(command, SCHOOL, width=1366, height=650, dark=True)
                self.assertLessEqual(get_bounding_box(page, "[data-go=next]")["bottom"], 650)
                self.assertGreaterEqual(page.evaluate(MIN_FONT_SIZE), 11)
        background = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
        self.assertEqual(background, "rgb(21, 24, 31)")

    def test_pairplot_handles_pointer_keyboard_and_history(self):
        page = self.open_chart("pairplot", self.write(THREE_ROWS), "--target", "y")
        box = get_bounding_box(page, "[data-go='2'] [data-plot]")
        center = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        page.send_command("Input.dispatchMouseEvent", type="mouseMoved", **center)
        self.assertIn("<Bo> & Co", page.evaluate("document.querySelector('.tip').textContent"))
        for _ in range(5):  # the chart, its two classes, the switch, and the matrix
            page.press_key("Tab")
        for key, view in (("Enter", 1), ("ArrowRight", 2), ("ArrowDown", 2 + 3), ("ArrowUp", 2)):
            page.press_key(key)
            self.assertEqual(page.evaluate(VISIBLE_VIEWS), [view])
        page.evaluate("history.back(); new Promise(done => addEventListener('hashchange', done))")
        self.assertEqual(page.evaluate(VISIBLE_VIEWS), [0])
        for target, view in (("[data-go='4']", 4), (".dialog", 4), (".layout > g > text", 0)):
            page.click(target)
            self.assertEqual(page.evaluate(VISIBLE_VIEWS), [view])

    def test_histogram_shows_counts_in_a_tooltip_and_on_request(self):
        # At x = 1 are 4 of the 8 rows of a, and both rows of b.
        self.write([["x", "y"], *zip("0011112211", "aaaaaaaabb")])
        peaks = """['.c0', '.c1'].map(name =>
          document.querySelector('[data-histogram] ' + name).getBBox().height)"""
        lines = (
            "[...document.querySelectorAll('.tip[display=inline] text')].map(t => t.textContent)"
        )
        for command, plot in (("histogram", ".histogram"), ("pairplot", ".dialog [data-plot]")):
            with self.subTest(command=command):
                page = self.open_chart(command, "data.csv", "--target", "y")
                self.assertIn("b, 2 rows", page.evaluate("document.documentElement.textContent"))
                a, b = page.evaluate(peaks)
                self.assertAlmostEqual(a / b, 0.5 / 1, places=2)
                page.evaluate("document.querySelector('.switch').focus()")
                page.press_key("Enter")
                a, b = page.evaluate(peaks)
                self.assertAlmostEqual(a / b, 4 / 2, places=2)
                if command == "pairplot":
                    page.click("[data-go='1']")
                page.click(plot)
                self.assertEqual(
                    page.evaluate(lines),
                    ["x: 0.5 to 1.5", "a: 4 of 8 rows (50%)", "b: 2 of 2 rows (100%)"],
                )

    def test_dark_mode_leaves_other_svg_elements_unchanged(self):
        self.ok("histogram", self.write(THREE_ROWS), "--target", "y", "-o", "chart.svg")
        other = '<svg><rect id="other" fill="#ffffff"/></svg>'
        self.write(f"<!DOCTYPE html>{other}<div>{self.read('chart.svg')}</div>", "page.html")
        self.browser.open("page.html", dark=True)
        fills = (
            "['#other', '.layout rect'].map(s => getComputedStyle(document.querySelector(s)).fill)"
        )
        self.assertEqual(self.browser.evaluate(fills), ["rgb(255, 255, 255)", "rgb(21, 24, 31)"])

    def test_trace_steps_through_epochs_by_keyboard(self):
        page = self.open_chart(
            "trace", DATASETS / "tiny.csv", "--target", "passed", "--learning-rate", 30
        )
        page.press_key("ArrowRight")
        title = "document.querySelector('.view[display=inline] text').textContent"
        self.assertIn("Epoch 1: the step overshot", page.evaluate(title))

    def test_charts_have_no_clipped_or_overlapping_text(self):
        names = [
            "A very long name of a measurement, in millimetres of mercury " * 2,
            "身長と体重の比率（健康診断）",
        ]
        rows = [[*names, "fixed", "flag", "far", "offset", "kind"]]
        for i in range(200):
            kind = f"Класс number {i % 10}" * (1 + i % 10 // 3)
            rows.append(
                [
                    i % 37 * -1e5,
                    i % 11 * 1e-9,
                    7,
                    i % 2,
                    i % 5 or 9e5 * (i == 0),
                    1e9 + i / 10,
                    kind,
                ]
            )
        for command in ("histogram", "scatter", "pairplot"):
            with self.subTest(command=command):
                for arguments in ([self.write(rows), "--target", "kind"], [SCHOOL]):
                    self.assertEqual(
                        self.open_chart(command, *arguments).evaluate(OVERLAPPING_TEXT), [], command
                    )
                    self.browser.open("chart.svg", width=390)
                    self.assertEqual(self.browser.evaluate(OVERLAPPING_TEXT), [], command)

    def test_scatter_shows_row_tooltips_and_links_from_the_heatmap(self):
        self.write(THREE_ROWS)
        page = self.open_chart("scatter", "data.csv", "--target", "y")
        page.click("[data-plot]")  # in the middle
        lines = page.evaluate("[...document.querySelectorAll('.tip text')].map(t => t.textContent)")
        self.assertEqual(lines, ["<Bo> & Co, id 8, line 3", "y: q", "a: 5", "b: 5"])
        page.click(".control [data-go='3']")
        page.click(".view [data-go='2']")
        page.reload()
        self.assertEqual(page.evaluate(VISIBLE_VIEWS), [2])

    def test_report_fits_a_phone_and_its_charts_respond(self):
        self.ok("report", self.write(first_rows(SCHOOL, 200)), "--predict", NEW_STUDENTS)
        page = self.browser
        page.open("report/index.html", width=390, height=800, dark=True)
        self.assertEqual(
            [url for url in page.get_request_urls() if not url.startswith("data:")][1:], []
        )
        self.assertEqual(page.evaluate("document.documentElement.scrollWidth"), 390)
        self.assertGreaterEqual(page.evaluate(MIN_FONT_SIZE), 11)
        self.assertEqual(
            page.evaluate("getComputedStyle(document.querySelector('.layout rect')).fill"),
            "rgb(21, 24, 31)",
        )
        self.assertGreater(
            page.evaluate("document.querySelectorAll('.more:not([hidden])').length"), 0
        )
        page.evaluate(
            "document.querySelectorAll('.scroll:has(table)').forEach(t => t.scrollBy(99, 0))"
        )
        names = "[...document.querySelectorAll('tbody th')].map(th => th.getBoundingClientRect().x)"
        self.assertGreaterEqual(min(page.evaluate(names)), 0)
        page.press_key("ArrowRight")
        self.assertEqual(set(page.evaluate(VISIBLE_VIEWS)), {0})
        page.click(".layout[display=inline] [data-go=next]")  # the histograms
        page.press_key("ArrowRight")
        page.click("[cursor=zoom-in] [data-go='140']")
        self.assertEqual(page.evaluate(VISIBLE_VIEWS), [0, 0, 2, 0, 140, 0])
        box = page.evaluate("document.querySelector('.dialog').getBoundingClientRect().toJSON()")
        self.assertTrue(
            box["left"] >= 0 and box["right"] <= 390 and box["top"] >= 0 and box["bottom"] <= 800,
            box,
        )
