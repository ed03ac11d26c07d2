"""Evaluates `corpus.where` and `corpus.group_by` on the columns of documents, with DuckDB in each task.

JSON gives a type to each value and none to a column, and two parquet files may disagree about one. So the rows whose
values have the same types are evaluated together, and a row's result depends on no other row, batch or file.
"""

import json
import math
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cache
from itertools import product
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from exposure.corpus import sql
from exposure.errors import ExposureError

WHERE, GROUP_BY = "corpus.where", "corpus.group_by"
Columns = Mapping[str, Sequence[Any]]
Typed = tuple[str, Any]
"""A key of `_READINGS`, and a value in the form in which DuckDB is given it."""

_EXPECTED = {WHERE: "a condition", GROUP_BY: "a column or an expression"}
_TEXT_AS_NUMBER = "nullif(nullif(trim({}::VARCHAR), '')::DOUBLE, 'nan')"
# The ways to read each type of value, of which the first that suits the expression is taken. A date is a date in
# year(day) and text in substr(day, 1, 4). A value that cannot be read in that way is an error.
_READINGS = {
    "null": ("NULL", "NULL::TIMESTAMP"),
    "flag": ("{}::BOOLEAN", "{}::INTEGER"),
    "whole": ("{}::BIGINT", "{}::VARCHAR"),
    "long": ("{}::BIGINT", "{}::VARCHAR"),
    "long decimal": ("{}::DECIMAL(38, 18)", "{}::VARCHAR"),
    "huge": ("{}::HUGEINT", "{}::VARCHAR"),
    "real": ("{}::DOUBLE", "{}::VARCHAR"),
    "short real": ("{}::FLOAT", "{}::VARCHAR"),
    "text": ("{}::VARCHAR", _TEXT_AS_NUMBER, "nullif({}::VARCHAR, '')::TIMESTAMPTZ"),
    "long text": ("{}::VARCHAR", "{}::HUGEINT"),
    "long decimal text": ("{}::VARCHAR", "{}::DECIMAL(38, 18)"),
    "long number in text": ("{}::HUGEINT",),
    "number in text": (_TEXT_AS_NUMBER,),
    "date": ("{}::DATE", "{}::VARCHAR"),
    "time": ("{}::TIMESTAMPTZ", "{}::VARCHAR"),
    "list": ("{}::JSON::VARCHAR[]", "{}::JSON::DOUBLE[]", "{}::VARCHAR"),
    "numbers": ("{}::JSON::DOUBLE[]", "{}::VARCHAR"),
}
# From here on a DOUBLE cannot tell one whole number from the next.
_LONG = 1 << 53
# DuckDB would round the '3.5' in score > '3.5' to suit a whole number.
_BESIDE_A_DECIMAL = {
    "whole": "real",
    "long": "long decimal",
    "huge": "long decimal",
    "long number in text": "long decimal",
    "long text": "long decimal text",
}

SITE, CORPUS = "site", "corpus"
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


class UnfitRow(Exception):
    """Its arguments are the row's place among those that were given, and the cause."""


class Grouping(NamedTuple):
    """How one file gives the values for one entry of `corpus.group_by`. By default, none of its documents has one."""

    expression: str | None = None
    is_site: bool = False
    constant: str = ""
    missing: str | None = None
    """A column that the entry needs and that the file lacks."""

    @property
    def columns(self) -> tuple[str, ...]:
        return columns_of(GROUP_BY, self.expression) if self.expression else ()


def columns_wanted(entry: str) -> tuple[str, ...]:
    return columns_of(GROUP_BY, _as_sql(entry))


def grouping_of(entry: str, path: str, columns: Collection[str], has_urls: bool) -> Grouping:
    """A column of the file comes first, then a folder such as dump=2024-10, and then the site in the URL."""
    if not (missing := [name for name in columns_wanted(entry) if name not in columns]):
        return Grouping(_as_sql(entry))
    folders = dict(unquote(part).split("=", 1) for part in posixpath.dirname(path).split("/") if "=" in part)
    if entry in folders:
        return Grouping(constant="" if folders[entry] == _NULL_PARTITION else folders[entry])
    if entry == SITE:
        return Grouping(is_site=True) if has_urls else Grouping(missing="url")
    return Grouping(missing=missing[0])


