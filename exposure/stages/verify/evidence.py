"""The evidence that a set of shards gives for each item."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.cluster.frames import computed_once
from exposure.stages.verify import support
from exposure.stages.verify.judges import Judges
from exposure.stages.verify.rounds import verified_in_rounds
from exposure.study import candidates
from exposure.study.records import Record
from exposure.study.study import Study


@contextmanager
def evidence_in(
    study: Study, counted: Record, shards: list[str], judges: Judges
) -> Iterator[tuple[DataFrame, DataFrame]]:
    """Yields the distinct documents of these shards, and their sampled passages with a verdict on each."""
    frames = study.frames
    if shards == counted.details["shards"]:
        sample = frames.read("candidates")
    else:
        sample = candidates.sample_of(frames, shards, counted.details["candidates"], counted.details["best"])
    bands = candidates.documents_by_band(frames, shards)
    with (
        verified_in_rounds(study, sample, bands, counted.details["candidates"], judges) as judged,
        computed_once(support.distinct_documents(frames, shards)) as documents,
    ):
        evidence = judged.join(
            documents.select("doc_hash", "of_questions", "copies"), ["doc_hash", "of_questions"], "inner"
        ).withColumn("supported", F.col("score") >= judges.panel.settings.threshold)
        yield documents, evidence
