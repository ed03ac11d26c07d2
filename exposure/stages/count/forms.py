"""Derives from a name the other forms by which a reader would know the thing, such as "Einstein", "FDA" or "German".

A form only makes a passage a candidate, and the verifier decides whether it means this thing. So these rules err
toward too much, since no later step can find what the search misses. Forms are compared as folded words, which have no
case, accents or punctuation, so only forms that differ in more than that are listed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cache, lru_cache
from itertools import islice
from math import log10
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import regex
from cleanco import basename
from cleanco.termdata import terms_by_country, terms_by_type

from exposure.arrays import Flags
from exposure.language import dates, gazetteer
from exposure.language.packs import ENGLISH, Language
from exposure.language.passages import LINE_BREAK_IN_A_WORD
from exposure.language.scripts import folded_words
from exposure.models.verifiers.claim import Looseness
from exposure.stages.count.folding import FoldedBatch
from exposure.stages.count.names import Hits, Named
from exposure.stages.count.phrases import Phrases, words_of_texts


class Capitals(IntEnum):
    ANY = 0
    FIRST = 1
    """The form's last word must start with a capital."""
    ALL = 2
    ALONE = 3
    """The form starts with a capital, and the word after it does not. A given name is otherwise somebody else's."""


class Form(NamedTuple):
    text: str
    looseness: Looseness
    capitals: Capitals = Capitals.ANY


# How common a word is, as the logarithm of its occurrences in a billion words. "Thames" has 3.6, and "river" has 5.0.
_RARE, _TELLING, _EVERYDAY = 3.0, 4.3, 4.9
_QUALIFIER = re.compile(r"\s*[(（][^()（）]*[)）]$")
_SUBTITLE = re.compile(r": | [-–—] |：|, ")
_GENERATION = re.compile(r",? (?:[JS]r\.?|[IVX]+)$")
_NAME_PARTS = re.compile(r"[\s·・•]+")
_TRANSCRIBED = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "å": "aa", "Å": "Aa", "&": "and"}
)
# Unicode does not take these for letters with an accent, so folding leaves them as they are.
_UNSTROKED = str.maketrans({"ł": "l", "Ł": "L", "ø": "o", "Ø": "O", "đ": "d", "Đ": "D", "æ": "ae", "œ": "oe"})
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
_MOST_INFLECTIONS = 6


def forms_of(names: Sequence[str], is_person: bool, language: Language) -> list[Form]:
    """The forms of a thing's name, which comes first, and of its aliases. Only the name is shortened."""
    found: dict[tuple[str, ...], Form] = {}
    for number, name in enumerate(map(str.strip, names)):
        forms = list(_respelled(name, language))
        if number == 0:
            forms += _shortened(_bare(name, language), is_person, language)
        for text, looseness, capitals in dict.fromkeys(forms):
            if capitals == Capitals.ALL or not _is_only_function_words(text, language):
                for variant in language.variants_of(text):
                    if (folded := tuple(folded_words(variant))) not in found and len("".join(folded)) > 1:
                        found[folded] = Form(variant, looseness, capitals)
    return list(found.values())


def _is_only_function_words(text: str, language: Language) -> bool:
    return all(map(language.is_function_word, text.split()))


@lru_cache(maxsize=2)
def _bare(name: str, language: Language) -> str:
    """The name without a qualifier in brackets, a company's legal form or an opening article."""
    name = _QUALIFIER.sub("", name) or name
    # Looking for every legal form is slow, and few names end in a word that one ends in.
    if " " in name and re.sub(r"[^\w ]", "", name).lower().rpartition(" ")[2] in _ends_of_legal_forms():
        name = basename(name).rstrip(",") or name
    first, _, rest = name.partition(" ")
    return rest if rest and first.lower() in (language.words("articles") or ENGLISH.words("articles")) else name


@cache
def _ends_of_legal_forms() -> frozenset[str]:
    lists = [*terms_by_type.values(), *terms_by_country.values()]
    return frozenset(re.sub(r"\W", "", term.split()[-1]) for terms in lists for term in terms)