def _as_sql(entry: str) -> str:
    """A plain name is always a column, even if SQL has a keyword such as `group`, or would subtract in `top-level`."""
    return f"`{entry}`" if re.fullmatch(r"[\w-]+", entry) else entry


def columns_of(key: str, expression: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.column for each in _parsed(key, expression).operands))


def values_in(column: pa.Array) -> list[Any]:
    """A float of 32 bits stays one, or a score of 0.9 would be less than 0.9."""
    if pa.types.is_float32(column.type):
        return list(column.to_numpy(zero_copy_only=False))
    return column.to_pylist(maps_as_pydicts="lossy")


def holds(condition: str, columns: Columns) -> np.ndarray:
    """Tells for each row whether it meets the condition. As in any SQL, a comparison with null is not met."""
    rows = range(len(next(iter(columns.values()))))
    return np.array(_evaluated(WHERE, condition, columns, rows), bool)


def values_of(expression: str, columns: Columns, rows: Sequence[int]) -> list[str]:
    """Gives the value of each of these rows as text. Null becomes the empty text."""
    if (parsed := _parsed(GROUP_BY, expression)).is_bare:
        (operand,) = parsed.operands
        return [_label(_typed(_field(columns[operand.column][row], operand.path))[1]) for row in rows]
    return _evaluated(GROUP_BY, expression, columns, rows)


@cache
def _parsed(key: str, expression: str) -> sql.Parsed:
    try:
        parsed = sql.parse(expression)
        _source(parsed, ("null",) * len(parsed.operands))
    except sql.SqlError as error:
        raise ExposureError(f"{key} {expression!r} is not {_EXPECTED[key]} in SQL: {error}") from None
    if not parsed.operands:
        raise ExposureError(f'{key} {expression!r} names no column; put a name that needs quoting in "double quotes"')
    return parsed


def _evaluated(key: str, expression: str, columns: Columns, rows: Sequence[int]) -> list[Any]:
    parsed, results = _parsed(key, expression), dict[int, Any]()
    alike: dict[tuple[str, ...], dict[int, list[Any]]] = defaultdict(dict)
    row = 0
    try:
        for row in rows:
            typed = [_compared(each, _typed(_field(columns[each.column][row], each.path))) for each in parsed.operands]
            alike[tuple(kind for kind, _ in typed)][row] = [value for _, value in typed]
        for kinds, values in alike.items():
            try:
                results.update(zip(values, _results(key, parsed, kinds, list(values.values())), strict=True))
            except sql.SqlError:
                # DuckDB does not tell which row it failed on.
                for row, own in values.items():
                    (results[row],) = _results(key, parsed, kinds, [own])
    except sql.SqlError as error:
        found = (f"{each.name} is {_shown(_field(columns[each.column][row], each.path))}" for each in parsed.operands)
        cause = f"{key} {expression!r} does not fit it, since {' and '.join(found)}: {error}"
        raise UnfitRow(row, f"{cause}. TRY_CAST(column AS DOUBLE) or column::TEXT reads any value") from None
    return [results[row] for row in rows]


def _results(key: str, parsed: sql.Parsed, kinds: tuple[str, ...], rows: Sequence[list[Any]]) -> list[Any]:
    source, lists = _source(parsed, kinds), list(map(list, zip(*rows, strict=True)))
    if key == WHERE:
        return [bool(each) for (each,) in sql.rows_of(f"SELECT {parsed.sql}::BOOLEAN FROM {source}", lists)]
    found = sql.rows_of(f"SELECT {parsed.sql}::VARCHAR, typeof({parsed.sql}) FROM {source}", lists)
    is_rounded = "round(" in parsed.sql.lower().replace(" ", "")
    return [_label(_result(text, kind), is_rounded) for text, kind in found]


