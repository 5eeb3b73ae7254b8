"""`compare`: k-fold cross-validation of one or more settings, all on the same folds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from math import inf, isnan, nan, sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

from dslr.analysis.data_checks import find_suspected_leaks, warn_about_data_errors
from dslr.data.convert import TableLike, to_table
from dslr.errors import DslrError, UsageError, emit_warning, format_count, format_names, quote_text
from dslr.formatting import Block, TextTable, add_repr_methods, format_decimals, format_number
from dslr.learn.optimizers.minimize import Callback
from dslr.maths.distributions import compute_t_p_value
from dslr.maths.stats import drop_nan, mean, std, variance
from dslr.maths.vectors import subtract
from dslr.metrics.score import Score
from dslr.model_selection.cross_validation import fit_model, pool_predictions, predict_fold
from dslr.model_selection.evaluations import (
    Evaluation,
    describe_disagreement,
    evaluate_splitters,
    format_evaluations,
    make_evaluation,
)
from dslr.model_selection.scoring import score_prediction
from dslr.model_selection.splits import Fold
from dslr.model_selection.splitters import Splitter
from dslr.model_selection.strategy import choose_splitters, drop_empty_folds, split_by_condition
from dslr.models.fitting import DivergenceError
from dslr.models.model import Model
from dslr.preprocessing.config import (
    OPTION_DEFAULTS,
    TrainingConfig,
    TrainingOptions,
    accept_options,
    build_config,
    find_unused_options,
)
from dslr.preprocessing.dataset import Dataset, build_dataset, format_excluded_columns

if TYPE_CHECKING:
    from typing import Unpack

# They define the folds.
FOLD_OPTIONS = ("frequency", "positive", "group", "time", "test", "holdout")
METRIC_TITLES = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "specificity": "Specificity",
    "f1": "F1",
    "roc_auc": "ROC AUC",
    "log_loss": "Log loss",
    "rms": "RMSE",
    "mse": "MSE",
}
METRICS = (*METRIC_TITLES, "sensitivity", "baseline", "baseline_rms")  # these three have no column
LOWER_IS_BETTER = ("log_loss", "rms", "mse", "baseline_rms")

Metrics = Mapping[str, float]  # by name


class Trial(NamedTuple):
    """One setting's results. A setting that diverged has no metrics."""

    settings: dict[str, Any]  # the options that were varied
    pooled: Metrics = {}  # each metric, on all the folds' predictions together
    by_fold: Mapping[str, list[float]] = {}  # each metric, on each fold
    baseline: Metrics = {}  # each metric, pooled, for a model without features
    costs: Sequence[float] = ()  # the training cost by epoch, on the first fold
    score: Score | None = None  # the source of `pooled`
    model: Model | None = None  # the first fold's
    training: Metrics = {}  # each metric on the training rows: the mean over the folds

    def mean(self, metric: str) -> float:
        """The pooled metric. Unlike a mean of the folds' RMSEs, it is not biased by small folds."""
        return self.pooled.get(metric, nan)

    def has_metric(self, metric: str) -> bool:
        return not isnan(self.mean(metric))

    def spread(self, metric: str) -> float:
        """The standard deviation of `metric` over the folds."""
        return std(drop_nan(self.by_fold.get(metric, [])))

    @property
    def name(self) -> str:
        assignments = (
            f"{option.replace('_', '-')}={format_option_value(v)}"
            for option, v in self.settings.items()
        )
        return " ".join(assignments) or "as given"