def _respelled(name: str, language: Language) -> Iterator[Form]:
    if day := dates.parse(name, language):
        yield from (Form(each, Looseness.RESPELLED) for each in dates.spellings(name, language))
        # 1/2/1900 may be either of two days, so it is only a loose form and never counts as the name itself.
        for first, second in ((day.day, day.month), (day.month, day.day)):
            yield Form(f"{first}/{second}/{day.year}", Looseness.RESPELLED)
            yield Form(f"{first:02}/{second:02}/{day.year}", Looseness.RESPELLED)
        return
    bare = _bare(name, language)
    yield from _other_names_of_places(language).get(bare.casefold(), ())
    if bare.isupper() and bare[-1] not in "+#" and " " not in bare.replace(". ", ".") and len(bare) < 12:
        yield from _abbreviated("".join(filter(str.isalnum, bare)), Looseness.RESPELLED, language)
    capitals = Capitals.FIRST if bare[0].isupper() and _commonness(bare, language) >= _EVERYDAY else Capitals.ANY
    yield from (Form(text, Looseness.RESPELLED, capitals) for text in (name, bare, *_spelled_otherwise(bare, language)))


def _spelled_otherwise(name: str, language: Language) -> Iterator[str]:
    yield from (name.translate(_TRANSCRIBED), name.translate(_UNSTROKED), name.replace(" and ", " "))
    yield from (re.sub(r"\bSt\b\.?", "Saint", name), re.sub(r"\bSaint\b", "St", name), re.sub(r"\bMount\b", "Mt", name))
    yield from (re.sub(r"['’]s\b", "", name), re.sub(r"['’]", "", name))
    # Run together or set apart: "JK Rowling", "lightbulb", "COVID19" and "Apollo-11".
    yield re.sub(r"(?<=\b\w)\. ?(?=\w\.)", "", name)
    yield re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)", " ", name)
    parts = re.split(r"[ -]", name)
    for at in range(len(parts) - 1) if len(parts) == 2 or "-" in name else ():
        yield " ".join([*parts[:at], parts[at] + parts[at + 1], *parts[at + 2 :]])
    yield from _renumbered(name.split(), language)
    if (turns := _rules(language).get("turned")) and (turned := re.fullmatch(turns, name)):
        yield f"{turned[2]} {turned[1]}"
    surname_first = re.fullmatch(r"([^,]+), ([^,]+)", name)
    if surname_first and surname_first[2].split()[0] in gazetteer.given_names():
        yield f"{surname_first[2]} {surname_first[1]}"
    *before, last = parts
    if last[-1:].islower() and last.isalpha() and (not before or parts[0] not in gazetteer.given_names()):
        yield from (" ".join([*before, each]) for each in _inflections(last, language))


def _renumbered(parts: list[str], language: Language) -> Iterator[str]:
    """From "World War II", both "World War 2" and "Second World War"."""
    for at, part in enumerate(parts if len(parts) > 1 else ()):
        for numeral, digits, *ordinals in _numbers(language):
            if part in (numeral, digits) or part.lower() in ordinals:
                rest = parts[:at] + parts[at + 1 :]
                yield from (" ".join([*rest[:at], each, *rest[at:]]) for each in (numeral, digits, *ordinals))
                yield from (" ".join([each, *rest]) for each in ordinals)
                yield from (" ".join([*rest, each]) for each in (digits, f"No. {digits}"))


def _inflections(word: str, language: Language) -> list[str]:
    """The word with other endings, and for a common noun also the commonest words with the same stem."""
    found = [word + ending for ending in language.traits.endings[:_MOST_INFLECTIONS]]
    found += [other for rule, new in _inflection_rules(language) if (other := rule.sub(new, word, 1)) != word]
    if word.islower() or language.traits.capitalises_nouns or word.endswith("ic"):
        related = _words_by_stem(language).get(language.stem(word.lower()), ())[:_MOST_INFLECTIONS]
        found += [each if word.islower() else each.capitalize() for each in related]
    return found


