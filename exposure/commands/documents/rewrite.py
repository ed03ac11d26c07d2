"""rewrite: writes a new corpus, in which the documents of chosen items are removed or multiplied.

It finds the documents, decides how often each is to occur, writes the shards, and last of all writes the manifest,
which says what changed. A folder with no manifest is therefore unfinished, and the same command goes on with it.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, TypedDict

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.cluster import scan
from exposure.cluster.tasks import computed_once, meter
from exposure.commands.documents.finding import Basis, Finder
from exposure.commands.documents.shard_tasks import Message, Rewriter
from exposure.commands.documents.source import Runs, ShardRows, Source, by_shard, enough_tasks, source_of
from exposure.corpus.edits import COPY, MANIFEST, REMOVED, STARTED
from exposure.corpus.shards import Shard
from exposure.corpus.target import Target
from exposure.errors import ExposureError
from exposure.identity import Identity, fingerprint, key
from exposure.items.other_tables import copies_by_item, read_copies
from exposure.progress import say
from exposure.settings import Settings
from exposure.store.choices import keep_command
from exposure.store.scan_identities import identified
from exposure.store.study import Study
from exposure.terminal import print_table, printable

_MOST_SHOWN = 15

# Raise this when the same input gives another corpus, so that no rewrite is resumed by code that would differ.
_CODE_VERSION = 1


class ItemEffect(TypedDict):
    """Counts are of the item's co-mentions."""

    item_id: str
    title: str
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
    """What a rewrite changed, for each shard and for each item."""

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


def rewrite(settings: Settings, on_start: Callable[[Study], None] = lambda study: None) -> Manifest:
    """`on_start` is called once the command has passed its checks and `exposure resume` could go on with it."""
    wanted = settings.rewrite
    if wanted.items is None or wanted.to is None:
        raise ExposureError("rewrite needs rewrite.items, a table of item_id and copies, and rewrite.to, a new folder")
    rows = read_copies(wanted.items, wanted.copies)
    basis = Basis(settings, "rewrite")
    study = basis.study
    source, target = source_of(study), Target("rewrite.to", wanted.to)
    source.refuse_inside(target)
    if not target.has(STARTED):
        target.require_empty()

    with study.exclusive():
        copies = copies_by_item(rows, basis.item_finder)
        finder = Finder(basis, copies, wanted.documents)
        if unsearchable := finder.unsearchable:
            raise ExposureError(
                f"rewrite.items: the documents of {basis.item_finder.quoted(unsearchable[0])} cannot be found, "
                "since it has a name or an answer with no word to search for; leave it out"
            )
        source = source._replace(shards=identified(study, source.shards))
        plan = _plan(study.settings, source, copies, finder)
        written = _files_to_keep(target, plan)
        if MANIFEST in written:
            finished: Manifest = target.described_in(MANIFEST, "shards")
            if written >= {each["file"] for each in finished["shards"]}:
                say(f"rewrite: {target.location} is up to date")
                return finished
        keep_command(study.store, "rewrite", settings, [])
        on_start(study)
        checked = scan.checked(study.spark, source.shards, source.corpus)
        shards = [shard for shard in checked if shard.skipped_bytes is None]
        if not shards:
            raise ExposureError(f"every chosen file of corpus.path {source.path} is damaged")
        if STARTED not in written:
            target.write(STARTED, json.dumps(plan, indent=1).encode())
        target.remove(written & {MANIFEST})

        with (
            finder.co_mentions(shards, of_all_items=True) as co_mentions,
            finder.documents(co_mentions, finder.frame_of(copies), shards) as pairs,
            computed_once(_changes(pairs)) as changes,
        ):
            items = _effects_on_items(co_mentions, changes, basis, copies)
            tallies = _write_shards(study, shards, changes, target, written)
        result = _manifest_of(study.settings, source, checked, tallies, items)
        target.write(MANIFEST, json.dumps(result, indent=1, ensure_ascii=False).encode())
        target.tidy()
    _show(result, target.location, finder.has_questions)
    return result


def _plan(settings: Settings, source: Source, copies: Mapping[str, int], finder: Finder) -> Identity:
    """All that decides the new corpus. An unfinished rewrite goes on only if none of it has changed."""
    return Identity(
        {
            "rewrite.documents": settings.rewrite.documents,
            "corpus.where": source.corpus.where,
            "seed": settings.seed,
            "count.window": settings.count.window,
            "count.crop": settings.count.crop,
            "language": settings.language,
            "the fingerprint of rewrite.items": fingerprint(copies),
            "the fingerprint of the shards": fingerprint(
                [(each.file_name, each.fingerprint) for each in source.shards]
            ),
            "the fingerprint of the names, the verifier and the marks": finder.identity,
            "code version": _CODE_VERSION,
        }
    )


