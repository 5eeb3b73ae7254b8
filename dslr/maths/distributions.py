"""p-values: the probability, under the null hypothesis, of a statistic at least this extreme."""

from math import erfc, exp, lgamma, log, pi, sqrt

Z_95 = 1.959963984540054  # 95% of a normal distribution lies within this many standard deviations


def compute_normal_p_value(z: float) -> float:
    """Two-sided p-value of z under the standard normal distribution.

    >>> round(compute_normal_p_value(Z_95), 6)
    0.05
    """
    return erfc(abs(z) / sqrt(2))


def compute_normal_quantile(q: float) -> float:
    """The z below which the fraction q of the standard normal distribution lies, for 0 < q < 1.

    Newton's method solves Φ(z) = q. The derivative of the distribution function Φ is the density.

    >>> round(compute_normal_quantile(0.975), 6)
    1.959964
    """
    z = 0.0
    step = 1.0
    while abs(step) > 1e-6:  # the error after a step is about the square of that step
        density = exp(-z * z / 2) / sqrt(2 * pi)
        step = (erfc(-z / sqrt(2)) / 2 - q) / density
        z -= step
    return z


def compute_t_p_value(t: float, df: float) -> float:
    """Two-sided p-value of t under Student's t distribution with `df` degrees of freedom.

    It is wider than the normal distribution, because the standard deviation is itself estimated.

    >>> round(compute_t_p_value(2.776, df=4), 3)
    0.05
    """
    return compute_f_p_value(t * t, 1, df)


def compute_f_p_value(f: float, df_numerator: float, df_denominator: float) -> float:
    """Upper-tail p-value of f under the F distribution: a ratio of two independent variances.

    >>> round(compute_f_p_value(2.776**2, 1, 4), 3)  # F(1, df) is t(df) squared
    0.05
    """
    return compute_incomplete_beta(
        df_denominator / (df_denominator + df_numerator * f), df_denominator / 2, df_numerator / 2
    )


def compute_chi_squared_p_value(x: float, df: int) -> float:
    """Upper-tail p-value of x under chi-squared: the sum of `df` squared standard normal values.

    For df = 1 it is the two-sided normal p-value of √x. Each increase of `df` by 2 adds one term.

    >>> round(compute_chi_squared_p_value(5.991, df=2), 3)
    0.05
    """
    if x <= 0:
        return 1.0
    tail = compute_normal_p_value(sqrt(x)) if df % 2 else 0.0
    for k in range(df % 2, df, 2):
        # (x/2)^(k/2) · e^(-x/2) / (k/2)!, computed as a logarithm to prevent overflow
        tail += exp(k / 2 * log(x / 2) - x / 2 - lgamma(k / 2 + 1))
    return min(1.0, tail)


def compute_t_critical_value(df: float) -> float:
    """The t with a two-sided p-value of 0.05 at `df` degrees of freedom, found by bisection."""
    low = Z_95  # for df = infinity
    high = 13.0  # above the value for df = 1
    for _ in range(45):
        middle = (low + high) / 2
        if compute_t_p_value(middle, df) > 0.05:
            low = middle
        else:
            high = middle
    return high


def compute_incomplete_beta(x: float, a: float, b: float) -> float:
    """The regularized incomplete beta function: the fraction of ∫uᵃ⁻¹·(1 - u)ᵇ⁻¹ du below x.

    It is xᵃ·(1 - x)ᵇ / (a·B(a, b)), divided by the continued fraction 1 + d₁/(1 + d₂/(1 + ...)).
    """
    if not 0 < x < 1:
        return x
    if x > (a + 1) / (a + b + 2) + 1e-12:  # the fraction converges slowly here, so use symmetry
        return 1 - compute_incomplete_beta(1 - x, b, a)
    fraction = 1.0
    for m in reversed(range(100 + 3 * int(sqrt(a + b)))):  # from the innermost term outward
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        fraction = 1 + odd / (1 + even / fraction)
    log_B = lgamma(a) + lgamma(b) - lgamma(a + b)
    return exp(a * log(x) + b * log(1 - x) - log_B) / a / fraction
