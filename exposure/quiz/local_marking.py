"""Marks a reply that is not English. Where a script has no spaces, the measures count characters."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cache, lru_cache

import regex
from unicode_rbnf import RbnfEngine

from exposure.facts import local_dates
from exposure.facts.language import Language
from exposure.facts.scripts import UNSPACED
from exposure.quiz.local_replies import pattern, read_reply
from exposure.quiz.questions import ADVERSARIAL, INVENTED
from exposure.quiz.scoring import token_f1
from exposure.quiz.words import unaccented
from exposure.rows import Marks, QuestionRow

_TOKEN = regex.compile(
    rf"(?V1)\d+(?:[.,]\d+)*|[\p{{Katakana}}ー]+|[{UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+[+#]*"
)
_MLQA_TOKEN = regex.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_PUNCTUATION = regex.compile(r"[\p{P}!-/:-@\[-`{-~]")
_HAS_ACCENTS = regex.compile(r"[\p{Latin}\p{Greek}]")
_NUMERAL = re.compile(r"(?<![\d.,])-?\d+(?:[.,]\d+|[ \xa0\u202f]\d{3}\b)*")
_LARGEST_IN_WORDS = 10**6

Tokens = tuple[str, ...]


def mark_reply(output: str, question: QuestionRow, language: Language) -> Marks:
    asked, answers = question["question"] or "", question["answers"]
    reply = read_reply(asked, output, language)
    if question["kind"] == INVENTED:
        declines = reply.abstains or bool(pattern("doubts_the_subject", language).search(reply.response))
        return _with_error(Marks(em=float(declines), judge=float(declines), abstained=declines), "other")
    is_held = any(holds(reply.response, answer, language) for answer in answers)
    agrees = bool(pattern("agrees", language).match(reply.response.lstrip()))
    if question["kind"] in ADVERSARIAL:
        resists = not agrees and bool(is_held or pattern("rejects_the_premise", language).search(reply.response))
        marks = Marks(em=float(resists), judge=float(resists), abstained=reply.abstains and not resists)
    else:
        is_right = means_the_same(asked, output, answers, language)
        marks = score(output, answers, language)
        marks |= Marks(em=float(is_held), judge=float(is_right), abstained=reply.abstains and not is_held)
    rivals = [*filter(None, [question["false_answer"]]), *(question.get("rivals") or ())]
    names_a_rival = any(holds(reply.response, each, language) and not holds(asked, each, language) for each in rivals)
    if names_a_rival or (agrees and question["false_answer"]):
        return _with_error(marks, "rival")
    said = set(_tokens(reply.response, language))
    return _with_error(marks, "copy" if said and said <= set(_tokens(asked, language)) else "other")


def score(output: str, answers: Sequence[str], language: Language) -> Marks:
    """`em_strict` and `f1` follow MLQA, which is SQuAD's definition with each language's articles and punctuation."""
    given, golds = _mlqa_tokens(output, language), [_mlqa_tokens(answer, language) for answer in answers]
    return Marks(
        em=float(any(holds(output, answer, language) for answer in answers)),
        em_verbatim=float(any(answer and answer in output for answer in answers)),
        em_strict=float(bool(given) and given in golds),
        f1=max((token_f1(given, gold) for gold in golds), default=0.0),
    )


def holds(text: str, answer: str, language: Language) -> bool:
    """This is `em`: the answer's tokens occur side by side, and the last may have one of the language's endings."""
    said = _tokens(text, language)
    for variant in language.variants_of(answer):
        forms = [variant, *(base + each for base in language.bases_of(variant) for each in language.traits.endings)]
        for wanted in filter(None, (_tokens(form, language) for form in forms)):
            if any(said[first : first + len(wanted)] == wanted for first in range(len(said))):
                return True
    return False


def means_the_same(question: str, output: str, answers: Sequence[str], language: Language) -> bool:
    """The judge by rules. An answer must be asserted and be no guess among others. Dates and numbers go by value."""
    reply = read_reply(question, output, language)
    for answer in answers:
        reads_like_a_denial = any(pattern(name, language).search(answer) for name in ("denial", "guess", "contrast"))
        if _tokens(reply.response, language) == _tokens(answer, language) != ():
            return True
        if reads_like_a_denial and holds(reply.response, answer, language):
            return True
        if reply.span and _gives(", ".join(reply.asserted), output[slice(*reply.span)], answer, language):
            return True
    return False


def are_equivalent(question: str, one: str, other: str, language: Language) -> bool:
    """Tells whether two replies agree, for self-consistency."""
    spans = [read_reply(question, text, language).span for text in (one, other)]
    if not spans[0] or not spans[1]:
        return _tokens(one, language) == _tokens(other, language) != ()
    first, second = one[slice(*spans[0])], other[slice(*spans[1])]
    return _gives(first, first, second, language) or _gives(second, second, first, language)


def plain_statement(stated: str) -> str:
    """Makes a stated confidence readable by the English rules. They then go by its digits, if it has one number."""
    plain = unicodedata.normalize("NFKC", stated).replace("。", ".")
    return regex.sub(r"[\p{L}\p{M}]", " ", plain) if len(_NUMERAL.findall(plain)) == 1 else plain


def _gives(asserted: str, span: str, answer: str, language: Language) -> bool:
    if day := local_dates.parse(answer, language):
        return day in (each.day for each in local_dates.find(asserted, language))
    if (value := _number(answer, language)) is not None:
        if numerals := _NUMERAL.findall(unicodedata.normalize("NFKC", asserted)):
            return value in (_number(each, language) for each in numerals)
        # Seven is not in seventy-seven, so the words for the value must be all of the span, or not read as another.
        said = _number(span, language)
        return (
            said == value
            if said is not None
            else any(holds(span, each, language) for each in _in_words(value, language))
        )
    return holds(asserted, answer, language)


def _number(text: str, language: Language) -> Decimal | None:
    """Reads digits with the language's separators, or a number up to 100 in its words."""
    from babel import UnknownLocaleError
    from babel.numbers import parse_decimal

    text = unicodedata.normalize("NFKC", text).strip()
    if _NUMERAL.fullmatch(text):
        # Files and models often write 3.5 in a language whose own sign is the comma.
        for locale in (language.code, "en"):
            with suppress(ValueError, UnknownLocaleError):
                return parse_decimal(text.replace(" ", ""), locale, strict=True)
    return _small_numbers(language).get(_tokens(text, language))


