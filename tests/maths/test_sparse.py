from random import Random

from dslr.maths.matrix import Matrix
from dslr.maths.sparse import OneHot, SparseMatrix, stack_columns
from tests.support import Case


class SparseMatrixTest(Case):
    def test_stack_columns_matches_dense_matrix(self):
        random = Random(2)
        for binary_count in (0, 40):
            with self.subTest(binary_count=binary_count):
                one_hot = OneHot([random.randrange(6) for _ in range(50)], 5)
                binary = [
                    [random.choice([-0.5, 2.0]) for _ in range(50)] for _ in range(binary_count)
                ]
                continuous = [random.random() for _ in range(50)]
                sparse = stack_columns([[1.0] * 50, one_hot, continuous, *binary])
                dense = Matrix([[1.0] * 50, *one_hot.to_columns(), continuous, *binary])
                self.assertIsInstance(sparse, SparseMatrix)
                for a, b in (
                    (sparse, dense),
                    *((sparse.take_rows(r), dense.take_rows(r)) for r in ([7], [9, 3, 4])),
                ):
                    w, r = (
                        [random.gauss(0, 1) for _ in range(n)]
                        for n in (b.column_count, b.row_count)
                    )
                    self.assertClose(a.multiply_vector(w), b.multiply_vector(w))
                    self.assertClose(a.multiply_transposed(r), b.multiply_transposed(r))
                    self.assertClose(a.compute_gram_matrix(r), b.compute_gram_matrix(r))
                    self.assertClose(a.rows, b.rows)
