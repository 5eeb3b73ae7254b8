"""Hand DataFrames to dslr, and dslr's models to scikit-learn's tools. Exit 1 on a mismatch."""

import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import statsmodels.formula.api as smf
from crosscheck import check_close, dslr
from sklearn import linear_model
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

LOANS = Path(__file__).resolve().parents[2] / "datasets" / "credit.csv"
L2 = np.array([1, 100])
# dslr/docs/python-api.md gives the reason for each.
EXPECTED_FAILURES = {
    "check_array_api_input",
    "check_classifier_data_not_an_array",
    "check_complex_data",
    "check_dont_overwrite_parameters",
    "check_estimators_empty_data_messages",
    "check_sample_weight_equivalence_on_dense_data",
    "check_sample_weight_equivalence_on_sparse_data",
    "check_sample_weights_not_an_array",
    "check_supervised_y_2d",
}


def check_dataframes():
    theirs = dslr.train(LOANS, "loan_status").model.predict_proba(LOANS)
    frame = pd.read_csv(LOANS)
    for name, data in {
        "pandas": frame,
        "pandas with pd.NA": frame.convert_dtypes(),
        "pandas with categories": frame.astype({"loan_grade": "category"}),
        "polars": pl.read_csv(LOANS),
        "records": frame.to_dict("records"),
    }.items():
        model = dslr.train(data, "loan_status").model
        yield check_close(f"{name}, against the file", model.predict_proba(data), theirs, 1e-9)
        yield check_close(
            f"{name}, labels are whole numbers", {*model.predict(data)} == {0, 1}, True, 0
        )


def check_model_selection():
    frame = pd.read_csv(LOANS)
    X = frame[["loan_amnt", "person_income", "loan_percent_income"]]
    ours = clone(dslr.LogisticRegression(tolerance=1e-8, drop=[]))
    theirs = make_pipeline(StandardScaler(), linear_model.LogisticRegression(tol=1e-10))
    for target, scorings in (
        ("loan_status", (None, "roc_auc", "f1", "neg_log_loss")),
        ("person_home_ownership", (None, "neg_log_loss")),
    ):
        for scoring in scorings:
            a, b, peer = (
                cross_val_score(model, X, frame[target], scoring=scoring, error_score="raise")
                for model in (ours, make_pipeline(StandardScaler(), ours), theirs)
            )
            yield check_close(
                f"{target} by {scoring}, alone and in a Pipeline", [a, b], [peer] * 2, 1e-4
            )
    grids = (ours, {"l2": [1, 1000]}), (theirs, {"logisticregression__alpha": [1, 1000]})
    searched = (GridSearchCV(*grid).fit(X, frame["loan_status"]) for grid in grids)
    yield check_close(
        "GridSearchCV", *(each.cv_results_["mean_test_score"] for each in searched), 1e-4
    )
    lines = dslr.LinearRegression(), linear_model.LinearRegression()
    yield check_close(
        "R²", *(cross_val_score(line, X, frame["person_age"]) for line in lines), 1e-8
    )


def check_equal(name, ours, theirs):
    return check_close(name, np.array_equal(ours, theirs), True, 0)


def save_and_load(model):
    with tempfile.TemporaryDirectory() as directory:
        dslr.save_model(model, Path(directory, "model.json"))
        return dslr.load_model(Path(directory, "model.json"))


