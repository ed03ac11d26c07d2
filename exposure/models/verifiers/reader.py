"""Whether a passage answers a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypedDict

from exposure.language.answers import is_yes_or_no
from exposure.language.packs import Language
from exposure.models.relation.answer_model import load_answer_model
from exposure.models.relation.query import PassageQuery
from exposure.models.verifiers.claim import Verdict

_YES_OR_NO = Verdict(None, "yes_or_no")


class QuestionRow(TypedDict):
    """A row of `candidates`, joined with its question from `items`."""

    question: str
    answers: list[str]
    passage: str
    object_start: int
    object_end: int


@dataclass(frozen=True)
class Answered:
    """A passage and the question that it may answer. `start:end` is where it holds one of the answers."""

    question: str
    answers: tuple[str, ...]
    passage: str
    start: int
    end: int
    language: Language

    @classmethod
    def of(cls, row: QuestionRow, language: Language) -> Self:
        span = row["object_start"], row["object_end"]
        return cls(row["question"], tuple(row["answers"]), row["passage"], *span, language)

    @property
    def is_yes_or_no(self) -> bool:
        return is_yes_or_no(self.answers, self.language)

    @property
    def answer(self) -> str:
        return self.answers[0] if self.is_yes_or_no else self.passage[self.start : self.end]


class MatchVerifier:
    """Accepts every candidate, since `count` has already found the answer in it. It needs no model."""

    def check(self, claims: Sequence[Answered]) -> list[Verdict]:
        return [_YES_OR_NO if claim.is_yes_or_no else Verdict(1.0) for claim in claims]


class ReaderVerifier:
    """Asks the answer model about the place where the search found an answer."""

    def __init__(self, name: str, revision: str, relation_device: str = "auto") -> None:
        self._model = load_answer_model(name, relation_device)
        self._model.folder.require_revision(revision, f"the answer model {name}")

    def check(self, claims: Sequence[Answered]) -> list[Verdict]:
        readable = [each for each in claims if not each.is_yes_or_no]
        queries = [PassageQuery(each.question, each.passage, (each.start, each.end)) for each in readable]
        readings = iter(self._model.read(queries))
        return [_YES_OR_NO if each.is_yes_or_no else Verdict(next(readings).score) for each in claims]