def _shortened(name: str, is_person: bool, language: Language) -> Iterator[Form]:
    if dates.parse(name, language):
        # The year may have been given earlier, as in "In 1941 ... on 7 December".
        for spelling in dates.spellings(name, language):
            if re.search(r"[^\W\d]", without_year := re.sub(r"\W*(?:del? )?\d{4}年?", "", spelling)):
                yield Form(without_year, Looseness.SHORTENED)
        return
    is_person = is_person or name.split()[0] in gazetteer.given_names() or bool(re.match(r"\w\.", name))
    parts = _NAME_PARTS.split((_GENERATION.sub("", name) if is_person else name).replace(",", ""))
    phrases = [_SUBTITLE.split(name)[0], *re.split(r" (?:of|on|for|in|the) (?:the )?", name)]
    phrases += map(" ".join, (parts, parts[1:], parts[:-1], [parts[0], parts[-1]] if is_person and parts[2:] else []))
    texts = [text for each in phrases if " " in (text := _trimmed(each, language))]
    for word in _telling_words(parts, is_person, language) if parts != [name] else ():
        texts += [word, word.translate(_TRANSCRIBED), word.translate(_UNSTROKED)]
        texts += _inflections(word, language) if word[-1].islower() and word.isalpha() and not is_person else []
    for text in texts:
        last = text.split()[-1]
        needs_a_capital = last[0].isupper() and _commonness(last, language) >= _RARE
        capitals = Capitals.FIRST if needs_a_capital else Capitals.ANY
        is_a_given_name = is_person and text[0].isupper() and text == parts[0] != parts[-1] and "the" not in parts
        yield Form(text, Looseness.SHORTENED, Capitals.ALONE if is_a_given_name else capitals)
    for whole in (" ".join(parts), *islice(_renumbered(parts, language), 2)):
        yield from _acronyms(whole, is_person, language)


@lru_cache(maxsize=1 << 16)
def _trimmed(phrase: str, language: Language) -> str:
    """The phrase without the function words and initials at its ends."""
    parts = phrase.split()
    kept = [at for at, each in enumerate(parts) if not language.is_function_word(each) and len(each.rstrip(".")) > 1]
    return " ".join(parts[kept[0] : kept[-1] + 1]) if kept else ""


def _telling_words(parts: list[str], is_person: bool, language: Language) -> Iterator[str]:
    """The words that may stand for the whole name: what a person is called by, and any word that is rare enough."""
    commonness = {each: _commonness(each, language) for each in parts if _trimmed(each, language)}
    if not commonness:
        return
    first, last = next(iter(commonness)), next(reversed(commonness))
    has_a_title = first.lower() in ENGLISH.words("titles") and len(commonness) == len(parts)
    if is_person or has_a_title:
        # "Alexander the Great" and "Joan of Arc" go by their first names.
        yield first if {"the", "of"} & set(parts) else last
    for word, own in commonness.items():
        is_rarest = own == min(commonness.values())
        if word.isdigit():
            is_telling = len(word) > 2
        elif not is_person and any(word in gazetteer.kinds(each) for each in ("heads", "openers")):
            is_telling = False
        elif word.islower() or (has_a_title and word == first):
            is_telling = is_rarest and own < _TELLING
        elif is_person and word in gazetteer.given_names():
            # Few people are known by a given name. It is then far commoner than their surname, as "Napoleon" is.
            is_telling = own < _RARE or (word == first and commonness[last] + 0.5 < own < _TELLING - 0.3)
        else:
            # Beside a far rarer word, as in "The Lantern of Zorvath", a word no longer tells which thing is meant.
            limit = max(min(commonness.values()), _RARE - 0.5) + 1
            is_telling = own < min(limit, _EVERYDAY if is_rarest or word == first else _TELLING)
        yield from [word] * is_telling


