"""The `facts` table, which sums up mentions, and the seeded sample of it that becomes the items.

A fact that can have only one object is stored with its rivals. The sample is stratified by frequency and relation.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Row, Window
from pyspark.sql import functions as F

from exposure.cluster.tasks import Batches, computed_once, map_arrow
from exposure.errors import ExposureError
from exposure.facts.catalogue import Catalogue, Relation
from exposure.items.item import Item, accepted_answers
from exposure.language import gazetteer
from exposure.stages.extract.soundness import MinedFact, unsound_because
from exposure.store.items import as_table, current_items, store_items
from exposure.store.records import ExtractRecord, ItemsRecord
from exposure.store.study import Study

# A famous name collects hundreds of stray objects. Each fact is compared with the best attested.
MOST_RIVALS = 10

_CONTAINS = ("P131", "P17", "P36", "P1376")

_FAULTS = pa.schema([("fact_id", pa.string()), ("fault", pa.string())])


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


def items_to_count(study: Study) -> ItemsRecord:
    """As `current_items`, but mined facts are sampled anew if they or the settings have changed."""
    settings, records = study.settings, study.records.current()
    if settings.items.path is not None or ("extract" not in records and "items" in records):
        return current_items(study, will_count=True)
    if "extract" not in records:
        raise ExposureError("there is nothing to count; run `exposure extract` first, or give items.path")
    chosen = settings.items.sample, settings.items.settled_share, settings.seed, settings.strata
    work = ItemsRecord.plan([records["extract"]], *chosen)
    if study.records.is_done(work):
        return records["items"]
    items, dropped = sample_facts(study, records["extract"].aliases)
    if not items:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in sorted(dropped.items()))
        cause = f" (dropped: {reasons})" if reasons else ""
        raise ExposureError(f"extract found no fact to ask about{cause}; give a larger corpus, or items.path")
    return store_items(study, work, as_table(items), "mined", dropped)


def sample_facts(study: Study, aliases: Mapping[str, Sequence[str]]) -> tuple[list[Item], dict[str, int]]:
    """The items, and how many facts were passed over for each reason.

    Facts with one subject and relation make one question, so only the best attested of them is an item.
    """
    with computed_once(_faults(study)) as faults:
        return _sample(study, aliases, faults)


def _sample(study: Study, aliases: Mapping[str, Sequence[str]], faults: DataFrame) -> tuple[list[Item], dict[str, int]]:
    settings, relations = study.settings, study.catalogue.relations
    alike = Window.partitionBy("name", "relation")
    against = F.aggregate("rival_documents", F.lit(0).cast("long"), lambda total, each: total + each)
    is_unsettled = F.col("documents") / (F.col("documents") + against) < settings.items.settled_share
    facts = (
        study.frames.read("facts")
        .join(faults, "fact_id", "left")
        .withColumn("name", same_name("subject"))
        .withColumn("draw", F.xxhash64(F.lit(settings.seed), "fact_id"))
        .withColumn(
            "place",
            F.row_number().over(alike.orderBy(F.col("fault").isNotNull(), F.desc("documents"), "draw", "fact_id")),
        )
        .withColumn(
            "dropped",
            F.when(is_unsettled, "contested")
            .when(F.col("fault").isNotNull(), F.col("fault"))
            .when(F.col("place") > 1, "better_attested_object"),
        )
    )
    # Cells take turns, so that the few frequent facts are not drowned by the many seen once.
    turn = F.row_number().over(Window.partitionBy("relation", "stratum").orderBy("draw", "fact_id"))
    sample = (
        facts.where(F.col("dropped").isNull())
        .withColumn("stratum", stratum_number("documents", settings.strata))
        .withColumn("turn", turn)
        .orderBy("turn", "draw", "fact_id")
        .limit(settings.items.sample)
    )
    rows = (
        sample.join(_true_objects(study), ["name", "relation"], "inner")
        .select("fact_id", "subject", "relation", "property", "object", "objects", "rivals")
        .collect()
    )
    names = _Names(aliases, study.catalogue)
    items = [names.item(row, relations[row.relation]) for row in rows]
    reasons = facts.where(F.col("dropped").isNotNull()).groupBy("dropped").count().collect()
    dropped = {row["dropped"]: row["count"] for row in reasons}
    not_sampled = study.store.count("facts") - len(items) - sum(dropped.values())
    return items, dropped | ({"not_sampled": not_sampled} if not_sampled else {})


def _faults(study: Study) -> DataFrame:
    """The facts that would make unsound questions, and why. Each is judged by its surest sentence."""
    # Spark must be running before any column is built.
    frames, wording = study.frames, ["fact_id", "relation", "subject", "object"]
    is_matched = F.array_contains("extractors", "patterns").alias("is_matched")
    surest = F.max(F.struct(is_matched, "score", "sentence", "subject_text", "object_text", "extractors")).alias(
        "surest"
    )
    found = (
        frames.read("mentions")
        .where(F.col("shard").isin(study.records.require(ExtractRecord).shards))
        .join(frames.read("facts").select(*wording), wording, "left_semi")
        .groupBy(*wording)
        .agg(surest)
        .select(*wording, "surest.*")
    )
    return map_arrow(found, partial(_judge, study.catalogue.relations), _FAULTS)


def _judge(relations: Mapping[str, Relation], batches: Batches) -> Batches:
    for batch in batches:
        faults = [
            {"fact_id": row["fact_id"], "fault": fault}
            for row in batch.to_pylist()
            if (fault := unsound_because(MinedFact(*map(row.get, MinedFact._fields)), relations[row["relation"]]))
        ]
        yield pa.RecordBatch.from_pylist(faults, _FAULTS)


def _true_objects(study: Study) -> DataFrame:
    """Every object of each subject and relation. A fact is stored once, and may hold the other way too."""
    facts = study.frames.read("facts")
    relations = study.catalogue.relations
    reverse = [(name, other) for name, each in relations.items() if (other := name if each.symmetric else each.inverse)]
    # Every capital has a country that it is the capital of, but not every parent is a father.
    reverse += [(other, name) for name, other in reverse if [each for _, each in reverse].count(other) == 1]
    opposite = study.spark.createDataFrame(sorted(set(reverse)), "relation string, opposite string")
    mirrored = facts.join(opposite, "relation", "inner").select("object", "opposite", "subject")
    return (
        facts.select("subject", "relation", "object")
        .union(mirrored)
        .groupBy(same_name("subject").alias("name"), "relation")
        .agg(F.sort_array(F.collect_set("object")).alias("objects"))
    )


class _Names:
    """`count` must look for every name that extraction merged, or it would miss what extraction saw."""

    def __init__(self, given: Mapping[str, Sequence[str]], catalogue: Catalogue) -> None:
        self._terms = {(kind, names[0]): names[1:] for kind, each in catalogue.terms.items() for names in each.entries}
        self._aliases: dict[str, list[str]] = defaultdict(list, {name: list(each) for name, each in given.items()})
        self._adjectives: dict[str, list[str]] = defaultdict(list)
        self._language = catalogue.language
        lists = (self._aliases, gazetteer.countries()), (self._adjectives, gazetteer.nationalities())
        for found, listed in lists if catalogue.language.has("countries") else ():
            for alias, name in listed.items():
                found[name] += [alias] * (alias != name)

    def item(self, row: Row, relation: Relation) -> Item:
        # The region of a birthplace is a right answer; the year of a birthday is too vague.
        accepts_more = relation.several or ("PLACE" in relation.object and len(row.objects) <= MOST_RIVALS + 1)
        objects = [row.object, *(each for each in row.objects if accepts_more and each not in row.rivals)]
        accepted = (accepted_answers(name, self._of(name, relation.object), self._language) for name in objects)
        answers = [each for own in accepted for each in own]
        return Item(
            row.fact_id,
            row.subject,
            row.relation,
            row.object,
            answers=list(dict.fromkeys(answers)),
            subject_aliases=self._of(row.subject, relation.subject),
            object_aliases=self._of(row.object, relation.object),
            property=row.property,
        )

    def _of(self, name: str, kinds: Sequence[str]) -> list[str]:
        terms = [alias for kind in kinds for alias in self._terms.get((kind, name), ())]
        return self._aliases[name] + terms + (self._adjectives[name] if "COUNTRY" in kinds else [])
