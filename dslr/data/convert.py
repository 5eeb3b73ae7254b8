"""Convert lists, dictionaries, arrays and DataFrames to a Table, by duck typing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Union

from dslr.data.column import Column
from dslr.data.reader import read_csv
from dslr.data.table import Table, require_unique_names
from dslr.data.values import to_builtin
from dslr.errors import DslrError

# A path, a Table, or an iterable: a DataFrame, an array, a dictionary of columns, a list of rows.
TableLike = Union[str, "PathLike[str]", Table, Iterable[Any]]


def to_table(data: TableLike, names: Sequence[str] = (), every_row: bool = False) -> Table:
    """Convert `data` to a Table. Unnamed columns take `names` in order, or else x1, x2, ...

    >>> to_table([{"a": 1}, {"a": 2, "b": "x"}]).names
    ['a', 'b']
    """
    if isinstance(data, Table):
        return data
    if isinstance(data, (str, PathLike)):
        return read_csv(data, every_row=every_row)
    if isinstance(data, Mapping) and not hasattr(data, "toarray"):  # a DOK matrix is a dict
        return Table.from_columns(data)
    container: Any = data
    if hasattr(container, "columns") and hasattr(container, "shape"):
        require_unique_names(list(container.columns), "the data")
        return Table.from_columns({name: container[name] for name in container.columns})
    if hasattr(container, "as_dict"):  # predictions; a DataFrame's columns are attributes too
        return Table.from_columns(container.as_dict(), "the predictions")
    if hasattr(container, "toarray"):  # a sparse matrix
        container = container.toarray()
    container = to_builtin(container)
    return _convert_rows(list(container) if isinstance(container, Iterable) else [], names)


def _convert_rows(rows: Sequence[Any], names: Sequence[str]) -> Table:
    if rows and all(isinstance(row, Mapping) for row in rows):
        keys = dict.fromkeys(key for row in rows for key in row)
        return Table.from_columns({key: [row.get(key) for row in rows] for key in keys})
    types = set(map(type, rows))
    if not rows or any(issubclass(k, (str, Mapping)) or not hasattr(k, "__len__") for k in types):
        raise DslrError(
            "Reshape your data: it must be a list of rows, such as [[1.5, 2], [3, 4]], or else a "
            "path, a DataFrame or a dictionary of columns"
        )
    names = names or [f"x{j + 1}" for j in range(len(rows[0]))]
    if wrong_lengths := set(map(len, rows)) - {len(names)}:
        raise DslrError(
            f"X has {min(wrong_lengths)} features, but dslr is expecting {len(names)} features "
            f"as input: {', '.join(names[:20])}"
        )
    return Table.from_columns(dict(zip(names, zip(*rows))))


def append_target(table: Table, y: Iterable[Any]) -> Table:
    """Return `table` with `y` as its last column, under a name that no other column has."""
    name = "y"
    while table.find(name) is not None:
        name += "_"
    return Table([*table.columns, to_target_column(y, len(table), name)], table.source)


def to_target_column(y: Any, row_count: int, name: str = "y") -> Column:
    """Convert `y`, a sequence or a one-column DataFrame or array, to a Column."""
    if len(getattr(y, "shape", ())) == 2:
        if y.shape[1] != 1:
            raise DslrError(f"y has {y.shape[1]} columns. Give just the one to predict")
        y = y[y.columns[0]] if hasattr(y, "columns") else y[:, 0]
    column = Table.from_columns({name: y}, "y")[name]
    if len(column) != row_count:
        raise DslrError(f"X has {row_count} rows, but y has {len(column)} values")
    return column
