"""One row of a user's file, and the rules by which its cells become text, lists, numbers and ids."""

import ast
import json
import math
import re
import unicodedata
from collections.abc import Collection, Container, Mapping, Sequence, Set
from contextlib import suppress
from difflib import get_close_matches
from typing import Any
from urllib.parse import unquote

from exposure.errors import ExposureError
from exposure.items.limits import MOST_NAMES
from exposure.progress import say

Headers = Sequence[Set[str]]
"""Sets of column names. A line that has all the names of one set is the header of a table."""

MOST_TITLE_ROWS = 20

_STRING = r"""u?(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_ENTRY = re.compile(
    rf"\s*(?:(?:np\.str_\()?(?P<string>{_STRING})\)?|(?P<number>-?\d+\.?\d*)|None|nan|null|<NA>)(?:\s*,|\s+|$)", re.S
)
_STARTS_A_LIST = re.compile(r"""\[\s*(?:u?["'“‘]|\d|np\.str_\(|(?:None|nan|null|<NA>)[\s,\]]|\]$)""")
# A tuple, a set, or the repr of a NumPy array.
_OTHER_BRACKETS = re.compile(r"""\((["'].*["']),?\)|\{(["'].*["'])\}|array\(\[(.*)\](?:,\s*dtype=[^()]*)?\)""", re.S)

_YEAR_AS_FLOAT = re.compile(r"[12]\d{3}\.0")
# Much of Europe writes 1234,5 and 1.500. So 1,500 is no number to us, and 1.500 is no whole number.
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_NO_NUMBER = ("nan", "na", "n/a", "null")
_TRUTH = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)

# A column with no header, or the index that pandas saves.
_NAMELESS = re.compile(r"|unnamed:_\d+|__index_level_\d+__")
# difflib's ratio is 0.92 for object_alias and object_aliases, and 0.64 for object_id and object_aliases.
_MISSPELT, _SIMILAR = 0.85, 0.75
_MOST_NAMED = 20

# An id that is a whole number. 1.000 is none, as it may be a thousand, and a float cannot hold over 15 digits.
_WHOLE_NUMBER = re.compile(r"(-?(?:0|[1-9][0-9]{0,14}))(?:[.,]00?)?")
_NO_FRACTION = ("", ".0", ".00", ",0", ",00")


class FormattedNumber(str):
    """The text that Excel shows for a number, such as 007 or 71%. It keeps the number for columns of numbers."""

    number: float
    unknown_format: str | None = None
    """Set if we cannot tell what Excel shows. That is an error only in a column that is read as text."""


class Row:
    """Gives values by column name, whatever the case of the header. Its errors name the place in the file."""

    def __init__(self, place: str, values: Mapping[str, Any], has_decimal_commas: bool = False) -> None:
        self.place, self._has_decimal_commas = place, has_decimal_commas
        self.values = {column_name(name): value for name, value in values.items()}

    def error(self, problem: str) -> ExposureError:
        return ExposureError(f"{self.place}: {problem}")

    def column(self, *names: str, advice: str = "") -> str:
        """Returns the first of these columns that the row has. If it has none, the error ends with `advice`."""
        if found := next((name for name in names if name in self.values), None):
            return found
        problem = f"the column {names[0]} is missing, among {', '.join(list(self.values)[:20])}"
        raise self.error(f"{problem}; {advice}" if advice else problem)

    def optional(self, column: str) -> str | None:
        """The cell as text, or None if it is empty or missing."""
        return _as_a_year(self.id(column))

    def id(self, column: str) -> str | None:
        """The cell as it is written, for an id that refers to something. `find_id` finds what it refers to."""
        return self._text(column, self.values.get(column))

    def required_id(self, column: str) -> str:
        return self.id(column) or self.required(column)

    def required(self, column: str) -> str:
        if (text := self.optional(column)) is None:
            raise self.error(f"{column} is missing or empty")
        return text

    def texts(self, column: str) -> list[str]:
        """Returns the distinct texts of a list, which may also be written out in one cell."""
        value = self.values.get(column)
        if isinstance(value, str):
            try:
                value = list_in_a_cell(value.strip())
            except ValueError as error:
                raise self.error(f'{column} {error}; write ["a", "b"] or a|b') from None
        found = (_as_a_year(self._text(column, each)) for each in (value if isinstance(value, list) else [value]))
        return list(dict.fromkeys(text for text in found if text is not None))

    def rows(self, column: str) -> list["Row"]:
        entries = self.values.get(column)
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise self.error(f"{column} must be a list of objects")
        return [Row(f"{self.place}, {column} {number}", entry) for number, entry in enumerate(entries, 1)]

    def number(self, column: str) -> float | None:
        if isinstance(cell := self.values.get(column), FormattedNumber):
            return cell.number
        text = self.optional(column)
        if text is None or text.lower() in _NO_NUMBER:
            return None
        if self._has_decimal_commas and _MAY_BE_THOUSANDS.fullmatch(text):
            raise self.error(f"{column} is {text!r}, whose sign may mark thousands; write it like 1500 or 1,5")
        with suppress(ValueError):
            if math.isfinite(number := float(text if _MAY_BE_THOUSANDS.fullmatch(text) else text.replace(",", "."))):
                return number
        raise self.error(f"{column} is {text!r}, which is not a number; write it like 1234.5")

    def whole_number(self, column: str) -> int:
        cell = self.values.get(column)
        text = str(cell.number) if isinstance(cell, FormattedNumber) else self.required(column)
        with suppress(ValueError):
            number = float(text.replace(",", "."))
            if number >= 0 and number.is_integer() and not _MAY_BE_THOUSANDS.fullmatch(text):
                return int(number)
        raise self.error(f"{column} is {text!r}; write a whole number, in plain digits")

    def truth(self, column: str) -> bool | None:
        text = self.optional(column)
        if text is not None and text.lower() not in _TRUTH:
            raise self.error(f"{column} is {text!r}; write yes or no")
        return None if text is None else _TRUTH[text.lower()]

    def _text(self, column: str, value: Any) -> str | None:
        if isinstance(value, dict | list):
            raise self.error(f"{column} must be text, not a {'list' if isinstance(value, list) else 'mapping'}")
        if isinstance(value, FormattedNumber) and value.unknown_format:
            raise self.error(f"{column} has the number format {value.unknown_format}; enter it as text")
        if isinstance(value, bytes):  # some writers of parquet do not mark text as text
            value = value.decode(errors="surrogateescape")
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return None
        text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
        if not text.isascii() and re.search("[\ud800-\udfff]", text):
            raise self.error(f"{column} holds half of a surrogate pair, or bytes that are not UTF-8")
        return text or None


def columns_if_header(place: str, cells: Sequence[str], headers: Headers) -> list[str]:
    """Returns the column names if these cells are a table's header, and otherwise an empty list."""
    columns = list(map(column_name, cells))
    if not any(header <= set(columns) for header in headers):
        return []
    if repeated := next((each for each in columns if each and columns.count(each) > 1), None):
        raise ExposureError(f"{place}: the column {repeated} is there twice")
    return columns


def table_row(place: str, columns: list[str], cells: Sequence[str], delimiter: str = ",") -> Row | None:
    """Returns None for a blank row, and for the header where joined files repeat it."""
    if not any(cell.strip() for cell in cells):
        return None
    if column_name(cells[0]) == columns[0] and list(map(column_name, cells)) == columns:
        return None
    # Spreadsheets part the cells by semicolons where the comma is the decimal sign.
    return Row(place, dict.fromkeys(columns) | dict(zip(columns, cells, strict=False)), delimiter == ";")


def column_name(name: str) -> str:
    """Turns a header such as `Object Aliases` into `object_aliases`."""
    return name if name.isidentifier() and name.islower() else re.sub(r"[\s-]+", "_", name.strip().lower())


def plain_name(name: str) -> str:
    """Normalises spaces and accents. A surname is not recognised behind a no-break space, or decomposed by macOS."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def _as_a_year(text: str | None) -> str | None:
    """Turns 1809.0, a year that went through a column of floats, back into 1809, which the corpus can match."""
    return text[:-2] if text and _YEAR_AS_FLOAT.fullmatch(text) else text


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


class ColumnCheck:
    """Tells the user about columns that are not read, because a misspelt one would change counts unnoticed.

    Each column is named once, however many rows and files have it.
    """

    def __init__(self) -> None:
        self._seen: set[tuple[Sequence[str], tuple[str, ...]]] = set()
        self._named: set[str] = set()

    def check(self, row: Row, known: Sequence[str], has_others: bool = False) -> None:
        """Refuses a misspelt column of aliases, and names other unknown columns.

        `has_others` is for published formats, which have many columns that we do not need.
        """
        if (header := (known, tuple(row.values))) in self._seen:
            return
        self._seen.add(header)
        absent = [column for column in known if column not in row.values]
        notes = []
        for column in row.values:
            if column in known or _NAMELESS.fullmatch(column):
                continue
            for meant in get_close_matches(column, absent, 1, _MISSPELT):
                if meant.endswith("_aliases") and get_close_matches(column, known, 1) == [meant]:
                    raise row.error(
                        f"the column {column} is unknown, and without its aliases the counts would be too low; "
                        f"rename it to {meant}, or remove it"
                    )
            if not has_others and column not in self._named and len(self._named) < _MOST_NAMED:
                self._named.add(column)
                similar = get_close_matches(column, absent, 1, _SIMILAR)
                notes.append(f"{column} (did you mean {similar[0]}?)" if similar else column)
        if notes:
            say(f"{row.place}: unknown columns are not read: {', '.join(notes)}")


def known_id(row: Row, known: Collection[str], column: str = "item_id") -> str:
    """Returns the known item or document that the cell refers to, and raises an error if there is not exactly one."""
    if found := find_id(given := row.required_id(column), known):
        return found
    kind = "item" if column in ("item_id", "qid", "query_id") else "document"
    if len(rivals := [each for each in spellings(given) if each in known]) > 1:
        raise row.error(f"the {kind} {given!r} may be {' or '.join(map(repr, rivals))}; write the id as it is there")
    example = f", and its ids look like {min(known)!r}" if known else ""
    raise row.error(f"unknown {kind} {given!r}; the study has no such {column}{example}")


def find_id(given: str | None, known: Container[str]) -> str | None:
    """Finds the known id that `given` stands for, after a spreadsheet or pandas may have respelled it.

    An exact match wins, so 1.0 and 1 stay apart where both are known. Any other match must be the only one.
    """
    if given is None or given in known:
        return given
    found = [each for each in spellings(given) if each in known]
    return found[0] if len(found) == 1 else None


def spellings(given: str) -> list[str]:
    """Every id that `given` may stand for, itself first. 1.10 and 1.1, or 007 and 7, are always different ids."""
    # Our topic files write a space in an id as %20, and our CSV files put an apostrophe before a formula.
    found = [given, unicodedata.normalize("NFC", given), unquote(given), given.removeprefix("'")]
    if number := _WHOLE_NUMBER.fullmatch(found[-1]):
        found += [number[1] + ending for ending in _NO_FRACTION]
    return list(dict.fromkeys(found))
