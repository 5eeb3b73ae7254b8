"""A column of Python values, as from a list or a DataFrame. Its numbers never become text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cached_property
from math import nan
from typing import Any

from dslr import limits
from dslr.data.column import CELL_SEPARATOR, Column, Source
from dslr.data.labels import normalize_label
from dslr.data.numbers import ParsedColumn
from dslr.errors import DslrError
from dslr.maths.vectors import take

# By name, so that pandas need not be imported.
MISSING_TYPE_NAMES = {"NoneType", "NAType", "NaTType"}


class ValueColumn(Column):
    def __init__(
        self,
        name: str,
        values: Sequence[Any],
        source: Source,
        categories: Sequence[str] | None = None,
    ) -> None:
        super().__init__(name, (), source)
        del self.chunks  # they are formatted lazily, only if text is needed
        self.values = values
        self.categories = categories  # None, unless the column's type is categorical
        types = set(map(type, values))
        self._missing_types = {each for each in types if each.__name__ in MISSING_TYPE_NAMES}
        self._has_only_numbers = all(map(_is_numeric_type, types - self._missing_types))

    def take_rows(self, rows: Sequence[int], source: Source) -> Column:
        return ValueColumn(self.name, take(self.values, rows), source, self.categories)

    def copy_with_source(self, source: Source) -> Column:
        return ValueColumn(self.name, self.values, source, self.categories)

    @cached_property
    def chunks(self) -> Sequence[str]:  # type: ignore[override]
        for line, x in zip(self.source.line_numbers, self.values):
            if not isinstance(x, Hashable):
                raise DslrError(
                    f"{self.location}, line {line}: the cell holds a whole {type(x).__name__}, and "
                    "not one number or label. Give each value a column, or remove this column"
                )
        cells = ["" if type(x) in self._missing_types or is_nan(x) else str(x) for x in self.values]
        text = CELL_SEPARATOR.join(cells)
        if text.count(CELL_SEPARATOR) >= len(self):
            raise DslrError(f"{self.location}: a cell holds a NUL character. Remove it")
        return [text]

    @cached_property
    def parsed(self) -> ParsedColumn:
        if self._has_only_numbers and not self.source.missing:
            with suppress(OverflowError):  # a huge value is parsed as text, and gets a warning
                xs = [nan if type(x) in self._missing_types else float(x) for x in self.values]
                if not any(abs(x) > limits.MAX_MAGNITUDE for x in xs):
                    return ParsedColumn(xs, {}, {}, "")
        return super().parsed

    @cached_property
    def may_be_numeric(self) -> bool:
        return self.categories is None and (self._has_only_numbers or super().may_be_numeric)

    def _has_zero_padded_codes(self) -> bool:
        return not self._has_only_numbers and super()._has_zero_padded_codes()

    def get_original_values(self) -> dict[str, Any]:
        """Map each label to its most frequent value, which sorts last and overwrites the rest."""
        counts = Counter(zip(self.labels, self.values))
        return {label: to_builtin(value) for label, value in sorted(counts, key=counts.__getitem__)}


def to_list(series: Any) -> list[Any]:
    return list(to_builtin(series))


def to_builtin(value: Any) -> Any:
    """Convert a series, an array or a numpy scalar to built-in types. Keep any other `value`."""
    if hasattr(value, "to_list"):
        return value.to_list()
    if not hasattr(value, "tolist"):
        return value
    if str(getattr(value, "dtype", "")) == "datetime64[ns]":
        value = value.astype("datetime64[us]")  # or numpy would give a count of nanoseconds
    return value.tolist()


def get_categories(series: Any) -> list[str] | None:
    """Return the labels that the dtype of `series` lists, in order. None if not categorical."""
    dtype = str(getattr(series, "dtype", ""))
    if dtype == "category" or dtype.startswith("Enum"):  # from pandas, and from polars
        return [normalize_label(str(label)) for label in to_list(series.dtype.categories)]
    return [] if dtype.startswith("Categorical") else None  # in polars, that type has no order


def is_nan(value: Any) -> Any:
    """Whether `value`, of any type, is NaN. For a value known to be a float, use `math.isnan`."""
    return value != value  # only NaN differs from itself


def _is_numeric_type(value_type: type) -> bool:
    """Booleans are labels, as are numpy's strings and dates, although they have `__float__`."""
    is_label = value_type.__name__.startswith(("bool", "str", "bytes", "date", "time", "complex"))
    is_scalar = issubclass(value_type, Hashable)  # a whole array has __float__ too
    return hasattr(value_type, "__float__") and is_scalar and not is_label
