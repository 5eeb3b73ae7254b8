"""`pairs`: join lists of same-writer and different-writer pairs to a table of features.

Test writers must be absent from the training rows. So the writers are partitioned into groups, and
each pair is sampled within one group. A split by group then shares no writer.
"""

from __future__ import annotations

from array import array
from collections import Counter
from itertools import chain, combinations, islice, starmap
from math import isnan
from operator import sub
from random import Random
from typing import NamedTuple

from dslr import limits
from dslr.data.column import Column
from dslr.data.convert import TableLike, to_table
from dslr.data.labels import normalize_label
from dslr.data.table import Table
from dslr.data.union_find import find_connected_components
from dslr.data.writer import escape_cell, format_csv
from dslr.errors import DslrError, UsageError, emit_warning, format_count, format_names, quote_text
from dslr.formatting import Block, add_repr_methods

COMBINATIONS = ("subtract", "concatenate")
TEST_FRACTION = 0.2  # of the writers
MIN_GROUPS = 10  # a split by group needs at least this many
TARGET_NAMES = {"target", "label", "same", "class", "y"}  # names for a pair list's column of 0 or 1

Pairs = list[tuple[int, int]]  # each is two row indices of the feature table


@add_repr_methods
class PairFile(NamedTuple):
    csv: str
    per_class: int
    features: int
    joined_on: str
    groups: int  # of writers; 0 where the file has no group_id

    def format_blocks(self) -> list[Block]:
        return [f"{self.per_class:,} pairs of each kind, with {self.features:,} features"]


def build_pairs(
    features: TableLike,
    same: TableLike,
    different: TableLike,
    combine: str = "subtract",
    per_class: int | None = None,
    test: bool = False,
    seed: int = 0,
) -> list[PairFile]:
    """Sample `per_class` pairs from each of `same` and `different`, and `combine` their `features`.

    With `test`, a second file follows, whose writers are not in the first.
    """
    if combine not in COMBINATIONS:
        raise UsageError(f"--combine must be one of {format_names(COMBINATIONS)}, got {combine!r}")
    if per_class is not None and per_class < 1:
        raise UsageError(f"--per-class must be 1 or more, got {per_class}")
    features, same, different = map(to_table, (features, same, different))
    samples = _FeatureTable(features, _find_id_column(features, same))
    lists = [_resolve_pairs(different, samples, "0"), _resolve_pairs(same, samples, "1")]
    random = Random(int(seed))
    # A writer is a connected component of the samples that `same` links.
    writer_of = find_connected_components(len(features), lists[1])
    if test:
        lists, test_lists = _split_by_writer(lists, writer_of, random)
        if not all(lists + test_lists):
            raise DslrError(
                f"{same.name} links too few writers to hold some out. Add pairs, "
                "or leave out --test-output"
            )
    pair_count = min(map(len, lists))
    if per_class and pair_count < per_class:
        emit_warning(
            f"only {format_count(pair_count, 'pair')} of each kind can be drawn, not {per_class:,}"
        )
    elif per_class:
        pair_count = per_class
    group_of = _assign_groups(lists, writer_of, pair_count, random)
    if group_of:
        lists = [[(a, b) for a, b in pairs if group_of[a] == group_of[b]] for pairs in lists]
    else:
        emit_warning(
            f"{different.name} has too few pairs to draw {pair_count:,} from within "
            f"{MIN_GROUPS} groups of writers. So there is no group_id, and a score may be "
            "optimistic, since its rows can share writers with the training rows. Add pairs, or "
            "lower --per-class"
        )
    files = [_sample_pairs(samples, lists, pair_count, group_of, combine, random)]
    if test:
        test_size = min(map(len, test_lists))
        if per_class:
            test_size = min(test_size, round(per_class * TEST_FRACTION / (1 - TEST_FRACTION)) or 1)
        files.append(_sample_pairs(samples, test_lists, test_size, {}, combine, random))
    return files


class _FeatureTable:
    """Each sample's id and feature vector, by row."""

    def __init__(self, table: Table, id_column: Column) -> None:
        self.file = table.name
        self.id_name = id_column.name
        keys = list(map(normalize_label, id_column.cells))
        self.ids = list(map(escape_cell, keys))
        others = [c for c in table.columns if c is not id_column and not c.is_identifier]
        columns = [column for column in others if column.kind == "numeric"]
        if not columns:
            raise DslrError(f"{table.name} has no numeric feature. Give the feature table first")
        if non_numeric := [column.name for column in others if column.kind != "numeric"]:
            emit_warning(
                f"{table.name}: left out {format_names(non_numeric)}, which is not numeric"
            )
        self.names = [
            f"{c.name} feature" if c.name.lower() == "target" else c.name for c in columns
        ]
        self.values = [array("d", row) for row in zip(*(column.numbers for column in columns))]
        self.row_of: dict[str, int] = {}
        for row, key in enumerate(keys):
            first = self.row_of.setdefault(key, row)
            if key and self.values[first].tobytes() != self.values[row].tobytes():
                raise DslrError(
                    f"{id_column.location}, line {table.source.line_numbers[row]}: "
                    f"{quote_text(key)} occurs twice, with different features. Keep one of the rows"
                )
        self.row_of.pop("", None)


