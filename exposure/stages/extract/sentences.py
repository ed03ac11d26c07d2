"""Splits text into sentences for mining, and tells whether a text asserts what one of them says.

`is_asserted` looks at the words next to one statement. `is_vouched_for` looks at the whole sentence and its neighbours,
which may show it as a myth, a quiz option or an invention.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise

import sentencex
from ahocorasick_rs import AhoCorasick

from exposure.language.packs import ENGLISH, Language
from exposure.stages.extract import prefilters

_LONGEST_LINE, _WINDOW = 20_000, 4_000
_DENIAL = re.compile(r"\b(?:not(?! only| just| until)|never|neither|nor|cannot|no longer)\b|n['’]t\b")
_DOUBT = re.compile(
    r"\b(?:Had|Were|[Ii]f|[Ww]hether|[Uu]nless|[Ss]uppose|[Ii]magine|[Pp]erhaps|[Mm]aybe|[Aa]llegedly|supposedly"
    r"|falsely|wrongly|mistakenly|incorrectly|erroneously|myth|misconception|untrue|false that"
    r"|[Nn]o (?:evidence|proof|record|sign)s? (?:that|to)|[Nn]o(?:body| one) (?:believe|think|claim)s? that"
    r"|[Cc]ontrary to (?:[a-z]+ ){1,3}that|doubtful that"
    r"|den(?:y|ies|ied)|rumou?r(?:s|ed)?|(?:might|may|could|would) (?:have|be))\b"
)
_CLAUSE_BREAK = re.compile(r"[;:]|\bbut\b")
_ASIDE = re.compile(r"\([^()]*\)|, (?:who|which|whose|although|though)\b[^,]*,")
_RETRACTED = re.compile(r"[^;:]{0,40}\b(?:is|was) (?:simply |just )?(?:false|untrue|wrong|not true|a myth)\b")
_ASKS = re.compile(r"\?[\"”’')\s]*$")

BEFORE_A_PLACE = "Ft|Mt|Pt|Ste|Sta"
_BEFORE_A_PERSON = "Adm|Capt|Cmdr|Col|Dr|Fr|Gen|Gov|Hon|Lt|Maj|Mlle|Mme|Mrs?|Ms|Pres|Prof|Rep|Rev|Sen|Sgt|St"
_ABBREVIATED = re.compile(rf"\b(?:{BEFORE_A_PLACE}|{_BEFORE_A_PERSON}|[A-HJ-UWYZ])\.$")
_NEXT_WORD = re.compile(r" ([A-Z]\w*\.?)")
# The words before an end are in lower case, which tells a quoted sentence from a title such as "Oh! Susanna".
_HIDDEN_END = re.compile(r"[.!?](?<=[a-z\d]{2}.)[\"”’]? +(?=[\"“‘]?[A-Z])")
_QUOTATION_MARK = re.compile("[\"“”‘«»'](?<!\\w')")
_NO_QUOTES = str.maketrans("\"“”‘’'«»", " " * 8)
_LONGEST_TITLE = 25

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


def sentence_spans(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """Yields the span of each sentence, without the space around it.

    A line break always ends a sentence, so that a heading is not joined to the text below it.
    """
    for line in re.finditer(r"[^\n]+", text):
        for first, after in pairwise([0, *_ends(whole := line[0], language.code)]):
            if stripped := (sentence := whole[first:after]).strip():
                start = line.start() + first + sentence.index(stripped)
                yield start, start + len(stripped)


def _ends(line: str, language: str) -> Iterator[int]:
    """Yields the end of each sentence in a line.

    A long line is split in windows. Given all of it, the splitter is slow, and one stray quotation mark hides every end
    after it.
    """
    position = 0
    while len(line) - position > _LONGEST_LINE:
        ends = _ends_in(line[position : position + _WINDOW], language)[:-1]
        yield from (position + end for end in ends)
        position += ends[-1] if ends else _WINDOW // 2
    yield from (position + end for end in _ends_in(line[position:], language))


def _ends_in(text: str, language: str) -> list[int]:
    # The splitter gives the sentences twice as fast as their boundaries, which are needed only if it left text out.
    ends = list(accumulate(map(len, sentencex.segment(language, text))))
    if ends and ends[-1] == len(text):
        return ends
    return [boundary["end_index"] for boundary in sentencex.get_sentence_boundaries(language, text)]


def is_asserted(sentence: str, start: int, end: int) -> bool:
    """Returns False if the statement at `start:end` is asked, denied or only supposed."""
    if _ASKS.search(sentence) or _RETRACTED.match(sentence, end):
        return False
    before = _CLAUSE_BREAK.split(sentence[:start])[-1]
    # In "not in Bonn but in Ulm" and in "who never married," the denial is about something else.
    within = _CLAUSE_BREAK.split(_ASIDE.sub("", sentence[start:end]))[-1]
    return not (_DENIAL.search(before.rpartition(",")[2] + within) or _DOUBT.search(before + within))


def statement_spans(text: str) -> Iterator[tuple[int, int]]:
    """As `sentence_spans`, but corrects the ends after English abbreviations and inside quotation marks."""
    held = None
    for start, end in sentence_spans(text, ENGLISH):
        start = start if held is None else held
        held = start if _goes_on(text, end) else None
        if held is None:
            yield from _quoted_sentences(text, start, end)


def _goes_on(text: str, end: int) -> bool:
    """Tells "Ft. Worth" from "on Main St. The house"."""
    following = _ABBREVIATED.search(text, max(end - 6, 0), end) and _NEXT_WORD.match(text, end)
    return bool(following and following[1].lower() not in ENGLISH.words("function"))


def _quoted_sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The splitter ends no sentence inside quotation marks, so it is asked again without them."""
    if _HIDDEN_END.search(text, start, end) and _QUOTATION_MARK.search(text, start, end):
        first, unquoted = start, text[start:end].translate(_NO_QUOTES)
        ends = {first + each for _, each in sentence_spans(unquoted, ENGLISH)}
        for hidden in _HIDDEN_END.finditer(text, first, end):
            stop = hidden.start() + 1
            if stop in ends and not _goes_on(text, stop) and not _ends_a_title(text, start, stop):
                yield start, hidden.start() + len(hidden[0].rstrip())
                start = hidden.end()
    yield start, end


def _ends_a_title(text: str, start: int, stop: int) -> bool:
    """Tells whether the mark before `stop` belongs to a short quoted title, such as "Hello! Goodbye"."""
    return bool(re.search(r"[\"“](?:[A-Z][\w']* ?)+[.!?]$", text[max(start, stop - _LONGEST_TITLE) : stop]))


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
    return AhoCorasick([each.lower() for each in prefilters.needed(expression)[0]])
