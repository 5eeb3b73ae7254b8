import os
import re
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import dslr
from dslr import Exploration, Table
from dslr.analysis.homogeneity import is_discriminative
from dslr.charts.axes import fit_ticks
from dslr.charts.classifier_curves import build_classifier_curves
from dslr.charts.contours import draw_contour, make_grid
from dslr.charts.histogram import Histogram
from dslr.charts.lines import draw_line
from dslr.charts.scales import Scale, compute_ticks, format_ticks
from dslr.charts.svg import estimate_text_width, wrap_text
from dslr.charts.theme import assign_styles
from dslr.maths.grouped_series import GroupedSeries
from tests.support import DATASETS, SCHOOL, Case, run

CHARTS = {"histogram": "histogram.svg", "scatter": "scatter_plot.svg", "pairplot": "pair_plot.svg"}


def explore(target=None, **columns):
    return Exploration(Table.from_columns(columns), target)


def extract_text(svg):
    return " ".join("".join(ElementTree.fromstring(svg).itertext()).split())


class GeometryTest(Case):
    def test_compute_ticks_returns_round_numbers(self):
        # 0.9 in at most 4 steps needs 0.225 a step, and the next round step is 0.5.
        self.assertClose(compute_ticks(0.1, 1, 4), [0.5, 1])
        self.assertEqual(format_ticks(compute_ticks(0, 0.3, 3))[0], ["0", "0.1", "0.2", "0.3"])
        self.assertEqual(format_ticks(compute_ticks(0, 2e-12, 2))[0], ["0", "1e-12", "2e-12"])

    def test_format_ticks_abbreviates_large_values(self):
        self.assertEqual(format_ticks([0, 6e6])[0], ["0", "6M"])
        self.assertEqual(format_ticks([0, 2.5e9])[0], ["0", "2.5B"])

    def test_chart_commands_give_integer_features_integer_ticks(self):
        self.write("a,b\n1,3\n2,1\n3,2\n1,2\n")
        for command, file in CHARTS.items():
            with self.subTest(command=command):
                self.ok(command, "data.csv")
                svg = Path(file).read_text(encoding="utf-8")
                self.assertIn(">2<", svg)
                self.assertNotIn(">1.5<", svg)

    def test_fit_ticks_keeps_two_ticks_on_a_short_axis(self):
        random = Random(0)
        for _ in range(300):
            low = random.uniform(-1, 1) * 10 ** random.randint(-3, 9)
            scale = Scale(low, low + abs(low) * 10 ** random.uniform(-3, 2), 82)
            labels, _ = fit_ticks(scale, 11, is_horizontal=True)
            self.assertGreaterEqual(len(set(labels.values())), 2, scale)

    def test_draw_bins_maps_edges_and_proportions_to_pixels(self):
        # Edges 0, 5, 10 on 200 pixels are 0, 100, 200. Heights ¼, ¾ of 80 are 60, 20 from the top.
        series = GroupedSeries("x", [0, 6, 8, 10], [range(4)])
        histogram = Histogram(series, assign_styles(["a"]), bins=2)
        svg = histogram.draw_bins(Scale(0, 10, 200), Scale(0, 1, 80))
        self.assertIn('d="M0 80V60H100V20H200V80"', svg)

    def test_draw_contour_draws_a_linear_boundary_as_one_segment(self):
        # 2x + 3y > 1.3 cuts the corner from (0.65, 0) to (0, 0.4333) off the unit square.
        values = [2 * x + 3 * y - 1.3 for x, y in zip(*make_grid(0, 1, 0, 1, 21))]
        numbers = list(map(float, re.findall(r"[\d.]+", draw_contour(values, 21, 300))))
        corners = set(zip(numbers[::2], numbers[1::2]))
        self.assertEqual(corners, {(0, 0), (300, 0), (300, 300), (195, 300), (0, 170)})

    def test_draw_line_keeps_an_oscillation_when_decimating(self):
        line = draw_line(
            [(i, i % 2) for i in range(2001)],
            Scale(0, 2000, 600),
            Scale(0, 1, 50),
            assign_styles(["a"])[0],
        )
        heights = re.search('d="M(.*?)"', line)[1].split()[1::2]
        self.assertGreater(min(heights.count("0"), heights.count("50")), 300)

    def test_wrap_text_respects_max_width_and_max_lines(self):
        random = Random(8)
        for _ in range(200):
            content = "".join(random.choices("ab W_身é", k=random.randrange(60)))
            lines = wrap_text(content, 10, 70, 3)
            self.assertLessEqual(len(lines), 3)
            self.assertLessEqual(max(estimate_text_width(line, 10) for line in lines), 70 + 1e-9)

    def test_assign_styles_gives_house_colors_and_distinct_dashes_and_markers(self):
        red, green = assign_styles(["Gryffindor", "Slytherin"])
        for style, strongest in ((red, 0), (green, 1)):
            channels = list(bytes.fromhex(style.color[1:]))
            self.assertEqual(channels.index(max(channels)), strongest)
        self.assertTrue(red.dash != green.dash and red.marker != green.marker)


