"""Run the whole analysis, and assemble its sections into a report that opens with a summary."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from dslr.analysis.describe import describe
from dslr.analysis.explore import Exploration
from dslr.analysis.importance import compute_permutation_importance
from dslr.analysis.predict import predictions
from dslr.analysis.train import Training, format_cautions, train
from dslr.data.convert import TableLike, to_table
from dslr.data.filtering import filter_rows
from dslr.data.table import Table
from dslr.errors import format_count, record_warnings
from dslr.files import write_files
from dslr.formatting import Block, add_repr_methods, format_command, format_options
from dslr.learn.optimizers.minimize import Callback
from dslr.metrics.score import format_headline
from dslr.model_selection.evaluations import describe_disagreement
from dslr.models.serialization import serialize_model
from dslr.preprocessing.config import TrainingOptions, accept_options, ensure_iterable
from dslr.preprocessing.frequency import expand_frequency_table
from dslr.preprocessing.leakage import TARGET_COPY
from dslr.preprocessing.target import find_target, is_continuous
from dslr.report.data_sections import (
    MAX_TOP_FEATURES,
    build_charts_section,
    build_columns_section,
    build_statistics_section,
    describe_file,
)
from dslr.report.model_sections import (
    build_importance_section,
    build_predictions_section,
    build_score_section,
    build_training_section,
)
from dslr.report.page import Caution, Command, Figure, Section, render_page

if TYPE_CHECKING:
    from typing import Unpack

MAX_SUMMARY_NOTES = 6


class CommandContext(NamedTuple):
    """How the report was invoked, so that each part can show the command that reproduces it."""

    program: Sequence[str] = ("python3", "-m", "dslr")
    reading_options: Mapping[str, Any] = {}
    training_options: Mapping[str, Any] = {}
    directory: str = "report"

    def build_command(self, path: str, name: str, *arguments: str, **options: Any) -> Command:
        """The command `name`, on the data file `path`."""
        flags = format_options({**options, **self.reading_options})
        return Command(format_command([*self.program, name, path, *arguments, *flags]))

    def build_model_command(self, name: str, path: str, **options: Any) -> Command:
        """The command `name`, on the data file `path` and the report's saved model."""
        return self.build_command(path, name, os.path.join(self.directory, "model.json"), **options)


DEFAULT_CONTEXT = CommandContext()


@add_repr_methods
class Study(NamedTuple):
    summary: list[str]
    files: dict[str, str]  # texts by file name
    inputs: Sequence[str] = ()  # the paths of the tables, which `save` must not replace

    def save(self, folder: str | os.PathLike[str]) -> None:
        directory = os.fspath(folder)
        write_files(self.get_files_by_path(directory), self.inputs, directory)

    def get_files_by_path(self, directory: str) -> dict[str, str]:
        return {os.path.join(directory, name): text for name, text in self.files.items()}

    def format_blocks(self) -> list[Block]:
        return [*self.summary]


@accept_options(model=None)
def study(
    table: TableLike,
    target: str | None = None,
    *,
    predict: TableLike | None = None,
    where: Sequence[str] = (),
    context: CommandContext = DEFAULT_CONTEXT,
    notes: Sequence[str] = (),
    watch: Callback | None = None,
    **options: Unpack[TrainingOptions],
) -> Study:
    """Describe and chart `table`. With a `target`, also train, score, and predict for `predict`.

    `where` has the conditions that select rows, `notes` the warnings to list with the columns, and
    `watch` is the training callback. `options` are those of `train`.
    """
    file = to_table(table)
    where = list(ensure_iterable(where))
    selected = file.take_rows(filter_rows(file, where)) if where else file
    predict = None if predict is None else to_table(predict, every_row=True)
    column = find_target(selected, target)
    frequency = options["frequency"]
    table = expand_frequency_table(selected, frequency) if frequency else selected
    description = describe(table)
    build_command = partial(context.build_command, file.name, frequency=frequency, where=where)

    result = None
    importances = {}
    files: dict[str, str] = {}
    summary = ["No model was trained. Name a column to predict with --target."]
    if column is not None or predict is not None:
        shown_options = {"target": target, **context.training_options, "loss_curve": "loss.svg"}
        if column and is_continuous(column) and not (options["model"] or options["categorical"]):
            options["model"] = shown_options["model"] = "linear"
        train_command = build_command("train", **shown_options)
        with record_warnings() as warnings:
            result = train(selected, target, watch=watch, **options)
        importances = compute_permutation_importance(result.model, result.dataset)
        summary, sections, files = _report_model(
            result, warnings, importances, predict, train_command, context
        )

    exploration = _explore_features(table, target, result)
    used = result.model.features if result else ()
    charts = build_charts_section(
        exploration, list(importances), used, partial(build_command, target=target)
    )
    finding = describe_file(file, description if table is file else describe(file))
    finding += _describe_selection(selected, table, where, frequency)
    columns = build_columns_section(finding, table, description, result, notes)
    statistics = build_statistics_section(description, build_command("describe"))
    if result:
        sections += [charts, columns, statistics, build_training_section(result, train_command)]
    else:
        sections = [columns, statistics, charts]
    inputs = [file.name, predict.name] if predict else [file.name]
    return _render_study([*summary, finding], sections, files, inputs)


