"""Normalizing, matching and sorting labels."""

import unicodedata

import dslr
from dslr import LogisticRegression
from dslr.data.labels import sort_labels
from tests.data.support import ReaderCase


class Labels(ReaderCase):
    def test_normalize_label_merges_equivalent_spellings(self):
        cells = "Café au", unicodedata.normalize("NFD", "Café  au "), "1", "1.0"
        self.assertEqual(self.make_column(*cells).labels, ["Café au", "Café au", "1", "1"])

    def test_infer_labels_merges_typos_but_not_genotypes(self):
        self.assertEqual(
            set(self.make_column(*["Yes", "No"] * 9, "yes", "No.").labels), {"Yes", "No"}
        )
        self.assertIn("'yes'", self.notes)
        self.assertEqual(
            set(self.make_column(*["AA"] * 81, *["Aa"] * 18, "aa").labels), {"AA", "Aa", "aa"}
        )

    def test_infer_labels_keeps_na_only_among_two_letter_codes(self):
        self.assertEqual(self.make_column("NA", "EU").labels, ["NA", "EU"])
        self.assertIn("'NA'", self.notes)
        self.assertEqual(self.make_column("NA", "YES", "NO").labels, ["", "YES", "NO"])
        for other in ("Europe", "Y", "YES", "TRUE"):
            with self.subTest(other=other):
                self.assertEqual(self.make_column("NA", other).labels, ["", other])

    def test_infer_labels_keeps_rare_versions_and_genotypes(self):
        for labels in (["3.1"] * 50 + ["3.10"], ["AA"] * 95 + ["Aa"] * 4 + ["aa"]):
            with self.subTest(labels=labels):
                self.assertEqual(self.make_column(*labels).labels, labels)

    def test_predict_matches_true_with_one(self):
        spellings = [("TRUE", "FALSE"), ("1", "0"), (True, False), (1.0, 0.0)]
        for yes, no in spellings:
            with self.subTest(yes=yes):
                model = LogisticRegression().fit([[yes], [no]] * 5, "ab" * 5)
                for new in spellings:
                    self.assertEqual(model.predict([[value] for value in new]), ["a", "b"])
                    self.assertEqual(model.predict([[new[1]]]), ["b"])
                    self.assertEqual(model.predict(self.write([["x1"], *zip(new)])), ["a", "b"])
        self.assertEqual(self.notes, "")

    def test_evaluate_matches_true_with_one(self):
        booleans = {"y": ["TRUE", "FALSE", "TRUE", "TRUE"]}
        digits = {"y": [1, 0, 1, 0]}
        probabilities = {"P(FALSE)": [0.1, 0.9, 0.2, 0.4], "P(TRUE)": [0.9, 0.1, 0.8, 0.6]}
        for predictions, truth in (
            (booleans, digits),
            (digits, booleans),
            ({**booleans, **probabilities}, digits),
        ):
            with self.subTest(predictions=predictions):
                self.assertEqual(dslr.evaluate(predictions, truth, "y").accuracy, 3 / 4)

    def test_sort_labels_orders_ranges_numerically(self):
        for ranges in (
            ["<40", "40-79", "80-119", "120+", "unknown", ""],
            ["Under 18", "18 to 64", "65", "over 65"],
            ["$500-$999", "$1,000-$9,999", "$10,000+"],
            ["(-5, 5]", "(5, 10]", "(10, 20]"],
            ["<=50K", ">50K"],
        ):
            with self.subTest(ranges=ranges):
                self.assertEqual(sort_labels(reversed(ranges)), ranges)
