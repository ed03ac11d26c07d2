"""Compares a text with the accepted answers, by string measures."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

import regex

from exposure.language.packs import ENGLISH, Language
from exposure.language.scripts import UNSPACED, UNSPACED_LETTER, fold_name
from exposure.rows import Marks

ERROR_KINDS = ("abstained", "wrong_type", "rival", "copy", "other")

_SHORTEST_RESPELT = 4
_POSSESSIVE = re.compile(r"['’]s\b")
_ASCII_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_WORD = re.compile(r"[^\W_]+[+#]*")
_FIGURE = re.compile(r"(?:(?<![\w)])(?<!\d )[-−])?(?<![\d.])\d+(?:,\d{3}\b)*(?:\.\d+)?(?!\.?\d)")
_INSIDE_A_TOKEN = re.compile(r"(?<=\b\w)\.(?=\w\b)|(?<=\d),(?=\d{3}\b)|(?<=\w)['’](?=\w)")
_TOKEN_OF_ANY_SCRIPT = regex.compile(
    rf"(?V1)\d+(?:[.,]\d+)*|[\p{{Katakana}}ー]+|[{UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+[+#]*"
)
_MLQA_TOKEN = regex.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_PUNCTUATION = regex.compile(r"[\p{P}!-/:-@\[-`{-~]")
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{M}+")

# Unicode does not take these letters apart into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans("øłđðıħŧə", "olddihte", "ʻʼ") | str.maketrans({"þ": "th", "æ": "ae", "œ": "oe"})


@cache
def pattern(*names: str, language: Language) -> re.Pattern[str]:
    """Matches what any of the named patterns matches, in the language or in English, which models often slip into."""
    sources = [each.pack("words").get("patterns", {}) for each in dict.fromkeys((ENGLISH, language))]
    listed = (each for name in names for source in sources for each in source.get(name, ()))
    return re.compile("|".join(f"(?:{each})" for each in listed), re.IGNORECASE)


@lru_cache(maxsize=1 << 14)
def tokens(text: str) -> list[str]:
    """Splits text into words without case, accents, punctuation and articles. "U.S." is "us", and "1,000" is "1000"."""
    plain = text
    if not text.isascii():
        plain = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
        plain = UNSPACED_LETTER.sub(r" \g<0> ", plain)
    found = _WORD.findall(_INSIDE_A_TOKEN.sub("", _POSSESSIVE.sub("", plain.casefold())))
    return [word for word in found if word not in ENGLISH.words("articles")] or found


def contains(text: str, answer: str) -> bool:
    """Tells whether the answer's tokens occur in the text, in order and side by side."""
    wanted = tokens(answer)
    return bool(wanted) and f" {' '.join(wanted)} " in f" {' '.join(tokens(text))} "


def content_words(text: str, language: Language) -> set[str]:
    """The stems of the words that are no stop words."""
    found = tokens(text) if language.traits.answer_tokens == "squad" else _tokens_in(text, language)
    return {language.stem(word) for word in found if word not in language.stop_words}


def without_abstention(output: str, language: Language) -> str:
    return pattern("abstention", language=language).sub(" ", output)


def is_an_answer(output: str, answers: Sequence[str]) -> bool:
    """Tells whether the output is just an answer. Only case, accents, spaces and the signs around it may differ."""
    given, *golds = (" ".join(_unaccented(each).strip(' \t\r\n*"“”`.。!').split()) for each in (output, *answers))
    return bool(given) and given in golds


def as_written(answer: str, response: str) -> str:
    """Returns the response's spelling of a name, if only accents, spaces and punctuation differ, or else the name."""
    wanted = _unaccented("".join(_WORD.findall(answer)))
    # "us" is not the US, and 35 is not 3.5.
    if len(wanted) < _SHORTEST_RESPELT or not wanted.isalpha() or answer in response:
        return answer
    words = [(_unaccented(each[0]), *each.span()) for each in _WORD.finditer(response)]
    for first, (_, start, _) in enumerate(words):
        joined = ""
        for word, _, end in words[first : first + len(wanted)]:
            if (joined := joined + word) == wanted:
                return response[start:end]
            if not wanted.startswith(joined):
                break
    return answer


