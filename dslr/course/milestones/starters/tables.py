"""From a CSV file to rows of numbers."""

from __future__ import annotations

import csv
from pathlib import Path

Records = list[dict[str, str]]


def read_table(name: str) -> Records:
    """A dictionary for each row of the CSV file `name`, in this file's directory."""
    with open(Path(__file__).parent / name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def parse_numbers(table: Records, column: str) -> list[float | None]:
    """The numbers in `column`. An empty cell is a missing value, None."""
    return [float(row[column]) if row[column] else None for row in table]
