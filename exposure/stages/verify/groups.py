"""The tables `groups` and `group_support`: each item's documents and support in each group of `corpus.group_by`.

An item is *lost* if none of the documents that remain can state it: each was read and rejected, or there is none. It is
*perhaps lost* if no statement of it was found among them, but some were not read. Only an item of which a statement
was found can be either.
"""

from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from exposure.language.dates import first_days
from exposure.progress import say
from exposure.store.frames import Frames
from exposure.store.records import CountRecord
from exposure.store.study import Study
from exposure.store.tables import Store, one_of

_GROUP = ["group_by", "value"]

MOST_GROUPS = 200

NO_VALUE = "(none)"
_MOST_TOLD = 5


def measure(study: Study, counted: CountRecord, shards: Sequence[str]) -> None:
    """Writes both tables and prints their findings. Call it after `evidence` and `support` are written."""
    if not (entries := counted.group_by):
        for table in filter(study.store.exists, ("groups", "group_support")):
            study.store.delete(table)
        return
    frames = study.frames
    frames.replace("groups", _sizes(frames, shards))
    frames.replace("group_support", _with_support(_by_band(frames, shards, entries), frames.read("support")))
    for summary in summarise_groups(study.store, entries):
        for sentence in group_findings(summary):
            say(f"verify: by {summary['group_by']}: {sentence}")


def _sizes(frames: Frames, shards: Sequence[str]) -> DataFrame:
    # A shard that was scanned again for added items has its sizes once for each scan.
    once = frames.read("shard_groups").where(F.col("shard").isin(list(shards))).drop("item_set").distinct()
    return once.groupBy(_GROUP).agg(F.sum("documents").alias("documents"), F.sum("bytes").alias("bytes"))


def _by_band(frames: Frames, shards: Sequence[str], entries: Sequence[str]) -> DataFrame:
    """Counts by item, group and band. `sampled` and `accepted` omit the best passages, which are not random."""
    hits = frames.read("hits").where(F.col("shard").isin(list(shards)))
    pairs = hits.select("shard", "row", "groups", "loose", F.inline(F.arrays_zip("so", "bands")))
    items = frames.read("item_keys").select("item_id", F.col("item_key").alias("so"))
    verdicts = frames.read("evidence").select("item_id", "shard", "row", "supported", "is_best")
    groups = F.map_from_arrays(F.array(*map(F.lit, entries)), "groups")
    in_sample = F.when(~F.coalesce("is_best", F.lit(False)), F.col("supported"))
    return (
        pairs.join(items, "so", "inner")
        .join(verdicts, ["item_id", "shard", "row"], "left")
        .select("*", F.explode(groups).alias(*_GROUP))
        .groupBy("item_id", *_GROUP, F.col("bands").alias("band"))
        .agg(
            F.count("*").alias("co_mentions"),
            F.count_if(~F.coalesce(F.array_contains("loose", F.col("so")), F.lit(False))).alias("lexical_so"),
            F.count("supported").alias("verified"),
            F.count_if("supported").alias("supported"),
            F.count(in_sample).alias("sampled"),
            F.count_if(in_sample).alias("accepted"),
        )
    )


def _with_support(cells: DataFrame, support: DataFrame) -> DataFrame:
    """Shares each item's support out among its groups, so that the parts add up to it.

    A document counts by its verdict. One with no verdict counts by the share of statements in its band's sample, or
    in the item's poorest band if its own has no sample.
    """
    item = Window.partitionBy("item_id", "group_by")
    band = Window.partitionBy("item_id", "group_by", "band")
    rate = F.try_divide(F.sum("accepted").over(band), F.sum("sampled").over(band))
    unread = F.col("co_mentions") - F.col("verified")
    expected = F.col("supported") + unread * F.coalesce("rate", F.min("rate").over(item), F.lit(0.0))
    sums = (F.sum(name).alias(name) for name in ("lexical_so", "co_mentions", "verified", "supported", "expected"))
    groups = (
        # All the windows and sums below then share this one shuffle.
        cells.repartition("item_id")
        .withColumn("rate", rate)
        .withColumn("expected", expected)
        .groupBy("item_id", *_GROUP)
        .agg(*sums)
    )
    # The correction for the verifier's errors can give support to an item that has no accepted passage.
    shares = (F.try_divide(part, F.sum(part).over(item)) for part in ("expected", unread, "co_mentions"))
    groups = groups.withColumn("share", F.coalesce(*shares)).join(support.select("item_id", "support"), "item_id")
    return groups.withColumn("support", F.round(F.col("support") * F.col("share"), 6))


class Losses(TypedDict):
    lost: int
    perhaps_lost: int


class Group(Losses):
    """One group's figures. Its losses are the items that would be lost if only this group were left out."""

    value: str
    documents: int
    items_mentioned: int
    items_stated: int
    support: float


class Threshold(Losses):
    """A filter that keeps the documents with at least this value or with none, and the items that it would lose."""

    at_least: str
    documents: int
    support: float


class GroupsSummary(TypedDict):
    group_by: str
    values: int
    """How many groups there are. `groups` has the largest of them."""
    documents: int
    items_stated: int
    support: float
    groups: list[Group]
    thresholds: list[Threshold]
    """Empty unless the values are numbers or dates, and all of them are in `groups`."""


