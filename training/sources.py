"""Reads the public data sets as labelled pairs, and splits them by subject."""

import csv
import gzip
import json
import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pyarrow.parquet as pq
import xxhash

from exposure.errors import ExposureError
from exposure.models.relation.query import Example, Query, Span, as_typed, closest, gap, locate_pair
from training.relations import RELATIONS

Split = Literal["train", "dev", "test"]
Sentences = Literal["fewrel", "fewrel_de", "knowledgenet"]
_PRONOUN = re.compile(r"(?i:he|she|it|they|we|his|her|its|their|our|my|him|them|me|you|your)|I")
# DocRED leaves so many true pairs of these unlabelled that a missing one says nothing.
_OFTEN_UNLABELLED = frozenset(("P131", "P150", "P361", "P527", "P706", "P276", "P1001", "P205", "P206", "P30"))
_FARTHEST_MENTIONS = 260
# Model-labelled co-mentions. The file holds only their places in the corpus, and a checksum of the two names.
_CARD = "exposure/models/relation/shipped/README.md"
_CO_MENTIONS = Path(__file__).with_name("co_mentions.csv")
_MARGIN = 130


class Pair(NamedTuple):
    """Two names in a text, and whether it states a relation between them."""

    subject: str
    relation: str
    text: str
    subject_span: Span
    object_span: Span
    stated: bool
    wording: str | None = None
    """The data set's own wording, where it has one."""

    @property
    def object(self) -> str:
        return self.text[slice(*self.object_span)]


def split_of(subject: str) -> Split:
    """One rule serves all sources, so a subject that tests the model is trained on in none of them."""
    share = xxhash.xxh64_intdigest(subject.casefold().encode()) % 100
    return "train" if share < 70 else "dev" if share < 85 else "test"


def checksum(subject: str, object_: str) -> str:
    return xxhash.xxh32_hexdigest(f"{subject}\n{object_}".encode())[:4]


