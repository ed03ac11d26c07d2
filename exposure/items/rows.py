"""Rows of a file, whether it holds JSON, JSON Lines, CSV, TSV, parquet or an Excel workbook."""

import ast
import codecs
import csv
import io
import json
import math
import re
from collections.abc import Iterator, Mapping, Set
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from exposure.errors import ExposureError, first_line
from exposure.items.workbooks import as_csv_text

_DELIMITERS = ",\t;|"
_YEAR_AS_FLOAT = re.compile(r"[12]\d{3}\.0")
_TRUTH = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)
_MAX_TITLE_ROWS = 20
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "is an old Excel workbook; save it as .xlsx or CSV",
    b"\x1f\x8b": "is compressed; unpack it first",
    b"version https://git-lfs": "is a Git LFS pointer, not the data; run `git lfs pull`",
}


class Row:
    """Values by column name, in any case, with errors that name the place in the file."""

    def __init__(self, place: str, values: Mapping[str, Any]) -> None:
        self.place = place
        self.values = {column_name(name): value for name, value in values.items()}

    def error(self, problem: str) -> ExposureError:
        return ExposureError(f"{self.place}: {problem}")

    def optional(self, column: str) -> str | None:
        return self._text(column, self.values.get(column))

    def required(self, column: str) -> str:
        if (text := self.optional(column)) is None:
            raise self.error(f"{column} is missing or empty")
        return text

    def texts(self, column: str) -> list[str]:
        """A list, or in a cell: JSON, a Python list, or values between | signs."""
        value = self.values.get(column)
        if isinstance(value, str):
            value = self._list_in_a_cell(column, value.strip())
        found = (self._text(column, each) for each in (value if isinstance(value, list) else [value]))
        return list(dict.fromkeys(text for text in found if text is not None))

    def rows(self, column: str) -> list["Row"]:
        entries = self.values.get(column)
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise self.error(f"{column} must be a list of objects")
        return [Row(f"{self.place}, {column} {number}", entry) for number, entry in enumerate(entries, 1)]

    def number(self, column: str) -> float | None:
        text = self.optional(column)
        try:
            return None if text is None else float(text)
        except ValueError:
            raise self.error(f"{column} is {text!r}, which is not a number") from None

    def truth(self, column: str) -> bool | None:
        text = self.optional(column)
        if text is not None and text.lower() not in _TRUTH:
            raise self.error(f"{column} is {text!r}; write yes or no")
        return None if text is None else _TRUTH[text.lower()]

    def _text(self, column: str, value: Any) -> str | None:
        if isinstance(value, dict | list):
            raise self.error(f"{column} must be text, not a {'list' if isinstance(value, list) else 'mapping'}")
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return None
        text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
        if not text.isascii() and re.search("[\ud800-\udfff]", text):
            raise self.error(f"{column} holds half of a surrogate pair, which is not text")
        # A year that went through a column of floats would be found nowhere.
        return (text[:-2] if _YEAR_AS_FLOAT.fullmatch(text) else text) or None

    def _list_in_a_cell(self, column: str, cell: str) -> Any:
        if not re.match(r"\[\s*(?:[\"'“‘\d]|\]$)", cell):
            return cell.split("|")
        for parse in (json.loads, ast.literal_eval):
            try:
                return parse(cell)
            except (ValueError, SyntaxError):
                continue
        raise self.error(f'{column} is not a well-formed list; write ["a", "b"] or a|b')


def column_name(name: str) -> str:
    return name if name.isidentifier() and name.islower() else re.sub(r"[\s-]+", "_", name.strip().lower())


def read_rows(name: str, data: bytes, layouts: tuple[Set[str], ...]) -> Iterator[Row]:
    """`layouts` are sets of column names, one of which marks the header of a table."""
    if data.startswith(b"PAR1"):
        return _parquet_rows(name, data)
    if data.startswith(b"PK\x03\x04"):
        return _table_rows(name, as_csv_text(name, data), layouts)
    text = decode(name, data)
    if re.match(r"\s*(?:\{\s*\"|\[\s*[{\]])", text):
        return _json_rows(name, text)
    return _table_rows(name, text, layouts)


