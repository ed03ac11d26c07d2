"""Cuts from a reply what is no response to the question: thinking before it, and invented questions after it."""

import re

from exposure.language import dates
from exposure.language.answers import content_words, pattern
from exposure.language.packs import ENGLISH, Language
from exposure.language.scripts import word_count
from exposure.stages.score.figures import is_a_figure

_MOST_WORDS = 6


def response_in(reply: str, question: str, language: Language) -> str:
    """Returns the reply with spaces in place of all that is no response, so that offsets stay the same."""
    start = max((found.end() for found in pattern("thinking_ends", language=language).finditer(reply)), default=0)
    unfinished = pattern("thinking_starts", language=language).search(reply, start)
    text = " " * start + reply[start : unfinished.start() if unfinished else None]
    for found in pattern("another_turn", "a_question", language=language).finditer(text):
        line = re.match(r"[^?？\n]*[?？]?", text[found.start() :].lstrip())
        is_first = not any(map(str.isalnum, text[: found.start()]))
        if is_first and line and content_words(question, language) <= content_words(line[0], language):
            text = blanked(text, 0, text.index(line[0], found.start()) + len(line[0]))
        elif found[0].endswith("?") and (is_first or pattern("a_second_thought", language=language).search(found[0])):
            continue
        elif text[found.start() : found.end()].strip():
            text = text[: found.start()]
            break
    if question.endswith(("?", "？")) and text.lstrip().startswith(question):
        text = blanked(text, 0, text.index(question) + len(question))
    return without(text, "markup", language).ljust(len(reply))


def is_all_thought(reply: str) -> bool:
    """Tells whether a reply thinks and never gets to a response. The marks of thinking are the same in any language."""
    thinks = pattern("thinking_starts", "thinking_ends", language=ENGLISH).search(reply)
    return bool(thinks) and not response_in(reply, "", ENGLISH).strip()


def without(text: str, name: str, language: Language) -> str:
    """Puts spaces in place of each match of a pattern."""
    return pattern(name, language=language).sub(lambda found: " " * len(found[0]), text)


def blanked(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]


def claimed_object(span: str, question: str, true_object: str, language: Language) -> str | None:
    """Returns the answer's span if it could take the true object's place: a date for a date, and else a name."""
    if dates.AMBIGUOUS.fullmatch(span) or not content_words(span, language) - content_words(question, language):
        return None
    if not language.traits.has_cldr_dates and dates.DATE.fullmatch(true_object):
        return dates.canonical(found[0]) if (found := dates.DATE.search(span)) else None
    is_alike = is_a_figure(span, language) == is_a_figure(true_object, language)
    return span if is_alike and word_count(span) <= _MOST_WORDS else None