def make_dataset(labels):
    """Three columns in different units, and a class that rises with the first."""
    random = np.random.default_rng(0)
    X = random.normal(size=(200, 3))
    ranks = np.argsort(np.argsort(2 * X[:, 0] + random.logistic(size=200)))
    return X * [1, 10, 100] + [5, -20, 0], np.array(labels)[ranks * len(labels) // 200]


def generate_targets():
    """Labels whose order in dslr is not numpy's."""
    for labels in (["benign", "Malignant"], ["9", "10"], ["b", "C", "a"], [False, True]):
        yield str(labels), *make_dataset(labels)
    for labels in (["yes", "no"], [1, 0], [30, 4, 10]):
        X, y = make_dataset(labels)
        yield f"Categorical {labels}", X, pd.Series(pd.Categorical(y, labels))
    X, y = make_dataset(["yes", "no"])
    yield "Enum", X, pl.Series(y, dtype=pl.Enum(["yes", "no"]))


def check_attributes():
    for name, X, y in generate_targets():
        scaler = StandardScaler().fit(X)
        peer = linear_model.LogisticRegression(tol=1e-10).fit(scaler.transform(X), y)
        coef = peer.coef_ / scaler.scale_
        theirs = np.c_[peer.intercept_ - coef @ scaler.mean_, coef]
        P = peer.predict_proba(scaler.transform(X))
        shapes = [*coef.shape, *peer.intercept_.shape, peer.n_features_in_]
        fitted = dslr.LogisticRegression(tolerance=1e-8).fit(X, y)
        for model, title in ((fitted, name), (save_and_load(fitted), f"{name}, reloaded")):
            ours = [*model.coef_.shape, *model.intercept_.shape, model.n_features_in_]
            yield check_equal(f"{title}: shapes", ours, shapes)
            yield check_equal(f"{title}: classes_", model.classes_, peer.classes_)
            yield check_equal(
                f"{title}: predict", model.predict(X), peer.predict(scaler.transform(X))
            )
            yield check_close(f"{title}: predict_proba", model.predict_proba(X), P, 1e-5)
            yield check_close(
                f"{title}: weights", np.c_[model.intercept_, model.coef_], theirs, 1e-5
            )
    X, y = make_dataset([1.5, 2.5, 7.0])
    ours, theirs = dslr.LinearRegression().fit(X, y), linear_model.LinearRegression().fit(X, y)
    yield check_equal("linear: shapes", ours.coef_.shape, theirs.coef_.shape)
    yield check_close("linear: weights", *([m.intercept_, *m.coef_] for m in (ours, theirs)), 1e-8)


def check_scorers():
    ours = dslr.LogisticRegression(tolerance=1e-8)
    theirs = make_pipeline(StandardScaler(), linear_model.LogisticRegression(tol=1e-10))
    for name, X, y in generate_targets():
        area = "roc_auc" if len(set(y)) == 2 else "roc_auc_ovr"
        for rows in (X, X.tolist(), pd.DataFrame(X)):
            title = f"{name}, {type(rows).__name__}"
            for scoring in (area, "neg_log_loss"):
                scores = (cross_val_score(m, rows, y, scoring=scoring) for m in (ours, theirs))
                yield check_close(f"{title}: {scoring}", *scores, 1e-4)
            predictions = (cross_val_predict(m, rows, y) for m in (ours, theirs))
            yield check_equal(f"{title}: cross_val_predict", *predictions)
            P = (cross_val_predict(m, rows, y, method="predict_proba") for m in (ours, theirs))
            yield check_close(f"{title}: cross_val_predict's probabilities", *P, 1e-4)
        searches = (
            GridSearchCV(make_pipeline(StandardScaler(), ours), {"logisticregression__l2": L2}),
            GridSearchCV(theirs, {"logisticregression__alpha": L2}),
        )
        searched = (each.set_params(scoring=area).fit(X, y).best_score_ for each in searches)
        yield check_close(f"{name}: GridSearchCV of a Pipeline", *searched, 1e-4)


def check_category_order():
    """The order of the categories decides the signs, as in statsmodels."""
    X, y = make_dataset(["well", "ill"])
    orders = {"y": ["well", "ill"], "size": ["small", "medium", "large"]}
    size = np.array(orders["size"])[np.digitize(X[:, 0], [4.5, 5.5])]
    columns = {"y": y, "size": size}
    frame = pd.DataFrame({name: pd.Categorical(columns[name], orders[name]) for name in orders})
    peer = smf.logit("code ~ size", frame.assign(code=frame["y"].cat.codes)).fit(disp=False)
    enums = pl.DataFrame(columns).cast({name: pl.Enum(orders[name]) for name in orders})
    for name, data in (("Categorical", frame), ("Enum", enums)):
        terms = dslr.coefficients(data, "y").terms
        ours = [terms[term].estimate for term in ("intercept", "size=medium", "size=large")]
        yield check_close(f"{name}: coefficients", ours, peer.params, 1e-6)


def check_numpy_types():
    X, y = make_dataset([0, 1])
    frame = pd.DataFrame(np.c_[y, X])
    frame[4] = pd.date_range("2024-01-01", periods=200).astype("datetime64[ns]")
    two = np.int64(2)
    result = dslr.train(frame, 0, drop=[3], degree=two, seed=two, l2=np.float32(2))
    yield check_equal("numbered columns", save_and_load(result.model).features, ["1", "2"])
    copy = clone(result.model).set_params(l2=3)
    yield check_equal("a clone of a model from train", [copy.config.degree, copy.config.l2], [2, 3])
    network = dslr.NeuralNetwork(hidden=np.array([3, 2]), epochs=two).fit(X, list(y))
    yield check_equal(
        "a list of numpy's integers", save_and_load(clone(network).fit(X, list(y))).classes, [0, 1]
    )
    yield check_equal("compare", dslr.compare(frame, 0, folds=two, seed=two).folds, 2)
    yield check_equal("study", "model.json" in dslr.study(frame, 1, drop=[4], seed=two).files, True)
    dates = frame[4].to_numpy()
    for each in (frame[4], dates, list(dates), pl.Series(dates)):
        kind = dslr.Table.from_columns({"when": each})["when"].kind
        yield check_equal(f"datetime64[ns] in {type(each).__name__}", kind, "date")
    for cell in (X[0], pd.Series(X[0]), pl.Series(X[0])):
        try:
            dslr.describe({"x": [cell, 1.0]})
            refused = False
        except dslr.DslrError:
            refused = True
        yield check_equal(f"{type(cell).__name__} in a cell is refused", refused, True)


def check_sample_weights():
    """With the scaler fitted to the unweighted rows, the costs are scikit-learn's."""
    weights = np.random.default_rng(1).exponential(5, size=200)
    for labels in ([0, 1], ["b", "C", "a"], [1.5, 2.5, 7.0]):
        X, y = make_dataset(labels)
        if labels[0] == 1.5:
            model, peer, method = dslr.LinearRegression(l2=30), linear_model.Ridge(30), "predict"
        else:
            model = dslr.LogisticRegression(l2=10, tolerance=1e-8)
            peer, method = linear_model.LogisticRegression(alpha=10, tol=1e-10), "decision_function"
        scaled = StandardScaler().fit_transform(X)
        actual = getattr(model.fit(X, y, weights), method)(X)
        expected = getattr(peer.fit(scaled, y, weights), method)(scaled)
        yield check_close(f"{labels}: {method} with sample_weight", actual, expected, 1e-5)


def check_estimator_protocol():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = check_estimator(dslr.LogisticRegression(), on_fail=None)
    failures = [result["check_name"] for result in results if result["status"] != "passed"]
    passed_count = len(results) - len(failures)
    unexpected = sorted(set(failures) - EXPECTED_FAILURES)
    title = f"check_estimator: {passed_count} of {len(results)} pass; unexpected: {unexpected}"
    yield check_equal(title, passed_count >= 45 and not unexpected, True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", dslr.DslrWarning)
    checks = (
        check_dataframes,
        check_model_selection,
        check_attributes,
        check_scorers,
        check_category_order,
        check_numpy_types,
        check_sample_weights,
        check_estimator_protocol,
    )
    results = [ok for check in checks for ok in check()]
    sys.exit(not all(results))
