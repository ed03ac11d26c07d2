"""The verifier's own labelled passages. All of them are model-labelled or model-written.

A table in labels/ holds facts, and places in the public corpora where the wide search found their names. A file in
written/ holds invented passages, one on a line: "+ subject | relation | object || text" states the fact, and one that
starts with "-" does not. The subject's mention is in braces, and the object's in double angle brackets.
"""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from exposure.errors import ExposureError
from exposure.models.relation.query import Example, Query, as_typed
from training.sources import Sources, Split, checksum

_LABELS, _WRITTEN = Path(__file__).with_name("labels"), Path(__file__).with_name("written")
_PLACES = ("subject_start", "subject_end", "object_start", "object_end")
_MENTION = re.compile(r"\{(?P<subject>[^{}]+)\}|<<(?P<object>[^<>]+)>>")
_MARGIN = 150


def labelled(sources: Sources, table: str, split: Split) -> Iterator[Example]:
    with (_LABELS / f"{table}.csv").open(encoding="utf-8") as lines:
        rows = [row for row in csv.DictReader(lines) if row["split"] == split]
    for row in rows:
        page = "".join(sources.pages_of(row["corpus"])[int(row["page"]) : int(row["page"]) + 1])
        places = [int(row[name]) for name in _PLACES]
        begin = max(min(places) - _MARGIN, 0)
        text, (a, b, c, d) = page[begin : max(places) + _MARGIN], (each - begin for each in places)
        if checksum(text[a:b], text[c:d]) != row["checksum"]:
            raise ExposureError(f"{row['corpus']} is not the corpus that {table}.csv describes")
        query = Query(text, (a, b), (c, d), (as_typed(row["relation"]),), (row["subject"], row["object"]))
        yield Example(query, (row["stated"] == "1",))


def written() -> Iterator[Example]:
    for file in sorted(_WRITTEN.glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            fact, marked = line[2:].split(" || ", 1)
            subject, relation, object_ = fact.split(" | ")
            text, spans = marked.replace("\\n", "\n").replace("\\t", "\t"), {}
            while found := _MENTION.search(text):
                role = str(found.lastgroup)
                spans[role] = found.start(), found.start() + len(found[role])
                text = text[: found.start()] + found[role] + text[found.end() :]
            query = Query(text, spans["subject"], spans["object"], (as_typed(relation),), (subject, object_))
            yield Example(query, (line[0] == "+",))
