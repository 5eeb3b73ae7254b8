"""A preconditioner for L-BFGS: an approximate Hessian, which leads to the same minimum sooner.

Training time goes on passes over the data, and L-BFGS spends most of them on estimating the
curvature. The Hessian of a sample of the rows supplies that for less.

A uniform sample would miss the most informative rows: those with a rare category or an outlier.
Importance sampling draws such rows more often, and gives them lower weights to compensate.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import accumulate, count, islice
from math import hypot, sqrt
from random import Random

from dslr.learn.batches import make_batch_cost
from dslr.learn.cost import Cost, Point
from dslr.learn.optimizers.descent import OptimizerConfig
from dslr.learn.optimizers.lbfgs import lbfgs
from dslr.learn.softmax import center_weight_vectors
from dslr.learn.standardization import standardize_gradient, unstandardize_weights
from dslr.maths.cholesky import Cholesky
from dslr.maths.matrix import Matrix
from dslr.maths.sparse import SparseMatrix
from dslr.maths.vectors import Vector, multiply, scale, take

MIN_ROWS = 200  # with fewer, plain L-BFGS is fast enough, unless the columns are unscaled
SAMPLE_SIZE = 2000  # rows, or 5% of the rows if that is more
MAX_PASSES = 12  # the budget for computing the Hessians, in passes over the data
FIRST_RESTART_INTERVAL = 4  # steps; it doubles, because the Hessian changes fastest at first


def is_worth_preconditioning(J: Cost) -> bool:
    """Whether the Hessians for J take fewer multiplications than MAX_PASSES passes over X."""
    m = len(J.y)
    if not J.is_convex or (m < MIN_ROWS and not J.column_stds):
        return False
    n = J.X.column_count
    sample_size, rows_per_vector = _choose_sample_sizes(J)
    dense_count = J.X.dense.column_count if isinstance(J.X, SparseMatrix) else n
    multiplications = rows_per_vector * n * n / 2 + n**3 / 3 + 4 * sample_size
    return multiplications <= MAX_PASSES * 2 * m * (dense_count + 6)


def preconditioned_lbfgs(J: Cost, point: Point, config: OptimizerConfig) -> Iterator[Point]:
    """L-BFGS, restarted at intervals with a new block-diagonal estimate of the Hessian.

    There is one block per weight vector. Where that would not save time, this is plain `lbfgs`,
    preconditioned only by the standardization of unscaled columns.
    """
    if not is_worth_preconditioning(J):

        def standardize(gradient: Vector) -> Vector:
            return unstandardize_weights(J, standardize_gradient(J, gradient))

        yield from lbfgs(J, point, config, standardize if J.column_stds else None)
        return
    random = Random(config.seed)
    sample_size, rows_per_vector = _choose_sample_sizes(J)
    row_norms = compute_row_norms(J.X)
    rows, sample_weights = sample_by_importance(row_norms, sample_size, random)
    sample = make_batch_cost(J, rows)
    squared_norms = [row_norms[i] ** 2 for i in rows]

    @lru_cache(maxsize=1)  # at the start, every class has the same curvature
    def factorize_hessian(curvature: Vector) -> Cholesky:
        """One block, from rows drawn in proportion to their terms in its trace, curvature·Σx²."""
        weights = multiply(curvature, sample_weights)
        chosen, factors = sample_by_importance(
            multiply(weights, squared_norms), rows_per_vector, random
        )
        weights = multiply(take(weights, chosen), factors)
        H = sample.X.take_rows(chosen).compute_gram_matrix(scale(1 / len(J.y), weights))
        for j, row in enumerate(H):
            # A small penalty keeps H invertible. For unscaled columns, it must be relative.
            row[j] += max(J.penalty, 1e-10 * row[j] if J.column_stds else 0.1 / len(J.y))
        return Cholesky(H)

    for restart in count():
        Z = [take(z, rows) for z in point.logits]
        diagonal = sample.loss.compute_curvature_diagonal(Z, sample.y)
        hessians = list(map(factorize_hessian, map(tuple, diagonal)))
        start = point
        steps = lbfgs(J, start, config, partial(_solve_blocks, J, hessians))
        for point in islice(steps, FIRST_RESTART_INTERVAL * 2**restart):
            yield point
        if point is start:
            return


def _solve_blocks(J: Cost, hessians: list[Cholesky], gradient: Vector) -> Vector:
    """H⁻¹·gradient, one weight vector at a time."""
    steps = [H.solve(g) for H, g in zip(hessians, J.split_weight_vectors(gradient))]
    if len(steps) == 1:
        return steps[0]
    # Softmax depends only on the differences between the vectors, which separate steps overshoot.
    return [x * (1 - 1 / len(steps)) for step in center_weight_vectors(steps) for x in step]


def _choose_sample_sizes(J: Cost) -> tuple[int, int]:
    """The number of rows to sample, and how many of them each weight vector uses.

    The vectors divide the sample among them, but each needs several rows per column of X.
    """
    m = len(J.y)
    vector_count = len(J.start()) // J.X.column_count
    size = min(m, max(SAMPLE_SIZE, m // 20))
    return size, min(size, max(size // vector_count, 4 * J.X.column_count + 200))


def sample_by_importance(
    importance: Vector, size: int, random: Random
) -> tuple[list[int], list[float]]:
    """The indices of at most `size` rows, and their weights, by stratified importance sampling.

    The cumulative `importance` is divided into `size` equal strata, and one point is drawn from
    each. A row's weight is the number of rows that it represents.

    >>> sample_by_importance([0, 3, 0], 2, Random(0))
    ([1], [1.0])
    """
    m = len(importance)
    if size >= m or sum(importance) < 1e-200:
        return list(range(m)), [1.0] * m
    cumulative = list(accumulate(importance))
    stratum_width = cumulative[-1] / size
    points = ((i + random.random()) * stratum_width for i in range(size))
    draw_counts = Counter(bisect_left(cumulative, point, 0, m - 1) for point in points)
    rows = [i for i in draw_counts if importance[i]]
    return rows, [draw_counts[i] * stratum_width / importance[i] for i in rows]


def compute_row_norms(X: Matrix) -> list[float]:
    """Each row's Euclidean norm, √Σx², with the 0/1 columns scaled to a mean square of 1."""
    if not isinstance(X, SparseMatrix):
        return list(map(hypot, *X.columns))
    one_counts = [0] * X.column_count
    for code, row_count in Counter(X.codes).items():
        for j in X.patterns[code]:
            one_counts[j] += row_count
    norms = [sqrt(1 + sum(X.row_count / one_counts[j] for j in pattern)) for pattern in X.patterns]
    return list(map(hypot, take(norms, X.codes), *X.dense.columns))