@cache
def _source(parsed: sql.Parsed, kinds: tuple[str, ...]) -> str:
    """The table of the operands, with one list of values for each as its parameters."""
    names = [sql.quoted(each.name) for each in parsed.operands]
    lists = ", ".join(f"unnest(?::VARCHAR[]) AS c{number}" for number in range(len(names))) or "1"

    def cost(choice: tuple[str, ...]) -> tuple[int, int]:
        """Of a number and a text that are compared, the text gives way."""
        changed = [kind for kind, reading in zip(kinds, choice, strict=True) if reading != _READINGS[kind][0]]
        return sum(not kind.endswith("text") for kind in changed), len(changed)

    errors = []
    for choice in sorted(product(*(_READINGS[kind] for kind in kinds)), key=cost):
        columns = (
            f"{each.format(f'c{n}')} AS {name}" for n, (each, name) in enumerate(zip(choice, names, strict=True))
        )
        source = f"(SELECT {', '.join(columns) or 1} FROM (SELECT {lists}))"
        try:
            # In a condition SQL refuses functions such as max(score), which would give one value for all rows.
            sql.rows_of(f"SELECT {parsed.sql} FROM {source} WHERE true OR {parsed.sql} IS NULL", [[None]] * len(names))
            return source
        except sql.SqlError as error:
            errors.append(error)
            # A date may be compared with '2020' as text, but a number must never be compared as text.
            if not isinstance(error, sql.Mismatch) and not re.search("(date|timestamp) field", str(error)):
                break
    raise errors[0]


def _field(value: Any, path: Sequence[str | int]) -> Any:
    for key in path:
        if isinstance(value, str | bytes) and value:
            with suppress(ValueError):
                value = json.loads(value)
        if isinstance(value, dict):
            value = value.get(key)
        else:
            items = value if isinstance(value, list) else []
            value = items[key] if isinstance(key, int) and -len(items) <= key < len(items) else None
    return value


def _typed(value: Any) -> Typed:
    if value is None:
        return "null", None
    if isinstance(value, str):
        return "text", value.encode(errors="replace").decode()
    if isinstance(value, int):
        kind = "whole" if abs(value) < _LONG else "long" if abs(value) < 1 << 63 else "huge"
        return "flag" if isinstance(value, bool) else kind, int(value)
    if isinstance(value, float | Decimal | np.floating):
        # pandas writes a missing number as NaN, which DuckDB takes to be larger than any number.
        kind = "short real" if isinstance(value, np.float32) else "real"
        return ("null", None) if math.isnan(value) else (kind, float(value))
    if isinstance(value, date):
        return "time" if isinstance(value, datetime) else "date", _text(value)
    if isinstance(value, list):
        has_numbers = any(isinstance(each, int | float) for each in value)
        return "numbers" if has_numbers else "list", json.dumps(value, default=_text)
    if isinstance(value, dict):
        return "text", json.dumps(value, default=_text)
    return "text", value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _text(value: Any) -> str:
    """DuckDB takes the month of a time in UTC, so its text must be in UTC too."""
    return str(value.astimezone(UTC) if isinstance(value, datetime) and value.tzinfo else value)


def _compared(operand: sql.Operand, typed: Typed) -> Typed:
    kind, value = typed
    if kind == "text" and re.fullmatch(sql.WHOLE, value) and abs(float(value)) >= _LONG:
        kind = "long number in text" if operand.meets_a_number else "long text"
    elif kind == "text" and operand.meets_a_number:
        kind = "number in text"
    return _BESIDE_A_DECIMAL.get(kind, kind) if operand.meets_a_quoted_decimal else kind, value


def _result(text: str | None, kind: str) -> str | float | None:
    if text is not None and kind.startswith(("DOUBLE", "FLOAT", "DECIMAL")):
        return float(text)
    return int(text == "true") if text and kind == "BOOLEAN" else text


def _label(value: str | float | None, is_rounded: bool = False) -> str:
    """4 and 4.0 are one group. It is called 4.0 only where it stands beside other rounded numbers, such as 4.1."""
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if value.is_integer() and abs(value) < 1 << 63:
        return f"{int(value)}.0" if is_rounded else str(int(value))
    return re.sub(r"^(-?\d)e", r"\1.0e", f"{value:.15g}")


def _shown(value: Any) -> str:
    return repr(value[:60]) if isinstance(value, str) else "null" if value is None else str(value)[:60]
