"""A study's language, which is one folder of conf/languages/.

`traits.yaml` has what counting needs. A language without it is counted with the default `Traits`. A folder with more
files is a *pack*, which the later stages need:

- `relations.yaml` words the catalogue's relations, and `questions.yaml` has the frames of each kind of question.
- `prompts.yaml` has the prompts that the model under study reads.
- `words.yaml` has word lists, and the patterns by which replies are marked.

Three more files turn on rules for which the code holds English words, so only English has them so far. With
`grammar.yaml`, facts are mined by patterns and not by cues. With `wording.yaml`, a relation in the user's own words
becomes a question and not a gap to fill. With `confidence.yaml`, a stated confidence is also read from words.

Every study also reads the English pack, since the catalogue and the benchmarks are English, many names hold English
words, and models slip into English.
"""

from functools import cache, cached_property
from typing import Annotated, Any, Literal

import regex
from pydantic import BaseModel, BeforeValidator, ConfigDict

from exposure.errors import ExposureError
from exposure.resources import CONF, load

_Words = Annotated[tuple[str, ...], BeforeValidator(str.split)]
_DOTLESS_I = str.maketrans("Iİ", "ıi")
_SHORTEST_BASE = 3
_LONGEST_FUNCTION_WORD = 3


class Traits(BaseModel):
    """What differs between languages, beyond what Unicode and the libraries say. Lists are separated by spaces."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    # How it is written.
    length: float = 1.0
    """How many characters say as much as one does in English. Windows and passages are scaled by it."""
    pieces: float = 1.0
    """How many searched words say as much as an English word. Without spaces, each character is such a word."""
    scripts: _Words = ()
    """Unicode's names of its scripts, where CLDR's one script is not enough."""
    conversions: _Words = ()
    """OpenCC's conversions into its other scripts. The first gives the script in which texts are compared."""
    letters: dict[str, str] = {}
    """Letters for which writers may put another."""
    optional_marks: str = ""
    """Marks that writers may leave out, as the inside of a character class."""
    has_dotless_i: bool = False
    has_bare_capitals: bool = False
    """Whether a capital may lose its accent."""
    capitalises_nouns: bool = False
    capitalises_adjectives: bool = False
    """Whether an adjective of nationality needs a capital."""
    has_surname_last: bool = True
    has_only_ascii_stops: bool = False
    """Whether the search may overlook the full stops of other scripts."""

    # How its words change.
    inflects: Literal["names", "words"] | None = None
    """With "words", a word of a question is found with any ending. With "names", counts are also lower bounds."""
    endings: _Words = ()
    """What may follow the last word of a name."""
    finals: _Words = ()
    """The last letters of a name that an ending may replace."""
    prefixes: _Words = ()
    """Words that are joined to the start of a name."""
    article: str = ""
    """An article that is joined to the start of a word."""

    # Its dates.
    has_cldr_dates: bool = True
    """If false, its dates have just the spellings that all languages read, such as "12th of February, 1809"."""
    dates: tuple[str, ...] = ()
    """Further patterns of dates, in CLDR's notation."""
    first_day: str | None = None
    """How the first of a month is written."""
    years_ahead: int = 0
    """How far its own calendar is ahead of the Gregorian one."""

    # How the libraries know it.
    frequencies: str | None = None
    """Its code in wordfreq, if that is another."""
    listed_as: str | None = None
    """Its code in Snowball and stopwordsiso, if that is another."""
    resembles: _Words = ()
    """The languages that the detector easily takes it for."""

    # Which of two methods it uses. The defaults work in any language.
    strict_spelling: bool = False
    """Whether a name must match letter for letter. Otherwise "ss" is "ß", and wide forms and quotes count as plain."""
    strict_surnames: bool = False
    """Whether any capitalised word beside a surname makes it another name. Otherwise word lists decide that."""
    question_terms: Literal["stem_starts", "word_forms"] = "stem_starts"
    """A word of a question is found as any word that starts with its stem, or as the known words with that stem."""
    answer_tokens: Literal["mlqa", "squad"] = "mlqa"
    """The benchmark whose definition of tokens the string measures follow."""
    tagger: str = "multilingual"
    """The file of conf/tagger/ that has its default tagger."""


