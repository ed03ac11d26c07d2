"""The `verdicts` table, in which each passage is judged only once for its item, whatever shards are chosen."""

import json
from functools import partial, reduce
from math import ceil

import pyarrow as pa
from pyspark import Accumulator
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.cluster.frames import Batches, computed_once, map_arrow
from exposure.cluster.gpus import claim_gpus, engine_count, engines_kept
from exposure.cluster.meter import meter
from exposure.errors import ExposureError
from exposure.facts.catalogue import Catalogue
from exposure.models.engines.base import UNAVAILABLE
from exposure.models.verifiers.claim import Claim
from exposure.models.verifiers.panel import Panel
from exposure.models.verifiers.reader import Answered
from exposure.stages.verify.judges import SEPARATOR, Judge, Judges
from exposure.store.schemas import SCHEMAS
from exposure.store.tables import one_of
from exposure.study.study import Study

_ITEM = ["subject", "relation", "object", "templates", "question", "answers"]
_PASSAGE = [
    *("passage", "subject_start", "subject_end", "object_start", "object_end"),
    *("subject_in_full", "object_in_full"),
]
_CLAIMS_PER_TASK = 128
_TASKS_PER_CORE_AND_COMMIT = 64


def claims_of(study: Study, sample: DataFrame, judges: Judges) -> DataFrame:
    """Joins each passage with its item, and gives it the id that its verdict is stored under."""
    frames = study.frames
    of_questions = F.col("subject").isNull()
    items = frames.read("items").withColumns(
        {name: F.when(of_questions, F.col(name)) for name in ("question", "answers")}
    )
    claims = sample.join(items.select("item_id", *_ITEM), "item_id", "inner").withColumn("of_questions", of_questions)
    wordings = F.from_json(F.lit(json.dumps(judges.relations)), "map<string,string>")
    wording = wordings[F.concat_ws(SEPARATOR, "relation", "templates")].alias("wording")
    return claims.withColumn("claim_id", F.sha2(F.to_json(F.struct(wording, *_ITEM, *_PASSAGE)), 224))


def with_verdicts(study: Study, claims: DataFrame, judges: Judges) -> DataFrame:
    """Adds `score` and `reason`, and first judges the claims that have no verdict yet."""
    judged = []
    with engines_kept(study.spark, judges.panel.members.engine):
        for judge in judges.each():
            own = claims.where(F.col("of_questions") == judge.panel.has_questions)
            _adopt_released(study, own, judge)
            _judge_new(study, own, judge.panel, judge.identity)
            judged.append(own.join(_verdicts(study, judge.identity), "claim_id", "inner"))
    return reduce(DataFrame.unionByName, judged)


def _verdicts(study: Study, verifier: str) -> DataFrame:
    return study.frames.read("verdicts").where(F.col("verifier") == verifier).drop("verifier")


def _adopt_released(study: Study, claims: DataFrame, judge: Judge) -> None:
    """Copies the verdicts that version 0.1.0 gave on these claims to the identity that their verifier has now."""
    for released in judge.released_identities:
        if len(study.store.read("verdicts", ["verifier"], one_of("verifier", [released]))):
            given = _verdicts(study, released).join(claims, "claim_id", "left_semi")
            missing = given.join(_verdicts(study, judge.identity), "claim_id", "left_anti")
            study.frames.append("verdicts", missing.withColumn("verifier", F.lit(judge.identity)))


def _judge_new(study: Study, claims: DataFrame, panel: Panel, verifier: str) -> None:
    spark, failed = study.spark, f"{one_of('verifier', [verifier])} AND {one_of('reason', [UNAVAILABLE])}"
    study.store.delete("verdicts", failed)
    new = claims.select("claim_id", *_ITEM, *_PASSAGE).distinct()
    with computed_once(new.join(_verdicts(study, verifier), "claim_id", "left_anti")) as pending:
        if not (total := pending.count()):
            return
        if panel.members.engine:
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
                share = pending.where(F.pmod(F.xxhash64("claim_id"), rounds) == number)
                # An item's passages often share a sentence, which a verifier then reads once.
                share = share.repartition(tasks, *_ITEM).sortWithinPartitions(*_ITEM)
                study.frames.append("verdicts", map_arrow(share, judge, SCHEMAS["verdicts"]))
                if len(study.store.read("verdicts", ["claim_id"], failed)):
                    raise ExposureError("the verifier's server stopped answering; run the same command to resume")


def _judge(panel: Panel, catalogue: Catalogue, verifier: str, done: Accumulator[float], batches: Batches) -> Batches:
    if panel.members.engine:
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
