from random import Random
from unittest import mock

import dslr
from dslr.learn.optimizers.preconditioner import compute_row_norms, sample_by_importance
from dslr.maths.sparse import OneHot, stack_columns
from tests.support import Case


def generate_data(seed, class_count, m=1300):
    """Invented data with two nearly collinear columns and a rare category."""
    random = Random(seed)
    a = [random.gauss(0, 1) for _ in range(m)]
    return {
        "a": a,
        "b": [x + random.gauss(0, 0.1) for x in a],
        "c": random.choices("uvw", [100, 100, 1], k=m),
        "y": [f"class {int(x + random.gauss(9, 0.5)) % class_count}" for x in a],
    }


class PreconditionedLbfgsTest(Case):
    def test_preconditioned_lbfgs_matches_newton(self):
        cases = (2, {}), (3, {}), (3, {"multiclass": "ovr"}), (3, {"balance": True}), (2, {"l2": 0})
        for seed, (class_count, options) in enumerate(cases):
            with self.subTest(seed=seed):
                data = generate_data(seed, class_count)
                preconditioned = dslr.train(data, "y", holdout=0, **options)
                exact = dslr.train(
                    data, "y", optimizer="newton", holdout=0, tolerance=1e-9, **options
                )
                self.assertEqual(preconditioned.status, "converged")
                self.assertClose(preconditioned.cost / exact.cost, 1, 5e-4)

    def test_preconditioned_lbfgs_takes_fewer_epochs(self):
        data = generate_data(0, 3, m=2500)
        preconditioned = dslr.train(data, "y", holdout=0)
        with mock.patch("dslr.learn.optimizers.preconditioner.MIN_ROWS", 10**6):
            plain = dslr.train(data, "y", holdout=0)
        self.assertLess(preconditioned.epochs, plain.epochs)

    def test_train_outputs_match_saved_weights(self):
        data = generate_data(4, 3, m=60)
        for options in (
            {},
            {"multiclass": "ovr"},
            {"model": "linear"},
            {"optimizer": "batch", "validation": 0.3},
        ):
            with self.subTest(options=options):
                result = dslr.train(data, "b" if "model" in options else "y", **options)
                model, dataset = result.model, result.dataset
                expected = model.compute_outputs(
                    model.encoder.design(dataset.table, result.training.rows)
                )
                self.assertClose(result.training.outputs, expected)


class ImportanceSamplingTest(Case):
    def test_sample_by_importance_preserves_total(self):
        for seed in range(20):
            with self.subTest(seed=seed):
                random = Random(seed)
                importance = [random.choice([0, 1, 1, 50]) * random.random() for _ in range(200)]
                rows, weights = sample_by_importance(importance, 30, random)
                self.assertClose(
                    sum(importance[i] * n for i, n in zip(rows, weights)), sum(importance)
                )
                # A row as wide as two strata contains one of them, so it is always drawn.
                expected_rows = {
                    i for i, size in enumerate(importance) if size >= 2 * sum(importance) / 30
                }
                self.assertLessEqual(expected_rows, set(rows))

    def test_compute_row_norms_is_larger_for_rare_category(self):
        # Labels with 3/4 and 1/4 of the rows add 4/3 and 4 to the intercept's 1 and to x².
        X = stack_columns([[1.0] * 4, [0.0, 0.0, 2.0, 2.0], OneHot([1, 1, 1, 2], 4)])
        self.assertClose([x * x for x in compute_row_norms(X)], [7 / 3, 7 / 3, 19 / 3, 9])

    def test_sample_by_importance_includes_rare_rows(self):
        m, rare = 20_000, range(0, 20_000, 4000)
        labels = OneHot([4 if i in rare else 1 + i % 3 for i in range(m)], 4)
        X = stack_columns([[1.0] * m, [i / m for i in range(m)], labels])
        rows, weights = sample_by_importance(compute_row_norms(X), 2000, Random(0))
        self.assertLessEqual(set(rare), set(rows))
        self.assertClose(sum(weights), m, 0.02)
