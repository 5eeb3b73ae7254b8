from datetime import date, datetime, timedelta, timezone
from random import Random

from dslr.data.dates import has_ambiguous_order, is_date, list_sort_keys, parse_days
from dslr.data.filtering import evaluate_condition
from dslr.data.table import Table
from tests.support import Case


class Periods(Case):
    def test_parse_days_reads_a_period_as_its_first_day(self):
        for expected, cells in {
            date(2001, 4, 1): ("2001Q2", "2001-q2", "2001 Q2", "Q2 2001", "Q2/2001", "2Q2001"),
            date(2001, 5, 1): ("2001M05", "2001m5"),
            date(2021, 1, 4): ("2021-W01", "2021W01", "2021 w1", "W01-2021", "Week 1, 2021"),
            date(2021, 1, 6): ("2021-W01-3", "2021W013"),
            date(2019, 12, 30): ("2020-W01",),  # ISO week 1 holds the first Thursday, January 2
            date(2020, 5, 11): ("2020W20", "W20 2020", "W202020"),  # 19 weeks later
        }.items():
            for cell in cells:
                with self.subTest(cell):
                    self.assertEqual(parse_days(cell, True), (expected - date(1970, 1, 1)).days)

    def test_is_date_rejects_codes_that_resemble_periods(self):
        for cell in ("Q1", "W01", "2001Q5", "5001Q1", "Q1-12", "2001M13"):
            with self.subTest(cell):
                self.assertFalse(is_date(cell))

    def test_parse_days_rejects_cells_without_a_valid_date(self):
        self.assertIsNone(parse_days("2021-W54", True))
        self.assertIsNone(parse_days("Mon 9:30", True))

    def test_content_kind_is_date_for_a_column_of_periods(self):
        for pattern in ("{}Q1", "Q1 {}", "{}-W01", "1Q{}", "{}M01"):
            with self.subTest(pattern):
                table = Table.from_columns({"p": [pattern.format(2001 + i) for i in range(9)]})
                self.assertEqual(table["p"].content_kind, "date")

    def test_evaluate_condition_compares_with_the_whole_period(self):
        table = Table.from_columns({"d": ["2021-01-03", "2021-01-10", "2021-03-31", "2021-04-01"]})
        for condition, expected in {
            "d=2021Q1": [1, 1, 1, 0],
            "d>2021Q1": [0, 0, 0, 1],
            "d=2021-W01": [0, 1, 0, 0],
            "d<=2021-W01": [1, 1, 0, 0],
        }.items():
            with self.subTest(condition):
                self.assertEqual(evaluate_condition(table, condition), expected)


class Ordering(Case):
    def test_has_ambiguous_order_only_when_the_day_orders_sort_differently(self):
        for cells, expected in (
            (["04/06/2023", "05/01/2023"], True),
            (["04/06/2023", "05/01/2023", "13/01/2023"], False),
            (["01/02/2023", "01/03/2023", "01/01/2024", ""], False),
            (["2023-04-06", "2023-05-01"], False),
        ):
            with self.subTest(cells):
                self.assertEqual(has_ambiguous_order(cells), expected)

    def test_list_sort_keys_agrees_with_datetime_on_utc_offsets(self):
        random = Random(0)
        for _ in range(100):
            instant = datetime.fromtimestamp(random.randrange(2 * 10**9), timezone.utc)
            local = instant.astimezone(timezone(timedelta(minutes=15 * random.randint(-48, 56))))
            cells = [local.isoformat(), local.strftime("%a, %d %b %Y %H:%M:%S %z")]
            with self.subTest(cells):
                self.assertEqual(list_sort_keys(cells), [instant.timetuple()[:6]] * 2)