@add_repr_methods
class Comparison(NamedTuple):
    dataset: Dataset
    folds: int
    metric: str  # the one that ranks them, such as "accuracy" or "rms"
    trials: list[Trial]  # best first
    split: str = ""  # a description of how the folds were made
    cautions: Sequence[str] = ()  # reasons why the scores may be optimistic
    suspects: Sequence[str] = ()  # features that might be leaks
    without_suspects: Trial | None = None  # the best setting again
    evaluations: Sequence[Evaluation] = ()  # of the best setting; the first is on these folds

    def is_within_noise(self, trial: Trial) -> bool:
        """Whether `trial` is indistinguishable from the best, by a corrected paired t test.

        Folds share training rows, so the usual variance / k is optimistic. Nadeau and Bengio's
        correction adds variance / (k - 1). That variance comes from only k values, so the mean
        difference is tested with Student's t.
        """
        if not trial.has_metric(self.metric):
            return False
        d = drop_nan(subtract(self.trials[0].by_fold[self.metric], trial.by_fold[self.metric]))
        k = len(d)  # a fold of one class has no ROC AUC
        if k < 2:
            return True
        error = sqrt(variance(d) * (1 / k + 1 / (self.folds - 1)))
        return compute_t_p_value(mean(d) / error, k - 1) > 0.05 if error else not any(d)

    def format_blocks(self) -> list[Block]:
        dataset, metric, trials = self.dataset, self.metric, self.trials
        best = trials[0]
        title = METRIC_TITLES.get(metric, metric)
        others = [m for m in METRIC_TITLES if m != metric and any(m in t.pooled for t in trials)]
        rows = [
            [
                trial.name,
                _format_mean_and_spread(trial, metric),
                _format_metric(metric, trial.training.get(metric)),
                *(_format_metric(other, trial.pooled.get(other)) for other in others),
            ]
            for trial in trials
        ]
        heading = [
            f"{self.folds}-fold cross-validation of {dataset.target.name} on "
            f"{format_count(len(dataset.rows), 'row')}: "
            "pooled +/- standard deviation over the folds",
            *format_excluded_columns(dataset),
            f"Split: {self.split}",
        ]
        baseline = format_number(best.baseline[metric], 4)
        findings = [
            f"Baseline: a model with no features scores {title} {baseline}.",
            self._format_winner(title),
            *(f"Caution: {caution}" for caution in self.cautions),
        ]
        if self.without_suspects:
            score = format_number(self.without_suspects.mean(metric), 4)
            findings.append(f"Without {', '.join(self.suspects)}: {title} {score}")
        subject = dataset.target.positive or "each class, averaged"
        return [
            "\n".join(heading),
            TextTable(["Settings", title, "Training", *(METRIC_TITLES[m] for m in others)], rows),
            f"Precision, recall (sensitivity) and F1 are for {subject}."
            if dataset.target.classes
            else "",
            "\n".join(filter(None, findings)),
            f"For {best.name}:" if len(trials) > 1 else "",
            format_evaluations(self.evaluations),
            describe_disagreement(self.evaluations),
        ]

    def _format_winner(self, title: str) -> str:
        best, *others = self.trials
        text = f"{best.name} is first"
        if self.metric not in ("accuracy", "rms"):
            text += f" in {title}"
        if close := [trial.name for trial in others if self.is_within_noise(trial)]:
            return f"{text}, but the difference is within the noise for: {'; '.join(close)}."
        has_rivals = any(trial.has_metric(self.metric) or not trial.pooled for trial in others)
        return f"{text}, by a clear margin." if has_rivals else ""


def compute_error(metric: str, metrics: Metrics) -> float:
    """`metric` as an error, which is 0 at best. RMSE gives MSE, the sum of bias² and variance."""
    value = metrics["mse" if metric == "rms" else metric]
    return value if metric in LOWER_IS_BETTER else 1 - value


def _format_mean_and_spread(trial: Trial, metric: str) -> str:
    if not trial.has_metric(metric):
        return "-" if trial.pooled else "diverged"
    spread = _format_metric(metric, trial.spread(metric))
    return f"{_format_metric(metric, trial.mean(metric))} +/- {spread}"