def shown_groups(sizes: pd.DataFrame) -> tuple[pd.DataFrame, bool]:
    """Returns the groups to report, and whether they are all there and in rising order.

    The documents with no value come last, so that every filter keeps them: a filter on the score of web pages does
    not touch the books in the same mixture.
    """
    sizes = sizes.sort_values(["documents", "value"], ascending=[False, True])
    if len(sizes) > MOST_GROUPS:
        return sizes[:MOST_GROUPS], False
    values = sizes["value"]
    days, has_value = {value: day.toordinal() for value, day in first_days(values).items()}, values != ""
    for places in (pd.to_numeric(values, errors="coerce"), values.map(days)):
        if has_value.any() and places[has_value].notna().all():
            return sizes.loc[places.sort_values(na_position="last", kind="stable").index], True
    return sizes, False


def summarise(group_by: str, sizes: pd.DataFrame, cells: pd.DataFrame, totals: pd.DataFrame) -> GroupsSummary:
    """Summarises `sizes` from `groups`, `cells` from `group_support` (the shown groups) and `totals` from `support`."""
    shown, is_ordered = shown_groups(sizes)
    whole = totals.set_index("item_id").reindex(cells["item_id"]).set_index(cells.index)
    is_only_here = (cells["supported"] > 0) & (cells["supported"] == whole["supported"])
    unread_elsewhere = whole["co_mentions"] - whole["verified"] > cells["co_mentions"] - cells["verified"]
    figures = pd.DataFrame(
        {
            "items_mentioned": cells["co_mentions"] > 0,
            "items_stated": cells["supported"] > 0,
            "support": cells["support"].astype(float),
            "lost": is_only_here & ~unread_elsewhere,
            "perhaps_lost": is_only_here & unread_elsewhere,
        }
    )
    sums = figures.groupby(cells["value"]).sum().reindex(shown["value"], fill_value=0)
    groups = shown[["value", "documents"]].join(sums, on="value")
    return GroupsSummary(
        group_by=group_by,
        values=len(sizes),
        documents=int(sizes["documents"].sum()),
        items_stated=int((totals["supported"] > 0).sum()),
        support=float(totals["support"].sum()),
        groups=groups.to_dict("records"),
        thresholds=_thresholds(groups, highest_groups(cells, shown["value"].tolist())) if is_ordered else [],
    )


def highest_groups(cells: pd.DataFrame, values: list[str]) -> pd.DataFrame:
    """For each item with a statement, the places in `values` of the last group that has one and that may have one."""
    place = cells["value"].map({value: number for number, value in enumerate(values)}).astype(float)
    is_stated = cells["supported"] > 0
    may_be = is_stated | (cells["verified"] < cells["co_mentions"])
    places = pd.DataFrame({"stated": place.where(is_stated), "perhaps_stated": place.where(may_be)})
    return places.groupby(cells["item_id"]).max().dropna().astype(int)


def _thresholds(groups: pd.DataFrame, highest: pd.DataFrame) -> list[Threshold]:
    found = []
    for number, value in enumerate(groups["value"]):
        lost, unfound = (int(np.sum(highest[name] < number)) for name in ("perhaps_stated", "stated"))
        kept = groups[number:]
        documents, support = int(kept["documents"].sum()), float(kept["support"].sum())
        found.append(
            Threshold(at_least=value, documents=documents, support=support, lost=lost, perhaps_lost=unfound - lost)
        )
    return [each for each in found if each["at_least"]]


def sizes_of(store: Store, entry: str) -> pd.DataFrame:
    return store.read("groups", ["value", "documents"], one_of("group_by", [entry])).to_pandas()


def cells_of(store: Store, entry: str, column: str, values: Sequence[str]) -> pd.DataFrame:
    """Reads the rows of `group_support` with one of these values in `column`. The whole table may not fit in memory."""
    rows = store.read("group_support", where=f"{one_of('group_by', [entry])} AND {one_of(column, values)}")
    return rows.sort_by([("item_id", "ascending"), ("value", "ascending")]).to_pandas()


def summarise_groups(store: Store, entries: Sequence[str]) -> list[GroupsSummary]:
    if not entries:
        return []
    totals = store.read("support", ["item_id", "lexical_so", "co_mentions", "verified", "supported", "support"])
    totals = totals.sort_by("item_id").to_pandas()
    found = []
    for entry in entries:
        if len(sizes := sizes_of(store, entry)):
            cells = cells_of(store, entry, "value", shown_groups(sizes)[0]["value"].tolist())
            found.append(summarise(entry, sizes, cells, totals))
    return found


def group_findings(summary: GroupsSummary) -> Iterator[str]:
    name, items, thresholds = summary["group_by"], summary["items_stated"], summary["thresholds"]
    richest = max(summary["groups"], key=lambda each: each["support"])
    if not items or not richest["support"]:
        yield f"The documents lie in {summary['values']:,} groups. No statement was found in those that are listed."
        return
    yield (
        f"The documents lie in {summary['values']:,} groups. {richest['value'] or NO_VALUE} holds "
        f"{richest['documents'] / summary['documents']:.1%} of the documents and gives "
        f"{richest['support'] / summary['support']:.1%} of the support. Leaving it out {_losses(richest, items)}."
    )
    stricter = [each for each in thresholds if each["documents"] < summary["documents"]]
    for each in stricter[:: -(-len(stricter) // _MOST_TOLD) or 1]:
        yield (
            f"Keeping only {name} from {each['at_least']} keeps {each['documents'] / summary['documents']:.1%} of the "
            f"documents and {each['support'] / summary['support']:.1%} of the support. It {_losses(each, items)}."
        )


def _losses(losses: Losses, items: int) -> str:
    perhaps = f", and perhaps {losses['perhaps_lost']:,} more that have unread documents left"
    return f"loses {losses['lost']:,} of the {items:,} items with a statement{perhaps * bool(losses['perhaps_lost'])}"
