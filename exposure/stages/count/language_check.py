"""Says before a scan what would make its counts too low in the study's language."""

from collections.abc import Sequence
from itertools import islice

import pyarrow as pa

from exposure.corpus.reader import read_split
from exposure.corpus.shards import Shard, split_shards
from exposure.errors import ExposureError
from exposure.language.detection import are_in_another_script, limits_of, other_language_of
from exposure.language.packs import Language
from exposure.progress import say

_SHARDS, _TEXTS_OF_A_SHARD, _CHARACTERS = 4, 50, 400
_ITEMS, _QUESTIONS_TOGETHER = 500, 10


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
