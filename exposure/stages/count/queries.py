"""Turns questions into the weighted terms and the answer phrases that a scan searches with.

The corpus is never stemmed. By the trait `question_terms`, a word of a question is found either as each known word that
has its stem, or as any word that starts with its stem.
"""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.metadata import version
from itertools import accumulate, pairwise
from math import expm1, log
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from exposure.arrays import Ints, bounds
from exposure.identity import key
from exposure.language import dates
from exposure.language.answers import is_yes_or_no
from exposure.language.packs import Language
from exposure.language.passages import PASSAGE_WORDS
from exposure.language.scripts import HAN, UNSPACED_LETTER, folded_words, segments
from exposure.stages.count.folding import FoldedBatch, Words
from exposure.stages.count.phrases import Phrases, longest_of, without_articles, words_of_texts

ANY_ENDING, LISTED_ENDING = 1000, -1
_RAREST = 1e-8
# A shorter stem starts too many other words, so only a short ending may follow it.
_SHORTEST_OPEN_STEM, _SHORT_ENDING, _LONG_ENDING = 4, 2, 8
# Without a stemmer, this many letters stand for a word's stem.
_TRUNCATED = 6
# The share of a word that wordfreq does not list. With no list at all, a longer word is taken to be a rarer one.
_UNLISTED, _OF_ONE_LETTER, _RARER_BY_EACH_LETTER, _OF_A_STOP_WORD = 2e-7, 4e-3, 0.4, 5e-3

MOST_TERMS = 16
# The terms near an answer must have this share of the question's weight. Together with the answer they must also
# reach this weight, unless every term of the question is there.
LEAST_SHARE, LEAST_WEIGHT = 0.2, 12.0
# A search by stem starts loses more of a question to inflection and compounds. Without word frequencies, weights are
# guesses.
_LEAST_BY_STEM_STARTS, _LEAST_WITH_GUESSES = (0.14, 10.0), (0.14, 8.0)


class Phrase(NamedTuple):
    """A text to search for."""

    text: str
    ending: int = 0
    """How many more letters its last word has at most, and then at least one. It may also be `LISTED_ENDING`."""


class Term(NamedTuple):
    stem: str
    frequency: float
    forms: tuple[Phrase, ...]

    @property
    def weight(self) -> float:
        """The inverse document frequency, taking each passage as a document."""
        return -log(-expm1(-PASSAGE_WORDS * max(self.frequency, _RAREST)))


def _by_word_forms(language: Language) -> bool:
    return language.traits.question_terms == "word_forms"


def terms_of(question: str, language: Language) -> list[Term]:
    """Returns a term for each word that is no stop word. Two of them may have one stem."""
    stop_words, empty = language.stop_words, language.words("empty_in_questions")
    words = dict.fromkeys(_words(question, language))
    return [_term(word, language) for word in words if word not in stop_words and word not in empty]


def answer_phrases(answer: str, language: Language) -> list[Phrase]:
    if _by_word_forms(language):
        return [Phrase(" ".join(words))] if (words := _words(answer, language)) else []
    found = []
    for text in language.variants_of(answer) if folded_words(answer) else ():
        found.append(Phrase(text))
        if language.traits.inflects and folded_words(text)[-1].isalpha():
            is_short = len(folded_words(text)[-1]) < _SHORTEST_OPEN_STEM
            found.append(Phrase(text, _SHORT_ENDING if is_short else _LONG_ENDING))
        found += [Phrase(base, LISTED_ENDING) for base in language.bases_of(text)]
    return found


def answer_weight(answer: str, language: Language) -> float:
    """Returns the weight of an answer: that of its rarest word, plus half that of each other word."""
    words = _words(answer, language)
    weights = [_term(word, language).weight for word in words] or [0.0]
    return (max(weights) + sum(weights)) / 2


def _words(text: str, language: Language) -> list[str]:
    if _by_word_forms(language):
        return [word for word in folded_words(text) if word not in language.words("articles")]
    # A segmenter cuts a name that it does not know into single characters, so those are also taken two by two.
    pieces = [language.casefold(each) for each in segments(text.replace("'", " ").replace("’", " "), language.code)]
    single = [each if len(each) == 1 and UNSPACED_LETTER.match(each) else "" for each in pieces]
    pairs = [
        one + other for one, other in pairwise(single) if one and other and not {one, other} <= language.stop_words
    ]
    return [word for word in (*pieces, *pairs) if folded_words(word)]


