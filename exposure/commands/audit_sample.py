"""The seeded, stratified samples that `audit` exports."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple, TypedDict

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from exposure.estimates import Estimate, no_estimate, rate, wilson
from exposure.items.labelled import ACCEPTED, REJECTED
from exposure.stages.count.candidates import with_keys
from exposure.stages.extract.facts import stratum_number
from exposure.store.records import ExtractRecord
from exposure.store.study import Study


def sample_facts(study: Study, extracted: ExtractRecord) -> list[dict[str, Any]]:
    """Samples facts from each relation and frequency band, each with one of its sentences drawn at random."""
    frames = study.frames  # Spark must be running before any column is built
    names = F.array(*(F.lit(f"seen in {name}") for name in study.strata.names))
    facts = frames.read("facts").withColumns(
        {"stratum": names[stratum_number("documents", study.settings.strata)], "key": F.col("fact_id")}
    )
    draw = F.xxhash64(F.lit(study.settings.seed), "shard", "row", "start").alias("draw")
    chosen = _stratified(study, facts)
    sentences = (
        study.frames.read("mentions")
        .where(F.col("shard").isin(extracted.shards) & (F.col("score") >= extracted.threshold))
        .join(chosen.select("fact_id"), "fact_id", "left_semi")
        .groupBy("fact_id")
        .agg(F.min(F.struct(draw, F.col("sentence").alias("text"), "doc_id")).alias("one"))
        .select("fact_id", "one.text", "one.doc_id")
    )
    return _shuffled(chosen.join(sentences, "fact_id", "inner"))


def sample_evidence(study: Study, threshold: float) -> list[dict[str, Any]]:
    """Samples the passages that the verifier accepted and rejected in each relation, however they were marked."""
    items = study.frames.read("items").select(
        "item_id", "subject", "relation", "object", "templates", "question", "answers"
    )
    evidence = (
        with_keys(study, study.frames.read("evidence"))
        .where(F.col("score").isNotNull() & F.col("passage").isNotNull())
        # Nobody should have to mark the copies of one passage.
        .withColumn("copy", F.row_number().over(Window.partitionBy("item_id", "passage").orderBy("rank")))
        .where(F.col("copy") == 1)
        .join(items, "item_id", "inner")
        .withColumns(
            {
                "stratum": F.when(F.col("score") >= threshold, ACCEPTED).otherwise(REJECTED),
                "text": F.col("passage"),
            }
        )
    )
    return _shuffled(_stratified(study, evidence))


def _stratified(study: Study, rows: DataFrame) -> DataFrame:
    cell = Window.partitionBy("relation", "stratum")
    return (
        rows.withColumn("draw", F.xxhash64(F.lit(study.settings.seed), "key"))
        .withColumn("population", F.count("*").over(cell))
        .withColumn("place", F.row_number().over(cell.orderBy("draw", "key")))
        .where(F.col("place") <= study.settings.audit.per_stratum)
    )


def _shuffled(rows: DataFrame) -> list[dict[str, Any]]:
    """Shuffles, so that a half-marked sheet is still a sample and no row's place shows its stratum.

    The "r" stops Excel reading an id as a number.
    """
    named = rows.withColumn("id", F.concat(F.lit("r"), "key"))
    return [row.asDict() for row in named.orderBy(F.xxhash64("draw"), "key").collect()]


class Judged(NamedTuple):
    """A sampled row: the cell that it was drawn from, that cell's size, and each person's mark."""

    cell: Hashable
    population: int
    marks: Mapping[str, bool]


class MarkerAgreement(TypedDict):
    markers: list[str]
    agreement: Estimate
    kappa: float | None


def share_marked_yes(rows: Sequence[Judged], min_n: int) -> Estimate:
    """Estimates the share of yes in the whole population, by weighting each cell by its size.

    A row on which people differ counts as the share of them who said yes.
    The interval is Wilson's, with Kish's effective sample size.
    """
    cells: dict[Hashable, list[Judged]] = defaultdict(list)
    for row in rows:
        if row.marks:
            cells[row.cell].append(row)
    marked = [row for cell in cells.values() for row in cell]
    if len(marked) < min_n:
        return no_estimate(len(marked))
    weights = [row.population / len(cells[row.cell]) for row in marked]
    share = fmean([fmean(row.marks.values()) for row in marked], weights)
    low, high = wilson(share, sum(weights) ** 2 / sum(weight**2 for weight in weights))
    return Estimate(n=len(marked), value=share, low=low, high=high)


def agreement_of_markers(rows: Sequence[Judged], min_n: int) -> list[MarkerAgreement]:
    """Compares each pair of people. Cohen's kappa is undefined, and so None, if the two only ever gave one mark."""
    from sklearn.metrics import cohen_kappa_score

    pairs: list[MarkerAgreement] = []
    for one, other in combinations(sorted({marker for row in rows for marker in row.marks}), 2):
        both = [(row.marks[one], row.marks[other]) for row in rows if {one, other} <= row.marks.keys()]
        has_kappa = len(both) >= min_n and len({mark for pair in both for mark in pair}) > 1
        pairs.append(
            {
                "markers": [one, other],
                "agreement": rate([first == second for first, second in both], min_n),
                "kappa": float(cohen_kappa_score(*zip(*both, strict=True))) if has_kappa else None,
            }
        )
    return pairs
