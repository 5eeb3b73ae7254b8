"""`train`: score a model out of sample, then fit the model to save."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from dslr.analysis.data_checks import find_suspected_leaks, warn_about_data_errors
from dslr.analysis.top_words import format_top_words
from dslr.data.convert import TableLike, to_table
from dslr.errors import DslrError, emit_warning, format_count
from dslr.formatting import Block, TextTable, add_repr_methods, format_number
from dslr.learn.optimizers.minimize import Callback, History
from dslr.maths.stats import drop_nan, mean, std
from dslr.metrics.score import Score, format_headline, format_score_details, format_verdict
from dslr.metrics.threshold import add_best_threshold, validate_misclassification_costs
from dslr.model_selection.cross_validation import (
    Fit,
    FoldPrediction,
    cross_validate,
    fit_model,
    pool_predictions,
    predict_fold,
)
from dslr.model_selection.evaluations import (
    Evaluation,
    describe_disagreement,
    evaluate_splitters,
    format_evaluations,
    make_evaluation,
)
from dslr.model_selection.refit import cap_at_refit, is_refit_worse
from dslr.model_selection.scoring import ScoredRows, score_prediction
from dslr.model_selection.splits import Fold
from dslr.model_selection.splitters import Splitter
from dslr.model_selection.strategy import (
    choose_splitters,
    describe_folds,
    make_evaluation_folds,
    split_by_condition,
)
from dslr.models.model import Model
from dslr.models.unscaling import coefficients_of
from dslr.preprocessing.config import (
    BALANCE_WARNING,
    TrainingConfig,
    TrainingOptions,
    accept_options,
    build_config,
    find_unused_options,
)
from dslr.preprocessing.dataset import (
    MAX_LISTED_NAMES,
    Dataset,
    build_dataset,
    format_excluded_columns,
    format_name_list,
)
from dslr.preprocessing.encoders import Encoder, NumericEncoder

if TYPE_CHECKING:
    from typing import Unpack

RELATIVE_ROUNDING_ERROR = 1e-12  # floats have 16 digits, and a solver loses a few of them
STOP_REASONS = {  # from best to worst
    "converged": "it is at the minimum, to within --tolerance",
    "early stop": "the validation cost was lowest there",
    "separated": "every row is classified correctly, so with no penalty the weights would diverge",
    "plateau": "the cost stopped changing",
    "epoch limit": "more --epochs may lower the cost further",
}


@add_repr_methods
class Training(NamedTuple):
    dataset: Dataset
    model: Model
    histories: list[History]  # one per classifier
    training: ScoredRows
    validation: ScoredRows | None
    holdout: ScoredRows | None
    evaluations: list[Evaluation]  # the first is the primary one, and has the holdout's score
    folds: int  # that the holdout score is pooled from
    split: str  # a description of how the rows were split; empty if they were not
    cautions: list[str]  # reasons why the score may be optimistic
    suspects: list[str]  # features that might be leaks
    without_suspects: Score | None  # on the same rows as `primary_result`

    @property
    def results_by_split(self) -> dict[str, ScoredRows]:
        """The scored splits that exist, by title."""
        parts = {"Training": self.training, "Validation": self.validation, "Holdout": self.holdout}
        return {name: part for name, part in parts.items() if part}

    @property
    def primary_result(self) -> tuple[str, ScoredRows]:
        """The holdout if there is one, else the validation rows, else the training rows."""
        return list(self.results_by_split.items())[-1]

    @property
    def verdict(self) -> str:
        return format_verdict(self.primary_result[1].score, self.training.score)

    @property
    def status(self) -> str:
        return max((history.status for history in self.histories), key=list(STOP_REASONS).index)

    @property
    def cost(self) -> float:
        """J at the end: for one-vs-all its mean, and for a linear model in the target's units."""
        return self.model.cost_scale * mean([history.end.cost for history in self.histories])

    @property
    def epochs(self) -> int:
        return max(history.epoch for history in self.histories)

    def remove_noise(self, changes: Iterable[float]) -> list[float]:
        """`changes` to a prediction, with 0 for each that is only floating-point rounding error."""
        limit = RELATIVE_ROUNDING_ERROR * max(abs(self.dataset.y[i]) for i in self.dataset.rows)
        return [change if abs(change) > limit else 0.0 for change in changes]

    def format_blocks(self) -> list[Block]:
        name, (_, _, score) = self.primary_result
        lines = [
            format_headline(part.score, title) for title, part in self.results_by_split.items()
        ]
        return [
            "\n".join([*format_features(self), *format_fit(self)]),
            "\n".join([*lines, self.verdict, *format_cautions(self)]),
            format_evaluations(self.evaluations),
            describe_disagreement(self.evaluations),
            f"On the {name.lower()} rows:" if score.labels else "",
            *format_score_details(score),
            format_refit(self),
            *format_weights(self),
            format_removed_terms(self.model),
            *format_top_words(self.model),
        ]


