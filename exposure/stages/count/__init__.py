"""count: finds the items in the corpus, and writes their `counts` and a sample of passages, the `candidates`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import ceil

import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.cluster import scan
from exposure.cluster.tasks import meter
from exposure.corpus.shards import Documents, Shard, choose
from exposure.progress import say
from exposure.settings import Settings
from exposure.stages.count import alias_counts, thinning
from exposure.stages.count.item_scans import ItemScans, identity_of
from exposure.stages.count.language_check import check_language
from exposure.stages.count.projection import Bars
from exposure.stages.count.search import (
    COLUMNS,
    OUTPUTS,
    Sought,
    cropped,
    digests_of,
    search,
    search_identity,
    sought_in,
)
from exposure.stages.extract import items_to_count
from exposure.stages.given_counts import import_given_support, import_qrels
from exposure.store.candidates import sample_of, text_of_a_passage
from exposure.store.items import read_sorted
from exposure.store.records import CountRecord
from exposure.store.scan_identities import ScanIdentities
from exposure.store.scans import COUNT_TABLES, Scans, total_tally
from exposure.store.study import Study

_MB_PER_TASK_OF_SUMS = 128


def run(study: Study) -> None:
    if import_qrels(study) or import_given_support(study):
        return
    settings = study.settings
    names = [shard.name for shard in study.shards]
    chosen = choose(names, settings.corpus)
    listed = items_to_count(study)
    items = read_sorted(study, COLUMNS)
    digests = digests_of(study, items)
    identities = ScanIdentities(study, "count", search_identity(study), chosen)
    work = CountRecord.plan([listed], identities.keys, chosen, identity_of(digests))
    if study.is_done(work):
        return
    is_chosen = set(chosen)
    warnings = check_language([each for each in identities.shards if each.name in is_chosen], items, study.language)
    frames = study.frames
    study.records.start(work)
    scans = ItemScans(study.store, Scans(study.store, "count", COUNT_TABLES, identities), digests)
    _scan_what_is_missing(study, scans, identities, items, chosen)
    frames.replace("candidates", sample_of(frames, chosen, settings.count.candidates, settings.count.best))
    record = CountRecord(
        source="corpus",
        shards=chosen,
        counted=scans.complete(names),
        corpus_shards=names,
        seed=settings.seed,
        language=settings.language,
        language_warnings=warnings,
        has_bands=True,
        mixture={name: settings.corpus.mixture[name] for name in settings.corpus.paths_by_name},
        **settings.count.model_dump(include={"window", "candidates", "best", "crop"}),
        **settings.corpus.model_dump(include={"text_column", "skip_damaged", "where", "group_by"}),
    )
    study.records.finish(work, record)
    _say_what_was_read(study, chosen)


def _scan_what_is_missing(
    study: Study, scans: ItemScans, identities: ScanIdentities, items: pa.Table, chosen: Sequence[str]
) -> None:
    """Searches each chosen shard for the items that no finished scan of it has looked for."""
    settings = study.settings
    # Which of a question's passages a shard keeps depends on how good those of earlier shards were.
    is_resumed = scans.resume(later_shards_depend=settings.count.thin and items["subject"].null_count > 0)
    everything, keys = sought_in(study, items)
    study.store.replace("item_keys", keys)

    def fill(wanted: Iterable[str]) -> None:
        gaps = list(scans.gaps(wanted))
        lacking = {name for run, _ in gaps for name in run}
        pending = [each for each in identities.shards if each.name in lacking]
        checked = {shard.name: shard for shard in scan.checked(study.spark, pending, settings.corpus)}
        for run, missing in gaps:
            sought = everything if missing.all() else sought_in(study, items.filter(missing))[0]
            identities.note_item_set(item_set := scans.name_of(missing))
            _count(study, [checked[name] for name in run], sought, scans, item_set)

    fill(chosen)
    if is_resumed and (again := thinning.thinned_too_far(study.frames, [*identities.keys], settings.count.candidates)):
        scans.set_aside(again, "they kept few passages on account of earlier shards that are now gone or changed")
        fill(again)


def _say_what_was_read(study: Study, shards: Sequence[str]) -> None:
    settings, tally = study.settings, total_tally(study.store, "count", shards)
    documents = tally.get("documents", 0)
    if filtered_out := tally.get("documents_filtered_out"):
        say(f"count: corpus.where keeps {documents:,} of {documents + filtered_out:,} documents")
    if settings.count.crop:
        share, cut = tally.get("bytes_cropped", 0) / max(tally.get("bytes", 0), 1), tally.get("documents_cropped", 0)
        say(f"count: count.crop leaves out {share:.1%} of the text, from {cut:,} documents")
    if empty := tally.get("documents_without_text"):
        say(f"count: {empty:,} of the {documents:,} rows have no text in {settings.corpus.text_column}")
    say(f"count: {study.store.count('candidates'):,} candidate passages from {documents:,} documents")


def _count(study: Study, shards: Sequence[Shard], sought: Sought, scans: ItemScans, item_set: str) -> None:
    spark, frames, settings = study.spark, study.frames, study.settings.count
    size, questions, shared = sought.sample_size, sought.questions, spark.sparkContext.broadcast(sought)

    def append(name: str, frame: DataFrame) -> None:
        frames.append(name, frame.withColumn("item_set", F.lit(item_set)))

    with meter(spark, "count", scan.megabytes(shards), "MB") as done:
        for group in scan.commit_groups(spark, shards, settings.commit_mb_per_core):
            bars = None
            if questions and settings.thin and study.store.count("counts"):
                bars = thinning.bars_before(frames, group[0].name, questions.item_ids.to_pylist(), size, settings.best)
            with scan.scan(spark, group, partial(_visit, shared, study.settings, bars), OUTPUTS, done) as found:
                sums = [F.sum(column).alias(column) for column in ("lexical_so", "lexical_sro", "co_mentions")]
                totals = _in_few_tasks(found["counts"], scan.megabytes(group)).groupBy("item_id", "shard").agg(*sums)
                append("counts", totals.withColumn("kept_below", F.lit(None)))
                bands = _in_few_tasks(found["band_counts"], scan.megabytes(group)).groupBy("item_id", "shard", "band")
                totals = bands.agg(F.sum("documents").alias("documents"))
                passages = found["shard_candidates"].withColumn("text", text_of_a_passage())
                totals = thinning.with_distinct_passages(totals, passages if sought.facts else None, size)
                append("band_counts", thinning.with_limits(totals, frames.read("band_counts"), size, settings.thin))
                if questions:
                    passages = thinning.of_questions_worth_keeping(frames, passages, size, settings)
                else:
                    passages = thinning.worth_keeping(passages, frames.read("band_counts"), size)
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
