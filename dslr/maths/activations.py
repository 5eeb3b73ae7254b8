"""Activation functions: from logits, which can be any number, to probabilities from 0 to 1."""

from math import exp

from dslr.maths.vectors import Vector


def sigmoid(z: float) -> float:
    """The probability of the positive class for the logit z: 1 / (1 + e^-z).

    >>> sigmoid(0.0), sigmoid(-1000.0)
    (0.5, 0.0)
    """
    if z >= 0.0:
        return 1.0 / (1.0 + exp(-z))
    e_z = exp(z)  # the same fraction times e^z / e^z, because e^-z overflows below z = -709
    return e_z / (1.0 + e_z)


def softmax(z: Vector) -> list[float]:
    """p_k = e^z_k / (e^z₁ + e^z₂ + ...): one row's logits z as probabilities that sum to 1.

    >>> softmax([0.0, 0.0]), softmax([1000.0, 0.0])
    ([0.5, 0.5], [1.0, 0.0])
    """
    z_max = max(z)  # subtracting it from every logit changes no p, and prevents overflow
    exponentials = [exp(z_k - z_max) for z_k in z]
    total = sum(exponentials)
    return [e_z / total for e_z in exponentials]
