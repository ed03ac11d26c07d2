"""Writes CSV files that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

_LIKE_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def as_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    """Returns the rows as CSV, with a byte order mark, without which Excel misreads accents.

    Text that starts like a formula gets a leading apostrophe, so that a spreadsheet does not run it.
    """
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(columns)
    writer.writerows([_as_text(row.get(column)) for column in columns] for row in rows)
    return sheet.getvalue().encode("utf-8-sig")


def _as_text(cell: object) -> object:
    is_risky = isinstance(cell, str) and (cell.startswith(_LIKE_A_FORMULA) or cell.lstrip().startswith(_LIKE_A_FORMULA))
    return f"'{cell}" if is_risky else cell
