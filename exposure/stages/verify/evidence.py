"""The evidence that a set of shards gives for each item."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.stages.count import candidates
from exposure.stages.verify.documents import MOST_EXACT_HITS, Documents, documents_in
from exposure.stages.verify.judges import Judges
from exposure.stages.verify.rounds import verified_in_rounds
from exposure.store.marks import corrections_of
from exposure.store.records import Record
from exposure.store.study import Study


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
        yield documents, with_marks(study, documents.with_copies(judged), judges.panel.settings.threshold)


def with_marks(study: Study, judged: DataFrame, threshold: float, items: pa.Table | None = None) -> DataFrame:
    """Adds `supported`, and `marked` where that is a person's word. A correction overrules an audit's mark.

    `items` are those of the passages, if they are not the study's own.
    """
    frames, store, said = study.frames, study.store, [F.lit(None).cast("boolean")]
    if corrections := corrections_of(store, items and items.to_pylist()):
        columns = "item_id string, doc_id string, doc_hash long, corrected boolean"
        corrected = frames.spark.createDataFrame(frames.spark.sparkContext.parallelize(corrections, 1), columns)
        judged = judged.join(F.broadcast(corrected), ["item_id", "doc_id", "doc_hash"], "left")
        said.append(F.col("corrected"))
    if store.count("marks"):
        marks = F.broadcast(frames.read("marks").select("key", "stated"))
        judged = candidates.with_keys(study, judged).join(marks, "key", "left")
        said.append(F.col("stated"))
    mark = F.coalesce(*said)
    marked = judged.withColumns(
        {"supported": F.coalesce(mark, F.col("score") >= threshold), "marked": mark.isNotNull()}
    )
    return marked.drop("corrected", "key", "stated")
