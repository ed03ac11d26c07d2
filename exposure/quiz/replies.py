"""Cuts from a reply what is no response to the question: thinking before it, and invented questions after it."""

import re

from exposure.quiz.vocabulary import pattern
from exposure.quiz.words import content, keys, words_of


def response_in(reply: str, question: str) -> str:
    """Returns the reply with spaces in place of all that is no response, so that offsets stay the same."""
    start = max((found.end() for found in pattern("thinking_ends").finditer(reply)), default=0)
    unfinished = pattern("thinking_starts").search(reply, start)
    text = " " * start + reply[start : unfinished.start() if unfinished else None]
    for found in pattern("another_turn", "a_question").finditer(text):
        line = re.match(r"[^?\n]*\??", text[found.start() :].lstrip())
        is_first = not words_of(text[: found.start()])
        if is_first and line and _repeats(line[0], question):
            text = blanked(text, 0, text.index(line[0], found.start()) + len(line[0]))
        elif found[0].endswith("?") and (is_first or pattern("a_second_thought").search(found[0])):
            continue
        elif text[found.start() : found.end()].strip():
            text = text[: found.start()]
            break
    return without(text, "markup").ljust(len(reply))


def is_all_thought(reply: str) -> bool:
    """Tells whether a reply thinks and never gets to a response."""
    return bool(pattern("thinking_starts", "thinking_ends").search(reply)) and not response_in(reply, "").strip()


def without(text: str, name: str) -> str:
    """Puts spaces in place of each match of a pattern."""
    return pattern(name).sub(lambda found: " " * len(found[0]), text)


def without_list_numbers(text: str, wants_a_number: bool) -> str:
    """Puts a bullet in place of each "1." or "A)" of a list, so that it is not taken for an answer."""
    marks = list(pattern("list_number").finditer(text))
    starts_a_list = bool(marks) and marks[0][0][0] in "1Aa(" and (len(marks) > 1 or not wants_a_number)
    return pattern("list_number").sub(lambda found: "•".ljust(len(found[0])), text) if starts_a_list else text


def blanked(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]


def _repeats(line: str, question: str) -> bool:
    return set(keys(content(words_of(question)))) <= set(keys(words_of(line)))
