"""verify: candidates -> evidence, support."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from math import ceil
from typing import NamedTuple

import pyarrow as pa
from pyspark import Accumulator
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.cluster.frames import Batches, computed_once, map_arrow
from exposure.cluster.gpus import claim_gpus, engine_count
from exposure.cluster.meter import meter
from exposure.errors import ExposureError
from exposure.facts.catalogue import Catalogue
from exposure.identity import fingerprint
from exposure.models.engines.base import UNAVAILABLE
from exposure.models.verifiers.claim import Claim
from exposure.models.verifiers.panel import Panel
from exposure.models.verifiers.reader import Answered
from exposure.progress import say
from exposure.settings import VerifySettings
from exposure.stages import candidates, qrels, support
from exposure.stages.exposures import chosen_shards, restate_support, support_by_item
from exposure.stages.items import current_items
from exposure.stages.rivals import absent_names, rivals
from exposure.stages.study import Study
from exposure.store.ledger import total_tally
from exposure.store.records import Record
from exposure.store.schemas import SCHEMAS
from exposure.store.tables import one_of

_ITEM = ["subject", "relation", "object", "templates", "question", "answers"]
_JUDGED = {"name", "subject", "object", "symmetric", "cues", "patterns", "phrases", "hypotheses"}
_PASSAGE = [
    *("passage", "subject_start", "subject_end", "object_start", "object_end"),
    *("subject_in_full", "object_in_full"),
]
_APART = "\x1f"
_CLAIMS_PER_TASK = 128
_TASKS_PER_CORE_AND_COMMIT = 64


def run(study: Study, settings: VerifySettings | None = None, shards: list[str] | None = None) -> None:
    settings = settings or study.settings.verify
    current_items(study)
    if not qrels.is_counted_in_a_corpus(study):
        qrels.import_qrels(study)
    counted = study.records.require("count")
    shards = shards or chosen_shards(study, counted)
    judges = None if counted.details["source"] == qrels.QRELS else _Judges.of(study, settings)
    method = judges.method if judges else qrels.QRELS
    fetched_from = not judges and study.settings.corpus.path and [each.fingerprint for each in study.shards]
    record = Record.plan("verify", [counted], shards, method, fetched_from)
    if study.is_done(record):
        return

    with study.records.writing(record) as details:
        if judges:
            with _verified(study, counted, shards, judges) as (documents, evidence):
                frames = study.frames
                frames.replace("evidence", evidence)
                frames.replace("support", support.support(frames, documents, frames.read("evidence")))
                if judges.panel.has_facts:
                    frames.replace("rivals", rivals(frames, documents))
                    details.update(absent_names=absent_names(documents, counted.details["seed"]))
        else:
            qrels.fill_support(study, shards)
        found = support_by_item(study.store.read("support", ["item_id", "support"]))
        restate_support(study, found)
        details.update(shards=shards, settings=settings.model_dump(), method=method)
        details.update(
            revisions=judges.panel.revisions if judges else {}, tally=total_tally(study.store, "count", shards)
        )
    say(f"verify: {sum(map(bool, found.values())):,} of {len(found):,} items have support")
    if unknown := list(found.values()).count(None):
        say(f"verify: the support of {unknown:,} items is unknown; see `Unknown support` in docs/method.md")


def measure_aside(study: Study, verified: Record, shards: list[str], name: str) -> None:
    """Adds to `shard_support` what `verify`, as it last ran, would find in other shards."""
    counted = study.records.require("count")
    if counted.details["source"] == qrels.QRELS:
        study.store.append("shard_support", [row | {"shard_set": name} for row in qrels.support_in(study, shards)])
        return
    judges = _Judges.of(study, VerifySettings(**verified.details["settings"]))
    if judges.method != verified.details["method"]:
        raise ExposureError("the verifier or the relations have changed since `exposure verify`; run it again first")
    with _verified(study, counted, shards, judges) as (documents, evidence):
        measures = support.support(study.frames, documents, evidence)
        study.frames.append("shard_support", measures.withColumn("shard_set", F.lit(name)))


class _Judges(NamedTuple):
    panel: Panel
    verifier: str
    """All that a verdict depends on, beyond its claim."""
    relations: dict[str, str]
    """Each one's wording, by its name and templates. It is part of the claim, so a new one leaves old verdicts."""
    method: str

    @classmethod
    def of(cls, study: Study, settings: VerifySettings) -> "_Judges":
        items = study.store.read("items", ["relation", "templates"])
        questions = items["relation"].null_count
        panel = Panel.resolve(settings, len(items) > questions, questions > 0)
        verifier = fingerprint(panel.identity())
        kinds = set(zip(items["relation"].to_pylist(), map(tuple, items["templates"].to_pylist()), strict=True))
        relations = {
            _APART.join([name, *templates]): fingerprint(
                study.catalogue.describe(name, templates).model_dump(include=_JUDGED)
            )
            for name, templates in kinds
            if name is not None
        }
        return cls(panel, verifier, relations, fingerprint(verifier, relations, settings.threshold))


