from dslr.maths.matrix import Matrix
from tests.support import Case


class MatrixTest(Case):
    def test_compute_gram_matrix_weights_rows(self):
        # With weights 1 and 10: 1·1 + 10·2·2, 1·3 + 10·2·4 and 3·3 + 10·4·4.
        self.assertEqual(
            Matrix([[1, 2], [3, 4]]).compute_gram_matrix([1, 10]), [[41, 83], [83, 169]]
        )
