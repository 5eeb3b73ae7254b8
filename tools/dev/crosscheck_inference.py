"""Compare the regression diagnostics and the bootstrap with statsmodels. Exit 1 on a mismatch."""

import sys
from random import Random

import numpy as np
import pandas as pd
import statsmodels.api as sm
from crosscheck import check_close, dslr
from scipy import stats
from statsmodels.stats.diagnostic_gen import test_chisquare_binning
from statsmodels.stats.outliers_influence import variance_inflation_factor

from dslr.maths.distributions import compute_normal_quantile

FEATURES = ["a", "b", "rare", "a:b"]
RESAMPLE_COUNT = 200


def generate_frame(row_count=300):
    """Invented data with correlated, skewed and rare features, in groups of three rows."""
    generator = np.random.default_rng(0)
    a = generator.normal(50, 10, row_count)
    b = a / 10 + generator.lognormal(size=row_count)
    rare = (generator.random(row_count) < 0.1).astype(float)
    z = (a - 50) / 10 - (b - 6) / 2 + rare
    linear = z + generator.standard_t(4, row_count)
    logistic = (z + generator.logistic(size=row_count) > 0).astype(int)
    frame = pd.DataFrame({"a": a, "b": b, "rare": rare, "linear": linear, "logistic": logistic})
    frame["g"] = np.arange(row_count) // 3
    return frame, sm.add_constant(np.c_[a, b, rare, a * b])


def fit_peer(model, y, X):
    if model == "linear":
        return sm.OLS(y, X).fit()
    return sm.GLM(y, X, sm.families.Binomial()).fit(tol=1e-13)


def check_diagnostics(frame, X, model):
    result = dslr.coefficients(
        frame, model, model=model, features=FEATURES, group=["none"], diagnostics=True
    )
    actual, y = result.diagnostics, frame[model].to_numpy()
    peer = fit_peer(model, y, X)
    influence = peer.get_influence()
    h = influence.hat_matrix_diag
    vif = [variance_inflation_factor(X, j) for j in range(1, X.shape[1])]
    yield check_close(f"{model}: VIF", list(actual.vif.values()), vif, 1e-7)
    yield check_close(f"{model}: leverage", actual.leverage, h, 1e-7)
    yield check_close(f"{model}: Cook", actual.cooks_distance, influence.cooks_distance[0], 1e-7)
    if model == "linear":
        expected = influence.resid_studentized_external
    else:
        d = peer.resid_deviance  # statsmodels has no external form; this is R's rstudent
        expected = np.sign(d) * np.sqrt(d**2 + h * influence.resid_studentized**2)
        p = peer.fittedvalues
        test = test_chisquare_binning(np.c_[y, 1 - y], np.c_[p, 1 - p], sort_var=p, df=8)
        expected_test = [test.statistic, 8, test.pvalue]
        yield check_close("Hosmer-Lemeshow", actual.hosmer_lemeshow, expected_test, 1e-7)
    yield check_close(f"{model}: studentized", actual.studentized_residuals, expected, 1e-7)


def check_bootstrap(frame, X, model, group):
    """Refit the same resamples in statsmodels. The differences are in standard errors."""
    result = dslr.coefficients(
        frame, model, model=model, features=FEATURES, group=[group], bootstrap=RESAMPLE_COUNT
    )
    y = frame[model].to_numpy()
    units = np.arange(len(y)).reshape(-1, 1 if group == "none" else 3)
    random = Random(0)
    resamples = (np.ravel(random.choices(units, k=len(units))) for _ in range(RESAMPLE_COUNT))
    estimates = np.array([fit_peer(model, y[rows], X[rows]).params for rows in resamples])
    std_errors = estimates.std(axis=0, ddof=1)
    expected = np.array([std_errors, *np.quantile(estimates, [0.025, 0.975], axis=0)])
    actual = np.array(
        [[t.bootstrap_std_error, *t.bootstrap_interval] for t in result.terms.values()]
    )
    tolerance = 1e-7 if model == "linear" else 0.02
    name = f"{model}: bootstrap with --group {group}"
    yield check_close(name, (actual.T - expected) / std_errors, 0, tolerance)


def main():
    frame, X = generate_frame()
    q = [1e-7, 0.001, 0.3, 0.5, 0.975, 1 - 1e-7]
    quantiles = list(map(compute_normal_quantile, q))
    results = [check_close("normal quantiles", quantiles, stats.norm.ppf(q), 1e-8)]
    for model in ("linear", "logistic"):
        results += check_diagnostics(frame, X, model)
        for group in ("none", "g"):
            results += check_bootstrap(frame, X, model, group)
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
