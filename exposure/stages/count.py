"""count: corpus, items -> counts, candidates."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import Column
from pyspark.sql import functions as F

from exposure.cluster import scan
from exposure.cluster.meter import meter
from exposure.corpus.reader import Documents
from exposure.corpus.shards import Shard, choose
from exposure.errors import ExposureError
from exposure.facts.resources import load
from exposure.identity import fingerprint, fingerprint_of_rows
from exposure.matching.counter import CoOccurrences
from exposure.matching.plan import Plan, make_plan
from exposure.progress import say
from exposure.settings import Settings
from exposure.stages import candidates
from exposure.stages.items import items_to_count, read_sorted, relations_of
from exposure.stages.study import Study
from exposure.store.ledger import Ledger, total_tally
from exposure.store.records import Record
from exposure.store.schemas import SCHEMAS

# Raise this with any change to the code that changes what matches, so that stored work is redone.
_VERSION = 1
_MATCHED = ["item_id", "subject", "subject_aliases", "object", "object_aliases", "relation", "templates"]
_OUTPUTS = {
    "counts": SCHEMAS["counts"].remove(SCHEMAS["counts"].get_field_index("kept_below")),
    "shard_candidates": SCHEMAS["shard_candidates"],
    "hits": SCHEMAS["hits"],
}


def run(study: Study) -> None:
    settings = study.settings
    shards = study.shards
    names = [shard.name for shard in shards]
    chosen = choose(names, settings.corpus)
    items_record = items_to_count(study)
    items = read_sorted(study, _MATCHED)
    if items["subject"].null_count:
        raise ExposureError(
            "the items are questions, and count takes facts: a subject, a relation and an object. "
            "Answers to questions can be scored with answers.path"
        )
    method = fingerprint(
        _VERSION,
        fingerprint_of_rows(items),
        [(relation.cues, relation.subject, relation.object) for relation in relations_of(study, items)],
        load("words.yaml"),
        [settings.seed, settings.count.model_dump(exclude={"commit_mb_per_core"})],
    )
    units = {shard.name: fingerprint(shard.fingerprint, method) for shard in shards}
    record = Record.plan("count", [items_record], units, chosen)
    if study.is_done(record):
        return

    spark = study.spark
    with study.records.writing(record) as details:
        ledger = Ledger(study.store, "count", list(_OUTPUTS), units)
        counted = ledger.resume()
        plan, item_keys = make_plan(items, study.catalogue)
        study.store.replace("item_keys", item_keys)
        waiting = set(chosen) - counted
        if pending := [shard for shard in shards if shard.name in waiting]:
            _count(study, pending, spark.sparkContext.broadcast(plan), ledger)
        study.frames.replace("candidates", candidates.sample_of(study.frames, chosen, settings.count.candidates))
        details.update(shards=chosen, counted=sorted(counted | waiting), corpus_shards=names)
        details.update(window=settings.count.window, candidates=settings.count.candidates)
    documents = total_tally(study.store, "count", chosen).get("documents", 0)
    say(f"count: {study.store.count('candidates'):,} candidate passages from {documents:,} documents")


def _count(study: Study, shards: Sequence[Shard], plan: Broadcast[Plan], ledger: Ledger) -> None:
    spark, frames, settings = study.spark, study.frames, study.settings
    size, visit = settings.count.candidates, partial(_visit, plan, settings)
    with meter(spark, "count", scan.megabytes(shards), "MB") as done:
        for group in scan.commit_groups(spark, shards, settings.count.commit_mb_per_core):
            with scan.scan(spark, group, visit, _OUTPUTS, done) as found:
                totals = found["counts"].groupBy("item_id", "shard").agg(*_sums("lexical_so", "lexical_sro"))
                frames.append(
                    "counts", candidates.with_limits(totals, frames.read("counts"), size, settings.count.thin)
                )
                kept = candidates.worth_keeping(found["shard_candidates"], frames.read("counts"), size)
                frames.append("shard_candidates", kept)
                frames.append("hits", found["hits"].coalesce(spark.sparkContext.defaultParallelism))
                ledger.commit(scan.collect_tallies(found["tally"], group))
    plan.destroy()


def _sums(*columns: str) -> list[Column]:
    return [F.sum(column).alias(column) for column in columns]


def _visit(plan: Broadcast[Plan], settings: Settings, batches: Iterator[Documents], tally: Counter[str]) -> scan.Found:
    counter = CoOccurrences(plan.value, settings.count.window, settings.count.candidates, settings.seed)
    shard = ""

    def of_shard(table: pa.Table) -> pa.Table:
        return table.append_column("shard", pa.repeat(shard, len(table)))

    for documents in batches:
        shard = documents.shard
        yield "hits", of_shard(counter.add(documents))
    yield "counts", of_shard(counter.counts())
    for passages in counter.passages():
        yield "shard_candidates", of_shard(passages)
