"""Writes an English statement and question for a relation in the user's own words, in any grammatical form.

The forms and parts of speech of words come from lemminflect, and their meanings from the pack's `wording.yaml`.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from exposure.facts.sorts import PLACES, TIMES, Sort
from exposure.language import gazetteer
from exposure.language.packs import ENGLISH

_PREFIX = re.compile(r"(?:co|re|ex)-")
# From this ratio on, a word such as "feed" is likelier a verb than a noun. "Resort" is far below it.
_MOSTLY_A_VERB = 0.25

_BE, _HAVE, _DO = ("is", "are", "was", "were"), ("has", "have", "had"), ("does", "do", "did")
_ARTICLES, _POSSESSIVES = ("a", "an", "the"), ("its", "his", "her", "their")
_WHEN = {Sort.YEAR: "In what year", Sort.DAY: "On what date", Sort.PERIOD: "When"}


@cache
def listed(name: str) -> frozenset[str]:
    """Returns a list of `wording.yaml`."""
    entries = ENGLISH.pack("wording")[name]
    return frozenset(entries.split() if isinstance(entries, str) else entries)


def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    from lemminflect import getAllLemmas

    return getAllLemmas(_PREFIX.sub("", word)) if word.islower() else {}


def can_be(word: str, part_of_speech: str) -> bool:
    return part_of_speech in _lemmas(word)


def singular(noun: str) -> str:
    lemmas = _lemmas(noun).get("NOUN", (noun,))
    return lemmas[0] if noun not in lemmas or noun in listed("nouns") else noun


def is_plural(noun: str) -> bool:
    return singular(noun) not in (noun, _PREFIX.sub("", noun))


@cache
def verb(word: str) -> tuple[str, frozenset[str]]:
    """Returns the verb's base form, and the Penn tags that `word` can have. They are none if it is no verb."""
    from lemminflect import getAllLemmasOOV, getInflection

    bare, lemmas = _PREFIX.sub("", word), _lemmas(word).get("VERB", ())
    if not lemmas and re.fullmatch(r"[a-z]{3,}[^e]ed", bare):
        lemma = getAllLemmasOOV(bare, "VERB").get("VERB", (bare,))[0]
        return word.removesuffix(bare) + lemma, frozenset(("VBD", "VBN"))
    if not _lemmas(word) and re.fullmatch(r"[a-z]{3,}(?:at|i[sz]|ifi)es", bare):
        return re.sub("ifie$", "ify", word[:-1]), frozenset(("VBZ",))
    # "Found" and "fell" are far more often past forms than verbs of their own, but "feed" is not that of "fee".
    for lemma in [bare] if bare.endswith("eed") and bare in lemmas else sorted(lemmas, key=bare.__eq__):
        if tags := {tag for tag in ("VB", "VBZ", "VBD", "VBN", "VBG") if bare in getInflection(lemma, tag)}:
            return word.removesuffix(bare) + lemma, frozenset(tags)
        if bare.endswith("ed"):
            return word.removesuffix(bare) + lemma, frozenset(("VBD", "VBN"))
    return word, frozenset()


def inflected(lemma: str, tag: str) -> str:
    from lemminflect import getInflection

    return str(getInflection(lemma, tag)[0])


def is_mostly_a_verb(lemma: str) -> bool:
    """Compares how common the forms are that only the verb has with those that a noun shares."""
    past, going, third = (ENGLISH.frequencies.get(inflected(lemma, tag), 0) for tag in ("VBD", "VBG", "VBZ"))
    return not can_be(lemma, "NOUN") or past + going > _MOSTLY_A_VERB * (ENGLISH.frequencies.get(lemma, 0) + third)


def indefinite(phrase: str) -> str:
    """Returns "a" or "an", by the sound that the phrase starts with."""
    is_spelled = re.match(r"[AEFHILMNORSX](?:[A-Z.]|\b)", phrase)
    has_a_vowel = re.match(r"(?i)(?!uni[^nm]|u[bcrst][aeiou]|uk|u\.?s\b|eu|one\b)[aeiou]|h(?:eir|onou?r|our)", phrase)
    return "an" if is_spelled or has_a_vowel else "a"


class Wording(NamedTuple):
    statement: str
    question: str
    noun: str = ""
    """As in "the author of X". It is empty if the relation is no such noun."""
    takes_a_time: bool = False


class _Clause(NamedTuple):
    """A predicate, as in "X *wrote for* Y" and "What *did* X *write for*?"."""

    said: list[str]
    auxiliary: str
    asked: list[str]
    key: str
    """The base form of the word that carries the meaning."""
    is_verbal: bool = True
    """Whether that word is a verb, so that the clause is whole without its last preposition."""


