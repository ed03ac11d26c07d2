"""Reads the confidence that a model states, in figures or in words, or says why it cannot be read."""

import re
import unicodedata
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import regex

from exposure.language.packs import ENGLISH, Language
from exposure.stages.score.figures import NUMERAL, small_numbers
from exposure.stages.score.replies import blanked, response_in

# The prompt asks for a number from 0 to 100.
_ASKED_SCALE = 100.0
_NUMBER = r"(?:\d+(?:[.,]\d+)?|[.]\d+)"
# A figure after a capitalised word is a part of a name or a date, as in "Apollo 11".
_ENDS_WITH_A_NAME = re.compile(r"\b[A-Z]\w+ \Z")


class Stated(NamedTuple):
    probability: float | None
    reason: str | None = None


class _Evidence(IntEnum):
    """How plainly a reply shows that a figure or a word is its confidence. Only the plainest are read."""

    IN_PASSING = 0
    WORD = 1
    ALONE = 2
    UNIT = 3
    LABEL = 4


def read_confidence(reply: str, answer: str, language: Language) -> Stated:
    """`answer` is the one that the model was asked about. A reply that only repeats it states no confidence."""
    text = re.sub(r"[*_`\\$]", " ", response_in(unicodedata.normalize("NFKC", reply).replace("。", "."), "", ENGLISH))
    if not language.has("confidence") and len(NUMERAL.findall(text)) == 1:
        # The rules know none of its words, so they go by the digits.
        text = regex.sub(r"[\p{L}\p{M}]", " ", text)
    text = _with_digits(_pattern("no_confidence").sub(lambda found: " " * len(found[0]), text))
    if not text.strip():
        return Stated(None, "empty_reply")
    scale = None
    for found in _scale().finditer(text):
        text, scale = blanked(text, *found.span()), float(found["top"] or found["top_of_a_scale"] or found["most"])
    readings = [*_figures(text, scale, _with_digits(answer)), *_words(text)]
    if not readings:
        return Stated(None, "no_confidence_given")
    plainest = max(evidence for evidence, _ in readings)
    values = {value for evidence, value in readings if evidence == plainest}
    if len(values) > 1:
        return Stated(None, "several_values")
    return Stated(value) if 0 <= (value := values.pop()) <= 1 else Stated(None, "out_of_range")


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{each})" for each in ENGLISH.pack("confidence")["patterns"][name]), re.IGNORECASE)


def _with_digits(text: str) -> str:
    def digits(found: re.Match[str]) -> str:
        value = _spelt().get(found[0].lower().replace("-", " "))
        return found[0] if value is None or _pattern("no_amount").match(text, found.start()) else value

    return _spelt_number().sub(digits, text)


@cache
def _spelt() -> dict[str, str]:
    return {words.replace("-", " "): str(value) for words, value in small_numbers(ENGLISH).items()} | {"hundred": "100"}


@cache
def _spelt_number() -> re.Pattern[str]:
    longest_first = sorted(_spelt(), key=len, reverse=True)
    return re.compile(r"\b(?:" + "|".join(each.replace(" ", "[- ]") for each in longest_first) + r")\b", re.IGNORECASE)


def _figures(text: str, scale: float | None, answer: str) -> Iterator[tuple[_Evidence, float]]:
    for found in _figure().finditer(text):
        before, after = text[: found.start()], text[found.end() :]
        is_alone = not re.search(r"\w[^\n]*\Z", before) and bool(re.match(r"[^\w\n]*(?:$|\n)|\s*[-–.,;:(]", after))
        is_a_list_number = bool(_pattern("list_number").match(text, found.start()))
        if _pattern("denies_what_follows").search(before) or _pattern("a_rival_chance").match(after):
            continue
        if _is_labelled(before, after):
            evidence = _Evidence.LABEL
        elif found["percent"] or found["whole"]:
            evidence = _Evidence.UNIT
        elif set(re.findall(_NUMBER, found[0])) <= set(re.findall(_NUMBER, answer)) or _pattern(
            "labels_the_answer"
        ).search(before):
            continue
        elif (is_alone or _follows_a_word_of_confidence(before, after)) and not is_a_list_number:
            evidence = _Evidence.ALONE
        elif _pattern("ends_an_estimate").match(after) and not _ENDS_WITH_A_NAME.search(before):
            evidence = _Evidence.WORD if _pattern("starts_an_estimate").search(before) else _Evidence.IN_PASSING
        else:
            continue
        value = _value(found, scale)
        # A year, alone or in a sentence, must not hide a confidence beside it.
        if evidence >= _Evidence.UNIT or 0 <= value <= 1:
            yield evidence, value
        elif is_alone:
            yield _Evidence.IN_PASSING, value