def _acronyms(name: str, is_person: bool, language: Language) -> Iterator[Form]:
    every = re.findall(r"[^\W_]+", re.sub(r"['’]s\b", "", name))
    major = [each for each in every if each.isupper() or not language.is_function_word(each)]
    for parts in (major, every):
        letters = "".join(each if each.isupper() or each.isdigit() else each[0] for each in parts).upper()
        # Any two letters occur often. Only the best known, such as "UN", are likely to stand for a given name.
        is_known = not is_person and _commonness(letters, language) >= _TELLING + 0.2
        if len(parts) > 1 and 3 - is_known <= len(letters) <= 7 and letters.isupper():
            yield from _abbreviated(letters, Looseness.SHORTENED, language)


def _abbreviated(letters: str, looseness: Looseness, language: Language) -> Iterator[Form]:
    """Gives "FDA", "F.D.A." and "FDAs". Where the letters also spell a word, only capitals tell the two apart."""
    limit = _TELLING if looseness == Looseness.RESPELLED else _RARE
    is_a_word = len(letters) < 4 or _commonness(letters, language) >= limit
    yield Form(letters, looseness, Capitals.ALL if is_a_word else Capitals.ANY)
    if letters.isalpha() and len(letters) < 5:
        yield Form(".".join(letters) + ".", looseness, Capitals.ALL)
        yield from [Form(letters + "s", looseness, Capitals.ALL)] * (len(letters) > 2)


@lru_cache(maxsize=1 << 16)
def _commonness(text: str, language: Language) -> float:
    """That of a single word. It is 0 for a rare word, and for several words."""
    return log10(language.frequencies.get(language.casefold(text).strip(".,:"), 1e-9)) + 9


@cache
def _words_by_stem(language: Language) -> dict[str, list[str]]:
    found = defaultdict(list)
    for word in language.frequencies:
        if word.isalpha() and word not in language.stop_words:
            found[language.stem(word)].append(word)
    return found


def _rules(language: Language) -> dict[str, Any]:
    return language.pack("words").get("forms", {})


@cache
def _inflection_rules(language: Language) -> list[tuple[regex.Pattern[str], str]]:
    return [(regex.compile(old), new) for old, new in _rules(language).get("inflections", ())]


@cache
def _numbers(language: Language) -> list[tuple[str, ...]]:
    """The numbers up to ten, each as a Roman numeral, in digits, and as the ordinals that the pack lists."""
    ordinals = [each.split("|") for each in _rules(language).get("ordinals", "").split()] or [[]] * len(_ROMAN)
    return [(numeral, str(at + 1), *ordinals[at]) for at, numeral in enumerate(_ROMAN)]


@cache
def _other_names_of_places(language: Language) -> dict[str, list[Form]]:
    """For each name of a country or an American state, in lower case: its other names, demonyms and abbreviations."""
    import us

    def named(text: str) -> Iterator[Form]:
        if text.isupper():
            yield Form(text, Looseness.RESPELLED, Capitals.ALL)
        else:
            keeps_capitals = language.traits.capitalises_adjectives
            capitals = Capitals.FIRST if text.split()[-1][0].isupper() and keeps_capitals else Capitals.ANY
            inflected = _inflections(text if keeps_capitals else text.lower(), language)
            yield from (Form(each, Looseness.RESPELLED, capitals) for each in (text, *inflected))

    listed = language.pack("countries") or {"adjectives": {}, "aliases": {}}
    places = language.pack("words").get("places", {}) | listed["adjectives"]
    found: dict[str, list[Form]] = {}
    for country, adjectives in places.items():
        aliases = listed["aliases"].get(country, country).split("|")
        forms = [form for each in (country, *aliases, *adjectives.split("|")) for form in named(each)]
        found |= dict.fromkeys((each.casefold() for each in (country, *aliases)), forms)
    for state in us.STATES if _rules(language).get("american_states") else ():
        short = [Form(state.abbr, Looseness.SHORTENED, Capitals.ALL)]
        if state.ap_abbr and state.ap_abbr != state.name:
            short.append(Form(state.ap_abbr, Looseness.SHORTENED, Capitals.FIRST))
        people = (re.sub("i?as?$", "", state.name) + ending for ending in ("an", "ian", "ans", "ians"))
        short += [Form(each, Looseness.RESPELLED, Capitals.FIRST) for each in people]
        found[state.name.casefold()] = found.get(state.name.casefold(), []) + short
    return found