@lru_cache(maxsize=1 << 14)
def wording_of(name: str, sort: Sort = Sort.NAME, plural: bool | None = None) -> Wording:
    """`sort` is that of the object. `plural` is the number of the subject, or None if its name does not show that."""
    words = _words(name)
    if words[0] in _HAVE and _is_a_noun_phrase(owned := words[1 + (words[1:2] in (["a"], ["an"], ["the"])) :]):
        is_one_of_many = words[1] != "the" and (sort not in (*TIMES, Sort.NUMBER) or is_plural(_head(owned)))
        return _of_a_noun(owned, sort, is_one_of_many)
    if len(words) > 1 and words[0] in ("year", "date", "place") and "VBN" in verb(words[1])[1] and not words[2:]:
        words = [words[1], "in"]
    if clause := _clause(words, sort, plural):
        return _of_a_clause(clause, sort)
    return _of_a_noun(words[words[0] in _ARTICLES and len(words) > 1 :], sort)


def _words(name: str) -> list[str]:
    """Takes "dbo:birthPlace", "has part(s)" and "PLACE_OF_BIRTH" apart. Acronyms and names keep their capitals."""
    text = name if " " in name else re.split(r"[:/#](?=\w)", name)[-1]
    text = re.sub(r"\s*\([^()]*\)|[?:]$|[{}]", "", text).replace(" / ", " or ")
    text = re.sub(r"\b(in|on|at|to)/(in|on|at|to|from)\b", r"\1 or \2", text)
    is_code = " " not in text
    if is_code and not listed("prepositions").union(_BE, _HAVE).isdisjoint(text.split("-")[:: 1 + ("spin" in text)]):
        text = text.replace("-", " ")
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_" if is_code else "_", " ", text).split() or name.split()
    is_shouted = text.isupper() and (len(words) > 1 or can_be(text.lower(), "NOUN") or len(text) > 4)
    is_titled = is_code or all(each[0].isupper() or each in listed("prepositions") for each in words)
    for at, word in enumerate(words):
        is_plain = word.istitle() and "." not in word and word not in gazetteer.nationalities()
        if is_shouted or (is_plain and (is_titled or at == 0)):
            words[at] = word.lower()
    # Some datasets put the subject's type first, as in "person father".
    return words[1:] if words[0] == "person" and words[1:] and not _is_a_preposition(words[1]) else words


def _is_a_preposition(word: str) -> bool:
    return word in listed("prepositions")


def _is_an_adverb(word: str) -> bool:
    return word in listed("adverbs") or (word.endswith("ly") and can_be(word, "ADV") and not can_be(word, "NOUN"))


def _is_a_noun_phrase(words: list[str]) -> bool:
    if not words or _is_a_preposition(words[0]) or _is_a_preposition(words[-1]):
        return False
    return words[0] != "been" and not (len(words) == 1 and "VBN" in verb(words[0])[1] and not can_be(words[0], "NOUN"))


def _head(words: list[str]) -> str:
    """The word before the first preposition, as "place" is in "original place of birth"."""
    return words[next((at for at, each in enumerate(words) if at and _is_a_preposition(each)), 0) - 1]


