"""Columns of dates and times, from the file to conditions and saved models."""

import json
from datetime import date, timedelta
from random import Random

import dslr
from dslr import DslrError, LinearRegression
from dslr.data.dates import is_date, list_sort_keys, parse_days, parse_minutes
from dslr.models.serialization import compute_checksum
from tests.support import (
    Case,
    rows_of,
)


class DateColumns(Case):
    MONTHS = [["date", "n"], *([f"{month}/1/2021", month] for month in range(1, 13))]

    RACE = [["finish", "y"], *([f"{m}:30", m + 0.5] for m in range(20, 56, 3))]

    def select_values(self, rows, condition):
        return list(self.table(rows, where=condition)["n"].numbers)

    def test_is_date_recognizes_common_formats(self):
        for cell in (
            "2024-01-31T10:00",
            "31.1.24",
            "Wed, 31 Jan 2024",
            "31 janvier 2024",
            "2024年1月31日",
        ):
            with self.subTest(cell=cell):
                self.assertTrue(is_date(cell), cell)
        for cell in ("May", "18-25", "Market 12", "Grade 10", "3+", "50:50"):
            with self.subTest(cell=cell):
                self.assertFalse(is_date(cell), cell)

    def test_parsed_dates_sort_chronologically(self):
        for cells in (
            ["2023-12-31 9:05", "2023-12-31T10:00", "2024-1-2"],
            ["31.12.99", "2.1.00", "1.2.00"],
            ["12/31/2023", "1/2/2024", "2/1/2024"],
            ["Dec 31, 2023 12:30 am", "31 Dec 2023 1:00 pm", "Mon, 1 April 2024"],
        ):
            with self.subTest(cells=cells):
                first, second, third = list_sort_keys(cells)
                self.assertTrue(() < first < second < third, cells)

    def test_where_does_not_resolve_the_day_month_order(self):
        self.write(self.MONTHS)
        for condition in ("date>=2021-06-01", "date>=6/1/2021", "date>=6/13/2021"):
            with self.subTest(condition=condition):
                self.refused(
                    ["describe", "data.csv", "--where", condition], "ambiguous", "2024-01-31"
                )
        self.assertEqual(len(self.select_values(self.MONTHS, "date>=2021")), 12)  # in either order

    def test_where_uses_the_order_of_an_unambiguous_cell(self):
        rows = [*self.MONTHS, ["1/13/2021", 13]]
        for condition in ("date>=2021-06-01", "date>=6/1/2021", "date>31/5/2021"):
            with self.subTest(condition=condition):
                self.assertEqual(self.select_values(rows, condition), [6, 7, 8, 9, 10, 11, 12])

    def test_where_rejects_an_ambiguous_value_among_iso_dates(self):
        self.write("date,n\n2021-03-01,1\n2021-07-01,2\n")
        self.refused(["describe", "data.csv", "--where", "date>6/1/2021"], "ambiguous")

    def test_day_count_agrees_with_datetime(self):
        random = Random(0)
        for count in random.sample(range(30_000), 50):
            with self.subTest(count=count):
                day = date(1970, 1, 1) + timedelta(count)
                for pattern in ("%Y-%m-%d", "%d/%m/%Y", "%Y%m%d", "%b %d, %Y", "%a, %d %B %Y"):
                    self.assertEqual(parse_days(day.strftime(pattern), day_first=True), count)
        for cell in ("31 Jan", "5 janvier 2024", "30/2/2024", "12:30", "7"):
            with self.subTest(cell=cell):
                self.assertIsNone(parse_days(cell, day_first=True), cell)

    def test_predict_uses_the_saved_day_month_order(self):
        self.write([["date", "y"], *([f"1/{day}/2021", day] for day in range(1, 16))])
        self.ok("train", "data.csv", "--target", "y", "--model", "linear", "--features", "date")
        self.write("date\n2/1/2021\n2021-01-20\n", "new.csv")
        predictions = [float(row[-1]) for row in rows_of(self.ok("predict", "new.csv").out)[1:]]
        self.assertClose(predictions, [31 + 1, 20], 1e-5)
        self.write("date\n2/1/2021\n13/1/2021\n", "new.csv")
        self.refused(["predict", "new.csv"], "line 3", "month first")

    def test_fit_reads_dates_and_rejects_ambiguous_ones(self):
        model = LinearRegression().fit([[date(2021, 1, day)] for day in (1, 2, 4)], [1, 2, 4])
        self.assertClose(model.predict([["1/20/2021"]]), [20], 1e-5)
        with self.assertRaisesRegex(DslrError, "ambiguous"):
            model.predict([["2/1/2021"]])
        with self.assertRaisesRegex(DslrError, "ambiguous"):
            LinearRegression().fit([row[:1] for row in self.MONTHS[1:]], range(12))

    def test_load_model_accepts_a_feature_without_a_time_key(self):
        self.ok("train", self.write("x,y\n1,a\n2,a\n8,b\n9,b\n"), "--target", "y")
        content = json.loads(self.read("model.json"))
        del content["checksum"], content["features"][0]["time"]
        self.write(json.dumps({**content, "checksum": compute_checksum(content)}), "model.json")
        self.assertEqual(dslr.load_model("model.json").predict([[1], [9]]), ["a", "b"])

    def test_times_and_durations_convert_to_minutes(self):
        cells = ["9:30 pm", "12:15 am", "0:01:30.6", "1 day, 2:00:00"]
        self.assertClose(
            list(map(parse_minutes, cells)), [21 * 60 + 30, 15, 1 + 30.6 / 60, 26 * 60]
        )

    def test_kind_is_time_for_durations_but_not_ratios(self):
        self.assertEqual(self.table(self.RACE)["finish"].kind, "time")
        self.assertEqual(self.table("mix\n" + "50:50\n60:40\n" * 9)["mix"].kind, "categorical")
        self.assertEqual(len(self.table(self.RACE, where="finish<26:00")), 2)  # 20:30 and 23:30

    def test_predict_uses_the_saved_time_format(self):
        options = ["--model", "linear", "--features", "finish", "--weights", "weights.csv"]
        self.ok("train", self.write([*self.RACE, ["DNF", 37]]), "--target", "y", *options)
        for name in ("model.json", "weights.csv"):
            with self.subTest(name=name):
                predictions = dslr.load_model(name).predict([["19:15"], ["1:00:30"]])
                self.assertClose(predictions, [19 + 15 / 60, 60 + 30 / 60], 1e-5)
