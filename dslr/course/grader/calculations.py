"""The arithmetic behind each expected value. `explain_NAME` takes exercise NAME's arguments."""

from __future__ import annotations

from typing import Any

from dslr.course.grader.solutions import fit_line, momentum
from dslr.course.sorting_hat import Vector, descend, dot, gradient, log_loss, mean, sigmoid, std
from dslr.maths.vectors import subtract


def format_value(value: Any, digits: int = 6) -> str:
    """Like `repr`, but with floats at any depth shown to `digits` significant digits."""
    if isinstance(value, float):
        if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        return f"{round(value, 2 * digits) + 0.0:.{digits}g}"
    if isinstance(value, dict):
        entries = (f"{key!r}: {format_value(item, digits)}" for key, item in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, (list, tuple)):
        items = ", ".join(format_value(item, digits) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    return repr(value)


def format_call(name: str, arguments: tuple[Any, ...]) -> str:
    return name + format_value(arguments)


def _format_term(x: float) -> str:
    """A number, in parentheses if it is negative."""
    return f"({format_value(x)})" if x < 0 else format_value(x)


def _format_update(theta: Vector, rate: float, direction: Vector) -> str:
    terms = (f"{format_value(t)} - {rate:g}*{_format_term(d)}" for t, d in zip(theta, direction))
    return " and ".join(terms)


def _predict_probabilities(rows: list[Vector], theta: Vector) -> Vector:
    return [sigmoid(dot(theta, x)) for x in rows]


def explain_count(xs: list[float | None]) -> str:
    return f"{len(xs)} in the list, minus {xs.count(None)} missing"


def explain_mean(xs: Vector) -> str:
    return f"({' + '.join(map(_format_term, xs))}) / {len(xs)}"


def explain_std(xs: Vector) -> str:
    squares = " + ".join(f"{_format_term(x - mean(xs))}**2" for x in xs)
    return f"the mean is {format_value(mean(xs))}, so sqrt(({squares}) / {len(xs) - 1})"


def explain_quantile(xs: Vector, q: float) -> str:
    position, ordered = q * (len(xs) - 1), sorted(xs)
    text = f"sorted, {format_value(ordered)}; position {q:g} * {len(xs) - 1} = {position:g}, from 0"
    if not position % 1:
        return text
    below, above = map(_format_term, ordered[int(position) :][:2])
    return f"{text}; so {below} + {position % 1:g} * ({above} - {below})"


def explain_correlation(xs: Vector, ys: Vector) -> str:
    dx, dy = ([x - mean(column) for x in column] for column in (xs, ys))
    xy, xx, yy = map(format_value, [dot(dx, dy), dot(dx, dx), dot(dy, dy)])
    return f"dx = {format_value(dx)} and dy = {format_value(dy)}, so {xy} / sqrt({xx} * {yy})"


def explain_scale(xs: list[float | None], training: list[float | None]) -> str:
    observed = [x for x in training if x is not None]
    center, spread = _format_term(mean(observed)), _format_term(std(observed))
    terms = (
        "0 for None" if x is None else f"({format_value(x)} - {center}) / {spread}" for x in xs
    )
    return f"training has mean {center} and std {spread}, so {', '.join(terms)}"


def explain_one_hot(label: str, labels: list[str]) -> str:
    return ", ".join(
        f"{other!r} {'is' if other == label else 'is not'} {label!r}" for other in labels
    )


def explain_dot(a: Vector, b: Vector) -> str:
    return " + ".join(f"{_format_term(a_j)}*{_format_term(b_j)}" for a_j, b_j in zip(a, b))


def explain_sigmoid(z: float) -> str:
    power = f"e^{_format_term(-abs(z))}"
    return f"{power if z < 0 else 1} / (1 + {power})"


def explain_log_loss(p: float, y: float) -> str:
    return f"y is 1, so -ln({p:g})" if y else f"y is 0, so -ln(1 - {p:g})"


def explain_cost(rows: list[Vector], y: Vector, theta: Vector) -> str:
    p = _predict_probabilities(rows, theta)
    return f"p = {format_value(p)}, so the mean loss is {explain_mean(list(map(log_loss, p, y)))}"


def explain_gradient(rows: list[Vector], y: Vector, theta: Vector) -> str:
    p = _predict_probabilities(rows, theta)
    errors = [p_i - y_i for p_i, y_i in zip(p, y)]
    terms = (f"({explain_dot(errors, list(column))}) / {len(y)}" for column in zip(*rows))
    return f"p = {format_value(p)} and p - y = {format_value(errors)}, so {' and '.join(terms)}"


def explain_step(rows: list[Vector], y: Vector, theta: Vector, rate: float) -> str:
    direction = gradient(rows, y, theta)
    return f"the gradient is {format_value(direction)}, so {_format_update(theta, rate, direction)}"


def explain_descend(rows: list[Vector], y: Vector, rate: float, epochs: int) -> str:
    thetas = (format_value(descend(rows, y, rate, epoch)) for epoch in range(epochs + 1))
    return "theta goes " + " -> ".join(thetas)


def explain_one_vs_all(_rows: object, labels: list[str], *_: object) -> str:
    targets = (
        f"{[int(other == label) for other in labels]} for {label!r}"
        for label in sorted(set(labels))
    )
    return f"descend with y = {', and with '.join(targets)}"


def explain_predict(x: Vector, thetas: dict[str, Vector]) -> str:
    logits = {label: dot(theta, x) for label, theta in thetas.items()}
    return f"the logits are {format_value(logits)}"


def explain_softmax(zs: Vector) -> str:
    powers = ", ".join(f"e^{_format_term(z - max(zs))}" for z in zs)
    return f"with the maximum subtracted, the powers are {powers}; each is divided by their sum"


def explain_momentum(theta: Vector, v: Vector, slopes: Vector, rate: float) -> str:
    _, new_v = momentum(theta, v, slopes, rate)
    terms = (f"{format_value(g)} + 0.9*{_format_term(v_j)}" for g, v_j in zip(slopes, v))
    return f"v is {' and '.join(terms)}; theta is {_format_update(theta, rate, new_v)}"


def explain_penalised_gradient(rows: list[Vector], y: Vector, theta: Vector, l2: float) -> str:
    unpenalized, weights = format_value(gradient(rows, y, theta)), format_value([0.0, *theta[1:]])
    return f"the gradient {unpenalized}, plus {l2:g}/{len(y)} times {weights}"


def explain_precision(truth: Vector, predictions: Vector) -> str:
    return f"true positives / predicted positives = {dot(truth, predictions)} / {sum(predictions)}"


def explain_recall(truth: Vector, predictions: Vector) -> str:
    return f"true positives / actual positives = {dot(truth, predictions)} / {sum(truth)}"


def explain_backpropagate(x: Vector, activations: Vector, weights: Vector, error: float) -> str:
    terms = (
        f"{_format_term(error)}*{_format_term(w)}*{int(a > 0)}"
        for w, a in zip(weights, activations)
    )
    return f"the hidden errors are {' and '.join(terms)}; each multiplies {format_value(x)}"


def explain_compute_mse(y: Vector, predictions: Vector) -> str:
    residuals = subtract(y, predictions)
    squares = explain_dot(residuals, residuals)
    return f"the residuals are {format_value(residuals)}, so ({squares}) / {len(y)}"


def explain_fit_line(xs: Vector, ys: Vector) -> str:
    dx, dy = ([x - mean(column) for x in column] for column in (xs, ys))
    _, slope = fit_line(xs, ys)
    return (
        f"the slope is ({explain_dot(dx, dy)}) / ({explain_dot(dx, dx)}), and the intercept is "
        f"{format_value(mean(ys))} - {explain_dot([slope], [mean(xs)])}"
    )


def explain_apply_soft_threshold(w: float, threshold: float) -> str:
    return f"the size is max({abs(w):g} - {threshold:g}, 0), and the sign is that of {w:g}"


def explain_compute_bootstrap_se(xs: Vector, resamples: list[list[int]]) -> str:
    means = [mean([xs[i] for i in resample]) for resample in resamples]
    return f"the resamples' means are {format_value(means)}; {explain_std(means)}"
