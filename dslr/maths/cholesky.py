"""Solve A·x = b by Cholesky decomposition. `A` must be symmetric positive semidefinite."""

from collections.abc import Sequence
from math import sqrt

from dslr.maths.vectors import Vector, dot


class Cholesky:
    """A = L·Lᵀ with L lower triangular, after which each solve takes two substitutions.

    A column whose pivot is at most `tolerance` times its diagonal entry is a linear combination of
    earlier columns. It is listed in `dependent_columns`, and its unknown is set to 0.

    >>> Cholesky([[4, 2], [2, 2]]).solve([8, 6])
    [1.0, 2.0]
    """

    def __init__(self, A: Sequence[Vector], tolerance: float = 1e-14) -> None:
        """Only the lower triangle of `A` is read, so each row may end at the diagonal."""
        self.L: list[list[float]] = []
        for i, row in enumerate(A):
            off_diagonal = self.solve_lower(row)
            # The pivot is the part that earlier columns do not explain.
            pivot = row[i] - dot(off_diagonal, off_diagonal)
            diagonal = sqrt(pivot) if pivot > tolerance * abs(row[i]) else 0.0
            self.L.append([*off_diagonal, diagonal])
        self.dependent_columns = [i for i, row in enumerate(self.L) if not row[i]]
        # Lᵀ, read from its last row and column backward, is lower triangular too.
        reverse_order = range(len(A) - 1, -1, -1)
        self._upper = [[self.L[j][i] for j in reverse_order if j >= i] for i in reverse_order]

    def solve(self, b: Vector) -> list[float]:
        """The x with A·x = b: first solve L·u = b, then Lᵀ·x = u."""
        return _substitute_forward(self._upper, self.solve_lower(b)[::-1])[::-1]

    def solve_lower(self, b: Vector) -> list[float]:
        """The u with L·u = b. Then b·A⁻¹·b is u·u, for half the work of `solve`."""
        return _substitute_forward(self.L, b)

    def compute_inverse_products(self, C: Sequence[Vector]) -> list[list[float]]:
        """The lower triangle of C·A⁻¹·Cᵀ, where `C` is a list of rows."""
        U = list(map(self.solve_lower, C))
        return [[dot(u, v) for v in U[: i + 1]] for i, u in enumerate(U)]

    def compute_inverse_columns(self) -> list[list[float]]:
        """The columns of L⁻¹."""
        indices = range(len(self.L))
        return [self.solve_lower([i == j for i in indices]) for j in indices]


def _substitute_forward(L: Sequence[Vector], b: Vector) -> list[float]:
    """Solve L·x = b by forward substitution: each row adds one unknown."""
    x: list[float] = []
    for row, b_i in zip(L, b):
        x.append(0.0)  # so that the new unknown adds nothing to the dot product
        x[-1] = (b_i - dot(row, x)) / row[-1] if row[-1] else 0.0
    return x
