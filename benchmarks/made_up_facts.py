"""A store of invented facts that is ready for `ask`, for the benchmarks that need no corpus."""

import random

from exposure.items.item import Item, complete_items
from exposure.store.items import as_table, store_items
from exposure.store.records import CountRecord, ItemsRecord, VerifyRecord
from exposure.store.study import Study

RELATIONS = ("place of birth", "capital", "author", "employer")
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in ("a", "e", "il", "on", "ur")]


def name(number: int, syllables: int) -> str:
    """Different numbers give different names, for as many as the syllables can spell."""
    return "".join(_SYLLABLES[number // len(_SYLLABLES) ** at % len(_SYLLABLES)] for at in range(syllables)).title()


def fill(study: Study, facts: int) -> None:
    chance = random.Random(0)
    items = [
        Item(
            f"fact-{number}",
            f"{name(chance.randrange(4900), 2)} {name(number, 4)}",
            RELATIONS[number % len(RELATIONS)],
            name(chance.randrange(facts // 4 + 2), 3),
        )
        for number in range(facts)
    ]
    complete_items(items, study.catalogue)
    store_items(study, ItemsRecord.plan([], facts), as_table(items), "file", {})
    support = [{"item_id": item.item_id, "support": float(int(chance.lognormvariate(1, 2)))} for item in items]
    study.store.replace("support", support)
    study.records.write(CountRecord(source="corpus", shards=["s"], corpus_shards=["s"], counted=["s"]))
    study.records.write(VerifyRecord(shards=["s"]))
