"""Tells whether a document vouches for one of its sentences, or shows it as a myth, a quiz option or an invention.

`sentences.is_asserted` looks at the words next to one statement. This looks at the whole sentence and its neighbours.
"""

import re
from functools import cache

from ahocorasick_rs import AhoCorasick

from exposure.stages.extract import literals

_UNTRUE = (
    r"false|untrue|wrong|incorrect|not (?:true|so|correct|the case)|an? (?:\w+ )?(?:myth|lie|hoax|fabrication)|nonsense"
)
_LABEL = (
    r"myth|fiction|false(?: claim| statement)?|(?:common )?misconception|rumou?r|hoax|claim|wrong|incorrect|lie"
    r"|fake(?: news)?|legend|error|true or false|fact or (?:fiction|myth)|t ?/ ?f"
)
_LABELLED = re.compile(rf"\W*(?:{_LABEL})s?(?: ?(?:#|no\. )?\d+)? ?(?:[:?.–—]|- |$)", re.IGNORECASE)
_OPTION = re.compile(r"(?:\(?[A-Ea-e]\)|[a-e]\.|\[ ?\]|[☐○]) ")
_LETTERED = re.compile(r"^A\. .*\nB\. ", re.MULTILINE)
_QUIZ = re.compile(
    r"\bwhich (?:one )?of (?:these|the following)\b|\btrue or false\b|\bT or F\b"
    r"|\b(?:choose|circle|select|pick|tick) the (?:\w+ )?(?:answer|option|statement)"
    r"|\b(?:find|spot|correct) the (?:\w+ )?(?:errors?|mistakes?|lie)\b",
    re.IGNORECASE,
)
_VERDICT = re.compile(
    rf"[\W_]*(?:(?:T ?/ ?F|true ?(?:/|or) ?false)\b|(?:(?:answer|verdict|rating): )?(?:{_UNTRUE})(?:[.!)\]]|$|\n)"
    rf"|(?:but |however,? )?(?:this|that)(?: claim| story| statement)?(?: is| was|['’]s) "
    rf"(?:\w+ly |just |quite )?(?:{_UNTRUE})\b)",
    re.IGNORECASE,
)
_MARKED_AT_ITS_END = re.compile(
    r"(?:\bT ?/ ?F|\btrue ?(?:/|or) ?false|[(\[–—] ?(?:false|myth|wrong))\W*$", re.IGNORECASE
)
_UNREAL = re.compile(
    r"\b(?:at no (?:time|point|stage)|(?:in )?no way|by no means|under no circumstances"
    r"|(?:pretend|assume|assuming|supposing|imagine|let['’]s say|let us say|wish(?:es|ed)?)(?: for a \w+)? that"
    r"|^(?:let['’]s |let us )?(?:pretend|assume|supposing)|hypothetical(?:ly)?|for the sake of argument"
    r"|(?:I|we) (?:have |just )?(?:made up|invented)|made-up"
    r"|(?:invented|fictional|fictitious|example) (?:sentence|example|story|biography)"
    r"|in (?:this|my|our|the|an?) (?:alternat\w+ (?:history|timeline|universe|reality)|fan ?fiction|dream)"
    r"|in (?:this|my) (?:novel|story|tale)"
    r"|(?:hoax|lie|legend|false (?:claim|belief|report|story|idea)|fake (?:news|story|report))\b[^.;]{0,30}\bthat"
    r"|debunked|disproved|disproven|refuted)\b",
    re.IGNORECASE,
)
_LIKE_AN_ENGLISH_LETTER = re.compile("[\u0130\u0131\u017f]")
_REACH = 400


def is_vouched_for(text: str, start: int, end: int) -> bool:
    """Returns False if the sentence at `start:end` is labelled as false, offered in a quiz, or made up."""
    sentence = text[start:end]
    *above, line = text[max(start - _REACH, 0) : start].split("\n")
    above = [each.strip() for each in above if each.strip()]
    is_labelled = (
        _LABELLED.match(sentence)
        or _LABELLED.fullmatch(line.strip())
        or (above and not line and _LABELLED.fullmatch(above[-1]))
    )
    is_an_option = _OPTION.match(line + sentence) or (
        re.match(r"[A-E]\. ", line + sentence) and _LETTERED.search(text, max(start - _REACH, 0), end + _REACH)
    )
    is_in_a_quiz = any(_is_in(each, _QUIZ) for each in (*above, line, sentence))
    is_retracted = _MARKED_AT_ITS_END.search(sentence[-30:]) or _VERDICT.match(text, end, end + _REACH)
    return not (is_labelled or is_an_option or is_in_a_quiz or is_retracted or _is_in(sentence, _UNREAL))


def _is_in(text: str, expression: re.Pattern[str]) -> bool:
    """Searches without regard to case. That is slow, so it is done only where the text has the words for it."""
    # Outside ASCII, a few letters such as "ſ" match an English one although `lower` leaves them apart.
    if not _LIKE_AN_ENGLISH_LETTER.search(text) and not _words_of(expression.pattern).find_matches_as_indexes(
        text.lower()
    ):
        return False
    return bool(expression.search(text))


@cache
def _words_of(expression: str) -> AhoCorasick:
    return AhoCorasick([each.lower() for each in literals.needed(expression)[0]])
