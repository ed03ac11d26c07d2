"""Finds the files that a user names and streams their rows, from JSON, CSV, TSV, parquet or Excel."""

import csv
import gzip
import io
import json
import posixpath
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from math import inf
from typing import IO, Literal, NamedTuple, cast

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq

from exposure.errors import ExposureError, first_line
from exposure.items import limits, workbooks
from exposure.items.json_values import BadJson, json_values
from exposure.items.limits import MOST_ROW_CHARACTERS
from exposure.items.rows import MOST_TITLE_ROWS, Headers, Row, columns_if_header, table_row
from exposure.own_files import files_of_tables
from exposure.progress import say

_EXTENSIONS = (".jsonl", ".json", ".csv", ".tsv", ".parquet", ".xlsx")
_DELIMITERS = ",\t;|"
_PARQUET_ROWS, _BYTES_AT_ONCE = 64, 1 << 22
_STARTS_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*[{\]])')
# SQuAD, TriviaQA and ExposureQA keep all their items in one JSON object, to which the limit on a row cannot apply.
_ONE_OBJECT = re.compile(r'\s*\{.*?"(?:data"\s*:\s*\[|sub"\s*:)', re.IGNORECASE | re.DOTALL)

# The default of 131,072 characters is less than the aliases of one item may take.
csv.field_size_limit(max(csv.field_size_limit(), MOST_ROW_CHARACTERS))


class File(NamedTuple):
    """One of the user's files, on any filesystem. It is unpacked as it is read if its name ends in `.gz`."""

    filesystem: fsspec.AbstractFileSystem
    path: str

    @property
    def name(self) -> str:
        """The file's name, less its folder and any `.gz`."""
        return posixpath.basename(self.path).removesuffix(".gz")

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        compression = "gzip" if self.path.lower().endswith(".gz") else None
        try:
            with self.filesystem.open(self.path, "rb", compression=compression) as content:
                yield content
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ExposureError(f"{self.path} cannot be unpacked: {first_line(error)}") from error

    def lines(self, newline: str = "") -> Iterator[str]:
        with self.opened() as content:
            yield from lines_of(self.path, content, newline)

    def format(self) -> Literal["parquet", "workbook", "json", "one_object", "text"]:
        """The format is told from the content, whatever the file is called."""
        with self.opened() as content:
            if (magic := content.read(4)) in (b"PAR1", b"PK\x03\x04"):
                return "parquet" if magic == b"PAR1" else "workbook"
            content.seek(0)
            with _as_text(self.path, content) as text:
                start = text.read(1 << 12)
        if not _STARTS_JSON.match(start):
            return "text"
        return "one_object" if _ONE_OBJECT.match(start) else "json"

    def rows(self, headers: Headers) -> Iterator[Row]:
        match self.format():
            case "parquet":
                yield from _parquet_rows(self)
            case "workbook":
                with self.opened() as content:
                    yield from workbooks.rows_of(self.path, content, headers)
            case "json":
                yield from _json_rows(self, MOST_ROW_CHARACTERS)
            case "one_object":
                yield from _json_rows(self, inf)
            case "text":
                yield from _delimited_rows(self, headers)


def read_file_rows(key: str, path: str, *headers: frozenset[str]) -> Iterator[Row]:
    """Yields the rows of a file, or of all the files in a folder or glob.

    `key` is what messages call the path, such as `answers.path`. A line of a table is its header if it has all the
    column names of any one of `headers`.
    """
    for file in find_files(key, path):
        yield from file.rows(headers)


def find_files(key: str, path: str) -> list[File]:
    """Returns the file that `path` names, or the data files in a folder or glob. Other files there are named."""
    try:
        filesystem, root = fsspec.core.url_to_fs(path)
        if filesystem.isfile(root):
            return [File(filesystem, root)]
        found = filesystem.find(root) if filesystem.isdir(root) else filesystem.glob(root)
    except (ImportError, ValueError, OSError) as error:
        raise ExposureError(f"{key} {path} cannot be read: {first_line(error)}") from error
    if not found and not filesystem.exists(root):
        raise ExposureError(f"{key} {path} does not exist")
    found = set(found) - files_of_tables(filesystem, found) or found
    data, others = [], []
    for file in (File(filesystem, each) for each in sorted(found)):
        name = posixpath.basename(file.path)
        if name.startswith((".", "_", "~")):  # hidden files, Spark's markers and Excel's locks
            continue
        if file.name.lower().endswith(_EXTENSIONS):
            data.append(file)
        elif not name.upper().startswith(("README", "LICENSE")):
            others.append(name)
    if others:
        more = f" and {len(others) - 10:,} more" if len(others) > 10 else ""
        say(f"{key}: left out (not {', '.join(_EXTENSIONS)}): {', '.join(others[:10])}{more}")
    return data


def check_size(files: Sequence[File], headers: Headers, path: str) -> None:
    """Refuses files that together have more rows than a store may have items, before those items fill the memory."""
    if sum(map(_most_rows, files)) > limits.MOST_ITEMS:
        rows = (row for file in files for row in file.rows(headers))
        limits.check_count(sum(1 for _ in islice(rows, limits.MOST_ITEMS + 1)), path)


