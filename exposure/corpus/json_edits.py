"""Takes whole rows out of a JSON file, and writes the file again with rows removed and added."""

import codecs
import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from exposure.arrays import Ints
from exposure.corpus import archives, json_rows
from exposure.corpus.edits import COPY, REMOVED, Arrivals, Change, Edits, change_of
from exposure.corpus.files import open_file
from exposure.corpus.shards import Shard


def whole_rows(file: IO[bytes], shard: Shard, rows: Ints) -> Iterator[bytes]:
    """Yields the content of these rows, which are in rising order."""
    wanted = set(rows.tolist())
    for number, (row, _) in enumerate(islice(json_rows.rows_of(archives.unpacked(file)), max(wanted, default=-1) + 1)):
        if number in wanted:
            yield _line(row)


def write_edited(file: IO[bytes], shard: Shard, edits: Edits, sink: IO[bytes]) -> list[Change]:
    """Lines keep their bytes. The rows of an array or of an indented file are written anew, one on each line."""
    changes: list[Change] = []
    with archives.packed_like(file, sink) as output:
        stream = archives.unpacked(file)
        is_array = json_rows.is_array(stream.peek())
        output.write(b"[\n" if is_array else b"")
        for number, line in enumerate(_edited_lines(json_rows.rows_of(stream), shard, edits, changes)):
            output.write(b"," + line if is_array and number else line)
        output.write(b"]\n" if is_array else b"")
    return changes


def _edited_lines(
    rows: Iterator[json_rows.SizedRow], shard: Shard, edits: Edits, changes: list[Change]
) -> Iterator[bytes]:
    def doc_id(row: Any) -> str | None:
        return json_rows.document_of(json_rows.fields_of(row), shard.text_column).id

    copies = iter(edits.copies)
    first = list(islice(copies, 1))
    arrivals = Arrivals(chain(first, copies), _count_rows(shard) if first else 0)
    removed, written = set(edits.removed.tolist()), 0
    for number, (row, size) in enumerate(chain(rows, [(None, None)])):
        for _, copy in arrivals.up_to(number):
            changes.append(change_of(COPY, doc_id(copy.content), copy.shard, copy.row, written))
            written += 1
            yield copy.content
        if number in removed:
            changes.append(change_of(REMOVED, doc_id(row), shard.name, number))
        elif size is not None:
            written += 1
            yield _line(row)


def _count_rows(shard: Shard) -> int:
    with open_file(shard.uri) as file:
        return sum(1 for _ in json_rows.rows_of(archives.unpacked(file)))


def _line(row: Any) -> bytes:
    if not isinstance(row, bytes):
        # Half of a surrogate pair has no UTF-8, and becomes the escape that it was.
        row = json.dumps(row, ensure_ascii=False).encode(errors="backslashreplace")
    row = row.removeprefix(codecs.BOM_UTF8)
    return row if row.endswith(b"\n") else row + b"\n"