def _find_pair_columns(pairs: Table) -> list[Column]:
    """The two columns of a pair list that name its samples."""
    columns = [
        c for c in pairs.columns if not _is_row_index(c) and c.name.lower() not in TARGET_NAMES
    ]
    similar_names = [
        c for a, b in combinations(columns, 2) if a.name[:-1] == b.name[:-1] for c in (a, b)
    ]
    identifiers = [c for c in columns if c.is_identifier]
    others = [c for c in columns if not c.is_identifier]
    for candidates in (identifiers, similar_names, columns, others):
        if len(candidates) == 2:
            return candidates
    raise DslrError(
        f"{pairs.name}: cannot tell which two columns hold the ids. Name them id_A and id_B"
    )


def _find_id_column(features: Table, pairs: Table) -> Column:
    """The column of the feature table in which most of the pairs' ids are found."""
    id_sample = {
        normalize_label(key)
        for column in _find_pair_columns(pairs)
        for key in islice(column.distinct_cells, 1000)
    }
    others = [c for c in features.columns if not _is_row_index(c)]
    candidates = [c for c in others if c.is_identifier] + others[:1]
    candidates += [c for c in features.columns if c.kind == "text" or c.is_identifier]
    # Row numbers can match numeric ids by accident, so on a tie they come last.
    return max(
        candidates,
        key=lambda c: len(id_sample.intersection(map(normalize_label, c.distinct_cells))),
    )


def _is_row_index(column: Column) -> bool:
    return column.is_identifier and "id" not in column.name.lower()


def _resolve_pairs(table: Table, samples: _FeatureTable, target: str) -> Pairs:
    """The pairs in `table`, as row indices of `samples`. `target` is their class."""
    target_column = table.find("target")
    if target_column and target_column.distinct_labels & ({"0", "1"} - {target}):
        raise DslrError(
            f"{target_column.location} should be all {target}. Give the same-writer list first"
        )
    first, second = _find_pair_columns(table)
    ids = {*first.distinct_cells, *second.distinct_cells}
    row_of = {
        key: row for key in ids if (row := samples.row_of.get(normalize_label(key))) is not None
    }
    pairs = [
        (row_of[a], row_of[b])
        for a, b in zip(first.cells, second.cells)
        if a in row_of and b in row_of
    ]
    if unknown := sorted(ids - set(row_of)):
        problem = f"{table.name}: {samples.file} has no features for {format_names(unknown, 5)}"
        if not pairs:
            raise DslrError(f"{problem}, so no pair is left. Check that the files belong together")
        emit_warning(f"{problem}; left out {format_count(len(table) - len(pairs), 'pair')}")
    return pairs


def _split_by_writer(lists: list[Pairs], writer_of: list[int], random: Random) -> list[list[Pairs]]:
    """The training and test lists. A pair with a writer on each side is dropped."""
    writers = sorted(set(writer_of))
    test_writers = set(random.sample(writers, round(TEST_FRACTION * len(writers))))
    is_test = [writer in test_writers for writer in writer_of]
    return [
        [[(a, b) for a, b in pairs if is_test[a] == is_test[b] == side] for pairs in lists]
        for side in (False, True)
    ]


def _assign_groups(
    lists: list[Pairs], writer_of: list[int], pair_count: int, random: Random
) -> dict[int, int]:
    """Each sample's group, with the most groups that keep `pair_count` different-writer pairs.

    Empty if even `MIN_GROUPS` groups keep too few.
    """
    paired = set(chain.from_iterable(chain(*lists)))
    writers = sorted({writer_of[sample] for sample in paired})
    random.shuffle(writers)
    index_of = {writer: i for i, writer in enumerate(writers)}
    # Round-robin assignment: two writers share one of n groups if their indices are equal modulo n.
    distance_counts = Counter(
        abs(index_of[writer_of[a]] - index_of[writer_of[b]]) for a, b in lists[0]
    )
    for n in range(len(writers) // 2, MIN_GROUPS - 1, -1):
        if sum(distance_counts[distance] for distance in range(0, len(writers), n)) >= pair_count:
            return {sample: index_of[writer_of[sample]] % n + 1 for sample in paired}
    return {}


def _sample_pairs(
    samples: _FeatureTable,
    lists: list[Pairs],
    pair_count: int,
    group_of: dict[int, int],
    combine: str,
    random: Random,
) -> PairFile:
    """Sample `pair_count` pairs from each list. Its first pairs would share samples, and leak."""
    names = samples.names
    if combine == "concatenate":
        names = [f"{name}_{side}" for side in "AB" for name in names]
    limits.require_within(
        limits.MAX_CELLS, 2 * pair_count * len(names), "Cells to write", "Lower --per-class"
    )
    chosen = [
        (*pair, target)
        for target, pairs in enumerate(lists)
        for pair in random.sample(pairs, pair_count)
    ]
    random.shuffle(chosen)

    def build_row(a: int, b: int, target: int) -> list[object]:
        u, v = samples.values[a], samples.values[b]
        x = list(map(abs, map(sub, u, v))) if combine == "subtract" else u + v
        formatted = {value: f"{value:.15g}" for value in set(x) if not isnan(value)}
        group = [group_of[a]] if group_of else []
        return [samples.ids[a], samples.ids[b], *group, *map(formatted.get, x), target]

    header = ["id_A", "id_B", *(["group_id"] if group_of else []), *names, "target"]
    groups = {group_of[a] for a, *_ in chosen if group_of}
    return PairFile(
        format_csv(header, starmap(build_row, chosen)),
        pair_count,
        len(names),
        samples.id_name,
        len(groups),
    )
