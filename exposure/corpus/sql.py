"""Reads the SQL of `corpus.where` and `corpus.group_by`: checks it, and finds the columns and fields that it names."""

import json
import re
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

from exposure.errors import first_line

_SETTINGS = {
    "threads": 1,
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
}
_NUMBER = r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*"
WHOLE = r"\s*[-+]?\d+(\.0*)?\s*"
_MISORDERED = "text and numbers differ in order; write a number with no quotation marks, or cast the text to DOUBLE"
# JSON writes 4 or 4.0 as it likes, so neither operation may depend on that. 0.15 is also rounded as it is written,
# although its binary value is a little less.
_SET_UP = f"""
SET TimeZone = 'UTC';
SET error_on_division_by_zero = false;
SET ieee_floating_point_ops = false;
CREATE MACRO "//"(a, b) AS trunc(a / b);
CREATE MACRO round(x, digits := 0) AS
    coalesce(system.round(TRY_CAST(x::DOUBLE::VARCHAR AS DECIMAL(38, 18)), digits)::VARCHAR::DOUBLE, x::DOUBLE);
CREATE MACRO as_number(x) AS CASE WHEN regexp_full_match(x::VARCHAR, '{_NUMBER}') THEN x::VARCHAR::DOUBLE END;
CREATE MACRO as_whole(x) AS CASE WHEN regexp_full_match(x::VARCHAR, '{WHOLE}') THEN TRY_CAST(x::VARCHAR AS HUGEINT) END;
CREATE MACRO misordered(a, b) AS typeof(a) = 'VARCHAR' AND typeof(b) = 'VARCHAR'
    AND (a::VARCHAR < b::VARCHAR) <> coalesce(as_whole(a) < as_whole(b), as_number(a) < as_number(b));
SET lock_configuration = true
"""
_TEXT, _NAME = r"'(?:[^']|'')*'", r'"(?:[^"]|"")*"|`(?:[^`]|``)*`'
_STEP = rf"\s*->>?\s*({_TEXT}|\d+)"
_TOKEN = re.compile(
    rf"{_TEXT}|--[^\n]*|/\*.*?\*/|(?P<whole>AS\s+(?:INT|INTEGER|BIGINT)\s*\))"
    rf"|json_extract\s*\(\s*(?P<of>{_NAME}|\w+)\s*,\s*(?P<path>{_TEXT})\s*\)"
    rf"|(?P<name>{_NAME}|\w+)(?P<steps>(?:{_STEP})*\s*->>\s*(?:{_TEXT}|\d+))?|.",
    re.DOTALL | re.IGNORECASE,
)
_NOT_OF_ONE_ROW = ("SUBQUERY", "STAR", "PARAMETER", "WINDOW", "POSITIONAL_REFERENCE")
_CHANGING = re.compile(r"random|now|today|uuid(v\d)?|gen_random_uuid|(get_)?current_\w+|transaction_timestamp")
_LOCK = threading.Lock()
Node = dict[str, Any]
Fields = dict[str, tuple[str, tuple[str | int, ...]]]


class SqlError(Exception):
    pass


class Mismatch(SqlError):
    """The types that a query was given do not suit it, whatever the values."""


class Operand(NamedTuple):
    """A column, or a field inside one."""

    name: str
    column: str
    path: tuple[str | int, ...]
    meets_a_number: bool
    meets_a_quoted_decimal: bool


class Parsed(NamedTuple):
    sql: str
    operands: tuple[Operand, ...]
    is_bare: bool
    """Whether it is nothing but its one operand."""


