from math import isnan, log
from random import Random

from dslr.metrics.probabilities import (
    compute_calibration_curve,
    compute_mean_log_loss,
    compute_roc_auc,
    compute_threshold_counts,
)
from tests.support import Case


class Probabilities(Case):
    def test_compute_mean_log_loss_matches_worked_value(self):
        self.assertClose(compute_mean_log_loss([1 / 2, 1 / 8]), (log(2) + log(8)) / 2)

    def test_compute_roc_auc_is_the_fraction_of_concordant_pairs(self):
        random = Random(6)
        for trial in range(50):
            positives, negatives = (
                [random.randrange(5) for _ in range(random.randint(1, 8))] for _ in "yn"
            )
            concordant_count = sum((a > b) + (a == b) / 2 for a in positives for b in negatives)
            curve = compute_threshold_counts(
                [True] * len(positives) + [False] * len(negatives), positives + negatives
            )
            with self.subTest(trial=trial):
                self.assertClose(
                    compute_roc_auc(curve), concordant_count / (len(positives) * len(negatives))
                )
        self.assertTrue(isnan(compute_roc_auc(compute_threshold_counts([True], [0.5]))))

    def test_compute_calibration_curve_gives_positive_fraction_of_each_bin(self):
        ys = [True] * 5 + [False] * 15 + [True] * 18 + [False] * 2
        self.assertClose(
            compute_calibration_curve(compute_threshold_counts(ys, [0.2] * 20 + [0.8] * 20)),
            [[0.2, 5 / 20, 20], [0.8, 18 / 20, 20]],
        )

    def test_compute_calibration_curve_keeps_few_confident_rows_apart(self):
        # Bins of 100 rows each would average the 20 rows near 0.95 with 80 that are near 0.
        outputs = [0.94, 0.96] * 10 + [i / 98_000 for i in range(980)]
        ys = [True] * 12 + [False] * 988
        bins = compute_calibration_curve(compute_threshold_counts(ys, outputs))
        self.assertClose(bins[-1], [0.95, 12 / 20, 20])

    def test_compute_calibration_curve_merges_small_bins_and_counts_every_row(self):
        random = Random(3)
        for row_count in (1, 2, 7, 39, 40, 41, 300):
            with self.subTest(row_count=row_count):
                outputs = [random.random() ** 3 for _ in range(row_count)]
                ys = [random.random() < p for p in outputs]
                bins = compute_calibration_curve(compute_threshold_counts(ys, outputs))
                self.assertEqual(sum(size for *_, size in bins), row_count)
                self.assertClose(sum(share * size for _, share, size in bins), sum(ys))
                self.assertGreaterEqual(min(size for *_, size in bins), min(20, row_count / 2))
