import html
import re
import shlex
from base64 import b64decode
from random import Random

import dslr
from tests.support import DATASETS, NEW_STUDENTS, SCHOOL, Case

TINY = [DATASETS / "tiny.csv", "--target", "passed"]


class Report(Case):
    def list_section_titles(self, *arguments):
        self.ok("report", *arguments)
        return re.findall(r"<h2 [^>]*>\d\. (.*?)</h2>", self.read("report/index.html"))

    def test_report_matches_train_and_predict(self):
        process = self.ok("report", SCHOOL, "--predict", NEW_STUDENTS)
        page = self.read("report/index.html")
        self.assertEqual((len(process.out.splitlines()), page.count("<h2")), (6, 7))
        self.assertLess(len(page), 4_000_000)
        self.ok("train", SCHOOL)
        self.assertEqual(self.read("report/model.json"), self.read("model.json"))
        predicted_csv = self.ok("predict", NEW_STUDENTS, "--probabilities").out
        self.assertEqual(self.read("report/predictions.csv"), predicted_csv)

    def test_report_omits_inapplicable_sections(self):
        self.assertEqual(
            self.list_section_titles(TINY[0]), ["The data", "The statistics", "The charts"]
        )
        arguments = self.write("c,y\np,a\nq,b\np,a\n"), "--target", "y"
        for case_arguments in (
            arguments,
            [*TINY, "--model", "network"],
            [TINY[0], "--target", "study", "--model", "linear"],
        ):
            with self.subTest(case_arguments):
                self.assertEqual(
                    len(self.list_section_titles(*case_arguments, "--predict", case_arguments[0])),
                    7,
                )

    def test_report_counts_are_correct_and_commands_run(self):
        rows = [
            ["id", "<b>x</b>", "z", "y"],
            *([i, i % 9, i % 4, "ab"[i % 2]] for i in range(40)),
            [40, 900, "", "a"],
        ]
        self.ok("report", self.write(rows), "--target", "y", "--l2", 3, "--predict", "data.csv")
        page = self.read("report/index.html")
        self.assertIn(
            "with 1 missing value and 4 duplicate rows", page
        )  # the rows repeat after 9 · 4 = 36
        self.assertRegex(page, "&lt;b&gt;x&lt;/b&gt;</th>.*feature</td><td>0</td><td>1</td>")
        self.assertNotIn("<b>", page)
        commands = re.findall("<code>(.*?)</code>", page)
        self.assertEqual(len(commands), 8)
        for command in commands:
            self.ok(*shlex.split(html.unescape(command))[3:])
        self.assertEqual(self.read("model.json"), self.read("report/model.json"))


