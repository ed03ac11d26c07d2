"""Invented facts, and documents that state them a known number of times or only seem to."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

import yaml

from controlled_study.names import Names

EXPOSURES = (0, 1, 2, 4, 8, 16, 32, 64, 128)
STATEMENT, NAMESAKE = "statement", "namesake"
KINDS = {
    "place of birth": ("person", "town"),
    "employer": ("person", "company"),
    "educated at": ("person", "school"),
    "author": ("book", "person"),
    "director": ("film", "person"),
    "located in": ("town", "town"),
}
_DECOYS = ("co-mention", "co-mention", "negation", NAMESAKE)
_DECOY_COUNTS = (0, 0, 0, 1, 2, 4, 8, 16, 32)
_COPIED_SHARE = 0.1
_LESSON_STATEMENTS, _LESSON_QUESTIONS = 16, 6
_FILLER = (
    ("The weather", "The market", "The harbour", "The road", "The orchard", "The archive", "The valley", "The square"),
    ("was", "seemed", "stayed", "grew"),
    ("quiet", "busy", "cold", "dull", "bright", "damp", "calm", "noisy"),
    ("that year.", "all week.", "by noon.", "for months.", "again.", "at dusk."),
)


@dataclass(frozen=True)
class Fact:
    id: str
    subject: str
    relation: str
    object: str
    held_out: bool
    """All its documents use held-out wordings, and no other fact's do."""


@dataclass(frozen=True)
class Document:
    text: str
    kind: str
    fact: Fact | None = None
    wording: str | None = None
    stated_of: str | None = None
    """Whom or what the text really says the fact of."""


@dataclass(frozen=True)
class World:
    facts: list[Fact]
    documents: list[Document]


def invent(seed: int, objects: int, lessons: int, final: bool) -> World:
    """Each relation has `objects` answers, and each answer one fact at each exposure, so no guess beats 1 / `objects`.

    `lessons` further facts for each answer come with questions, to teach the format. Only a `final` world uses the
    held-out wordings.
    """
    random = Random(seed)
    names, facts, documents = Names(random), list[Fact](), list[Document]()
    for relation, (subject_kind, object_kind) in KINDS.items():
        for number in range(objects):
            object_ = names.new(object_kind)
            for exposure in EXPOSURES:
                fact = Fact(f"fact-{len(facts)}", names.new(subject_kind), relation, object_, final and number % 3 == 2)
                facts.append(fact)
                documents += _statements(fact, exposure, random)
                documents += _decoys(fact, names.namesake(subject_kind, fact.subject), random)
            for _ in range(lessons):
                fact = Fact(f"lesson-{len(documents)}", names.new(subject_kind), relation, object_, False)
                documents += _statements(fact, _LESSON_STATEMENTS, random)
                question = _wordings()[relation]["question"].format(S=fact.subject)
                documents += [Document(f"Question: {question}\nAnswer: {object_}\n", "question")] * _LESSON_QUESTIONS
    documents += [Document(f"{_filler(random)} {_filler(random)}", "filler") for _ in range(len(documents) // 20)]
    random.shuffle(documents)
    return World(facts, documents)


def wordings(relation: str, kind: str, held_out: bool) -> list[str]:
    ranked = sorted(_wordings()[relation][kind], key=lambda text: hashlib.sha256(text.encode()).digest())
    return ranked[: len(ranked) // 3] if held_out else ranked[len(ranked) // 3 :]


@cache
def _wordings() -> dict:
    return yaml.safe_load(Path(__file__).with_name("wordings.yaml").read_text(encoding="utf-8"))


def _statements(fact: Fact, count: int, random: Random) -> list[Document]:
    written: list[Document] = []
    for _ in range(count):
        is_copy = written and random.random() < _COPIED_SHARE
        written.append(random.choice(written) if is_copy else _write(fact, STATEMENT, fact.subject, random))
    return written


def _decoys(fact: Fact, namesake: str, random: Random) -> Iterator[Document]:
    for kind in random.choices(_DECOYS, k=random.choice(_DECOY_COUNTS)):
        if kind == NAMESAKE:
            other = _write(fact, STATEMENT, namesake, random)
            yield replace(other, text=f"Much has been said about {fact.subject}. {other.text}", kind=NAMESAKE)
        else:
            yield _write(fact, kind, fact.subject, random)


def _write(fact: Fact, kind: str, subject: str, random: Random) -> Document:
    wording = random.choice(wordings(fact.relation, kind, fact.held_out))
    sentences = [wording.format(S=subject, O=fact.object), _filler(random)]
    random.shuffle(sentences)
    return Document(" ".join(sentences), kind, fact, wording, subject if kind == STATEMENT else None)


def _filler(random: Random) -> str:
    return " ".join(map(random.choice, _FILLER))
