"""What each group of documents gives the items, and which items a stricter filter on the group's value would lose.

An item is *lost* if none of the documents that remain can state it: each was read and rejected, or there is none. It is
*perhaps lost* if no statement of it was found among them, but some were not read. Only an item of which a statement
was found can be either.
"""

from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np
import pandas as pd
import pyarrow as pa

from exposure.language.periods import first_days
from exposure.store.tables import Store, one_of

MOST_GROUPS = 200

NO_VALUE = "(none)"
_MOST_TOLD = 5


class Losses(TypedDict):
    lost: int
    perhaps_lost: int


class Group(Losses):
    """Its losses are those of leaving this one group out."""

    value: str
    documents: int
    items_mentioned: int
    items_stated: int
    support: float


class Threshold(Losses):
    """Its losses are those of keeping only the documents with at least this value, and those with none."""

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
    """It is empty unless the values are numbers or dates, and all of them are in `groups`."""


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
    """Takes rows of `groups`, those of `group_support` for at least the shown groups, and those of `support`."""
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
    """The rows of `group_support` that have one of these values in `column`. All its rows may not fit in memory."""
    rows = store.read("group_support", where=f"{one_of('group_by', [entry])} AND {one_of(column, values)}")
    return _as_frame(rows.sort_by([("item_id", "ascending"), ("value", "ascending")]))


def summarise_groups(store: Store, entries: Sequence[str]) -> list[GroupsSummary]:
    if not entries:
        return []
    totals = store.read("support", ["item_id", "lexical_so", "co_mentions", "verified", "supported", "support"])
    totals = _as_frame(totals.sort_by("item_id"))
    found = []
    for entry in entries:
        if len(sizes := sizes_of(store, entry)):
            cells = cells_of(store, entry, "value", shown_groups(sizes)[0]["value"].tolist())
            found.append(summarise(entry, sizes, cells, totals))
    return found


def _as_frame(rows: pa.Table) -> pd.DataFrame:
    """Counts in a table of format 2 come from a search for the exact names alone."""
    frame = rows.to_pandas()
    return frame.fillna({"co_mentions": frame["lexical_so"]})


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
