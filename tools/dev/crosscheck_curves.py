"""Compare the learning and validation curves with scikit-learn's. Exit 1 on a mismatch.

scikit-learn is given the same folds and the same order of rows, on invented data.
"""

import sys
from functools import partial

import numpy as np
from crosscheck import check_close, dslr
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import learning_curve, validation_curve
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from dslr.model_selection.splitters import Splitter

SIZES = [20, 50, 160]
PENALTIES = [0.1, 3.0, 100.0]
SCORERS = {
    "mse": "neg_mean_squared_error",
    "accuracy": "accuracy",
    "log_loss": "neg_log_loss",
    "roc_auc": "roc_auc",
    "sensitivity": "recall",
    "specificity": make_scorer(partial(recall_score, pos_label=0)),
}


def check_curves(X, y, model, metric):
    table = {**{f"x{j}": column for j, column in enumerate(X.T)}, "y": y}
    compare = partial(dslr.compare, table, "y", model=model, metric=metric, l2=1, tolerance=1e-9)
    by_size = compare(vary={"rows": SIZES})
    splitter = Splitter(by_size.dataset, seed=0)
    folds = [
        (splitter.order_rows(training), test)
        for training, test in splitter.make_folds(by_size.dataset.rows, 5)
    ]
    estimator = Ridge(alpha=1) if model == "linear" else LogisticRegression(alpha=1, tol=1e-10)
    pipeline = Pipeline([("scale", StandardScaler()), ("fit", estimator)])
    shared = {"cv": folds, "scoring": SCORERS[metric]}
    curves = {
        "rows": (by_size, learning_curve(pipeline, X, y, train_sizes=SIZES, **shared)[1:]),
        "l2": (
            compare(vary={"l2": PENALTIES}),
            validation_curve(
                pipeline, X, y, param_name="fit__alpha", param_range=PENALTIES, **shared
            ),
        ),
    }
    for option, (result, (training, test)) in curves.items():
        trials = sorted(result.trials, key=lambda trial: trial.settings[option])
        actual = [[trial.training[metric], *trial.by_fold[metric]] for trial in trials]
        expected = np.abs(np.column_stack([training.mean(axis=1), test]))
        yield check_close(f"{metric} by {option}, training and each fold", actual, expected, 1e-5)


def main():
    random = np.random.default_rng(0)
    X = random.normal(size=(200, 4)) * [1, 10, 0.1, 3]
    signal = X @ [1, 0.1, -5, 0] + random.normal(size=200)
    results = list(check_curves(X, signal, "linear", "mse"))
    for metric in list(SCORERS)[1:]:
        results += check_curves(X, (signal > 0.5).astype(int), "logistic", metric)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
