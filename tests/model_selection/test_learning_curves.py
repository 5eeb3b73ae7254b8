from collections import Counter

from dslr.model_selection.bias_variance import diagnose_fit
from tests.model_selection.support import SplitterCase, make_random_walks, make_visits


class LearningCurves(SplitterCase):
    def order_rows(self, rows):
        splitter = self.get_splitters(rows, model="linear" if "date" in rows[0] else "logistic")[0]
        ordered = splitter.order_rows(splitter.dataset.rows)
        self.assertCountEqual(ordered, splitter.dataset.rows)
        return ordered

    def test_order_rows_keeps_the_class_shares_in_every_prefix(self):
        labels = ["a"] * 80 + ["b"] * 20
        ordered = self.order_rows(
            [["x", "y"], *((i * 37 % 101 / 7, y) for i, y in enumerate(labels))]
        )
        for size in range(2, 101):
            with self.subTest(size=size):
                count = Counter(labels[row] for row in ordered[:size])["b"]
                self.assertGreater(count, 0)
                self.assertAlmostEqual(count, size / 5, delta=1)

    def test_order_rows_takes_one_whole_group_after_another(self):
        patients = [row // 3 for row in self.order_rows(make_visits(20, 3))]
        self.assertEqual(patients, [patient for patient in patients[::3] for _ in range(3)])
        self.assertNotEqual(patients, sorted(patients))

    def test_order_rows_starts_with_the_latest_time(self):
        self.assertEqual(self.order_rows(make_random_walks()), list(range(300))[::-1])

    def test_diagnose_fit_applies_each_threshold(self):
        cases = {  # the training, test, baseline and best errors
            (66, 100, 400, 100): "high variance",  # 34 > 100 / 3
            (67, 100, 400, 100): "no sign",
            (1, 8, 400, 8): "no sign",  # 7 < 400 / 50
            (121, 125, 400, 100): "high bias (underfitting).",  # 21 > 100 / 5
            (119, 125, 400, 100): "no sign",
            (201, 210, 400, 210): "high bias (underfitting) or noise",  # 201 > 400 / 2
            (10, 10, 0, 10): "no sign",  # a constant prediction can have a perfect specificity
        }
        for errors, expected in cases.items():
            with self.subTest(errors):
                self.assertIn(expected, diagnose_fit(*errors))