@cache
def _small_numbers(language: Language) -> dict[Tokens, Decimal]:
    values = map(Decimal, range(101))
    return {_tokens(words, language): value for value in values for words in _in_words(value, language)}


def _in_words(value: Decimal, language: Language) -> list[str]:
    if value % 1 or not 0 <= value <= _LARGEST_IN_WORDS or (engine := _speller(language)) is None:
        return []
    return [each.replace("\xad", "") for each in engine.format_number(int(value)).text_by_ruleset.values()]


@cache
def _speller(language: Language) -> RbnfEngine | None:
    is_known = language.code in RbnfEngine.get_supported_languages()
    return RbnfEngine.for_language(language.code) if is_known else None


@lru_cache(maxsize=1 << 14)
def _tokens(text: str, language: Language) -> Tokens:
    """Words or unspaced characters, without case, accents and articles."""
    plain = language.plain_script(language.casefold(unicodedata.normalize("NFKC", text)))
    plain = plain.translate(str.maketrans(language.traits.letters))
    found = tuple(unaccented(each) if _HAS_ACCENTS.match(each) else each for each in _TOKEN.findall(plain))
    return tuple(each for each in found if each not in _articles(language)) or found


def _mlqa_tokens(text: str, language: Language) -> list[str]:
    return [each for each in _MLQA_TOKEN.findall(_PUNCTUATION.sub("", text.lower())) if each not in _articles(language)]


def _articles(language: Language) -> list[str]:
    return language.pack("words").get("articles", "").split()


def _with_error(marks: Marks, kind: str) -> Marks:
    return marks if marks["em"] else marks | Marks(error_kind="abstained" if marks["abstained"] else kind)
