"""`read_csv`: a file as people really save it gives the same result as a clean one."""

import re
from datetime import date
from random import Random
from unittest import mock

from dslr import describe, limits
from tests.data.support import ReaderCase
from tests.support import (
    DATASETS,
    SCHOOL,
    as_csv,
    first_rows,
    python,
    rows_of,
    run,
)

CLEAN = "height,weight,team\n170,65.5,red\n180,80,blue\n160,49.5,red\n"


def make_cell_transform(transform, pattern=r"-?\d+\.\d+"):
    return lambda rows: [
        rows[0],
        *([transform(c) if re.fullmatch(pattern, c) else c for c in r] for r in rows[1:]),
    ]


def make_date_transform(pattern):
    return make_cell_transform(
        lambda cell: date.fromisoformat(cell).strftime(pattern), r"\d{4}-\d\d-\d\d"
    )


use_decimal_commas = make_cell_transform(lambda cell: cell.replace(".", ","))
EQUIVALENT_VARIANTS = {
    "semicolons": lambda rows: as_csv(rows, delimiter=";"),
    "tabs": lambda rows: as_csv(rows, delimiter="\t"),
    "byte-order mark": lambda rows: "\ufeff" + as_csv(rows, quoting=1),
    "CRLF": lambda rows: as_csv(rows, lineterminator="\r\n"),
    "CR": lambda rows: as_csv(rows, lineterminator="\r"),
    "spaces": lambda rows: as_csv(rows).replace(",", " , "),
    "spaces around quotes": lambda rows: as_csv(rows, quoting=1).replace(",", " , "),
    "empty rows": lambda rows: "\n\n" + as_csv(rows).replace("\n", "\n \n"),
    "rows end in a separator": lambda rows: [rows[0], *([*row, ""] for row in rows[1:])],
    "header ends in a separator": lambda rows: [[*rows[0], ""], *rows[1:]],
    "title": lambda rows: [["Results, autumn"], [], ["Exported", "2024"], *rows],
    "padded title": lambda rows: [["Results"] + [""] * (len(rows[0]) - 1), *rows],
    "sep line": lambda rows: "sep=;\n" + as_csv(rows, delimiter=";"),
    "decimal commas": lambda rows: as_csv(use_decimal_commas(rows), delimiter=";"),
    "quoted decimal commas": use_decimal_commas,
    "typographic minus": make_cell_transform(lambda cell: cell.replace("-", "−")),
    "thousands": make_cell_transform(lambda cell: f"{float(cell):,}"),
    "currency": make_cell_transform(lambda cell: f"${cell}"),
    "1.0 for 1": make_cell_transform(lambda cell: cell + ".0", r"\d+"),
    "day first": make_date_transform("%d/%m/%Y"),
    "month name": make_date_transform("%b %d, %Y"),
    "compact dates": make_date_transform("%Y%m%d"),
    "units": lambda rows: [rows[0], ["cm"] * len(rows[0]), *rows[1:]],
    "comments": lambda rows: "# one, two, three\n" * 70 + as_csv(rows),
    "footnote": lambda rows: [*rows, [], ["Source: the office, 2024"], ["All figures invented"]],
    "spaces between": lambda rows: as_csv(rows, delimiter=" ", quoting=1),
    "a unit in each cell": make_cell_transform(lambda cell: cell + " zł"),
    "header again": lambda rows: [*rows[:30], rows[0], *rows[30:]],
}


