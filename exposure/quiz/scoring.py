"""Compares an output with the accepted answers, by each of the string measures in docs/questions.md."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from exposure.rows import Marks

_ARTICLES = frozenset(("a", "an", "the"))
_POSSESSIVE = re.compile(r"['’]s\b")
_ASCII_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_ABSTENTION = re.compile(
    r"\bI(?:['’]m| am)? (?:really )?(?:do(?: not|n['’]?t) (?:know|have)|have no|not (?:sure|certain|able)|unable|unsure"
    r"|can(?:not|['’]t| not) (?:answer|say|tell|find|provide|determine))\b[^,.;!]*?(?=[,.;!]| but |$)"
    r"|^\W*(?:unknown|not sure|no idea|idk|unanswerable)\W*$|\bthere(?: is|['’]s) (?:no|not enough) information\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W_]+[+#]*")
_INSIDE_A_TOKEN = re.compile(r"(?<=\b\w)\.(?=\w\b)|(?<=\d),(?=\d{3}\b)|(?<=\w)['’](?=\w)")


@lru_cache(maxsize=1 << 14)
def tokens(text: str) -> list[str]:
    """Splits text into words without case, accents, punctuation and articles. "U.S." is "us", and "1,000" is "1000"."""
    plain = text
    if not text.isascii():
        plain = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    found = _WORD.findall(_INSIDE_A_TOKEN.sub("", _POSSESSIVE.sub("", plain.casefold())))
    return [word for word in found if word not in _ARTICLES] or found


def contains(text: str, answer: str) -> bool:
    """Tells whether the answer's tokens occur in the text, in order and side by side."""
    wanted = tokens(answer)
    return bool(wanted) and f" {' '.join(wanted)} " in f" {' '.join(tokens(text))} "


def without_abstention(output: str) -> str:
    return _ABSTENTION.sub(" ", output)


def score(output: str, answers: Sequence[str]) -> Marks:
    """Removes any abstention from the output first, so that "I have no idea" does not match the answer "no"."""
    if tokens(output) not in map(tokens, answers):
        output = without_abstention(output)
    given = _squad_tokens(output)
    golds = [_squad_tokens(answer) for answer in answers]
    return {
        "em": float(any(contains(output, answer) for answer in answers)),
        "em_verbatim": float(any(answer and answer in output for answer in answers)),
        "em_strict": float(bool(given) and given in golds),
        "f1": max((_f1(given, gold) for gold in golds), default=0.0),
    }


def probabilities(token_logprobs: Sequence[float] | None) -> Marks:
    if not token_logprobs:
        return {}
    total = sum(token_logprobs)
    return {
        "answer_probability": math.exp(total / len(token_logprobs)),
        "sequence_probability": math.exp(total),
    }


def _squad_tokens(text: str) -> list[str]:
    """Normalises text exactly as SQuAD does, so that our figures can be compared with published ones."""
    return re.sub(r"\b(?:a|an|the)\b", " ", _ASCII_PUNCTUATION.sub("", text.lower())).split()


def _f1(given: list[str], gold: list[str]) -> float:
    shared = (Counter(given) & Counter(gold)).total()
    return 2 * shared / (len(given) + len(gold)) if shared else 0.0
