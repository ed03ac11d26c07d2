"""A seeded sample of the mined facts, stratified by frequency and relation."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from pyspark.sql import DataFrame, Row, Window
from pyspark.sql import functions as F

from exposure.errors import ExposureError
from exposure.facts import gazetteer
from exposure.facts.catalogue import Catalogue, Relation
from exposure.items.item import Item, accepted_answers
from exposure.study.fact_columns import MOST_RIVALS, same_name, stratum_number
from exposure.study.items import as_table, current_items, store_items
from exposure.study.records import Record
from exposure.study.study import Study


def items_to_count(study: Study) -> Record:
    """As `current_items`, but mined facts are sampled anew if they or the settings have changed."""
    settings, records = study.settings, study.records.current()
    if settings.items.path is not None or ("extract" not in records and "items" in records):
        return current_items(study)
    if "extract" not in records:
        raise ExposureError("there is nothing to count; run `exposure extract` first, or give items.path")
    sampling = settings.items.model_dump(exclude={"aliases"})
    record = Record.plan("items", [records["extract"]], sampling, settings.seed, settings.strata)
    if not study.records.is_done(record):
        items, dropped = sample_facts(study, records["extract"].details["aliases"])
        if not items:
            raise ExposureError("extract found no fact to ask about; give a larger corpus, or items.path")
        store_items(study, record, as_table(items), source="mined", dropped=dropped)
    return record


def sample_facts(study: Study, aliases: Mapping[str, Sequence[str]]) -> tuple[list[Item], dict[str, int]]:
    """The items, and how many facts were passed over for each reason.

    Facts with one subject and relation make one question, so only the best attested of them is an item.
    """
    # Spark must be running before any column or window is built.
    settings, relations, frames = study.settings, study.catalogue.relations, study.frames
    alike = Window.partitionBy("name", "relation")
    against = F.aggregate("rival_documents", F.lit(0).cast("long"), lambda total, each: total + each)
    is_unsettled = F.col("documents") / (F.col("documents") + against) < settings.items.settled_share
    of_kin = [name for name, each in relations.items() if each.subject == each.object == ("PERSON",)]
    # `isin` would make several calls to the JVM for each of these thousands of names.
    given_names = F.split(F.lit("\n".join(gazetteer.given_names())), "\n")
    is_a_given_name = F.col("relation").isin(of_kin) & F.array_contains(given_names, F.col("subject"))
    facts = (
        frames.read("facts")
        .withColumn("name", same_name("subject"))
        .withColumn("draw", F.xxhash64(F.lit(settings.seed), "fact_id"))
        .withColumn("place", F.row_number().over(alike.orderBy(F.desc("documents"), "draw", "fact_id")))
        .withColumn(
            "dropped",
            F.when(is_unsettled, "contested")
            .when(F.col("place") > 1, "better_attested_object")
            .when(is_a_given_name, "subject_is_a_given_name"),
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
        for found, listed in (
            (self._aliases, gazetteer.countries()),
            (self._adjectives, gazetteer.nationalities()),
        ):
            for alias, name in listed.items():
                found[name] += [alias] * (alias != name)

    def item(self, row: Row, relation: Relation) -> Item:
        # The region of a birthplace is a right answer; the year of a birthday is too vague.
        accepts_more = relation.several or ("PLACE" in relation.object and len(row.objects) <= MOST_RIVALS + 1)
        objects = [row.object, *(each for each in row.objects if accepts_more and each not in row.rivals)]
        answers = [each for name in objects for each in accepted_answers(name, self._of(name, relation.object))]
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
