from dslr.maths.cholesky import Cholesky
from tests.support import Case


class CholeskyTest(Case):
    def test_solve_returns_exact_solution(self):
        # 4·1 + 2·2 + 0·3 = 8, 2·1 + 5·2 + 1·3 = 15 and 0·1 + 1·2 + 3·3 = 11.
        self.assertClose(Cholesky([[4, 2, 0], [2, 5, 1], [0, 1, 3]]).solve([8, 15, 11]), [1, 2, 3])

    def test_solve_sets_dependent_unknown_to_zero(self):
        factor = Cholesky([[1, 2, 0], [2, 4, 0], [0, 0, 1]])
        self.assertEqual(factor.dependent_columns, [1])
        self.assertClose(factor.solve([3, 6, 5]), [3, 0, 5])

    def test_compute_inverse_columns_inverts_factor_of_lower_triangle(self):
        # L = [[2, 0], [1, 1]], so L⁻¹ = [[1/2, 0], [-1/2, 1]].
        self.assertEqual(Cholesky([[4], [2, 2]]).compute_inverse_columns(), [[0.5, -0.5], [0, 1]])

    def test_compute_inverse_products_returns_lower_triangle(self):
        # A⁻¹ = [[1/2, -1/2], [-1/2, 1]] maps the rows [2, 0] and [1, 3] to [1, -1] and [-1, 5/2].
        products = Cholesky([[4, 2], [2, 2]]).compute_inverse_products([[2, 0], [1, 3]])
        self.assertEqual(products, [[2], [1 - 3, -1 + 7.5]])
