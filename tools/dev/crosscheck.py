"""Run pandas, scikit-learn and statsmodels beside dslr on a CSV file, and compare the answers.

    python tools/dev/crosscheck.py DATA [--target C] [--features F ...] [--drop F ...] [--linear]

dslr chooses the columns. The libraries read, encode and fit them on their own.
It exits with 1 on a mismatch. With no DATA, it tries invented problems that are hard to fit.
"""

import argparse
import sys
import warnings
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from sklearn import linear_model, metrics
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import StandardScaler

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import dslr
from dslr.maths.distributions import (
    compute_chi_squared_p_value,
    compute_f_p_value,
    compute_t_p_value,
)
from dslr.model_selection.scoring import score_rows
from dslr.preprocessing.target import find_target


def check_close(name, actual, expected, tolerance, floor=1.0):
    """Compare within `tolerance`: relative, or absolute for values smaller than `floor`."""
    actual, expected = np.array(actual, float), np.array(expected, float)
    errors = np.abs(actual - expected) / np.maximum(floor, np.abs(expected))
    worst = np.where(np.isnan(actual) & np.isnan(expected), 0, errors).max(initial=0)
    print(f"{'ok  ' if worst <= tolerance else 'FAIL'} {name}: off by at most {worst:.1e}")
    return worst <= tolerance


def check_statistics(table, frame):
    actual = pd.DataFrame(dslr.describe(table).columns)
    numbers = frame[actual.columns].apply(pd.to_numeric, errors="coerce")
    expected = numbers.describe()
    expected.loc["skewness"], expected.loc["kurtosis"] = numbers.skew(), numbers.kurt()
    yield check_close("describe", actual.loc[expected.index], expected, 1e-8)
    pairs, r = dslr.Exploration(table).pairs, numbers.corr()
    yield check_close("correlations", [p.r for p in pairs], [r[p.x][p.y] for p in pairs], 1e-8)


def encode_frame(frame, dataset, drop_first):
    blocks = []
    for name in (column.name for column in dataset.features.used):
        if name in dataset.features.categorical:
            labels = frame[name].astype(object).fillna("(missing)").astype(str)
            first = drop_first or labels.nunique() == 2
            blocks.append(pd.get_dummies(labels, name, "=", drop_first=first, dtype=float))
        else:
            blocks.append(pd.to_numeric(frame[name], errors="coerce"))
    return pd.concat(blocks, axis=1)


def check_fit(table, frame, args):
    kind = "linear" if args.linear else "logistic"
    chosen = {"features": args.features, "drop": args.drop}
    result = dslr.train(table, args.target, model=kind, holdout=0, tolerance=1e-8, **chosen)
    dataset = result.dataset
    frame, y = frame.iloc[list(dataset.rows)], np.array(dataset.y)[list(dataset.rows)]
    X = encode_frame(frame, dataset, drop_first=args.linear)
    numbers = [name for name in X if name in result.model.features]
    if numbers:
        X[numbers] = np.nan_to_num(StandardScaler().fit_transform(X[numbers]))
    _, outputs, score = score_rows(result.model, dataset, dataset.rows)
    if args.linear:
        expected = linear_model.LinearRegression().fit(X, y).predict(X)
        yield check_close("linear predictions", outputs[0], expected, 1e-6)
        return
    peer = linear_model.LogisticRegression(solver="newton-cg", tol=1e-10, max_iter=1000).fit(X, y)
    P = peer.predict_proba(X)
    yield check_close("probabilities", np.transpose(outputs), P, 1e-4)
    area = metrics.roc_auc_score(y, P[:, 1] if dataset.target.positive else P, multi_class="ovr")
    expected = [peer.score(X, y), metrics.log_loss(y, P), area]
    yield check_close(
        "accuracy, log loss, ROC AUC",
        [score.accuracy, score.log_loss, score.roc_auc],
        expected,
        1e-4,
    )
    if dataset.target.positive:
        expected = [
            metrics.brier_score_loss(y, P[:, 1]),
            metrics.average_precision_score(y, P[:, 1]),
        ]
        yield check_close(
            "Brier score, average precision", [score.brier, score.average_precision], expected, 1e-4
        )


