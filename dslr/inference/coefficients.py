"""`coefficients`: the regression table of an unpenalized fit, as a statistics course gives it."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan
from typing import TYPE_CHECKING, NamedTuple

from dslr import limits
from dslr.data.convert import TableLike, to_table
from dslr.errors import DslrError, UsageError, emit_warning, format_names, quote_text
from dslr.formatting import Block, add_repr_methods, format_command
from dslr.inference import estimability, interactions, regression_table
from dslr.inference.bootstrap import run_bootstrap
from dslr.inference.covariance import estimate_covariance
from dslr.inference.diagnostics import Diagnostics, compute_diagnostics
from dslr.inference.maximum_likelihood import ProgressCallback, fit_maximum_likelihood
from dslr.inference.summary import format_summary
from dslr.maths.stats import quantile, std
from dslr.maths.vectors import take
from dslr.model_selection.groups import Grouping, find_grouping
from dslr.model_selection.time_order import TimeOrder, find_time_order
from dslr.preprocessing.config import TrainingConfig, TrainingOptions, accept_options, build_config
from dslr.preprocessing.dataset import Dataset, build_dataset
from dslr.preprocessing.fit_encoder import fit_encoder

if TYPE_CHECKING:
    from typing import Unpack

MAX_TERM_TESTS = 100  # each one fits a nested model
MAX_RESAMPLES = 100_000
MIN_RELIABLE_GROUPS = 30  # with fewer, cluster-robust standard errors are biased downward


@add_repr_methods
class RegressionResult(NamedTuple):
    task: Dataset  # the complete cases; `task` is the documented name
    terms: dict[str, regression_table.LogisticEstimate | regression_table.LinearEstimate]
    fit: dict[str, float]
    tests: dict[str, regression_table.TermTest]
    steps: dict[str, regression_table.StepOddsRatio]
    references: dict[str, str]  # the reference label of each categorical column
    holds_where: dict[str, dict[str, str]]  # see `interactions.describe_conditions`
    clustered_by: str  # the quoted cluster columns; empty for classical standard errors
    cautions: list[str]
    aliased: list[str]  # the products that are omitted, as linear combinations of other terms
    diagnostics: Diagnostics | None
    bootstrap: dict[str, int] | None  # the number of `resamples`, and of those that `failed`

    def as_dict(self) -> dict[str, object]:
        fields = {
            "terms": self.terms,
            "fit": self.fit,
            "tests": self.tests,
            "steps": self.steps,
            "references": self.references,
            "holds_where": self.holds_where,
            "clustered_by": self.clustered_by,
            "cautions": self.cautions,
            "aliased": self.aliased,
            "diagnostics": self.diagnostics,
            "bootstrap": self.bootstrap,
            "rows": len(self.task.rows),
            "set_aside": self.task.features.set_aside,
        }
        return {key: value for key, value in fields.items() if value is not None}

    def format_blocks(self) -> list[Block]:
        return format_summary(self)


@accept_options(
    [
        "model",
        "features",
        "drop",
        "categorical",
        "reference",
        "frequency",
        "degree",
        "positive",
        "group",
        "seed",
    ]
)
def coefficients(
    table: TableLike,
    target: str | None = None,
    *,
    diagnostics: bool = False,
    bootstrap: int | None = None,
    watch: ProgressCallback | None = None,
    **options: Unpack[TrainingOptions],
) -> RegressionResult:
    """Regress `target` on the complete cases of `table`, with standard errors and tests.

    The estimates are in the file's own units. The `options` mean what they do for `train`.
    `diagnostics` adds VIF and each row's influence. `bootstrap` is a number of resamples.
    `watch` is called with a progress message for each step of the fit, each test and each resample.
    """
    if options["model"] not in ("logistic", "linear"):
        raise UsageError(
            f"only --model logistic and --model linear have coefficients, not {options['model']!r}"
        )
    config = build_config(**{**options, "l2": 0.0})
    if bootstrap is not None and not 2 <= bootstrap <= MAX_RESAMPLES:
        raise UsageError(f"--bootstrap must be from 2 to {MAX_RESAMPLES:,}, got {bootstrap!r}")
    if config.seed and not bootstrap:
        raise UsageError("--seed only chooses the resamples. Add --bootstrap N, or leave it out")
    is_linear = config.is_regressor
    dataset = build_dataset(to_table(table), target, config)
    grouping = find_grouping(dataset, config)
    time_order = find_time_order(dataset, config)
    if not is_linear:
        estimability.require_binary_target(dataset)
    dataset = estimability.drop_constant_features(estimability.select_complete_cases(dataset))
    clustered_by, groups = _choose_clusters(dataset, config, grouping)
    if not is_linear:
        estimability.reject_separating_words(dataset)

    encoder = fit_encoder(dataset, dataset.rows, config)
    limits.require_within(
        limits.MAX_NEWTON_WEIGHTS, len(encoder.terms), "Terms", "Name fewer --features"
    )
    references = interactions.find_references(encoder)
    encoder, aliased = estimability.drop_aliased_products(dataset, encoder)
    if is_linear or groups:
        estimability.require_residual_df(dataset, encoder)

    watch = watch or (lambda _: None)
    fit = fit_maximum_likelihood(dataset, encoder, is_linear, watch)
    if isnan(fit.dispersion):
        emit_warning("the fit is exact, so the standard errors and tests are undefined")
    watch("computing the standard errors")
    covariance = estimate_covariance(fit, groups)
    terms = dict(zip(encoder.terms, regression_table.build_estimates(fit, covariance)))
    statistics = regression_table.compute_fit_statistics(fit, covariance)
    if group_count := len(set(groups)):
        statistics["groups"] = group_count

    products = interactions.find_interactions(encoder)
    conditions = interactions.describe_conditions(
        products, references, dataset.features.categorical
    )
    tests: dict[str, regression_table.TermTest] = {}
    if len(products) > MAX_TERM_TESTS:
        emit_warning(f"over {MAX_TERM_TESTS} features and terms, so none is tested as a whole")
    else:
        for name, indices in encoder.column_indices.items():
            watch(f"test {len(tests) + 1} of {len(products)}")
            tests[name] = regression_table.compute_term_test(
                fit, covariance, [*indices, *products[name]]
            )
    steps = (
        {}
        if is_linear
        else regression_table.compute_step_odds_ratios(dataset, encoder, terms, conditions)
    )
    resample_counts = None
    if bootstrap:
        resamples = run_bootstrap(fit, groups, bootstrap, config.seed, watch)
        resample_counts = {"resamples": bootstrap, "failed": bootstrap - len(resamples)}
        for j, (name, term) in enumerate(terms.items()):
            w = [estimates[j] for estimates in resamples]
            terms[name] = term._replace(
                bootstrap_std_error=std(w),
                bootstrap_interval=(quantile(w, 0.025), quantile(w, 0.975)),
            )
    lines = take(dataset.table.source.line_numbers, dataset.rows)
    return RegressionResult(
        dataset,
        terms,
        statistics,
        tests,
        steps,
        references,
        conditions,
        clustered_by,
        _list_cautions(grouping, time_order, group_count),
        aliased,
        compute_diagnostics(fit, encoder.terms, lines, watch) if diagnostics else None,
        resample_counts,
    )


def _choose_clusters(
    dataset: Dataset, config: TrainingConfig, grouping: Grouping | None
) -> tuple[str, Sequence[int]]:
    """The quoted cluster columns and each row's cluster: by --group, or a repeated identifier."""
    if not grouping or not grouping.is_unambiguous:
        return "", ()
    if not config.group and dataset.table[grouping.columns[0]] in dataset.features.used:
        return "", ()  # an identifier in --features is a fixed effect, with classical errors
    column_names = " and ".join(map(quote_text, grouping.columns))
    groups = take(grouping.keys, dataset.rows)
    if len(set(groups)) == 1:
        raise DslrError(
            f"{dataset.table.name}: the rows used all share {column_names}, and cluster-robust "
            "standard errors need more than one group. Name another --group, or --group none"
        )
    return column_names, groups


def _list_cautions(
    grouping: Grouping | None, time_order: TimeOrder | None, group_count: int
) -> list[str]:
    """The reasons to doubt the standard errors: dependent rows, or a small `group_count`."""
    effect = "the standard errors and p-values may be too small"
    cautions = []
    if grouping and not grouping.is_unambiguous:
        cautions.append(
            f"If rows that share {format_names(grouping.columns)} are of one individual, {effect}: "
            f"add {format_command(['--group', *grouping.columns])}."
        )
    if 0 < group_count < MIN_RELIABLE_GROUPS:
        cautions.append(f"With only {group_count} groups, {effect}.")
    if time_order and time_order.is_autocorrelated:
        cautions.append(
            f"Rows that are close in {format_names(time_order.columns)} are autocorrelated, so "
            f"{effect}."
        )
    return cautions