class LooseForms:
    """Finds the derived forms of all entities. It holds only arrays, which are cheap to send to the workers."""

    def __init__(self, entities: Sequence[Named], language: Language) -> None:
        texts, traits = [], []
        for number, entity in enumerate(entities):
            for form in forms_of(entity.names, entity.is_person, language):
                texts.append(form.text)
                traits.append((number, form.looseness, form.capitals))
        self.texts = pa.array(texts, pa.large_string())
        self._entity, self._looseness, self._capitals = np.array(traits, np.int64).reshape(-1, 3).T
        self._phrases = Phrases(words_of_texts(texts), needs_a_capital=self._capitals > Capitals.ANY)

    def added_to(self, exact: Hits, batch: FoldedBatch) -> Hits:
        """Keeps every exact hit, and adds each form that is not within one, or within a longer form of its entity."""
        found = exact, self._found_in(batch), *self._with_words_mended(batch)
        both = Hits(*map(np.concatenate, zip(*(vars(each).values() for each in found), strict=True)))
        shift = both.entity * int(batch.edges[-1])
        start, end = both.start + shift, both.end + shift
        order = np.lexsort((both.looseness, -end, start))
        is_inside = end[order] <= np.maximum.accumulate(np.append(0, end[order]))[:-1]
        kept = order[~is_inside | (both.looseness[order] == Looseness.EXACT)]
        kept = kept[np.lexsort((end[kept], start[kept]))]
        return Hits(*(column[kept] for column in vars(both).values()))

    def _found_in(self, batch: FoldedBatch) -> Hits:
        form, first, after, *_ = self._phrases.find(batch.words)
        start, end = batch.words.start[first].astype(np.int64), batch.words.end[after - 1].astype(np.int64)
        following = batch.bytes.take(end + 1, mode="clip")
        goes_on = (batch.bytes[end] == ord(" ")) & (following >= ord("A")) & (following <= ord("Z"))
        is_real = ~np.where(
            self._capitals[form] == Capitals.ALL,
            _is_lower_case(batch.bytes[start + 1]),
            (self._capitals[form] == Capitals.ALONE) & goes_on,
        )
        form, start, end = form[is_real], start[is_real], end[is_real]
        document = np.searchsorted(batch.raw_edges, start, side="right") - 1
        spans = batch.code_points(start), batch.code_points(end)
        return Hits(self._entity[form], document, *spans, np.zeros(len(form), bool), form, self._looseness[form])

    def _with_words_mended(self, batch: FoldedBatch) -> Iterator[Hits]:
        """Searches again in the few documents in which a hyphen at the end of a line cuts a word in two."""
        hyphens = np.flatnonzero(batch.bytes == ord("-"))
        hyphens = hyphens[np.isin(batch.bytes[hyphens + 1], list(b"\r\n")) & (batch.bytes[hyphens - 1] >= ord("A"))]
        if len(documents := np.unique(np.searchsorted(batch.raw_edges, hyphens, side="right") - 1)):
            texts = (
                batch.raw[batch.raw_edges[each] + 1 : batch.raw_edges[each + 1] - 1].decode() for each in documents
            )
            # Folding drops soft hyphens, and as many of them leave every position as it was.
            mended = FoldedBatch(
                pa.array(LINE_BREAK_IN_A_WORD.sub(lambda cut: "\xad" * len(cut[0]), each) for each in texts)
            )
            found = self._found_in(mended)
            shift = batch.edges[documents[found.document]] - mended.edges[found.document]
            yield replace(found, document=documents[found.document], start=found.start + shift, end=found.end + shift)


def _is_lower_case(text: np.ndarray) -> Flags:
    return (text >= ord("a")) & (text <= ord("z"))