def check_regression_table(table, frame, args):
    chosen = {"features": args.features, "drop": args.drop}
    try:
        result = dslr.coefficients(
            table, args.target, model="linear" if args.linear else "logistic", **chosen
        )
    except dslr.DslrError as reason:
        print(f"skip coefficients: {reason}")
        return
    dataset, terms = result.task, result.terms
    X = encode_frame(frame.iloc[list(dataset.rows)], dataset, drop_first=True).assign(intercept=1.0)
    y = np.array(dataset.y)[list(dataset.rows)]

    def fit_peer(X):
        return (
            sm.OLS(y, X).fit()
            if args.linear
            else sm.Logit(y, X).fit(disp=False, tol=1e-12, maxiter=100)
        )

    peer = fit_peer(X)
    actual = [[terms[name].estimate, terms[name].std_error] for name in X]
    yield check_close(
        "estimates and standard errors", actual, np.c_[peer.params, peer.bse], 1e-5, floor=1e-12
    )
    yield check_close("p-values", [terms[name].p for name in X], peer.pvalues, 1e-6)
    yield check_close("AIC", result.fit["aic"], peer.aic, 1e-8)
    smaller = [fit_peer(X[[c for c in X if c.partition("=")[0] != name]]) for name in result.tests]
    expected = [
        peer.compare_f_test(s)[0] if args.linear else 2 * (peer.llf - s.llf) for s in smaller
    ]
    yield check_close(
        "dropping each feature", [t.statistic for t in result.tests.values()], expected, 1e-5
    )


def check_distributions():
    xs, dfs = (0.01, 0.7, 2, 9, 30), (1, 2, 5, 40, 999, 10**6)
    for name, actual, expected, cases in (
        ("t", compute_t_p_value, lambda t, df: 2 * stats.t.sf(t, df), product(xs, dfs)),
        ("F", compute_f_p_value, stats.f.sf, product(xs, dfs[:4], dfs)),
        ("chi-squared", compute_chi_squared_p_value, stats.chi2.sf, product(xs, dfs[:5])),
    ):
        both = np.array([(actual(*case), expected(*case)) for case in cases])
        yield check_close(f"tails of {name}", *both.T, 1e-7, floor=1e-200)


def generate_hard_tables(seed):
    """Invented tables on which a small gradient is far from the minimum."""
    random = np.random.default_rng(seed)
    start = random.uniform(1.6e9, 1.7e9, 2000)
    length = random.uniform(0, 5000, 2000)
    times = pd.DataFrame({"start": start, "end": start + length})
    shops = {name: random.integers(0, 80, 2000).astype(str) for name in ("shop", "city")}
    times = times.assign(**{name: np.char.add("s", codes) for name, codes in shops.items()})
    wide = pd.DataFrame(random.normal(size=(60, 100))).add_prefix("x")
    collinear = pd.DataFrame(
        random.normal(size=(3000, 1)) + random.normal(size=(3000, 6)) / 100
    ).add_prefix("x")
    rare = np.arange(100_000) < 5
    noise = random.normal(size=(100_000, 2))
    return {
        "ill-conditioned, linear": (times, length / 100 + random.normal(size=2000)),
        "wide, linear": (wide, 5 * wide["x99"].to_numpy()),
        "ill-conditioned": (
            collinear,
            (100 * (collinear["x0"] - collinear["x1"]) > random.logistic(size=3000)).to_numpy(),
        ),
        "wide": (wide, wide["x99"].to_numpy() > 0),
        "rare class": (pd.DataFrame({"x": noise[:, 0] + 1.5 * rare, "z": noise[:, 1]}), rare),
    }


