"""verify: candidates -> evidence, support."""

from functools import partial
from math import ceil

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
from exposure.progress import say
from exposure.settings import VerifySettings
from exposure.stages import candidates, support
from exposure.stages.exposures import chosen_shards, restate_support
from exposure.stages.items import current_items, relations_of
from exposure.stages.study import Study
from exposure.store.ledger import total_tally
from exposure.store.records import Record
from exposure.store.schemas import SCHEMAS
from exposure.store.tables import one_of

_FACT = ["subject", "relation", "object", "templates"]
_PASSAGE = [
    *("passage", "subject_start", "subject_end", "object_start", "object_end"),
    *("subject_in_full", "object_in_full"),
]
_CLAIMS_PER_TASK = 128
_TASKS_PER_CORE_AND_COMMIT = 64


def run(study: Study, settings: VerifySettings | None = None) -> None:
    settings = settings or study.settings.verify
    current_items(study)
    counted = study.records.require("count")
    shards = chosen_shards(study, counted)
    panel = Panel.resolve(settings)
    relations = relations_of(study, study.store.read("items", ["relation", "templates"]))
    verifier = fingerprint(panel.identity(), [relation.model_dump() for relation in relations])
    record = Record.plan("verify", [counted], shards, verifier, settings.threshold)
    if study.is_done(record):
        return

    frames = study.frames
    with study.records.writing(record) as details:
        if shards == counted.details["shards"]:
            sample = frames.read("candidates")
        else:
            sample = candidates.sample_of(frames, shards, counted.details["candidates"])
        claims = sample.join(frames.read("items").select("item_id", *_FACT), "item_id", "inner")
        claims = claims.withColumn("claim_id", F.sha2(F.to_json(F.struct(*_FACT, *_PASSAGE)), 224))
        _judge_new(study, claims, panel, verifier)
        with computed_once(support.distinct_documents(frames, shards)) as documents:
            evidence = (
                claims.join(_verdicts(study, verifier), "claim_id", "inner")
                .join(documents.select("doc_hash", "copies"), "doc_hash", "inner")
                .withColumn("supported", F.col("score") >= settings.threshold)
            )
            frames.replace("evidence", evidence)
            frames.replace("support", support.support(frames, documents))
        restate_support(study)
        details.update(shards=shards, settings=settings.model_dump(), revisions=panel.revisions)
        details.update(tally=total_tally(study.store, "count", shards))
    found = study.store.read("support", ["support"])["support"].to_pylist()
    say(f"verify: {sum(bool(value) for value in found):,} of {len(found):,} items have support")
    if unknown := found.count(None):
        say(f"verify: the support of {unknown:,} items is unknown; see `Unknown support` in docs/method.md")


def _verdicts(study: Study, verifier: str) -> DataFrame:
    return study.frames.read("verdicts").where(F.col("verifier") == verifier).drop("verifier")


def _judge_new(study: Study, claims: DataFrame, panel: Panel, verifier: str) -> None:
    """Verdicts are kept, so each distinct passage is judged once for a fact, whatever shards are chosen."""
    spark, failed = study.spark, f"{one_of('verifier', [verifier])} AND {one_of('reason', [UNAVAILABLE])}"
    study.store.delete("verdicts", failed)
    new = claims.select("claim_id", *_FACT, *_PASSAGE).distinct()
    with computed_once(new.join(_verdicts(study, verifier), "claim_id", "left_anti")) as pending:
        if not (total := pending.count()):
            return
        if "llm" in panel.settings.verifiers:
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
    if "llm" in panel.settings.verifiers:
        claim_gpus(panel.settings.model)
    with panel.open() as judge:
        for batch in batches:
            rows = batch.to_pylist()
            verdicts = judge([Claim.of(row, catalogue) for row in rows])
            judged = [
                {"claim_id": row["claim_id"], "verifier": verifier} | verdict._asdict()
                for row, verdict in zip(rows, verdicts, strict=True)
            ]
            yield pa.RecordBatch.from_pylist(judged, SCHEMAS["verdicts"])
            done.add(len(rows))
