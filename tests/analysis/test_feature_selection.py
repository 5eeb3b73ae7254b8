from pathlib import Path
from random import Random

import dslr
from tests.support import PUBLIC, Case, needs_public_data


class FeatureSelection(Case):
    def setUp(self):
        super().setUp()
        self.random = Random(0)

    def sample_noise(self, std=1.0):
        return [self.random.gauss(0, std) for _ in range(1500)]

    def find_dropped(self, **columns):
        return dslr.Exploration(dslr.Table.from_columns(columns), "y").not_worth_using

    def test_not_worth_using_keeps_a_suppressor_variable(self):
        # reading = signal + drift. The drift is informative only given the reading.
        signal, drift = self.sample_noise(), self.sample_noise(2)
        reading, y = [a + b for a, b in zip(signal, drift)], [s > 0 for s in signal]
        self.assertEqual(self.find_dropped(reading=reading, drift=drift, y=y), {})

    def test_pairplot_drops_the_target_and_keeps_its_near_duplicate(self):
        x = self.sample_noise()
        y = [a + b for a, b in zip(x, self.sample_noise(0.1))]  # r = 1 / √1.01, a near duplicate
        self.write([["x", "y"], *zip(x, y)])
        output = self.ok("pairplot", "data.csv", "--target", "y", "--features", "x", "y").out
        self.assertIn("Keep: 'x'\n", output)
        self.assertIn("--features x --model", output)
        chart = Path("pair_plot.svg").read_text(encoding="utf-8")
        self.assertIn("y is struck out because it is the target", chart)

    def test_not_worth_using_drops_a_homogeneous_feature(self):
        half = self.sample_noise()[:750]
        self.assertEqual(
            list(
                self.find_dropped(
                    x=[0] * 700 + [1] * 800,
                    same=half[:700] + half[:50] + half,
                    y="a" * 750 + "b" * 750,
                )
            ),
            ["same"],
        )

    def test_not_worth_using_keeps_near_duplicates_whose_difference_matters(self):
        start, length = self.sample_noise(1000), self.sample_noise()
        end, y = [a + b for a, b in zip(start, length)], [d > 0 for d in length]
        self.assertEqual(self.find_dropped(start=start, end=end, y=y), {})

    def test_not_worth_using_drops_a_total_and_keeps_its_parts(self):
        a, b, c = self.sample_noise(), self.sample_noise(), self.sample_noise()
        total = list(map(sum, zip(a, b, c)))
        reasons = self.find_dropped(total=total, a=a, b=b, c=c, y=[t > 0 for t in total])
        self.assertEqual(reasons, {"total": "it is made of 'a', 'b', 'c'"})

    @needs_public_data
    def test_pairplot_drops_the_expected_features_of_public_data(self):
        for file, target, expected in (
            ("textbook/birthwt.csv", "low", []),
            ("pokemon/Pokemon.csv", "Legendary", ["Total"]),
        ):
            with self.subTest(file=file):
                self.assertEqual(
                    list(self.json("pairplot", PUBLIC / file, "--target", target)["drop"]), expected
                )