def _clause(words: list[str], sort: Sort, plural: bool | None) -> _Clause | None:
    """Reads the words as a predicate, and supplies a missing "is" or article. A plain noun gives None."""
    start = next((at for at, each in enumerate(words) if not _is_an_adverb(each)), 0)
    adverbs, (first, *rest) = words[:start], words[start:]
    present, past = ("are", "were") if plural else ("is", "was")
    if first in (*_BE, *_DO, *listed("modals")) or (first in _HAVE and rest and "VBN" in verb(rest[0])[1]):
        first = {"are": "is", "were": "was", "have": "has"}.get(first, first) if plural is False else first
        return _after(first, [*adverbs, *rest], sort)
    lemma, tags = verb(first)
    following = next((each for each in rest if not _is_an_adverb(each)), "")
    is_linked, is_open = _is_a_preposition(following), _is_a_preposition(words[-1])
    is_bare = not following or is_linked or following in (*_ARTICLES, *_POSSESSIVES, "and", "or")
    is_a_noun = can_be(first, "NOUN") and ((first in listed("nouns") and not is_open) or _starts_a_noun(first, rest))
    # Before a noun, an adjective such as "sacred" only looks like a past form.
    tags = tags if can_be(first, "VERB") or not can_be(first, "ADJ") or is_bare else frozenset()
    if first == "born" or (tags & {"VBD", "VBN"} and not (is_a_noun and "VB" in tags)):
        lemma = "bear" if first == "born" else lemma
        if first == "born" or _is_passive(first, rest, sort):
            is_lasting = lemma in listed("lasting") and sort not in TIMES
            return _after(present if is_lasting else past, words, sort)
        if is_bare or is_open or "VBN" not in tags or lemma in (*listed("things"), "help", "play"):
            return _with_do("did", adverbs, first, rest)
    elif "VBZ" in tags and not is_a_noun:
        return _with_do("does", adverbs, first, rest)
    elif "VB" in tags and not is_a_noun and _is_a_base_verb(first, rest, plural):
        third = inflected(lemma, "VBZ")
        return _with_do("does", adverbs, third, rest) if plural is False else _with_do("do", adverbs, first, rest)
    elif "VBG" in tags and not can_be(first, "NOUN") and is_bare:
        return _with_do("do" if plural else "does", adverbs, lemma if plural else inflected(lemma, "VBZ"), rest)
    if _is_a_preposition(first) or (first in listed("adjectives") and is_linked):
        return _after(present, words, sort)
    if is_open and not set(words) & {*_BE, *_HAVE} and not _is_a_noun_with_a_verb(words):
        return None if _head(words) in listed("credits") and words[-1] == "by" else _after(present, words, sort)
    return None


def _is_a_base_verb(first: str, rest: list[str], plural: bool | None) -> bool:
    """Tells the verb in "bees feed on" from the noun in "resort in" and the adjective in "close to"."""
    if first in listed("adjectives") or not can_be(first, "NOUN"):
        return not can_be(first, "ADJ")
    if rest and _is_a_preposition(rest[0]) and _is_a_preposition(rest[-1]):
        return bool(plural) or is_mostly_a_verb(first)
    return bool(plural) and (first == "help" or (not rest and is_mostly_a_verb(first)))


def _starts_a_noun(first: str, rest: list[str]) -> bool:
    """Recognises "head of", "symptoms and signs" and "votes received"."""
    if rest[:1] == ["of"]:
        return verb(first)[0] not in ("consist", "die")
    if rest[:1] in (["and"], ["or"]) and rest[1:]:
        return not verb(rest[1])[1] or not is_mostly_a_verb(verb(first)[0])
    return bool(rest) and rest[0].endswith("ed") and not rest[1:]


def _is_a_noun_with_a_verb(words: list[str]) -> bool:
    """Recognises "structure replaced by", whose first word only repeats what the subject or the object is."""
    return len(words) > 2 and words[-2].endswith("ed") and can_be(words[-3], "NOUN") and not _is_an_adverb(words[-3])


def _is_passive(word: str, rest: list[str], sort: Sort) -> bool:
    lemma, tags = verb(word)
    link = next(
        (each for each in rest if not (_is_an_adverb(each) or each in ("and", "or") or each.endswith("ed"))), ""
    )
    if "VBN" not in tags or word == "had" or f"{word} {link}" in listed("active_phrases"):
        return False
    if "VB" in tags and link != "by" and lemma not in listed("lasting"):
        return False
    if not tags & {"VBD", "VB"} or (rest[-1:] == ["by"] and _is_a_preposition(link)) or link == "by":
        return True
    if not link:
        is_dated = sort in TIMES and lemma in listed("happenings") and lemma not in listed("active")
        return is_dated or lemma in ("call", "nickname", "abbreviate", "locate", "headquarter", "base")
    is_active = lemma in listed("active") and f"{word} {link}" not in listed("passive_phrases")
    is_phrasal = link in ("up", "down", "out", "over", "off") and rest[-1] == link
    return (_is_a_preposition(link) or link == "next") and not is_active and not is_phrasal


def _with_do(auxiliary: str, adverbs: list[str], first: str, rest: list[str]) -> _Clause:
    lemma = "have" if first in _HAVE else first if auxiliary == "do" else verb(first)[0]
    asked = [verb(each)[0] if at == 1 and rest[0] in ("and", "or") else each for at, each in enumerate(rest)]
    return _Clause([*adverbs, first, *rest], auxiliary, [*adverbs, lemma, *asked], lemma.removeprefix("co-"))


