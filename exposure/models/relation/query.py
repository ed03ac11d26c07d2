"""What the relation model is asked, and what it is trained on."""

import re
from typing import NamedTuple

from exposure.errors import ExposureError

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


class Example(NamedTuple):
    """A query with the right answer for each wording. The first is its own label, and any others are derived."""

    query: Query
    stated: tuple[bool, ...]