def _format_metric(metric: str, value: float | None) -> str:
    """An RMSE or an MSE can have any magnitude, so it gets significant digits."""
    if value is None:
        return "-"
    return format_number(value, 4) if metric in ("rms", "mse") else format_decimals(value)


def format_option_value(value: Any) -> str:
    if isinstance(value, (list, tuple)):
        return "+".join(map(str, value))
    return f"{value:g}" if isinstance(value, float) else str(value)


@accept_options(OPTION_DEFAULTS.keys() - {"holdout"})
def compare(
    table: TableLike,
    target: str | None = None,
    *,
    vary: Mapping[str, Sequence[Any]] | None = None,
    folds: int = 5,
    metric: str | None = None,
    watch: Callback | None = None,
    **options: Unpack[TrainingOptions],
) -> Comparison:
    """Cross-validate every combination of the values in `vary`, such as {"degree": [1, 2]}.

    Besides the training options, "rows" can vary: the number of training rows in each fold.
    `folds` is k. `metric` ranks the settings (default: accuracy, or RMSE for a continuous target).
    """
    metric = "rms" if metric == "rmse" else metric
    if folds < 2:
        raise UsageError(f"--folds must be 2 or more, got {folds}")
    if metric is not None and metric not in METRICS:
        raise UsageError(f"--metric {quote_text(metric)}: use one of {', '.join(METRICS)}")
    table = to_table(table)
    vary = vary or {}
    for name, values in vary.items():
        if name in FOLD_OPTIONS:
            raise UsageError(
                f"--{name} cannot vary, because every setting is scored on the same rows, target "
                "and folds. Run compare once for each value"
            )
        if not len(values):
            raise UsageError(f"--vary {name} has no values. Give one or more")
    grid = [dict(zip(vary, values)) for values in product(*vary.values())]
    # "rows" is no training option, and `build_config` ignores a None.
    configs = [build_config(**{**options, **settings, "rows": None}) for settings in grid]
    datasets = [build_dataset(table, target, config) for config in configs]
    if len({(tuple(each.rows), len(each.target.classes)) for each in datasets}) > 1:
        raise DslrError(
            "the settings read the target differently, such as one as classes and another as "
            "continuous. Compare them separately"
        )
    dataset = datasets[0]
    if test := options["test"]:  # those rows stay unseen, for `train` to score the winner on
        dataset = dataset._replace(rows=split_by_condition(dataset, test).training)
    splitter, *other_splitters = choose_splitters(
        dataset, configs[0]._replace(seed=int(options["seed"]))
    )
    fold_list = _make_folds(splitter, folds)
    max_size = min(len(fold.training) for fold in fold_list)
    for size in vary.get("rows", ()):
        if size not in range(2, max_size + 1):
            raise DslrError(
                f"--vary rows={size}: give whole numbers from 2 to {max_size}, which is the number "
                f"of training rows in the smallest of the {len(fold_list)} folds"
            )
        other_splitters = []  # they would score a model of all the rows
    if unused := set.intersection(*(set(find_unused_options(config)) for config in configs)):
        emit_warning(f"{' and '.join(sorted(unused))}: no effect with this model and optimizer")
    trials = [
        _run_trial(*each, splitter, fold_list, watch, metric == "roc_auc")
        for each in zip(grid, configs, datasets)
    ]
    metric = metric or ("accuracy" if dataset.target.classes else "rms")
    available = [name for name in METRICS if any(trial.has_metric(name) for trial in trials)]
    if not available:
        raise DslrError("every setting diverged. Lower --learning-rate, or leave it out")
    if metric not in available:
        raise DslrError(
            f"{table.name}: this target and model have no {metric}. For --metric, use one "
            f"of {format_names(available)}"
        )
    trials.sort(key=lambda t: compute_error(metric, t.pooled) if t.has_metric(metric) else inf)

    winner = trials[0]
    assert winner.model and winner.score  # a trial that diverged is not ranked first
    config = winner.model.config
    dataset = datasets[grid.index(winner.settings)]
    warn_about_data_errors(dataset)
    suspects = find_suspected_leaks(dataset, splitter, winner.model)
    reduced = dataset.drop_features(list(suspects))
    without_suspects = None
    if suspects and reduced.features.terms:
        without_suspects = _run_trial(winner.settings, config, reduced, splitter, fold_list, watch)
    return Comparison(
        dataset._replace(rows=splitter.dataset.rows),
        len(fold_list),
        metric,
        trials,
        splitter.description + (f"; rows with {test} are kept out" if test else ""),
        list(suspects.values()),
        list(suspects),
        without_suspects,
        [
            make_evaluation(splitter, winner.score),
            *evaluate_splitters(dataset, config, other_splitters, watch),
        ],
    )


