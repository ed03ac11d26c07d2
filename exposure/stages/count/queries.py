"""Turns questions into the weighted terms and the answer phrases that a scan searches with."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np
import pyarrow as pa

from exposure.arrays import Ints, bounds
from exposure.identity import key
from exposure.language import local_dates
from exposure.language.answers import is_yes_or_no
from exposure.language.packs import ENGLISH, Language
from exposure.stages.count.folding import FoldedBatch
from exposure.stages.count.splitting import Words
from exposure.stages.count.terms import LISTED_ENDING, Sought, answer_phrases, answer_weight, terms_of
from exposure.stages.count.words import Phrases, longest_of, words_of, words_of_texts

MOST_TERMS = 16
# The terms near an answer must have this share of the question's weight. Together with the answer they must also
# reach this weight, unless every term of the question is there.
LEAST_SHARE, LEAST_WEIGHT = 0.2, 12.0
# Other languages lose more of a question to inflection and compounds. Without word frequencies, weights are guesses.
_LEAST_ELSEWHERE, _LEAST_WITH_GUESSES = (0.14, 10.0), (0.14, 8.0)


class Searched:
    """Finds texts, some of which may have an ending."""

    def __init__(self, sought: Sequence[Sought], language: Language) -> None:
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
    """`LEAST_SHARE` and `LEAST_WEIGHT` for this language."""

    def fold(self, texts: pa.Array) -> tuple[FoldedBatch, Words]:
        """Returns the batch, and those of its words among which distances are counted."""
        batch = FoldedBatch(texts, self.forms.needs_letters or self.answers.needs_letters)
        return batch, words_of(batch) if self.language.is_english else batch.words


def sources() -> list[str]:
    """Returns the versions of the libraries that give stems and weights. They are part of a scan's identity."""
    return [version("wordfreq"), version("pystemmer")]


def make_queries(items: pa.Table, language: Language = ENGLISH) -> tuple[Queries, pa.Table]:
    """Returns the queries and their rows of `item_keys`. A question that cannot be searched for has null keys."""
    numbers: dict[str, int] = {}
    forms: dict[tuple[Sought, int], None] = {}
    rows: list[list[tuple[float, int]]] = []
    askers: dict[tuple[Sought, float], list[int]] = defaultdict(list)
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
        elif not language.is_english:
            answers = [form for each in answers for form in (each, *local_dates.spellings(each, language))]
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
    if language.is_english:
        return LEAST_SHARE, LEAST_WEIGHT
    return _LEAST_ELSEWHERE if language.frequencies else _LEAST_WITH_GUESSES
