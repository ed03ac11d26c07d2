"""Finds the item or document that an id in a user's file refers to, after a spreadsheet or pandas has saved it."""

import re
from collections.abc import Collection, Container
from urllib.parse import unquote

from exposure.items.rows import Row

# 1.000 may be a thousand, and a float has lost the last digits of a longer number.
_WHOLE_NUMBER = re.compile(r"(-?(?:0|[1-9][0-9]{0,14}))(?:[.,]00?)?")
_NO_FRACTION = ("", ".0", ".00", ",0", ",00")


def spellings(given: str) -> list[str]:
    """Every id that `given` may stand for, itself first. 1.10 and 1.1, or 007 and 7, are always different ids."""
    # Our topic files write a space in an id as %20, and our CSV files put an apostrophe before a formula.
    found = [given, unquote(given), given.removeprefix("'")]
    if number := _WHOLE_NUMBER.fullmatch(found[-1]):
        found += [number[1] + ending for ending in _NO_FRACTION]
    return list(dict.fromkeys(found))


def find_id(given: str | None, known: Container[str]) -> str | None:
    """An exact match wins, so 1.0 and 1 stay apart where both are known. Any other match must be the only one."""
    if given is None or given in known:
        return given
    found = [each for each in spellings(given) if each in known]
    return found[0] if len(found) == 1 else None


def known_id(row: Row, known: Collection[str], column: str = "item_id") -> str:
    """Is `find_id` for a cell that must name one of the known items or documents."""
    if found := find_id(given := row.required_id(column), known):
        return found
    kind = "item" if column in ("item_id", "qid", "query_id") else "document"
    if len(rivals := [each for each in spellings(given) if each in known]) > 1:
        raise row.error(f"the {kind} {given!r} may be {' or '.join(map(repr, rivals))}; write the id as it is there")
    example = f", and its ids look like {min(known)!r}" if known else ""
    raise row.error(f"unknown {kind} {given!r}; the study has no such {column}{example}")
