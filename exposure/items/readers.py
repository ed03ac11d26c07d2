"""Finds the files that a user names and streams their rows, from JSON, CSV, TSV, parquet or Excel."""

import codecs
import csv
import gzip
import io
import json
import posixpath
import re
import zlib
from collections.abc import Generator, Iterable, Iterator, Set
from contextlib import closing, contextmanager
from itertools import islice
from math import inf
from typing import IO, Any, Literal, NamedTuple

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq

from exposure.errors import ExposureError, first_line
from exposure.items import workbooks
from exposure.items.json_values import BadJson, json_values
from exposure.items.limits import MOST_ROW_CHARACTERS
from exposure.items.rows import Row, column_name
from exposure.own_files import files_of_tables
from exposure.progress import say

Layouts = tuple[Set[str], ...]
"""Sets of column names. A line that has all the names of one set is the header of a table."""

_DELIMITERS = ",\t;|"
_MAX_TITLE_ROWS = 20
_PARQUET_ROWS = 64
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "is an old Excel workbook; save it as .xlsx or CSV",
    (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"BZh9", b"\xfd7zXZ"): "is compressed; unpack it first",
    b"version https://git-lfs": "is a Git LFS pointer, not the data; run `git lfs pull`",
}
# SQuAD, TriviaQA and ExposureQA keep all their items in one JSON object, to which the limit on a row cannot apply.
_ONE_OBJECT = re.compile(r'\s*\{.*?"(?:data"\s*:\s*\[|sub"\s*:)', re.IGNORECASE | re.DOTALL)

# The default of 131,072 characters is less than the aliases of one item may take.
csv.field_size_limit(max(csv.field_size_limit(), MOST_ROW_CHARACTERS))

_BEAR_METADATA, _LAMA_METADATA = "metadata_relations.json", "relations.jsonl"
_EXTENSIONS = (".jsonl", ".json", ".csv", ".tsv", ".parquet", ".xlsx")


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def rows_in(filesystem: Any, path: str, layouts: Layouts) -> Iterator[Row]:
    with opened(filesystem, path) as file:
        yield from read_rows(path, file, layouts)


@contextmanager
def opened(filesystem: Any, path: str) -> Iterator[IO[bytes]]:
    try:
        with filesystem.open(path, "rb", compression="gzip" if path.lower().endswith(".gz") else None) as file:
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ExposureError(f"{path} cannot be unpacked: {first_line(error)}") from error


def read_rows(name: str, file: IO[bytes], layouts: Layouts) -> Iterator[Row]:
    match format_of(name, file):
        case "parquet":
            return _parquet_rows(name, file)
        case "workbook":
            return _workbook_rows(name, file, layouts)
        case "json":
            return _json_rows(name, file)
    return _table_rows(name, file, layouts)


def format_of(name: str, file: IO[bytes]) -> Literal["parquet", "workbook", "json", "table"]:
    file.seek(0)
    if (start := file.read(4)) in (b"PAR1", b"PK\x03\x04"):
        return "parquet" if start == b"PAR1" else "workbook"
    return "json" if re.match(r"\s*(?:\{\s*\"|\[\s*[{\]])", _start_of(name, file)) else "table"


@contextmanager
def as_text(name: str, file: IO[bytes], newline: str = "") -> Iterator[IO[str]]:
    """Decodes a file from its start, and leaves it open afterwards so that it can be read again."""
    file.seek(0)
    start = file.read(32)
    for magic, problem in _FOREIGN.items():
        if start.startswith(magic):  # type: ignore[arg-type]
            raise ExposureError(f"{name} {problem}")
    file.seek(0)
    encoding = next((encoding for bom, encoding in _BOMS if start.startswith(bom)), "utf-8-sig")
    text = io.TextIOWrapper(file, encoding, newline=newline)
    try:
        yield text
    except UnicodeDecodeError:
        # Guessing a code page would silently change names, and with them the counts.
        file.seek(0)
        line = next((n for n, each in enumerate(file, 1) if each.decode(errors="ignore").encode() != each), 1)
        raise ExposureError(f"{name}, line {line}: the text is not UTF-8; save the file as UTF-8") from None
    finally:
        if not file.closed:
            text.detach()


