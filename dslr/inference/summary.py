"""The printed summary of a `RegressionResult`."""

from __future__ import annotations

from math import isnan
from typing import TYPE_CHECKING

from dslr.errors import format_count, format_names
from dslr.formatting import Block, TextTable, format_decimals, format_number
from dslr.inference.regression_table import LinearEstimate, LogisticEstimate
from dslr.preprocessing.dataset import format_excluded_columns

if TYPE_CHECKING:
    from dslr.inference.coefficients import RegressionResult

LOGISTIC_FIT = "Deviance {deviance:.4f}, null deviance {null_deviance:.4f}, AIC {aic:.4f}"


def format_summary(result: RegressionResult) -> list[Block]:
    target = result.task.target
    if is_linear := "r_squared" in result.fit:
        title = f"{target.name} by least squares"
        header = ["t", "p"]
        meaning = "One more unit of a term adds its estimate, with the other terms held constant."
    else:
        title = f"Log odds of {target.name} = {target.positive}, unpenalized"
        header = ["z", "p", "Odds ratio"]
        meaning = "One more unit of a term multiplies the odds by its odds ratio."
    heading = [
        f"{title}, on {format_count(len(result.task.rows), 'row')}",
        *format_excluded_columns(result.task),
    ]
    if result.clustered_by:
        heading.append(
            f"Standard errors and tests are cluster-robust: rows that share {result.clustered_by} "
            f"count as one of {result.fit['groups']:,} groups. To count each row, add --group none."
        )
    return [
        "\n".join(heading),
        TextTable(
            ["Term", "Estimate", "Std error", *header, "95% interval"],
            [[name, *_format_estimate(term)] for name, term in result.terms.items()],
        ),
        "\n".join([meaning, *_format_interpretation(result)]),
        _format_linear_fit(result.fit) if is_linear else LOGISTIC_FIT.format(**result.fit),
        *(_format_term_tests(result, is_linear) if result.tests else ()),
        *_format_bootstrap(result),
        *_format_diagnostics(result),
        "\n".join(f"Caution: {caution}" for caution in result.cautions),
    ]


def _format_estimate(term: LogisticEstimate | LinearEstimate) -> list[str]:
    estimate, std_error, statistic, p = term[:4]
    cells = [
        format_number(estimate, 8),
        format_number(std_error),
        format_decimals(statistic, 3),
        _format_p_value(p),
    ]
    if isinstance(term, LinearEstimate):
        return [*cells, _format_interval(term.interval)]
    return [*cells, _format_odds(term.odds_ratio), _format_odds(*term.odds_interval)]


def _format_interpretation(result: RegressionResult) -> list[str]:
    clauses = {
        name: " where "
        + (" and ".join(f"{other} is {x}" for other, x in values.items()) or "its products are 0")
        for name, values in result.holds_where.items()
    }
    lines = [
        f"{step:,.15g} more of {name} multiplies them by {_format_odds(ratio)} (95% interval "
        f"{_format_odds(*interval)}){clauses.get(name, '')}."
        for name, (step, ratio, interval) in result.steps.items()
    ]
    lines += [
        f"The labels of {column} are compared with {label}."
        for column, label in result.references.items()
    ]
    if result.aliased:
        lines.append(
            f"Left out as aliased: {', '.join(result.aliased)}. An aliased term is always 0 or "
            "a combination of other terms, whose estimates then include its effect."
        )
    return lines + [
        f"The estimate for {name} holds only{clause}. Elsewhere its products change the effect."
        for name, clause in clauses.items()
    ]


def _format_linear_fit(fit: dict[str, float]) -> str:
    df = fit["residual_df"]
    denominator_df = fit["groups"] - 1 if "groups" in fit else df
    return (
        f"R² {format_decimals(fit['r_squared'], 6)}, "
        f"adjusted R² {format_decimals(fit['adjusted_r_squared'], 6)}\n"
        f"Residual standard error {format_number(fit['residual_std_error'], 7)} "
        f"on {df:,} degrees of freedom\n"
        f"F {format_number(fit['f'])} on {fit['rows'] - df - 1:,} and {denominator_df:,} "
        f"degrees of freedom, p {_format_p_value(fit['f_p'])}"
    )


def _format_term_tests(result: RegressionResult, is_linear: bool) -> list[Block]:
    classical_test = "Partial F test" if is_linear else "Likelihood-ratio test"
    test_name = "Wald test" if result.clustered_by else classical_test
    rows = [
        [
            f"{name} and its products" if name in result.holds_where else name,
            format_decimals(statistic),
            str(df),
            _format_p_value(p),
        ]
        for name, (statistic, df, p) in result.tests.items()
    ]
    note = "A small p says that the model is clearly worse without that feature or term."
    if result.clustered_by and any(isnan(test.p) for test in result.tests.values()):
        note += " Where there is no p, the groups are too few to test so many weights."
    return [TextTable([test_name, "F" if is_linear else "chi²", "df", "p"], rows), note]


def _format_bootstrap(result: RegressionResult) -> list[Block]:
    if not result.bootstrap:
        return []
    rows = [
        [name, format_number(std_error, 4), _format_interval(interval)]
        for name, (*_, std_error, interval) in result.terms.items()
        if std_error is not None and interval
    ]
    note = "From {resamples:,} resamples of the {0}, of which {failed:,} had no estimate.".format(
        "groups" if result.clustered_by else "rows", **result.bootstrap
    )
    if result.bootstrap["failed"]:
        note += "\nThose were collinear or separated. Without them, these errors may be too small."
    return [TextTable(["Bootstrap", "Std error", "95% interval of the estimate"], rows), note]


def _format_diagnostics(result: RegressionResult) -> list[Block]:
    if not (diagnostics := result.diagnostics):
        return []
    *_, leverage, distances, studentized = diagnostics
    by_line = dict(zip(diagnostics.lines, zip(distances, leverage, studentized)))
    rows = [
        [f"line {line}", *map(format_number, by_line[line])]
        for line in diagnostics.find_influential()
    ]
    notes = ["A Cook's distance above 1 is large, as is a studentized residual beyond ±3."]
    if lines := [str(line) for line, h in zip(diagnostics.lines, leverage) if h == 1]:
        notes.append(
            f"Lines with leverage 1: {format_names(lines)}. Each determines a weight alone, and "
            "has no Cook's distance or studentized residual."
        )
    if test := diagnostics.hosmer_lemeshow:
        notes.append(
            f"Hosmer-Lemeshow test: chi² {format_decimals(test.statistic)}, df {test.df}, "
            f"p {_format_p_value(test.p)}. A small p says that the probabilities fit poorly."
        )
    return [
        TextTable(["Term", "VIF"], [[k, format_decimals(x)] for k, x in diagnostics.vif.items()]),
        "A variance inflation factor (VIF) above 5 or 10 says that a term is nearly collinear.",
        TextTable(["Most influential", "Cook's distance", "Leverage", "Studentized residual"], rows)
        if rows
        else "",
        "\n".join(notes),
    ]


def _format_interval(bounds: tuple[float, float]) -> str:
    return " to ".join(format_number(bound, 5) for bound in bounds)


def _format_p_value(p: float) -> str:
    if isnan(p):
        return format_decimals(p)
    return "<1e-300" if p <= 1e-300 else f"{p:.4g}"


def _format_odds(*ratios: float) -> str:
    """An odds ratio, or the bounds of its interval. One near 1 needs more digits."""
    return " to ".join(format_number(x, 9 if abs(x - 1) < 1e-3 else 5) for x in ratios)
