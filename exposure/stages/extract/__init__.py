"""extract: mines statements from the corpus into `mentions`, and sums them up in `facts`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from math import ceil
from typing import Any

import pyarrow as pa
from pyspark import Accumulator, Broadcast
from pyspark.sql import functions as F

from exposure.cluster import scan
from exposure.cluster.gpus import claim_gpus, engine_count, engines_kept
from exposure.cluster.tasks import Batches, computed_once, meter
from exposure.corpus.shards import Documents, Shard, choose
from exposure.facts.types import Entity
from exposure.identity import key
from exposure.models.taggers import sparknlp
from exposure.progress import say
from exposure.stages.extract.facts import aggregate, items_to_count
from exposure.stages.extract.gate import Sentence
from exposure.stages.extract.miner import Miner, extractors_of, miner_for, require_mining
from exposure.store.records import ExtractRecord
from exposure.store.scan_identities import ScanIdentities
from exposure.store.scans import Scans, total_tally
from exposure.store.schemas import SCHEMAS
from exposure.store.study import Study

# What later stages may use, beside this one's tables.
__all__ = ["extractors_of", "items_to_count", "require_mining", "run"]

_SENTENCES_PER_TASK = 256
_MOST_SHARED_COPIES = 16
_PLACE = pa.struct([SCHEMAS["mentions"].field(name) for name in ("shard", "row", "doc_id", "doc_hash", "start")])
_ENTITY = pa.struct(zip(Entity._fields, (pa.int64(), pa.int64(), pa.string(), pa.float64(), pa.string()), strict=True))
_READING = pa.schema(
    [
        ("sentence", pa.string()),
        ("marked_up", pa.string()),
        ("relations", pa.list_(pa.string())),
        ("references", pa.list_(_ENTITY)),
    ]
)
_SENTENCES = pa.schema([*_PLACE, *_READING, ("lot", pa.int64())])


def run(study: Study) -> None:
    settings = study.settings
    chosen = choose([shard.name for shard in study.shards], settings.corpus)
    miner = miner_for(settings, study.catalogue)
    identities = ScanIdentities(study, "extract", miner.identity(), chosen)
    with_one_object = [each for each in study.catalogue.relations.values() if not each.several]
    scanned = {name: identities.keys[name] for name in chosen}
    work = ExtractRecord.plan([], scanned, settings.extract.threshold, [each.name for each in with_one_object])
    if study.is_done(work):
        return
    frames = study.frames
    study.records.start(work)
    _mine_new_shards(study, miner, identities, chosen)
    mentions = frames.read("mentions").where(F.col("shard").isin(chosen))
    is_sure = F.col("score") >= settings.extract.threshold
    frames.replace("facts", aggregate(mentions.where(is_sure), with_one_object))
    tally = total_tally(study.store, "extract", chosen)
    if unsure := mentions.where(~is_sure).count():
        tally["dropped_below_threshold"] = unsure
    record = ExtractRecord(
        shards=chosen,
        facts=study.store.count("facts"),
        tally=tally,
        threshold=settings.extract.threshold,
        extractors=settings.extract.extractors,
        tagger=settings.tagger.name,
        revisions=miner.revisions,
        aliases=miner.aliases.spellings,
        language=settings.language,
    )
    study.records.finish(work, record)
    say(f"extract: {record.facts:,} facts from {tally.get('documents', 0):,} documents")


def _mine_new_shards(study: Study, miner: Miner, identities: ScanIdentities, chosen: Sequence[str]) -> None:
    """Commits the shards in groups, so that a kill loses only the group in hand."""
    spark, settings = study.spark, study.settings
    scans = Scans(study.store, "extract", ["mentions"], identities)
    waiting = set(chosen) - scans.resume()
    pending = scan.checked(spark, [shard for shard in identities.shards if shard.name in waiting], settings.corpus)
    groups = list(scan.commit_groups(spark, pending, settings.extract.commit_mb_per_core))
    shared = spark.sparkContext.broadcast(miner)
    with engines_kept(spark, miner.members.engine):
        for number, group in enumerate(groups, 1):
            label = "extract" if len(groups) == 1 else f"extract {number}/{len(groups)}"
            scans.commit(_mine(study, group, shared, label))
    shared.destroy()


def _mine(study: Study, shards: Sequence[Shard], miner: Broadcast[Miner], label: str) -> dict[str, dict[str, int]]:
    spark, tagger, revisions = study.spark, miner.value.tagger, miner.value.revisions
    with ExitStack() as stack:
        with meter(spark, f"{label}, gate", scan.megabytes(shards), "MB") as done:
            gated = stack.enter_context(
                scan.scan(spark, shards, partial(_gate, miner), {"sentences": _SENTENCES}, done)
            )
        # Models read each distinct sentence once.
        places = F.collect_list(F.struct(*_PLACE.names)).alias("places")
        grouped = gated["sentences"].groupBy(*_READING.names, "lot").agg(places).drop("lot")
        distinct = stack.enter_context(computed_once(grouped))
        total = distinct.count()
        cores = spark.sparkContext.defaultParallelism
        tasks = cores * min(ceil(total / _SENTENCES_PER_TASK / cores) or 1, 1 if tagger.engine == "fast" else 100)
        if tagger.engine == "sparknlp":
            distinct = sparknlp.annotate(
                distinct.repartition(tasks), tagger.name, revisions["tagger"], tagger.batch_size
            )
        if miner.value.members.engine:
            tasks = engine_count(spark, miner.value.settings.model)
        with meter(spark, f"{label}, tagger", total, "sentences") as done:
            outputs = {"mentions": SCHEMAS["mentions"], "tally": scan.TALLY}
            mined = stack.enter_context(
                scan.fan_out(distinct.repartition(tasks), partial(_match, miner, done), outputs)
            )
        study.frames.append("mentions", mined["mentions"].repartition(cores, "shard"))
        return scan.collect_tallies(gated["tally"].unionByName(mined["tally"]), shards)


def _gate(miner: Broadcast[Miner], batches: Iterator[Documents], tally: Counter[str]) -> scan.Found:
    gate, copies = miner.value.gate(), Counter[int]()
    for documents in batches:
        doc_ids, hashes = documents.doc_ids(), documents.hashes()
        rows: list[dict[str, Any]] = [
            {
                "shard": documents.shard,
                "row": documents.first_row + sentence.document,
                "doc_id": doc_ids[sentence.document],
                "doc_hash": hashes[sentence.document],
                "start": sentence.start,
                "sentence": sentence.text,
                "marked_up": sentence.marked_up,
                "relations": sentence.relations,
                "references": [each._asdict() for each in sentence.references],
            }
            for sentence in gate.sentences(documents.texts, tally)
        ]
        # Grouping would put every copy of a boilerplate sentence in one huge row, so frequent ones get several lots.
        for row in rows:
            copies[text := hash(row["sentence"])] += 1
            row["lot"] = key(f"{documents.shard} {documents.first_row}") if copies[text] > _MOST_SHARED_COPIES else 0
        yield "sentences", pa.Table.from_pylist(rows, _SENTENCES)


def _sentence(row: dict[str, Any]) -> Sentence:
    references = [Entity(**each) for each in row["references"]]
    return Sentence(0, 0, row["sentence"], row["relations"], references, row["marked_up"])


def _match(shared: Broadcast[Miner], done: Accumulator[float], batches: Batches) -> scan.Found:
    miner = shared.value
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    if miner.members.engine:
        claim_gpus(miner.settings.model)
    with miner.open() as mine:
        for batch in batches:
            rows = batch.to_pylist()
            sentences = list(map(_sentence, rows))
            tagged = None
            if miner.tagger.engine == "sparknlp":
                tagged = [sparknlp.entities_of(row["sentence"], row["tags"]) for row in rows]
            mentions = []
            for row, sentence, mined in zip(rows, sentences, mine(sentences, tagged), strict=True):
                for place in row["places"]:
                    tallies[place["shard"]].update(mined.dropped)
                    position = place | {"sentence": sentence.written, "end": place["start"] + len(sentence.written)}
                    mentions += [statement | position for statement in mined.statements]
            yield "mentions", pa.Table.from_pylist(mentions, SCHEMAS["mentions"])
            done.add(len(rows))
    for shard, tally in tallies.items():
        yield "tally", scan.tally_rows(shard, tally)