def _make_folds(splitter: Splitter, k: int) -> list[Fold]:
    dataset = splitter.dataset
    if k > len(dataset.rows):
        raise DslrError(
            f"{dataset.table.name} has {format_count(len(dataset.rows), 'labeled row')}, "
            f"too few for {k} folds. Lower --folds, or add rows"
        )
    folds = drop_empty_folds(splitter.make_folds(dataset.rows, k))
    if len(folds) < k:
        emit_warning(
            f"{format_count(len(folds), 'fold')} instead of {k}, as the rows are split "
            + splitter.description
        )
    return folds


def _run_trial(
    settings: dict[str, Any],
    config: TrainingConfig,
    dataset: Dataset,
    splitter: Splitter,
    folds: Sequence[Fold],
    watch: Callback | None,
    needs_training_auc: bool = False,
) -> Trial:
    predictions = []
    training_metrics = []
    try:
        for rows, test_rows in folds:
            if "rows" in settings:
                rows = splitter.order_rows(rows)[: int(settings["rows"])]
            fit = fit_model(dataset, rows, config, splitter, watch)
            predictions.append(predict_fold(fit, dataset, test_rows))
            fitted = predict_fold(fit, dataset, fit.training_rows)
            score = score_prediction(dataset, fitted, splitter, needs_training_auc).score
            training_metrics.append(_extract_metrics(score))
    except DivergenceError as error:
        diverged = Trial(settings)
        emit_warning(f"{diverged.name}: {error}")
        return diverged
    pooled = pool_predictions(predictions)
    scores = [
        score_prediction(dataset, prediction, splitter).score
        for prediction in (pooled, pooled._replace(outputs=pooled.baseline_outputs), *predictions)
    ]
    metrics, baseline, *fold_metrics = map(_extract_metrics, scores)
    # Pooling would turn the differences between the folds' class shares into a signal.
    baseline.update(accuracy=scores[0].baseline, roc_auc=0.5)
    histories = pooled.cost_histories  # a classifier that has stopped keeps its last cost
    epoch_count = max(map(len, histories))
    return Trial(
        settings,
        metrics,
        {name: [fold[name] for fold in fold_metrics] for name in metrics},
        baseline,
        [mean([costs[: epoch + 1][-1] for costs in histories]) for epoch in range(epoch_count)],
        scores[0],
        pooled.model,
        {
            name: mean(drop_nan(fold[name] for fold in training_metrics))
            for name in training_metrics[0]
        },
    )


def _extract_metrics(score: Score) -> dict[str, float]:
    """Precision, recall and F1 are the positive class's, or else their macro average."""
    metrics = score.as_dict()
    if score.labels:
        classes = score.labels.classes
        selected = [classes[score.positive]] if score.positive else classes.values()
        for name in ("precision", "recall", "f1"):
            # A class that is never predicted has a precision of 0. One that is neither present nor
            # predicted, and so has no F1, is left out.
            values = [getattr(each, name) for each in selected if not isnan(each.f1)]
            metrics[name] = mean([0.0 if isnan(value) else value for value in values])
    return {name: metrics[name] for name in METRICS if name in metrics}
