from random import Random

from tests.model_selection.support import DATA, SplitterCase, make_random_walks


def replace_dates(name, times):
    header, *rows = make_random_walks()
    return [[name, *header[1:]], *([time, *row[1:]] for time, row in zip(times, rows))]


class TimeSplitting(SplitterCase):
    def test_time_splitter_tests_on_later_rows_for_any_file_order_and_date_format(self):
        for date_format in ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%b %d, %Y", "%Y%m%d"):
            with self.subTest(date_format):
                header, *rows = make_random_walks(date_format)
                days = Random(5).sample(range(300), 300)
                splitter = self.get_splitters([header, *(rows[d] for d in days)], model="linear")[0]
                training, test = splitter.split(range(300), 0.2)
                _, validation = splitter.split(training, 30 / 240)
                self.assertEqual(sorted(days[i] for i in test), list(range(240, 300)))
                self.assertEqual(sorted(days[i] for i in validation), list(range(210, 240)))
                for training, test in splitter.make_folds(range(300), 5):
                    self.assertLess(max(days[i] for i in training), min(days[i] for i in test))

    def test_time_splitter_trains_on_undated_rows(self):
        header, *rows = make_random_walks()
        splitter = self.get_splitters([header, *rows, ["", *rows[0][1:]]], model="linear")[0]
        self.assertEqual(splitter.split(range(301), 0.2).test, list(range(240, 300)))

    def test_time_splitter_keeps_equal_times_together(self):
        table = replace_dates("year", [2000] * 280 + [2001] * 20)
        splitter = self.get_splitters(table, model="linear", time="year")[0]
        self.assertEqual(splitter.split(range(300), 0.2).test, list(range(280, 300)))


class TimeDetection(SplitterCase):
    def test_find_time_order_classifies_columns_by_name_and_values(self):
        random = Random(0)
        dates = random.sample([row[0] for row in make_random_walks()[1:]], 300)
        for name, times, expected in (
            ("time", [1949 + i / 12 for i in range(300)], ["time time", "rows"]),
            (
                "period",
                [f"{1940 + i // 4}Q{i % 4 + 1}" for i in range(300)],
                ["time period", "rows"],
            ),
            ("year", [1950 + i // 100 for i in range(300)], ["rows", "time year"]),
            ("date", dates, ["time date", "rows"]),
            ("birth_date", dates, ["rows"]),
            ("Time", [i % 12 for i in range(300)], ["rows"]),
            ("time", sorted(random.randrange(900) for _ in range(300)), ["rows"]),
        ):
            with self.subTest(name=name, expected=expected):
                self.assertEqual(
                    self.get_splits(replace_dates(name, times), model="linear"), expected
                )

    def test_find_time_order_uses_a_dropped_column(self):
        splits = self.get_splits(make_random_walks(), model="linear", drop="date")
        self.assertEqual(splits, ["time date", "rows"])

    def test_find_time_order_combines_year_and_month(self):
        header, *rows = replace_dates("month", [1 + i % 12 for i in range(300)])
        table = [["year", *header], *([1990 + i // 12, *row] for i, row in enumerate(rows))]
        self.assertEqual(self.get_splits(table, model="linear"), ["time year month", "rows"])

    def test_find_time_order_never_guesses_day_or_month_first(self):
        table = replace_dates("date", [f"{1 + i % 12}/{1 + i // 12 % 12}/2020" for i in range(300)])
        self.assertEqual(self.get_splits(table, model="linear"), ["rows"])
        self.assertIn("day first or month first", self.notes)
        self.refused(["train", *DATA, "--model", "linear", "--time", "date"], "cannot order")

    def test_choose_splitters_demotes_dates_whose_latest_rows_have_one_class(self):
        rows = [[*row[:2], i < 150] for i, row in enumerate(make_random_walks()[1:])]
        self.assertEqual(self.get_splits([["date", "a", "y"], *rows]), ["rows", "time date"])
