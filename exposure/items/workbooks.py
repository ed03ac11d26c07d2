"""Reads the table in an Excel workbook, with each cell as the text that Excel shows for it."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Decimal, localcontext
from itertools import islice
from typing import IO, Any
from zipfile import BadZipFile

from babel.numbers import format_decimal

from exposure.errors import ExposureError
from exposure.items.rows import MOST_TITLE_ROWS, FormattedNumber, Headers, Row, columns_if_header, table_row
from exposure.language.dates import MONTHS
from exposure.progress import say

MOST_ROWS = 1_048_576
"""The most rows that a sheet can have."""

# Colours, locales and padding show nothing. Quoted text, an escaped character and a currency are shown as they are.
_INVISIBLE = r"\[(?![<>=])[^\]]*\]|[_*]."
_LITERAL = re.compile(rf'"([^"]*)"|\\(.)|\[\$([^\]-]+)[^\]]*\]|{_INVISIBLE}|([$€£¥ ()+-])')
_DIGITS = re.compile(r"(?P<whole>[#,]*[0,]*[#0])(?P<decimals>\.0*#*)?")


def rows_of(name: str, content: IO[bytes], headers: Headers) -> Iterator[Row]:
    from openpyxl import load_workbook

    with _read_errors(name):
        workbook = load_workbook(content, read_only=True, data_only=True)
    with closing(workbook):
        sheet, header_line, columns = _find_table(name, workbook.worksheets, headers)
        for line, cells in islice(enumerate(_cells_of(name, sheet), 1), header_line, None):
            if broken := next((cell for cell in cells if cell.data_type == "e"), None):
                raise ExposureError(f"{name}, cell {broken.coordinate}: holds the error {broken.value}")
            unstored = [""] * (len(columns) - len(cells))  # Excel does not store a row's last empty cells
            if row := table_row(f"{name}, line {line}", columns, [*map(_shown, cells), *unstored]):
                yield row


def _find_table(name: str, sheets: Sequence[Any], headers: Headers) -> tuple[Any, int, list[str]]:
    """Returns the one sheet that has a header, with the header's line and columns. Sheets of notes are named."""
    tables, others = [], []
    for sheet in sheets:
        top = [list(map(_shown, cells)) for cells in islice(_cells_of(name, sheet), MOST_TITLE_ROWS)]
        for line, texts in enumerate(top, 1):
            if columns := columns_if_header(f"{name}, line {line}", texts, headers):
                tables.append((sheet, line, columns))
                break
        else:
            if any(map(any, top)):
                others.append(sheet.title)
    titles = ", ".join(sheet.title for sheet, _, _ in tables)
    if len(tables) > 1:
        raise ExposureError(f"{name} has a table on each of the sheets {titles}; keep one, or save each as a file")
    if not tables:
        wanted = f"has no sheet with a header row of the columns {', '.join(sorted(headers[0]))}"
        raise ExposureError(f"{name} {wanted if others else 'is empty'}")
    if others:
        say(f"{name}: reading the sheet {titles}; left out (no header row): {', '.join(others)}")
    return tables[0]


def _cells_of(name: str, sheet: Any) -> Iterator[Sequence[Any]]:
    """Yields the cells of each row. Warnings are silenced only while openpyxl reads, and not between rows."""
    sheet.reset_dimensions()  # some programs state a size that is too small, and rows would be lost
    rows = sheet.iter_rows()
    while True:
        with _read_errors(name):
            row = next(rows, None)
        if row is None:
            return
        yield row


@contextmanager
def _read_errors(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (BadZipFile, KeyError, OSError, SyntaxError, ValueError):
        raise ExposureError(f"{name} is a zip archive but no readable workbook; unpack it or save it as CSV") from None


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
    # Babel's patterns are Excel's, except that in Excel a comma anywhere means groups of three.
    whole = digits["whole"].replace(",", "").rjust(4, "#")
    pattern = (f"{whole[:-3]},{whole[-3:]}" if "," in digits["whole"] else whole) + (digits["decimals"] or "")
    with localcontext(prec=400, rounding=ROUND_HALF_UP):
        number = format_decimal(abs(Decimal(str(value))) * 100 ** masked.count("%"), pattern, locale="en")
    before, after = (
        _LITERAL.sub(lambda literal: "".join(literal.groups("")), part)
        for part in (section[: digits.start()], section[digits.end() :])
    )
    shown = FormattedNumber(f"{sign}{before}{number}{after}")
    shown.number = value
    return shown