def format_features(result: Training) -> list[str]:
    target = result.dataset.target
    used = result.model.features
    kind = f"{len(target.classes)} classes" if target.classes else "a number"
    kind += f", positive: {target.positive}" if target.positive else ""
    terms = format_count(len(result.model.encoder.terms) - 1, "term")
    return [
        f"Target: {target.name} ({kind}), on {format_count(len(result.dataset.rows), 'row')}",
        f"Features ({len(used)}, making {terms}): {format_name_list(used)}",
        *format_excluded_columns(result.dataset),
        *([f"Split: {result.split}"] if result.split else []),
    ]


def format_fit(result: Training) -> list[str]:
    config = result.model.config
    rate = result.histories[0].learning_rate
    method = config.optimizer + (f" at learning rate {format_number(rate)}" if rate else "")
    l1 = f"l1 = {format_number(config.l1)}, " if config.l1 else ""
    return [
        f"Model: {result.model.title}, {l1}l2 = {format_number(config.l2)}, fitted by {method}",
        f"Ended: {result.status} {format_stop_epoch(result.histories)} "
        f"({STOP_REASONS[result.status]}), cost {format_number(result.cost)}",
    ]


def format_stop_epoch(histories: Sequence[History]) -> str:
    """Format the epoch whose weights were kept, and the epochs run if there were more.

    One-vs-all has several classifiers, and so may have a range of epochs.
    """
    first = min(history.epoch for history in histories)
    last = max(history.epoch for history in histories)
    epochs_run = max(len(history.costs) - 1 for history in histories)
    prefix = f"{first:,} to " if first < last else ""
    if last == epochs_run:
        return f"after {prefix}{format_count(last, 'epoch')}"
    return f"at epoch{'s' if prefix else ''} {prefix}{last:,} of {epochs_run:,}"


def format_weights(result: Training) -> list[Block]:
    """Tabulate a linear model's weights, the largest effect first. Rounding noise counts as 0."""
    model = result.model
    if not model.is_regressor:
        return []
    ((name, weights),) = coefficients_of(model).items()
    spreads = _compute_term_spreads(model.encoder, result.dataset)
    sizes = result.remove_noise(abs(w) * spreads.get(term, 1) for term, w in weights.items())
    effects = dict(zip(weights, sizes))
    intercept, *terms = weights
    terms.sort(key=effects.__getitem__, reverse=True)
    rows = [
        [term, format_number(effects[term] and weights[term]), format_number(effects[term], 3)]
        for term in (intercept, *terms[:MAX_LISTED_NAMES])
    ]
    rows[0][-1] = ""  # the intercept is the same for every row
    note = "Effect: |weight| × the standard deviation of each numeric column in the term."
    if omitted := terms[MAX_LISTED_NAMES:]:
        note += f" The {len(omitted):,} smallest are not shown."
    if model.config.l1 or model.config.l2:
        note += (
            "\nThe penalty shrinks these weights. For a textbook's, with standard errors, use "
            "coefficients."
        )
    return [
        f"The saved model: {name} = the intercept + the sum of weight × term",
        TextTable(["Term", "Weight", "Effect"], rows),
        note,
    ]


