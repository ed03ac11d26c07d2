"""Support and evidence in other shards than `verify` last saw. They are kept apart, and its tables do not change."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.errors import ExposureError
from exposure.settings import VerifySettings
from exposure.stages.count import qrels
from exposure.stages.verify import support
from exposure.stages.verify.error_rates import StudyRates
from exposure.stages.verify.evidence import evidence_in
from exposure.stages.verify.judges import Judges
from exposure.store.exposures import all_counted, chosen_shards
from exposure.store.frames import Frames
from exposure.store.items import current_items
from exposure.store.measures import name_of_shard_set
from exposure.store.records import Record
from exposure.store.schemas import SCHEMAS
from exposure.store.study import Study
from exposure.store.tables import Store, one_of

_MEASURES = [name for name in SCHEMAS["shard_support"].names if name != "shard_set"]


@dataclass(frozen=True)
class ShardSet:
    store: Store
    shards: list[str]
    name: str | None = None
    """The key of its rows in `shard_support` and `shard_evidence`, or None for the shards of `verify` itself."""

    def measures(self) -> pa.Table:
        if self.name is None:
            return self.store.read("support", _MEASURES)
        return self.store.read("shard_support", _MEASURES, one_of("shard_set", [self.name]))

    def evidence(self, columns: Sequence[str], where: str) -> pa.Table:
        if self.name is None:
            return self.store.read("evidence", columns, where)
        return self.store.read("shard_evidence", columns, f"{one_of('shard_set', [self.name])} AND {where}")

    def evidence_frame(self, frames: Frames) -> DataFrame:
        if self.name is None:
            return frames.read("evidence")
        return frames.read("shard_evidence").where(F.col("shard_set") == self.name)


def chosen_shard_set(study: Study) -> ShardSet:
    """The shards that this command chooses, or those of `verify` if it chooses none."""
    current_items(study)
    is_narrowed = study.settings.corpus.is_narrowed
    shards = chosen_shards(study, study.records.require("count")) if is_narrowed else None
    return shard_set_of(study, shards, with_evidence=True)


def measures_in(study: Study, shards: Sequence[str] | None) -> pa.Table:
    """Each item's main measures in any shards that were counted. None stands for the shards of `verify`."""
    return shard_set_of(study, shards, with_evidence=False).measures()


def shard_set_of(study: Study, shards: Sequence[str] | None, with_evidence: bool) -> ShardSet:
    counted, verified = study.records.require("count"), study.records.require("verify")
    if shards is None or list(shards) == verified.details["shards"]:
        return ShardSet(study.store, verified.details["shards"])
    shards = all_counted(list(shards), counted)
    name = name_of_shard_set(counted, verified, shards, with_evidence)
    if not len(study.store.read("shard_support", ["item_id"], one_of("shard_set", [name]))):
        _measure(study, counted, verified, shards, name, with_evidence)
    return ShardSet(study.store, shards, name)


def _measure(
    study: Study, counted: Record, verified: Record, shards: list[str], name: str, with_evidence: bool
) -> None:
    """Finds what `verify`, as it last ran, would find in these shards. The support comes last, and marks it done."""
    if with_evidence:
        study.store.delete("shard_evidence", one_of("shard_set", [name]))
    if counted.details["source"] == qrels.QRELS:
        if with_evidence:
            rows = qrels.evidence_of(qrels.in_shards(study, shards))
            study.store.append("shard_evidence", [row | {"shard_set": name} for row in rows])
        study.store.append("shard_support", [row | {"shard_set": name} for row in qrels.support_in(study, shards)])
        return
    judges = Judges.of(study, VerifySettings.as_stored(verified.details["settings"]))
    if judges.method != verified.details["method"]:
        raise ExposureError("the verifier or the relations have changed since `exposure verify`; run it again first")
    with evidence_in(study, counted, shards, judges) as (documents, evidence):
        if with_evidence:
            study.frames.append("shard_evidence", evidence.withColumn("shard_set", F.lit(name)))
        rates = StudyRates.model_validate(verified.details.get("error_rates", {}))
        measures = support.support(study.frames, shards, documents, evidence, judges.panel.settings.threshold, rates)
        study.frames.append("shard_support", measures.withColumn("shard_set", F.lit(name)))
