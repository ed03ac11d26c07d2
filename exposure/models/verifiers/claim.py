"""A passage and the fact that it may state."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Protocol, Self, TypedDict

from exposure.facts.catalogue import Catalogue, Relation, fill
from exposure.language.packs import Language


class Looseness(IntEnum):
    EXACT = 0
    """A name or alias as it was given. Only these count for `lexical_so`."""
    RESPELLED = 1
    """The whole name, written otherwise."""
    SHORTENED = 2
    """A part of the name, or its initials. It often means something else."""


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
    language: Language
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

    def statement(self) -> str:
        return fill(self.relation.hypotheses[0], self.subject.name, self.object.name)


class Verifier(Protocol):
    def judge(self, claims: Sequence[Claim]) -> list[Verdict]: ...
