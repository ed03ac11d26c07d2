"""Reads and writes NanoKnow's files: answers, topics and TREC qrels."""

import json
import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from typing import Any, NamedTuple
from urllib.parse import quote

import fsspec

from exposure.errors import ExposureError
from exposure.items.item import Item
from exposure.items.limits import check_item
from exposure.items.readers import File, check_size
from exposure.items.rows import find_id

_ANSWERS, _TOPICS = "answers.*.jsonl", "topics.*supported.tsv"
_DOC_ID = re.compile(r"(.+)_(\d+)")


class Qrel(NamedTuple):
    item_id: str
    doc_id: str
    shard: str | None
    row: int | None
    """The shard and row are known where the id has the form `shard_01177_50695`."""


@dataclass(frozen=True)
class Folder:
    """The files of one benchmark for one corpus."""

    answers: File
    topics: list[File]
    qrels: list[File]

    def items(self) -> list[Item]:
        answers: dict[str, list[str]] = {}
        headers = [{"qid", "answer"}]
        check_size([self.answers], headers, self.answers.path)
        for row in self.answers.rows(headers):
            if answers.setdefault(row.required("qid"), given := row.texts("answer")) is not given:
                raise row.error(f"the qid {row.required('qid')} is there twice")
            check_item(Item(answers=given), len(answers), self.answers.path)
        items = []
        for place, line in _lines(self.topics):
            item_id, _, question = (part.strip() for part in line.partition("\t"))
            if not question:
                raise ExposureError(f"{place}: expected an id, a tab and a question")
            if not (accepted := answers.get(find_id(item_id, answers) or "")):
                raise ExposureError(f"{place}: {self.answers.path} has no answer for the qid {item_id}")
            items.append(Item(item_id, question=question, answers=accepted))
        return items

    def judgments(self) -> list[Qrel]:
        """Returns each pair of a question and a document that the qrels mark as relevant, once."""
        known = {item.item_id for item in self.items()}
        found = {}
        for place, line in _lines(self.qrels):
            if not (fields := re.fullmatch(r"\s*(\S+)\s+\S+\s+(\S+)\s+(-?\d+)\s*", line)):
                raise ExposureError(f"{place}: expected a qid, Q0, a document id and a relevance")
            if (item_id := find_id(fields[1], known)) is None:
                raise ExposureError(f"{place}: no topic has the qid {fields[1]}")
            if int(fields[3]) > 0:
                where = _DOC_ID.fullmatch(fields[2])
                found[item_id, fields[2]] = (where[1], int(where[2])) if where else (None, None)
        return [Qrel(*ids, *where) for ids, where in found.items()]


def _lines(files: Sequence[File]) -> Iterable[tuple[str, str]]:
    """Yields each line that is not blank, after its place for messages."""
    for file in files:
        for number, line in enumerate(file.lines(newline="\n"), 1):
            if line.strip():
                yield f"{file.path}, line {number}", line


def find_folder(path: str, corpus: str | None = None) -> Folder | None:
    """Returns NanoKnow's files at `path`, or None if it has none.

    `path` is either a benchmark's folder, with the answers and a folder for each corpus, or one of those corpus
    folders.
    """
    try:
        filesystem, root = fsspec.core.url_to_fs(path)
        files = sorted(filesystem.find(root)) if filesystem.isdir(root) else []
    except (ImportError, ValueError, OSError):
        return None

    def named(pattern: str, among: Sequence[str]) -> list[File]:
        return [File(filesystem, file) for file in among if fnmatch(posixpath.basename(file), pattern)]

    if not (topics := named(_TOPICS, files)):
        return None
    answers = named(_ANSWERS, files) or named(_ANSWERS, filesystem.glob(f"{posixpath.dirname(root)}/{_ANSWERS}"))
    if len(answers) != 1:
        raise ExposureError(f"items.path {path} has {len(answers)} files {_ANSWERS}; name one benchmark's folder")
    folders = {posixpath.basename(folder): folder for folder in (posixpath.dirname(file.path) for file in topics)}
    if (corpus and corpus not in folders) or (len(folders) > 1 and not corpus):
        raise ExposureError(f"items.corpus must be one of {', '.join(folders)}")
    own = [file for file in files if posixpath.dirname(file) == folders[corpus or next(iter(folders))]]
    return Folder(answers[0], named(_TOPICS, own), named("qrels.*", own))


def shard_names(qrels: Iterable[Qrel]) -> list[str]:
    """Returns the shards that the qrels name, and those with lower numbers.

    A shard with no relevant document is still part of the corpus, and must count toward `corpus.first_shards`.
    """
    names = {qrel.shard for qrel in qrels if qrel.shard}
    highest: dict[tuple[str, int], int] = {}
    for name in names:
        if numbered := re.fullmatch(r"(.*?)(\d{1,5})", name):
            series = numbered[1], len(numbered[2])
            highest[series] = max(highest.get(series, 0), int(numbered[2]))
    return sorted(
        names | {f"{stem}{number:0{width}}" for (stem, width), last in highest.items() for number in range(last)}
    )


def files_of(
    items: Sequence[Mapping[str, Any]], documents: Mapping[str, Sequence[str]], benchmark: str, corpus: str
) -> dict[str, str]:
    """Returns the text of each of NanoKnow's files by its name. `documents` has the supporting ids of each item."""

    def token(text: str) -> str:
        return re.sub(r"\s", lambda space: quote(space[0]), text)

    def topics(is_supported: bool) -> str:
        chosen = (item for item in items if bool(documents.get(item["item_id"])) == is_supported)
        return "".join(f"{token(item['item_id'])}\t{' '.join(item['question'].split())}\n" for item in chosen)

    answers = (json.dumps({"qid": token(item["item_id"]), "answer": item["answers"]}) + "\n" for item in items)
    qrels = (
        f"{token(item['item_id'])} Q0 {token(each)} 1\n"
        for item in items
        for each in documents.get(item["item_id"], ())
    )
    name = f"nanoknow-{benchmark}-{corpus.removesuffix('-edu')}"
    return {
        f"answers.nanoknow-{benchmark}.jsonl": "".join(answers),
        f"{corpus}/topics.{name}.supported.tsv": topics(True),
        f"{corpus}/topics.{name}.unsupported.tsv": topics(False),
        f"{corpus}/qrels.{name}.supported.txt": "".join(qrels),
    }
