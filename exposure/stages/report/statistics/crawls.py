"""Each object's support over crawl dates, for the facts that change."""

from collections.abc import Sequence
from typing import TypedDict

import pandas as pd

from exposure.language.dates import first_days
from exposure.stages.report.statistics.changing_facts import ChangingFact

_MOST_CRAWLS = 200
_COUNTS = ["lexical_so", "verified", "supported", "support"]
BY_CRAWL = ["subject", "relation", "object", "valid_from", "item_id", "crawl", "first_day", "documents", *_COUNTS]


class Crawl(TypedDict):
    crawl: str
    first_day: str
    documents: int


class ObjectOverTime(TypedDict):
    object: str
    valid_from: str
    support: list[float | None]
    """One value for each crawl. None means that it is unknown."""


class FactOverTime(TypedDict):
    subject: str
    relation: str
    objects: list[ObjectOverTime]


def crawls_of(sizes: pd.DataFrame) -> pd.DataFrame:
    """Adds `crawl` and `first_day` to the rows of `groups` that are dates. Too many are joined by month or by year."""
    days = {value: day.isoformat() for value, day in first_days(sizes["value"]).items()}
    dated = sizes[sizes["value"].isin(days)]
    dated = dated.assign(crawl=dated["value"], first_day=dated["value"].map(days))
    for length, rest in ((len("2020-01"), "-01"), (len("2020"), "-01-01")):
        if dated["crawl"].nunique() > _MOST_CRAWLS:
            periods = dated["first_day"].str[:length]
            dated = dated.assign(crawl=periods, first_day=periods + rest)
    return dated


def listed(dated: pd.DataFrame) -> list[Crawl]:
    totals = dated.groupby(["first_day", "crawl"], as_index=False)["documents"].sum()
    return totals[["crawl", "first_day", "documents"]].to_dict("records")


def by_crawl(facts: Sequence[ChangingFact], dated: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """One row for each object and each crawl that has a document with both names. `cells` is from `group_support`."""
    objects = pd.DataFrame(
        [
            (fact.subject, fact.relation, each.name, each.valid_from, each.item_id)
            for fact in facts
            for each in fact.objects
        ],
        columns=BY_CRAWL[:5],
    )
    own = cells.merge(dated[["value", "crawl"]], on="value")
    sums = own.groupby(["item_id", "crawl"], as_index=False)[_COUNTS].sum(min_count=1)
    rows = objects.merge(sums, on="item_id").merge(pd.DataFrame(listed(dated)), on="crawl")
    return rows.sort_values(["subject", "relation", "valid_from", "object", "first_day"])[BY_CRAWL]


def over_time(fact: ChangingFact, crawls: Sequence[Crawl], rows: pd.DataFrame) -> FactOverTime:
    objects = []
    for each in fact.objects:
        own = rows[rows["item_id"] == each.item_id].set_index("crawl")["support"]
        values = own.reindex([crawl["crawl"] for crawl in crawls], fill_value=0.0)
        support = [None if pd.isna(value) else float(value) for value in values]
        objects.append(ObjectOverTime(object=each.name, valid_from=each.valid_from, support=support))
    return FactOverTime(subject=fact.subject, relation=fact.relation, objects=objects)
