"""Common misconceptions. Each is recognized by the values that it computes, not by its code.

A typo needs no entry here: `repair` finds those, in any exercise.
"""

from math import ceil, floor, log, sqrt
from typing import Any

from dslr.course.grader.execution import Function
from dslr.course.grader.solutions import (
    compute_bootstrap_se,
    compute_mse,
    correlation,
    fit_line,
    precision,
    quantile,
    recall,
    softmax,
)
from dslr.course.sorting_hat import (
    Vector,
    cost,
    descend,
    dot,
    gradient,
    log_loss,
    mean,
    scale,
    sigmoid,
    step,
)
from dslr.maths import stats, vectors


def _drop_missing(xs: list[Any]) -> list[Any]:
    return [x for x in xs if x is not None]


def _fill_with_zeros(xs: list[Any]) -> list[Any]:
    return [x or 0.0 for x in xs]


def _compute_population_std(xs: Vector) -> float:
    return stats.std(xs, sample=False)


def _compute_unsorted_quantile(xs: Vector, q: float) -> float:
    position = q * (len(xs) - 1)
    below, above = xs[floor(position)], xs[ceil(position)]
    return below + position % 1 * (above - below)


def _compute_midpoint_quantile(xs: Vector, q: float) -> float:
    position = q * (len(xs) - 1)
    return mean(sorted(xs)[floor(position) : ceil(position) + 1])


def _compute_accuracy(truth: Vector, predictions: Vector) -> float:
    return mean([y == prediction for y, prediction in zip(truth, predictions)])


def _scale_by(xs: list[Any], training: list[Any], compute_divisor: Function) -> Vector:
    observed = _drop_missing(training)
    return [0.0 if x is None else (x - mean(observed)) / compute_divisor(observed) for x in xs]


def _compute_thresholded_gradient(rows: list[Vector], y: Vector, theta: Vector) -> Vector:
    errors = [(dot(theta, x) >= 0) - y_i for x, y_i in zip(rows, y)]
    return [dot(errors, list(column)) / len(y) for column in zip(*rows)]


def _update_sequentially(rows: list[Vector], y: Vector, theta: Vector, rate: float) -> Vector:
    for j in range(len(theta)):  # `call_function` passes a copy of theta
        theta[j] -= rate * gradient(rows, y, theta)[j]
    return theta


def _penalize_gradient(rows: list[Vector], y: Vector, theta: Vector, factor: float) -> Vector:
    return vectors.add_scaled(gradient(rows, y, theta), factor, [0.0, *theta[1:]])


def _backpropagate_with(
    x: Vector, derivatives: Vector, weights: Vector, error: float
) -> list[Vector]:
    return [vectors.scale(error * d * w, x) for d, w in zip(derivatives, weights)]


# Implementations that differ from the reference solution, and are equally correct
ALTERNATIVE_SOLUTIONS: dict[str, Function] = {
    "scale": lambda xs, training: _scale_by(xs, training, _compute_population_std)
}

