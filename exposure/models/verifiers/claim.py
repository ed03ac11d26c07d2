"""A passage and the fact that it may state."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, Self, TypedDict

from exposure.facts.catalogue import Catalogue, Relation, fill
from exposure.facts.language import ENGLISH, Language
from exposure.facts.sentences import sentence_spans
from exposure.facts.types import ANY_MARK
from exposure.matching.forms import Looseness

SUBJECT_MARK, OBJECT_MARK = "\ue006", "\ue007"
_DRESSED_MARK = re.compile(f"Xx({ANY_MARK.pattern})x")


class Mention(NamedTuple):
    name: str
    start: int
    end: int
    in_full: bool


class Verdict(NamedTuple):
    """A probability that the passage states the fact, or None. `reason` explains a None or a flat 0."""

    score: float | None
    reason: str | None = None


class FactRow(TypedDict):
    """A row of `candidates`, joined with its fact from `items`."""

    subject: str
    relation: str
    object: str
    templates: list[str]
    passage: str
    subject_start: int
    subject_end: int
    subject_in_full: bool
    object_start: int
    object_end: int
    object_in_full: bool
    looseness: int | None


@dataclass(frozen=True)
class Claim:
    subject: Mention
    relation: Relation
    object: Mention
    passage: str
    language: Language = ENGLISH
    typed_relation: str = ""
    has_templates: bool = False
    looseness: int = Looseness.EXACT
    """That of the looser of the two mentions."""

    @classmethod
    def of(cls, row: FactRow, catalogue: Catalogue) -> Self:
        subject = Mention(row["subject"], row["subject_start"], row["subject_end"], row["subject_in_full"])
        object_ = Mention(row["object"], row["object_start"], row["object_end"], row["object_in_full"])
        relation = catalogue.describe(row["relation"], row["templates"])
        typed = row["relation"], bool(row["templates"]), row.get("looseness") or Looseness.EXACT
        return cls(subject, relation, object_, row["passage"], catalogue.language, *typed)

    @property
    def gap(self) -> int:
        return max(self.subject.start, self.object.start) - min(self.subject.end, self.object.end)

    @cached_property
    def marked(self) -> str:
        """The passage with one mark in place of each name, so that a name's own words mislead no rule."""
        text = ANY_MARK.sub("\ufffd", self.passage).replace("\xa0", " ")
        marks = [(self.subject, SUBJECT_MARK), (self.object, OBJECT_MARK)]
        for mention, mark in sorted(marks, key=lambda each: -each[0].start):
            text = text[: mention.start] + mark + text[mention.end :]
        return text

    @cached_property
    def sentences(self) -> list[str]:
        """The marked sentences from that of the first name to that of the second."""
        # The sentence splitter needs capitalised words, so each mark is wrapped in letters for it.
        text = ANY_MARK.sub(r"Xx\g<0>x", self.marked)
        found = [_DRESSED_MARK.sub(r"\1", text[start:end]) for start, end in sentence_spans(text)]
        named = [index for index, sentence in enumerate(found) if ANY_MARK.search(sentence)]
        return found[named[0] : named[-1] + 1]

    def with_names(self, marked: str) -> str:
        return marked.replace(SUBJECT_MARK, self.subject.name).replace(OBJECT_MARK, self.object.name)

    def statement(self, number: int = 0) -> str:
        return fill(self.relation.hypotheses[number], self.subject.name, self.object.name)


class Verifier(Protocol):
    def judge(self, claims: Sequence[Claim]) -> list[Verdict]: ...
