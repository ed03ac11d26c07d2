"""The `verdicts` table, in which each passage is judged only once for its item, whatever shards are chosen."""

import json
from collections.abc import Callable, Sequence
from functools import partial, reduce
from math import ceil, log
from statistics import mode
from typing import Any, NamedTuple, cast

import pyarrow as pa
from pyspark import Accumulator
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import ArrayType

from exposure.cluster.gpus import claim_gpus, engine_count, engines_kept
from exposure.cluster.tasks import Batches, computed_once, map_arrow, meter
from exposure.errors import ExposureError
from exposure.facts.catalogue import Catalogue
from exposure.identity import fingerprint
from exposure.language.packs import ENGLISH
from exposure.models.engines.base import SERVER_FAILURES, UNAVAILABLE, Completion, cause_of
from exposure.models.engines.likeness import TRIAL_SIZE, Trial
from exposure.models.verifiers.claim import Claim, Verdict
from exposure.models.verifiers.panel import SURE, Panel, by_role, verifiers_of
from exposure.models.verifiers.reader import Answered
from exposure.progress import say
from exposure.settings import ModelSettings, VerifySettings
from exposure.store.migration import claim_verdicts
from exposure.store.readings import forget_readings
from exposure.store.records import VerifyRecord, by_stage
from exposure.store.schemas import SCHEMAS
from exposure.store.servers import recognised
from exposure.store.study import Study
from exposure.store.tables import one_of

SEPARATOR = "\x1f"
_JUDGED = {"name", "subject", "object", "symmetric", "cues", "patterns", "phrases", "hypotheses"}

_ITEM = ["subject", "relation", "object", "templates", "question", "answers"]
_PASSAGE = [
    *("passage", "subject_start", "subject_end", "object_start", "object_end"),
    *("subject_in_full", "object_in_full", "looseness", "other_passages"),
]
# The columns in which the passages of one document differ.
_OF_A_MEETING = [*_PASSAGE[:-1], "start", "end", "gap", "context"]
_CLAIMS_PER_TASK = 128
_TASKS_PER_CORE_AND_COMMIT = 64
_FAILED = "(" + " OR ".join(f"reason LIKE '{each}%'" for each in SERVER_FAILURES) + ")"


def fingerprint_of_wording(catalogue: Catalogue, name: str, templates: Sequence[str]) -> tuple[str, str]:
    """Returns a relation's key and its value in `Judges.relations`."""
    judged = _JUDGED if catalogue.language is ENGLISH else _JUDGED | {"english"}
    wording = catalogue.describe(name, templates).model_dump(include=judged)
    return SEPARATOR.join([name, *templates]), fingerprint(wording)


class Judges(NamedTuple):
    """The verifiers and the relations' wordings, which together decide every verdict."""

    panel: Panel
    relations: dict[str, str]
    """A fingerprint of each relation's wording, by its name and templates. It is part of a claim's id."""

    @classmethod
    def of(cls, study: Study, settings: VerifySettings, items: pa.Table | None = None) -> "Judges":
        """The judges of `items`, which by default are the study's own."""
        items = study.store.read("items", ["relation", "templates"]) if items is None else items
        questions = items["relation"].null_count
        panel = Panel.resolve(settings, len(items) > questions, questions > 0, language=study.language)
        kinds = set(zip(items["relation"].to_pylist(), map(tuple, items["templates"].to_pylist()), strict=True))
        relations = dict(fingerprint_of_wording(study.catalogue, *kind) for kind in kinds if kind[0] is not None)
        return cls(panel, relations)

    @classmethod
    def as_in(cls, study: Study, verified: VerifyRecord) -> "Judges":
        """The judges of a finished `verify`. It is an error if their models or wordings are no longer the same."""
        judges = cls.of(study, verified.used_settings())
        if judges.keys != verified.identities or judges._reworded_since(verified):
            raise ExposureError(
                "the verifier or the relations have changed since `exposure verify`; run it again first"
            )
        return judges

    @property
    def keys(self) -> dict[str, str]:
        """The key that the verdicts of each role are stored under."""
        return {role: panel.identity().key for role, panel in by_role(self.panel).items()}

    @property
    def method(self) -> str:
        """A fingerprint of everything that turns passages into evidence."""
        return fingerprint(self.keys, self.relations, self.panel.settings.threshold)

    def announce(self, study: Study) -> None:
        """Says what has changed since `verify` last ran, before any passage is judged again."""
        for name in self._reworded_since(last) if (last := study.records.stored().get("verify")) else ():
            say(f"verify: `relations` now words {name.partition(SEPARATOR)[0]} otherwise, so it is judged again")
        for role, panel in by_role(self.panel).items():
            study.identities.use("verify", role, panel.identity())

    def _reworded_since(self, verified: VerifyRecord) -> list[str]:
        return [name for name, wording in verified.relations.items() if self.relations.get(name, wording) != wording]