def _compute_term_spreads(encoder: Encoder, dataset: Dataset) -> dict[str, float]:
    """The standard deviation of each numeric term, and for an interaction their product."""
    spreads = {
        feature.name: std(drop_nan(feature.read(dataset.table, dataset.rows)))
        for feature in encoder.features
        if isinstance(feature, NumericEncoder)
    }
    for product in encoder.products:
        spreads[product.name] = prod(spreads.get(factor, 1) for factor in product.factors)
    return spreads


def format_removed_terms(model: Model) -> str:
    """List the terms to which the lasso gave a weight of 0, for every class."""
    if not model.config.l1:
        return ""
    _, *terms = zip(model.encoder.terms, *model.layers[0])  # the first is the intercept
    removed = [term for term, *weights in terms if not any(weights)]
    return f"Removed by --l1 ({len(removed):,}): {format_name_list(removed) or 'none'}"


def format_cautions(result: Training) -> list[str]:
    """Return the cautions to print next to the score of `result`."""
    lines = [f"Caution: {caution}" for caution in result.cautions]
    if result.without_suspects:
        lines.append(
            format_headline(result.without_suspects, f"Without {format_name_list(result.suspects)}")
        )
    return lines + ([f"Caution: {BALANCE_WARNING}."] if result.model.config.is_balanced else [])


def format_refit(result: Training) -> str:
    if not result.holdout:
        return ""
    score_note = "The holdout score is from a model that never saw those rows."
    if result.folds > 1:
        score_note = (
            f"The holdout score pools {result.folds} folds: each row was predicted by a model that "
            "never saw it."
        )
    used = len(result.training.rows) + len(result.validation.rows if result.validation else ())
    if result.model.config.test:
        return f"{score_note} That model is the one saved, fitted on the other {used:,}."
    if used < len(result.dataset.rows):
        return (
            f"{score_note} The saved model is one that was scored, fitted on {used:,} rows, "
            "because a refit on all of them did clearly worse."
        )
    validation_note = (
        ", of which the validation rows only picked its epoch" if result.validation else ""
    )
    return f"{score_note} The saved model was then refitted on all {used:,}{validation_note}."


@accept_options()
def train(
    table: TableLike,
    target: str | None = None,
    *,
    costs: Sequence[float] | None = None,
    watch: Callback | None = None,
    **options: Unpack[TrainingOptions],
) -> Training:
    """Train a model to predict the column `target` of `table`. docs/training.md has the options.

    `costs` are those of a false positive and a false negative. `watch` runs every epoch.
    """
    config = build_config(**options)
    dataset = build_dataset(to_table(table), target, config)
    if unused := find_unused_options(config):
        emit_warning(f"{' and '.join(unused)}: no effect on {config.model} with {config.optimizer}")
    error_costs = None if costs is None else validate_misclassification_costs(costs)
    warn_about_data_errors(dataset)
    splitters, folds = _plan_splits(dataset, config)
    splitter = splitters[0]
    if error_costs and (not dataset.target.positive or config.is_regressor):
        raise DslrError(
            f"{dataset.table.name}: --costs finds a threshold for a probability, so it needs two "
            "classes, and a logistic model or a network. Leave out --costs"
        )
    if error_costs and len({dataset.y[row] for fold in folds for row in fold.test}) < 2:
        raise DslrError(
            f"{dataset.table.name}: --costs needs rows of both classes that the model has not "
            "seen. Hold out more rows, with --holdout or --test"
        )
    fit, predictions = _fit_and_predict(dataset, config, splitter, folds, watch)
    model, histories, rows, validation_rows = fit
    validation = None
    if validation_rows:
        validation = score_prediction(
            dataset, predict_fold(fit, dataset, validation_rows), splitter
        )

    holdout = None
    evaluations = []
    split = describe_folds(splitter, folds) if folds or validation else ""
    if predictions:
        holdout = _score_holdout(dataset, predictions, splitter, error_costs)
        primary = make_evaluation(splitter, holdout.score)
        others = splitters[1:]
        if config.test:
            primary = Evaluation("test", (), f"rows with {config.test}", holdout.score)
            split = f"by hand: the holdout is the rows with {config.test}"
            others = splitters
        evaluations = [primary, *evaluate_splitters(dataset, config, others, watch)]

    suspects = find_suspected_leaks(dataset, splitter, model)
    return Training(
        dataset,
        model,
        histories,
        score_prediction(dataset, predict_fold(fit, dataset, rows), splitter, in_full=False),
        validation,
        holdout,
        evaluations,
        len(folds),
        split,
        list(suspects.values()),
        list(suspects),
        _score_without_suspects(dataset, list(suspects), folds, config, splitter),
    )


