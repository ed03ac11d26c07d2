"""Reads the sheets of an Excel workbook, with each cell as the text that Excel shows for it."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import IO, Any
from zipfile import BadZipFile

from exposure.errors import ExposureError
from exposure.items.rows import FormattedNumber
from exposure.language.dates import MONTHS

# Colours, locales and padding show nothing. Quoted text, an escaped character and a currency are shown as they are.
_INVISIBLE = r"\[(?![<>=])[^\]]*\]|[_*]."
_LITERAL = re.compile(rf'"([^"]*)"|\\(.)|\[\$([^\]-]+)[^\]]*\]|{_INVISIBLE}|([$€£¥ ()+-])')
_DIGITS = re.compile(r"(?P<whole>[#,]*[0,]*[#0])(?:\.(?P<decimals>0*)(?P<optional>#*))?")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


@contextmanager
def sheets_of(name: str, file: IO[bytes]) -> Iterator[list[Any]]:
    from openpyxl import load_workbook

    with _read_errors(name):
        workbook = load_workbook(file, read_only=True, data_only=True)
    try:
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # some programs state a size that is too small, and rows would be lost
        yield workbook.worksheets
    finally:
        workbook.close()


def cells_of(name: str, sheet: Any, check: bool = True) -> Iterator[list[str]]:
    """Yields the cells of each row. With `check`, a cell that holds an error such as #N/A is refused."""
    rows = sheet.iter_rows()
    while True:
        with _read_errors(name):
            row = next(rows, None)
        if row is None:
            return
        if check and (broken := next((cell for cell in row if cell.data_type == "e"), None)):
            raise ExposureError(f"{name}, cell {broken.coordinate}: holds the error {broken.value}")
        yield list(map(_shown, row))


@contextmanager
def _read_errors(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (BadZipFile, KeyError, OSError, SyntaxError, ValueError):
        raise ExposureError(f"{name} is a zip archive and no readable Excel workbook; save it as CSV") from None


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return _shown_date(value, cell.number_format)
    if type(value) in (int, float) and cell.number_format.lower() not in ("general", "@"):
        return _shown_number(value, cell.number_format)
    return "" if value is None else str(value)


def _shown_date(value: datetime, number_format: str) -> str:
    """Keeps the parts of a date that the cell shows, in a spelling that running text uses."""
    codes = _LITERAL.sub("", number_format).lower()
    month = MONTHS[value.month - 1][: 3 if re.search("(?<!m)mmm(?!m)", codes) else None]
    match "y" in codes, "m" in codes, "d" in codes:
        case True, False, False:
            return str(value.year)
        case True, True, False:
            return f"{month} {value.year}"
        case False, True, True if "h" not in codes:
            return f"{month} {value.day}" if codes.index("m") < codes.index("d") else f"{value.day} {month}"
        case False, True, False if "mmm" in codes:
            return month
    return value.date().isoformat() if value.time() == time() else str(value)


def _shown_number(value: float, number_format: str) -> FormattedNumber:
    """Covers leading zeros, decimals, thousands, percentages and text around the number."""
    sections = number_format.split(";")
    own = 1 if value < 0 else 2 if value == 0 else 0
    section, sign = (sections[own], "") if own < len(sections) else (sections[0], "-" * (value < 0))
    # Literals are masked, so that the digits and percent signs inside them are not taken for codes.
    masked = _LITERAL.sub(lambda literal: "\0" * len(literal[0]), section)
    digits = _DIGITS.search(masked)
    if not digits or (masked[: digits.start()] + masked[digits.end() :]).strip("\0%"):
        shown = FormattedNumber(value)
        shown.number, shown.unknown_format = value, number_format
        return shown
    decimals, optional = len(digits["decimals"] or ""), len(digits["optional"] or "")
    amount = abs(Decimal(str(value))) * 100 ** masked.count("%")
    rounded = amount.quantize(Decimal(10) ** -(decimals + optional), context=_ROUNDING)
    whole, _, fraction = format(rounded, ",f" if "," in digits["whole"] else "f").partition(".")
    fraction = fraction[:decimals] + fraction[decimals:].rstrip("0")
    before, after = (
        _LITERAL.sub(lambda literal: "".join(literal.groups("")), part)
        for part in (section[: digits.start()], section[digits.end() :])
    )
    number = whole.zfill(digits["whole"].count("0")) + (f".{fraction}" if fraction else "")
    shown = FormattedNumber(f"{sign}{before}{number}{after}")
    shown.number = value
    return shown
