"""What a rewrite changed, for each shard and for each item."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypedDict

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.commands.documents.source import Source
from exposure.corpus.edits import COPY, MANIFEST, REMOVED
from exposure.corpus.shards import Shard
from exposure.identity import key
from exposure.progress import say
from exposure.settings import CountSettings, Settings
from exposure.terminal import print_table

_MOST_SHOWN = 15


class ItemEffect(TypedDict):
    """Counts are of the item's co-mentions."""

    item_id: str
    copies: int | None
    """What was asked for. It is None for an item that only shares documents with a chosen one."""
    before: int
    lost: int
    gained: int
    after: int


class ShardEffect(TypedDict):
    shard: str
    file: str
    removed: int
    added: int


class Manifest(TypedDict):
    source: str
    where: str | None
    documents: str
    window: int | None
    crop: int | None
    seed: int
    removed: int
    added: int
    items: list[ItemEffect]
    other_items: list[ItemEffect]
    shards: list[ShardEffect]
    damaged_shards: list[str]


def effects_on_items(
    co_mentions: DataFrame, changes: DataFrame, items: pa.Table, copies: Mapping[str, int]
) -> list[ItemEffect]:
    """Covers the chosen items, and every other item that lost or gained a document. The most affected come first."""
    times = F.coalesce("copies", F.lit(1))
    sums = F.count("*"), F.sum((times == 0).cast("long")), F.sum(F.greatest(times - 1, F.lit(0)))
    rows = co_mentions.join(changes, ["shard", "row"], "left").groupBy("item_key").agg(*sums).collect()
    by_key = {row[0]: row[1:] for row in rows}
    effects = []
    for item_id in items["item_id"].to_pylist():
        before, lost, gained = by_key.get(key(item_id), (0, 0, 0))
        if lost or gained or item_id in copies:
            after = before - lost + gained
            effects.append(
                ItemEffect(
                    item_id=item_id, copies=copies.get(item_id), before=before, lost=lost, gained=gained, after=after
                )
            )
    return sorted(effects, key=lambda each: -(each["lost"] + each["gained"]) / max(each["before"] + each["gained"], 1))


def manifest_of(
    settings: Settings,
    source: Source,
    count: CountSettings,
    shards: Sequence[Shard],
    tallies: Mapping[str, Counter[str]],
    items: Sequence[ItemEffect],
) -> Manifest:
    written = [
        ShardEffect(shard=each.name, file=each.file_name, removed=tally[REMOVED], added=tally[COPY])
        for each in shards
        if (tally := tallies.get(each.name)) is not None
    ]
    return Manifest(
        source=source.path,
        where=source.corpus.where,
        documents=settings.rewrite.documents,
        window=count.window,
        crop=count.crop,
        seed=settings.seed,
        removed=sum(each["removed"] for each in written),
        added=sum(each["added"] for each in written),
        items=[each for each in items if each["copies"] is not None],
        other_items=[each for each in items if each["copies"] is None],
        shards=written,
        damaged_shards=[each.name for each in shards if each.name not in tallies],
    )


def show(manifest: Manifest, folder: str, has_questions: bool) -> None:
    chosen, others = manifest["items"], manifest["other_items"]
    _print("The chosen items, in documents that mention them", chosen)
    _print("Other items that lost or gained such documents", others)
    notes = {
        "occur in no document, so nothing was done for them": [each for each in chosen if not each["before"]],
        "were to be kept, but share documents with a removed item, and removal comes first": [
            each for each in chosen if each["copies"] and each["lost"]
        ],
    }
    for note, items in notes.items():
        if items:
            say(f"rewrite: {len(items):,} chosen items {note}, such as {items[0]['item_id']}")
    if has_questions:
        say("rewrite: a question's documents are those with its answer near its words; other wordings may remain")
    if damaged := manifest["damaged_shards"]:
        say(f"rewrite: {len(damaged):,} damaged files cannot be searched and were not copied, such as {damaged[0]}")
    say(
        f"rewrite: removed {manifest['removed']:,} documents and added {manifest['added']:,} copies "
        f"(rewrite.documents={manifest['documents']}). {len(others):,} other items lost or gained documents"
    )
    say(f"rewrite: the new corpus is {folder}, and its {MANIFEST} says what changed")


def _print(title: str, items: Sequence[ItemEffect]) -> None:
    if items:
        more = f" (the {_MOST_SHOWN} most affected of {len(items):,})" if len(items) > _MOST_SHOWN else ""
        rows = [{name: value for name, value in each.items() if value is not None} for each in items[:_MOST_SHOWN]]
        print_table(title + more, rows)
