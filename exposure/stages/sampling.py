"""A seeded sample of the mined facts, stratified by frequency and relation."""

from collections.abc import Sequence

from pyspark.sql import DataFrame, Row, Window
from pyspark.sql import functions as F

from exposure.items.item import Item, accepted_answers
from exposure.stages.study import Study


def sample_facts(study: Study, several: Sequence[str]) -> tuple[list[Item], dict[str, int]]:
    """The items, and how many facts were passed over for each reason.

    Facts with one subject and relation make one question, so only the best attested of them is an item.
    """
    settings = study.settings
    rivals = Window.partitionBy(F.lower("subject"), "relation")
    facts = (
        study.frames.read("facts")
        .withColumn("draw", F.xxhash64(F.lit(settings.seed), "fact_id"))
        .withColumn("place", F.row_number().over(rivals.orderBy(F.desc("documents"), "draw", "fact_id")))
        .withColumn("runner_up", F.lead("documents").over(rivals.orderBy("place")))
        .withColumn("is_several", F.col("relation").isin(list(several)))
        .withColumn(
            "dropped",
            F.when(F.col("place") > 1, "better_attested_object").when(
                ~F.col("is_several") & (F.col("runner_up") == F.col("documents")), "rival_objects_tie"
            ),
        )
    )
    # Cells take turns, so that the few frequent facts are not drowned by the many seen once.
    stratum = sum(((F.col("documents") >= low).cast("int") for low in settings.strata), F.lit(0))
    turn = F.row_number().over(Window.partitionBy("relation", "stratum").orderBy("draw", "fact_id"))
    sample = (
        facts.where(F.col("dropped").isNull())
        .withColumn("stratum", stratum)
        .withColumn("turn", turn)
        .orderBy("turn", "draw", "fact_id")
        .limit(settings.items.sample)
    )
    rows = (
        sample.withColumn("name", F.lower("subject"))
        .join(_true_objects(study), ["name", "relation"], "inner")
        .select("fact_id", "subject", "relation", "property", "object", "objects", "is_several")
        .collect()
    )
    items = [
        Item(row.fact_id, row.subject, row.relation, row.object, answers=_answers(row), property=row.property)
        for row in rows
    ]
    reasons = facts.where(F.col("dropped").isNotNull()).groupBy("dropped").count().collect()
    dropped = {row["dropped"]: row["count"] for row in reasons}
    not_sampled = study.store.count("facts") - len(items) - sum(dropped.values())
    return items, dropped | ({"not_sampled": not_sampled} if not_sampled else {})


def _true_objects(study: Study) -> DataFrame:
    """Every object of each subject and relation. A symmetric fact is stored once and holds both ways."""
    facts = study.frames.read("facts")
    symmetric = [name for name, relation in study.catalogue.relations.items() if relation.symmetric]
    mirrored = facts.where(F.col("relation").isin(symmetric)).select("object", "relation", "subject")
    return (
        facts.select("subject", "relation", "object")
        .union(mirrored)
        .groupBy(F.lower("subject").alias("name"), "relation")
        .agg(F.sort_array(F.collect_set("object")).alias("objects"))
    )


def _answers(row: Row) -> list[str]:
    objects = [row.object, *(row.objects if row.is_several else ())]
    return list(dict.fromkeys(answer for name in objects for answer in accepted_answers(name)))
