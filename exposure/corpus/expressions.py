"""The SQL of `corpus.where` and `corpus.group_by`, on the columns of documents. SQLite evaluates it in each task."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np

from exposure.errors import ExposureError

WHERE, GROUP_BY = "corpus.where", "corpus.group_by"
Columns = Mapping[str, Sequence[Any]]

_MISSING = "no such column: "
_EXPECTED = {WHERE: "a condition", GROUP_BY: "a column or an expression"}


@cache
def columns_of(key: str, expression: str) -> tuple[str, ...]:
    """The columns that an expression reads. SQLite names them one at a time, as it fails to find them."""
    found: dict[str, list[Any]] = {}
    while True:
        try:
            # In a condition SQLite refuses functions such as max(score), which would give one value for all rows.
            _select("1", expression, found)
            break
        except sqlite3.Error as error:
            if not str(error).startswith(_MISSING):
                raise ExposureError(f"{key} {expression!r} is not {_EXPECTED[key]} in SQL: {error}") from None
            if (name := str(error).removeprefix(_MISSING)) in found:
                outer, _, inner = name.partition(".")
                raise ExposureError(f"{key}: write a nested field as {outer} ->> '{inner}'") from None
            found[name] = []
    if not found:
        raise ExposureError(f"{key} {expression!r} names no column; put a name that needs quoting in `backticks`")
    return tuple(found)


def holds(condition: str, columns: Columns) -> np.ndarray:
    """Tells for each row whether it meets the condition. As in any SQL, a comparison with null is not met."""
    result = np.zeros(len(next(iter(columns.values()))), bool)
    result[_evaluated(WHERE, condition, "`row number`", condition, columns)] = True
    return result


def values_of(expression: str, columns: Columns) -> list[str]:
    """Gives each row's value as text. Null becomes the empty text."""
    return _evaluated(GROUP_BY, expression, f"coalesce(CAST(({expression}\n) AS TEXT), '')", "true", columns)


def _evaluated(key: str, expression: str, result: str, condition: str, columns: Columns) -> list[Any]:
    try:
        return _select(result, condition, {name: columns[name] for name in columns_of(key, expression)})
    except sqlite3.Error as error:
        raise ExposureError(f"{key} {expression!r} cannot be applied: {error}") from None


def _select(result: str, condition: str, columns: Columns) -> list[Any]:
    values = [list(map(_value, each)) for each in columns.values()]
    # With a declared type, score >= '4' compares numbers and date >= 2020 compares text.
    kinds = ["TEXT" if any(isinstance(value, str) for value in each) else "NUMERIC" for each in values]
    declared = [f"`{name.replace('`', '``')}` {kind}" for name, kind in zip(columns, kinds, strict=True)]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("PRAGMA case_sensitive_like = true")
        database.execute(f"CREATE TABLE documents ({', '.join(['`row number`', *declared])})")
        rows = ((number, *row) for number, row in enumerate(zip(*values, strict=True)))
        database.executemany(f"INSERT INTO documents VALUES (?{', ?' * len(values)})", rows)
        query = f"SELECT {result} FROM documents WHERE ({condition}\n) ORDER BY `row number`"
        return [value for (value,) in database.execute(query)]


def _value(value: Any) -> float | str | None:
    if isinstance(value, Decimal) or (isinstance(value, int) and abs(value) >= 1 << 63):
        return float(value)
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, dict | list):
        return json.dumps(value, default=str)
    return (value if isinstance(value, bytes) else str(value).encode(errors="replace")).decode(errors="replace")