def check_hard_problems(seeds):
    """With default options, a converged cost is within 0.1% of the minimum."""
    for seed, (name, (frame, y)) in (
        (s, each) for s in seeds for each in generate_hard_tables(s).items()
    ):
        table = dslr.Table.from_columns({**frame.to_dict("list"), "y": y.tolist()})
        kind = "linear" if "linear" in name else "logistic"
        result = dslr.train(table, "y", model=kind, holdout=0)
        X = encode_frame(frame, result.dataset, drop_first=kind == "linear")
        numbers = [column for column in X if column in frame]
        X[numbers] = StandardScaler().fit_transform(X[numbers])
        if name == "wide, linear":
            actual, expected = (
                result.model.layers[0][0][1:],
                linear_model.LinearRegression().fit(X, y).coef_,
            )
            yield check_close(f"{name}, seed {seed}: minimum-norm weights", actual, expected, 1e-8)
            continue
        if kind == "linear":
            min_cost = sm.OLS(y, sm.add_constant(X)).fit().ssr / 2 / len(y)
        else:
            peer = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, y)
            min_cost = metrics.log_loss(y, peer.predict_proba(X)) + (peer.coef_**2).sum() / 2 / len(
                y
            )
        actual = result.cost if result.status == "converged" else np.inf
        yield check_close(f"{name}, seed {seed}: cost", actual, min_cost, 1e-3, floor=0)


def check_lasso_and_unscaled(seed):
    """--l1 and --scale none reach scikit-learn's weights, on columns of very different sizes."""
    random = np.random.default_rng(seed)
    Z = random.normal(size=(300, 6)) + random.normal(size=(300, 1))
    X = (Z + 3) * [1, 1000, 0.01, 1, 30, 1]
    number = 50 * (Z[:, 0] - Z[:, 1] + Z[:, 2] / 2 + random.normal(size=300))
    two, three = number > 0, np.digitize(number, [-30, 30])
    scaled = StandardScaler().fit_transform(X)
    exact = {"tol": 1e-12, "max_iter": 100_000}

    def build_logistic(l1, l2):
        solver = "saga" if l1 else "newton-cholesky"
        return linear_model.LogisticRegression(
            alpha=l1 + l2, l1_ratio=l1 / (l1 + l2), solver=solver, **exact
        )

    unscaled = {"scale": "none"}
    for y, options, peer in (
        (number, {"l1": 900}, linear_model.Lasso(3, **exact)),
        (number, {"l1": 900, "l2": 300}, linear_model.ElasticNet(4, l1_ratio=0.75, **exact)),
        (number, {"l1": 900, **unscaled}, linear_model.Lasso(3, **exact)),
        (number, {"l2": 10, **unscaled}, linear_model.Ridge(10)),
        (two, {"l1": 8}, build_logistic(8, 0)),
        (two, {"l1": 8, "l2": 2}, build_logistic(8, 2)),
        (three, {"l1": 8}, build_logistic(8, 0)),
        (three, {"l1": 8, "multiclass": "ovr"}, OneVsRestClassifier(build_logistic(8, 0))),
        (two, unscaled, build_logistic(0, 1)),
        (three, unscaled, build_logistic(0, 1)),
    ):
        estimator = dslr.LinearRegression if y is number else dslr.LogisticRegression
        model = estimator(tolerance=1e-9, **options).fit(X, y)
        peer.fit(X if "scale" in options else scaled, y)
        expected = np.vstack([each.coef_ for each in getattr(peer, "estimators_", [peer])])
        actual = np.array(model.layers[0])[:, 1:]
        name = f"{model.method}, {options}"
        yield check_close(f"{name}: weights", actual, expected, 1e-4, floor=1e-3)
        yield check_close(f"{name}: zeros", actual == 0, expected == 0, 0)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", nargs="?")
    parser.add_argument("--target")
    parser.add_argument("--features", nargs="+", default=[])
    parser.add_argument("--drop", nargs="+", default=[])
    parser.add_argument("--linear", action="store_true", help="the target is continuous")
    args = parser.parse_args()
    if not args.data:
        warnings.simplefilter("ignore", dslr.DslrWarning)
        checks = [*check_distributions(), *check_hard_problems(range(3))]
        sys.exit(not all([*checks, *check_lasso_and_unscaled(0)]))
    table, frame = dslr.read_csv(args.data), pd.read_csv(args.data)
    print(args.data)
    checks = list(check_statistics(table, frame))
    if find_target(table, args.target) is not None:
        checks += check_fit(table, frame, args)
        checks += check_regression_table(table, frame, args)
    sys.exit(not all(checks))


if __name__ == "__main__":
    main()
