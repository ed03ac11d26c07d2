"""What each group of documents gives the items, and which items a stricter filter on the group's value would lose.

An item is *lost* if none of the documents that remain can state it: each was read and rejected, or there is none. It is
*perhaps lost* if no statement of it was found among them, but some were not read. Only an item of which a statement
was found can be either.
"""

from typing import TypedDict

import numpy as np
import pandas as pd

from exposure.analysis.periods import first_days

MOST_GROUPS = 200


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
