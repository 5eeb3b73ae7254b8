"""A class's area is proportional to its row count. All the tables here are invented."""

import json
from math import nan
from random import Random

import dslr
from dslr import Exploration, Table
from dslr.charts.points import build_point_cloud
from tests.browser import BrowserCase
from tests.support import Case

# Paints the chart on a canvas, and gives how many pixels of the plot are blue and how many orange.
COUNT_PIXELS = """(async () => {
  const svg = document.documentElement, image = new Image(), zoom = 3;
  image.src = 'data:image/svg+xml,' + encodeURIComponent(svg.outerHTML);
  await image.decode();
  const box = svg.querySelector('[data-plot]').getBoundingClientRect();
  const frame = svg.getBoundingClientRect(), side = Math.round(zoom * box.width);
  const context = new OffscreenCanvas(side, side).getContext('2d');
  context.scale(zoom, zoom);
  context.drawImage(image, frame.x - box.x, frame.y - box.y, frame.width, frame.height);
  const pixels = new Uint32Array(context.getImageData(0, 0, side, side).data.buffer);
  return [0xffb27200, 0xff009fe6].map(color => pixels.filter(each => each == color).length);
})()"""
TOOLTIP_LINES = (
    "[...document.querySelectorAll('.tip[display=inline] text')].map(text => text.textContent)"
)


def explore(**columns):
    return Exploration(Table.from_columns(columns), "kind")


def make_cloud(**columns):
    return build_point_cloud(explore(**columns), ["x", "y"])


class PointCloudTest(Case):
    def test_get_cells_bins_nearby_rows_and_omits_missing_values(self):
        # 0 to 100, padded by 4%, is -4 to 104, so v lands on (v + 4) / 108 of 600 units:
        # 50 on 300, which is bin 20 of those 15 wide, and 23 on 150, which is bin 10.
        cloud = make_cloud(x=[0, 50, 50, 50, 100, nan], y=[100, 23, 23, 23, 0, 7], kind="aaabbb")
        singletons, boxes, *_ = cloud.get_cells("x", "y")
        self.assertEqual(singletons, [[0], [1]])
        self.assertEqual(boxes, [{20 * 40 + 10: 2}, {20 * 40 + 10: 1}])
        notes = cloud.format_notes(("x", "y"))
        self.assertIn("holds 3. Left out for a missing value: 1 row.", notes)

    def test_get_cells_counts_every_row_once_including_outliers(self):
        random = Random(1)
        xs = [random.gauss(0, 1) for _ in range(4000)]
        ys = [random.gauss(0, 1) for _ in range(4000)]
        xs[:2] = 10**6, -(10**6)
        cloud = make_cloud(x=xs, y=ys, kind="ab" * 2000)
        for singletons, boxes in zip(*cloud.get_cells("x", "y")[:2]):
            self.assertEqual(len(singletons) + sum(boxes.values()), 2000)
        # The outliers are in the first and the last of the 40 bins.
        ranges = json.loads(cloud.serialize_rows())["features"][0]["ranges"]
        self.assertRegex(ranges["0"], "^-1000000,")
        self.assertRegex(ranges["39"], ",1000000$")


class PointCloudBrowserTest(BrowserCase):
    def open_chart(self, **columns):
        dslr.scatter_chart(explore(**columns), "x", "y").save("chart.svg")
        self.browser.open("chart.svg")
        return self.browser

    def test_draw_gives_each_class_an_area_proportional_to_its_rows(self):
        random = Random(2)
        rows = range(6000)
        labels = ["b" if i % 4 == 0 else "a" for i in rows]  # a quarter are orange
        children = [99] + [random.randrange(4) for _ in rows[1:]]
        for xs in (children, [random.gauss(0, 1) for _ in rows]):
            page = self.open_chart(x=xs, y=[random.randrange(21, 60) for _ in rows], kind=labels)
            blue, orange = page.evaluate(COUNT_PIXELS)
            self.assertAlmostEqual(orange / (blue + orange), 1 / 4, delta=0.03)

    def test_tooltip_lists_class_counts_and_legend_hides_a_slice(self):
        # 30 and 10 rows in the middle, and a single row in two corners
        values = [0, 10] + [5] * 40
        page = self.open_chart(x=values, y=values, kind="aa" + "a" * 30 + "b" * 10)
        page.click("[data-plot]")
        self.assertEqual(
            page.evaluate(TOOLTIP_LINES),
            ["40 rows", "kind: a in 30 rows (75%)", "kind: b in 10 rows (25%)", "x: 5", "y: 5"],
        )
        page.click("[data-toggle=c1]")
        blue, orange = page.evaluate(COUNT_PIXELS)
        self.assertTrue(blue > 0 and orange == 0)
        self.assertEqual(page.get_errors(), [])

    def test_tooltip_names_a_rare_class_and_omits_a_hidden_one(self):
        values = [0, 10] + [5] * 4
        page = self.open_chart(x=values, y=values, kind="aaaaab")
        page.click("[data-plot]")
        lines = page.evaluate(TOOLTIP_LINES)
        self.assertEqual(lines[:3], ["4 rows", "kind: a in 3 rows (75%)", "kind: b in 1 row (25%)"])
        self.assertEqual(lines[3:], ["– line 6", "x: 5", "y: 5"])
        page.click("[data-toggle=c0]")
        page.click("[data-plot]")
        self.assertEqual(page.evaluate(TOOLTIP_LINES)[:2], ["1 row", "kind: b in 1 row (100%)"])
