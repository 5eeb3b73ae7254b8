"""A design matrix that needs no multiplications for its 0/1 columns.

Such columns contribute to X·w the sum of the weights where the row has a 1. Rows with the same
pattern of 1s have the same sum, so it is computed once per pattern. A `SparseMatrix` gives the
same products as a `Matrix`, so the costs and the optimizers work with either.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import chain, combinations, compress
from operator import itemgetter
from typing import NamedTuple, TypeVar, Union

from dslr.maths.matrix import Matrix
from dslr.maths.vectors import Vector, dot, multiply, take

MIN_ONE_HOT_COLUMNS = 4  # with fewer, a dense matrix is as fast
MIN_SIZE_FOR_BINARY_SCAN = 32  # rows and columns; in a smaller matrix, the scan does not pay
UNKNOWN = -1  # the code of a category that training did not see

Key = TypeVar("Key", bound=Hashable)


class OneHot(NamedTuple):
    """A block of 0/1 columns. Row i has its 1 in column codes[i], counted from 1; 0 means none."""

    codes: Sequence[int]
    column_count: int
    means: Vector = ()  # the column values of a row whose code is UNKNOWN

    def to_columns(self) -> list[Vector]:
        means = self.means or [0.0] * self.column_count
        values = ({k: 1.0, UNKNOWN: mean} for k, mean in enumerate(means, 1))
        return [[value.get(code, 0.0) for code in self.codes] for value in values]


class MultiHot(NamedTuple):
    """A block of 0/1 columns. Row i has a 1 in each column of active_indices[i], counted from 0."""

    active_indices: Sequence[Sequence[int]]
    column_count: int


Part = Union[Vector, OneHot, MultiHot]


def stack_columns(parts: Sequence[Part]) -> Matrix:
    """Join `parts` side by side, as a sparse matrix if that is faster. parts[0] is a vector."""
    # An UNKNOWN row holds means, which are neither 0 nor 1.
    parts = _expand_one_hot(parts, lambda block: UNKNOWN in block.codes)
    should_scan = min(len(parts), len(parts[0])) >= MIN_SIZE_FOR_BINARY_SCAN
    one_hot_count = sum(part.column_count for part in parts if isinstance(part, OneHot))
    has_multi_hot = any(isinstance(part, MultiHot) for part in parts)
    if one_hot_count < MIN_ONE_HOT_COLUMNS and not should_scan and not has_multi_hot:
        parts = _expand_one_hot(parts, lambda _: True)

    dense: dict[int, Vector] = {}
    one_hot: list[Iterable[int]] = []  # for each part, the column of each row's 1, or 0 for none
    multi_hot: list[list[tuple[int, ...]]] = []  # the same, for parts with several 1s in a row
    levels: list[tuple[float, float]] = []  # each column's offset and increment
    for part in parts:
        j = len(levels)
        if isinstance(part, OneHot):
            one_hot.append(take([0, *range(j, j + part.column_count)], part.codes))
            levels += [(0.0, 1.0)] * part.column_count
        elif isinstance(part, MultiHot):
            multi_hot.append([tuple(j + k for k in row) for row in part.active_indices])
            levels += [(0.0, 1.0)] * part.column_count
        elif should_scan and len(set(part[:50])) <= 2 and len(values := set(part)) == 2:
            low, high = sorted(values)  # a 0/1 column that has been scaled
            one_hot.append(map({low: 0, high: j}.__getitem__, part))
            levels.append((low, high - low))
        else:
            dense[j] = part
            levels.append((0.0, 0.0))
    if one_hot and len(dense) > 1 and len(set(dense[0])) == 1:  # the intercept is only an offset
        levels[0] = dense.pop(0)[0], 0.0
    matrix = Matrix(list(dense.values()))
    if not one_hot and not multi_hot:
        return matrix
    keys, codes = _factorize(zip(*one_hot, *multi_hot))
    n = len(one_hot)
    patterns = [(*filter(None, key[:n]), *chain(*key[n:])) for key in keys]
    return SparseMatrix(matrix, list(dense), patterns, codes, *zip(*levels))


def _expand_one_hot(parts: Sequence[Part], should_expand: Callable[[OneHot], bool]) -> list[Part]:
    """`parts`, with dense columns in place of each one-hot block that `should_expand` accepts."""
    expanded: list[Part] = []
    for part in parts:
        expanded += (
            part.to_columns() if isinstance(part, OneHot) and should_expand(part) else [part]
        )
    return expanded


class SparseMatrix(Matrix):
    """The columns of `dense`, at `dense_indices`, among binary (two-valued) columns.

    Row i has the pattern patterns[codes[i]], a list of column indices. Its value in binary column j
    is offsets[j] + increments[j] if the pattern lists j, and otherwise offsets[j].
    """

    def __init__(
        self,
        dense: Matrix,
        dense_indices: Sequence[int],
        patterns: Sequence[Sequence[int]],
        codes: Sequence[int],
        offsets: Vector,
        increments: Vector,
    ) -> None:
        self.dense = dense
        self.dense_indices = dense_indices
        self.offsets = offsets
        self.increments = increments
        self.patterns = patterns
        self.codes = codes
        self.row_count = len(codes)
        self.column_count = len(offsets)
        self._pattern_getters = list(map(_make_getter, patterns))

    def multiply_vector(self, w: Vector) -> Vector:
        offset = dot(self.offsets, w)
        terms = multiply(self.increments, w)
        pattern_sums = [sum(getter(terms), offset) for getter in self._pattern_getters]
        dense_sums = self.dense.multiply_vector(take(w, self.dense_indices))
        return [z + pattern_sums[code] for z, code in zip(dense_sums, self.codes)]

    def multiply_transposed(self, r: Vector) -> list[float]:
        result = self._multiply_binary_transposed(r)
        for j, product in zip(self.dense_indices, self.dense.multiply_transposed(r)):
            result[j] = product
        return result

    def compute_gram_matrix(self, weights: Vector) -> list[list[float]]:
        """Two binary columns need only the total weight of the rows whose pattern lists both."""
        indices = range(self.column_count)
        # Half of each total is enough on the diagonal, because C + Cᵀ doubles it.
        C = [[0.0] * self.column_count for _ in indices]
        for pattern, weight in zip(self.patterns, self._sum_by_pattern(weights)):
            for i in pattern:
                C[i][i] += weight / 2
            for i, j in combinations(pattern, 2):
                C[i][j] += weight
        # With xᵢ = aᵢ + bᵢ·[i is listed], Σ weight·xᵢ·xⱼ = aᵢ·Σ weight·xⱼ + bᵢ·Σ weight·xⱼ over the
        # rows that list i.
        a = self.offsets
        b = self.increments
        totals = self._multiply_binary_transposed(weights)
        G = [
            [
                a[i] * totals[j] + b[i] * (a[j] * 2 * C[i][i] + b[j] * (C[i][j] + C[j][i]))
                for j in indices
            ]
            for i in indices
        ]
        for j, column, dense_products in zip(
            self.dense_indices, self.dense.columns, self.dense.compute_gram_matrix(weights)
        ):
            binary_products = enumerate(self._multiply_binary_transposed(multiply(column, weights)))
            for i, product in (*binary_products, *zip(self.dense_indices, dense_products)):
                G[i][j] = G[j][i] = product
        return G

    def take_rows(self, rows: Sequence[int]) -> Matrix:
        used_codes, codes = _factorize(take(self.codes, rows))
        dense = self.dense.take_rows(rows)
        patterns = take(self.patterns, used_codes)
        return SparseMatrix(
            dense, self.dense_indices, patterns, codes, self.offsets, self.increments
        )

    def find_nonzero_columns(self) -> list[int]:
        """The indices of the columns that can have an entry other than 0, in ascending order."""
        offset_indices = compress(range(self.column_count), self.offsets)
        return sorted({*self.dense_indices, *offset_indices, *chain(*self.patterns)})

    def take_columns(self, columns: Sequence[int]) -> Matrix:
        """The submatrix of `columns`, which must include all of `find_nonzero_columns()`."""
        new_indices = {j: index for index, j in enumerate(columns)}
        dense_indices, *patterns = (
            [new_indices[j] for j in indices] for indices in (self.dense_indices, *self.patterns)
        )
        offsets = take(self.offsets, columns)
        increments = take(self.increments, columns)
        return SparseMatrix(self.dense, dense_indices, patterns, self.codes, offsets, increments)

    def _multiply_binary_transposed(self, r: Vector) -> list[float]:
        """Xᵀ·r, with 0 for the dense columns."""
        totals = self._sum_by_pattern(r)
        total = sum(totals)
        return [
            offset * total + increment * sum(getter(totals))
            for offset, increment, getter in zip(
                self.offsets, self.increments, self._column_getters
            )
        ]

    def _sum_by_pattern(self, r: Vector) -> list[float]:
        """For each pattern, the sum of r over its rows."""
        totals = [0.0] * len(self.patterns)
        for code, r_i in zip(self.codes, r):
            totals[code] += r_i
        return totals

    @cached_property
    def _column_getters(self) -> list[Callable[[Vector], Vector]]:
        codes_by_column: list[list[int]] = [[] for _ in range(self.column_count)]
        for code, pattern in enumerate(self.patterns):
            for j in pattern:
                codes_by_column[j].append(code)
        return list(map(_make_getter, codes_by_column))

    @cached_property
    def columns(self) -> Sequence[Vector]:  # type: ignore[override]
        """The dense form, for the few callers that need more than the products."""
        pattern_rows = [list(self.offsets) for _ in self.patterns]
        for row, pattern in zip(pattern_rows, self.patterns):
            for j in pattern:
                row[j] += self.increments[j]
        columns: list[Vector] = list(zip(*take(pattern_rows, self.codes)))
        for j, column in zip(self.dense_indices, self.dense.columns):
            columns[j] = column
        return columns

    @cached_property
    def rows(self) -> Sequence[Vector]:  # type: ignore[override]
        return list(zip(*self.columns))


def count_entries_per_row(X: Matrix) -> int:
    """The most entries that a product with X reads in one row."""
    if isinstance(X, SparseMatrix):
        return X.dense.column_count + max(map(len, X.patterns))
    return X.column_count


def _factorize(keys: Iterable[Key]) -> tuple[list[Key], list[int]]:
    """The distinct keys, and for each of `keys` its index among them."""
    code_by_key: dict[Key, int] = {}
    codes = [code_by_key.setdefault(key, len(code_by_key)) for key in keys]
    return list(code_by_key), codes


def _make_getter(indices: Sequence[int]) -> Callable[[Vector], Vector]:
    """A function that returns a vector's items at `indices`, with no Python loop."""
    if len(indices) > 1:
        return itemgetter(*indices)
    return itemgetter(slice(indices[0], indices[0] + 1) if indices else slice(0))
