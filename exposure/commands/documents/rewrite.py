"""rewrite: writes a new corpus, in which the documents of chosen items are removed or multiplied."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from operator import itemgetter
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.cluster import scan
from exposure.cluster.frames import computed_once
from exposure.cluster.meter import meter
from exposure.commands.documents import manifest
from exposure.commands.documents.finding import Finder, ShardRows, by_shard
from exposure.commands.documents.shard_tasks import Message, Rewriter
from exposure.commands.documents.source import source_of, study_with_items
from exposure.corpus.inspection import Shard
from exposure.corpus.rewritten import MANIFEST, STARTED
from exposure.corpus.target import Target
from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.items.chosen import copies_by_item, read_copies
from exposure.progress import say
from exposure.settings import Settings
from exposure.study.choices import keep_command
from exposure.study.identities import Description, differences
from exposure.study.items import current_items
from exposure.study.study import Study

# Raise this when the same input gives another corpus, so that no rewrite is resumed by code that would differ.
_CODE_VERSION = 1


def rewrite(settings: Settings, on_start: Callable[[Study], None] = lambda study: None) -> manifest.Manifest:
    """`on_start` is called once the command has passed its checks and `exposure resume` could go on with it."""
    wanted = settings.rewrite
    if wanted.items is None or wanted.to is None:
        raise ExposureError("rewrite needs rewrite.items, a table of item_id and copies, and rewrite.to, a new folder")
    rows = read_copies(wanted.items, wanted.copies)
    study = study_with_items(settings)
    source, target = source_of(study), Target("rewrite.to", wanted.to)
    source.refuse_inside(target)
    if not target.has(STARTED):
        target.require_empty()

    with study.exclusive():
        current_items(study)
        copies = copies_by_item(rows, set(study.store.read("items", ["item_id"])["item_id"].to_pylist()))
        finder = Finder(study, copies, wanted.documents)
        if unsearchable := finder.unsearchable:
            raise ExposureError(
                f"rewrite.items: the documents of {unsearchable[0]} cannot be found, since it has a name or an answer "
                "with no word to search for; leave it out"
            )
        plan = {
            "rewrite.documents": wanted.documents,
            "corpus.where": source.corpus.where,
            "seed": settings.seed,
            "count.window": finder.window,
            "the fingerprint of rewrite.items": fingerprint(copies),
            "the fingerprint of the shards": fingerprint(
                [(each.file_name, each.fingerprint) for each in source.shards]
            ),
            "the fingerprint of the names and the verifier": finder.identity,
            "code version": _CODE_VERSION,
        }
        written = _files_to_keep(target, plan)
        if MANIFEST in written:
            finished: manifest.Manifest = json.loads(target.read(MANIFEST))
            if written >= {each["file"] for each in finished["shards"]}:
                say(f"rewrite: {target.location} is up to date")
                return finished
        keep_command(study.store, "rewrite", settings, [])
        on_start(study)
        checked = scan.checked(study.spark, source.shards, source.corpus)
        shards = [shard for shard in checked if shard.skipped_bytes is None]
        if not shards:
            raise ExposureError(f"every chosen file of corpus.path {source.path} is damaged")
        target.write(STARTED, json.dumps(plan, indent=1).encode())
        target.remove(written & {MANIFEST})

        with (
            finder.co_mentions(shards, of_all_items=True) as co_mentions,
            finder.documents(co_mentions, finder.frame_of(copies), shards) as pairs,
            computed_once(_changes(pairs)) as changes,
        ):
            items = manifest.effects_on_items(co_mentions, changes, finder.items, copies)
            tallies = _write_shards(study, shards, changes, target, written)
        result = manifest.manifest_of(settings, source, finder.window, checked, tallies, items)
        target.write(MANIFEST, json.dumps(result, indent=1, ensure_ascii=False).encode())
        target.tidy()
    manifest.show(result, target.location, finder.has_questions)
    return result


def _files_to_keep(target: Target, plan: Description) -> set[str]:
    """The files that an earlier run of the same rewrite has finished."""
    if not target.has(STARTED):
        return set()
    if changed := differences(json.loads(target.read(STARTED)), plan):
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
    """Each task writes one shard. The copied documents are the only text that moves between tasks."""
    rewriter = Rewriter(shards, target, study.settings.seed, written)
    if finished := len(shards) - len(rewriter.pending):
        say(f"rewrite: going on, with {finished:,} of {len(shards):,} shards already written")
    shared = study.spark.sparkContext.broadcast(rewriter)
    sizes = {number: scan.megabytes([shards[number]]) for number in rewriter.pending}
    with meter(study.spark, "rewrite", sum(sizes.values()), "MB") as done:
        # Spark sends inner functions by value, which spares each worker the slow import of this module.
        def send(task: ShardRows) -> Iterator[Message]:
            return shared.value.send(task[0], *task[1])

        def write(number: int, messages: Iterable[Message]) -> Iterator[Counter[str]]:
            yield shared.value.write(number, messages)
            done.add(sizes.get(number, 0))

        messages: Any = by_shard(changes, "copies", shards).flatMap(send)
        arriving = messages.repartitionAndSortWithinPartitions(len(shards), itemgetter(0))
        tallies = arriving.mapPartitionsWithIndex(write).collect()
    shared.destroy()
    return {shard.name: tally for shard, tally in zip(shards, tallies, strict=True)}
