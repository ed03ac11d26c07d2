"""Spends verdicts in rounds, so that each round can use what the ones before it found."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.cluster.frames import Batches, computed_once, map_arrow
from exposure.cluster.gpus import engines_kept
from exposure.settings import VerifySettings
from exposure.stages.count.candidates import band_of_a_passage, text_of_a_passage
from exposure.stages.verify.allocation import verdicts_wanted
from exposure.stages.verify.judges import Judges
from exposure.stages.verify.verdicts import claims_of, with_verdicts
from exposure.store.study import Study

_CHOSEN = pa.schema([("item_id", pa.string()), ("rank", pa.int64())])


@contextmanager
def verified_in_rounds(
    study: Study, sample: DataFrame, documents: DataFrame, size: int, judges: Judges
) -> Iterator[DataFrame]:
    """Yields the passages of `sample` that were chosen, with their verdicts. A round gives an item `size` more."""
    settings = judges.panel.settings
    with engines_kept(study.spark, judges.panel.members.engine), ExitStack() as stack:
        if sample.where(F.col("rank") > size).isEmpty():
            yield with_verdicts(study, claims_of(study, sample, judges), judges)
            return
        claims = stack.enter_context(computed_once(claims_of(study, sample, judges)))
        judged, total = claims.limit(0).withColumn("score", F.lit(0.0)), 0
        for number in range(1, settings.rounds + 1):
            scored = claims.join(judged.select("item_id", "rank", "score"), _CHOSEN.names, "left")
            scored = scored.withColumn("text", text_of_a_passage())
            passage = F.struct("rank", band_of_a_passage().alias("band"), "is_best", "score", "text")
            items = scored.groupBy("item_id").agg(F.sort_array(F.collect_list(passage)).alias("passages"))
            wanted = map_arrow(
                items.join(documents, "item_id", "inner"), partial(_choose, settings, size, number), _CHOSEN
            )
            # Cutting the lineage keeps each round's plan from holding the plans of all the rounds before it.
            chosen = wanted.localCheckpoint()
            total, before = chosen.count(), total
            if total == before:
                break
            judged = with_verdicts(study, claims.join(chosen, _CHOSEN.names, "inner"), judges)
        yield judged


def _choose(settings: VerifySettings, size: int, rounds: int, batches: Batches) -> Batches:
    """A question's best passages are always chosen, and are no part of their bands."""
    for batch in batches:
        rows = []
        for item in batch.to_pylist():
            documents = {each["band"]: each["total"] for each in item["documents"]}
            chosen, kept = list[dict](), defaultdict[int, list[dict]](list)
            for passage in item["passages"]:
                (chosen if passage["is_best"] else kept[passage["band"]]).append(passage)
                documents[passage["band"]] -= passage["is_best"]
            firsts = {band: _first_of_each_text(passages) for band, passages in kept.items()}
            scores = {band: [kept[band][at]["score"] for at in own] for band, own in firsts.items()}
            wanted = verdicts_wanted(documents, scores, size, rounds, settings.margin)
            for band, own in firsts.items():
                # The copies up to the first passage that is not wanted come free.
                chosen += kept[band][: [*own, None][wanted[band]]]
            rows += [{"item_id": item["item_id"], "rank": each["rank"]} for each in chosen]
        yield pa.RecordBatch.from_pylist(rows, _CHOSEN)


def _first_of_each_text(passages: list[dict]) -> list[int]:
    first: dict[int, int] = {}
    for at, passage in enumerate(passages):
        first.setdefault(passage["text"], at)
    return list(first.values())
