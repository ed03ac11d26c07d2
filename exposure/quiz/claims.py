"""Reads the object that a wrong answer names, so that `trace` can look for that false fact in the corpus."""

from exposure.facts import dates
from exposure.facts.entities import complete
from exposure.facts.language import ENGLISH, Language
from exposure.facts.scripts import word_count
from exposure.quiz.judging import meaning
from exposure.quiz.local_replies import read_reply

_MOST_WORDS = 4


def claimed_object(output: str, question: str, true_object: str, language: Language = ENGLISH) -> str | None:
    """Returns the first name or date in the output that the question does not already hold.

    It is a date if the true object is one. An output of a few words with no such name is taken whole.
    """
    if not language.is_english:
        span = read_reply(question, output, language).span
        text = output[slice(*span)] if span else ""
        return text if 0 < word_count(text) <= _MOST_WORDS and not dates.AMBIGUOUS.fullmatch(text) else None
    asked = set(meaning(question))
    wants_a_date = bool(dates.DATE.fullmatch(true_object))
    for entity in complete(output):
        text = output[entity.start : entity.end].strip('"“”,')
        if (entity.type == "DATE") == wants_a_date and entity.type != "NATIONALITY" and set(meaning(text)) - asked:
            return dates.canonical(text) if wants_a_date else text
    text = output.strip(' .!"“”')
    is_short = len(text.split()) <= _MOST_WORDS and not wants_a_date and not dates.AMBIGUOUS.fullmatch(text)
    return text if is_short and set(meaning(text)) - asked else None