def _is_labelled(before: str, after: str) -> bool:
    return bool(_pattern("confidence_label").search(before) or _pattern("confidence_follows").match(after))


def _follows_a_word_of_confidence(before: str, after: str) -> bool:
    return bool(_phrase().fullmatch(before.strip(" \n,.:(-")) and _pattern("ends_an_estimate").match(after))


def _value(found: re.Match[str], scale: float | None) -> float:
    """A range stands for its middle. Models that were asked for 0 to 100 still write "0.7" for 70."""
    written = [each for each in (found["low"], found["high"]) if each]
    ends = [float(each.replace(",", ".")) for each in written]
    if found["percent"] or found["whole"]:
        scale = float(found["whole"] or 100)
    elif max(ends) <= 1 and not all(map(str.isdigit, written)) and scale in (None, _ASKED_SCALE):
        scale = 1
    return round((-1 if found["minus"] else 1) * sum(ends) / len(ends) / (scale or _ASKED_SCALE), 12)


def _words(text: str) -> Iterator[tuple[_Evidence, float]]:
    """A word such as "high" counts only where nothing else could be meant by it."""
    for found in _phrase().finditer(text):
        before, after, phrase = text[: found.start()], text[found.end() :], " ".join(found[0].lower().split())
        is_plain = _is_labelled(before, after) or not re.search(r"\w", before + re.split(r"[.,;\n]", after)[0])
        if not _pattern("denies_what_follows").search(before) and (is_plain or not _pattern("a_level").search(phrase)):
            yield _Evidence.WORD if is_plain else _Evidence.IN_PASSING, ENGLISH.pack("confidence")["words"][phrase]


@cache
def _figure() -> re.Pattern[str]:
    percent, up_to, out_of = (f"(?:{_pattern(name).pattern})" for name in ("percent", "up_to", "out_of"))
    return re.compile(
        rf"(?<![\w./])(?<!\d[,:-])(?P<minus>(?<!\S)[-−])?(?P<low>{_NUMBER})(?:\s*{percent}?\s*{up_to}\s*(?P<high>{_NUMBER}))?"
        rf"(?:\s*(?P<percent>{percent})|\s*{out_of}\s*(?P<whole>[1-9]\d{{0,2}})(?![\w/])|(?![\w/]|[.,:-]\d))",
        re.IGNORECASE,
    )


@cache
def _scale() -> re.Pattern[str]:
    up_to, scale, out_of = (f"(?:{_pattern(name).pattern})" for name in ("up_to", "a_scale", "out_of"))
    return re.compile(
        rf"{scale}[01]\s*{up_to}\s*(?P<top_of_a_scale>[1-9]\d*)%?"
        rf"|(?<![\d.,])(?:0|1(?=\s*{up_to}\s*10))%?\s*{up_to}\s*(?P<top>10{{0,2}})\b(?![.,]\d)(?:(?<=100)%|(?!\s*%))"
        rf"|(?:^\W*|\(){out_of}\s*(?P<most>100?)\b",
        re.IGNORECASE,
    )


@cache
def _phrase() -> re.Pattern[str]:
    longest_first = sorted(ENGLISH.pack("confidence")["words"], key=len, reverse=True)
    return re.compile(r"\b(?:" + "|".join(each.replace(" ", r"\s+") for each in longest_first) + r")\b", re.IGNORECASE)
