"""Turns questions into the weighted terms and the answer phrases that a scan searches with."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from math import expm1, log

import numpy as np
import pyarrow as pa

from exposure.facts.resources import words as listed
from exposure.identity import key
from exposure.matching.arrays import Ints, bounds
from exposure.matching.folding import fold_name
from exposure.matching.passages import PASSAGE_WORDS
from exposure.matching.words import Hashes, Phrases, words_of_texts

MOST_TERMS = 16
_RAREST = 1e-8
_EMPTY_WORDS = frozenset(("s", "t", "name", "kind", "type", "called", "known"))
_UNFOLDED = {byte: 0x4E00 + byte % 0x80 for byte in range(0x80, 0x100)}
_YES_OR_NO = frozenset((b" yes ", b" no ", b" true ", b" false "))


@dataclass(frozen=True)
class Queries:
    item_ids: pa.Array
    item_keys: Ints
    forms: Hashes
    term_of_form: Ints
    """The term of each word form. A term is a stem, so several forms share it."""
    terms: Ints
    weights: np.ndarray
    """`terms` and `weights` have a row for each question, with its heaviest term first.

    Short rows are padded with the weight 0 and a term that is never found.
    """
    term_count: int
    answers: Phrases
    answer_weights: np.ndarray
    questions_by_answer: Ints
    answer_bounds: Ints


def sources() -> list[str]:
    """Returns the versions of the libraries that give stems and weights. They are part of a scan's identity."""
    return [version("wordfreq"), version("pystemmer")]


def is_yes_or_no(answers: Sequence[str]) -> bool:
    return all(fold_name(answer) in _YES_OR_NO for answer in answers)


def make_queries(items: pa.Table) -> tuple[Queries, pa.Table]:
    """Returns the queries and their rows of `item_keys`. A question that cannot be searched for has null keys."""
    from Stemmer import Stemmer

    stem = Stemmer("english").stemWord
    forms_of, frequency = _english()
    numbers: dict[str, int] = {}
    forms: dict[str, int] = {}
    rows: list[list[tuple[float, int]]] = []
    askers: dict[str, list[int]] = defaultdict(list)
    searchable = []
    for number, (question, answers) in enumerate(
        zip(items["question"].to_pylist(), items["answers"].to_pylist(), strict=True)
    ):
        stems = {word: stem(word) for word in _content_words(question)}
        for word, own in stems.items():
            term = numbers.setdefault(own, len(numbers))
            forms.update(dict.fromkeys([word, *forms_of.get(own, ())], term))
        rows.append(
            sorted({(_weight(frequency.get(own, 0)), numbers[own]) for own in stems.values()})[::-1][:MOST_TERMS]
        )
        # A passage that answers a yes-or-no question does not say "yes", so we search for the question's rarest word.
        rarest = sorted(stems, key=lambda word: frequency.get(stems[word], 0))[:1]
        sought = {" ".join(_words(each)) for each in (rarest if is_yes_or_no(answers) else answers)} - {""}
        for answer in sorted(sought) if stems else ():
            askers[answer].append(number)
        searchable.append(bool(stems and sought))
    weights, terms = np.zeros((len(rows), MOST_TERMS), np.float32), np.full((len(rows), MOST_TERMS), len(numbers))
    for number, row in enumerate(rows):
        weights[number, : len(row)], terms[number, : len(row)] = [w for w, _ in row], [term for _, term in row]
    item_keys = np.array([key(item_id) for item_id in items["item_id"].to_pylist()], np.int64)
    owners = np.repeat(np.arange(len(askers)), [len(each) for each in askers.values()])
    queries = Queries(
        items["item_id"].combine_chunks(),
        item_keys,
        words_of_texts(list(forms)).hash,
        np.array(list(forms.values()), np.int64),
        terms,
        weights,
        len(numbers),
        Phrases(list(askers)),
        np.array([_answer_weight(answer, stem, frequency) for answer in askers], np.float32),
        np.array([number for each in askers.values() for number in each], np.int64),
        bounds(owners, len(askers)),
    )
    keys = pa.array(item_keys, mask=~np.array(searchable, bool))
    return queries, pa.table(
        {"item_id": queries.item_ids, "item_key": item_keys, "subject_key": keys, "object_key": keys}
    )


def _words(text: str) -> list[str]:
    """Splits text into the words that `words_of` would find in it.

    A folded letter outside Latin is written as a character that folds to the same byte, so that folding twice is safe.
    """
    found = fold_name(text).decode("latin-1").translate(_UNFOLDED).split(" ")
    return [word for word in found if word not in ("", "a", "an", "the")]


def _content_words(question: str) -> list[str]:
    return [word for word in _words(question) if word not in listed("function") and word not in _EMPTY_WORDS]


def _weight(frequency: float) -> float:
    """Returns the inverse document frequency of a word of this frequency, taking each passage as a document."""
    return -log(-expm1(-PASSAGE_WORDS * max(frequency, _RAREST)))


def _answer_weight(answer: str, stem: Callable[[str], str], frequency: Mapping[str, float]) -> float:
    """Returns the weight of an answer: that of its rarest word, plus half that of each other word."""
    weights = [_weight(frequency.get(stem(word), 0)) for word in answer.split()]
    return (max(weights) + sum(weights)) / 2


@cache
def _english() -> tuple[dict[str, list[str]], dict[str, float]]:
    """Returns the word forms of each English stem, and the sum of their frequencies."""
    from Stemmer import Stemmer
    from wordfreq import get_frequency_dict, word_frequency

    known = {word: share for word, share in get_frequency_dict("en").items() if word.isascii() and word.isalpha()}
    known |= {str(number): word_frequency(str(number), "en") for number in range(2100)}
    forms: dict[str, list[str]] = defaultdict(list)
    frequency: dict[str, float] = defaultdict(float)
    for word, stem in zip(known, Stemmer("english", 0).stemWords(list(known)), strict=True):
        frequency[stem] += known[word]
        if word not in listed("function"):
            forms[stem].append(word)
    return dict(forms), dict(frequency)
