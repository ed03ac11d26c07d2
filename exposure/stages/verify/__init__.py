"""verify: candidates -> evidence, support."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.cluster.frames import computed_once
from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.progress import say
from exposure.settings import VerifySettings
from exposure.stages.verify import support
from exposure.stages.verify.rivals import absent_names, rivals
from exposure.stages.verify.verdicts import Judges, with_verdicts
from exposure.store.tables import one_of
from exposure.study import candidates, qrels
from exposure.study.exposures import Support, all_counted, chosen_shards, restate_support, support_by_item
from exposure.study.items import current_items
from exposure.study.records import Record
from exposure.study.scans import total_tally
from exposure.study.study import Study


def run(study: Study, settings: VerifySettings | None = None, shards: list[str] | None = None) -> None:
    settings = settings or study.settings.verify
    current_items(study)
    if not qrels.is_counted_in_a_corpus(study):
        qrels.import_qrels(study)
    counted = study.records.require("count")
    shards = shards or chosen_shards(study, counted)
    judges = None if counted.details["source"] == qrels.QRELS else Judges.of(study, settings)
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


def current_support(study: Study) -> Support:
    """Where other shards are chosen than `verify` last saw, it runs again as it ran then."""
    current_items(study)
    counted, verified = study.records.require("count"), study.records.require("verify")
    if study.settings.corpus.is_narrowed and chosen_shards(study, counted) != verified.details["shards"]:
        run(study, VerifySettings(**verified.details["settings"]))
    return support_by_item(study.store.read("support", ["item_id", "support"]))


def measures_in(study: Study, shards: Sequence[str] | None) -> pa.Table:
    """The main measures in any set of shards, or in those of `verify`. Its tables stay as they are."""
    counted, verified = study.records.require("count"), study.records.require("verify")
    columns = ["item_id", "support", "lexical_so", "lexical_sro", "subject_frequency"]
    if shards is None or list(shards) == verified.details["shards"]:
        return study.store.read("support", columns)
    name = fingerprint(counted.fingerprint, verified.details["method"], all_counted(list(shards), counted))
    if not len(study.store.read("shard_support", ["item_id"], one_of("shard_set", [name]))):
        measure_aside(study, verified, list(shards), name)
    return study.store.read("shard_support", columns, one_of("shard_set", [name]))


def measure_aside(study: Study, verified: Record, shards: list[str], name: str) -> None:
    """Adds to `shard_support` what `verify`, as it last ran, would find in other shards."""
    counted = study.records.require("count")
    if counted.details["source"] == qrels.QRELS:
        study.store.append("shard_support", [row | {"shard_set": name} for row in qrels.support_in(study, shards)])
        return
    judges = Judges.of(study, VerifySettings(**verified.details["settings"]))
    if judges.method != verified.details["method"]:
        raise ExposureError("the verifier or the relations have changed since `exposure verify`; run it again first")
    with _verified(study, counted, shards, judges) as (documents, evidence):
        measures = support.support(study.frames, documents, evidence)
        study.frames.append("shard_support", measures.withColumn("shard_set", F.lit(name)))


@contextmanager
def _verified(
    study: Study, counted: Record, shards: list[str], judges: Judges
) -> Iterator[tuple[DataFrame, DataFrame]]:
    """The distinct documents of these shards, and the evidence from them."""
    frames = study.frames
    if shards == counted.details["shards"]:
        sample = frames.read("candidates")
    else:
        sample = candidates.sample_of(frames, shards, counted.details["candidates"], counted.details["best"])
    judged = with_verdicts(study, sample, judges)
    with computed_once(support.distinct_documents(frames, shards)) as documents:
        evidence = judged.join(
            documents.select("doc_hash", "of_questions", "copies"), ["doc_hash", "of_questions"], "inner"
        ).withColumn("supported", F.col("score") >= judges.panel.settings.threshold)
        yield documents, evidence
