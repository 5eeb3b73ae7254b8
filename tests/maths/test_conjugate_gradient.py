from dslr.maths.conjugate_gradient import iterate_conjugate_gradient
from dslr.maths.matrix import Matrix
from tests.support import Case


class ConjugateGradientTest(Case):
    def test_iterate_conjugate_gradient_finds_minimum_norm_solution(self):
        # Any x with x₁ + 2x₂ = 5 is a solution, and the minimum-norm one is a multiple of (1, 2).
        *_, x = iterate_conjugate_gradient(Matrix([[1, 2], [2, 4]]).multiply_vector, [5, 10])
        self.assertClose(x, [1, 2])

    def test_iterate_conjugate_gradient_stops_at_residual_tolerance(self):
        # The first step is (b·b / b·A·b)·b = (½, ½), and leaves the residual (½, -½) of norm 0.71.
        multiply_by_A = Matrix([[1, 0], [0, 3]]).multiply_vector
        for tolerance, expected in ((0.8, [0.5, 0.5]), (0.7, [1, 1 / 3])):
            with self.subTest(tolerance=tolerance):
                *_, x = iterate_conjugate_gradient(multiply_by_A, [1, 1], tolerance)
                self.assertClose(x, expected)