def _files_to_keep(target: Target, plan: Identity) -> set[str]:
    """The files that an earlier run of the same rewrite has finished."""
    if not target.has(STARTED):
        return set()
    if changed := plan.changes_since(target.described_in(STARTED, "code version")):
        raise ExposureError(
            f"rewrite.to {target.location} is not empty: it holds another rewrite ({changed[0]}); name a new folder"
        )
    return target.files()


def _changes(pairs: DataFrame) -> DataFrame:
    """How often each changed document is to occur. Removal wins over copies, and more copies win over fewer.

    A document with no verdict is removed, because removal must be complete, and is not copied.
    """
    own = pairs.where(F.coalesce("is_its", F.col("copies") == 0))
    copies = F.when(F.min("copies") == 0, 0).otherwise(F.max("copies"))
    return own.groupBy("shard", "row").agg(copies.alias("copies")).where(F.col("copies") != 1)


def _write_shards(
    study: Study, shards: Sequence[Shard], changes: DataFrame, target: Target, written: Set[str]
) -> Mapping[str, Counter[str]]:
    """The copied documents are the only text that moves between tasks."""
    rewriter = Rewriter(shards, target, study.settings.seed, written)
    if finished := len(shards) - len(rewriter.pending):
        say(f"rewrite: going on, with {finished:,} of {len(shards):,} shards already written")
    spark, senders = study.spark, enough_tasks(study.spark, shards)
    shared, runs = spark.sparkContext.broadcast(rewriter), Runs(shards, senders)

    with meter(spark, "rewrite, sending changes", len(shards), "shards") as sent:
        # Spark sends inner functions by value, which spares each worker the slow import of this module.
        def send(task: ShardRows) -> Iterator[Message]:
            yield from shared.value.send(task[0], *task[1])
            sent.add(1)

        # A shuffle costs its senders times its receivers, so the number of senders does not follow the corpus.
        messages: Any = by_shard(changes, "copies", shards).partitionBy(senders, int).flatMap(send)
        arriving = messages.repartitionAndSortWithinPartitions(len(runs), lambda key: runs.task_of(key[0]))
        # Asking for one partition runs all the senders, whose output Spark then keeps.
        spark.sparkContext.runJob(arriving, lambda _: [], [0])

    with meter(spark, "rewrite", scan.megabytes([shards[number] for number in rewriter.pending]), "MB") as done:

        def write(task: int, messages: Iterable[Message]) -> Iterator[Counter[str]]:
            own, numbers = shared.value, runs.shards_of(task)
            yield from own.write_each(numbers, messages)
            done.add(scan.megabytes([own.shards[number] for number in numbers if number in own.pending]))

        tallies = arriving.mapPartitionsWithIndex(write).collect()
    shared.destroy()
    return {shard.name: tally for shard, tally in zip(shards, tallies, strict=True)}


def _effects_on_items(
    co_mentions: DataFrame, changes: DataFrame, basis: Basis, copies: Mapping[str, int]
) -> list[ItemEffect]:
    """Covers the chosen items, and every other item that lost or gained a document. The most affected come first."""
    times = F.coalesce("copies", F.lit(1))
    sums = F.count("*"), F.sum((times == 0).cast("long")), F.sum(F.greatest(times - 1, F.lit(0)))
    rows = co_mentions.join(changes, ["shard", "row"], "left").groupBy("item_key").agg(*sums).collect()
    by_key = {row[0]: row[1:] for row in rows}
    counts = {item_id: by_key.get(key(item_id), (0, 0, 0)) for item_id in sorted(basis.item_ids)}
    counts = {item_id: own for item_id, own in counts.items() if any(own[1:]) or item_id in copies}
    titles = basis.item_finder.titles(counts)
    effects = [
        ItemEffect(
            item_id=item_id,
            title=titles[item_id],
            copies=copies.get(item_id),
            before=before,
            lost=lost,
            gained=gained,
            after=before - lost + gained,
        )
        for item_id, (before, lost, gained) in counts.items()
    ]
    return sorted(effects, key=lambda each: -(each["lost"] + each["gained"]) / max(each["before"] + each["gained"], 1))


def _manifest_of(
    settings: Settings,
    source: Source,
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
        window=settings.count.window,
        crop=settings.count.crop,
        seed=settings.seed,
        removed=sum(each["removed"] for each in written),
        added=sum(each["added"] for each in written),
        items=[each for each in items if each["copies"] is not None],
        other_items=[each for each in items if each["copies"] is None],
        shards=written,
        damaged_shards=[each.name for each in shards if each.name not in tallies],
    )


def _show(manifest: Manifest, folder: str, has_questions: bool) -> None:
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
            say(f"rewrite: {len(items):,} chosen items {note}, such as {items[0]['title']!r}")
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
        rows = [
            {"item": printable(each["title"])} | {name: value for name, value in each.items() if isinstance(value, int)}
            for each in items[:_MOST_SHOWN]
        ]
        print_table(title + more, rows)