def claims_of(study: Study, sample: DataFrame, judges: Judges, items: DataFrame | None = None) -> DataFrame:
    """Joins each passage with its item, and gives it the id that its verdict is stored under."""
    frames = study.frames
    of_questions = F.col("subject").isNull()
    items = (frames.read("items") if items is None else items).withColumns(
        {name: F.when(of_questions, F.col(name)) for name in ("question", "answers")}
    )
    claims = sample.join(items.select("item_id", *_ITEM), "item_id", "inner").withColumn("of_questions", of_questions)
    wordings = F.from_json(F.lit(json.dumps(judges.relations)), "map<string,string>")
    wording = wordings[F.concat_ws(SEPARATOR, "relation", "templates")].alias("wording")
    return claims.withColumn("claim_id", F.sha2(F.to_json(F.struct(wording, *_ITEM, *_PASSAGE)), 224))


def with_verdicts(study: Study, claims: DataFrame, judges: Judges) -> DataFrame:
    """Adds `score` and `reason`, and first judges the claims that have no verdict yet."""
    judged = []
    claim_verdicts(study.store, judges.panel)
    with engines_kept(study.spark, judges.panel.members.engine):
        for panel in by_role(judges.panel).values():
            own, key = claims.where(F.col("of_questions") == panel.has_questions), panel.identity().key
            _judge_new(study, own, panel, key)
            judged.append(own.join(_verdicts(study, key), "claim_id", "inner"))
    return _with_the_best_passage(reduce(DataFrame.unionByName, judged))


def _with_the_best_passage(judged: DataFrame) -> DataFrame:
    """Puts the passage that a verdict is about in place of the document's first."""
    fields = pa.struct(map(SCHEMAS["candidates"].field, _OF_A_MEETING))
    others = F.from_json("other_passages", ArrayType(from_arrow_type(fields)))
    judged = judged.withColumn("best", F.element_at(others, F.col("passage_number").cast("int")))
    best = {name: F.when(F.isnull("best"), F.col(name)).otherwise(F.col("best")[name]) for name in _OF_A_MEETING}
    return judged.withColumns(best).drop("best", "passage_number")


def with_model_recognised(study: Study, settings: VerifySettings, items: pa.Table | None = None) -> VerifySettings:
    """These settings, with `model` as the store knows it. Its verdicts are stored under that identity."""
    if _llm_judges(study, settings, items) is None:
        return settings
    model = recognised(study.store, "verify.model", settings.model, partial(_trial, study, settings, items))
    return settings.model_copy(update={"model": model})


def drop_failures(study: Study, settings: VerifySettings, items: pa.Table | None = None) -> int:
    """Makes the passages that a server failed on count as not yet judged, and returns their number."""
    if (judges := _llm_judges(study, settings, items)) is None:
        return 0
    store, failed = study.store, f"{one_of('verifier', judges.keys.values())} AND {_FAILED}"
    if count := len(store.read("verdicts", ["reason"], failed)):
        # The new verdicts will have the identity of the failures, so nothing else would show what is stale.
        forget_readings(store)
        store.delete("verdicts", failed)
    return count


def forget_failed_verdicts(study: Study, settings: VerifySettings) -> bool:
    """Returns whether `verify` has failures to judge again. The stages that were built on it are then stale."""
    if not drop_failures(study, settings) and not len(study.store.read("evidence", ["reason"], _FAILED)):
        return False
    for record in by_stage(study.records.stored()).values():
        if "verify" in record.inputs:
            record.inputs["verify"] = "before a retry"
            study.records.write(record)
    return True


def say_what_failed(study: Study) -> None:
    if reasons := study.store.read("evidence", ["reason"], _FAILED)["reason"].to_pylist():
        say(
            f"verify: the server failed on {len(reasons):,} passages, mostly with {mode(reasons)}; "
            "run the same command to judge only those again"
        )


