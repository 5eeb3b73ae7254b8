from unittest import mock

import dslr
from dslr import Table
from dslr.model_selection.splits import make_stratified_folds, split_stratified
from dslr.preprocessing import fit_encoder as encoding
from tests.support import Case


class Splits(Case):
    strata = [range(90), range(90, 100), [100]]

    def test_split_stratified_keeps_class_shares(self):
        train, test = split_stratified(self.strata, 0.2, seed=0)
        self.assertEqual(sorted(train + test), list(range(101)))
        self.assertEqual([sum(i >= 90 for i in part) for part in (train, test)], [9, 2])
        self.assertEqual(len(test), 20)

    def test_make_stratified_folds_tests_every_row_once(self):
        parts = make_stratified_folds(self.strata, 5, seed=0)
        self.assertEqual(sorted(i for _, test in parts for i in test), list(range(101)))
        for train, test in parts:
            self.assertEqual(sorted(train + test), list(range(101)))
            self.assertEqual(sum(90 <= i < 100 for i in test), 2)

    def test_scaling_never_sees_the_rows_that_are_scored(self):
        table = Table.from_columns({"x": range(50), "y": "ab" * 25})
        for work, sizes in ((dslr.train, [40] * 5 + [50]), (dslr.compare, [40] * 5)):
            with mock.patch.object(encoding, "fit_scaling", wraps=encoding.fit_scaling) as fit:
                work(table, "y")
            self.assertEqual([len(call.args[0]) for call in fit.call_args_list], sizes)
