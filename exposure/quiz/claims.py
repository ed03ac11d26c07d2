"""Reads the object that a wrong answer names, so that `trace` can look for that false fact in the corpus."""

from exposure.facts import dates
from exposure.facts.language import ENGLISH, Language
from exposure.facts.scripts import word_count
from exposure.quiz.figures import is_a_figure
from exposure.quiz.scoring import content_words

_MOST_WORDS = 6


def claimed_object(span: str, question: str, true_object: str, language: Language = ENGLISH) -> str | None:
    """Returns the answer's span if it could take the true object's place: a date for a date, and else a name."""
    if dates.AMBIGUOUS.fullmatch(span) or not content_words(span, language) - content_words(question, language):
        return None
    if language.is_english and dates.DATE.fullmatch(true_object):
        return dates.canonical(found[0]) if (found := dates.DATE.search(span)) else None
    is_alike = is_a_figure(span, language) == is_a_figure(true_object, language)
    return span if is_alike and word_count(span) <= _MOST_WORDS else None