# {exercise: {diagnosis: the function that the student implemented instead}}
MISTAKES: dict[str, dict[str, Function]] = {
    "count": {"You count the missing values too. Leave out each None.": len},
    "mean": {
        "You divide by n - 1. That is for the sample variance; the mean divides by n.": (
            lambda xs: sum(xs) / (len(xs) - 1)
        ),
    },
    "std": {
        "You divide by n, which gives the population std. The sample std divides by n - 1.": (
            _compute_population_std
        ),
        "That is the variance. Take its square root.": stats.variance,
        "That is the population variance. Divide by n - 1, and take the square root.": (
            lambda xs: _compute_population_std(xs) ** 2
        ),
    },
    "quantile": {
        "At an integer position both neighbors are the same value, and you give each weight 0.": (
            lambda xs, q: quantile(xs, q) if q * (len(xs) - 1) % 1 else 0
        ),
        "The values are not sorted. Sort a copy first.": _compute_unsorted_quantile,
        "You take the value below the position. Interpolate between it and the next one.": (
            lambda xs, q: sorted(xs)[int(q * (len(xs) - 1))]
        ),
        "You take the nearest value. Interpolate between the two neighbors.": (
            lambda xs, q: sorted(xs)[round(q * (len(xs) - 1))]
        ),
        "You always take the midpoint of the neighbors. Go `position % 1` of the way.": (
            _compute_midpoint_quantile
        ),
        "q is a fraction from 0 to 1, not a percentage.": lambda xs, q: quantile(xs, q / 100),
    },
    "correlation": {
        "You use the values, not their deviations. Subtract each column's mean first.": (
            lambda xs, ys: dot(xs, ys) / sqrt(dot(xs, xs) * dot(ys, ys))
        ),
        "You mix n with n - 1: the covariance divides by n, but the stds by n - 1.": (
            lambda xs, ys: correlation(xs, ys) * (len(xs) - 1) / len(xs)
        ),
    },
    "scale": {
        "You scale the new rows by their own mean. Use the training mean and std, or one row's "
        "prediction depends on the other rows in its file.": lambda xs, _: scale(xs, xs),
        "You subtract the mean, but do not divide by the std.": (
            lambda xs, training: _scale_by(xs, training, lambda _: 1.0)
        ),
        "You count the missing training values as 0, which biases the mean. Leave them out.": (
            lambda xs, training: scale(xs, _fill_with_zeros(training))
        ),
        "You set a missing value to 0 and then scale it. It should be 0 after scaling: the mean.": (
            lambda xs, training: scale(_fill_with_zeros(xs), training)
        ),
        "You drop the missing values of xs, so the rows no longer line up. Each becomes 0.": (
            lambda xs, training: scale(_drop_missing(xs), training)
        ),
    },
    "one_hot": {
        "That is the label's index. Return a list of 0s, with a 1 at that index.": (
            lambda label, labels: labels.index(label)
        ),
    },
    "dot": {
        "That is every element of a times every element of b. Multiply only the pairs with the "
        "same index, then add.": lambda a, b: sum(a) * sum(b),
    },
    "sigmoid": {
        "The sign is flipped: it is e^-z, so that a large logit gives a high probability.": (
            lambda z: sigmoid(-z)
        ),
    },
    "log_loss": {
        "The sign is flipped. The logarithm of a probability is negative, and a loss is not.": (
            lambda p, y: -log_loss(p, y)
        ),
        "The classes are swapped: p is the probability of y = 1.": lambda p, y: log_loss(p, 1 - y),
        "You treat every row as positive. When y is 0, the true class has probability 1 - p.": (
            lambda p, _: -log(p)
        ),
        "The term for y = 0 is missing: that loss is -ln(1 - p).": lambda p, y: -y * log(p),
    },
    "cost": {
        "That is the total loss, not the mean: the 1/m is missing.": (
            lambda rows, y, theta: cost(rows, y, theta) * len(y)
        ),
    },
    "gradient": {
        "The sign is flipped: the error is p - y, not y - p. Each step would increase the cost.": (
            lambda rows, y, theta: vectors.scale(-1, gradient(rows, y, theta))
        ),
        "The 1/m is missing: you sum over the rows, but need their mean.": (
            lambda rows, y, theta: vectors.scale(len(y), gradient(rows, y, theta))
        ),
        "The sign is flipped, and the 1/m is missing: it is the mean of (p - y) * x[j].": (
            lambda rows, y, theta: vectors.scale(-len(y), gradient(rows, y, theta))
        ),
        "You round p to 0 or 1. The error needs the probability itself.": (
            _compute_thresholded_gradient
        ),
        "Every partial derivative is the mean error. Multiply each row's error by its x[j].": (
            lambda rows, y, theta: gradient(rows, y, theta)[:1] * len(theta)
        ),
    },
    "step": {
        "The sign is flipped. The gradient points toward a higher cost, so subtract it.": (
            lambda rows, y, theta, rate: step(rows, y, theta, -rate)
        ),
        "You update the weights one at a time, so each partial derivative uses a partly updated "
        "theta. Compute the whole gradient first.": _update_sequentially,
    },
    "descend": {
        "You use the first gradient for every step. Recompute it whenever theta changes.": (
            lambda rows, y, rate, epochs: descend(rows, y, rate * epochs, 1)
        ),
    },
    "predict": {
        "That is the maximum logit. Return the argmax: the label that has it.": (
            lambda x, thetas: max(dot(theta, x) for theta in thetas.values())
        ),
        "You take the first positive classifier. There may be two, or none: take the label with "
        "the largest logit.": (
            lambda x, thetas: next((k for k in thetas if dot(thetas[k], x) > 0), None)
        ),
        "You find no label when no logit is above 0. Do not start the running maximum at 0.": (
            lambda x, thetas: max([None, *thetas], key=lambda k: dot(thetas[k], x) if k else 0)
        ),
        "`max` of a dictionary compares its keys. Compare the logits.": (
            lambda _, thetas: max(thetas)
        ),
    },
    "softmax": {
        "You normalize the logits themselves. Take `math.exp` of each one first.": (
            lambda zs: [z / sum(zs) for z in zs]
        ),
        "The sign is flipped: it is e^z, so that the largest logit is the most probable.": (
            lambda zs: softmax([-z for z in zs])
        ),
    },
    "momentum": {
        "You update theta with the old v. Compute the new velocity first, and step by that.": (
            lambda theta, v, slopes, rate: (
                vectors.add_scaled(theta, -rate, v),
                vectors.add_scaled(slopes, 0.9, v),
            )
        ),
    },
    "penalised_gradient": {
        "You penalize the intercept too. The L2 penalty leaves out theta[0].": (
            lambda rows, y, theta, l2: vectors.add_scaled(
                gradient(rows, y, theta), l2 / len(y), theta
            )
        ),
        "The L2 penalty's 1/m is missing: add l2 / m times each weight.": _penalize_gradient,
        "The L2 penalty's sign is flipped, so it would push the weights away from 0.": (
            lambda rows, y, theta, l2: _penalize_gradient(rows, y, theta, -l2 / len(y))
        ),
        "The 2 of l2 / 2m is in the cost only. It cancels when you differentiate the square.": (
            lambda rows, y, theta, l2: _penalize_gradient(rows, y, theta, l2 / 2 / len(y))
        ),
    },
    "precision": {
        "You count every correct prediction. Count only the true positives, where both are 1.": (
            lambda truth, said: _compute_accuracy(truth, said) * len(said) / sum(said)
        ),
        "That is the recall. Precision divides by the number of rows predicted to be 1.": recall,
        "That is the accuracy. Look only at the rows predicted to be 1.": _compute_accuracy,
    },
    "recall": {
        "That is the precision. Recall divides by the number of rows that really are 1.": precision,
        "That is the accuracy. Look only at the rows that really are 1.": _compute_accuracy,
    },
    "backpropagate": {
        "A unit with activation 0 passes no error back: the derivative of ReLU there is 0.": (
            lambda x, a, w, error: _backpropagate_with(x, [1.0] * len(a), w, error)
        ),
        "You multiply by the activation. The chain rule needs the derivative of ReLU, 1 or 0.": (
            _backpropagate_with
        ),
    },
    "compute_mse": {
        "That is the RMSE. The mean squared error has no square root.": (
            lambda y, predictions: sqrt(compute_mse(y, predictions))
        ),
        "That is the cost J, half the MSE. The 1/2 is there only to simplify the gradient.": (
            lambda y, predictions: compute_mse(y, predictions) / 2
        ),
        "That is the residual sum of squares. Divide it by the number of rows.": (
            lambda y, predictions: compute_mse(y, predictions) * len(y)
        ),
    },
    "fit_line": {
        "The two are swapped. As in theta, the intercept comes first, and then the slope.": (
            lambda xs, ys: fit_line(xs, ys)[::-1]
        ),
        "The intercept is the prediction at x = 0. Subtract slope * mean(xs) from mean(ys).": (
            lambda xs, ys: [mean(ys), fit_line(xs, ys)[1]]
        ),
    },
    "apply_soft_threshold": {
        "That is the hard threshold. The soft one also moves a large weight toward 0.": (
            lambda w, threshold: w * (abs(w) > threshold)
        ),
        "You set every negative weight to 0. One below `-threshold` moves up by `threshold`.": (
            lambda w, threshold: max(w - threshold, 0)
        ),
    },
    "compute_bootstrap_se": {
        "Do not divide by the root of a count. The std of the means is the standard error.": (
            lambda xs, resamples: compute_bootstrap_se(xs, resamples) / sqrt(len(resamples))
        ),
        "You average the indices. Look up each one's value, `xs[i]`.": (
            lambda xs, resamples: compute_bootstrap_se([*range(len(xs))], resamples)
        ),
    },
}
