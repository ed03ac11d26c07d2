"""Reads what the user's retriever found for each item: a table of passages, or a TREC run with its collection."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import closing, suppress
from typing import Any, NamedTuple

import fsspec

from exposure.errors import ExposureError, first_line
from exposure.items.columns import ColumnCheck
from exposure.items.files import read_file_rows
from exposure.items.ids import known_id
from exposure.items.readers import format_of, lines_of
from exposure.items.rows import Row

# Our own name for each column comes first. The others are those of Pyserini, BEIR and PyTerrier.
_ITEM = ("item_id", "qid", "query_id")
_DOCUMENT = ("doc_id", "docid", "docno", "corpus_id")
_TEXT = ("text", "passage", "contents")
_ID_IN_A_COLLECTION = (*_DOCUMENT, "id", "_id")
_UNREADABLE = (OSError, EOFError, zlib.error)
_LINE_OF_A_RUN = re.compile(
    r"\s*(?P<item_id>\S+)\s+\S+\s+(?P<doc_id>\S+)\s+(?P<rank>\d+)\s+(?P<score>[-+]?[\d.]+(?:[eE][-+]?\d+)?)\s+\S+\s*"
)


class Hit(NamedTuple):
    row: Row
    doc_id: str | None
    text: str | None
    """None if it has to be looked up by `doc_id`."""
    order: tuple[float, float]


def read_hits(path: str, most: int, item_ids: Set[str] | None = None) -> dict[str, list[Hit]]:
    """Returns each item's best hits: by rank, then by falling score, and then in the order of the file.

    `item_ids` is None while the study's items are not yet known.
    """
    layouts = (frozenset((item, other)) for item in _ITEM for other in (*_TEXT, *_DOCUMENT))
    rows = _rows_of_a_run(path) if _is_a_run(path) else read_file_rows("ask.passages", path, *layouts)
    hits: dict[str, list[Hit]] = defaultdict(list)
    columns = ColumnCheck()
    for row in rows:
        _column(row, (*_TEXT, *_DOCUMENT))
        columns.check(row, (*_ITEM, *_DOCUMENT, *_TEXT, "rank", "score"))
        column, rank, score = _column(row, _ITEM), row.number("rank"), row.number("score")
        item_id = row.required_id(column)
        order = (float("inf") if rank is None else rank, float("inf") if score is None else -score)
        text = _cell(row, _TEXT)
        hit = Hit(row, _cell(row, _DOCUMENT, Row.optional if text else Row.id), text, order)
        if hit.doc_id or hit.text:
            item_id = item_id if item_ids is None else known_id(row, item_ids, column)
            hits[item_id] = _best([*hits[item_id], hit], most)
    if not hits:
        raise ExposureError(f"ask.passages {path} holds no passages")
    return hits


def read_collection(path: str, doc_ids: Set[str]) -> dict[str, str]:
    """Streams a table of documents, and keeps the texts of those that are wanted."""
    layouts = (frozenset((doc_id, text)) for doc_id in _ID_IN_A_COLLECTION for text in _TEXT)
    texts: dict[str, str] = {}
    for row in read_file_rows("ask.collection", path, *layouts):
        doc_id = row.id(_column(row, _ID_IN_A_COLLECTION))
        text = row.optional(_column(row, _TEXT)) if doc_id in doc_ids else None
        if doc_id and text and texts.setdefault(doc_id, text) != text:
            raise row.error(f"the id {doc_id} is there twice, with different texts")
    return texts


def _best(hits: Sequence[Hit], most: int) -> list[Hit]:
    distinct: dict[tuple[str | None, str | None], Hit] = {}
    for hit in sorted(hits, key=lambda each: each.order):
        distinct.setdefault((hit.doc_id, hit.text), hit)
    return list(distinct.values())[:most]


def _column(row: Row, names: Sequence[str]) -> str:
    if found := next((name for name in names if name in row.values), None):
        return found
    raise row.error(f"the column {names[0]} is missing, among {', '.join(list(row.values)[:20])}")


def _cell(row: Row, names: Sequence[str], read: Callable[[Row, str], str | None] = Row.optional) -> str | None:
    return next((read(row, name) for name in names if name in row.values), None)


def _is_a_run(path: str) -> bool:
    """A path that cannot be opened is left to the reader of tables, which takes folders and names the cause."""
    with suppress(ImportError, ValueError, *_UNREADABLE), _opened(path) as file, closing(lines_of(path, file)) as lines:
        return format_of(path, file) == "table" and bool(_LINE_OF_A_RUN.fullmatch(next(filter(str.strip, lines), "")))
    return False


def _rows_of_a_run(path: str) -> Iterator[Row]:
    try:
        with _opened(path) as file:
            for number, line in enumerate(lines_of(path, file), 1):
                if fields := _LINE_OF_A_RUN.fullmatch(line):
                    yield Row(f"{path}, line {number}", fields.groupdict())
                elif line.strip():
                    raise ExposureError(
                        f"{path}, line {number}: expected a qid, Q0, a document id, rank, score and tag"
                    )
    except _UNREADABLE as error:
        raise ExposureError(f"ask.passages {path} cannot be read: {first_line(error)}") from error


def _opened(path: str) -> Any:
    return fsspec.open(path, "rb", compression="infer", expand=False)
