import tempfile
from functools import cache
from math import log
from pathlib import Path

import dslr
from dslr.course.playground.page import render_course
from dslr.course.playground.samples import generate_demo_data
from tests.browser import Chromium, needs_chromium
from tests.firefox import Firefox, needs_firefox
from tests.support import Case

FIGURES_SCRIPT = """[...document.querySelector('[name={}]').closest('.demo')
  .querySelectorAll('figure svg')].map(svg => svg.innerHTML)"""


# The value and label of each control, and the content of every layer.
STATE_SCRIPT = """[
  Object.fromEntries([...document.querySelectorAll('.demo [name]')].map(input => [input.name,
    [input.value, input.closest('label').querySelector('b').textContent]])),
  [...document.querySelectorAll('[data-layer]')].map(layer => layer.innerHTML).join('')]"""
# The selectors of the parts of a demo that are not fully inside the viewport.
CLIPPED_PARTS_SCRIPT = """['figure svg', '.controls', '.readout'].filter(part => {{
  const box = document.querySelector('#{} ' + part).getBoundingClientRect();
  return Math.min(box.top, box.left) < -1
    || box.bottom > innerHeight + 1 || box.right > innerWidth + 1;
}})"""
# In screen pixels: an SVG scales its text, and a phone shrinks a page that is too wide.
MIN_FONT_SIZE_SCRIPT = """Math.min(...[...document.querySelectorAll('.demo *:not(sub, sup)')]
  .filter(element => element.getClientRects().length
    && [...element.childNodes].some(node => node.nodeType == Node.TEXT_NODE && node.data.trim()))
  .map(element => {
    const {a, b} = element.getScreenCTM?.() ?? {a: 1, b: 0};
    return parseFloat(getComputedStyle(element).fontSize) * Math.hypot(a, b) * visualViewport.scale;
  }))"""
WAIT_FOR_PAINT_SCRIPT = (
    "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done())))"
)
VIEWPORTS = [(1280, 800), (390, 720), (375, 553), (720, 390), (844, 390)]


@cache
def build_course():
    data = generate_demo_data()
    return data, render_course(data)


