from math import erfc, isnan, sqrt

from dslr.metrics.classification import compute_classification_metrics, compute_wilson_interval
from tests.support import Case


class Classification(Case):
    def test_compute_classification_metrics_counts_each_class(self):
        # Two of three a's and one of two b's are correct. The c is predicted as a.
        score = compute_classification_metrics("aaabbc", "aabbaa", "abc")
        self.assertEqual(score.confusion, [[2, 1, 0], [1, 1, 0], [1, 0, 0]])
        self.assertClose([score.accuracy, score.baseline], [3 / 6, 3 / 6])
        self.assertClose(score.classes["a"], (2 / 4, 2 / 3, 4 / 7, 3))
        self.assertTrue(isnan(score.classes["c"].precision))

    def test_compute_classification_metrics_uses_discordant_rows_for_mcnemar(self):
        # The model finds 9 rare rows and gives 1 false positive: z = (|9 - 1| - 1) / √10.
        truth, predicted = "a" * 900 + "b" * 100, "a" * 899 + "b" * 10 + "a" * 91
        score = compute_classification_metrics(truth, predicted, "ab")
        self.assertClose(score.mcnemar_p, erfc(7 / sqrt(10) / sqrt(2)))
        # If those ten rows are one patient's, they count as one observation.
        groups = [0 if label == "b" else i + 1 for i, label in enumerate(predicted)]
        self.assertEqual(
            compute_classification_metrics(truth, predicted, "ab", groups).mcnemar_p, 1
        )

    def test_compute_wilson_interval_matches_closed_forms(self):
        # All of 10 right: the interval is m / (m + z²) to 1. Half right: ½ ± z / 2√(m + z²).
        self.assertClose(compute_wilson_interval(10, 10), (10 / (10 + 1.96**2), 1), 1e-4)
        self.assertClose(
            compute_wilson_interval(50, 100)[0], 0.5 - 0.98 / sqrt(100 + 1.96**2), 1e-4
        )
