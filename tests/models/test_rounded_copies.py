import warnings
from random import Random

from dslr import DslrWarning, LinearRegression
from tests.support import Case


class RoundedCopies(Case):
    def fit_with_warning(self, rows, y, name, **options):
        with self.assertWarnsRegex(DslrWarning, f"'{name}'.*rounding"):
            return LinearRegression(**options).fit(rows, y)

    def test_fit_gives_rounded_copy_zero_weight(self):
        for precision in (".0f", ".1f", ".3f", ".7f", ".3g", ".9g"):
            with self.subTest(precision=precision):
                random = Random(1)
                inches = [random.gauss(66, 4) for _ in range(200)]
                rows = [[float(format(x * unit, precision)) for unit in (1, 2.54)] for x in inches]
                y = [34 + x + random.gauss(0, 5) for x in inches]
                model = self.fit_with_warning(rows, y, "x2")
                self.assertEqual(model.coef_[1], 0)
                # 34 + 74, with a standard error of about 0.8
                self.assertAlmostEqual(model.predict([[74, None], [66, 168]])[0], 108, delta=3)

    def test_fit_gives_products_of_rounded_copy_zero_weight(self):
        random = Random(2)
        rows = [[x, round(2.54 * x, 4)] for x in (random.gauss(0, 4) for _ in range(200))]
        y = [x * x + random.gauss(0, 1) for x, _ in rows]
        model = self.fit_with_warning(rows, y, "x2", degree=2)
        self.assertAlmostEqual(model.predict([[5, None], [0, 0]])[0], 25, delta=1)

    def test_fit_gives_rounded_total_zero_weight(self):
        random = Random(3)
        parts = [[random.uniform(0, 50) for _ in range(3)] for _ in range(200)]
        rows = [[round(x, 1) for x in (*row, sum(row))] for row in parts]
        y = [a + 2 * b + random.gauss(0, 5) for a, b, _ in parts]
        model = self.fit_with_warning(rows, y, "x4")
        self.assertClose(list(model.coef_), [1, 2, 0, 0], 0.1)

    def test_fit_keeps_small_difference_that_predicts_target(self):
        random = Random(4)
        rows, y = [], []
        for _ in range(200):
            start, duration = random.uniform(0, 1e8), random.uniform(0, 100)
            shop, inches = random.choice("ab"), random.gauss(66, 4)
            rows.append([start, start + duration, inches, round(2.54 * inches, 3), shop])
            y.append(duration + 1e4 * (shop == "a") + random.gauss(0, 1))
        model = self.fit_with_warning(rows, y, "x4")
        self.assertClose(list(model.coef_[:2]), [-1, 1], 0.01)

    def test_fit_keeps_correlated_feature_that_differs_by_more_than_rounding(self):
        random = Random(5)
        rows = [[x, x + random.gauss(0, 0.05)] for x in (random.gauss(0, 1) for _ in range(500))]
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            model = LinearRegression().fit(rows, [x + random.gauss(0, 1) for x, _ in rows])
        self.assertNotEqual(model.coef_[1], 0)