@lru_cache(maxsize=1 << 16)
def _term(word: str, language: Language) -> Term:
    if _by_word_forms(language):
        forms, frequencies = _word_forms(language)
        stem = language.stem(word)
        return Term(stem, frequencies.get(stem, 0), tuple(map(Phrase, dict.fromkeys([word, *forms.get(stem, ())]))))
    *before, last = folded_words(word)
    if UNSPACED_LETTER.search(word) or before or not last.isalpha():
        variants = language.variants_of(word)
        return Term(word, max(_frequency(each, language) for each in variants), tuple(map(Phrase, variants)))
    stem = _stem(word, language)
    takes_endings = language.has_stemmer or language.traits.inflects
    ending = ANY_ENDING if len(folded_words(stem)[0]) >= _SHORTEST_OPEN_STEM else _SHORT_ENDING
    texts = [each for start in {"", language.traits.article} for each in language.variants_of(start + stem)]
    found = [Phrase(word), *map(Phrase, texts), *(Phrase(each, ending) for each in texts if takes_endings)]
    frequency = _frequency(word, language, stem if takes_endings and ending == ANY_ENDING else None)
    return Term(folded_words(stem)[0], frequency, tuple(sorted(set(found))))


def _stem(word: str, language: Language) -> str:
    """Returns a stem that the word's other forms start with, so that the corpus need not be stemmed."""
    stem = language.stem(word)
    if not language.has_stemmer and language.traits.inflects:
        start = next((each for each in language.traits.prefixes if stem.startswith(each)), "")
        stem = (stem.removeprefix(start) if len(stem) - len(start) >= _SHORTEST_OPEN_STEM else stem)[:_TRUNCATED]
    if len(folded := folded_words(stem)) != 1:
        return word
    # Snowball may rewrite the last letters of a stem, or cut letters off the start of the word.
    shared = os.path.commonprefix([folded[0], folded_words(word)[0]])  # noqa: RUF071 - these are no paths
    return shared if _SHORTEST_OPEN_STEM <= len(shared) < len(folded[0]) else stem


def _frequency(word: str, language: Language, stem: str | None = None) -> float:
    """With a stem, this is the share of all the words that start with it."""
    if word.isdecimal():
        from wordfreq import word_frequency

        return word_frequency("".join(folded_words(word)), "en", "small", _UNLISTED)
    if not language.frequencies:
        guess = _OF_ONE_LETTER * _RARER_BY_EACH_LETTER ** (len(word) + 2 * len(HAN.findall(word)))
        return _OF_A_STOP_WORD if word in language.stop_words else max(guess, _UNLISTED)
    own = language.frequencies.get(word, _UNLISTED)
    if stem is None:
        return own
    words, sums = _cumulative(language)
    start = folded_words(stem)[0]
    return max(own, sums[bisect_left(words, start + chr(0x10FFFF))] - sums[bisect_left(words, start)])


@cache
def _cumulative(language: Language) -> tuple[list[str], list[float]]:
    listed = sorted((" ".join(folded_words(word)), share) for word, share in language.frequencies.items())
    return [word for word, _ in listed], [0.0, *accumulate(share for _, share in listed)]


@cache
def _word_forms(language: Language) -> tuple[dict[str, list[str]], dict[str, float]]:
    """Returns the word forms of each stem, and the sum of their frequencies."""
    from Stemmer import Stemmer
    from wordfreq import get_frequency_dict, word_frequency

    code = language.code
    known = {word: share for word, share in get_frequency_dict(code).items() if word.isascii() and word.isalpha()}
    known |= {str(number): word_frequency(str(number), code) for number in range(2100)}
    forms: dict[str, list[str]] = defaultdict(list)
    frequency: dict[str, float] = defaultdict(float)
    for word, stem in zip(known, Stemmer(code, 0).stemWords(list(known)), strict=True):
        frequency[stem] += known[word]
        if word not in language.stop_words:
            forms[stem].append(word)
    return dict(forms), dict(frequency)


class Searched:
    """Finds texts, some of which may have an ending."""

    def __init__(self, sought: Sequence[Phrase], language: Language) -> None:
        longest = np.array([each.ending for each in sought], np.int64)
        self._takes_listed = longest == LISTED_ENDING
        longest[self._takes_listed] = longest_of(language.traits.endings)
        self._phrases = Phrases(words_of_texts([each.text for each in sought]), longest)
        self._listed = words_of_texts(language.traits.endings).hash
        self.needs_letters = self._phrases.has_open

    def find(self, words: Words) -> tuple[Ints, Ints, Ints]:
        """Returns each text found, its first word, and the word after its last, in the order of the words."""
        phrase, start, end, ending, _ = self._phrases.find(words)
        if not self._takes_listed.any():
            return phrase, start, end
        fits = ~self._takes_listed[phrase] | np.isin(ending, self._listed)
        return phrase[fits], start[fits], end[fits]


