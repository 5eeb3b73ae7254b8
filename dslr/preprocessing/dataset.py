"""The data set for training: its target, its features and its rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse
from typing import Any, NamedTuple

from dslr.data.column import Column
from dslr.data.derived import add_columns, list_source_columns
from dslr.data.labels import match_known_labels, sort_labels
from dslr.data.table import Table
from dslr.data.times import infer_time_format, parse_time_column
from dslr.data.values import is_nan
from dslr.errors import DslrError, format_names
from dslr.formatting import format_command
from dslr.maths.vectors import Vector, take
from dslr.preprocessing.bag_of_words import WORDS_FUNCTION, is_free_text
from dslr.preprocessing.config import TrainingConfig
from dslr.preprocessing.frequency import repeat_row_indices, warn_about_count_columns
from dslr.preprocessing.leakage import TARGET_COPY, is_missing, is_target_copy
from dslr.preprocessing.target import (
    Target,
    find_labeled_rows,
    make_class_target,
    make_continuous_target,
    require_target,
)
from dslr.preprocessing.terms import Factor, Term, parse_terms

MAX_LISTED_NAMES = 40
EXCLUSION_REASONS = {
    "identifier": "an identifier",
    "text": "names or free text",
    "date": "dates",
    "time": "a time",
    "empty": "empty",
}
IN_TARGET = "in the target"


class FeatureSet(NamedTuple):
    used: list[Column]
    categorical: set[str]  # the names of those that are one-hot encoded
    set_aside: dict[str, str]  # each excluded column, with the reason
    terms: list[Term]  # main effects and interactions
    references: dict[str, str]  # the reference category, by column

    @property
    def text_columns(self) -> list[str]:
        """The columns that are encoded as a bag of words."""
        return [f.column for term in self.terms for f in term if f.function == WORDS_FUNCTION]

    def get_values(self, column: Column) -> Sequence[Any]:
        if column.name in self.categorical:
            return column.labels
        time_format = infer_time_format(column)
        return parse_time_column(column, time_format) if time_format else column.numbers

    def drop_columns(self, reasons: dict[str, str]) -> FeatureSet:
        used = [column for column in self.used if column.name not in reasons]
        terms = [
            term for term in self.terms if not any(factor.column in reasons for factor in term)
        ]
        set_aside = {**self.set_aside, **reasons}
        return FeatureSet(used, self.categorical - set(reasons), set_aside, terms, self.references)


class Dataset(NamedTuple):
    table: Table
    target: Target
    y: Vector  # one for each row of the table, NaN where it has no label
    rows: Sequence[int]  # the labeled rows, each repeated by its --frequency
    features: FeatureSet
    has_frequency: bool = False

    def __repr__(self) -> str:
        return (
            f"<Dataset: {self.target.name} from {len(self.features.used)} features of "
            f"{self.table.name}>"
        )

    @property
    def distinct_rows(self) -> Sequence[int]:
        """The labeled rows, without the repeats that --frequency adds."""
        return sorted(set(self.rows)) if self.has_frequency else self.rows

    def filter_features(self, predicate: Callable[[Sequence[Any], Vector, int], bool]) -> list[str]:
        """The names of the features that satisfy `predicate`, a function from `leakage`."""
        rows = self.distinct_rows
        y = take(self.y, rows)
        return [
            column.name
            for column in self.features.used
            if predicate(take(self.features.get_values(column), rows), y, len(self.target.classes))
        ]

    def drop_features(self, names: Iterable[str], reason: str = "a suspect") -> Dataset:
        return self._replace(features=self.features.drop_columns(dict.fromkeys(names, reason)))


def build_dataset(
    table: Table, target_name: str | None, config: TrainingConfig, every_column: bool = False
) -> Dataset:
    """Select the target, features and rows. With `every_column`, only `config` excludes columns."""
    if config.frequency:  # drop the rows whose count is 0
        table = table.take_rows(sorted(set(repeat_row_indices(table[config.frequency]))))
    column = require_target(table, target_name)
    table, terms = parse_terms(add_columns(table, [column]), config.features)
    column = table[column.name]
    if config.is_regressor:
        target = make_continuous_target(column)
    else:
        is_categorical = any(table[name] is column for name in config.categorical)
        target = make_class_target(column, config.positive, is_categorical)
    y = target.encode(column)
    rows = find_labeled_rows(y, column.location)
    if not _has_variation(y):
        raise DslrError(f"{column.location} is the same in every row. Choose another --target")
    features = _choose_features(table, column, terms, config, every_column)
    dataset = Dataset(table, target, y, rows, features, bool(config.frequency))
    if not every_column:
        dataset = _drop_unusable_features(dataset, config)
    if config.frequency:
        dataset = dataset._replace(
            rows=[i for i in repeat_row_indices(table[config.frequency]) if not is_missing(y[i])]
        )
    _reject_categorical_powers(table, dataset.features)
    if not dataset.features.terms:
        reasons = "".join(f". {line}" for line in format_excluded_columns(dataset))
        raise DslrError(
            f"{table.name} has no column to learn from{reasons}. "
            "Add one, or name one with --features"
        )
    return dataset


def _choose_features(
    table: Table, target: Column, terms: list[Term], config: TrainingConfig, every_column: bool
) -> FeatureSet:
    """Use `terms`, or without any, every column of a kind that a model can learn from."""
    references = dict(_parse_reference(table, text) for text in config.reference)
    declared_categorical = [table[name] for name in (*config.categorical, *references)]
    terms = terms or [(Factor(column.name),) for column in table.columns if column is not target]
    declared_categorical += [
        table[f.column] for term in terms for f in term if f.function == WORDS_FUNCTION
    ]
    columns = list(dict.fromkeys(table[factor.column] for term in terms for factor in term))
    reasons = {}
    if not every_column and not config.features:
        others = (column for column in columns if column not in declared_categorical)
        reasons = {c.name: _describe_exclusion(c) for c in others if not _is_usable(c, config)}
    reasons.update({table[name].name: "--drop" for name in config.drop})
    if config.frequency:
        reasons[table[config.frequency].name] = "--frequency"
    if not config.features:  # a group column that --features names is a fixed effect
        reasons.update({table[name].name: "--group" for name in config.group_columns})
    target_sources = list_source_columns(target)
    for column in columns:
        if shared := [name for name in list_source_columns(column) if name in target_sources]:
            if config.features:
                role = "the target" if shared[0] == target.name else IN_TARGET
                raise DslrError(f"{table[shared[0]].location} is {role}. Take it out of --features")
            reasons[column.name] = IN_TARGET
    # A formula is excluded if any of its source columns is.
    reasons = {
        column.name: reasons[name]
        for column in columns
        for name in (*list_source_columns(column), column.name)
        if name in reasons
    }
    kept = (column for column in columns if column.name not in reasons)
    categorical = {
        column.name for column in kept if column in declared_categorical or _is_categorical(column)
    }
    return FeatureSet(columns, categorical, {}, terms, references).drop_columns(reasons)


def _describe_exclusion(column: Column) -> str:
    if column.kind == "text" and is_free_text(column):
        return f"text: name {format_command([f'{WORDS_FUNCTION}({column.name})'])} in --features"
    return EXCLUSION_REASONS[column.kind]


def _is_usable(column: Column, config: TrainingConfig) -> bool:
    if config.frequency and column.kind == "text":
        return len(column.distinct_cells) < 0.75 * len(column)  # counted rows rarely repeat
    return column.kind not in EXCLUSION_REASONS


def _is_categorical(column: Column) -> bool:
    """One number among missing values counts as two categories, as for a checkbox."""
    if not column.is_numeric:
        return column.categories is not None or column.content_kind not in ("date", "time")
    return not _has_variation(column.numbers) and any(map(is_missing, column.numbers))


def _drop_unusable_features(dataset: Dataset, config: TrainingConfig) -> Dataset:
    """Drop constant features and, unless --features names them, copies of the target."""
    features = dataset.features
    constants = (
        column.name
        for column in features.used
        if not _has_variation(take(features.get_values(column), dataset.rows))
    )
    dataset = dataset.drop_features(constants, "constant")
    if config.features:
        return dataset
    warn_about_count_columns(dataset.features.used)
    copies = dataset.filter_features(is_target_copy)
    if not dataset.target.classes and not dataset.table[dataset.target.name].is_named_as_time:
        # A target that grows steadily is monotonic in the time, and yet is no copy of it.
        copies = [name for name in copies if not dataset.table[name].is_named_as_time]
    if len(copies) == len(dataset.features.used):
        return dataset  # with no other feature, the user must intend them, as in y = 2x
    return dataset.drop_features(copies, TARGET_COPY)


def format_excluded_columns(dataset: Dataset) -> list[str]:
    """One line that lists the excluded columns with their reasons, or no line."""
    excluded = [f"{name} ({reason})" for name, reason in dataset.features.set_aside.items()]
    return [f"Set aside: {format_name_list(excluded)}"] if excluded else []


def format_name_list(names: list[str]) -> str:
    more = f" and {len(names) - MAX_LISTED_NAMES:,} more" if len(names) > MAX_LISTED_NAMES else ""
    return ", ".join(names[:MAX_LISTED_NAMES]) + more


def _reject_categorical_powers(table: Table, features: FeatureSet) -> None:
    for term in features.terms:
        for factor in term:
            if term.count(factor) > 1 and factor.column in features.categorical:
                raise DslrError(
                    f"{table[factor.column].location} is categorical, so it has no powers. "
                    "Take that term out of --features"
                )


def _parse_reference(table: Table, text: str) -> tuple[str, str]:
    """Split COLUMN=LABEL. The column's name may contain "=" too."""
    splits = (index for index, char in enumerate(text) if char == "=" and table.find(text[:index]))
    index = next(splits, len(text.partition("=")[0]))
    column = table[text[:index]]
    labels = sort_labels(column.distinct_labels)
    (label,) = match_known_labels([text[index + 1 :]], labels).values()
    if label not in labels:
        raise DslrError(
            f"{column.location}: write --reference {column.name}=LABEL with one of "
            f"{format_names(labels)}"
        )
    return column.name, label


def _has_variation(values: Sequence[object]) -> bool:
    """Whether `values` has two distinct values other than NaN."""
    observed = filterfalse(is_nan, values)
    first = next(observed, None)
    return any(value != first for value in observed)
