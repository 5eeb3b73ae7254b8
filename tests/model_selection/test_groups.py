from collections import Counter
from random import Random

from dslr.metrics.classification import compute_wilson_interval
from tests.model_selection.support import DATA, SplitterCase, make_visits


def add_column(table, name, get_value):
    header, *rows = table
    return [[name, *header], *([get_value(index), *row] for index, row in enumerate(rows))]


def remove_first_column(table):
    return [row[1:] for row in table]


class GroupSplitting(SplitterCase):
    def test_group_splitter_never_divides_a_group(self):
        for seed in range(5):
            with self.subTest(seed=seed):
                splitter = self.get_splitters(make_visits(40, 4), seed=seed)[0]
                holdout = splitter.split(range(160), 0.2)
                # Patient i // 4 has the class (i // 4) % 2, so a fifth is 4 patients of each.
                self.assertEqual(Counter(i // 4 % 2 for i in holdout.test), {0: 16, 1: 16})
                for fold in (holdout, *splitter.make_folds(range(160), 5)):
                    self.assertEqual(sorted(fold.training + fold.test), list(range(160)))
                    self.assertEqual(sum(len({i // 4 for i in side}) for side in fold), 40)

    def test_group_splitter_spreads_a_rare_class_over_the_folds(self):
        # 10 of 50 groups have one positive row, so each of 5 folds gets 2.
        rows = [[i // 4, i % 7, i % 20 == 1] for i in range(200)]
        splitter = self.get_splitters([["user_id", "x", "y"], *rows])[0]
        folds = splitter.make_folds(range(200), 5)
        self.assertEqual([sum(rows[i][2] for i in fold.test) for fold in folds], [2] * 5)

    def test_train_scores_chance_on_new_groups_and_counts_them_in_the_interval(self):
        self.write(make_visits(30, 8))
        holdout = self.json("train", *DATA)["holdout"]
        self.assertLess(holdout["accuracy"], 0.75)
        self.assertClose(holdout["interval"], compute_wilson_interval(30 * holdout["accuracy"], 30))

    def test_train_and_compare_make_one_fold_per_group_if_groups_are_few(self):
        self.write(make_visits(4, 10))
        self.assertEqual(self.json("train", *DATA)["folds"], 4)
        self.assertIn("4 folds instead of 5", self.ok("compare", *DATA).err)

    def test_train_accepts_extreme_validation_fractions(self):
        for patient_count, validation in ((9, 0.95), (9, 0.01), (2, 0.95)):
            with self.subTest(patient_count=patient_count, validation=validation):
                self.write(make_visits(patient_count, 10))
                result = self.json(
                    "train", *DATA, "--group", "patient_id", "--validation", validation
                )
                self.assertEqual(result["holdout"]["groups"], patient_count)


class GroupDetection(SplitterCase):
    def test_find_grouping_makes_an_identifier_primary_even_if_dropped(self):
        for options in ({}, {"drop": "patient_id"}):
            with self.subTest(options):
                splits = self.get_splits(make_visits(9, 10), **options)
                self.assertEqual(splits, ["group patient_id", "rows"])

    def test_find_grouping_prefers_an_outer_identifier_with_ten_values(self):
        for rows_per_ward, expected in ((6, "group ward_id"), (20, "group patient_id")):
            with self.subTest(rows_per_ward=rows_per_ward):
                table = add_column(make_visits(30, 2), "ward_id", lambda i, n=rows_per_ward: i // n)
                self.assertEqual(self.get_splits(table), [expected, "rows"])
                self.assertEqual("share 'ward_id'" in self.notes, rows_per_ward == 20)

    def test_find_grouping_combines_the_named_columns(self):
        table = add_column(remove_first_column(make_visits(12, 3)), "site", lambda i: i // 12)
        self.write(add_column(table, "subject", lambda i: i // 3 % 4))
        result = self.json("train", *DATA, "--group", "site", "subject")
        self.assertEqual(result["holdout"]["groups"], 3 * 4)
        self.assertNotIn("site", result["features"])

    def test_group_column_stays_a_feature_when_features_names_it(self):
        self.write(make_visits(12, 3, name="shop"))
        result = self.json("train", *DATA, "--group", "shop", "--features", "x0", "shop")
        self.assertEqual(result["features"], ["x0", "shop"])

    def test_find_grouping_refuses_a_single_group(self):
        self.write(add_column(make_visits(12, 3), "site", lambda i: "north"))
        self.refused(["train", *DATA, "--group", "site"], "one group")

    def test_find_grouping_infers_blocks_as_a_secondary_evaluation(self):
        self.assertEqual(self.get_splits(make_visits(9, 4, name="Chick")), ["rows", "group Chick"])

    def test_find_grouping_infers_a_number_that_determines_two_columns(self):
        random = Random(0)
        teachers = [[number, random.randint(30, 34), random.choice("fm")] for number in range(30)]
        rows = [[*random.choice(teachers), random.choice("ab")] for _ in range(200)]
        table = [["prof", "age", "sex", "y"], *rows]
        self.assertEqual(self.get_splits(table), ["rows", "group prof"])
        self.assertEqual(self.get_splits([[row[0], *row[2:]] for row in table]), ["rows"])

    def test_choose_splitters_demotes_groups_that_hold_a_whole_class(self):
        header, *rows = make_visits(10, 5)
        table = [header, *([*row[:-1], row[0] == "p0"] for row in rows)]
        self.assertEqual(self.get_splits(table), ["rows", "group patient_id"])

    def test_group_none_leaves_only_random_rows(self):
        (splitter,) = self.get_splitters(make_visits(20, 3, jitter=0), group="none")
        self.assertEqual((splitter.kind, splitter.keys), ("rows", ()))

    def test_frequency_copies_are_grouped_only_on_request(self):
        self.write(add_column(make_visits(30, 1, name="id"), "n", lambda i: 4))
        self.assertNotIn("share", self.json("train", *DATA, "--frequency", "n")["split"])
        holdout = self.json("train", *DATA, "--frequency", "n", "--group", "id")["holdout"]
        self.assertEqual((holdout["rows"], holdout["groups"]), (120, 30))


class Duplicates(SplitterCase):
    def test_find_duplicates_groups_copies_unless_chance_explains_them(self):
        (splitter,) = self.get_splitters(remove_first_column(make_visits(30, 3, jitter=0)))
        self.assertEqual(len(set(splitter.keys)), 30)
        random = Random(4)
        rows = [[random.choice("yn") for _ in "abcy"] for _ in range(90)]
        self.assertEqual(self.get_splitters([list("abcy"), *rows])[0].keys, ())

    def test_splitter_keeps_a_rare_duplicate_together_without_reporting_it(self):
        header, *rows = remove_first_column(make_visits(300, 1))
        (splitter,) = self.get_splitters([header, *rows, rows[0]])
        self.assertNotIn("share", splitter.description)
        for fold in splitter.make_folds(range(301), 5):
            self.assertEqual(0 in fold.test, 300 in fold.test)

    def test_coefficients_does_not_cluster_by_duplicates(self):
        header, *rows = ([*row[1:4], row[-1]] for row in make_visits(60, 1))
        self.write([header, *rows, *rows[:6]])
        self.assertEqual(self.json("coefficients", *DATA)["clustered_by"], "")
