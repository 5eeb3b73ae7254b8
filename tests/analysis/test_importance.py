from random import Random

import dslr
from dslr.analysis.importance import compute_permutation_importance
from tests.support import Case


class PermutationImportance(Case):
    def test_compute_permutation_importance_ranks_a_rare_category_low(self):
        random = Random(0)
        x = [random.gauss(0, 1) for _ in range(1500)]
        rare = ["G" if i < 15 else "A" for i in range(1500)]
        y = [x_i + 10 * (grade == "G") for x_i, grade in zip(x, rare)]
        result = dslr.train(
            dslr.Table.from_columns({"grade": rare, "x": x, "y": y}), "y", model="linear"
        )
        # Two N(0, 1) values differ by 2 / √π on average, and 2% of the rows swap a G: 0.02 · 10.
        self.assertClose(
            list(compute_permutation_importance(result.model, result.dataset).items()),
            [("x", 1.128), ("grade", 0.2)],
            0.08,
        )