def decode(name: str, data: bytes) -> str:
    for start, problem in _FOREIGN.items():
        if data.startswith(start):
            raise ExposureError(f"{name} {problem}")
    encoding = next((encoding for bom, encoding in _BOMS if data.startswith(bom)), "utf-8-sig")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        # Guessing a code page would silently change names, and with them the counts.
        line = data.count(b"\n", 0, error.start) + 1
        raise ExposureError(f"{name}, line {line}: the text is not UTF-8; save the file as UTF-8") from None


def _parquet_rows(name: str, data: bytes) -> Iterator[Row]:
    try:
        table = pq.ParquetFile(pa.BufferReader(data)).read(use_threads=False)
    except (pa.ArrowException, OSError) as error:
        raise ExposureError(f"{name} is not a readable parquet file: {first_line(error)}") from error
    rows = (row for batch in table.to_batches(10_000) for row in batch.to_pylist())
    for number, row in enumerate(rows, 1):
        yield Row(f"{name}, row {number}", row)


def _json_rows(name: str, text: str) -> Iterator[Row]:
    """Any run of JSON values, so that JSON Lines, an array and one indented object all work."""
    # Numbers stay as written: 3.10 must not become 3.1.
    decoder, space = json.JSONDecoder(parse_float=str), re.compile(r"\s*")
    position, line, counted = 0, 1, 0
    while (position := space.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise ExposureError(f"{name}, line {error.lineno}: bad JSON: {error.msg}") from None
        for number, entry in enumerate(value if isinstance(value, list) else [value], 1):
            place = f"{name}, entry {number}" if isinstance(value, list) else f"{name}, line {line}"
            if not isinstance(entry, dict):
                raise ExposureError(f"{place}: expected a JSON object")
            yield Row(place, entry)


def _table_rows(name: str, text: str, layouts: tuple[Set[str], ...]) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    skipped, delimiter, header = _find_header(name, lines, layouts)
    reader = csv.reader(lines[skipped + 1 :], delimiter=delimiter, strict=True, skipinitialspace=True)
    if delimiter == "\t" and not _is_well_quoted(lines[skipped + 1 :]):
        reader = csv.reader(lines[skipped + 1 :], delimiter=delimiter, quoting=csv.QUOTE_NONE)
    try:
        for cells in reader:
            place = f"{name}, line {skipped + 1 + reader.line_num}"
            if any(cell.strip() for cell in cells[len(header) :]):
                raise ExposureError(f"{place}: more cells than the header has; quote text that holds {delimiter!r}")
            if any(cell.strip() for cell in cells) and list(map(column_name, cells)) != header:
                yield Row(place, dict.fromkeys(header) | dict(zip(header, cells, strict=False)))
    except csv.Error as error:
        raise ExposureError(f"{name}, line {skipped + 1 + reader.line_num}: {error}") from None


def _is_well_quoted(lines: list[str]) -> bool:
    """TSV is as often written with no quoting at all, so that a cell may start with a quotation mark."""
    try:
        rows = csv.reader(lines, delimiter="\t", strict=True)
        return not any("\t" in cell for cells in rows for cell in cells)
    except csv.Error:
        return False


def _find_header(name: str, lines: list[str], layouts: tuple[Set[str], ...]) -> tuple[int, str, list[str]]:
    for skipped, line in enumerate(lines[:_MAX_TITLE_ROWS]):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            header = list(map(column_name, cells))
            if any(layout <= set(header) for layout in layouts):
                if repeated := next((each for each in header if each and header.count(each) > 1), None):
                    raise ExposureError(f"{name}, line {skipped + 1}: the column {repeated} is there twice")
                return skipped, delimiter, header
    wanted = ", ".join(sorted(layouts[0]))
    raise ExposureError(
        f"{name} is not JSON, and has no header row with the columns {wanted}" if lines else f"{name} is empty"
    )
