"""count: corpus, items -> counts, candidates."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Broadcast
from pyspark.sql import functions as F

from exposure.cluster import scan
from exposure.cluster.meter import meter
from exposure.corpus.inspection import Shard
from exposure.corpus.reader import Documents
from exposure.corpus.shards import choose
from exposure.facts.resources import load
from exposure.identity import fingerprint, fingerprint_of_rows
from exposure.matching import queries
from exposure.matching.counter import CoOccurrences
from exposure.matching.plan import Plan, make_plan
from exposure.matching.projection import Bars, Projection
from exposure.progress import say
from exposure.quiz.invented import invented_names
from exposure.settings import Settings
from exposure.stages import candidates
from exposure.stages.items import items_to_count, read_sorted, relations_of
from exposure.stages.qrels import import_qrels
from exposure.stages.study import Study
from exposure.store.ledger import Ledger, total_tally
from exposure.store.records import Record
from exposure.store.schemas import SCHEMAS, conformed

# Raise this with any change to the code that changes what matches, so that stored work is redone.
_VERSION = 1
_OF_FACTS = ["item_id", "subject", "subject_aliases", "object", "object_aliases", "relation", "templates"]
_OF_QUESTIONS = ["item_id", "question", "answers"]
_OUTPUTS = {
    "counts": SCHEMAS["counts"].remove(SCHEMAS["counts"].get_field_index("kept_below")),
    "shard_candidates": SCHEMAS["shard_candidates"],
    "hits": SCHEMAS["hits"],
}


@dataclass(frozen=True)
class _Sought:
    facts: Plan | None
    questions: queries.Queries | None
    sample_size: int
    """With questions, the sample must be full even after their best passages are taken out of it."""


def run(study: Study) -> None:
    if import_qrels(study):
        return
    settings = study.settings
    shards = study.shards
    names = [shard.name for shard in shards]
    chosen = choose(names, settings.corpus)
    items_record = items_to_count(study)
    items = read_sorted(study, list(dict.fromkeys([*_OF_FACTS, *_OF_QUESTIONS])))
    facts = items.filter(pc.is_valid(items["subject"])).select(_OF_FACTS)
    questions = items.filter(pc.is_null(items["subject"])).select(_OF_QUESTIONS)
    method = fingerprint(
        _VERSION,
        [fingerprint_of_rows(facts), fingerprint_of_rows(questions)],
        [(relation.cues, relation.subject, relation.object) for relation in relations_of(study, facts)],
        [load("words.yaml"), len(questions) and [queries.sources(), settings.count.best]],
        [settings.seed, settings.count.model_dump(exclude={"commit_mb_per_core", "best"})],
    )
    units = {shard.name: fingerprint(shard.fingerprint, method) for shard in shards}
    record = Record.plan("count", [items_record], units, chosen)
    if study.is_done(record):
        return

    spark = study.spark
    with study.records.writing(record) as details:
        ledger = Ledger(study.store, "count", list(_OUTPUTS), units)
        counted = ledger.resume()
        study.store.delete("rivals")
        sought = _plan(study, facts, questions)
        waiting = set(chosen) - counted
        if pending := [shard for shard in shards if shard.name in waiting]:
            _count(study, pending, spark.sparkContext.broadcast(sought), ledger)
        sample = candidates.sample_of(study.frames, chosen, settings.count.candidates, settings.count.best)
        study.frames.replace("candidates", sample)
        details.update(shards=chosen, counted=sorted(counted | waiting), corpus_shards=names, source="corpus")
        details.update(settings.count.model_dump(include={"window", "candidates", "best"}), seed=settings.seed)
    documents = total_tally(study.store, "count", chosen).get("documents", 0)
    say(f"count: {study.store.count('candidates'):,} candidate passages from {documents:,} documents")


def _plan(study: Study, facts: pa.Table, questions: pa.Table) -> _Sought:
    settings, keys = study.settings, []
    plan = asked = None
    if len(facts):
        plan, own = make_plan(facts, study.catalogue, invented_names(settings.seed))
        keys.append(own)
    if len(questions):
        asked, own = queries.make_queries(questions)
        keys.append(own)
    study.store.replace("item_keys", pa.concat_tables(conformed(each, SCHEMAS["item_keys"]) for each in keys))
    return _Sought(plan, asked, settings.count.candidates + (settings.count.best if asked else 0))


def _count(study: Study, shards: Sequence[Shard], sought: Broadcast[_Sought], ledger: Ledger) -> None:
    spark, frames, settings = study.spark, study.frames, study.settings.count
    size, questions = sought.value.sample_size, sought.value.questions
    with meter(spark, "count", scan.megabytes(shards), "MB") as done:
        for group in scan.commit_groups(spark, shards, settings.commit_mb_per_core):
            bars = None
            if questions and settings.thin and study.store.count("counts"):
                bars = candidates.bars_before(
                    frames, group[0].name, questions.item_ids.to_pylist(), size, settings.best
                )
            with scan.scan(spark, group, partial(_visit, sought, study.settings, bars), _OUTPUTS, done) as found:
                sums = [F.sum(column).alias(column) for column in ("lexical_so", "lexical_sro")]
                totals = found["counts"].groupBy("item_id", "shard").agg(*sums)
                frames.append("counts", candidates.with_limits(totals, frames.read("counts"), size, settings.thin))
                passages = found["shard_candidates"]
                if questions:
                    earlier = frames.read("shard_candidates")
                    passages = candidates.with_the_best_marked(passages, earlier, settings.best, settings.thin)
                frames.append("shard_candidates", candidates.worth_keeping(passages, frames.read("counts"), size))
                frames.append("hits", found["hits"].coalesce(spark.sparkContext.defaultParallelism))
                ledger.commit(scan.collect_tallies(found["tally"], group))
    sought.destroy()


def _visit(
    shared: Broadcast[_Sought], settings: Settings, bars: Bars | None, batches: Iterator[Documents], tally: Counter[str]
) -> scan.Found:
    sought, shard = shared.value, ""
    counters: list[CoOccurrences | Projection] = []
    if sought.facts:
        counters.append(CoOccurrences(sought.facts, settings.count.window, sought.sample_size, settings.seed))
    if sought.questions:
        counters.append(Projection(sought.questions, settings.count.best, sought.sample_size, settings.seed, bars))

    def of_shard(name: str, table: pa.Table) -> tuple[str, pa.Table]:
        return name, conformed(table.append_column("shard", pa.repeat(shard, len(table))), _OUTPUTS[name])

    for documents in batches:
        shard = documents.shard
        for counter in counters:
            hits = counter.add(documents)
            yield of_shard(
                "hits", hits.append_column("of_questions", pa.repeat(isinstance(counter, Projection), len(hits)))
            )
    for counter in counters:
        yield of_shard("counts", counter.counts())
        for passages in counter.passages():
            yield of_shard("shard_candidates", passages)
