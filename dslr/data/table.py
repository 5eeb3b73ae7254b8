"""A Table is a list of named columns of equal length."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Sized
from functools import cached_property
from typing import Any

from dslr.data.column import Column, Source
from dslr.data.labels import index_by_match_key, make_match_key, normalize_label
from dslr.data.values import ValueColumn, get_categories, to_list
from dslr.errors import DslrError, format_names, quote_text
from dslr.maths.vectors import take


class Table:
    def __init__(self, columns: Sequence[Column], source: Source) -> None:
        self.columns = columns
        self.source = source
        self.name = source.name
        self._all_line_numbers = source.all_line_numbers or source.line_numbers
        self._by_name = {column.name: column for column in columns}

    @classmethod
    def from_columns(cls, columns: Mapping[str, Iterable[Any]], name: str = "the data") -> Table:
        """Build a table from `columns` of Python values, with None or NaN for a missing value.

        >>> Table.from_columns({"x": [1, None, 3]})["x"].kind
        'numeric'
        """
        # A 0-dimensional numpy array claims to be iterable, but is a scalar.
        if not all(isinstance(c, Iterable) and getattr(c, "ndim", 1) for c in columns.values()):
            raise DslrError(f"{name}: each column must be a list of values, as in {{'x': [1, 2]}}")
        sized = [
            series if isinstance(series, Sized) else to_list(series) for series in columns.values()
        ]
        names = [normalize_label(str(key)) for key in columns]
        lengths = set(map(len, sized))
        if len(lengths) != 1 or 0 in lengths:
            raise DslrError(f"{name}: needs at least one row, and columns of equal length")
        require_unique_names(names, name)
        source = Source(name, range(1, lengths.pop() + 1), decimal=".")
        value_columns = [
            ValueColumn(key, to_list(series), source, get_categories(series))
            for key, series in zip(names, sized)
        ]
        return cls(value_columns, source)

    def take_rows(self, rows: Sequence[int]) -> Table:
        """Return a table with only the rows at the indices `rows`."""
        source = self.source._replace(
            line_numbers=take(self.source.line_numbers, rows),
            all_line_numbers=self._all_line_numbers,
        )
        return Table([column.take_rows(rows, source) for column in self.columns], source)

    def apply_parse_options(self, decimal: str | None, missing: Sequence[str] = ()) -> Table:
        """Return the table with the `missing` codes added, and `decimal` unless it has a mark."""
        codes = tuple(dict.fromkeys([*self.source.missing, *map(self._resolve_code, missing)]))
        source = self.source._replace(decimal=self.source.decimal or decimal, missing=codes)
        if source == self.source:
            return self
        return Table([column.copy_with_source(source) for column in self.columns], source)

    def _resolve_code(self, code: str) -> str:
        """Spell the COLUMN of COLUMN=VALUE as this table does. Other codes are unchanged."""
        name, _, value = code.rpartition("=")
        column = self.find(name)
        return code if column is None else f"{column.name}={value}"

    def get_original_indices(self) -> Sequence[int]:
        """Return each row's index among all the file's rows, including the dropped ones."""
        index_by_line = {line: i for i, line in enumerate(self._all_line_numbers)}
        return [index_by_line[line] for line in self.source.line_numbers]

    def describe_rows(self, rows: Sequence[int]) -> list[str]:
        """Describe each of `rows` by its name, its identifier and its line number."""
        ids = [column for column in self.columns if column.is_identifier][-1:]
        names = [column for column in self.columns if column.kind == "text"][:2]
        descriptions = []
        for i in rows:
            name = " ".join(normalize_label(column.cells[i]) for column in names).strip()
            parts = [name[:40]] if name else []
            parts += [f"{column.name} {normalize_label(column.cells[i])[:40]}" for column in ids]
            descriptions.append(", ".join([*parts, f"line {self.source.line_numbers[i]}"]))
        return descriptions

    def __len__(self) -> int:
        return len(self.source.line_numbers)

    def __repr__(self) -> str:
        return f"<Table {self.name}: {len(self):,} rows, {len(self.columns):,} columns>"

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def find(self, name: str) -> Column | None:
        """Return the column called `name`, or else the only one with its match key, or None."""
        name = str(name)  # a DataFrame's columns may be numbered
        if name in self._by_name:
            return self._by_name[name]
        name = normalize_label(name)
        return self._by_name.get(self._name_by_key.get(make_match_key(name), name))

    def __getitem__(self, name: str) -> Column:
        column = self.find(name)
        if column is None:
            raise DslrError(
                f"{self.name} has no column {quote_text(str(name))}. "
                f"Its columns are {format_names(self.names)}"
            )
        return column

    @cached_property
    def _name_by_key(self) -> dict[object, str]:
        return index_by_match_key(self._by_name)


def require_unique_names(names: Sequence[object], table_name: str) -> None:
    if duplicates := [str(name) for name, n in Counter(names).items() if n > 1]:
        raise DslrError(
            f"{table_name} has two columns called {quote_text(duplicates[0])}. Rename one"
        )
