"""Notices when texts or names are plainly not in a study's language, and says what that language lacks."""

from collections import Counter
from collections.abc import Sequence

from exposure.language.packs import Language, language_of

_LEAST_CHARACTERS, _LEAST_SHARE = 40, 0.2
# No other language has this share of a pack's function words, and looking for them saves loading the detector.
_OF_FUNCTION_WORDS = 0.25
# The detector knows these by ISO 639-3 codes, and they are written alike.
_PART_OF = {"wuu": "zh", "yue": "zh", "arz": "ar", "ary": "ar"}


def other_language_of(texts: Sequence[str], language: Language) -> Language | None:
    """Returns the commonest language of the texts if under a fifth of them is in `language`."""
    texts = [text for text in texts if len(text) >= language.scaled(_LEAST_CHARACTERS) or not text.isascii()]
    words = " ".join(texts).lower().split()
    if not words:
        return None
    if sum(word in language.words("function") for word in words) > _OF_FUNCTION_WORDS * len(words):
        return None
    import py3langid

    if language.code not in dict(py3langid.rank("")):
        return None
    sizes = Counter[str]()
    for text in texts:
        code = py3langid.classify(text)[0]
        sizes[_PART_OF.get(code, code)] += len(text)
    akin = {language.code, *language.traits.resembles}
    code, size = sizes.most_common(1)[0]
    is_plain = sum(sizes[each] for each in akin) < _LEAST_SHARE * sizes.total() < size and len(code) == 2
    return language_of(code) if is_plain else None


def are_in_another_script(names: Sequence[str], language: Language) -> bool:
    lettered = [name for name in names if any(map(str.isalpha, name))]
    return sum(map(language.is_in_script, lettered)) < _LEAST_SHARE * len(lettered)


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