@contextmanager
def _verified(
    study: Study, counted: Record, shards: list[str], judges: _Judges
) -> Iterator[tuple[DataFrame, DataFrame]]:
    """The distinct documents of these shards, and the evidence from them."""
    frames = study.frames
    if shards == counted.details["shards"]:
        sample = frames.read("candidates")
    else:
        sample = candidates.sample_of(frames, shards, counted.details["candidates"], counted.details["best"])
    of_questions = F.col("subject").isNull()
    items = frames.read("items").withColumns(
        {name: F.when(of_questions, F.col(name)) for name in ("question", "answers")}
    )
    claims = sample.join(items.select("item_id", *_ITEM), "item_id", "inner").withColumn("of_questions", of_questions)
    wordings = F.from_json(F.lit(json.dumps(judges.relations)), "map<string,string>")
    wording = wordings[F.concat_ws(_APART, "relation", "templates")].alias("wording")
    claims = claims.withColumn("claim_id", F.sha2(F.to_json(F.struct(wording, *_ITEM, *_PASSAGE)), 224))
    _judge_new(study, claims, judges.panel, judges.verifier)
    with computed_once(support.distinct_documents(frames, shards)) as documents:
        evidence = (
            claims.join(_verdicts(study, judges.verifier), "claim_id", "inner")
            .join(documents.select("doc_hash", "of_questions", "copies"), ["doc_hash", "of_questions"], "inner")
            .withColumn("supported", F.col("score") >= judges.panel.settings.threshold)
        )
        yield documents, evidence


def _verdicts(study: Study, verifier: str) -> DataFrame:
    return study.frames.read("verdicts").where(F.col("verifier") == verifier).drop("verifier")


def _judge_new(study: Study, claims: DataFrame, panel: Panel, verifier: str) -> None:
    """Verdicts are kept, so each distinct passage is judged once for a fact, whatever shards are chosen."""
    spark, failed = study.spark, f"{one_of('verifier', [verifier])} AND {one_of('reason', [UNAVAILABLE])}"
    study.store.delete("verdicts", failed)
    new = claims.select("claim_id", *_ITEM, *_PASSAGE).distinct()
    with computed_once(new.join(_verdicts(study, verifier), "claim_id", "left_anti")) as pending:
        if not (total := pending.count()):
            return
        if "llm" in panel.revisions:
            tasks = engine_count(spark, panel.settings.model)
            rounds = ceil(total / tasks / panel.settings.model.commit_every)
        else:
            cores = spark.sparkContext.defaultParallelism
            tasks_per_core = ceil(total / _CLAIMS_PER_TASK / cores)
            rounds = ceil(tasks_per_core / _TASKS_PER_CORE_AND_COMMIT)
            tasks = cores * ceil(tasks_per_core / rounds)
        with meter(spark, "verify", total, "passages") as done:
            judge = partial(_judge, panel, study.catalogue, verifier, done)
            for number in range(rounds):
                share = pending.where(F.pmod(F.xxhash64("claim_id"), rounds) == number).repartition(tasks)
                study.frames.append("verdicts", map_arrow(share, judge, SCHEMAS["verdicts"]))
                if len(study.store.read("verdicts", ["claim_id"], failed)):
                    raise ExposureError("the verifier's server stopped answering; run the same command to resume")


def _judge(panel: Panel, catalogue: Catalogue, verifier: str, done: Accumulator[float], batches: Batches) -> Batches:
    if "llm" in panel.revisions:
        claim_gpus(panel.settings.model)
    with panel.open() as judge:
        for batch in batches:
            rows = batch.to_pylist()
            verdicts = judge([Claim.of(row, catalogue) if row["subject"] else Answered.of(row) for row in rows])
            judged = [
                {"claim_id": row["claim_id"], "verifier": verifier} | verdict._asdict()
                for row, verdict in zip(rows, verdicts, strict=True)
            ]
            yield pa.RecordBatch.from_pylist(judged, SCHEMAS["verdicts"])
            done.add(len(rows))
