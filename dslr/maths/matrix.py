"""The design matrix X: one row for each example, one column for each term."""

from __future__ import annotations

from collections.abc import Sequence

from dslr.maths.vectors import Vector, dot, multiply, scale, take


class Matrix:
    """A dense matrix, stored by rows and by columns so that both products are dot products.

    >>> X = Matrix([[1, 3, 5], [2, 4, 6]])  # two columns, three rows
    >>> X.multiply_vector([10, 1])
    [12, 34, 56]
    >>> X.multiply_transposed([1, 0, -1])
    [-4, -4]
    """

    def __init__(self, columns: Sequence[Vector]) -> None:
        self.columns = columns
        self.rows: Sequence[Vector] = list(zip(*columns))
        self.row_count = len(self.rows)
        self.column_count = len(columns)

    def multiply_vector(self, w: Vector) -> Vector:
        """X·w: the dot product of each row with w. For weights w, these are the logits."""
        if self.column_count == 1:  # a dot product of length 1 is one multiplication
            return scale(w[0], self.columns[0])
        return [dot(row, w) for row in self.rows]

    def multiply_transposed(self, r: Vector) -> list[float]:
        """Xᵀ·r: the dot product of each column with r, which has one value per row."""
        return [dot(column, r) for column in self.columns]

    def compute_gram_matrix(self, weights: Vector) -> list[list[float]]:
        """Xᵀ·diag(weights)·X. It is symmetric, so the lower triangle is computed and mirrored."""
        n = self.column_count
        weighted = (multiply(column, weights) for column in self.columns)
        lower = [[dot(a, b) for b in self.columns[: i + 1]] for i, a in enumerate(weighted)]
        return [lower[i] + [lower[j][i] for j in range(i + 1, n)] for i in range(n)]

    def take_rows(self, rows: Sequence[int]) -> Matrix:
        """The submatrix with only the rows at the indices `rows`."""
        return Matrix(list(zip(*take(self.rows, rows))))
