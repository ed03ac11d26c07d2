"""Finds the answer in a reply that is not English, with the patterns of the language's pack."""

import re
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from exposure.facts.language import Language
from exposure.facts.scripts import segments
from exposure.quiz.replies import blanked, response_in
from exposure.quiz.vocabulary import pattern as english_pattern

# A full stop after a digit or an initial ends no sentence, and a comma between digits ends no clause.
_SENTENCE_END = re.compile(r"(?<!\b\d)(?<!\b\d\d)(?<!\b\w)\.(?=\s|$)|[!?。！？।\n]")
_CLAUSE_END = re.compile(r"(?<!\d),|,(?!\d)|[;，；、()（）]")
_NEVER = re.compile("(?!)")

Span = tuple[int, int]


class Reply(NamedTuple):
    response: str
    """The reply with spaces in place of thinking, further questions and any abstention."""
    abstains: bool
    asserted: list[str]
    """The clauses of the sentence that answers, less those that deny."""
    span: Span | None
    """What the first of them adds to the question. A list of guesses has none."""


@cache
def pattern(name: str, language: Language) -> re.Pattern[str]:
    listed = language.pack("words").get("patterns", {}).get(name)
    return re.compile("|".join(f"(?:{each})" for each in listed), re.IGNORECASE) if listed else _NEVER


@lru_cache(maxsize=1 << 12)
def read_reply(question: str, reply: str, language: Language) -> Reply:
    """The accepted answers play no part, so they cannot bend a confidence."""
    whole = response_in(reply, question)
    if (echo := whole.find(question)) >= 0 and question:
        whole = blanked(whole, 0, echo + len(question)) if not _has_words(whole[:echo], language) else whole
    if turn := next(
        (each for each in pattern("another_turn", language).finditer(whole) if whole[: each.start()].strip()), None
    ):
        whole = blanked(whole, turn.start(), len(whole))
    response = whole
    # Models often decline in English, whatever language they were asked in.
    for abstention in (pattern("abstention", language), english_pattern("abstention")):
        response = abstention.sub(lambda found: " " * len(found[0]), response)
    start = max((each.end() for each in pattern("final_answer", language).finditer(response)), default=0)
    asked = {language.stem(language.casefold(word)) for word in _segments(question, language)}
    for sentence in _parts(response, (start, len(response)), _SENTENCE_END):
        clauses = [
            clause
            for part in _parts(response, sentence, _CLAUSE_END)
            for clause in _parts(response, part, pattern("contrast", language))
            if not pattern("denial", language).search(response, *clause)
        ]
        if spans := [span for each in clauses if (span := _new_words(response, each, asked, language))]:
            texts = [response[slice(*each)] for each in clauses]
            is_a_list = any(pattern("guess", language).search(each) for each in texts)
            return Reply(response, response != whole, texts, None if is_a_list else spans[0])
    return Reply(response, response != whole, [], None)


def _segments(text: str, language: Language) -> list[str]:
    """An apostrophe ends a word, as in "d'Ulm". A number in Chinese characters is one word, however it is cut."""
    found = segments(re.sub("['’]", " ", text), language.code)
    runs = groupby(found, str.isnumeric)
    return [word for is_a_number, run in runs for word in (["".join(run)] if is_a_number else run)]


def _has_words(text: str, language: Language) -> bool:
    return any(map(str.isalnum, pattern("another_turn", language).sub("", text)))


def _parts(text: str, span: Span, separator: re.Pattern[str]) -> list[Span]:
    cuts = [span[0], *(place for each in separator.finditer(text, *span) for place in each.span()), span[1]]
    return list(pairwise(cuts))[::2]


def _new_words(text: str, clause: Span, asked: set[str], language: Language) -> Span | None:
    """Returns the span from the first to the last word that the question lacks, or of only the names among them."""
    filler, position = language.pack("words").get("filler", "").split(), clause[0]
    words, new, named = list[Span](), list[Span](), list[Span]()
    for word in _segments(text[slice(*clause)], language):
        plain, span = language.casefold(word), (position, position + len(word))
        position = span[1]
        if word[0].isalnum() and language.stem(plain) not in asked and plain not in filler:
            is_a_name = word[0].isnumeric() or (word[0].isupper() and bool(words))
            if is_a_name or plain not in language.stop_words:
                new.append(span)
                named += [span] * (is_a_name or word[0].isupper())
        words += [span] * word[0].isalnum()
    # A reply of one word is the answer, even if that is a stop word.
    is_alone = len(words) == 1 and text.strip(" .。") == text[slice(*words[0])]
    chosen = named or new or words * is_alone
    return (chosen[0][0], chosen[-1][1]) if chosen else None
