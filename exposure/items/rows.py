"""One row of a user's file, and the rules by which its cells become text, lists and numbers."""

import math
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from exposure.errors import ExposureError
from exposure.items.cells import FormattedNumber, list_in_a_cell

_YEAR_AS_FLOAT = re.compile(r"[12]\d{3}\.0")
_NO_NUMBER = ("nan", "na", "n/a", "null")
_TRUTH = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)


class Row:
    """Gives values by column name, whatever the case of the header. Its errors name the place in the file."""

    def __init__(self, place: str, values: Mapping[str, Any]) -> None:
        self.place = place
        self.values = {column_name(name): value for name, value in values.items()}

    def error(self, problem: str) -> ExposureError:
        return ExposureError(f"{self.place}: {problem}")

    def optional(self, column: str) -> str | None:
        return _as_a_year(self.id(column))

    def id(self, column: str) -> str | None:
        """The cell as it is written, for an id that refers to something. `items/ids.py` finds what it refers to."""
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
        with suppress(ValueError):
            if math.isfinite(number := float(text)):
                return number
        raise self.error(f"{column} is {text!r}, which is not a number; write it like 1234.5")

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


def _as_a_year(text: str | None) -> str | None:
    """A year that went through a column of floats would be found nowhere."""
    return text[:-2] if text and _YEAR_AS_FLOAT.fullmatch(text) else text


def plain_name(name: str) -> str:
    """A person's surname would not be recognised behind a no-break space, or with accents as macOS stores them."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def column_name(name: str) -> str:
    return name if name.isidentifier() and name.islower() else re.sub(r"[\s-]+", "_", name.strip().lower())
