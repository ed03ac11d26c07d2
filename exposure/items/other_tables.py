"""Reads the tables that users give beside their items: answers, edits, choices, a training order and passages."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import closing, suppress
from itertools import pairwise
from typing import Any, NamedTuple

import fsspec

from exposure.errors import ExposureError, first_line
from exposure.items.date_cells import object_of, with_dates
from exposure.items.item import accepted_answers
from exposure.items.readers import (
    format_of,
    lines_of,
    read_file_rows,
)
from exposure.items.rows import ColumnCheck, FormattedNumber, Row, known_id
from exposure.settings import MOST_COPIES

# 3.0 comes from a column of floats. 1.000 may be one or a thousand.
_WHOLE_NUMBER = re.compile(r"(\d{1,12})(?:[.,]00?)?")

# 1.500 may be one and a half, or fifteen hundred as much of Europe writes it.
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}\.\d{3}")

# Our own name for each column comes first. The others are those of Pyserini, BEIR and PyTerrier.
_ITEM = ("item_id", "qid", "query_id")
_DOCUMENT = ("doc_id", "docid", "docno", "corpus_id")
_TEXT = ("text", "passage", "contents")
_ID_IN_A_COLLECTION = (*_DOCUMENT, "id", "_id")
_UNREADABLE = (OSError, EOFError, zlib.error)
_LINE_OF_A_RUN = re.compile(
    r"\s*(?P<item_id>\S+)\s+\S+\s+(?P<doc_id>\S+)\s+(?P<rank>\d+)\s+(?P<score>[-+]?[\d.]+(?:[eE][-+]?\d+)?)\s+\S+\s*"
)


def read_item_ids(key: str, path: str) -> list[Row]:
    rows = list(read_file_rows(key, path, frozenset(("item_id",))))
    if not rows:
        raise ExposureError(f"{key} {path} names no items")
    for row in rows:
        _require_column(row, "item_id")
        row.required("item_id")
    return rows


def read_copies(path: str, default: int | None) -> list[tuple[Row, int]]:
    """`default` serves the rows that give no number, as those of the report's add_data.csv do."""
    return [(row, _copies(row, default)) for row in read_item_ids("rewrite.items", path)]


def copies_by_item(rows: list[tuple[Row, int]], known: Set[str]) -> dict[str, int]:
    """An item may have several rows if they agree, since add_data.csv has one for each model."""
    copies: dict[str, int] = {}
    for row, number in rows:
        if (earlier := copies.setdefault(item_id := known_id(row, known), number)) != number:
            raise row.error(f"{item_id} has copies {number} here and {earlier} further up; keep one of the rows")
    return copies


def _copies(row: Row, default: int | None) -> int:
    if default is None:
        _require_column(row, "copies", "; add it, or give one number for all rows with rewrite.copies=N")
    elif "copies" not in row.values or row.optional("copies") is None:
        return default
    cell = row.values["copies"]
    text = str(cell.number) if isinstance(cell, FormattedNumber) else row.required("copies")
    if not (number := _WHOLE_NUMBER.fullmatch(text)) or int(number[1]) > MOST_COPIES:
        raise row.error(f"copies is {text!r}; write a whole number from 0 to {MOST_COPIES}, in plain digits")
    return int(number[1])


def _require_column(row: Row, column: str, advice: str = "") -> None:
    if column not in row.values:
        raise row.error(f"the column {column} is missing, among {', '.join(list(row.values)[:20])}{advice}")


def read_order(path: str) -> list[Row]:
    rows = list(read_file_rows("training.order", path, frozenset(("shard",))))
    if not rows:
        raise ExposureError(f"training.order {path} names no shards")
    for row in rows:
        _require_column(row, "shard", "; it names the shard that each row stands for")
        row.required("shard")
    return rows


def tokens_of(rows: list[Row]) -> list[int]:
    """The tokens that the model was trained on in each row."""
    return [_whole_number(row, "tokens", "it holds the tokens that were trained on in each row") for row in rows]


def steps_of(rows: list[Row]) -> list[int]:
    """The steps that each row took. The column `step` holds the trainer's count at the end of the row."""
    meaning = "it holds the step at which each row was finished. With a column tokens, give training.tokens_per_step"
    ends = [0, *(_whole_number(row, "step", meaning) for row in rows)]
    for row, (before, end) in zip(rows, pairwise(ends), strict=True):
        if end < before:
            raise row.error(f"step falls from {before:,} to {end:,}; it must be the step at which the row was finished")
    return [end - before for before, end in pairwise(ends)]


def _whole_number(row: Row, column: str, meaning: str) -> int:
    _require_column(row, column, f"; {meaning}")
    text, number = row.required(column), row.number(column)
    if number is None or number < 0 or number % 1 or _AMBIGUOUS.fullmatch(text):
        raise row.error(f"{column} is {text!r}; write a whole number, in plain digits")
    return int(number)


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


def read_answers(path: str) -> list[tuple[Row, str, str | None]]:
    """Returns each row with its item id and its answer. An empty answer counts as wrong, and a null one as missing."""
    answers, columns = [], ColumnCheck()
    for row in read_file_rows("answers.path", path, frozenset(("item_id", "answer"))):
        columns.check(row, ("item_id", "answer", "model"))
        if "answer" not in row.values:
            raise row.error("answer is missing")
        text = None if row.values["answer"] is None else row.optional("answer") or ""
        answers.append((row, row.required_id("item_id"), text))
    if not answers:
        raise ExposureError(f"answers.path {path} holds no answers")
    return answers


def read_edits(path: str) -> list[tuple[Row, str, list[str]]]:
    """Returns each row of `report.edits` with its item id and the answers that its new object makes right."""
    edits, columns = [], ColumnCheck()
    for row in read_file_rows("report.edits", path, frozenset(("item_id", "object"))):
        columns.check(row, ("item_id", "object", "object_aliases"))
        answers = accepted_answers(object_of(row, "object"), with_dates(row.texts("object_aliases")))
        edits.append((row, row.required_id("item_id"), answers))
    if not edits:
        raise ExposureError(f"report.edits {path} holds no edits")
    return edits