class Sources:
    def __init__(self, folder: Path, corpus: Path | None = None, co_mention_labels: Path = _CO_MENTIONS) -> None:
        self._folder, self._labels = folder, co_mention_labels
        self._corpus = corpus or folder.parent / "corpus" / "mixed"
        names = self._file("reserved_subjects.txt").read_text(encoding="utf-8").splitlines()
        self._reserved = {name.casefold() for name in names}

    def _file(self, name: str) -> Path:
        if not (file := self._folder / name).is_file():
            raise ExposureError(f"the training data lacks {file}; {_CARD} lists its files")
        return file

    def _rows(self, name: str) -> Iterator[dict[str, Any]]:
        with gzip.open(self._file(f"{name}.jsonl.gz"), "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)

    def is_reserved(self, *names: str) -> bool:
        return any(name.casefold() in self._reserved for name in names)

    def web(self) -> Iterator[Pair]:
        for row in self._rows("web"):
            spans = locate_pair(row["text"], [row["subject"]], [row["object"], *row["object_aliases"]])
            if spans and not self.is_reserved(row["subject"]):
                yield Pair(row["subject"], row["relation"], row["text"], *spans, row["supported"], row["templates"][0])

    @property
    def pages(self) -> list[str]:
        return _pages_in(self._corpus)

    def pages_of(self, corpus: str) -> list[str]:
        """The pages of a corpus that lies beside the mixed one."""
        return _pages_in(self._corpus.parent / corpus)

    def co_mentions(self) -> Iterator[Pair]:
        """Places in the corpus where both names of a known fact occur."""
        for row in csv.DictReader(self._labels.read_text(encoding="utf-8").splitlines()):
            page = "".join(self.pages[int(row["page"]) : int(row["page"]) + 1])
            places = [int(row[key]) for key in ("subject_start", "subject_end", "object_start", "object_end")]
            begin = max(min(places) - _MARGIN, 0)
            text = page[begin : max(places) + _MARGIN]
            subject, object_ = ((start - begin, end - begin) for start, end in (places[:2], places[2:]))
            pair = Pair(text[slice(*subject)], row["relation"], text, subject, object_, row["stated"] == "1")
            if checksum(pair.subject, pair.object) != row["checksum"]:
                raise ExposureError(f"{self._corpus} is not the corpus that {self._labels.name} describes")
            if not self.is_reserved(pair.subject, pair.object):
                yield pair

    def _clear_rows_of_webred(self) -> Iterator[tuple[dict[str, Any], Pair]]:
        """Only the rows on which the raters were at least four to one."""
        for row in self._rows("webred"):
            clear = 5 * min(row["votes"], row["raters"] - row["votes"]) <= row["raters"]
            if clear and not self.is_reserved(row["subject"], row["subject_name"]) and (pair := _pair(row)):
                yield row, pair._replace(subject=row["subject_name"])

    def webred(self) -> Iterator[Pair]:
        for row, pair in self._clear_rows_of_webred():
            yield pair._replace(wording=None if pair.relation in RELATIONS else _from_label(row["relation_name"]))

    def webred_as_typed(self, split: Split) -> Iterator[Example]:
        """With the relation's label in place of a sentence."""
        for row, pair in self._clear_rows_of_webred():
            if split_of(pair.subject) == split:
                query = Query(pair.text, pair.subject_span, pair.object_span, (as_typed(row["relation_name"]),))
                yield Example(query, (pair.stated,))

    def sentences(self, name: Sentences) -> Iterator[Pair]:
        """Rows in lower case or with a pronoun for a name are left out, since `verify` meets none like them."""
        for row in self._rows(name):
            names = row["subject"], row["object"]
            odd = row.get("lowercased") or any(map(_PRONOUN.fullmatch, names)) or row["relation"] not in RELATIONS
            if not odd and not self.is_reserved(*names) and (pair := _pair(row)):
                yield pair

    def docred(self, chance: random.Random) -> Iterator[Pair]:
        """Triples whose evidence is the text around their names, and the same with one name moved to a neighbour."""
        for document in self._rows("docred"):
            entities = document["entities"]
            related = {frozenset((each["subject_entity"], each["object_entity"])) for each in document["triples"]}
            for triple in document["triples"]:
                relation, subject, object_ = triple["property"], triple["subject_entity"], triple["object_entity"]
                if relation not in RELATIONS or not 0 < len(triple["evidence"]) <= 2:
                    continue
                if pair := self._in_document(document, relation, subject, object_, triple["evidence"]):
                    yield pair
                if relation in _OFTEN_UNLABELLED:
                    continue
                # Most things in an article are in its country, so for these only the country may be exchanged.
                of_country = relation in ("P17", "P27", "P495")
                countries = {each["object_entity"] for each in document["triples"] if each["property"] == "P17"}
                kinds = [entity["type"] for entity in entities]
                moved = [
                    (subject, other)
                    for other, kind in enumerate(kinds)
                    if kind == kinds[object_] and (not of_country or other in countries)
                ]
                moved += [
                    (other, object_) for other, kind in enumerate(kinds) if kind == kinds[subject] and not of_country
                ]
                free = [each for each in moved if len(set(each)) == 2 and frozenset(each) not in related]
                for each in chance.sample(free, min(len(free), 2)):
                    if pair := self._in_document(document, relation, *each, evidence=None):
                        yield pair

    def _in_document(
        self, document: dict[str, Any], relation: str, subject: int, object_: int, evidence: list[int] | None
    ) -> Pair | None:
        """A stated pair within the sentences of its evidence, or with no evidence an unstated one."""
        entities = [document["entities"][number] for number in (subject, object_)]
        if self.is_reserved(*(name for entity in entities for name in entity["names"])):
            return None
        subjects, objects = (
            [tuple(each["span"]) for each in entity["mentions"] if evidence is None or each["sentence"] in evidence]
            for entity in entities
        )
        spans = closest(subjects, objects)
        if not spans or gap(spans) > _FARTHEST_MENTIONS:
            return None
        text = document["text"]
        return Pair(text[slice(*spans[0])], relation, text, *spans, evidence is not None)


@cache
def _pages_in(corpus: Path) -> list[str]:
    shards = sorted(corpus.glob("*.parquet"))
    if not shards:
        raise ExposureError(f"the training corpus {corpus} has no parquet files; see {_CARD}")
    return [page for shard in shards for page in pq.read_table(shard, columns=["text"])["text"].to_pylist()]


def _pair(row: dict[str, Any]) -> Pair | None:
    spans = closest([tuple(row["subject_span"])], [tuple(row["object_span"])])
    return Pair(row["subject"], row["relation"], row["text"], *spans, row["supported"]) if spans else None


def _from_label(label: str) -> str:
    if label.endswith((" of", " by", " from", " on", " to", " as")):
        return f"X is {label} Y"
    return (
        f"X {label} Y"
        if label.startswith("has ") or label.endswith((" with", "odes", "icts"))
        else f"The {label} of X is Y"
    )
