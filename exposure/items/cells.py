"""What a single cell may hold besides plain text: a list that is written out, or a number that Excel has formatted."""

import ast
import json
import re
from typing import Any

from exposure.items.limits import MOST_NAMES

_STRING = r"""u?(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_ENTRY = re.compile(
    rf"\s*(?:(?:np\.str_\()?(?P<string>{_STRING})\)?|(?P<number>-?\d+\.?\d*)|None|nan|null|<NA>)(?:\s*,|\s+|$)", re.S
)
_STARTS_A_LIST = re.compile(r"""\[\s*(?:u?["'“‘]|\d|np\.str_\(|(?:None|nan|null|<NA>)[\s,\]]|\]$)""")
# A tuple, a set, or the repr of a NumPy array.
_OTHER_BRACKETS = re.compile(r"""\((["'].*["']),?\)|\{(["'].*["'])\}|array\(\[(.*)\](?:,\s*dtype=[^()]*)?\)""", re.S)


class FormattedNumber(str):
    """The text that Excel shows for a number, such as 007 or 71%. It keeps the number for columns of numbers."""

    number: float
    unknown_format: str | None = None
    """Set if we cannot tell what Excel shows. That is an error only in a column that is read as text."""


def list_in_a_cell(cell: str) -> list[Any]:
    """Reads JSON, a list as Python or NumPy prints it, or values between | signs. Raises ValueError with the cause."""
    if not cell.startswith(("[", "(", "{", "array(")):
        return cell.split("|")
    if re.match(r"""\{["']\w+["']:""", cell):
        raise ValueError("holds a mapping and not a list")
    if other := _OTHER_BRACKETS.fullmatch(cell):
        return _printed_entries(other[other.lastindex or 0])
    if not _STARTS_A_LIST.match(cell):
        if "," in cell and re.fullmatch(r"\[[^\[\]|]*\]", cell):
            raise ValueError("is a list without quotation marks, so its commas may be part of a name")
        return cell.split("|")
    try:
        return json.loads(cell)
    except ValueError:
        if not cell.endswith("]"):
            raise ValueError("is not a well-formed list") from None
        return _printed_entries(cell[1:-1])


def _printed_entries(text: str) -> list[Any]:
    """NumPy prints no commas, and `literal_eval` would join the neighbouring strings of ['a' 'b'] into one."""
    entries: list[Any] = []
    text, position = text.strip(), 0
    while position < len(text):
        if not (entry := _ENTRY.match(text, position)):
            is_shortened = text[position:].lstrip().startswith("...")
            raise ValueError(
                "lost entries when NumPy shortened it with ..." if is_shortened else "is not a well-formed list"
            )
        try:
            entries.append(
                ast.literal_eval(entry["string"]) if entry["string"] else (entry["number"] or "").removesuffix(".")
            )
        except SyntaxError:
            raise ValueError("is not a well-formed list") from None
        if len(entries) > 10 * MOST_NAMES:
            raise ValueError(f"has over {len(entries) - 1:,} entries, and the limit is {MOST_NAMES:,}")
        position = entry.end()
    return entries
