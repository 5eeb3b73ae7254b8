from math import isnan, log
from random import Random

import dslr
from dslr.data.derived import evaluate_formula
from dslr.data.filtering import evaluate_condition
from dslr.data.formula import resolve_column
from dslr.data.table import Table
from dslr.errors import record_warnings
from dslr.preprocessing.terms import parse_terms
from tests.support import Case, rows_of


def select_rows(table, condition):
    return [i for i, is_true in enumerate(evaluate_condition(table, condition)) if is_true]


def generate_sum(random, depth):
    if not depth:
        return random.choice(["a", "b", "2", "0.5"])
    left = generate_sum(random, depth - 1)
    right = generate_sum(random, random.randrange(depth))
    forms = ["{}+{}", "{} - {}", "{}*{}", "({})*({})", "-{}+{}", "{}/b-{}", "-({})^2*{}"]
    return random.choice(forms).format(left, right)


class Arithmetic(Case):
    def test_resolve_column_agrees_with_python_arithmetic(self):
        random = Random(0)
        table = Table.from_columns({"a": [1.5], "b": [-3]})
        for _ in range(200):
            text = "a+" + generate_sum(random, 3)
            expected = eval(text.replace("^", "**"), {"a": 1.5, "b": -3})
            self.assertClose(resolve_column(table, text).numbers, [expected])

    def test_resolve_column_matches_the_longest_column_name(self):
        columns = {"a": 1, "b": 2, "a-b": 10, "Sp. Atk": 3, "size (m)": 4, "log": 5, "10": 7}
        table = Table.from_columns({name: [x] for name, x in columns.items()})
        for text, value in {
            "a-b+1": 10 + 1,
            "a - b": 1 - 2,
            "sp. atk*size (m)": 3 * 4,
            "log(log)": log(5),
            "10+10.0": 7 + 10,
            "b^10": 1024,
            "Sp. Atk<10.5": 1,
        }.items():
            with self.subTest(text):
                self.assertClose(resolve_column(table, text).numbers, [value])

    def test_resolve_column_propagates_missing_values(self):
        table = Table.from_columns({"x": [1, None, 3], "y": [0, 5, 0]})
        for text in ("x+y", "x^0", "x<2", "x<2 and y>1"):
            with self.subTest(text):
                self.assertTrue(isnan(resolve_column(table, text).numbers[1]))
        for condition, expected in {
            "x!=1": [2],
            "x=": [1],
            "x!= and y=0": [0, 2],
            "missing(x+y)": [1],
            "x>2 or y>1": [1, 2],
        }.items():
            with self.subTest(condition):
                self.assertEqual(select_rows(table, condition), expected)


class Conditions(Case):
    TABLE = Table.from_columns(
        {"g": ["a", "Rock and Roll", "<40", "b (old)", "a"], "x": [1, 2, 3, 4, 5]}
    )

    def test_evaluate_condition_matches_labels_that_contain_operators(self):
        for condition, expected in {
            "g!=a and x>3": [3],
            "g=Rock and Roll": [1],
            "g=rock and roll or x=5": [1, 4],
            "g=<40": [2],
            "(g=b (old)) or g='a' and x<2": [0, 3],
        }.items():
            with self.subTest(condition):
                self.assertEqual(select_rows(self.TABLE, condition), expected)

    def test_describe_where_warns_of_an_unknown_label(self):
        data = self.write("g,x\na,1\nb,2\n")
        self.assertIn("no row has the label 'c'", self.ok("describe", data, "--where", "g!=c").err)

    def test_evaluate_condition_reports_the_error_position(self):
        for condition, phrase in {
            "x<>2005": "character 3, '>2005'",
            "x=>2005": "character 3, '>2005'",
            "g<>a": "character 3, '>a'",
            "g!=a & x>3": "character 6, '& x>3'",
            "1<x<3": "character 4, '<3'",
            "x>2x": "character 4, 'x'",
            "x>1 and 2": "character 5",
            "(x>1": "its end",
            "words(g)>1": "stands alone",
            "month(x)=1": "needs a column of dates",
            "1/(x-2)>0": "line 2: 1 / 0",
            "(" * 400 + "x": "limit is 30",
            "x+" * 400 + "x>1": "too many operations",
        }.items():
            with self.subTest(condition):
                with self.assertRaises(dslr.DslrError) as caught:
                    evaluate_condition(self.TABLE, condition)
                self.assertIn(phrase, str(caught.exception))

    def test_evaluate_condition_raises_only_dslr_errors_on_random_text(self):
        random = Random(0)
        pieces = [*"gxa1()+-*/^:<>=!,.' ", " and ", " or ", "log(", "missing(", "1e999"]
        success_count = 0
        with self.assertWarns(dslr.DslrWarning), record_warnings():
            for _ in range(2000):
                text = random.choice(["", "x>", "g="]) + "".join(
                    random.choices(pieces, k=random.randrange(6))
                )
                try:
                    success_count += len(evaluate_condition(self.TABLE, text)) == 5
                except dslr.DslrError:
                    continue
        self.assertGreater(success_count, 0)

    def test_evaluate_condition_uses_the_decimal_mark_of_the_table(self):
        table = dslr.read_csv(self.write("x;y\n0,5;1\n1,5;2\n1300,5;3\n"))
        self.assertEqual(select_rows(table, "x<1,200"), [0])
        self.assertEqual(select_rows(table, "x+0,5>=2"), [1, 2])

    def test_resolve_column_and_evaluate_condition_read_date_columns(self):
        start = ["2021-05-30", "2021-06-01", "2022-06-09"]
        end = ["2021-06-02", "2021-06-01", "2022-06-10"]
        table = Table.from_columns({"start": start, "end": end, "m": [s[:7] for s in start]})
        self.assertEqual(resolve_column(table, "end-start").numbers, [3, 0, 1])
        self.assertEqual(select_rows(table, "end>start"), [0, 2])
        self.assertEqual(select_rows(table, "month(start)=6 and start<2022-01-01"), [1])
        self.assertEqual(select_rows(table, "m>=2021-06-01"), [1, 2])