class ReadCsv(ReaderCase):
    def run_commands(self, content, target):
        self.write(content)
        columns = self.json("describe", "data.csv")["columns"]
        trained = self.json("train", "data.csv", "--target", target, "--holdout", 0, "--epochs", 3)
        predictions = self.ok("predict", "data.csv", "--probabilities").out
        return columns, trained["coefficients"], predictions

    def test_read_csv_reads_each_variant_like_the_clean_file(self):
        samples = {
            SCHOOL: "Hogwarts House",
            DATASETS / "credit.csv": "loan_status",
            DATASETS / "pokemon.csv": "Legendary",
        }
        for path, target in samples.items():
            rows = first_rows(path, 60)
            clean = self.run_commands(rows, target)
            for name, transform in EQUIVALENT_VARIANTS.items():
                with self.subTest(path.name, variant=name):
                    self.assertEqual(self.run_commands(transform(rows), target), clean)

    def test_read_csv_recognizes_missing_value_markers(self):
        for mark in ("", "NA", "n/a", "?", "NaN", "null", "#DIV/0!", " - "):
            with self.subTest(mark=mark):
                summary = describe(self.table(f"age,name\n30,a\n{mark},b\n50,c\n")).columns["age"]
                self.assertEqual((summary["count"], summary["mean"], self.notes), (2, 40, ""))

    def test_read_csv_reads_standard_input(self):
        result = python("-m", "dslr", "describe", "-", "--json", input=CLEAN)
        self.assertEqual(result.out, self.ok("describe", self.write(CLEAN), "--json").out)

    def test_read_csv_round_trips_csv_writer_output(self):
        random = Random(3)
        for trial in range(300):
            with self.subTest(trial=trial):
                n = random.randint(2, 70)
                texts = [
                    "é" + "".join(random.choices('ab ,;\t"\n|#:', k=random.randrange(8)))
                    for _ in range(n)
                ]
                xs = [random.gauss(0, 10 ** random.randint(-9, 9)) for _ in texts]
                columns = random.sample([["text", *texts], ["x", *xs], ["y", *xs]], 3)
                dialect = {
                    "delimiter": random.choice(",;\t|"),
                    "lineterminator": random.choice(["\n", "\r\n"]),
                    "quoting": random.choice([0, 1]),
                }
                table = self.table(as_csv(zip(*columns), **dialect))
                self.assertEqual((table["text"].cells, list(table["x"].numbers)), (texts, xs))

    def test_read_csv_adds_a_suffix_to_a_duplicate_name(self):
        self.assertEqual(
            self.compute_means("score,score\n1,10\n3,30\n"), {"score": 2, "score (2)": 20}
        )
        self.assertIn("used twice", self.notes)

    def test_read_csv_errors_name_the_cause(self):
        for content, phrases in {
            "": ["is empty"],
            "a,b\n": ["no rows"],
            "a,b\n1,2\n3\n4,5\n": ["line 3", "1 field"],
            "a,b\n1,2\n3,4,5\n6,7\n": ["line 3", "3 fields"],
            "a,b\n1,70,x\n2,05,y\n1,80,x\n": ["line 2", "3 fields"],
            'a,b\n1,x\n2,"y\n3,z\n': ["line 3", "quote"],
            'a,b\n"1,234",x\n"5,678",y\n': ["line 2", "--decimal"],
            b"a,b\n1,caf\xe9\n": ["not UTF-8", "--encoding"],
            b"PK\x03\x04\x00\x00": ["workbook"],
        }.items():
            with self.subTest(content):
                self.refused(["describe", self.write(content)], "data.csv", *phrases)
        self.refused(["describe", "absent.csv"], "absent.csv")

    def test_read_csv_options_resolve_ambiguity(self):
        self.assertEqual(self.compute_means('a,b\n"1,234",x\n', decimal="."), {"a": 1234})
        self.assertEqual(self.compute_means('a,b\n"1,234",x\n', decimal=","), {"a": 1.234})
        self.assertEqual(
            self.compute_means(b"caf\xe9 b\n1 x\n", encoding="cp1252", delimiter=" "), {"café": 1}
        )

    def test_read_csv_infers_the_decimal_mark_from_other_columns(self):
        self.assertEqual(
            self.compute_means("a;b;c\n1.234;2,5;1,500\n"), {"a": 1234, "b": 2.5, "c": 1.5}
        )

    def test_read_csv_enforces_size_limits(self):
        with mock.patch.object(limits, "MAX_FILE_BYTES", 10):
            self.refused(["describe", self.write(CLEAN)], "the limit is 10")
        self.refused(["describe", self.write("x," * 6000 + "x\n")], "columns: 6,001")

    def test_read_csv_uses_one_decimal_mark_per_file(self):
        self.assertEqual(
            self.table('x,picked\n0.5,"1,2"\n0.7,"1,2"\n1,"2,3"\n')["picked"].kind, "categorical"
        )
        self.refused(["describe", self.write("a;b\n950;x\n1.200;y\n")], "line 3", "--decimal")
        self.assertEqual(self.table("a,b\n950,x\n1.200,y\n")["a"].numbers[1], 1.2)

    def test_predict_applies_the_saved_decimal_mark_and_missing_codes(self):
        # y is the price, and the mean price is 2000.
        self.write("price;y\n1.000;1000,0\n3.000;3000,0\n-999;2000,0\n")
        self.ok(
            "train",
            "data.csv",
            "--target",
            "y",
            "--model",
            "linear",
            "--missing",
            -999,
            "--weights",
            "w.csv",
        )
        for model in ("model.json", "w.csv"):
            with self.subTest(model=model):
                for text, expected in (
                    ("price;k\n2.900;a\n-999;b\n", [2900, 2000]),
                    ("price,k\n2.900,a\n2.5,b\n", [2.9, 2.5]),
                ):
                    predictions = rows_of(self.ok("predict", self.write(text), model).out)[1:]
                    self.assertClose([float(y) for _, y in predictions], expected)

    def test_evaluate_suggests_a_working_encoding_option(self):
        predictions = self.write("y\na\nb\n".encode("utf-16"), "predictions.csv")
        arguments = ["evaluate", predictions, self.write("y\na\nb\n")]
        self.refused(arguments, "--predictions-encoding utf-16")
        self.assertEqual(self.json(*arguments, "--predictions-encoding", "utf-16")["accuracy"], 1)

    def test_commands_strip_control_characters(self):
        self.write("a\x1b[2J,b\n1,x\x07\x1b]0;t\n2\x1b[1m!,y\x9b\n3,y\x9b\n4,x\x07\x1b]0;t\n")
        for arguments in (
            ["describe"],
            ["train", "--target", "b"],
            ["predict", "--keep", "a"],
            ["train"],
        ):
            with self.subTest(arguments=arguments):
                result = run(arguments[0], "data.csv", *arguments[1:])
                self.assertNotRegex(result.out + result.err, "[\x07\x1b\x9b]")

    def test_predict_outputs_every_row(self):
        self.ok("train", self.write("x,y\n1,a\n2,a\n8,b\n9,b\n"), "--target", "y")
        random = Random(1)
        for trial in range(40):
            with self.subTest(trial=trial):
                xs = [
                    random.choice(["", "NA", random.randrange(10)])
                    for _ in range(random.randint(0, 8))
                ]
                rows = [[random.choice(["", "k"]), x] for x in [3, *xs]]
                rows += [
                    ["Total", sum(x for _, x in rows if isinstance(x, int))]
                ] * random.randrange(2)
                for text in (
                    as_csv([["kind", "x"], *rows]),
                    "x\n" + "".join(f"{x}\n" for x in [3, *xs, 4]),
                ):
                    predictions = rows_of(self.ok("predict", self.write(text), "--keep", "x").out)
                    self.assertEqual(
                        [row[1] for row in predictions],
                        [line.split(",")[-1] for line in text.splitlines()],
                    )
