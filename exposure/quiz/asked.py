"""Reads what a question asks for, which tells the answer in a reply from the words around it."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from exposure.quiz.phrases import Phrase, phrases_of
from exposure.quiz.vocabulary import listed, pattern
from exposure.quiz.words import Kind, content, stem, words_of


@dataclass(frozen=True, eq=False)
class Asked:
    text: str
    stems: Counter[str]
    """Its content words."""
    plain: frozenset[str]
    """Those of them that are in no name. A sentence that repeats these restates the question."""
    names: frozenset[tuple[str, ...]]
    choices: frozenset[str]
    """The words that tell the alternatives apart in a question such as "Is it Mars or Venus?"."""

    def wants(self, sort: str) -> bool:
        """`sort` ends the name of a pattern in conf/marking.yaml, as "a_date" ends `asks_for_a_date`."""
        return _wants(self.text, sort)

    def fits(self, phrase: Phrase) -> bool:
        """Tells whether the phrase is the sort of thing that is asked for, as far as its spelling shows."""
        if self.wants("a_date") or self.wants("a_number"):
            return phrase.kind is Kind.NUMBER
        if self.wants("a_person") or self.wants("a_place"):
            return phrase.kind is Kind.NAME
        return True

    def has(self, key: str) -> bool:
        return stem(key) in self.stems


@lru_cache(maxsize=1 << 12)
def read_question(question: str) -> Asked:
    words = words_of(question)
    phrases = phrases_of(words)
    choices: set[str] = set()
    for word in words:
        before = [each for each in phrases if each.end <= word.start][-1:]
        after = [each for each in phrases if each.start >= word.end][:1]
        if word.key in listed("or") and before and after:
            one, other = (set(map(stem, each.keys)) for each in (*before, *after))
            choices |= one ^ other
    return Asked(
        question,
        Counter(stem(word.key) for word in content(words)),
        frozenset(stem(word.key) for word in words if word.kind is Kind.PLAIN),
        frozenset(phrase.keys for phrase in phrases if phrase.kind is Kind.NAME),
        frozenset(choices),
    )


@lru_cache(maxsize=1 << 14)
def _wants(question: str, sort: str) -> bool:
    return bool(pattern(f"asks_for_{sort}").search(question))
