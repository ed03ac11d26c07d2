"""Whether a passage answers a question: an extractive reader must point at the answer, and not at another or none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self, TypedDict

import numpy as np

from exposure.facts.language import ENGLISH, Language
from exposure.matching.passages import window
from exposure.matching.queries import is_yes_or_no
from exposure.models.devices import SmallModel
from exposure.models.hub import load_model, load_tokenizer
from exposure.models.verifiers.claim import Verdict

_BATCH_SIZE = 8
_WORDS_READ = 140
_MOST_QUESTION_WORDS = 64
_LONGEST_SPAN = 30
# The reader's span may be this many tokens longer than the answer, or cover only a half of it.
_SLACK = 8
# The reader was trained on trick questions, so it says "no answer" far too often. This factor, chosen on SQuAD,
# corrects the odds.
_ODDS_FACTOR = 32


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
    language: Language = ENGLISH

    @classmethod
    def of(cls, row: QuestionRow) -> Self:
        return cls(row["question"], tuple(row["answers"]), row["passage"], row["object_start"], row["object_end"])

    @property
    def is_yes_or_no(self) -> bool:
        return is_yes_or_no(self.answers, self.language)

    @property
    def answer(self) -> str:
        return self.answers[0] if self.is_yes_or_no else self.passage[self.start : self.end]


class MatchVerifier:
    """Accepts every candidate, since `count` has already found the answer in it. It needs no model."""

    def check(self, claims: Sequence[Answered]) -> list[Verdict]:
        return [Verdict(None, "yes_or_no") if claim.is_yes_or_no else Verdict(1.0) for claim in claims]


class ReaderVerifier:
    def __init__(self, name: str, revision: str) -> None:
        self._tokenizer = load_tokenizer(name, revision)
        self._model = SmallModel(load_model("AutoModelForQuestionAnswering", name, revision))

    def check(self, claims: Sequence[Answered]) -> list[Verdict]:
        verdicts = [Verdict(None, "yes_or_no")] * len(claims)
        readable = [index for index, claim in enumerate(claims) if not claim.is_yes_or_no]
        excerpts = {index: _excerpt(claims[index]) for index in readable}
        readable.sort(key=lambda index: len(excerpts[index][0]))
        for first in range(0, len(readable), _BATCH_SIZE):
            batch = readable[first : first + _BATCH_SIZE]
            questions = [" ".join(claims[index].question.split()[:_MOST_QUESTION_WORDS]) for index in batch]
            for index, score in zip(batch, self._read(questions, [excerpts[index] for index in batch]), strict=True):
                verdicts[index] = Verdict(None, "answer_beyond_the_readers_length") if score is None else Verdict(score)
        return verdicts

    def _read(self, questions: list[str], excerpts: list[tuple[str, list[tuple[int, int]]]]) -> list[float | None]:
        texts = [text for text, _ in excerpts]
        encoded = self._tokenizer(questions, texts, padding=True, truncation=True, max_length=512, return_tensors="pt")
        output = self._model(encoded)
        starts, ends = output["start_logits"].numpy(), output["end_logits"].numpy()
        return [_share(encoded[row], starts[row], ends[row], spans) for row, (_, spans) in enumerate(excerpts)]


def _excerpt(claim: Answered) -> tuple[str, list[tuple[int, int]]]:
    """The text that the reader gets, and every place in it that holds an answer."""
    first, last = window(claim.passage, claim.start, claim.end, _WORDS_READ)
    text = claim.passage[first:last]
    others = re.finditer("|".join(rf"(?<!\w){re.escape(each)}(?!\w)" for each in claim.answers), text, re.IGNORECASE)
    return text, [(claim.start - first, claim.end - first), *(each.span() for each in others)]


def _share(encoding: Any, starts: np.ndarray, ends: np.ndarray, spans: list[tuple[int, int]]) -> float | None:
    """The probability that the reader points at the answer, and not at another span or at "no answer"."""
    inside = np.flatnonzero([sequence == 1 for sequence in encoding.sequence_ids])
    begins, stops = np.array(encoding.offsets)[inside].T
    first, last = np.ogrid[: len(inside), : len(inside)]
    length = last - first + 1
    is_right = np.zeros(length.shape, bool)
    for start, end in spans:
        if len(own := np.flatnonzero((begins < end) & (start < stops))):
            shared = np.minimum(last, own[-1]) - np.maximum(first, own[0]) + 1
            is_right |= (2 * shared >= min(len(own), _LONGEST_SPAN)) & (length - shared <= _SLACK)
    if not is_right.any():
        return None
    logits = np.where((length > 0) & (length <= _LONGEST_SPAN), starts[inside, None] + ends[None, inside], -np.inf)
    nothing = starts[0] + ends[0]
    weights = np.exp(logits - (top := max(logits.max(), nothing)))
    right, other = _ODDS_FACTOR * weights[is_right].sum(), weights[~is_right].sum() + np.exp(nothing - top)
    return round(float(right / (right + other)), 4)


@lru_cache(maxsize=1)
def load_reader(name: str, revision: str) -> ReaderVerifier:
    """Spark reuses its Python workers, so each loads the model once."""
    return ReaderVerifier(name, revision)
