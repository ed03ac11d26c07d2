"""Reads the files that choose among a study's items: which to export, and how many copies each is to have."""

import re
from collections.abc import Set

from exposure.errors import ExposureError
from exposure.items.cells import FormattedNumber
from exposure.items.files import read_file_rows
from exposure.items.ids import known_id
from exposure.items.rows import Row
from exposure.settings import MOST_COPIES

# 3.0 comes from a column of floats. 1.000 may be one or a thousand.
_WHOLE_NUMBER = re.compile(r"(\d{1,12})(?:[.,]00?)?")


def read_item_ids(key: str, path: str) -> list[Row]:
    rows = list(read_file_rows(key, path, frozenset(("item_id",))))
    if not rows:
        raise ExposureError(f"{key} {path} names no items")
    for row in rows:
        _require_column(row, "item_id")
        row.required("item_id")
    return rows


def read_copies(path: str, default: int | None) -> list[tuple[Row, int]]:
    """`default` serves the rows that give no number, as those of the report's add_data.csv do."""
    return [(row, _copies(row, default)) for row in read_item_ids("rewrite.items", path)]


def copies_by_item(rows: list[tuple[Row, int]], known: Set[str]) -> dict[str, int]:
    """An item may have several rows if they agree, since add_data.csv has one for each model."""
    copies: dict[str, int] = {}
    for row, number in rows:
        if (earlier := copies.setdefault(item_id := known_id(row, known), number)) != number:
            raise row.error(f"{item_id} has copies {number} here and {earlier} further up; keep one of the rows")
    return copies


def _copies(row: Row, default: int | None) -> int:
    if default is None:
        _require_column(row, "copies", "; add it, or give one number for all rows with rewrite.copies=N")
    elif "copies" not in row.values or row.optional("copies") is None:
        return default
    cell = row.values["copies"]
    text = str(cell.number) if isinstance(cell, FormattedNumber) else row.required("copies")
    if not (number := _WHOLE_NUMBER.fullmatch(text)) or int(number[1]) > MOST_COPIES:
        raise row.error(f"copies is {text!r}; write a whole number from 0 to {MOST_COPIES}, in plain digits")
    return int(number[1])


def _require_column(row: Row, column: str, advice: str = "") -> None:
    if column not in row.values:
        raise row.error(f"the column {column} is missing, among {', '.join(list(row.values)[:20])}{advice}")