def lines_of(name: str, content: IO[bytes], newline: str = "") -> Iterator[str]:
    """Yields the lines of an open file, which messages call `name`. `newline` is as for `open`."""
    with _as_text(name, content, newline) as text:
        for number, line in enumerate(iter(lambda: text.readline(MOST_ROW_CHARACTERS + 1), ""), 1):
            if len(line) > MOST_ROW_CHARACTERS:
                raise ExposureError(f"{name}, line {number}: over the limit of {MOST_ROW_CHARACTERS:,} characters")
            yield line


@contextmanager
def _as_text(name: str, content: IO[bytes], newline: str = "") -> Iterator[IO[str]]:
    """Reads only Unicode, because a wrong guess at another encoding would change names, and with them the counts."""
    buffered = io.BufferedReader(cast(io.RawIOBase, content))
    try:
        with io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)), newline=newline) as text:
            yield text
    except UnicodeDecodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 20].decode(errors="replace")
        raise ExposureError(
            f"{name} is not UTF-8 text, near {near!r}; save it as UTF-8 (in Excel, as CSV UTF-8 or .xlsx), "
            "or unpack it if it is compressed"
        ) from None


def _most_rows(file: File) -> int:
    """A quick upper bound, which spares nearly all files the count. A row of text takes a line or a brace."""
    kind = file.format()
    if kind == "workbook":
        return workbooks.MOST_ROWS
    if kind == "parquet":
        with _parquet(file) as parquet:
            return parquet.metadata.num_rows
    signs, total = (b"\n", b"\r") if kind == "text" else (b"{",), 1
    with file.opened() as content:
        while total <= limits.MOST_ITEMS and (block := content.read(_BYTES_AT_ONCE)):
            total += max(map(block.count, signs))
    return total


@contextmanager
def _parquet(file: File) -> Iterator[pq.ParquetFile]:
    with file.opened() as content:
        try:
            yield pq.ParquetFile(content, pre_buffer=False, buffer_size=1 << 20)
        except (pa.ArrowException, OSError) as error:
            raise ExposureError(f"{file.path} is not a readable parquet file: {first_line(error)}") from error


def _parquet_rows(file: File) -> Iterator[Row]:
    number = 1
    with _parquet(file) as parquet:
        for batch in parquet.iter_batches(_PARQUET_ROWS, use_threads=False):
            # Python's objects take many times the memory of Arrow's, so large rows are converted one at a time.
            is_large = batch.nbytes > MOST_ROW_CHARACTERS
            for part in [batch.slice(row, 1) for row in range(len(batch))] if is_large else [batch]:
                if part.nbytes > MOST_ROW_CHARACTERS:
                    raise ExposureError(f"{file.path}, row {number}: over the limit of {MOST_ROW_CHARACTERS:,} bytes")
                for values in part.to_pylist():
                    yield Row(f"{file.path}, row {number}", values)
                    number += 1


def _json_rows(file: File, most_characters: float) -> Iterator[Row]:
    with file.opened() as content, _as_text(file.path, content) as text:
        try:
            # Numbers stay as written: 3.10 must not become 3.1.
            for value in json_values(text, json.JSONDecoder(parse_float=str), most_characters):
                if not isinstance(value.content, dict):
                    raise ExposureError(f"{file.path}, {value.place}: expected a JSON object")
                yield Row(f"{file.path}, {value.place}", value.content)
        except BadJson as error:
            raise ExposureError(f"{file.path}, {error}") from None


def _delimited_rows(file: File, headers: Headers) -> Iterator[Row]:
    lines = file.lines()
    header_line, delimiter, columns = _take_header(file.path, lines, headers)
    if delimiter == "\t" and not _is_well_quoted(islice(file.lines(), header_line, None)):
        reader = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    else:
        reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        for cells in reader:
            place = f"{file.path}, line {header_line + reader.line_num}"
            if any(cell.strip() for cell in cells[len(columns) :]):
                raise ExposureError(f"{place}: more cells than the header has; quote text that holds {delimiter!r}")
            if row := table_row(place, columns, cells, delimiter):
                yield row
    except csv.Error as error:
        raise ExposureError(f"{file.path}, line {header_line + reader.line_num}: {error}") from None


def _take_header(name: str, lines: Iterator[str], headers: Headers) -> tuple[int, str, list[str]]:
    """Reads past any title rows, and returns the header's line number, its delimiter and its columns."""
    first = ""
    for number, line in enumerate(islice(lines, MOST_TITLE_ROWS), 1):
        first = first or line.strip()[:80]
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            if columns := columns_if_header(f"{name}, line {number}", cells, headers):
                return number, delimiter, columns
    if not first:
        raise ExposureError(f"{name} is empty")
    if first.startswith("version https://git-lfs"):
        raise ExposureError(f"{name} is a Git LFS pointer, not the data; run `git lfs pull`")
    wanted = ", ".join(sorted(headers[0]))
    raise ExposureError(f"{name} is not JSON, and has no header row with the columns {wanted}; it starts {first!r}")


def _is_well_quoted(lines: Iterable[str]) -> bool:
    """Much TSV is written with no quoting at all. A cell of it may start with a quotation mark that never closes."""
    try:
        return not any("\t" in "".join(cells) for cells in csv.reader(lines, delimiter="\t", strict=True))
    except csv.Error:
        return False
