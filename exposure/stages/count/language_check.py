"""Warns before a scan if the corpus or the items are plainly not in the study's language."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

import pyarrow as pa

from exposure.corpus.reader import read_split
from exposure.corpus.shards import Shard, split_shards
from exposure.errors import ExposureError
from exposure.language.packs import Language, language_of, limits_of
from exposure.progress import say

_SHARDS, _TEXTS_OF_A_SHARD, _CHARACTERS = 4, 50, 400
_ITEMS, _QUESTIONS_TOGETHER = 500, 10

_LEAST_CHARACTERS, _LEAST_SHARE = 40, 0.2
# No other language has this share of a pack's function words, and looking for them saves loading the detector.
_OF_FUNCTION_WORDS = 0.25
# The detector knows these by ISO 639-3 codes, and they are written alike.
_PART_OF = {"wuu": "zh", "yue": "zh", "arz": "ar", "ary": "ar"}


def check_language(shards: Sequence[Shard], items: pa.Table, language: Language) -> list[str]:
    """Says the warnings and the language's limits, and returns the warnings for the report."""
    warnings = language_warnings(shards, items, language)
    for warning in warnings:
        say(f"warning: {warning}")
    for limit in limits_of(language):
        say(f"count: {limit}")
    return warnings


def language_warnings(shards: Sequence[Shard], items: pa.Table, language: Language) -> list[str]:
    found, chosen = [], f"language={language.code} ({language.name})"
    if other := other_language_of(_sample(shards), language):
        found.append(
            f"The corpus looks like {other.name}, but the study has {chosen}. Its counts and its support will be too "
            f"low; give language={other.code}."
        )
    rows = items.take(pa.array(range(0, len(items), len(items) // _ITEMS + 1), pa.int64())).to_pylist()
    rows = [row for row in rows if not row["lacks_a_name"]]
    questions = [row["question"] for row in rows if row["question"]]
    together = [" ".join(questions[n : n + _QUESTIONS_TOGETHER]) for n in range(0, len(questions), _QUESTIONS_TOGETHER)]
    if other := other_language_of(together, language):
        found.append(f"The questions of the items look like {other.name}, but the study has {chosen}.")
    if are_in_another_script([row[side] for row in rows for side in ("subject", "object") if row[side]], language):
        found.append(
            f"Few names of the items are in the script of {chosen}, so they may not be found. Give their "
            f"{language.name} names with items.aliases, or another language."
        )
    return found


def _sample(shards: Sequence[Shard]) -> list[str]:
    """The starts of the first documents of a few shards that are spread over the corpus."""
    texts = []
    for shard in shards[:: len(shards) // _SHARDS + 1]:
        for split in split_shards([shard], 1)[:1]:
            try:
                batches = [each.cropped(_CHARACTERS).texts.to_pylist() for each in islice(read_split(split), 1)]
            except ExposureError:
                continue  # The scan itself reports a damaged shard, or skips it.
            texts += [text for batch in batches for text in batch if text][:_TEXTS_OF_A_SHARD]
    return texts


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