def _llm_judges(study: Study, settings: VerifySettings, items: pa.Table | None) -> Judges | None:
    """The judges that ask `verify.model`, whether for the verdicts or for the labels behind the error rates."""
    if settings.error_rates == "llm":
        settings = settings.model_copy(update={"verifiers": ["llm"], "questions": "llm"})
    if not verifiers_of(settings, True, True).engine:
        return None
    return judges if (judges := Judges.of(study, settings, items)).panel.members.engine else None


def _trial(study: Study, settings: VerifySettings, items: pa.Table | None, model: ModelSettings) -> Trial | None:
    """Picks stored verdicts to ask a server again. Their passages are not stored, so only current candidates serve."""
    judges = cast(Judges, _llm_judges(study, settings.model_copy(update={"model": model}), items))
    mine = one_of("verifier", [each.identity().key for each in by_role(judges.panel).values() if each.members.engine])
    given = f"{mine} AND score IS NOT NULL AND reason IS NULL"
    if not any(study.store.rows("verdicts", ["claim_id"], given)):
        return None
    verdicts = study.frames.read("verdicts").where(given)
    claims = claims_of(study, study.frames.read("candidates"), judges).select("claim_id", *_ITEM, *_PASSAGE).distinct()
    judged = claims.join(verdicts, "claim_id", "inner")
    # Another model may differ only on the rarer verdict, so both are tried.
    halves = (judged.where(side).orderBy("claim_id").limit(TRIAL_SIZE // 2) for side in ("score >= 0.5", "score < 0.5"))
    rows = [row.asDict() for half in halves for row in half.collect()]

    def ask(_: int) -> list[Completion]:
        with judges.panel.open() as judge:
            return [_as_reply(verdict) for _, verdict in best_verdicts(judge, rows, study.catalogue, judges.panel.sure)]

    return Trial([_as_reply(Verdict(row["score"])) for row in rows], ask)


def _as_reply(verdict: Verdict) -> Completion:
    if verdict.score is None:
        return Completion("", error=verdict.reason)
    return Completion("", str(verdict.score >= 0.5), [log(max(abs(2 * verdict.score - 1), 1e-6))])


def best_verdicts(
    judge: Callable[[Sequence[Claim | Answered]], list[Verdict]],
    rows: Sequence[dict[str, Any]],
    catalogue: Catalogue,
    sure: float = SURE,
) -> list[tuple[int, Verdict]]:
    """Reads each document's passages in turn until one surely states the item, and gives the best with its number.

    A passage with no verdict leaves the document with none, unless another one was accepted.
    """
    passages: list[list[dict[str, Any]]] = [[{}, *json.loads(row["other_passages"] or "[]")] for row in rows]
    read: list[list[Verdict]] = [[] for _ in rows]
    while waiting := [
        at
        for at, own in enumerate(read)
        if len(own) < len(passages[at]) and not (own and (own[-1].score is None or own[-1].score >= sure))
    ]:
        claims = [_claim(rows[at] | passages[at][len(read[at])], catalogue) for at in waiting]
        for at, verdict in zip(waiting, judge(claims), strict=True):
            read[at].append(verdict)
    return [max(enumerate(own), key=lambda each: 0.5 if each[1].score is None else each[1].score) for own in read]


def _claim(row: Any, catalogue: Catalogue) -> Claim | Answered:
    return Claim.of(row, catalogue) if row["subject"] else Answered.of(row, catalogue.language)


def _verdicts(study: Study, verifier: str) -> DataFrame:
    return study.frames.read("verdicts").where(F.col("verifier") == verifier).drop("verifier")


def _judge_new(study: Study, claims: DataFrame, panel: Panel, verifier: str) -> None:
    spark, failed = study.spark, f"{one_of('verifier', [verifier])} AND reason LIKE '{UNAVAILABLE}%'"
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
                if outages := study.store.read("verdicts", ["reason"], failed)["reason"].to_pylist():
                    raise ExposureError(
                        f"the verifier's server stopped answering{cause_of(outages)}; run the same command to resume"
                    )


def _judge(panel: Panel, catalogue: Catalogue, verifier: str, done: Accumulator[float], batches: Batches) -> Batches:
    if panel.members.engine:
        claim_gpus(panel.settings.model)
    with panel.open() as judge:
        for batch in batches:
            rows = batch.to_pylist()
            judged = [
                {"claim_id": row["claim_id"], "verifier": verifier, "passage_number": number or None}
                | verdict._asdict()
                for row, (number, verdict) in zip(rows, best_verdicts(judge, rows, catalogue, panel.sure), strict=True)
            ]
            yield pa.RecordBatch.from_pylist(judged, SCHEMAS["verdicts"])
            done.add(len(rows))
