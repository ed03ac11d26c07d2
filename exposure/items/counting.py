"""Counts the items in files without reading them as items, so that millions too many are refused in seconds."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from exposure.items import limits
from exposure.items.readers import Layouts, as_text, format_of, header_of, open_parquet, opened

_CHUNK = 1 << 22
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"{}'))
_KEY_OF_AN_ITEM = re.compile(rb'"(?:[qQ]uestion|sub)"\s*:')


def check_size(filesystem: Any, files: Sequence[str], layouts: Layouts, path: str) -> None:
    """Refuses files that together hold more items than the limit. Their other faults are left to the readers."""
    # Each step is slower and more exact than the last, and is needed only if the last left the limit in reach.
    for count in (_at_most, partial(_exactly, layouts=layouts)):
        total = 0
        for name in files:
            with opened(filesystem, name) as file:
                if (total := total + count(name, file)) > limits.MOST_ITEMS:
                    break
        if total <= limits.MOST_ITEMS:
            return
    limits.check_count(total, path)


def _at_most(name: str, file: IO[bytes]) -> int:
    """Every item in text takes a line of its own or an opening brace."""
    kind = format_of(name, file)
    if kind in ("parquet", "workbook"):
        return _exactly(name, file, ())
    file.seek(0)
    total = 1
    while total <= limits.MOST_ITEMS and (chunk := file.read(_CHUNK)):
        total += chunk.count(b"{") if kind == "json" else max(chunk.count(b"\n"), chunk.count(b"\r"))
    return total


def _exactly(name: str, file: IO[bytes], layouts: Layouts) -> int:
    """Counts only until the limit is passed."""
    match format_of(name, file):
        case "parquet":
            return open_parquet(name, file).metadata.num_rows
        case "workbook":
            return _rows_of_workbook(file)
        case "json":
            objects = _outermost_objects(name, file)
            return objects if objects > 1 else _items_in_one_object(name, file)
    return _rows_of_table(name, file, layouts)


def _rows_of_table(name: str, file: IO[bytes], layouts: Layouts) -> int:
    """No Python code runs for each row here, which makes it several times faster than reading the rows."""
    header = header_of(name, file, layouts)
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE) if header.delimiter == "\t" else (csv.QUOTE_MINIMAL,):
        with as_text(name, file) as text, suppress(csv.Error):
            lines = islice(chain.from_iterable(_blocks_of_lines(text)), header.line, None)
            rows = csv.reader(lines, delimiter=header.delimiter, quoting=quoting, strict=True, skipinitialspace=True)
            return sum(islice(filter(None, map(any, rows)), limits.MOST_ITEMS + 1))
    return 0


def _blocks_of_lines(text: IO[str]) -> Iterator[io.StringIO]:
    """Reading single lines from an fsspec file would call into Python for each of them."""
    while block := text.read(_CHUNK):
        yield io.StringIO(block + text.readline(limits.MOST_ROW_CHARACTERS), newline="")


def _chunks(name: str, file: IO[bytes]) -> Iterator[bytes]:
    """Yields JSON in UTF-8, less the escapes that could be taken for the end of a string."""
    with as_text(name, file) as text:
        while chunk := text.read(_CHUNK):
            while chunk.endswith("\\") and (more := text.read(1)):
                chunk += more
            yield chunk.encode().replace(b"\\\\", b"").replace(b'\\"', b"")


def _outermost_objects(name: str, file: IO[bytes]) -> int:
    """Counts the braces outside of strings that close an object which lies in no other object."""
    objects = depth = quotes = 0
    for chunk in _chunks(name, file):
        # Most strings hold no brace, and dropping their pairs of quotation marks leaves little to work on.
        signs = np.frombuffer(chunk.translate(None, _NOT_STRUCTURE).replace(b'""', b""), np.uint8)
        is_quote = signs == ord('"')
        braces = signs[~is_quote & ((quotes + np.cumsum(is_quote)) % 2 == 0)]
        depths = depth + np.cumsum(np.where(braces == ord("{"), 1, -1))
        quotes, depth = quotes + int(is_quote.sum()), int(depths[-1]) if len(depths) else depth
        if (objects := objects + int(np.count_nonzero(depths == 0))) > limits.MOST_ITEMS:
            break
    return objects


def _items_in_one_object(name: str, file: IO[bytes]) -> int:
    """Counts by the key that each item of SQuAD, TriviaQA and ExposureQA has once."""
    total, tail = 0, b""
    for chunk in _chunks(name, file):
        total += len(_KEY_OF_AN_ITEM.findall(tail + chunk)) - len(_KEY_OF_AN_ITEM.findall(tail))
        if total > limits.MOST_ITEMS:
            break
        tail = chunk[-32:]
    return total


def _rows_of_workbook(file: IO[bytes]) -> int:
    """Counts the rows with a value in the largest sheet, less its header. openpyxl would take minutes for that."""
    rows, tail = 0, b""
    try:
        with ZipFile(file) as archive:
            sheets = [each for each in archive.infolist() if each.filename.startswith("xl/worksheets/")]
            with archive.open(max(sheets, key=lambda each: each.file_size)) as sheet:
                while chunk := sheet.read(_CHUNK):
                    *whole, tail = (tail[-_CHUNK:] + chunk).split(b"</row>")
                    rows += sum(b"</v>" in row or b"</is>" in row for row in whole)
    except (BadZipFile, ValueError):
        return 0
    return max(rows - 1, 0)