def _plan_splits(dataset: Dataset, config: TrainingConfig) -> tuple[list[Splitter], list[Fold]]:
    """The splitters, and the folds of the primary evaluation. No splitter has the --test rows."""
    if config.test:
        fold = split_by_condition(dataset, config.test)
        return choose_splitters(dataset._replace(rows=fold.training), config), [fold]
    if config.holdout == 0 and not config.validation:
        return [Splitter(dataset, config.seed)], []
    splitters = choose_splitters(dataset, config)
    folds = make_evaluation_folds(splitters[0], config.holdout)
    if not folds and config.holdout != 0:
        emit_warning(
            f"{dataset.table.name} has {format_count(len(dataset.rows), 'labeled row')}, "
            "too few to set any aside, so the model is fitted and scored on all of them"
        )
    return splitters, folds


def _fit_and_predict(
    dataset: Dataset,
    config: TrainingConfig,
    splitter: Splitter,
    folds: Sequence[Fold],
    watch: Callback | None,
) -> tuple[Fit, list[FoldPrediction]]:
    """The fit to save, and the predictions for the test rows of each of `folds`."""
    if not config.test:
        predictions = cross_validate(dataset, folds, config, splitter, watch)
        refit = fit_model(dataset, dataset.rows, config, splitter, watch)
        if len(folds) != 1:  # saving one of several folds' models would select by test score
            return refit, [cap_at_refit(dataset, refit.model, fold) for fold in predictions]
        if not is_refit_worse(dataset, refit.model, predictions[0]):
            return refit, predictions
    ((training_rows, test_rows),) = folds
    fit = fit_model(dataset, training_rows, config, splitter, watch)
    return fit, [predict_fold(fit, dataset, test_rows)]


def _score_holdout(
    dataset: Dataset,
    predictions: Sequence[FoldPrediction],
    splitter: Splitter,
    costs: tuple[float, float] | None,
) -> ScoredRows:
    holdout = score_prediction(dataset, pool_predictions(predictions), splitter)
    if not costs:
        return holdout
    fold_curves = [score_prediction(dataset, fold, splitter).score.curve for fold in predictions]
    score = add_best_threshold(holdout.score, *costs, fold_curves)
    # Every metric of a holdout is out-of-sample.
    return holdout._replace(score=score._replace(best_cost=score.cross_validated_cost))


def _score_without_suspects(
    dataset: Dataset,
    suspects: Sequence[str],
    folds: Sequence[Fold],
    config: TrainingConfig,
    splitter: Splitter,
) -> Score | None:
    """The score without `suspects`: on `folds`, else on the validation or training rows."""
    dataset = dataset.drop_features(suspects)
    if not suspects or not dataset.features.terms:
        return None
    if folds:
        prediction = pool_predictions(cross_validate(dataset, folds, config, splitter))
    else:
        fit = fit_model(dataset, dataset.rows, config, splitter)
        prediction = predict_fold(fit, dataset, fit.validation_rows or fit.training_rows)
    return score_prediction(dataset, prediction, splitter).score
