"""What the relation model and the answer model are asked, and what they are trained on."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import regex

from exposure.errors import ExposureError
from exposure.language.scripts import UNSPACED, UNSPACED_LETTER

Span = tuple[int, int]


class Query(NamedTuple):
    """Two names in a passage, and the relations to test between them.

    Each wording has both slots, as in "{subject} was born in {object}.".
    """

    passage: str
    subject: Span
    object: Span
    wordings: tuple[str, ...]
    names: tuple[str, str] | None = None
    """The names of the subject and the object, where the passage may have other forms of them."""

    def check(self) -> None:
        for wording in self.wordings:
            if "{subject}" not in wording or "{object}" not in wording:
                raise ExposureError(f"the wording {wording!r} needs both {{subject}} and {{object}}")
        (start, end), (next_start, next_end) = sorted((self.subject, self.object))
        if not 0 <= start < end <= next_start < next_end <= len(self.passage):
            raise ExposureError(
                f"the subject at {self.subject} and the object at {self.object} must be separate, non-empty parts "
                f"of their passage, which has {len(self.passage)} characters"
            )


def as_typed(relation: str) -> str:
    """The wording for a relation in the user's own words, which may be a noun, a verb or anything else."""
    plain = " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_{}]", " ", relation).split())
    is_recased = plain.istitle() or plain != relation.strip() or (plain.isupper() and len(plain) > 3)
    return f"{{subject}} | {plain.lower() if is_recased else plain} | {{object}}"


class PassageQuery(NamedTuple):
    """Does the passage answer the question, with the words at `answer`?"""

    question: str
    passage: str
    answer: Span


class ReplyQuery(NamedTuple):
    """Does the reply give one of the accepted answers?"""

    question: str
    reply: str
    answers: tuple[str, ...]


class SpanQuery(NamedTuple):
    """Which span of the reply is its answer, and does it decline to give one?"""

    question: str
    reply: str


AnswerQuery = PassageQuery | ReplyQuery | SpanQuery


class Reading(NamedTuple):
    """What the answer model makes of a query."""

    score: float
    """The probability that the passage answers, that the reply is right or, for a `SpanQuery`, that it declines."""
    span: Span | None = None


class Example(NamedTuple):
    """A query with the right answer for each wording. The first is its own label, and any others are derived."""

    query: Query
    stated: tuple[bool, ...]


class AnswerExample(NamedTuple):
    query: AnswerQuery
    stated: tuple[bool]
    """The right verdict."""
    span: Span | None = None


def locate_pair(text: str, subject_names: Sequence[str], object_names: Sequence[str]) -> tuple[Span, Span] | None:
    """The closest mentions of the two, which are those that `count` would have kept."""
    subjects, objects = (
        [span for name in names for span in _find(name, text)] for names in (subject_names, object_names)
    )
    return closest(subjects, objects)


def closest(subjects: Sequence[Span], objects: Sequence[Span]) -> tuple[Span, Span] | None:
    return min((each for each in product(subjects, objects) if gap(each) >= 0), key=gap, default=None)


def gap(spans: tuple[Span, Span]) -> int:
    return max(spans)[0] - min(spans)[1]


def _find(name: str, text: str) -> list[Span]:
    """A letter of a script without spaces ends a name, and any letter may stand beside one."""
    letter = rf"[^\W{UNSPACED}]"
    before, after = (
        "" if UNSPACED_LETTER.match(edge) else guard
        for edge, guard in ((name[:1], f"(?<!{letter})"), (name[-1:], f"(?!{letter})"))
    )
    whole = before + r"\s+".join(map(regex.escape, name.split())) + after
    return [each.span() for each in list(regex.finditer(whole, text)) or regex.finditer(whole, text, regex.IGNORECASE)]