def _after(auxiliary: str, words: list[str], sort: Sort) -> _Clause:
    start = next((at for at, each in enumerate(words) if not _is_an_adverb(each) and each != "been"), 0)
    first = words[start] if words else ""
    lemma, tags = ("bear", frozenset(["VBN"])) if first == "born" else verb(first)
    is_a_noun = can_be(first, "NOUN") and (("VB" in tags and first != "set") or words[start + 1 : start + 2] == ["of"])
    is_a_noun |= not can_be(first, "VERB") and can_be(first, "ADJ") and len(words) > 2
    is_a_noun |= "VBG" in tags and words[-1] == "of" and len(words) > 2
    if auxiliary not in _BE or (tags & {"VBN", "VBG"} and (not is_a_noun or words[-1] == "by")):
        return _Clause([auxiliary, *words], auxiliary, words, lemma.removeprefix("co-"))
    if words and not _is_a_preposition(first) and words[-1] not in _ARTICLES:
        if not any(map(_is_a_preposition, words)) and (first in _ARTICLES or can_be(words[-1], "NOUN")):
            words = [*words, "of"]
        words = [*_article(words), *words]
    key = singular(_head(words)).removeprefix("ex-") if words else ""
    return _Clause([auxiliary, *words], auxiliary, words, key, is_verbal=False)


def _article(words: list[str]) -> list[str]:
    """The article that "founder of" or "city in" lacks. An adjective, as in "rich in", needs none."""
    head = _head(words)
    link = next((each for each in words[1:] if _is_a_preposition(each)), "")
    if words[0] in (*_ARTICLES, *_POSSESSIVES, "one") or words in (["part", "of"], ["home", "to"]) or is_plural(head):
        return []
    if words[0] == "same" or any(each.endswith("est") and can_be(each, "ADJ") for each in words):
        return ["the"]
    is_an_adjective = (can_be(head, "ADJ") or head.endswith(("ous", "ic", "al"))) and not can_be(head, "NOUN")
    if is_an_adjective or link == "than" or (head in listed("adjectives") | {"high", "low", "rich"} and link != "of"):
        return []
    return ["the" if link == "of" and head not in listed("one_of_many") else indefinite(words[0])]


def _of_a_clause(clause: _Clause, sort: Sort) -> Wording:
    said, asked = clause.said, clause.asked

    def worded(wh: str, asked: list[str], said: list[str], after: str = "", takes_a_time: bool = False) -> Wording:
        question = " ".join([wh, clause.auxiliary, "{subject}", *asked])
        return Wording(f"{{subject}} {' '.join(said)} {{object}}{after}.", f"{question}?", "", takes_a_time)

    if not asked or asked[-1] in _ARTICLES:
        return worded("What", asked[:-1], said)
    is_classified = len(asked) > 3 and asked[-3::2] == ["the", "of"] and asked[-2] in listed("classifiers")
    if is_classified and _is_a_preposition(asked[-4]):
        return worded(f"Which {asked[-2]}", asked[:-3], said)
    if slot := _named_slot(clause):
        before, link = asked[: -len(slot)], asked[-len(slot) - 1]
        is_an_adjunct = slot[0] in _POSSESSIVES or (slot[0] == "the" and clause.key not in listed("active"))
        if clause.auxiliary in _DO and _is_a_preposition(link) and (is_an_adjunct or slot[-1][0].isupper()):
            # In "stores in its hump", the object belongs straight after the verb.
            return worded(_who(clause.key, "", sort), asked, said[: -len(slot) - 1], f" {link} {' '.join(slot)}")
        noun = slot[slot[0] in (*_ARTICLES, *_POSSESSIVES) :]
        return worded(f"Which {' '.join(noun)}", before, [*said[: -len(slot)], "the", *noun])
    link = asked[-1] if _is_a_preposition(asked[-1]) else ""
    happens = clause.is_verbal and (clause.key in listed("happenings") or asked[-3:-1] == ["take", "place"])
    is_intransitive = clause.auxiliary in _BE or clause.key in listed("active")
    if not link and happens and is_intransitive and (sort in TIMES or clause.key in ("bear", "die", "locate", "base")):
        said, asked, link = [*said, "in"], [*asked, "in"], "in"
    is_a_title = clause.key in ("appear", "star", "act") and sort is Sort.YEAR and clause.auxiliary in _DO
    if sort in TIMES and link in ("in", "on", "during") and not is_a_title:
        link = link if link == "during" else "on" if sort is Sort.DAY else "in"
        return worded(_WHEN[sort], asked[:-1], [*said[:-1], link], takes_a_time=True)
    if sort in TIMES and link in ("from", "since", "until", "to", "before", "after"):
        return worded("What year" if sort is Sort.YEAR else "When", asked, said, takes_a_time=True)
    is_named = sort in (Sort.NAME, Sort.PERSON) or (link == "at" and sort is Sort.THING)
    is_somewhere = sort in PLACES or (is_named and (happens or link == "at"))
    if clause.is_verbal and is_somewhere and (link in ("in", "at") or (link == "on" and happens)):
        return worded("Where", asked[:-1], said)
    return worded(_who(clause.key, link, sort), asked, said)