class TitleTest(Case):
    def test_chart_commands_answer_the_hogwarts_questions(self):
        ranking = self.json("histogram", SCHOOL)["ranking"]
        self.assertEqual((len(ranking), ranking[0]["feature"]), (13, "Care of Magical Creatures"))
        self.assertIn(
            "Care of Magical Creatures is the most homogeneous",
            extract_text(self.read("histogram.svg")),
        )
        self.assertEqual(len(self.json("scatter", SCHOOL)["ranking"]), 13 * 12 / 2)
        self.assertIn("repeats", " ".join(self.json("pairplot", SCHOOL)["drop"].values()))
        self.assertLess(len(self.read("pair_plot.svg")), 1_600_000)

    def test_histogram_and_scatter_charts_open_on_the_requested_features(self):
        data = Exploration(dslr.read_csv(DATASETS / "pokemon.csv"), "Legendary")
        self.assertTrue(dslr.histogram_chart(data, "speed").title.startswith("Speed"))
        self.assertTrue(dslr.scatter_chart(data, "Speed", "HP").title.endswith("Speed and HP"))

    def test_ranking_shifts_the_minimum_to_one_for_the_cv(self):
        # Shifted by 4, the class means are 2 and 6: their mean is 4, and they lie 2 from it.
        self.assertClose(explore("y", x=[-3, -1, 1, 3], y="aabb").ranking()[0].cv, 50)

    def test_ranking_reports_the_largest_pairwise_ks_distance(self):
        self.assertEqual(explore("y", x=[1, 3, 2, 5, 4, 9], y="aabbcc").ranking()[0].ks, 1)

    def test_max_ks_distance_equals_the_largest_over_all_pairs(self):
        random = Random(4)
        for class_count in range(2, 30):
            with self.subTest(class_count=class_count):
                values = [random.randrange(12) for _ in range(200)]
                groups = [range(k, 200, class_count) for k in range(class_count)]
                series = GroupedSeries("x", values, groups)
                self.assertEqual(series.max_ks_distance, max(series.ks_distances))

    def test_calibration_title_gives_the_point_farthest_from_the_diagonal(self):
        for seed in range(5):
            with self.subTest(seed=seed):
                random = Random(seed)
                x = [random.gauss(0, 1) for _ in range(200)]
                table = Table.from_columns({"x": x, "sick": [int(v > random.random()) for v in x]})
                plot = build_classifier_curves(dslr.train(table, "sick").holdout.score)[
                    "calibration"
                ]
                p, share = max(plot.lines[0], key=lambda point: abs(point[0] - point[1]))
                self.assertIn(f"predicts {p:.0%}, and {share:.0%} have sick = 1", plot.title)

    def test_is_discriminative_rarely_accepts_noise(self):
        # At 1%, 400 features give about 4, and 12 would be four standard deviations more.
        random = Random(0)
        noise = {f"n{j}": [random.random() for _ in range(80)] for j in range(400)}
        data = explore("y", **noise, real=range(80), y=sorted("abcd" * 20))
        separating = [name for name, series in data.series.items() if is_discriminative(series)]
        self.assertTrue("real" in separating and len(separating) <= 12, separating)

    def test_chart_commands_report_no_correlated_pair_and_no_homogeneous_feature(self):
        self.write("a,b,y\n1,2,p\n2,1,p\n3,2,q\n4,1,q\n")
        self.assertIn("No two features are alike", self.ok("scatter", "data.csv").out)
        self.write("a,y\n1,p\n2,p\n3,q\n4,q\n")
        self.assertIn(
            "No numeric feature is homogeneous",
            self.ok("histogram", "data.csv", "--target", "y").out,
        )

    def test_histogram_shows_proportions_and_counts_of_a_categorical_feature(self):
        self.write([["sex", "y"], *zip("ffffmmmmm", "nyyynnnny")])
        self.ok("histogram", "data.csv", "--target", "y", "--feature", "sex")
        self.assertRegex(
            extract_text(self.read("histogram.svg")),
            r"75% of the rows where sex is f have y = y, against 20% .*f \(4 rows\)",
        )

    def test_scatter_chart_plots_a_continuous_target_against_its_strongest_feature(self):
        chart = dslr.scatter_chart(explore("y", a=[2, 1, 2, 1], b=[0, 1, 2, 3], y=[0.5, 3, 5.5, 8]))
        self.assertEqual(chart.title, "y against b (r = 1.0000)")
        self.assertIn("y rises by 2.5 per unit of b", extract_text(chart.svg))

    def test_names_by_homogeneity_ranks_a_constant_last(self):
        self.assertEqual(
            explore("y", fixed=[7] * 4, x=[1, 2, 3, 4], y="abab").names_by_homogeneity,
            ["x", "fixed"],
        )

    def test_loss_curve_has_one_line_per_classifier(self):
        self.ok("train", SCHOOL, "--multiclass", "ovr", "--epochs", 2, "--loss-curve", "loss.svg")
        self.assertEqual(
            set(re.findall(r'class="(c\d)"', self.read("loss.svg"))), {"c0", "c1", "c2", "c3"}
        )


