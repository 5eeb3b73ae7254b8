"""The statistics of a regression table, from a fit and the covariance of its estimates."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import exp, floor, inf, isnan, log, log10, nan, pi, sqrt
from typing import NamedTuple

from dslr.formatting import map_json_keys
from dslr.inference.covariance import Covariance, compute_wald_statistic
from dslr.inference.maximum_likelihood import MaximumLikelihoodFit, compute_likelihood_ratio
from dslr.maths.distributions import (
    Z_95,
    compute_chi_squared_p_value,
    compute_f_p_value,
    compute_normal_p_value,
    compute_t_critical_value,
    compute_t_p_value,
)
from dslr.maths.vectors import take
from dslr.preprocessing.dataset import Dataset
from dslr.preprocessing.encoders import Encoder, NumericEncoder

BOOTSTRAP_KEYS = ("bootstrap_std_error", "bootstrap_interval")


@map_json_keys("estimate", "std_error", "z", "p", "odds_ratio", "odds_interval", *BOOTSTRAP_KEYS)
class LogisticEstimate(NamedTuple):
    estimate: float
    std_error: float
    z: float  # estimate / std_error
    p: float  # two-sided, for the null hypothesis that the weight is 0
    odds_ratio: float  # e^estimate: the factor on the odds for one more unit
    odds_interval: tuple[float, float]
    bootstrap_std_error: float | None = None
    bootstrap_interval: tuple[float, float] | None = None


@map_json_keys("estimate", "std_error", "t", "p", "interval", *BOOTSTRAP_KEYS)
class LinearEstimate(NamedTuple):
    estimate: float
    std_error: float
    t: float  # like z, but with Student's distribution, since the residual variance is estimated
    p: float
    interval: tuple[float, float]
    bootstrap_std_error: float | None = None
    bootstrap_interval: tuple[float, float] | None = None


@map_json_keys("step", "odds_ratio", "odds_interval")
class StepOddsRatio(NamedTuple):
    """The odds ratio for `step` units of a column, where one unit is too small or too large."""

    step: float
    odds_ratio: float
    odds_interval: tuple[float, float]


@map_json_keys("statistic", "df", "p")
class TermTest(NamedTuple):
    """A test with `df` degrees of freedom. For a term, it tests that its `df` weights are 0."""

    statistic: float  # logistic: the likelihood ratio, or Wald's χ² with groups; linear: F
    df: int
    p: float


def build_estimates(
    fit: MaximumLikelihoodFit, covariance: Covariance
) -> Sequence[LogisticEstimate | LinearEstimate]:
    """Each estimate with its z or t test and its 95% confidence interval."""
    pairs = zip(fit.estimates, covariance.std_errors)
    if not fit.is_linear:
        return [
            LogisticEstimate(
                w, se, w / se, compute_normal_p_value(w / se), *_compute_odds_ratio(w, se)
            )
            for w, se in pairs
        ]
    t = compute_t_critical_value(covariance.df)
    return [
        LinearEstimate(
            w, se, w / se, compute_t_p_value(w / se, covariance.df), (w - t * se, w + t * se)
        )
        for w, se in pairs
    ]


def compute_term_test(
    fit: MaximumLikelihoodFit, covariance: Covariance, indices: Sequence[int]
) -> TermTest:
    """Test that the weights at `indices` are all 0.

    With independent rows this is the likelihood-ratio test, or for a linear model the partial F
    test. A cluster-robust `covariance` needs the Wald test.
    """
    df = len(indices)
    if influences := covariance.influences:
        statistic = compute_wald_statistic(take(fit.estimates, indices), take(influences, indices))
    else:
        statistic = compute_likelihood_ratio(fit, indices)
    if fit.is_linear:
        return TermTest(statistic / df, df, compute_f_p_value(statistic / df, df, covariance.df))
    p = nan if isnan(statistic) else compute_chi_squared_p_value(statistic, df)
    return TermTest(statistic, df, p)


def compute_fit_statistics(fit: MaximumLikelihoodFit, covariance: Covariance) -> dict[str, float]:
    """The goodness of fit, by JSON key. For a linear model, `f` is the overall F test."""
    m, k = len(fit.J.y), len(fit.A)
    deviance, null_deviance = fit.deviance, fit.null_deviance
    statistics = {
        "rows": m,
        "deviance": deviance,
        "null_deviance": null_deviance,
        "aic": deviance + 2 * k,
    }
    if not fit.is_linear:
        return statistics
    df = m - k
    if covariance.influences:
        f = compute_term_test(fit, covariance, range(1, k)).statistic
    else:
        f = max(0.0, null_deviance - deviance) / fit.dispersion / (k - 1)
    return statistics | {
        "aic": m * (log(2 * pi * fit.dispersion * df / m) + 1) + 2 * k,
        "r_squared": 1 - deviance / null_deviance,
        "adjusted_r_squared": 1 - (deviance / df) / (null_deviance / (m - 1)),
        "f": f,
        "f_p": compute_f_p_value(f, k - 1, covariance.df),
        "residual_df": df,
        "residual_std_error": sqrt(deviance / df),
    }


def compute_step_odds_ratios(
    dataset: Dataset,
    encoder: Encoder,
    terms: Mapping[str, LogisticEstimate | LinearEstimate],
    conditions: dict[str, dict[str, str]],
) -> dict[str, StepOddsRatio]:
    """By numeric feature, the odds ratio for the power of ten at or below its standard deviation.

    A feature among its own `conditions` has a power in the model, so no constant odds ratio.
    """
    steps = {}
    for feature in encoder.main_effects:
        name = feature.name
        has_power = name in conditions.get(name, ())
        if not isinstance(feature, NumericEncoder) or not feature.scaling.std or has_power:
            continue
        step = 10.0 ** floor(log10(feature.scaling.std))
        if step < 1 and all(x % 1 == 0 for x in feature.read(dataset.table, dataset.rows)):
            continue  # an integer column has no fractional step
        if step != 1:
            w, se = terms[name][:2]
            steps[name] = StepOddsRatio(step, *_compute_odds_ratio(step * w, step * se))
    return steps


def _compute_odds_ratio(w: float, se: float) -> tuple[float, tuple[float, float]]:
    """e^w and its 95% Wald interval, for a weight `w` with standard error `se`."""
    low, ratio, high = (exp(x) if x < 700 else inf for x in (w - Z_95 * se, w, w + Z_95 * se))
    return ratio, (low, high)
