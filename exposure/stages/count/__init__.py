"""count: finds the items in the corpus, and writes their `counts` and a sample of passages, the `candidates`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from math import ceil

import numpy as np
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.arrays import Ints
from exposure.cluster import scan
from exposure.cluster.tasks import meter
from exposure.corpus.shards import Documents, Shard, choose
from exposure.identity import fingerprint
from exposure.language.detection import limits_of
from exposure.models.prompts import describe_files
from exposure.progress import say
from exposure.resources import load
from exposure.settings import Settings
from exposure.stages.count import alias_counts, candidates
from exposure.stages.count.given_support import import_given_support
from exposure.stages.count.item_scans import ItemScans, identity_of
from exposure.stages.count.language_check import language_warnings
from exposure.stages.count.projection import Bars
from exposure.stages.count.qrels import import_qrels
from exposure.stages.count.search import COLUMNS, OUTPUTS, Sought, cropped, digests_of, search, sought_in
from exposure.stages.extract.sample import items_to_count
from exposure.store.bands import ranker_revision
from exposure.store.items import read_sorted
from exposure.store.records import Record
from exposure.store.scan_identities import ScanChanges, ScanIdentities, described_for_count
from exposure.store.scans import COUNT_TABLES, Scans, total_tally
from exposure.store.set_aside import SetAside
from exposure.store.study import Study
from exposure.store.tables import Store, one_of
from exposure.versions import CODE_VERSIONS, FIRST_VERSIONS

_MB_PER_TASK_OF_SUMS = 128


def run(study: Study) -> None:
    if import_qrels(study) or import_given_support(study):
        return
    settings = study.settings
    names = [shard.name for shard in study.shards]
    chosen = choose(names, settings.corpus)
    items_record = items_to_count(study)
    items = read_sorted(study, COLUMNS)
    digests = digests_of(study, items)
    counting = settings.count.model_dump(exclude={"commit_mb_per_core", "best"})
    # With no crop, a scan keeps the identity that it had before there was such a key.
    keyed = {name: value for name, value in counting.items() if name != "crop" or value}
    grouping = {"corpus.group_by": settings.corpus.group_by} if settings.corpus.group_by else {}
    language = {"language": own} if (own := study.language.identity()) else {}
    known = ScanIdentities(study, "count", chosen)
    shards = known.shards
    released, identities = _scan_identities(study, known, chosen, digests, keyed | grouping | language)
    work = chosen, identity_of(digests)
    record = Record.plan("count", [items_record], identities, *work)
    as_released = Record.plan("count", [items_record], released, *work, versions=FIRST_VERSIONS)
    if study.is_done(as_released) or study.is_done(record):
        if (done := study.records.require("count")).has_unchecked_sql:
            done.details.update(has_typed_sql=True)
            study.records.write(done)
        return

    described = {f"count.{name}": value for name, value in counting.items()} | describe_files("words.yaml")
    described |= {"seed": settings.seed, "code version": CODE_VERSIONS["counts"], "band ranker": ranker_revision()[:8]}
    described |= {"language": settings.language} | ({"rules of the language": own[1][:8]} if own else {})
    changes = ScanChanges(study, "count", described | grouping, shards)
    is_chosen = set(chosen)
    warnings = language_warnings([each for each in shards if each.name in is_chosen], items, study.language)
    for warning in warnings:
        say(f"warning: {warning}")
    for limit in limits_of(study.language):
        say(f"count: {limit}")
    frames = study.frames
    with study.records.writing(record) as details:
        scans = ItemScans(study.store, Scans(study.store, "count", COUNT_TABLES, identities, changes), digests)
        # Which of a question's passages a shard keeps depends on how good those of earlier shards were.
        is_resumed = scans.resume(later_shards_depend=settings.count.thin and items["subject"].null_count > 0)
        everything, keys = sought_in(study, items)
        study.store.replace("item_keys", keys)

        def fill(wanted: Iterable[str]) -> None:
            gaps = list(scans.gaps(wanted))
            lacking = {name for run, _ in gaps for name in run}
            pending = scan.checked(study.spark, [each for each in shards if each.name in lacking], settings.corpus)
            checked = {shard.name: shard for shard in pending}
            for run, missing in gaps:
                sought = everything if missing.all() else sought_in(study, items.filter(missing))[0]
                changes.note_item_set(item_set := scans.name_of(missing))
                _count(study, [checked[name] for name in run], sought, scans, item_set)

        fill(chosen)
        if is_resumed and (again := candidates.thinned_too_far(frames, names, settings.count.candidates)):
            scans.set_aside(again, "they kept few passages on account of earlier shards that are now gone or changed")
            fill(again)
        sample = candidates.sample_of(frames, chosen, settings.count.candidates, settings.count.best)
        frames.replace("candidates", sample)
        details.update(shards=chosen, counted=scans.complete(names), corpus_shards=names, source="corpus")
        details.update(settings.count.model_dump(include={"window", "candidates", "best", "crop"}), seed=settings.seed)
        details.update(has_bands=identities != released, has_typed_sql=True)
        if identities == released:
            details.update(code_versions={table: FIRST_VERSIONS[table] for table in details["code_versions"]})
        details.update(described_for_count(settings.corpus))
        details.update({"language": settings.language} if language else {})
        details.update({"language_warnings": warnings} if warnings else {})
    tally = total_tally(study.store, "count", chosen)
    documents = tally.get("documents", 0)
    if filtered_out := tally.get("documents_filtered_out"):
        say(f"count: corpus.where keeps {documents:,} of {documents + filtered_out:,} documents")
    if settings.count.crop:
        share, cut = tally.get("bytes_cropped", 0) / max(tally.get("bytes", 0), 1), tally.get("documents_cropped", 0)
        say(f"count: count.crop leaves out {share:.1%} of the text, from {cut:,} documents")
    if empty := tally.get("documents_without_text"):
        say(f"count: {empty:,} of the {documents:,} rows have no text in {settings.corpus.text_column}")
    say(f"count: {study.store.count('candidates'):,} candidate passages from {documents:,} documents")


def _scan_identities(
    study: Study, known: ScanIdentities, chosen: Sequence[str], digests: Ints, counting: Mapping[str, object]
) -> tuple[dict[str, str], dict[str, str]]:
    """The identity that version 0.1.0 gave each shard's scan, and the one that it has in this store.

    Its scans are kept while they cover these shards and items. They found only exact names, so no new one joins them.
    """
    method = fingerprint(FIRST_VERSIONS["counts"], load("words.yaml"), study.settings.seed, counting)
    with_bands = fingerprint(method, CODE_VERSIONS["counts"], CODE_VERSIONS["candidates"], ranker_revision())
    released = known.under(method)
    is_kept = all(known.is_stored(name, released[name]) for name in chosen)
    if is_kept:
        stores = [study.store, *(parcel.store for parcel in SetAside(study.store).parcels("count"))]
        is_kept = any(np.isin(digests, _sought_in_scans(each, set(released.values()))).all() for each in stores)
    return released, released if is_kept else known.under(with_bands)


def _sought_in_scans(store: Store, identities: set[str]) -> Ints:
    """The digests of the items that the scans with these identities looked for."""
    item_sets = {row["item_set"] for row in store.rows("units", ["item_set", "unit"]) if row["unit"] in identities}
    return store.read("item_sets", ["digest"], one_of("item_set", item_sets))["digest"].to_numpy()


def _count(study: Study, shards: Sequence[Shard], sought: Sought, scans: ItemScans, item_set: str) -> None:
    spark, frames, settings = study.spark, study.frames, study.settings.count
    size, questions, shared = sought.sample_size, sought.questions, spark.sparkContext.broadcast(sought)

    def append(name: str, frame: DataFrame) -> None:
        frames.append(name, frame.withColumn("item_set", F.lit(item_set)))

    with meter(spark, "count", scan.megabytes(shards), "MB") as done:
        for group in scan.commit_groups(spark, shards, settings.commit_mb_per_core):
            bars = None
            if questions and settings.thin and study.store.count("counts"):
                bars = candidates.bars_before(
                    frames, group[0].name, questions.item_ids.to_pylist(), size, settings.best
                )
            with scan.scan(spark, group, partial(_visit, shared, study.settings, bars), OUTPUTS, done) as found:
                sums = [F.sum(column).alias(column) for column in ("lexical_so", "lexical_sro", "co_mentions")]
                totals = _in_few_tasks(found["counts"], scan.megabytes(group)).groupBy("item_id", "shard").agg(*sums)
                append("counts", totals.withColumn("kept_below", F.lit(None)))
                bands = _in_few_tasks(found["band_counts"], scan.megabytes(group)).groupBy("item_id", "shard", "band")
                totals = bands.agg(F.sum("documents").alias("documents"))
                passages = found["shard_candidates"].withColumn("text", candidates.text_of_a_passage())
                totals = candidates.with_distinct_passages(totals, passages if sought.facts else None, size)
                append("band_counts", candidates.with_limits(totals, frames.read("band_counts"), size, settings.thin))
                if questions:
                    passages = candidates.of_questions_worth_keeping(frames, passages, size, settings)
                else:
                    passages = candidates.worth_keeping(passages, frames.read("band_counts"), size)
                append("shard_candidates", passages)
                if sought.facts:
                    append("alias_counts", _alias_totals(found["alias_counts"], scan.megabytes(group)))
                if study.settings.corpus.group_by:
                    append("shard_groups", _group_sizes(found["shard_groups"], scan.megabytes(group)))
                append("hits", found["hits"].coalesce(spark.sparkContext.defaultParallelism))
                scans.commit(scan.collect_tallies(found["tally"], group), item_set)
    shared.destroy()


def _in_few_tasks(rows: DataFrame, megabytes: float) -> DataFrame:
    """A small scan is summed in one task, which needs no shuffle and so saves a Spark job."""
    return rows.coalesce(max(ceil(megabytes / _MB_PER_TASK_OF_SUMS), 1))


def _alias_totals(rows: DataFrame, megabytes: float) -> DataFrame:
    sums = [F.sum(column).alias(column) for column in alias_counts.SUMS]
    return _in_few_tasks(rows, megabytes).groupBy("item_id", "shard", "role", "alias").agg(*sums)


def _group_sizes(rows: DataFrame, megabytes: float) -> DataFrame:
    sums = [F.sum(column).alias(column) for column in ("documents", "bytes")]
    return _in_few_tasks(rows, megabytes).groupBy("shard", "group_by", "value").agg(*sums)


def _visit(
    shared: Broadcast[Sought], settings: Settings, bars: Bars | None, batches: Iterator[Documents], tally: Counter[str]
) -> scan.Found:
    crop = settings.count.crop
    return search(shared.value, settings, bars, (cropped(each, crop, tally) for each in batches) if crop else batches)