class Consistency(Case):
    """On generated tables, the sentences, the tables and the charts agree."""

    def generate_table(self, seed):
        random = Random(seed)
        rows, kind = [["#", "a", "b", "c", "y"]], ("two", "three", "continuous")[seed % 3]
        for i in range(random.choice([12, 60])):
            a, b, c = random.gauss(0, 1), random.randrange(4), random.choice("pq")
            z = 3 * a + (c == "p") + random.gauss(0, random.choice([0.01, 1]))
            y = {"two": z > 0, "three": "lmh"[(z > -1) + (z > 1)], "continuous": round(z, 2)}[kind]
            rows.append([500 - i, a, b, c, y])
        options = random.choice(
            [[], ["--validation", 0.2], ["--holdout", 0], ["--multiclass", "ovr"]]
        )
        return kind, rows, options

    def test_report_text_matches_figures_on_generated_tables(self):
        for seed in range(12):
            kind, rows, options = self.generate_table(seed)
            with self.subTest(seed):
                summary = self.json("report", self.write(rows), "--target", "y", *options)[
                    "summary"
                ]
                page = html.unescape(self.read("report/index.html"))
                self.assertRegex(
                    "\n".join(summary), r"^Predicting y .*\n.* rows\).*\n.*depend most on a"
                )
                epochs, cost = re.search(
                    r"ended: .*? ((?:after|at) .*?) \(.* cost (\S+)\.<", page
                ).groups()
                self.assertIn(f"to {cost} {epochs}", page)
                has_validation_curve = "data-toggle" in self.read(
                    "report/loss_curve.svg"
                ) and "validation" in self.read("report/loss_curve.svg")
                self.assertEqual("validation line" in page, has_validation_curve)
                self.assertEqual("separate clouds" in page, kind != "continuous")
                self.assertEqual("The RMSE is" in page, kind == "continuous")
                for key, line, truth, predicted in re.findall(
                    r"># (\d+), line (\d+)</th>\D*?>(\S+)</td>\D*?>(\S+)</td>",
                    page.replace("<td", " <td"),
                ):
                    self.assertEqual(
                        [key, truth],
                        [
                            str(rows[int(line) - 1][0]),
                            f"{rows[int(line) - 1][-1]}".removesuffix(".0"),
                        ],
                    )
                    self.assertNotEqual(truth, predicted)
                self.assertTrue(
                    "largest errors" in page and "># " in page or "every one of" in page
                )

    def test_report_names_redundant_feature_in_model(self):
        self.write([["a", "twice", "y"], *([i, 2 * i, i % 3 > 0] for i in range(12))])
        self.ok("report", "data.csv", "--target", "y")
        self.assertIn("still uses &#x27;twice&#x27;", self.read("report/index.html"))

    def test_report_shows_warning_in_summary_and_section(self):
        self.ok("report", *TINY, "--predict", self.write("study,sleep\n9000,7\n"))
        top, _, rest = self.read("report/index.html").partition("<main>")
        for arguments, section in (
            ("too few to set any aside", "The score"),
            ("lies far", "The predictions"),
        ):
            with self.subTest(section):
                self.assertIn(arguments, top)
                self.assertIn(arguments, rest.partition(section)[2].partition("</section>")[0])


class Download(Case):
    def test_report_embeds_predictions_as_download(self):
        self.ok("report", *TINY, "--predict", TINY[0])
        (link,) = re.findall(r'<a [^>]*href="([^#].*?)"', self.read("report/index.html"))
        self.assertEqual(
            b64decode(link.partition(",")[2]).decode(), self.read("report/predictions.csv")
        )


class Selection(Case):
    def test_report_applies_where_and_frequency(self):
        rows = [[i % 7, i * i % 11, "ab"[i % 3 > 0], 1 + i % 2, i // 10] for i in range(20)]
        self.write([["u", "v", "y", "n", "part"], *rows])
        self.ok("report", "data.csv", "--target", "y", "--frequency", "n", "--where", "part=0")
        page = html.unescape(self.read("report/index.html"))
        self.assertIn("has 20 rows and 5 columns, with 0 missing values and 0 duplicate rows", page)
        self.assertRegex(page, "only the 10 rows where part=0.* makes 15 rows")  # 5 · 1 + 5 · 2
        line_numbers = re.findall(r"line (\d+)</th>", page)
        self.assertEqual(len(line_numbers), len(set(line_numbers)))
        for command in re.findall("<code>(.*?)</code>", page):
            arguments = shlex.split(command)[3:]
            out = self.ok(*arguments).out
            if arguments[0] == "describe":
                self.assertRegex(out, r"Count +15\.0")
        for chart in ("scatter_plot.svg", "pair_plot.svg"):
            self.assertEqual(self.read(chart), self.read(f"report/{chart}"))

    def test_study_counts_no_outliers_when_iqr_is_zero(self):
        page = dslr.study({"x": [0] * 9 + [6e6]}).files["index.html"]
        self.assertIn("<td>0</td><td>-</td>", page)
        self.assertIn("<td>6,000,000</td>", page)

    def test_study_explains_important_but_redundant_feature(self):
        random = Random(0)
        a, b = ([random.randrange(50) for _ in range(60)] for _ in "ab")
        total = [i + j for i, j in zip(a, b)]
        table = {"a": a, "b": b, "total": total, "y": [t > 50 for t in total]}
        self.assertIn("and yet the advice holds", dslr.study(table, "y").files["index.html"])
