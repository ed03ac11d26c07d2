"""`corpus.where`: a condition in SQL on the columns of documents. SQLite evaluates it, inside each task."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np

from exposure.errors import ExposureError

_MISSING = "no such column: "


@cache
def columns_of(condition: str) -> tuple[str, ...]:
    """The columns that a condition reads. SQLite names them one at a time, as it fails to find them."""
    found: dict[str, list[Any]] = {}
    while True:
        try:
            _rows_that_hold(condition, found)
            break
        except sqlite3.Error as error:
            if not str(error).startswith(_MISSING):
                raise ExposureError(f"corpus.where {condition!r} is not a condition in SQL: {error}") from None
            if (name := str(error).removeprefix(_MISSING)) in found:
                outer, _, inner = name.partition(".")
                raise ExposureError(f"corpus.where: write a nested field as {outer} ->> '{inner}'") from None
            found[name] = []
    if not found:
        raise ExposureError(f"corpus.where {condition!r} names no column; put a name that needs quoting in `backticks`")
    return tuple(found)


def holds(condition: str, columns: Mapping[str, Sequence[Any]]) -> np.ndarray:
    """Tells for each row whether it meets the condition. As in any SQL, a comparison with null is not met."""
    result = np.zeros(len(next(iter(columns.values()))), bool)
    try:
        result[_rows_that_hold(condition, columns)] = True
    except sqlite3.Error as error:
        raise ExposureError(f"corpus.where {condition!r} cannot be applied: {error}") from None
    return result


def _rows_that_hold(condition: str, columns: Mapping[str, Sequence[Any]]) -> list[int]:
    values = [list(map(_value, each)) for each in columns.values()]
    # With a declared type, score >= '4' compares numbers and date >= 2020 compares text.
    kinds = ["TEXT" if any(isinstance(value, str) for value in each) else "NUMERIC" for each in values]
    declared = [f"`{name.replace('`', '``')}` {kind}" for name, kind in zip(columns, kinds, strict=True)]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("PRAGMA case_sensitive_like = true")
        database.execute(f"CREATE TABLE documents ({', '.join(['`row number`', *declared])})")
        rows = ((number, *row) for number, row in enumerate(zip(*values, strict=True)))
        database.executemany(f"INSERT INTO documents VALUES (?{', ?' * len(values)})", rows)
        return [row for (row,) in database.execute(f"SELECT `row number` FROM documents WHERE ({condition}\n)")]


def _value(value: Any) -> float | str | None:
    if isinstance(value, Decimal) or (isinstance(value, int) and abs(value) >= 1 << 63):
        return float(value)
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, dict | list):
        return json.dumps(value, default=str)
    return (value if isinstance(value, bytes) else str(value).encode(errors="replace")).decode(errors="replace")
