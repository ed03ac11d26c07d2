"""What the relation model is asked, and what it is trained on."""

from typing import NamedTuple

Span = tuple[int, int]


class Query(NamedTuple):
    """Two names in a passage, and the relations to test between them.

    Each wording is a sentence with both slots, such as "{subject} was born in {object}.". The passage is read once for
    all of them, so one query with several wordings is much cheaper than several queries.
    """

    passage: str
    subject: Span
    object: Span
    wordings: tuple[str, ...]


class Example(NamedTuple):
    """A query with the right answer for each wording. The first is its own label, and any others are derived."""

    query: Query
    stated: tuple[bool, ...]
