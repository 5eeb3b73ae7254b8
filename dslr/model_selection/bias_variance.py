"""Tell high bias from high variance, by comparing the training and cross-validated errors."""


def diagnose_fit(
    training_error: float, test_error: float, baseline_error: float, best_error: float
) -> str:
    """A sentence on one model. Each error is an MSE, a log loss, or 1 minus a score.

    `best_error` is the lowest test error of any model of the same rows, and so an upper bound on
    the irreducible error. Without such a bound, bias cannot be told from noise. The thresholds
    are rules of thumb.

    >>> diagnose_fit(training_error=0.1, test_error=0.3, baseline_error=0.5, best_error=0.3)
    'high variance (overfitting). The training score is far better.'
    """
    if test_error - training_error > max(test_error / 3, baseline_error / 50):
        return "high variance (overfitting). The training score is far better."
    if training_error - best_error > max(best_error / 5, baseline_error / 50):
        return "high bias (underfitting). Even the training score is behind the best setting."
    if training_error > baseline_error / 2 > 0:
        return "high bias (underfitting) or noise. Training removes under half the baseline error."
    return "no sign of high bias or high variance."