def lines_of(name: str, file: IO[bytes], newline: str = "") -> Generator[str, None, None]:
    with as_text(name, file, newline) as text:
        number = 0
        while line := text.readline(MOST_ROW_CHARACTERS + 1):
            number += 1
            if len(line) > MOST_ROW_CHARACTERS:
                raise ExposureError(f"{name}, line {number}: over the limit of {MOST_ROW_CHARACTERS:,} characters")
            yield line


def open_parquet(name: str, file: IO[bytes]) -> pq.ParquetFile:
    try:
        return pq.ParquetFile(file, pre_buffer=False, buffer_size=1 << 20)
    except (pa.ArrowException, OSError) as error:
        raise ExposureError(f"{name} is not a readable parquet file: {first_line(error)}") from error


def header_of(name: str, file: IO[bytes], layouts: Layouts) -> Header:
    """Finds the header of a CSV or TSV file, which may lie below some title rows."""
    number = 0
    with closing(lines_of(name, file)) as lines:
        for number, line in enumerate(islice(lines, _MAX_TITLE_ROWS), 1):
            for delimiter in _DELIMITERS:
                cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
                if columns := _columns(f"{name}, line {number}", cells, layouts):
                    return Header(number, delimiter, columns)
    wanted = ", ".join(sorted(layouts[0]))
    raise ExposureError(
        f"{name} is not JSON, and has no header row with the columns {wanted}" if number else f"{name} is empty"
    )


def _start_of(name: str, file: IO[bytes]) -> str:
    with as_text(name, file) as text:
        return text.read(1 << 12)


def _parquet_rows(name: str, file: IO[bytes]) -> Iterator[Row]:
    number = 0
    try:
        for batch in open_parquet(name, file).iter_batches(_PARQUET_ROWS, use_threads=False):
            # Python's objects take many times the memory of Arrow's, so large rows are converted one at a time.
            is_large = batch.nbytes > MOST_ROW_CHARACTERS
            for part in [batch.slice(row, 1) for row in range(len(batch))] if is_large else [batch]:
                if part.nbytes > MOST_ROW_CHARACTERS:
                    raise ExposureError(f"{name}, row {number + 1}: over the limit of {MOST_ROW_CHARACTERS:,} bytes")
                for values in part.to_pylist():
                    number += 1
                    yield Row(f"{name}, row {number}", values)
    except (pa.ArrowException, OSError) as error:
        raise ExposureError(f"{name} is not a readable parquet file: {first_line(error)}") from error


def _json_rows(name: str, file: IO[bytes]) -> Iterator[Row]:
    limit = inf if _ONE_OBJECT.match(_start_of(name, file)) else MOST_ROW_CHARACTERS
    with as_text(name, file) as text:
        try:
            # Numbers stay as written: 3.10 must not become 3.1.
            for value in json_values(text, json.JSONDecoder(parse_float=str), limit):
                if not isinstance(value.content, dict):
                    raise ExposureError(f"{name}, {value.place}: expected a JSON object")
                yield Row(f"{name}, {value.place}", value.content)
        except BadJson as error:
            raise ExposureError(f"{name}, {error}") from None


def _table_rows(name: str, file: IO[bytes], layouts: Layouts) -> Iterator[Row]:
    header = header_of(name, file, layouts)

    def below() -> Iterator[str]:
        return islice(lines_of(name, file), header.line, None)

    if header.delimiter == "\t" and not _is_well_quoted(below()):
        reader = csv.reader(below(), delimiter="\t", quoting=csv.QUOTE_NONE)
    else:
        reader = csv.reader(below(), delimiter=header.delimiter, strict=True, skipinitialspace=True)
    try:
        for cells in reader:
            place = f"{name}, line {header.line + reader.line_num}"
            if any(cell.strip() for cell in cells[len(header.columns) :]):
                raise ExposureError(
                    f"{place}: more cells than the header has; quote text that holds {header.delimiter!r}"
                )
            if row := _row_of(place, header.columns, cells):
                yield row
    except csv.Error as error:
        raise ExposureError(f"{name}, line {header.line + reader.line_num}: {error}") from None


