"""The evidence that a set of shards gives for each item."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.stages.verify.documents import MOST_EXACT_HITS, Documents, documents_in
from exposure.stages.verify.judges import Judges
from exposure.stages.verify.rounds import verified_in_rounds
from exposure.study import candidates
from exposure.study.records import Record
from exposure.study.study import Study


@contextmanager
def evidence_in(
    study: Study, counted: Record, shards: list[str], judges: Judges
) -> Iterator[tuple[Documents, DataFrame]]:
    """Yields the documents of these shards, and their sampled passages with a verdict on each."""
    frames = study.frames
    if shards == counted.details["shards"]:
        sample = frames.read("candidates")
    else:
        sample = candidates.sample_of(frames, shards, counted.details["candidates"], counted.details["best"])
    bands = candidates.documents_by_band(frames, shards)
    # The size of the whole table decides, so that every set of a study's shards is measured in the same way.
    is_sampled = not judges.panel.settings.exact and study.store.count("hits") > MOST_EXACT_HITS
    with (
        verified_in_rounds(study, sample, bands, counted.details["candidates"], judges) as judged,
        documents_in(frames, shards, is_sampled) as documents,
    ):
        evidence = documents.with_copies(judged).withColumn(
            "supported", F.col("score") >= judges.panel.settings.threshold
        )
        yield documents, evidence
