"""The evidence that a set of shards gives for each item: which passages are verified, and with what result."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.arrays import Ints, Reals
from exposure.cluster.gpus import engines_kept
from exposure.cluster.tasks import Batches, computed_once, map_arrow
from exposure.settings import VerifySettings
from exposure.stages.verify.documents import MOST_EXACT_HITS, Documents, documents_in
from exposure.stages.verify.estimate import Verified, sampled_support
from exposure.stages.verify.verdicts import Judges, claims_of, with_verdicts
from exposure.store.candidates import band_of_a_passage, documents_by_band, sample_of, text_of_a_passage, with_keys
from exposure.store.marks import ROLES, corrections_of, rejected_forms_of
from exposure.store.records import CountRecord
from exposure.store.study import Study
from exposure.strata import Strata

_CHOSEN = pa.schema([("item_id", pa.string()), ("rank", pa.int64())])

# These are the default strata and threshold. A user's own play no part, so that changing them costs no verdict.
_STRATA, _THRESHOLD = Strata([0, 1, 2, 6, 21, 51]), 0.5
# One verdict in this many is placed with little regard to the ranker, in case the ranker is wrong for this item. The
# others go where statements are likeliest to be found.
_WARY_TURN = 3


@contextmanager
def evidence_in(
    study: Study, counted: CountRecord, shards: list[str], judges: Judges
) -> Iterator[tuple[Documents, DataFrame]]:
    """Yields the documents of these shards, and their sampled passages with a verdict on each."""
    frames, size = study.frames, counted.candidates or 0
    if shards == counted.shards:
        sample = frames.read("candidates")
    else:
        sample = sample_of(frames, shards, size, counted.best or 0)
    bands = documents_by_band(frames, shards)
    # The size of the whole table decides, so that every set of a study's shards is measured in the same way.
    is_sampled = not judges.panel.settings.exact and study.store.count("hits") > MOST_EXACT_HITS
    with (
        verified_in_rounds(study, sample, bands, size, judges) as judged,
        documents_in(frames, shards, is_sampled) as documents,
    ):
        yield documents, with_marks(study, documents.with_copies(judged), judges.panel.settings.threshold)


def with_marks(study: Study, judged: DataFrame, threshold: float, items: pa.Table | None = None) -> DataFrame:
    """Adds `supported`, and `marked` where a person has set it. exposure/store/marks.py has the rules.

    `items` are those of the passages, if they are not the study's own.
    """
    frames, store, said = study.frames, study.store, [F.lit(None).cast("boolean")]
    if corrections := corrections_of(store, items and items.to_pylist()):
        columns = "item_id string, doc_id string, doc_hash long, corrected boolean"
        corrected = frames.spark.createDataFrame(frames.spark.sparkContext.parallelize(corrections, 1), columns)
        judged = judged.join(F.broadcast(corrected), ["item_id", "doc_id", "doc_hash"], "left")
        said.append(F.col("corrected"))
    if rejected := rejected_forms_of(store, items and items.to_pylist()):
        for role in ROLES:
            start, end = F.col(f"{role}_start"), F.col(f"{role}_end")
            written = F.concat_ws("\x1f", "item_id", F.lit(role), F.col("passage").substr(start + 1, end - start))
            said.append(F.when(written.isin(["\x1f".join(each) for each in rejected]), False))
    if store.count("marks"):
        marks = F.broadcast(frames.read("marks").select("key", "stated"))
        judged = with_keys(study, judged).join(marks, "key", "left")
        said.append(F.col("stated"))
    mark = F.coalesce(*said)
    marked = judged.withColumns(
        {"supported": F.coalesce(mark, F.col("score") >= threshold), "marked": mark.isNotNull()}
    )
    return marked.drop("corrected", "key", "stated")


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
    """Yields the passages to verify. A question's best ones are always chosen, and are left out of their bands."""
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
                # Copies share a verdict, so all that come before the first unwanted passage are taken at no cost.
                chosen += kept[band][: [*own, None][wanted[band]]]
            rows += [{"item_id": item["item_id"], "rank": each["rank"]} for each in chosen]
        yield pa.RecordBatch.from_pylist(rows, _CHOSEN)


def _first_of_each_text(passages: list[dict]) -> list[int]:
    first: dict[int, int] = {}
    for at, passage in enumerate(passages):
        first.setdefault(passage["text"], at)
    return list(first.values())


def verdicts_wanted(
    documents: Mapping[int, int],
    scores: Mapping[int, Sequence[float | None]],
    size: int,
    rounds: int,
    margin: float,
) -> dict[int, int]:
    """How many of each band's passages are verified after `rounds` rounds of `size` verdicts.

    `scores` has each band's kept passages in the order of their draws. A round looks only at the scores that the
    rounds before it asked for, so the result is the same whatever other verdicts a store happens to hold.
    """
    bands = sorted(documents)
    sizes = np.array([documents[band] for band in bands], float)
    kept = np.array([len(scores.get(band, ())) for band in bands])
    taken = np.zeros(len(bands), np.int64)
    for number in range(rounds):
        read = [
            (band, score) for band, n in zip(bands, taken.tolist(), strict=True) for score in scores.get(band, ())[:n]
        ]
        band, score = np.array([each for each in read if each[1] is not None], float).reshape(-1, 2).T
        verified = Verified(band.astype(np.int64), score, np.full(len(band), np.nan), np.ones(len(band)))
        if number and (not len(band) or (taken == kept).all() or _is_settled(documents, verified, margin)):
            break
        accepted = np.bincount(np.searchsorted(bands, band), score >= _THRESHOLD, len(bands)).astype(float)
        taken = _spend(sizes, kept, taken, accepted, (number + 1) * size)
    return dict(zip(bands, taken.tolist(), strict=True))


def _is_settled(documents: Mapping[int, int], verified: Verified, margin: float) -> bool:
    value, low, high, _ = sampled_support(documents, verified, _THRESHOLD)
    return bool(high - low <= 2 * margin * value) and _STRATA.of(float(low)) == _STRATA.of(float(high))


def _spend(sizes: Reals, kept: Ints, before: Ints, accepted: Reals, budget: int) -> Ints:
    """Gives every band one verdict, and then each further one to the band whose variance it lowers most."""
    # Before its own verdicts, each band is expected to hold an equal part of the statements.
    expected = (sizes * accepted / (before + 1)).sum() + 2
    hope = np.minimum(min(expected, 2 * accepted.sum() + 8) / len(sizes) / sizes, 0.5)
    firmness = 0.5 / hope
    share = (accepted + 0.5) / (before + firmness)
    overall = min(expected / sizes.sum(), 0.5)
    wary_share = (overall + hope) / 2
    taken = np.maximum(before, np.minimum(kept, 1))
    while taken.sum() < budget and (taken < kept).any():
        if taken.sum() % _WARY_TURN:
            gain = share * (1 - share) * ((sizes + firmness) / (taken + firmness + 1)) ** 2
        else:
            gain = wary_share * (1 - wary_share) * sizes**2 / (taken * (taken + 1)).clip(min=1)
        taken[np.where(taken < kept, gain, -1).argmax()] += 1
    return taken
