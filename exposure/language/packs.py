"""A study's language: the traits that counting needs in any language, and the pack that the later stages need."""

from functools import cache, cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.resources import CONF, load, words

_Words = Annotated[tuple[str, ...], BeforeValidator(str.split)]
_DOTLESS_I = str.maketrans("Iİ", "ıi")
_SHORTEST_BASE = 3
_LONGEST_FUNCTION_WORD = 3


class Traits(BaseModel):
    """One entry of conf/languages/traits.yaml. docs/languages.md describes the fields."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    length: float = 1.0
    pieces: float = 1.0
    inflects: Literal["names", "words"] | None = None
    endings: _Words = ()
    finals: _Words = ()
    prefixes: _Words = ()
    article: str = ""
    letters: dict[str, str] = {}
    optional_marks: str = ""
    has_dotless_i: bool = False
    has_bare_capitals: bool = False
    has_surname_last: bool = True
    capitalises_nouns: bool = False
    frequencies: str | None = None
    dates: tuple[str, ...] = ()
    first_day: str | None = None
    years_ahead: int = 0


class Language:
    """`language_of` makes one for each code, so languages can be compared with `is`."""

    def __init__(self, code: str) -> None:
        self.code, self.is_english = code, code == "en"

    def __reduce__(self) -> tuple[Any, ...]:
        return language_of, (self.code,)

    def __repr__(self) -> str:
        return f"language_of({self.code!r})"

    @cached_property
    def traits(self) -> Traits:
        return Traits.model_validate(load("languages/traits.yaml").get(self.code, {}))

    @property
    def name(self) -> str:
        return "English" if self.is_english else _names()[self.code]

    @property
    def has_pack(self) -> bool:
        return self.code in packs()

    def pack(self, part: str) -> dict[str, Any]:
        """Reads one file of the pack. It is empty if there is no pack, and for English, whose files lie in conf/."""
        return _pack_file(f"languages/{self.code}/{part}.yaml")

    def require_pack(self, purpose: str) -> None:
        if not self.has_pack:
            raise ExposureError(
                f"{purpose} needs a language pack, and {self.name} (language={self.code}) has none; there are packs "
                f"for {', '.join(packs())}. docs/languages.md says what works without one"
            )

    def scaled(self, characters: int) -> int:
        """The number of characters that say about as much as so many do in English."""
        return round(characters * self.traits.length)

    def casefold(self, text: str) -> str:
        return (text.translate(_DOTLESS_I) if self.traits.has_dotless_i else text).casefold()

    @cached_property
    def stop_words(self) -> frozenset[str]:
        if self.is_english:
            return words("function")
        import stopwordsiso

        return frozenset(map(self.casefold, stopwordsiso.stopwords("no" if self.code in ("nb", "nn") else self.code)))

    def is_function_word(self, word: str) -> bool:
        """Lists of stop words also hold longer words that may be names, such as the German "Ernst"."""
        is_own = len(word) <= _LONGEST_FUNCTION_WORD and self.casefold(word) in self.stop_words
        return word.lower() in words("function") or is_own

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
            return Stemmer("no" if self.code in ("nb", "nn") else self.code)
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
        """Returns the text, with each word that may be joined to its start, and Chinese in its other scripts."""
        found = [text, *(convert(text) for convert in _chinese_scripts())] if self.code == "zh" else [text]
        if self.traits.prefixes and text[:1].isalpha() and not text[0].isascii():
            found += [prefix + text for prefix in self.traits.prefixes]
            # In Arabic, the article loses its first letter after ل.
            if self.traits.article and text.startswith(self.traits.article):
                found.append(text[1] + text[1:])
        return list(dict.fromkeys(found))

    def plain_script(self, text: str) -> str:
        """Writes Chinese in simplified characters."""
        return _chinese_scripts()[0](text) if self.code == "zh" else text

    def identity(self) -> list[str]:
        """What the language adds to the identity of a scan. English adds nothing, so that older scans still fit."""
        if self.is_english:
            return []
        from importlib.metadata import version

        libraries = [version(each) for each in ("babel", "icu4py", "opencc", "stopwordsiso", "wordfreq")]
        return [self.code, fingerprint(self.traits.model_dump(), self.pack("words").get("titles"), libraries)]


@cache
def language_of(code: str) -> Language:
    if code != "en" and code not in _names():
        meant = [each for each, name in _names().items() if code.lower() in (name.lower(), each)]
        meant = meant or [each for each in _names() if code.lower().replace("_", "-").startswith(f"{each}-")]
        hint = f" (did you mean {meant[0]}?)" if meant else ""
        raise ExposureError(
            f"language {code!r} is no ISO 639-1 code{hint}. There are packs for {', '.join(packs())}, and counting "
            f"also works for {', '.join(each for each in _names() if each not in packs())}"
        )
    return Language(code)


ENGLISH = language_of("en")


@cache
def packs() -> list[str]:
    return sorted(["en", *(folder.name for folder in (CONF / "languages").iterdir() if folder.name in _names())])


@cache
def _pack_file(name: str) -> dict[str, Any]:
    return load(name) if (CONF / name).is_file() else {}


@cache
def _names() -> dict[str, str]:
    from babel import Locale

    return {code: name for code, name in sorted(Locale("en").languages.items()) if len(code) == 2}


@cache
def _chinese_scripts() -> list[Any]:
    from opencc import OpenCC

    return [OpenCC(each).convert for each in ("t2s", "s2t", "s2tw", "s2hk")]