def _report_model(
    result: Training,
    warnings: list[str],
    importances: dict[str, float],
    predict: Table | None,
    train_command: Command,
    context: CommandContext,
) -> tuple[list[str], list[Section], dict[str, str]]:
    """The summary lines, sections and files for the model and its predictions for `predict`."""
    cautions = _make_cautions(warnings, format_cautions(result))
    summary = [*_summarize_model(result, importances), *cautions]
    sections = [
        build_score_section(result, cautions, train_command),
        build_importance_section(result, importances, context.build_model_command),
    ]
    files = {"model.json": serialize_model(result.model)}
    if predict:
        with record_warnings() as warnings:
            predicted = predictions(result.model, predict, not result.model.is_regressor)
        files["predictions.csv"] = predicted.csv()
        cautions = _make_cautions(warnings)
        sections.append(
            build_predictions_section(
                result, predicted, predict, cautions, context.build_model_command
            )
        )
        summary += [sections[-1].finding, *cautions]
    return summary, sections, files


def _render_study(
    summary: list[str], sections: list[Section], files: dict[str, str], inputs: list[str]
) -> Study:
    """Add the page and each figure's SVG to `files`. `inputs[0]` is the path of the data."""
    for section in sections:
        for part in section.parts:
            if isinstance(part, Figure):
                files[part.file_name] = part.chart.svg
    html = render_page(f"A study of {os.path.basename(inputs[0])}", summary, sections)
    return Study(summary, {"index.html": html, **files}, inputs)


def _explore_features(table: Table, target: str | None, result: Training | None) -> Exploration:
    """Explore `table` without the copies of the target, which make all other features redundant."""
    exclusions = result.dataset.features.set_aside if result else {}
    columns = [column for column in table.columns if exclusions.get(column.name) != TARGET_COPY]
    return Exploration(Table(columns, table.source), target)


def _describe_selection(
    selected: Table, expanded: Table, where: Sequence[str], frequency: str | None
) -> str:
    """The row counts after the conditions in `where`, and after expansion by `frequency`."""
    text = ""
    if where:
        count = format_count(len(selected), "row")
        text += f" This report studies only the {count} where {' and '.join(where)}."
    if frequency:
        text += (
            f" Each row is counted as many times as {frequency} says, which makes "
            f"{format_count(len(expanded), 'row')} in all the other figures."
        )
    return text


def _summarize_model(result: Training, importances: dict[str, float]) -> list[str]:
    """The target, the model, its score, and its most important features."""
    name, (_, _, score) = result.primary_result
    features = format_count(len(result.model.features), "feature")
    best, *next_best = list(importances)[:MAX_TOP_FEATURES]
    return [
        f"Predicting {result.dataset.target.name} from {features}, by {result.model.title}.",
        f"{format_headline(score, name)}. {result.verdict}",
        *filter(None, [describe_disagreement(result.evaluations)]),
        f"The predictions depend most on {best}"
        + (f", then on {' and '.join(next_best)}." if next_best else "."),
    ]


def _make_cautions(warnings: Sequence[str], lines: Sequence[str] = ()) -> list[Caution]:
    notes = [f"Note: {warning}." for warning in warnings[:MAX_SUMMARY_NOTES]]
    return list(map(Caution, [*lines, *notes]))