class CrossBrowserTests:
    """A mixin of the tests that run in both browsers."""

    @classmethod
    def setUpClass(cls):
        directory = tempfile.TemporaryDirectory()
        cls.addClassCleanup(directory.cleanup)
        cls.data, text = build_course()
        cls.path = Path(directory.name, "course.html")
        cls.path.write_text(text, encoding="utf-8")
        cls.page = cls.browser_class()
        cls.addClassCleanup(cls.page.close)
        cls.page.open(cls.path)

    def setUp(self):
        super().setUp()
        self.resize(1280, 800)
        # An empty value resets its control, which is faster than loading the page again.
        names = self.page.evaluate(
            "[...document.querySelectorAll('.demo [name]')].map(e => e.name)"
        )
        self.follow_link("#" + "&".join(names))
        self.follow_link("#")

    def resize(self, width, height):
        self.page.resize(width, height)
        self.page.evaluate(WAIT_FOR_PAINT_SCRIPT)

    def follow_link(self, fragment):
        self.page.evaluate(f"""(link => {{
            link.href = '{fragment}';
            document.body.append(link);
            link.click();
            link.remove();
        }})(document.createElement('a'))""")
        self.page.evaluate(WAIT_FOR_PAINT_SCRIPT)

    def go_back(self):
        self.page.evaluate("new Promise(done => { onpopstate = () => done(); history.back(); })")
        self.page.evaluate(WAIT_FOR_PAINT_SCRIPT)

    def press_key_on(self, name, key="ArrowLeft"):
        self.page.evaluate(f"document.querySelector('.demo [name={name}]').focus()")
        self.page.press_key(key)

    def get_label(self, name):
        label = f"document.querySelector('[name={name}]').closest('label')"
        return self.page.evaluate(f"{label}.querySelector('b').textContent")

    def get_clipped_parts(self, demo):
        return self.page.evaluate(CLIPPED_PARTS_SCRIPT.format(demo))

    def test_url_restores_state_after_open_and_reload(self):
        self.press_key_on("scaling", "ArrowDown")
        self.assertEqual(self.get_label("scaling"), "off")
        self.follow_link("#bench=cut")
        self.follow_link("#bench=downhill")
        self.press_key_on("epoch")
        self.press_key_on("threshold")
        state = self.page.evaluate(STATE_SCRIPT)
        self.page.open(self.path, 1280, 800, fragment=self.page.evaluate("location.hash"))
        self.assertEqual(self.page.evaluate(STATE_SCRIPT), state)
        self.page.reload()
        self.assertEqual(self.page.evaluate(STATE_SCRIPT), state)

    def test_link_keeps_controls(self):
        self.press_key_on("w")
        self.press_key_on("optimizer", "ArrowDown")
        state = self.page.evaluate(STATE_SCRIPT)
        for fragment in ("#bench=cut", "#contents", "#bench=none&constructor=1", "#glossary"):
            with self.subTest(fragment):
                self.follow_link(fragment)
                self.assertEqual(self.page.evaluate(STATE_SCRIPT), state)
        self.page.reload()
        self.assertEqual(self.page.evaluate(STATE_SCRIPT), state)

    def test_demo_link_sets_its_controls_and_back_restores_them(self):
        default_state = self.page.evaluate(STATE_SCRIPT)
        self.press_key_on("optimizer", "ArrowDown")
        changed_state = self.page.evaluate(STATE_SCRIPT)
        self.assertNotEqual(changed_state, default_state)
        self.follow_link("#bench=downhill&w=wide&scaling=7")  # an invalid value gives the default
        self.assertEqual(self.page.evaluate(STATE_SCRIPT), default_state)
        self.go_back()
        self.assertEqual(self.page.evaluate(STATE_SCRIPT), changed_state)

    def scroll_to(self, selector):
        self.page.evaluate(f"document.querySelector('{selector}').scrollIntoView()")
        self.page.evaluate("new Promise(done => setTimeout(done, 400))")  # saved after 150 ms
        return self.page.evaluate("scrollY")

    def click(self, selector):
        self.page.evaluate(f"""document.querySelector('{selector}')
            .dispatchEvent(new MouseEvent('click', {{bubbles: true, cancelable: true}}))""")
        self.page.evaluate(WAIT_FOR_PAINT_SCRIPT)

    def test_first_back_and_reload_restore_position(self):
        for link in ('a[href$="activations.sigmoid"]', '[id="05-sigmoid--term-odds"]'):
            with self.subTest(link):
                self.page.open(self.path, 1280, 800, fragment="#05-sigmoid")
                scroll_y = self.scroll_to(link)
                self.click(link)
                self.assertNotEqual(self.page.evaluate("scrollY"), scroll_y)
                self.go_back()
                self.assertClose(self.page.evaluate("scrollY"), scroll_y, 2)
        self.page.reload()
        self.page.evaluate(WAIT_FOR_PAINT_SCRIPT)
        self.assertClose(self.page.evaluate("scrollY"), scroll_y, 2)

    def test_title_and_url_name_lesson_after_scroll_and_figure_arrow(self):
        self.scroll_to('[id="06-descent"] .chart')
        self.click('[id="06-descent"] .chart [data-go=next]')
        self.assertEqual(self.page.evaluate("location.hash"), "#06-descent")
        heading = self.page.evaluate("""document.querySelector('[id="06-descent"] h2').innerText""")
        self.assertIn(heading, self.page.evaluate("document.title"))

    def test_continue_link_restores_position_of_last_visit(self):
        scroll_y = self.scroll_to('[id="06-descent"] .chart')
        self.page.open(self.path, 1280, 800, fragment="#")
        self.assertEqual(self.page.evaluate("scrollY"), 0)
        self.click(".continue-link")
        self.assertClose(self.page.evaluate("scrollY"), scroll_y, 2)

    def test_back_restores_scroll_position(self):
        self.follow_link("#bench=hand")
        self.page.evaluate("scrollBy(0, 900)")
        scroll_y = self.page.evaluate("scrollY")
        self.follow_link("#contents")
        self.go_back()
        self.assertClose(self.page.evaluate("scrollY"), scroll_y, 2)

    def test_link_to_current_url_scrolls_again(self):
        for fragment in ("#bench=cut&threshold=0.2", "#cut"):
            for attempt in range(2):
                with self.subTest(fragment, attempt=attempt):
                    self.page.evaluate("scrollTo(0, 0)")
                    self.follow_link(fragment)
                    self.assertEqual(self.get_clipped_parts("cut"), [])

    def test_url_number_selects_nearest_value(self):
        # The thresholds are 0, 0.02, ... 1, so 0.209 lies 0.009 from 0.2 and 0.011 from 0.22.
        cases = {"0.20": "0.2", "0.209": "0.2", "0.211": "0.22", "1e300": "1", "-3": "0", "": "0.5"}
        for requested, expected in cases.items():
            with self.subTest(requested):
                self.follow_link(f"#bench=cut&threshold={requested}")
                self.assertEqual(self.get_label("threshold"), expected)

    def test_link_pauses_playback(self):
        self.page.evaluate(
            "document.querySelector('[data-control=epoch] [data-action=Play]').click()"
        )
        self.follow_link("#bench=downhill&epoch=3")
        self.page.evaluate("new Promise(done => setTimeout(done, 200))")  # a step takes 160 ms
        self.assertEqual(self.get_label("epoch"), "3")

    def test_moving_epoch_slider_pauses_playback(self):
        self.follow_link("#bench=downhill&epoch=0")
        button = "document.querySelector('#downhill [data-action=Play]')"
        self.page.evaluate(f"{button}.click()")
        self.press_key_on("epoch", "ArrowRight")
        self.assertEqual(self.page.evaluate(f"{button}.textContent"), "Play")

    def test_link_and_tab_scroll_figure_and_readout_into_view(self):
        for width, height in VIEWPORTS:
            self.resize(width, height)
            for demo in self.page.evaluate(
                "[...document.querySelectorAll('.demo')].map(b => b.id)"
            ):
                with self.subTest(width=width, demo=demo):
                    self.page.evaluate(f"location.hash = 'bench={demo}'")
                    self.assertEqual(self.get_clipped_parts(demo), [])
                    self.page.evaluate("scrollTo(0, 0)")
                    self.page.press_key("Tab")
                    focused = self.page.evaluate("document.activeElement.form.closest('.demo').id")
                    self.assertEqual(focused, demo)
                    self.assertEqual(self.get_clipped_parts(demo), [])

    def test_font_size_is_legible_on_phone(self):
        for width, height, min_font_size in ((390, 720, 11), (720, 390, 11), (320, 640, 10)):
            with self.subTest(width=width):
                self.resize(width, height)
                self.assertEqual(self.page.evaluate("document.documentElement.scrollWidth"), width)
                self.assertGreaterEqual(self.page.evaluate(MIN_FONT_SIZE_SCRIPT), min_font_size)

    def test_confusion_matrix_fits_with_long_labels(self):
        self.resize(320, 640)
        overflow = self.page.evaluate("""(table => {
            table.querySelectorAll('th').forEach(name => name.append('_Iris_versicolor'));
            const right = element => element.getBoundingClientRect().right;
            return right(table) - right(table.closest('.formula'));
        })(document.querySelector('#cut table'))""")
        self.assertLess(overflow, 1)