@dataclass(frozen=True)
class Queries:
    item_ids: pa.Array
    item_keys: Ints
    forms: Searched
    term_of_form: Ints
    """The term of each form. A term is a stem, so several forms share it."""
    terms: Ints
    weights: np.ndarray
    """`terms` and `weights` have a row for each question, with its heaviest term first.

    Short rows are padded with the weight 0 and a term that is never found.
    """
    term_count: int
    answers: Searched
    answer_weights: np.ndarray
    questions_by_answer: Ints
    answer_bounds: Ints
    language: Language
    least: tuple[float, float]
    """The share and the weight that the terms near an answer must reach in this language."""

    def fold(self, texts: pa.Array) -> tuple[FoldedBatch, Words]:
        """Returns the batch, and those of its words among which distances are counted."""
        batch = FoldedBatch(texts, self.forms.needs_letters or self.answers.needs_letters)
        return batch, without_articles(batch.words, self.language) if _by_word_forms(self.language) else batch.words


def sources() -> list[str]:
    """Returns the versions of the libraries that give stems and weights. They are part of a scan's identity."""
    return [version("wordfreq"), version("pystemmer")]


def make_queries(items: pa.Table, language: Language) -> tuple[Queries, pa.Table]:
    """Returns the queries and their rows of `item_keys`. A question that cannot be searched for has null keys."""
    numbers: dict[str, int] = {}
    forms: dict[tuple[Phrase, int], None] = {}
    rows: list[list[tuple[float, int]]] = []
    askers: dict[tuple[Phrase, float], list[int]] = defaultdict(list)
    searchable = []
    for number, (question, answers) in enumerate(
        zip(items["question"].to_pylist(), items["answers"].to_pylist(), strict=True)
    ):
        found, heaviest = terms_of(question, language), dict[int, float]()
        for each in found:
            term = numbers.setdefault(each.stem, len(numbers))
            heaviest.setdefault(term, each.weight)
            forms.update(dict.fromkeys((form, term) for form in each.forms))
        rows.append(sorted(((weight, term) for term, weight in heaviest.items()), reverse=True)[:MOST_TERMS])
        # A passage that answers a yes-or-no question does not say "yes", so we search for the question's rarest word.
        if is_yes_or_no(answers, language):
            answers = [each.forms[0].text for each in sorted(found, key=lambda each: each.frequency)[:1]]
        elif not _by_word_forms(language):
            answers = [form for each in answers for form in (each, *dates.spellings(each, language))]
        sought = {
            phrase: answer_weight(each, language) for each in answers for phrase in answer_phrases(each, language)
        }
        for answer in sorted(sought.items()) if found else ():
            askers[answer].append(number)
        searchable.append(bool(found and sought))
    weights, terms = np.zeros((len(rows), MOST_TERMS), np.float32), np.full((len(rows), MOST_TERMS), len(numbers))
    for number, row in enumerate(rows):
        weights[number, : len(row)], terms[number, : len(row)] = [w for w, _ in row], [term for _, term in row]
    item_keys = np.array([key(item_id) for item_id in items["item_id"].to_pylist()], np.int64)
    owners = np.repeat(np.arange(len(askers)), [len(each) for each in askers.values()])
    queries = Queries(
        items["item_id"].combine_chunks(),
        item_keys,
        Searched([form for form, _ in forms], language),
        np.array([term for _, term in forms], np.int64),
        terms,
        weights,
        len(numbers),
        Searched([answer for answer, _ in askers], language),
        np.array([weight for _, weight in askers], np.float32),
        np.array([number for each in askers.values() for number in each], np.int64),
        bounds(owners, len(askers)),
        language,
        _least(language),
    )
    keys = pa.array(item_keys, mask=~np.array(searchable, bool))
    return queries, pa.table(
        {"item_id": queries.item_ids, "item_key": item_keys, "subject_key": keys, "object_key": keys}
    )


def _least(language: Language) -> tuple[float, float]:
    if _by_word_forms(language):
        return LEAST_SHARE, LEAST_WEIGHT
    return _LEAST_BY_STEM_STARTS if language.frequencies else _LEAST_WITH_GUESSES
