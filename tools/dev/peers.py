"""The short scripts that a user would write with the usual libraries, for the benchmark.

    python peers.py JOB DATA TARGET [COLUMN TO DROP ...]

Each imports only what it needs, and answers the same question as the dslr command of its name.
"""

import pickle
import sys

# The settings that both sides use.
LASSO_L1 = 100
CURVE_L2_VALUES = (0.01, 0.1, 1, 10, 100)
RESAMPLE_COUNT = 200


def read_features(data, target, drop):
    import pandas as pd

    table = pd.read_csv(data)
    return table.drop(columns=[target, *drop]), table[target]


def describe(data, target, drop):
    import pandas as pd

    table = pd.read_csv(data)
    numbers = table.select_dtypes("number")
    summary = numbers.describe()
    summary.loc["variance"], summary.loc["missing"] = numbers.var(), numbers.isna().sum()
    summary.loc["skewness"], summary.loc["kurtosis"] = numbers.skew(), numbers.kurt()
    print(summary.to_string(), table.describe(exclude="number").to_string())


def histogram(data, target, drop):
    import matplotlib.pyplot as plt
    import numpy as np

    X, y = read_features(data, target, drop)
    X = X.select_dtypes("number")
    figure, axes = plt.subplots(-(-X.shape[1] // 4), 4, figsize=(12, 9))
    for axis, name in zip(axes.flat, X):
        samples = [np.sort(values.dropna()) for _, values in X[name].groupby(y)]
        xs, edges = X[name].dropna().unique(), np.histogram_bin_edges(X[name].dropna(), 20)
        ecdfs = np.array([np.searchsorted(s, xs, "right") / len(s) for s in samples])
        print(name, np.ptp(ecdfs, axis=0).max())
        for sample in samples:
            axis.hist(sample, edges, density=True, alpha=0.4, histtype="stepfilled")
        axis.set_title(name)
    figure.savefig("peer.svg")


def scatter(data, target, drop):
    import matplotlib.pyplot as plt

    X, y = read_features(data, target, drop)
    r = X.corr(numeric_only=True).abs().unstack().sort_values(ascending=False)
    first, second = next((a, b) for a, b in r.index if a != b)
    for label, rows in X.groupby(y):
        plt.plot(rows[first], rows[second], ".", alpha=0.5, label=label)
    plt.legend(loc="upper right")
    plt.savefig("peer.png")  # for many points, much quicker than SVG


def pairplot(data, target, drop):
    import seaborn

    X, y = read_features(data, target, drop)
    table = X.select_dtypes("number").assign(**{target: y})
    seaborn.pairplot(table, hue=target, diag_kind="hist", diag_kws={"bins": 20}).savefig("peer.png")


def build_pipeline(X, degree=1, model=None):
    """Encode the columns of X as dslr does, then fit `model` (default: logistic regression)."""
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler

    steps = [StandardScaler(), SimpleImputer()]
    if degree > 1:
        steps += [PolynomialFeatures(degree, include_bias=False), StandardScaler()]
    encode = make_column_transformer(
        (make_pipeline(*steps), list(X.select_dtypes("number"))),
        remainder=OneHotEncoder(drop="if_binary", handle_unknown="ignore", sparse_output=False),
    )
    return make_pipeline(encode, model or LogisticRegression(tol=1e-4, max_iter=1000))


def train(data, target, drop, **options):
    X, y = read_features(data, target, drop)
    model = build_pipeline(X, **options).fit(X, y)
    print(model.score(X, y))
    with open("peer.pickle", "wb") as file:
        pickle.dump(model, file)


def dslr_on_frame(data, target, drop):
    """Not a peer: `train` above, with dslr's model in place of scikit-learn's."""
    import dslr

    X, y = read_features(data, target, drop)
    print(dslr.LogisticRegression().fit(X, y).score(X, y))


def degree_2(data, target, drop):
    train(data, target, drop, degree=2)


def network(data, target, drop):
    from sklearn.neural_network import MLPClassifier

    train(data, target, drop, model=MLPClassifier((16,), random_state=0))


def linear(data, target, drop):
    from sklearn.linear_model import LinearRegression

    train(data, target, drop, model=LinearRegression())


def lasso(data, target, drop):
    from sklearn.linear_model import Lasso

    X, y = read_features(data, target, drop)
    print(build_pipeline(X, model=Lasso(LASSO_L1 / len(y))).fit(X, y).score(X, y))


def compare(data, target, drop):
    """On all the cores where that is quicker. For fewer rows, loading costs more than it saves."""
    from sklearn.model_selection import cross_val_score

    X, y = read_features(data, target, drop)
    print(cross_val_score(build_pipeline(X), X, y, n_jobs=-1 if len(X) > 100_000 else 1).mean())


def validation_curve(data, target, drop):
    from sklearn.model_selection import ValidationCurveDisplay

    X, y = read_features(data, target, drop)
    C = [1 / l2 for l2 in CURVE_L2_VALUES]
    display = ValidationCurveDisplay.from_estimator(
        build_pipeline(X), X, y, param_name="logisticregression__C", param_range=C
    )
    display.figure_.savefig("peer.svg")


def coefficients(data, target, drop):
    """The table, and a likelihood-ratio test from a refit without each feature, all on arrays.

    Returns X, y, and the function that fits them: logistic for two classes, or else linear.
    """
    import numpy as np
    import pandas as pd
    from scipy.stats import chi2
    from statsmodels.discrete.discrete_model import Logit
    from statsmodels.regression.linear_model import OLS

    table = pd.read_csv(data).drop(columns=drop).dropna()
    y = table.pop(target)
    is_binary = y.nunique() == 2
    y = (y == y.max() if is_binary else y).to_numpy(float)
    blocks = {name: pd.get_dummies(table[[name]], drop_first=True, dtype=float) for name in table}

    def stack_blocks(excluded=None):
        return np.column_stack([np.ones(len(y)), *(blocks[k] for k in blocks if k != excluded)])

    def fit(X, y):
        return Logit(y, X).fit(disp=False) if is_binary else OLS(y, X).fit()

    X = stack_blocks()
    full = fit(X, y)
    print(full.summary())
    for name in table:
        smaller = fit(stack_blocks(name), y)
        lr_statistic = 2 * (full.llf - smaller.llf)
        print(name, lr_statistic, chi2.sf(lr_statistic, full.df_model - smaller.df_model))
    return X, y, fit


def diagnostics(data, target, drop):
    """`coefficients`, then the VIFs, each row's influence, and the Hosmer-Lemeshow test."""
    import pandas as pd
    from statsmodels.stats.outliers_influence import variance_inflation_factor

    X, y, fit = coefficients(data, target, drop)
    result = fit(X, y)
    influence = result.get_influence()
    print([variance_inflation_factor(X, j) for j in range(1, X.shape[1])])
    print(influence.hat_matrix_diag, influence.cooks_distance[0], influence.resid_studentized)
    rows = pd.DataFrame({"y": y, "p": result.predict(), "n": 1})
    sums = rows.groupby(pd.qcut(rows.p, 10, duplicates="drop"), observed=True).sum()
    print(((sums.y - sums.p) ** 2 / (sums.p * (1 - sums.p / sums.n))).sum())


def bootstrap(data, target, drop):
    import numpy as np

    X, y, fit = coefficients(data, target, drop)
    generator = np.random.default_rng(0)
    resamples = (generator.integers(len(y), size=len(y)) for _ in range(RESAMPLE_COUNT))
    estimates = np.array([fit(X[rows], y[rows]).params for rows in resamples])
    print(estimates.std(axis=0, ddof=1), np.quantile(estimates, [0.025, 0.975], axis=0))


def exercise(data, target, drop):
    """The usual solution: 1,000 epochs of one-vs-all, on the ten useful courses."""
    import numpy as np

    X, y = read_features(
        data, target, [*drop, "Arithmancy", "Astronomy", "Care of Magical Creatures"]
    )
    X = X.select_dtypes("number")
    X = np.c_[np.ones(len(X)), ((X - X.mean()) / X.std()).fillna(0)]
    weights = []
    for house in sorted(set(y)):
        theta, is_house = np.zeros(X.shape[1]), (y == house).to_numpy()
        for _ in range(1000):
            errors = 1 / (1 + np.exp(-(X @ theta))) - is_house
            theta -= 0.5 * (X.T @ errors) / len(X)
        weights.append(theta)
    np.savetxt("peer.csv", weights, delimiter=",")


def words(data, target, drop):
    """A file of sentences with no header. Like `train`, it scores a holdout and then refits."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline

    with open(data, encoding="utf-8") as file:
        texts, y = zip(*(line.rstrip("\n").split("\t") for line in file))
    model = make_pipeline(CountVectorizer(binary=True), LogisticRegression())
    X_train, X_test, y_train, y_test = train_test_split(
        texts, y, test_size=0.2, stratify=y, random_state=0
    )
    print(model.fit(X_train, y_train).score(X_test, y_test), model.fit(texts, y).score(texts, y))
    with open("peer.pickle", "wb") as file:
        pickle.dump(model, file)


def predict(data, target, drop):
    import pandas as pd

    with open("peer.pickle", "rb") as file:
        model = pickle.load(file)
    X, _ = read_features(data, target, drop)
    pd.Series(model.predict(X), name=target).to_csv("peer.csv", index_label="Index")


if __name__ == "__main__":
    job, data, target, *drop = sys.argv[1:]
    globals()[job](data, target, drop)