@needs_firefox
class FirefoxTests(CrossBrowserTests, Case):
    browser_class = Firefox


@needs_chromium
class ChromiumTests(CrossBrowserTests, Case):
    browser_class = Chromium

    def tearDown(self):
        self.assertEqual(self.page.get_errors(), [])

    def get_formula_numbers(self, demo, settings):
        """Follow a link to `settings`, and return the bold numbers in the formula of `demo`."""
        self.follow_link(f"#{settings}")
        actual = self.page.evaluate(
            f"[...document.querySelectorAll('#{demo} .formula b')].map(b => b.textContent)"
        )
        return [float(text.replace("−", "-")) for text in actual]

    def test_arrow_key_on_each_control_updates_figure(self):
        names = self.page.evaluate(
            "[...document.querySelectorAll('input, select')].map(e => e.name)"
        )
        self.assertGreater(len(names), 10)
        self.assertEqual(len(set(names)), len(names))  # duplicates would collide in the URL
        for name in names:
            self.follow_link("#" + "&".join(names))  # resets every control
            before = self.page.evaluate(FIGURES_SCRIPT.format(name))
            control = f"document.querySelector('[name={name}]')"
            if self.page.evaluate(f"{control}.tagName") == "SELECT":
                self.press_key_on(name, "ArrowDown")
            else:
                is_at_minimum = self.page.evaluate(f"{control}.value") == "0"
                self.press_key_on(name, "ArrowRight" if is_at_minimum else "ArrowLeft")
            self.assertNotEqual(self.page.evaluate(FIGURES_SCRIPT.format(name)), before, name)
            self.assertIn(f"{name}=", self.page.evaluate("location.hash"))

    def test_page_without_scripts_has_default_frames_and_working_links(self):
        expected = self.page.evaluate(STATE_SCRIPT)
        self.page.send_command("Emulation.setScriptExecutionDisabled", value=True)
        self.addCleanup(self.page.open, self.path)
        self.addCleanup(self.page.send_command, "Emulation.setScriptExecutionDisabled", value=False)
        self.page.open(self.path, 1280, 800, fragment="#bench=cut")
        self.assertEqual(self.page.evaluate(STATE_SCRIPT), expected)
        self.assertEqual(self.get_clipped_parts("cut"), [])
        self.assertEqual(self.page.evaluate("document.querySelector('#cut input').offsetWidth"), 0)

    def test_drag_updates_url_on_release(self):
        self.follow_link("#bench=cut")
        box = self.page.evaluate(
            "document.querySelector('#cut input').getBoundingClientRect().toJSON()"
        )
        mouse = {"y": box["y"] + box["height"] / 2, "button": "left"}
        self.page.send_command(
            "Input.dispatchMouseEvent", type="mousePressed", x=box["x"] + 50, **mouse
        )
        self.page.send_command(
            "Input.dispatchMouseEvent", type="mouseMoved", x=box["right"], **mouse
        )
        self.assertEqual(self.get_label("threshold"), "1")
        self.assertEqual(self.page.evaluate("location.hash"), "#bench=cut")
        self.page.send_command(
            "Input.dispatchMouseEvent", type="mouseReleased", x=box["right"], **mouse
        )
        self.assertEqual(self.page.evaluate("location.hash"), "#bench=cut&threshold=1")

    def test_player_buttons_change_epoch(self):
        for action, epoch in (("Rewind", 0), ("Step", 1), ("Step", 2), ("Back", 1)):
            self.page.click(f"[data-control=epoch] [data-action={action}]")
            self.assertEqual(self.get_label("epoch"), str(epoch), action)

    def test_formula_numbers_match_library_results(self):
        self.assertClose(self.get_formula_numbers("hand", "w=0&b=0"), [0, 0, log(2)], 5e-5)

        table = self.data.univariate.dataset.table
        options = {
            "optimizer": "momentum",
            "learning_rate": 0.3,
            "epochs": 7,
            "l2": 0,
            "holdout": 0,
        }
        result = dslr.train(table, "exam", **options)
        actual = self.get_formula_numbers("downhill", "optimizer=momentum&rate=0.3&epoch=7")
        self.assertClose(actual, [*result.model.layers[0][0], result.cost], 5e-4)

        _, _, _, _, accuracy, loss = self.get_formula_numbers("border", "degree=4&l2=0.1")
        score = self.score_holdout(self.data.bivariate, degree=4, l2=0.1)
        self.assertClose([accuracy / 100, loss], [score.accuracy, score.log_loss], 6e-4)

        score = self.score_holdout(self.data.threshold_sample, threshold=0.2)
        expected = [*score.labels.classes["bad"][:2], score.accuracy]
        self.assertClose(self.get_formula_numbers("cut", "threshold=0.2"), expected, 5e-4)

        ring = self.data.network_samples["a ring"].dataset.table
        options = {"model": "network", "hidden": 2, "optimizer": "lbfgs", "l2": 0.01, "epochs": 9}
        result = dslr.train(ring, "place", positive="inside", holdout=0, **options)
        self.assertClose(
            self.get_formula_numbers("layer", "hidden=2&time=9")[-2], result.cost, 5e-5
        )

    def score_holdout(self, sample, threshold=None, **options):
        table = sample.dataset.table
        name = sample.dataset.target.name
        positive = sample.dataset.target.positive
        training, holdout = table.take_rows(sample.training), table.take_rows(sample.holdout)
        model = dslr.train(
            training, name, positive=positive, holdout=0, tolerance=1e-8, **options
        ).model
        predictions = self.table(dslr.predictions(model, holdout, True, threshold).csv())
        return dslr.evaluate(predictions, holdout, name, positive)

    def test_page_is_self_contained_and_fits_phone_width(self):
        self.page.open(self.path, width=390, height=800, dark=True)
        self.assertEqual(
            [url for url in self.page.get_request_urls() if not url.startswith("data:")][1:], []
        )
        self.assertEqual(self.page.evaluate("document.documentElement.scrollWidth"), 390)
        self.assertLess(self.path.stat().st_size, 4_000_000)