def holds_an_answer(output: str, answers: Sequence[str], language: Language) -> bool:
    """This is `em`. It is `contains`, with care for what that overlooks: signs, decimals, Ł, and the A of vitamin A."""
    output = _without_refusal(output, answers, language)
    if language.traits.answer_tokens == "mlqa":
        return any(_holds_inflected(output, answer, language) for answer in answers)
    said = _exact(output)
    for answer in map(_exact, answers):
        *name, last = answer.split() or [""]
        if name and last == "a":
            if re.search(rf"\b{re.escape(name[-1])}\W+a\b", said) and contains(said, answer):
                return True
        elif contains(said, answer):
            return True
    return False


def score(output: str, answers: Sequence[str], language: Language) -> Marks:
    output = _without_refusal(output, answers, language)
    given, *golds = (_squad_tokens(each, language) for each in (output, *answers))
    return {
        "em": float(holds_an_answer(output, answers, language)),
        "em_verbatim": float(any(answer and answer in output for answer in answers)),
        "em_strict": float(bool(given) and given in golds),
        "f1": max((_token_f1(given, gold) for gold in golds), default=0.0),
    }


def probabilities(token_logprobs: Sequence[float] | None) -> Marks:
    if not token_logprobs:
        return {}
    total = sum(token_logprobs)
    return {
        "answer_probability": math.exp(total / len(token_logprobs)),
        "sequence_probability": math.exp(total),
    }


def _without_refusal(output: str, answers: Sequence[str], language: Language) -> str:
    """Removes any abstention, so that "I have no idea" does not match "no". An answer such as "unknown" stays."""
    return output if tokens(output) in map(tokens, answers) else without_abstention(output, language)


def _exact(text: str) -> str:
    """Spells each figure's sign and point as letters, so that the figure stays one token."""
    return _FIGURE.sub(lambda found: re.sub("[-−]", "m", found[0]).replace(".", "p"), _unaccented(text))


def _unaccented(text: str) -> str:
    """Writes a text in lower case and plain letters, so that Łódź is lodz. Marks of other scripts are no accents."""
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text).casefold()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", parts)).translate(_PLAIN_LETTERS)


def _holds_inflected(text: str, answer: str, language: Language) -> bool:
    """The answer's tokens occur side by side, and the last may have one of the language's endings."""
    said = _tokens_in(text, language)
    for variant in language.variants_of(answer):
        forms = [variant, *(base + each for base in language.bases_of(variant) for each in language.traits.endings)]
        for wanted in filter(None, (_tokens_in(form, language) for form in forms)):
            if any(said[first : first + len(wanted)] == wanted for first in range(len(said))):
                return True
    return False


@lru_cache(maxsize=1 << 14)
def _tokens_in(text: str, language: Language) -> list[str]:
    """Words or unspaced characters, without case, accents and articles."""
    plain = language.plain_script(language.casefold(unicodedata.normalize("NFKC", text)))
    plain = plain.translate(str.maketrans(language.traits.letters))
    found = list(map(_unaccented, _TOKEN_OF_ANY_SCRIPT.findall(plain)))
    return [each for each in found if each not in language.words("articles")] or found


def _squad_tokens(text: str, language: Language) -> list[str]:
    """Normalises text exactly as SQuAD or MLQA does, so that figures match published ones."""
    if language.traits.answer_tokens == "mlqa":
        found = _MLQA_TOKEN.findall(_PUNCTUATION.sub("", text.lower()))
        return [each for each in found if each not in language.words("articles")]
    return re.sub(r"\b(?:a|an|the)\b", " ", _ASCII_PUNCTUATION.sub("", text.lower())).split()


def _token_f1(given: list[str], gold: list[str]) -> float:
    shared = (Counter(given) & Counter(gold)).total()
    return 2 * shared / (len(given) + len(gold)) if shared else 0.0


def is_yes_or_no(answers: Sequence[str], language: Language) -> bool:
    listed = ENGLISH.words("yes_or_no") | language.words("yes_or_no")
    return set(map(fold_name, answers)) <= set(map(fold_name, listed))