class Language:
    """`language_of` makes one for each code, so languages can be compared with `is`."""

    def __init__(self, code: str) -> None:
        self.code = code

    def __reduce__(self) -> tuple[Any, ...]:
        return language_of, (self.code,)

    def __repr__(self) -> str:
        return f"language_of({self.code!r})"

    @cached_property
    def traits(self) -> Traits:
        return Traits.model_validate(self.pack("traits"))

    @property
    def name(self) -> str:
        return _names()[self.code]

    @property
    def has_pack(self) -> bool:
        return self.code in packs()

    def pack(self, part: str) -> dict[str, Any]:
        """Reads one file of the language's folder, named without ".yaml". It is empty if there is no such file."""
        return _pack_file(self.code, part)

    def has(self, part: str) -> bool:
        return bool(_pack_file(self.code, part))

    def words(self, name: str) -> frozenset[str]:
        """Returns one list of `words.yaml`. It is empty if the pack has no such list."""
        return _word_list(self.code, name)

    def require_pack(self, purpose: str) -> None:
        if not self.has_pack:
            raise ExposureError(
                f"{purpose} needs a language pack, and {self.name} (language={self.code}) has none; there are packs "
                f"for {', '.join(packs())}. docs/inputs.md says what works without one"
            )

    def scaled(self, characters: int) -> int:
        """The number of characters that say about as much as so many do in English."""
        return round(characters * self.traits.length)

    def casefold(self, text: str) -> str:
        return (text.translate(_DOTLESS_I) if self.traits.has_dotless_i else text).casefold()

    @cached_property
    def stop_words(self) -> frozenset[str]:
        if own := self.words("function"):
            return own
        import stopwordsiso

        return frozenset(map(self.casefold, stopwordsiso.stopwords(self.traits.listed_as or self.code)))

    def is_function_word(self, word: str) -> bool:
        """Lists of stop words also hold longer words that may be names, such as the German "Ernst"."""
        is_own = len(word) <= _LONGEST_FUNCTION_WORD and self.casefold(word) in self.stop_words
        return word.lower() in ENGLISH.words("function") or is_own

    def stem(self, word: str) -> str:
        """Uses Snowball. Where that lacks the language, the longest of its listed endings is cut off."""
        if self._stemmer:
            return self._stemmer.stemWord(word)
        endings = (each for each in self.traits.endings if word.endswith(each) and len(word) > len(each) + 1)
        return word.removesuffix(max(endings, key=len, default=""))

    @property
    def has_stemmer(self) -> bool:
        return self._stemmer is not None

    @cached_property
    def _stemmer(self) -> Any:
        from Stemmer import Stemmer

        try:
            return Stemmer(self.traits.listed_as or self.code)
        except KeyError:
            return None

    @cached_property
    def frequencies(self) -> dict[str, float]:
        """The share of each word that occurs at least once in a million. It is empty if wordfreq lacks the language."""
        from wordfreq import available_languages, get_frequency_dict

        code = self.traits.frequencies or self.code
        return get_frequency_dict(code, "small") if code in available_languages("small") else {}

    def bases_of(self, name: str) -> list[str]:
        """Returns the forms of a name that take an ending: itself, and "Тул" for "Тула"."""
        if not self.traits.endings or not name[-1:].isalpha():
            return []
        cut = (name.removesuffix(final) for final in self.traits.finals if name.endswith(final))
        return [name, *(base for base in cut if len(base.rpartition(" ")[2]) >= _SHORTEST_BASE)]

    def variants_of(self, text: str) -> list[str]:
        """Returns the text, with each word that may be joined to its start, and in the other scripts."""
        found = [text, *(_converter(each).convert(text) for each in self.traits.conversions)]
        if self.traits.prefixes and text[:1].isalpha() and not text[0].isascii():
            found += [prefix + text for prefix in self.traits.prefixes]
            # In Arabic, the article loses its first letter after ل.
            if self.traits.article and text.startswith(self.traits.article):
                found.append(text[1] + text[1:])
        return list(dict.fromkeys(found))

    def plain_script(self, text: str) -> str:
        """Writes a text in the script in which texts are compared, which for Chinese is the simplified one."""
        return _converter(self.traits.conversions[0]).convert(text) if self.traits.conversions else text

    def is_in_script(self, text: str) -> bool:
        """Tells whether the text has a letter of a script in which this language is written."""
        return bool(self._letter.search(text))

    @cached_property
    def _letter(self) -> regex.Pattern[str]:
        from babel.core import get_global

        scripts = self.traits.scripts or get_global("likely_subtags").get(self.code, "").split("_")[1:2]
        return regex.compile("|".join(rf"\p{{Script={each}}}" for each in scripts if each != "Zyyy") or r"\p{L}")


@cache
def language_of(code: str) -> Language:
    if code not in _folders() and code not in _names():
        meant = [each for each, name in _names().items() if code.lower() in (name.lower(), each)]
        meant = meant or [each for each in _names() if code.lower().replace("_", "-").startswith(f"{each}-")]
        hint = f" (did you mean {meant[0]}?)" if meant else ""
        raise ExposureError(
            f"language {code!r} is no ISO 639-1 code{hint}. There are packs for {', '.join(packs())}, and counting "
            f"also works for {', '.join(each for each in _names() if each not in packs())}"
        )
    return Language(code)


@cache
def packs() -> list[str]:
    """The codes of the languages that have more than their traits."""
    return [code for code, files in _folders().items() if files - {"traits.yaml"}]


def limits_of(language: Language) -> list[str]:
    """Says what counting lacks in this language, so that a low count is not taken for a finding."""
    found = []
    if language.traits.inflects == "names":
        what = "Only the usual endings of a name's last word are" if language.traits.endings else "No other form is"
        found.append(
            f"{language.name} inflects names. {what} searched for, so counts are lower bounds unless the other forms "
            "are given as aliases."
        )
    if not language.has_pack:
        found.append(
            f"{language.name} has no language pack. S-R-O counts and questions need the items' own templates, and "
            "support is unknown unless an LLM verifies or verify.without_pack is true."
        )
    return found


@cache
def _folders() -> dict[str, set[str]]:
    folders = sorted((each for each in (CONF / "languages").iterdir() if each.is_dir()), key=lambda each: each.name)
    return {folder.name: {file.name for file in folder.iterdir() if file.name.endswith(".yaml")} for folder in folders}


@cache
def _pack_file(code: str, part: str) -> dict[str, Any]:
    name = f"languages/{code}/{part}.yaml"
    return load(name) if (CONF / name).is_file() else {}


@cache
def _word_list(code: str, name: str) -> frozenset[str]:
    return frozenset(_pack_file(code, "words").get(name, "").split())


@cache
def _names() -> dict[str, str]:
    from babel import Locale

    return {code: name for code, name in sorted(Locale("en").languages.items()) if len(code) == 2}


@cache
def _converter(name: str) -> Any:
    from opencc import OpenCC

    return OpenCC(name)


ENGLISH = language_of("en")
