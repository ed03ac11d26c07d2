"""The answer model's own labelled passages and spans. All of them are model-labelled or model-written.

labels/passages.csv holds places in the public corpora. A row names a benchmark's question, or has a model-written one.
A row without a band was not found by `count`. Its question was written for the place, as a near miss or a hit.
labels/spans.csv holds the spans of replies in EVOUNA. The start and the end are 0 for a reply without a span.
"""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from exposure.errors import ExposureError
from exposure.language.passages import window
from exposure.models.relation.query import AnswerExample, PassageQuery, SpanQuery
from training.answers.benchmarks import Benchmarks
from training.sources import Sources, Split, checksum

_LABELS = Path(__file__).with_name("labels")


class Place(NamedTuple):
    query: PassageQuery
    answers: bool
    corpus: str
    item: str
    """The benchmark's question, or "" for a model-written one."""
    band: int | None
    """The band of a candidate that `count` found."""

    @property
    def example(self) -> AnswerExample:
        return AnswerExample(self.query, (self.answers,))


def places(sources: Sources, benchmarks: Benchmarks, split: Split) -> Iterator[Place]:
    for row in table("passages"):
        if row["split"] == split:
            page = "".join(sources.pages_of(row["corpus"])[int(row["page"]) : int(row["page"]) + 1])
            start, end = int(row["start"]), int(row["end"])
            if checksum(page[start:end], "") != row["checksum"]:
                raise ExposureError(f"{row['corpus']} is not the corpus that passages.csv describes")
            first, last = window(page, start, end)
            question = row["question"] or benchmarks.questions[row["item"]].text
            query = PassageQuery(question, page[first:last], (start - first, end - first))
            band = int(row["band"]) if row["band"] else None
            yield Place(query, row["answers"] == "1", row["corpus"], row["item"], band)


def spans(benchmarks: Benchmarks, split: Split) -> Iterator[AnswerExample]:
    replies = {each.row: each.query for each in benchmarks.evouna(split)}
    for row in table("spans"):
        if reply := replies.get(int(row["row"])):
            span = (int(row["start"]), int(row["end"])) if row["end"] != "0" else None
            yield AnswerExample(SpanQuery(reply.question, reply.reply), (row["declines"] == "1",), span)


def table(name: str) -> list[dict[str, str]]:
    with (_LABELS / f"{name}.csv").open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines))