class EdgeCaseTest(Case):
    def test_chart_commands_escape_markup_in_names(self):
        self.write(
            'R&D <spend>,"say ""hi""\x01",label\n1,4,</text><b>x</b>\n'
            "2,3,</text><b>x</b>\n8,9,]]>\n9,7,]]>\n"
        )
        for command, file in CHARTS.items():
            with self.subTest(command=command):
                self.ok(command, "data.csv", "--target", "label")
                for name in ("R&D <spend>", 'say "hi"', "</text><b>x</b>"):
                    self.assertIn(name, extract_text(self.read(file)))

    def test_chart_commands_handle_constant_and_extreme_columns(self):
        self.write(
            "far,fixed,flag,tiny,big,y\n3.000001,7,0,1e-300,1e16,a\n"
            "3.000002,7,1,,10000000000000002,b\n900000,7,1,2e-300,1e16,a\n"
        )
        for command, file in CHARTS.items():
            with self.subTest(command=command):
                for target in ([], ["--target", "y"]):
                    self.ok(command, "data.csv", *target)
                    self.assertNotRegex(self.read(file), r"\bnan\b|\binf\b")
                    self.assertLess(len(self.read(file)), 100_000)

    def test_chart_options_reject_extensions_other_than_svg(self):
        self.refused(["histogram", SCHOOL, "-o", "chart.png"], "chart.svg", code=2)
        self.refused(["train", SCHOOL, "--loss-curve", "loss.pdf"], "loss.svg", code=2)

    def test_train_writes_the_loss_curve_after_divergence(self):
        arguments = "--optimizer", "batch", "--learning-rate", 500, "--loss-curve", "loss.svg"
        self.assertEqual(
            run("train", DATASETS / "tiny.csv", "--target", "passed", *arguments).code, 1
        )
        self.assertIn("diverged", extract_text(self.read("loss.svg")))
        self.assertCountEqual(os.listdir(), ["loss.svg", ".dslr-checksums.json"])

    def test_pairplot_and_scatter_charts_limit_the_feature_count(self):
        random = Random(9)
        noise = {f"n{j}": [random.random() for _ in range(20)] for j in range(45)}
        data = explore("y", **noise, signal=range(20), y="a" * 10 + "b" * 10)
        text = extract_text(dslr.pairplot_chart(data).svg)
        self.assertIn("15 most informative of 46", text)
        self.assertIn("signal", text)
        # 15 · 14 / 2 pairs and the map of them, for a wide screen and for a phone
        self.assertEqual(dslr.scatter_chart(data).svg.count('class="view"'), 2 * (105 + 1))