def _named_slot(clause: _Clause) -> list[str]:
    """The last words, if they only say what sort the object is, as in "wrote *the song*" and "in *time zone*"."""
    asked = clause.asked
    if _is_a_preposition(asked[-1]):
        return []
    links = [at for at, each in enumerate(asked) if _is_a_preposition(each)]
    links = [at for at in links if asked[at] != "of" or at == links[0]]
    verbs = [
        at
        for at, each in enumerate(asked)
        if clause.is_verbal and clause.key in (each, verb(each)[0].removeprefix("co-"))
    ]
    slot = asked[max([*links, *verbs[:1]], default=len(asked)) + 1 :]
    is_a_verb = len(slot) == 1 and (clause.key == "help" or (asked[-2] == "to" and clause.key in ("use", "help")))
    is_a_noun = slot and (can_be(_head(slot), "NOUN") or slot[0] in _ARTICLES or slot[-1][0].isupper())
    return slot if is_a_noun and not is_a_verb and slot[0] not in ("and", "or") else []


def _who(key: str, link: str, sort: Sort) -> str:
    if sort in PLACES and link in ("in", "at", "on", "to", "from"):
        return "Which country" if sort is Sort.COUNTRY else "Which place"
    if sort not in (Sort.PERSON, Sort.NAME, Sort.THING) and not (sort in PLACES and key in listed("people")):
        return "What"
    if link == "by":
        return "Who" if sort is Sort.PERSON or key in listed("things") else "Who or what"
    if key in listed("people"):
        return "Who"
    if key in listed("things") or link in ("in", "at", "into") or sort is Sort.THING:
        return "What"
    return "Who" if sort is Sort.PERSON else "Who or what" if key in listed("either") else "What"


def _of_a_noun(words: list[str], sort: Sort, is_one_of_many: bool = False) -> Wording:
    head, noun, last = _head(words), " ".join(words), words[-1]
    if last == "by" and head in listed("credits") and len(words) > 1:
        credit, be = " ".join(words[:-1]), "are" if is_plural(head) else "is"
        return Wording(f"The {credit} of {{subject}} {be} by {{object}}.", f"Who {be} the {credit} of {{subject}} by?")
    has_a_verb = any(
        each in (*_BE, *_HAVE) or (verb(each)[1] == {"VBZ"} and not can_be(each, "NOUN")) for each in words
    )
    is_a_pair = len(words) == 3 and words[1] in ("in", "by") and words[2] in ("country", "company", "state", "city")
    if _is_a_preposition(last) or has_a_verb or is_a_pair or not re.search(r"[^\W\d_]", noun):
        statement = f'For {{subject}}, "{noun}" is {{object}}.'
        return Wording(statement, gap_question(statement))
    takes_a_time = head in ("date", "year")
    noun = re.sub(r"\bdate\b", "year", noun) if sort is Sort.YEAR else noun
    is_done = len(words) > 1 and "VBN" in verb(last)[1] and not can_be(last, "NOUN")
    head = _head(words[:-1]) if is_done else head
    of = f"{noun} {'by' if is_done else 'of'} {{subject}}"
    if is_plural(head) and sort in (Sort.NUMBER, Sort.YEAR):
        return Wording(f"The number of {of} is {{object}}.", f"What is the number of {of}?")
    if is_plural(head):
        return Wording(f"{{object}} is one of the {of}.", f"Name one of the {of}.")
    if is_one_of_many:
        return Wording(f"{{object}} is {indefinite(noun)} {of}.", f"Name {indefinite(noun)} {of}.")
    key = head.lower().removeprefix("ex-")
    is_a_role = (
        key in listed("roles") | listed("people")
        or key in ENGLISH.words("titles")
        or gazetteer.kinds("nouns").get(key) == "PERSON"
    )
    is_a_person = sort is Sort.PERSON and (
        key in listed("either") - {"name", "work"} or re.search(r"(?:[eo]r|ist|ant|ent)$", key)
    )
    is_who = is_a_person or (is_a_role and sort in (Sort.NAME, Sort.PERSON, Sort.PLACE))
    question = f"{'Who' if is_who else 'What'} is the {of}?"
    return Wording(f"The {of} is {{object}}.", question, "" if is_done else noun, takes_a_time)


def gap_question(statement: str) -> str:
    return f"Fill in the blank: {statement.replace('{object}', '____')}"
