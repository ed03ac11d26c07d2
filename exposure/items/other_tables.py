"""Reads the tables that users give beside their items: answers, edits, choices, a training order and passages."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import chain, pairwise
from typing import NamedTuple

from exposure.errors import ExposureError
from exposure.items.date_cells import object_of, with_dates
from exposure.items.finder import ItemFinder
from exposure.items.item import accepted_answers
from exposure.items.readers import (
    File,
    find_files,
    read_file_rows,
)
from exposure.items.rows import ColumnCheck, Row, known_id
from exposure.language.packs import Language
from exposure.settings import MOST_COPIES

# Our own name for each column comes first. The others are those of Pyserini, BEIR and PyTerrier.
_ITEM = ("item_id", "qid", "query_id")
_DOCUMENT = ("doc_id", "docid", "docno", "corpus_id")
_TEXT = ("text", "passage", "contents")
_ID_IN_A_COLLECTION = (*_DOCUMENT, "id", "_id")
_LINE_OF_A_RUN = re.compile(
    r"\s*(?P<item_id>\S+)\s+\S+\s+(?P<doc_id>\S+)\s+(?P<rank>\d+)\s+(?P<score>[-+]?[\d.]+(?:[eE][-+]?\d+)?)\s+\S+\s*"
)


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


def read_edits(path: str, language: Language) -> list[tuple[Row, str, list[str]]]:
    """Returns each row of `report.edits` with its item id and the answers that its new object makes right."""
    edits, columns = [], ColumnCheck()
    for row in read_file_rows("report.edits", path, frozenset(("item_id", "object"))):
        columns.check(row, ("item_id", "object", "object_aliases"))
        answers = accepted_answers(object_of(row, "object"), with_dates(row.texts("object_aliases")), language)
        edits.append((row, row.required_id("item_id"), answers))
    if not edits:
        raise ExposureError(f"report.edits {path} holds no edits")
    return edits


def read_item_ids(key: str, path: str) -> list[Row]:
    """Reads a table that chooses among the items by a column `item_id`. `key` is what messages call the path."""
    rows = list(read_file_rows(key, path, frozenset(("item_id",))))
    if not rows:
        raise ExposureError(f"{key} {path} names no items")
    for row in rows:
        row.required(row.column("item_id"))
    return rows


def read_copies(path: str, default: int | None) -> list[tuple[Row, int]]:
    """Reads how many copies each item is to have. `default` is for rows with no number, as in add_data.csv."""
    return [(row, _copies(row, default)) for row in read_item_ids("rewrite.items", path)]


def copies_by_item(rows: list[tuple[Row, int]], items: ItemFinder) -> dict[str, int]:
    """An item may have several rows if they agree, since add_data.csv has one for each model."""
    copies: dict[str, int] = {}
    for (row, number), item_id in zip(rows, items.one_of_each([row for row, _ in rows]), strict=True):
        if (earlier := copies.setdefault(item_id, number)) != number:
            raise row.error(
                f"{items.quoted(item_id)} has copies {number} here and {earlier} further up; keep one of the rows"
            )
    return copies


def _copies(row: Row, default: int | None) -> int:
    if default is not None and row.optional("copies") is None:
        return default
    copies = row.whole_number(row.column("copies", advice="add it, or give all rows one number with rewrite.copies=N"))
    if copies > MOST_COPIES:
        raise row.error(f"copies is {copies}; write a whole number from 0 to {MOST_COPIES}")
    return copies


def read_order(path: str) -> list[Row]:
    """Reads `training.order`: the shards of a training run, in the order in which the model read them."""
    rows = list(read_file_rows("training.order", path, frozenset(("shard",))))
    if not rows:
        raise ExposureError(f"training.order {path} names no shards")
    for row in rows:
        row.required(row.column("shard", advice="it names the shard that each row stands for"))
    return rows


def tokens_of(rows: list[Row]) -> list[int]:
    """The tokens that the model was trained on in each row."""
    advice = "it holds the tokens that were trained on in each row"
    return [row.whole_number(row.column("tokens", advice=advice)) for row in rows]


def steps_of(rows: list[Row]) -> list[int]:
    """The steps that each row took. The column `step` holds the trainer's count at the end of the row."""
    advice = "it holds the step at which each row was finished. With a column tokens, give training.tokens_per_step"
    ends = [0, *(row.whole_number(row.column("step", advice=advice)) for row in rows)]
    for row, (before, end) in zip(rows, pairwise(ends), strict=True):
        if end < before:
            raise row.error(f"step falls from {before:,} to {end:,}; it must be the step at which the row was finished")
    return [end - before for before, end in pairwise(ends)]


class Hit(NamedTuple):
    """A passage that the user's retriever found for an item."""

    row: Row
    doc_id: str | None
    text: str | None
    """None if it has to be looked up by `doc_id`."""
    order: tuple[float, float]


def read_hits(path: str, most: int, item_ids: Set[str] | None = None) -> dict[str, list[Hit]]:
    """Returns each item's best hits: by rank, then by falling score, and then in the order of the file.

    `path` is a table of passages or a TREC run, and `most` is the number of hits to keep for an item. `item_ids` is
    None while the study's items are not yet known.
    """
    headers = [{item, other} for item in _ITEM for other in (*_TEXT, *_DOCUMENT)]
    files = find_files("ask.passages", path)
    rows = chain.from_iterable(_rows_of_a_run(file) if _is_a_run(file) else file.rows(headers) for file in files)
    hits: dict[str, list[Hit]] = defaultdict(list)
    columns = ColumnCheck()
    for row in rows:
        row.column(*_TEXT, *_DOCUMENT)
        columns.check(row, (*_ITEM, *_DOCUMENT, *_TEXT, "rank", "score"))
        column, rank, score = row.column(*_ITEM), row.number("rank"), row.number("score")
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
    headers = (frozenset((doc_id, text)) for doc_id in _ID_IN_A_COLLECTION for text in _TEXT)
    texts: dict[str, str] = {}
    for row in read_file_rows("ask.collection", path, *headers):
        doc_id = row.id(row.column(*_ID_IN_A_COLLECTION))
        text = row.optional(row.column(*_TEXT)) if doc_id in doc_ids else None
        if doc_id and text and texts.setdefault(doc_id, text) != text:
            raise row.error(f"the id {doc_id} is there twice, with different texts")
    return texts


def _best(hits: Sequence[Hit], most: int) -> list[Hit]:
    distinct: dict[tuple[str | None, str | None], Hit] = {}
    for hit in sorted(hits, key=lambda each: each.order):
        distinct.setdefault((hit.doc_id, hit.text), hit)
    return list(distinct.values())[:most]


def _cell(row: Row, names: Sequence[str], read: Callable[[Row, str], str | None] = Row.optional) -> str | None:
    return next((read(row, name) for name in names if name in row.values), None)


def _is_a_run(file: File) -> bool:
    return file.format() == "text" and bool(_LINE_OF_A_RUN.fullmatch(next(filter(str.strip, file.lines()), "")))


def _rows_of_a_run(file: File) -> Iterator[Row]:
    for number, line in enumerate(file.lines(), 1):
        place = f"{file.path}, line {number}"
        if fields := _LINE_OF_A_RUN.fullmatch(line):
            yield Row(place, fields.groupdict())
        elif line.strip():
            raise ExposureError(f"{place}: expected a qid, Q0, a document id, rank, score and tag")