def rows_of(query: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    # Imported here, because most commands and tasks have no SQL to evaluate.
    import duckdb

    with _LOCK:
        try:
            return _database().execute(query, parameters).fetchall()
        except duckdb.Error as error:
            kind = Mismatch if isinstance(error, duckdb.BinderException) else SqlError
            raise kind(re.sub(r"^[\w ]+ Error: |\. You might need.*| - an explicit.*", "", first_line(error))) from None


@cache
def _database() -> Any:
    import duckdb

    return duckdb.connect(config=dict[str, Any](_SETTINGS)).execute(_SET_UP)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def parse(expression: str) -> Parsed:
    sql, fields = _rewritten(expression)
    root, with_numbers = _tree(sql), set[str]()
    for node in _nodes(root):
        if node["class"] in _NOT_OF_ONE_ROW or _CHANGING.fullmatch(_function(node)):
            raise SqlError("its value must depend on nothing but the columns of one document")
        if len(names := node.get("column_names", ())) > 1:
            raise SqlError(f"write a nested field as {names[0]} ->> '{names[1]}'")
        if node["type"].startswith("COMPARE_") and any(_is_number(each, is_quoted=False) for each in _parts(node)):
            sides = (_parts(each)[0] if _function(each) == "nullif" else each for each in _parts(node))
            with_numbers.update(name for each in sides for name in each.get("column_names", ()))
    if len({name.lower() for name in _names(root)}) < len(_names(root)):
        raise SqlError("it has two names that differ only in case")
    # The inner nodes come first, since an outer one is written anew from them.
    for node in reversed(list(_nodes(root))):
        if better := _with_order_checked(node) or _with_empty_text(node, fields):
            node.clear()
            node.update(_tree(better))
            sql = f"({_written(root)})"
    with_decimals = _beside_quoted_decimals(root)
    operands = (
        Operand(name, *fields.get(name, (name, ())), name in with_numbers, name in with_decimals)
        for name in _names(root)
    )
    return Parsed(sql, tuple(operands), root["class"] == "COLUMN_REF")


def _with_order_checked(node: Node) -> str | None:
    """As text "90" is above "500", so a comparison fails where that order is not the order of the numbers."""
    parts = _parts(node)
    if re.search("THAN|BETWEEN", node["type"]):
        pairs = [(parts[0], each) for each in parts[1:]]
    else:
        pairs = list(combinations(parts, 2)) if _function(node) in ("least", "greatest") else []
    texts = [(_written(a), _written(b)) for a, b in pairs if not any(_is_number(x, is_quoted=False) for x in (a, b))]
    checks = " OR ".join(f"misordered({a}, {b}) OR misordered({b}, {a})" for a, b in texts)
    return f"CASE WHEN {checks} THEN error('{_MISORDERED}') ELSE {_written(node)} END" if checks else None


def _with_empty_text(node: Node, fields: Fields) -> str | None:
    """A column that is compared with '' is read a second time, since as a number it could not tell '' from null."""
    parts, sign = _parts(node), {"COMPARE_EQUAL": "=", "COMPARE_NOTEQUAL": "<>"}.get(node["type"])
    names = [name for each in parts[: 2 if sign else 1] for name in each.get("column_names", ())]
    has_empty_text = any(each.get("literal") == {"kind": "STRING", "text": ""} for each in parts)
    if not (names and has_empty_text and (sign or _function(node) == "nullif")):
        return None
    fields[twin := f"{names[0]} as text"] = fields.get(names[0], (names[0], ()))
    test = f"{quoted(twin)}::VARCHAR {sign or '<>'} ''"
    return test if sign else f"CASE WHEN {test} THEN {quoted(names[0])} END"


def _beside_quoted_decimals(node: Node) -> set[str]:
    """The names in those terms of AND, OR and NOT that hold a number such as '3.5'."""
    if node["class"] == "CONJUNCTION" or node["type"] == "OPERATOR_NOT":
        return {name for each in _parts(node) for name in _beside_quoted_decimals(each)}
    numbers = (each["literal"]["text"] for each in _nodes(node) if _is_number(each, is_quoted=True))
    return set() if all(re.fullmatch(WHOLE, each) for each in numbers) else set(_names(node))


def _is_number(node: Node, is_quoted: bool) -> bool:
    literal = node.get("literal", {})
    return bool(re.fullmatch(_NUMBER, literal.get("text", ""))) and (literal["kind"] == "STRING") == is_quoted


def _function(node: Node) -> str:
    return str(node.get("function_name", "")).lower()


def _names(node: Node) -> list[str]:
    return list(dict.fromkeys(name for each in _nodes(node) for name in each.get("column_names", ())))


def _parts(node: Node) -> list[Node]:
    return list(_nodes(list(node.values()), is_deep=False))


def _serialized(sql: str) -> Any:
    tree = json.loads(rows_of("SELECT json_serialize_sql(?::VARCHAR)", [f"SELECT {sql}"])[0][0])
    if tree["error"]:
        raise SqlError(tree["error_message"])
    return tree


def _tree(sql: str) -> Node:
    return dict(_serialized(sql)["statements"][0]["node"]["select_list"][0])


def _written(node: Node) -> str:
    tree = _serialized("1")
    tree["statements"][0]["node"]["select_list"] = [node]
    return str(rows_of("SELECT json_deserialize_sql(?::JSON)", [json.dumps(tree)])[0][0]).removeprefix("SELECT ")


def _rewritten(expression: str) -> tuple[str, Fields]:
    """Makes a column of each nested field, since DuckDB's `->>` would turn a number into text."""
    parts, fields, depth = [], {}, 0
    for token in _TOKEN.finditer(expression):
        part, name = token[0], token["name"] or token["of"] or ""
        if is_quoted := name.startswith(('"', "`")):
            name = name[1:-1].replace(name[0] * 2, name[0])
        if steps := [token["path"]] if token["path"] else re.findall(_STEP, token["steps"] or ""):
            fields[part] = name, tuple(key for step in steps for key in _keys(step))
            part = quoted(part)
        elif is_quoted:
            part = quoted(name)
        elif token["whole"]:
            # DuckDB would round, so that a score of 3.6 would be in the group 4.
            part = "AS DECIMAL(38, 18)).trunc()::HUGEINT"
        if (depth := depth + (part == "(") - (part == ")" or bool(token["whole"]))) < 0:
            raise SqlError("it closes a bracket that it has not opened")
        parts.append(part)
    return f"({''.join(parts)}\n)", fields


def _keys(step: str) -> list[str | int]:
    """A step is a position, a name, or a path such as '$.scores[0]'. The last position is [#-1]."""
    if step.isdigit():
        return [int(step)]
    path = re.sub(r"^\$(?!\w)", "", step[1:-1].replace("''", "'"))
    found = re.findall(r'"([^"]*)"|\[(\d+|#?-[1-9]\d*)\]|([^.\[\]*]+)|([\[\]*])', path)
    if any(other for *_, other in found):
        raise SqlError(f"the path {step} may hold only names and positions such as [0] or [#-1]")
    return [int(position.lstrip("#")) if position else odd or plain for odd, position, plain, _ in found]


def _nodes(tree: Any, is_deep: bool = True) -> Iterator[Node]:
    is_node = isinstance(tree, dict) and "class" in tree
    if is_node:
        yield tree
    if isinstance(tree, dict | list) and (is_deep or not is_node):
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from _nodes(child, is_deep)
