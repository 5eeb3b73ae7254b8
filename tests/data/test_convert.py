"""Converting Python objects that resemble another type."""

from dslr import DslrError
from dslr.data.convert import to_table, to_target_column
from tests.support import (
    Case,
)


class Convert(Case):
    def test_to_table_accepts_a_frame_with_a_column_called_as_dict(self):
        class Frame:
            columns = ("as_dict",)
            shape = (2, 1)
            as_dict = (1, 2)  # pandas exposes each column as an attribute

            def __getitem__(self, name):
                return getattr(self, name)

        self.assertEqual(to_table(Frame())["as_dict"].numbers, [1, 2])

    def test_to_target_column_rejects_a_zero_dimensional_array(self):
        class ScalarArray(list):
            ndim = 0

            def __len__(self):
                raise TypeError("len() of unsized object")

        with self.assertRaisesRegex(DslrError, "y: each column must be a list"):
            to_target_column(ScalarArray(), 3)