class Comparisons(Case):
    DATES = Table.from_columns(
        {
            "start": ["2024-01-01", "2024-02-15 10:00", "2024-03-01", "2025-05-01"],
            "end": ["2024-01-20", "2024-07-01", "2024-09-09", "2025-05-30"],
            "n": [1, 2, 3, 4],
        }
    )

    def assert_rows(self, table, expected_rows):
        for condition, expected in expected_rows.items():
            with self.subTest(condition):
                self.assertEqual(select_rows(table, condition), expected)

    def test_evaluate_condition_does_date_arithmetic_on_either_side(self):
        # The durations are 19, 136.6, 192 and 29 days.
        conditions = [
            "end>start+90",
            "start+90<end",
            "end>(90+start)",
            "90+start<end",
            "end-90>start",
        ]
        self.assert_rows(self.DATES, {condition: [1, 2] for condition in conditions})
        self.assert_rows(
            self.DATES,
            {
                "start+30>=2024-03-31": [2, 3],  # March 1 + 30 days
                "start+30>='31 Mar 2024'": [2, 3],
                "31/3/2024<=start+30": [2, 3],
                "start<2024-01-01+60": [0, 1],  # 31 + 29 days, to March 1
                "start<2024-02-15 10:00 + 1": [0, 1],
                "start-2024-01-01=60": [2],
                "(end-start)*24/7/30>20": [2],  # over 175 days
                "n>0+1 and 2000<n*1000": [2, 3],
            },
        )

    def test_evaluate_condition_mirrors_a_literal_on_the_left(self):
        self.assert_rows(
            self.DATES,
            {
                "2024-02-15<start": [2, 3],  # 10:00 is within that day
                "Feb 2024>=start": [0, 1],
                "2024<start or (n=1 and 2024Q1=end)": [0, 3],
            },
        )

    def test_evaluate_condition_refuses_to_compare_a_date_with_a_number(self):
        for condition in (
            "start+90>2024",
            "start>n",
            "n<start",
            "start+90>15/2/24",
            "start+90>1/2/2024",
            "start+90>2024-02-30",
            "end-start>2024-01-01",
            "n>2024-01-01",
        ):
            with self.subTest(condition), self.assertRaisesRegex(dslr.DslrError, "2024-01-31"):
                evaluate_condition(self.DATES, condition)

    def test_resolve_column_applies_utc_offsets_except_in_month(self):
        start = ["2024-01-31T23:00:00-05:00", "2024-02-01T03:00:00Z"]  # 04:00 and 03:00 UTC
        table = Table.from_columns({"start": start, "end": ["2024-02-01T10:30+05:30"] * 2})
        self.assertClose(resolve_column(table, "(end-start)*24").numbers, [5 - 4, 5 - 3], 1e-6)
        self.assertEqual(resolve_column(table, "month(start)").labels, ["1", "2"])
        self.assert_rows(
            table, {"start>2024-02-01T03:30Z": [0], "2024-02-01T05:00+02:00=start": [1]}
        )

    def test_resolve_column_warns_of_a_negative_difference_of_clock_times(self):
        table = Table.from_columns({"start": ["9:00", "23:30"], "end": ["9:45", "0:30"]})
        self.assert_rows(table, {"end>start+30": [0], "9:30<start": [1], "start+45=9:45": [0]})
        with self.assertWarnsRegex(dslr.DslrWarning, "negative in 1 row.*midnight") as caught:
            resolve_column(table, "end-start")
        with record_warnings() as messages:
            corrected = resolve_column(table, str(caught.warning).split()[-1])
        self.assertEqual((corrected.numbers, messages), ([45, 60], []))

    def test_evaluate_condition_orders_labels_naturally(self):
        table = Table.from_columns({"age": ["<5", "5-9", "15-19", "100+", None]})
        self.assert_rows(
            table, {"age>=15-19": [2, 3], "age<15-19": [0, 1], "5-9<age": [2, 3], "age<10": [0, 1]}
        )

    def test_evaluate_condition_compares_two_label_columns(self):
        predicted = ["cat", "dog", None, "5-9", "dog"]
        table = Table.from_columns(
            {"predicted": predicted, "truth": ["Cat", "Cat", "Cat", "15-19", None]}
        )
        self.assert_rows(
            table, {"predicted=truth": [0], "predicted!=truth": [1, 3], "predicted<truth": [3]}
        )
        with self.assertWarnsRegex(dslr.DslrWarning, "no row has the label 'truth'"):
            self.assertEqual(select_rows(table, "predicted='truth'"), [])

    def test_evaluate_condition_short_circuits(self):
        table = Table.from_columns({"x": [0, 1, 5, None]})
        self.assert_rows(
            table,
            {
                "x>0 and log(x)>0": [2],
                "x=0 or 1/x<1": [0, 2],
                "x>0 and (x=1 or missing(log(x)/(x-1)))": [1],
            },
        )
        self.assertEqual(evaluate_condition(table, "x>0", "log(x)>0"), [False, False, True, False])
        with self.assertRaisesRegex(dslr.DslrError, "0 has no log"):
            evaluate_condition(table, "x>=0 and log(x)>0")

    def test_evaluate_formula_keeps_the_meaning_of_format_3_trees(self):
        table = Table.from_columns({"age": ["5-9"], "at": ["1970-01-02T12:00+06:00"]})
        self.assertEqual(evaluate_formula(table, "f", ["label", "age", ">", "15-19"]).numbers, [1])
        self.assertEqual(evaluate_formula(table, "f", ["time", "at", "date"]).numbers, [1.5])

    def test_predict_evaluates_the_saved_comparisons(self):
        random = Random(0)
        content = [["a", "b", "at", "y"]]
        for _ in range(40):
            a, b = random.choices(["5-9", "15-19"], k=2)
            day = random.randint(1, 9)
            content.append([a, b, f"2024-01-0{day}", 2 * (a != b) + 3 * (a == "5-9") + day - 1])
        self.write(content)
        features = "a!=b", "15-19>a", "at-2024-01-01"
        self.ok("train", "data.csv", "--target", "y", "--model", "linear", "--features", *features)
        new = self.write("a,b,at\n10-14,5-9,2024-01-05T00:00-12:00\n", "new.csv")
        self.assertClose(float(rows_of(self.ok("predict", new).out)[1][-1]), 2 + 3 + 4.5, 1e-5)

    def test_parse_terms_gives_the_spelling_of_r_formulas(self):
        table = Table.from_columns({"a": [1, 2], "b": [3, 5], "c": [1, 0]})
        for text, expected in {"a*b": "a b a:b", "a + b": "a b", "c+a*b": "c a b a:b"}.items():
            with self.subTest(text), self.assertWarnsRegex(Warning, f"--features {expected}$"):
                parse_terms(table, [text])
        for texts in (["a", "b", "a*b"], ["a+b+1"], ["a-b"], ["a*a"], ["a:b"]):
            with self.subTest(texts), record_warnings() as messages:
                parse_terms(table, texts)
            self.assertEqual(messages, [])
