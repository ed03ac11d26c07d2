"""The `facts` table: mentions summed up, with the rivals of each fact that can have only one object."""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from exposure.facts.catalogue import Relation

# A famous name collects hundreds of stray objects. Each fact is compared with the best attested.
MOST_RIVALS = 10

_CONTAINS = ("P131", "P17", "P36", "P1376")


def same_name(column: str) -> Column:
    return F.regexp_replace(F.lower(column), "^the ", "")


def stratum_number(column: str, lower_bounds: Sequence[int]) -> Column:
    return sum(((F.col(column) >= low).cast("int") for low in lower_bounds[1:]), F.lit(0))


def aggregate(mentions: DataFrame, single: Sequence[Relation]) -> DataFrame:
    """`single` are the relations that give a subject one object."""
    is_single = F.col("relation").isin([each.name for each in single])
    totals = mentions.groupBy("fact_id").agg(
        F.count_distinct("shard", "row").alias("documents"),
        F.count_distinct("doc_hash").alias("distinct_documents"),
        F.count("*").alias("mentions"),
        F.max("score").alias("score"),
    )
    # A fact and its inverse share an id. It is written the way that has one answer, in its commonest spelling.
    wording = ["relation", "property", "subject", "object"]
    facts = (
        mentions.groupBy("fact_id", *wording)
        .count()
        .groupBy("fact_id")
        .agg(F.max(F.struct(is_single.alias("is_single"), "count", *wording)).alias("best"))
        .select("fact_id", "best.*")
        .join(totals, "fact_id", "inner")
    )
    nothing = F.array().cast("array<struct<documents:bigint,object:string>>")
    rivals = F.coalesce("rivals", nothing)
    return facts.join(_rivals(facts, single), "fact_id", "left").withColumns(
        {"contested": F.size(rivals) > 0, "rivals": rivals["object"], "rival_documents": rivals["documents"]}
    )


def _rivals(facts: DataFrame, single: Sequence[Relation]) -> DataFrame:
    """Two objects are no rivals if one is a vaguer form of the other: a year, a surname, a town's country."""
    group = ["name", "relation"]
    claims = facts.where("is_single").withColumn("name", same_name("subject"))
    place = F.row_number().over(Window.partitionBy(*group).orderBy(F.desc("documents"), "fact_id"))
    leaders = (
        claims.withColumn("place", place)
        .where(F.col("place") <= MOST_RIVALS + 1)
        .select(*group, F.col("object").alias("rival"), F.col("documents").alias("rival_documents"))
    )
    mine, theirs = (F.split(same_name(column), " ") for column in ("object", "rival"))
    is_a_part = F.size(F.array_intersect(mine, theirs)) == F.least(
        F.size(F.array_distinct(mine)), F.size(F.array_distinct(theirs))
    )
    is_a_place = F.col("relation").isin([each.name for each in single if "PLACE" in each.object])
    nested = facts.where(F.col("property").isin(list(_CONTAINS))).select(_pair("subject", "object"))
    return (
        claims.join(leaders, group, "inner")
        .where((F.col("object") != F.col("rival")) & (is_a_place | ~is_a_part))
        .select("*", _pair("object", "rival"))
        .join(nested, "pair", "left_anti")
        .groupBy("fact_id")
        .agg(
            F.collect_list(F.struct(F.col("rival_documents").alias("documents"), F.col("rival").alias("object"))).alias(
                "all"
            )
        )
        .select("fact_id", F.slice(F.sort_array("all", asc=False), 1, MOST_RIVALS).alias("rivals"))
    )


def _pair(one: str, other: str) -> Column:
    return F.sort_array(F.array(same_name(one), same_name(other))).alias("pair")
