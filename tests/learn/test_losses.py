from math import log

from dslr.learn.losses import compute_log_loss_from_logit, softmax_loss, squared_loss
from tests.support import Case


class LossTest(Case):
    def test_compute_log_loss_from_logit_matches_formula_without_overflow(self):
        # z = ±ln 3 gives p = 3/4 or 1/4.
        self.assertClose(
            [compute_log_loss_from_logit(log(3), 1), compute_log_loss_from_logit(log(3), 0)],
            [-log(3 / 4), -log(1 / 4)],
        )
        self.assertClose(
            [compute_log_loss_from_logit(-log(3), 1), compute_log_loss_from_logit(-log(3), 0)],
            [-log(1 / 4), -log(3 / 4)],
        )
        self.assertEqual(
            [compute_log_loss_from_logit(1e6, 0), compute_log_loss_from_logit(1e6, 1)], [1e6, 0]
        )

    def test_softmax_loss_is_negative_log_probability(self):
        # p = 1/8, 2/8, 5/8, and the true class is 1.
        losses, errors = softmax_loss([[0], [log(2)], [log(5)]], [1])
        self.assertClose([losses, errors], [[log(4)], [[1 / 8], [2 / 8 - 1], [5 / 8]]])
        self.assertEqual(softmax_loss([[0], [5000]], [0])[0], [5000])

    def test_squared_loss_is_half_squared_error(self):
        self.assertEqual(squared_loss([[5]], [2]), ([4.5], [[3]]))