def _workbook_rows(name: str, file: IO[bytes], layouts: Layouts) -> Iterator[Row]:
    """Reads the one sheet that has a header. Other sheets, such as notes, are named and left out."""
    with workbooks.sheets_of(name, file) as sheets:
        tables, others = [], []
        for sheet in sheets:
            top = list(islice(workbooks.cells_of(name, sheet, check=False), _MAX_TITLE_ROWS))
            headers = ((line, _columns(f"{name}, line {line}", cells, layouts)) for line, cells in enumerate(top, 1))
            if found := next((each for each in headers if each[1]), None):
                tables.append((sheet, *found))
            elif any(map(any, top)):
                others.append(sheet.title)
        if len(tables) > 1:
            titles = ", ".join(sheet.title for sheet, _, _ in tables)
            raise ExposureError(f"{name} has a table on each of the sheets {titles}; keep one, or save each as a file")
        if not tables:
            wanted = f"has no sheet with a header row of the columns {', '.join(sorted(layouts[0]))}"
            raise ExposureError(f"{name} {wanted if others else 'is empty'}")
        ((sheet, header_line, columns),) = tables
        if others:
            say(f"{name}: reading the sheet {sheet.title}; left out (no header row): {', '.join(others)}")
        for line, cells in islice(enumerate(workbooks.cells_of(name, sheet), 1), header_line, None):
            padded = cells + [""] * (len(columns) - len(cells))  # Excel does not store a row's last empty cells
            if row := _row_of(f"{name}, line {line}", columns, padded):
                yield row


def _row_of(place: str, columns: list[str], cells: list[str]) -> Row | None:
    """Returns None for a blank row, and for the header where joined files repeat it."""
    if not any(cell.strip() for cell in cells):
        return None
    if column_name(cells[0]) == columns[0] and list(map(column_name, cells)) == columns:
        return None
    return Row(place, dict.fromkeys(columns) | dict(zip(columns, cells, strict=False)))


def _is_well_quoted(lines: Iterable[str]) -> bool:
    """Much TSV is written with no quoting at all. A cell of it may start with a quotation mark that never closes."""
    try:
        return not any("\t" in "".join(cells) for cells in csv.reader(lines, delimiter="\t", strict=True))
    except csv.Error:
        return False


def _columns(place: str, cells: list[str], layouts: Layouts) -> list[str]:
    """Returns the column names if these cells are a header, and otherwise an empty list."""
    columns = list(map(column_name, cells))
    if not any(layout <= set(columns) for layout in layouts):
        return []
    if repeated := next((each for each in columns if each and columns.count(each) > 1), None):
        raise ExposureError(f"{place}: the column {repeated} is there twice")
    return columns


def read_file_rows(key: str, path: str, *layouts: frozenset[str]) -> Iterator[Row]:
    filesystem, files = _locate(key, path)
    for file in files:
        yield from rows_in(filesystem, file, layouts)


def _locate(key: str, path: str) -> tuple[Any, list[str]]:
    try:
        filesystem, root = fsspec.core.url_to_fs(path)
        if filesystem.isfile(root):
            return filesystem, [root]
        found = filesystem.find(root) if filesystem.isdir(root) else filesystem.glob(root)
    except (ImportError, ValueError, OSError) as error:
        raise ExposureError(f"{key} {path} cannot be read: {first_line(error)}") from error
    if not found and not filesystem.exists(root):
        raise ExposureError(f"{key} {path} does not exist")
    found = set(found) - files_of_tables(filesystem, found) or found
    names = {file: posixpath.basename(file).removesuffix(".gz") or "." for file in sorted(found)}
    data = [file for file, name in names.items() if name.lower().endswith(_EXTENSIONS) and name[0] not in "._~"]
    others = [posixpath.basename(file) for file in sorted(names.keys() - data) if names[file][0] not in "._~"]
    if others := [name for name in others if not name.upper().startswith(("README", "LICENSE"))]:
        more = f" and {len(others) - 10:,} more" if len(others) > 10 else ""
        say(f"{key}: left out (not {', '.join(_EXTENSIONS)}): {', '.join(others[:10])}{more}")
    # BEAR and LAMA name their files of facts P19.jsonl and so on, and keep the relations' templates beside them.
    described = any(names[file][1:].partition(".")[0].isdigit() for file in data)
    return filesystem, [file for file in data if not (described and names[file] in (_BEAR_METADATA, _LAMA_METADATA))]
