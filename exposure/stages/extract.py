"""extract: corpus -> mentions, facts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from math import ceil

import pyarrow as pa
from pyspark import Accumulator
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.cluster import scan
from exposure.cluster.frames import Batches
from exposure.cluster.meter import meter
from exposure.corpus.reader import Documents
from exposure.corpus.shards import Shard, choose
from exposure.facts.catalogue import Relation
from exposure.facts.gate import Gate
from exposure.facts.resources import load
from exposure.facts.statements import statements
from exposure.identity import fingerprint
from exposure.models.hub import revision_of
from exposure.models.taggers import sparknlp
from exposure.models.taggers.transformer import load_tagger
from exposure.progress import say
from exposure.settings import TaggerSettings
from exposure.stages.study import Study
from exposure.store.ledger import Ledger, total_tally
from exposure.store.records import Record
from exposure.store.schemas import SCHEMAS

# Raise this with any change to the code that changes what is mined, so that stored work is redone.
_VERSION = 1
_SENTENCES_PER_TASK = 256
_PLACE = pa.struct(
    [SCHEMAS["mentions"].field(name) for name in ("shard", "row", "doc_id", "doc_hash", "start")]
)
_SENTENCES = pa.schema([*_PLACE, ("sentence", pa.string()), ("full_names", pa.list_(pa.string()))])


def run(study: Study) -> None:
    settings = study.settings
    shards = study.shards
    chosen = choose([shard.name for shard in shards], settings.corpus)
    if settings.tagger.engine == "sparknlp":
        sparknlp.require_installed()
    relations = [relation for relation in study.catalogue.relations.values() if relation.patterns]
    revision = revision_of(settings.tagger.name)
    mining = {"name", "property", "subject", "object", "symmetric", "patterns"}
    method = fingerprint(
        _VERSION,
        [(relation.model_dump(include=mining), relation.triggers()) for relation in relations],
        [load("grammar.yaml"), load("words.yaml")],
        [settings.tagger.engine, settings.tagger.name, revision],
    )
    units = {shard.name: fingerprint(shard.fingerprint, method) for shard in shards}
    record = Record.plan("extract", [], {name: units[name] for name in chosen})
    if study.is_done(record):
        return

    spark, frames = study.spark, study.frames
    with study.records.writing(record) as details:
        ledger = Ledger(study.store, "extract", ["mentions"], units)
        waiting = set(chosen) - ledger.resume()
        pending = [shard for shard in shards if shard.name in waiting]
        groups = list(scan.commit_groups(spark, pending, settings.extract.commit_mb_per_core))
        for number, group in enumerate(groups, 1):
            label = "extract" if len(groups) == 1 else f"extract {number}/{len(groups)}"
            ledger.commit(_mine(study, group, relations, revision, label))
        frames.replace("facts", _facts(frames.read("mentions").where(F.col("shard").isin(chosen))))
        facts = study.store.count("facts")
        details.update(shards=chosen, facts=facts, tally=total_tally(study.store, "extract", chosen))
        details.update(tagger=settings.tagger.name, tagger_revision=revision)
    say(f"extract: {facts:,} facts from {details['tally'].get('documents', 0):,} documents")


def _mine(
    study: Study, shards: Sequence[Shard], relations: Sequence[Relation], revision: str, label: str
) -> dict[str, dict[str, int]]:
    spark, tagger = study.spark, study.settings.tagger
    with ExitStack() as stack:
        with meter(spark, f"{label}, gate", scan.megabytes(shards), "MB") as done:
            visit = partial(_gate, Gate(relations))
            gated = stack.enter_context(scan.scan(spark, shards, visit, {"sentences": _SENTENCES}, done))
        # The tagger reads each distinct sentence once.
        distinct = (
            gated["sentences"]
            .groupBy("sentence", "full_names")
            .agg(F.collect_list(F.struct(*_PLACE.names)).alias("places"))
        )
        total = distinct.count()
        cores = spark.sparkContext.defaultParallelism
        distinct = distinct.repartition(cores * min(ceil(total / _SENTENCES_PER_TASK / cores) or 1, 100))
        if tagger.engine == "sparknlp":
            distinct = sparknlp.annotate(distinct, tagger.name, revision, tagger.batch_size)
        with meter(spark, f"{label}, tagger", total, "sentences") as done:
            outputs = {"mentions": SCHEMAS["mentions"], "tally": scan.TALLY}
            match = partial(_match, relations, tagger, revision, done)
            mined = stack.enter_context(scan.fan_out(distinct, match, outputs))
        study.frames.append("mentions", mined["mentions"].repartition(cores, "shard"))
        return scan.collect_tallies(gated["tally"].unionByName(mined["tally"]), shards)


def _gate(gate: Gate, batches: Iterator[Documents], tally: Counter[str]) -> scan.Found:
    for documents in batches:
        doc_ids, hashes = documents.doc_ids(), documents.hashes()
        rows = [
            {
                "shard": documents.shard,
                "row": documents.first_row + sentence.document,
                "doc_id": doc_ids[sentence.document],
                "doc_hash": hashes[sentence.document],
                "start": sentence.start,
                "sentence": sentence.text,
                "full_names": sentence.full_names,
            }
            for sentence in gate.sentences(documents.texts, tally)
        ]
        yield "sentences", pa.Table.from_pylist(rows, _SENTENCES)


def _match(
    relations: Sequence[Relation],
    tagger: TaggerSettings,
    revision: str,
    done: Accumulator[float],
    batches: Batches,
) -> scan.Found:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for batch in batches:
        rows = batch.to_pylist()
        if tagger.engine == "sparknlp":
            entities = [sparknlp.entities_of(row["sentence"], row["tags"]) for row in rows]
        else:
            entities = load_tagger(tagger.name, revision, tagger.batch_size).tag(
                [row["sentence"] for row in rows]
            )
        mentions = []
        for row, tagged in zip(rows, entities, strict=True):
            dropped: Counter[str] = Counter()
            sentence = row["sentence"]
            found = statements(sentence, tagged, row["full_names"], relations, dropped)
            for place in row["places"]:
                tallies[place["shard"]].update(dropped)
                position = place | {"sentence": sentence, "end": place["start"] + len(sentence)}
                mentions += [vars(statement) | position for statement in found]
        yield "mentions", pa.Table.from_pylist(mentions, SCHEMAS["mentions"])
        done.add(len(rows))
    for shard, tally in tallies.items():
        yield "tally", scan.tally_rows(shard, tally)


def _facts(mentions: DataFrame) -> DataFrame:
    # Spellings of one fact differ only in case, and the greatest is the one with the fewest capitals.
    return mentions.groupBy("fact_id", "relation", "property").agg(
        F.max("subject").alias("subject"),
        F.max("object").alias("object"),
        F.count_distinct("shard", "row").alias("documents"),
        F.count_distinct("doc_hash").alias("distinct_documents"),
        F.count("*").alias("mentions"),
    )
