"""Choose the splitters for a data set, and the folds for each.

Random rows are always evaluated. A group column and a time column add one evaluation each, so a
wrongly detected column adds a line to the output and does not replace the score.
"""

from __future__ import annotations

from collections.abc import Sequence

from dslr.data.filtering import evaluate_condition
from dslr.errors import DslrError, quote_text
from dslr.maths.vectors import take
from dslr.model_selection.duplicates import find_duplicates
from dslr.model_selection.groups import find_grouping
from dslr.model_selection.splits import Fold
from dslr.model_selection.splitters import GroupSplitter, Splitter, TimeSplitter
from dslr.model_selection.time_order import find_time_order
from dslr.preprocessing.config import TrainingConfig
from dslr.preprocessing.dataset import Dataset

MIN_ROWS_TO_SPLIT = 20
MAX_K_FOLD_ROWS = 5000  # up to here, a single holdout's score varies too much with the seed
MIN_HOLDOUT_GROUPS = 100  # likewise for fewer groups, whatever the row count
FOLD_COUNT = 5
MAX_UNSEEN_CLASS_FRACTION = 0.05  # of the test rows, for a detected column to be primary


def choose_splitters(dataset: Dataset, config: TrainingConfig) -> list[Splitter]:
    """The splitter of the primary evaluation, and then the others.

    In order of precedence, the primary one is by a column that `settings` names, by an
    unambiguous detected column, or by row. A group column precedes a time column.
    """
    seed = config.seed
    duplicates = find_duplicates(dataset) if config.detects_dependence else ()
    splitters = [Splitter(dataset, seed, duplicates)]
    explicit = []
    unambiguous = []
    for splitter_class, source, option in (
        (GroupSplitter, find_grouping(dataset, config), config.group),
        (TimeSplitter, find_time_order(dataset, config), config.time),
    ):
        if source:
            splitter = splitter_class(dataset, seed, source.keys, source.columns)
            splitters.append(splitter)
            if option:
                explicit.append(splitter)
            elif source.is_unambiguous and _covers_classes(splitter):
                unambiguous.append(splitter)
    return list(dict.fromkeys([*(explicit or unambiguous)[:1], *splitters]))


def make_evaluation_folds(splitter: Splitter, holdout: float | None = None) -> list[Fold]:
    """Several folds to pool, or one holdout. No fold if `holdout` is 0 or the rows are too few."""
    dataset = splitter.dataset
    rows = dataset.rows
    if holdout == 0 or len(rows) < MIN_ROWS_TO_SPLIT:
        return []
    # The latest rows are not a random sample, so further folds would not reduce any variance.
    if holdout or splitter.kind == "time":
        return drop_empty_folds([splitter.split(rows, holdout or 1 / FOLD_COUNT)])
    group_count = len(set(splitter.get_groups(rows) or rows))
    if len(rows) > MAX_K_FOLD_ROWS and (group_count >= MIN_HOLDOUT_GROUPS or not splitter.keys):
        fold = splitter.split(rows, 1 / FOLD_COUNT)
        if len(set(take(dataset.y, fold.test))) > 1:
            return [fold]
    return drop_empty_folds(splitter.make_folds(rows, FOLD_COUNT))


def describe_folds(splitter: Splitter, folds: Sequence[Fold]) -> str:
    if len(folds) > 1:
        return f"into {len(folds)} folds {splitter.description}; each fold is the holdout in turn"
    return splitter.description


def drop_empty_folds(folds: Sequence[Fold]) -> list[Fold]:
    return [fold for fold in folds if fold.training and fold.test]


def split_by_condition(dataset: Dataset, condition: str) -> Fold:
    """The test rows are those that satisfy `condition`, such as Year>=2005."""
    is_test = evaluate_condition(dataset.table, condition)
    fold = Fold(*([row for row in dataset.rows if is_test[row] == side] for side in (False, True)))
    if not all(fold):
        raise DslrError(
            f"{dataset.table.name}: {'every' if fold.test else 'no'} labeled row passes "
            f"{quote_text(condition)}. Give --test a test that only some rows pass"
        )
    return fold


def _covers_classes(splitter: Splitter) -> bool:
    """Whether the test rows have several classes, nearly all of which occur in training."""
    dataset = splitter.dataset
    if not dataset.target.classes:
        return True
    test_y: list[float] = []
    unseen_count = 0
    for training, test in make_evaluation_folds(splitter):
        training_classes = set(take(dataset.y, training))
        test_y += take(dataset.y, test)
        unseen_count += sum(dataset.y[row] not in training_classes for row in test)
    return len(set(test_y)) != 1 and unseen_count <= MAX_UNSEEN_CLASS_FRACTION * len(test_y)
