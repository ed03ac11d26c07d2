"""The `rivals` table: for each fact, other objects of its relation that the corpus puts beside its subject."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from exposure.cluster.frames import Frames
from exposure.matching.plan import key_of_name
from exposure.quiz.invented import invented_names

_MOST = 10


def rivals(frames: Frames, documents: DataFrame) -> DataFrame:
    """Ranks the other objects by the number of documents that hold them and the subject, at any distance."""
    items = frames.read("items").where(F.col("subject").isNotNull()).join(frames.read("item_keys"), "item_id", "inner")
    entities = documents.select("doc_hash", "copies", F.explode("entities").alias("key"))
    subjects = items.select(F.col("subject_key").alias("key"), "relation").distinct()
    objects = items.groupBy(F.col("object_key").alias("rival_key"), "relation").agg(F.min("object").alias("rival"))
    beside = entities.select("doc_hash", F.col("key").alias("rival_key")).join(objects, "rival_key", "inner")
    together = (
        entities.join(subjects, "key", "inner")
        .join(beside, ["doc_hash", "relation"], "inner")
        .groupBy(F.col("key").alias("subject_key"), "relation", "rival", "rival_key")
        .agg(F.sum("copies").alias("documents"))
    )
    place = F.row_number().over(Window.partitionBy("item_id").orderBy(F.desc("documents"), "rival"))
    return (
        items.join(together, ["subject_key", "relation"], "inner")
        .where((F.col("rival_key") != F.col("object_key")) & (F.col("rival") != F.col("subject")))
        .where(~F.array_contains("answers", F.col("rival")))
        .withColumn("place", place)
        .where(F.col("place") <= _MOST)
        .select("item_id", F.col("rival").alias("object"), "documents")
    )


def absent_names(documents: DataFrame, seed: int) -> list[str]:
    names = {key_of_name(name): name for name in invented_names(seed)}
    keys = documents.select(F.explode("entities").alias("key")).where(F.col("key").isin(list(names)))
    seen = {row.key for row in keys.distinct().collect()}
    return [name for key, name in names.items() if key not in seen]
