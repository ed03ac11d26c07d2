"""Passages with two marked names: labelled ones, and chance co-mentions that are cut from real pages."""

import random
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from exposure.facts.catalogue import Catalogue, Relation
from exposure.models.relation.query import Span
from exposure.stages.count.folding import FoldedBatch
from exposure.stages.count.ranking import CoMentions
from training.relations import RELATIONS, with_slots
from training.sources import Pair, Sources, Split, split_of

_NAME = re.compile(r"(?<![.!?]\s)(?<!\n)\b[A-Z][a-z]+(?: [A-Z][a-z]+)*\b")
_WORD = re.compile(r"\b[A-Za-z]+\b")
_SPACE = re.compile(r"(?<= )(?=\w)")
PLACINGS = ("names", "words", "spaces")
"""Where a chance co-mention has its names: in place of the page's own, in place of any words, or between words."""
_SHORTEST_PAGE = 1000


def pages_of(sources: Sources, split: Split) -> list[str]:
    """The corpus's pages are split as subjects are."""
    return [text for text in sources.pages if text and len(text) >= _SHORTEST_PAGE and split_of(text[:200]) == split]


def web_pairs(sources: Sources, split: Split) -> list[Pair]:
    """The labelled passages from web pages, which are the most like what `count` meets."""
    pairs = (*sources.web(), *sources.webred(), *sources.co_mentions())
    return [pair for pair in pairs if split_of(pair.subject) == split]


def by_chance(
    pages: Sequence[str], placing: str, subject: str, object_: str, chance: random.Random
) -> tuple[str, Span, Span]:
    """An excerpt of 300 to 1,000 characters, with the two names at random places in it."""
    pattern = {"names": _NAME, "words": _WORD, "spaces": _SPACE}[placing]
    while True:
        page, length = chance.choice(pages), chance.randint(300, 1000)
        start = chance.randint(0, len(page) - length)
        text = page[start : start + length].partition(" ")[2].rpartition(" ")[0]
        if len(places := [each.span() for each in pattern.finditer(text)]) >= 2:
            break
    (a, b), (c, d) = sorted(chance.sample(places, 2))
    is_subject_first, gap = chance.random() < 0.5, " " * (placing == "spaces")
    first, second = (subject, object_) if is_subject_first else (object_, subject)
    head = text[:a] + first + gap + text[b:c]
    spans = (a, a + len(first)), (len(head), len(head) + len(second))
    return head + second + gap + text[d:], spans[not is_subject_first], spans[is_subject_first]


def chance_pairs(pages: Sequence[str], like: Sequence[Pair], count: int, chance: random.Random) -> Iterator[Pair]:
    """Chance co-mentions, with relations in the same proportions as those of `like`."""
    for number in range(count):
        other = chance.choice(like)
        text, subject, object_ = by_chance(
            pages, PLACINGS[number % 2 and 1 + number // 2 % 2], "Xenna", "Yorvil", chance
        )
        yield Pair("Xenna", other.relation, text, subject, object_, False, other.wording)


def relation_of(pair: Pair, catalogue: Catalogue) -> Relation:
    """The relation as `count` and `verify` would know it."""
    wording = with_slots(pair.wording or RELATIONS[pair.relation].wordings[0])
    return catalogue.describe(pair.relation, [wording.replace("{subject}", "[X]").replace("{object}", "[Y]")])


def as_batch(pairs: Sequence[Pair], relations: Sequence[Relation]) -> tuple[list[Relation], FoldedBatch, CoMentions]:
    """The distinct relations, and the pairs in the form that the ranker reads."""
    distinct = {id(each): each for each in relations}
    numbers = {name: number for number, name in enumerate(distinct)}
    texts, spans = [], []
    for pair in pairs:
        (a, b), (c, d) = sorted((pair.subject_span, pair.object_span))
        start = max(a - 60, 0)
        texts.append(pair.text[start : d + 60])
        spans.append([a - start, b - start, c - start, d - start])
    batch = FoldedBatch(pa.array(texts, pa.large_string()))
    found = CoMentions(
        np.array(spans).T + batch.edges[:-1] + 1,
        np.array([pair.subject_span < pair.object_span for pair in pairs]),
        np.array([numbers[id(each)] for each in relations]),
    )
    return list(distinct.values()), batch, found
