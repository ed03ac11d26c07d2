"""Compares an output with the accepted answers, by each of the string measures in docs/scoring.md."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from exposure.facts.scripts import UNSPACED_LETTER
from exposure.quiz.vocabulary import pattern
from exposure.quiz.words import unaccented
from exposure.rows import Marks

_ARTICLES = frozenset(("a", "an", "the"))
_POSSESSIVE = re.compile(r"['’]s\b")
_ASCII_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_WORD = re.compile(r"[^\W_]+[+#]*")
_FIGURE = re.compile(r"(?:(?<![\w)])(?<!\d )[-−])?(?<![\d.])\d+(?:,\d{3}\b)*(?:\.\d+)?(?!\.?\d)")
_INSIDE_A_TOKEN = re.compile(r"(?<=\b\w)\.(?=\w\b)|(?<=\d),(?=\d{3}\b)|(?<=\w)['’](?=\w)")


@lru_cache(maxsize=1 << 14)
def tokens(text: str) -> list[str]:
    """Splits text into words without case, accents, punctuation and articles. "U.S." is "us", and "1,000" is "1000"."""
    plain = text
    if not text.isascii():
        plain = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
        plain = UNSPACED_LETTER.sub(r" \g<0> ", plain)
    found = _WORD.findall(_INSIDE_A_TOKEN.sub("", _POSSESSIVE.sub("", plain.casefold())))
    return [word for word in found if word not in _ARTICLES] or found


def contains(text: str, answer: str) -> bool:
    """Tells whether the answer's tokens occur in the text, in order and side by side."""
    wanted = tokens(answer)
    return bool(wanted) and f" {' '.join(wanted)} " in f" {' '.join(tokens(text))} "


def without_abstention(output: str) -> str:
    return pattern("abstention").sub(" ", output)


def holds_an_answer(output: str, answers: Sequence[str]) -> bool:
    """This is `em`. It is `contains`, with care for what that overlooks: signs, decimals, Ł, and the A of vitamin A."""
    said = _exact(_without_refusal(output, answers))
    for answer in map(_exact, answers):
        *name, last = answer.split() or [""]
        if name and last == "a":
            if re.search(rf"\b{re.escape(name[-1])}\W+a\b", said) and contains(said, answer):
                return True
        elif contains(said, answer):
            return True
    return False


def score(output: str, answers: Sequence[str]) -> Marks:
    output = _without_refusal(output, answers)
    given = _squad_tokens(output)
    golds = [_squad_tokens(answer) for answer in answers]
    return {
        "em": float(holds_an_answer(output, answers)),
        "em_verbatim": float(any(answer and answer in output for answer in answers)),
        "em_strict": float(bool(given) and given in golds),
        "f1": max((token_f1(given, gold) for gold in golds), default=0.0),
    }


def probabilities(token_logprobs: Sequence[float] | None) -> Marks:
    if not token_logprobs:
        return {}
    total = sum(token_logprobs)
    return {
        "answer_probability": math.exp(total / len(token_logprobs)),
        "sequence_probability": math.exp(total),
    }


def _without_refusal(output: str, answers: Sequence[str]) -> str:
    """Removes any abstention, so that "I have no idea" does not match "no". An answer such as "unknown" stays."""
    return output if tokens(output) in map(tokens, answers) else without_abstention(output)


def _exact(text: str) -> str:
    """Spells each figure's sign and point as letters, so that the figure stays one token."""
    return _FIGURE.sub(lambda found: re.sub("[-−]", "m", found[0]).replace(".", "p"), unaccented(text))


def _squad_tokens(text: str) -> list[str]:
    """Normalises text exactly as SQuAD does, so that our figures can be compared with published ones."""
    return re.sub(r"\b(?:a|an|the)\b", " ", _ASCII_PUNCTUATION.sub("", text.lower())).split()


def token_f1(given: list[str], gold: list[str]) -> float:
    shared = (Counter(given) & Counter(gold)).total()
    return 2 * shared / (len(given) + len(gold)) if shared else 0.0
