"""Building a Table, and finding its columns."""

from decimal import Decimal

import dslr
from dslr import DslrError
from dslr.data.table import Table
from tests.support import (
    Case,
)


class TableColumns(Case):
    def test_getitem_ignores_case(self):
        table = self.table("Person Age,x,X\n1,2,3\n")
        self.assertEqual([table[name].name for name in ("person_age", "X")], ["Person Age", "X"])
        self.assertRaisesRegex(DslrError, "no column 'y'", table.__getitem__, "y")

    def test_from_columns_reads_decimal_nan_as_missing(self):
        table = Table.from_columns({"x": [Decimal("1.5"), Decimal("NaN"), Decimal("2.5")]})
        statistics = dslr.describe(table).columns["x"]
        self.assertEqual((statistics["count"], statistics["mean"]), (2, 2.0))
