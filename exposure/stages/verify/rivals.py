"""The `rivals` table: for each fact, other objects of its relation that the corpus puts beside its subject."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from exposure.language.names import invented_names
from exposure.stages.count.plan import key_of_name
from exposure.stages.verify.documents import Documents
from exposure.store.frames import Frames

_MOST = 10


def rivals(frames: Frames, documents: Documents) -> DataFrame:
    """Ranks the other objects by the number of documents that hold them and the subject, at any distance.

    For a frequent subject in a large corpus, that number is estimated from the sample of its documents.
    """
    items = frames.read("items").where(F.col("subject").isNotNull()).join(frames.read("item_keys"), "item_id", "inner")
    named = documents.texts.select("copies", "entities", F.explode("named").alias("key"))
    subjects = items.select(F.col("subject_key").alias("key"), "relation").distinct()
    objects = items.groupBy(F.col("object_key").alias("rival_key"), "relation").agg(F.min("object").alias("rival"))
    together = (
        named.join(subjects, "key", "inner")
        .withColumn("rival_key", F.explode("entities"))
        .join(objects, ["rival_key", "relation"], "inner")
        .groupBy("key", "relation", "rival", "rival_key")
        .agg(F.sum("copies").alias("documents"))
    )
    if documents.exact:
        together = together.join(documents.totals("named").select("key", "weight"), "key", "inner")
        together = together.withColumn("documents", F.round(F.col("documents") * F.col("weight")))
    together = together.withColumnRenamed("key", "subject_key")
    place = F.row_number().over(Window.partitionBy("item_id").orderBy(F.desc("documents"), "rival"))
    return (
        items.join(together, ["subject_key", "relation"], "inner")
        .where((F.col("rival_key") != F.col("object_key")) & (F.col("rival") != F.col("subject")))
        .where(~F.array_contains("answers", F.col("rival")))
        .withColumn("place", place)
        .where(F.col("place") <= _MOST)
        .select("item_id", F.col("rival").alias("object"), "documents")
    )


def absent_names(documents: Documents, seed: int) -> list[str]:
    names = {key_of_name(name): name for name in invented_names(seed)}
    found = documents.exact.names if documents.exact else documents.texts.select(F.explode("entities").alias("key"))
    seen = {row.key for row in found.where(F.col("key").isin(list(names))).select("key").distinct().collect()}
    return [name for key, name in names.items() if key not in seen]
