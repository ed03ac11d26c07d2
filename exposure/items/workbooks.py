"""An Excel workbook as the CSV that it would be saved as."""

import csv
import io
import warnings
from datetime import datetime, time
from zipfile import BadZipFile

from exposure.errors import ExposureError


def as_csv_text(name: str, data: bytes) -> str:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):
            workbook = load_workbook(io.BytesIO(data), data_only=True)
    except (BadZipFile, KeyError, OSError, SyntaxError, ValueError):
        raise ExposureError(f"{name} is a zip archive and no readable Excel workbook; save it as CSV") from None
    sheets = [sheet for sheet in workbook.worksheets if any(cell is not None for row in sheet.values for cell in row)]
    if len(sheets) > 1:
        raise ExposureError(f"{name} has the sheets {', '.join(sheet.title for sheet in sheets)}; keep one")
    text = io.StringIO()
    for row in sheets[0].iter_rows() if sheets else ():
        if broken := next((cell for cell in row if cell.data_type == "e"), None):
            raise ExposureError(f"{name}, cell {broken.coordinate}: holds the error {broken.value}")
        csv.writer(text).writerow(_shown(cell.value) for cell in row)
    return text.getvalue()


def _shown(value: object) -> object:
    return value.date().isoformat() if isinstance(value, datetime) and value.time() == time() else value
