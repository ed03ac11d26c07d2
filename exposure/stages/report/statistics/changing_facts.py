"""Facts that change: one subject and relation, with several objects that each became true at some date.

The question is whether a model gives the newest object or the one that it saw most often.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypedDict

import numpy as np
import pandas as pd

from exposure.estimates import Estimate
from exposure.items.item import accepted_answers
from exposure.items.questions import CLOSED_BOOK, TEMPLATE
from exposure.language.answers import contains, without_abstention
from exposure.language.packs import ENGLISH
from exposure.rows import FactItemRow
from exposure.stages.report.statistics.resampling import Bootstrap
from exposure.stages.report.statistics.variants import RANKING, rows_of, variants_of

DIFFER, AGREE, NOT_FOUND, NO_LEADER = "another_is_more_frequent", "newest_is_most_frequent", "newest_not_found", "tied"
_OUTCOMES = ("newest", "most_frequent", "another_object", "several_objects", "no_object")


class DatedObject(NamedTuple):
    item_id: str
    name: str
    valid_from: str
    names: list[str]


class ChangingFact(NamedTuple):
    subject: str
    relation: str
    objects: list[DatedObject]
    """From the oldest to the newest."""
    has_one_question: bool


class Choices(TypedDict):
    """What a model gave for the facts of one case. Where the newest is the most frequent, it counts as both."""

    case: str
    facts: int
    too_close_to_call: int
    """The facts whose most frequent object has an interval of support that overlaps another's."""
    newest: Estimate
    most_frequent: Estimate
    another_object: Estimate
    several_objects: Estimate
    no_object: Estimate
    chance: Estimate
    """What one object would get if the model named one as often as it does, but chose it at random."""
    difference: Estimate


class ModelChoices(TypedDict):
    cases: list[Choices]
    left_out: dict[str, int]


def changing_facts(items: Iterable[FactItemRow]) -> tuple[list[ChangingFact], Counter[str]]:
    """Groups the items, and counts by reason the facts with dates whose newest object cannot be told."""
    siblings = defaultdict(list)
    for item in items:
        siblings[item["subject"], item["property"] or item["relation"]].append(item)
    facts, left_out = [], Counter[str]()
    for _, rows in sorted(siblings.items()):
        dates = [row.get("valid_from") or "" for row in rows]
        if not any(dates) or len({row["object"] for row in rows}) < 2:
            continue
        # An object that came back, as a president may, counts from its last date.
        objects: dict[str, DatedObject] = {}
        for date, row in sorted(zip(dates, rows, strict=True), key=lambda each: each[0]):
            objects.pop(row["object"], None)
            names = accepted_answers(row["object"], row["object_aliases"], ENGLISH)
            objects[row["object"]] = DatedObject(row["item_id"], row["object"], date, names)
        *older, newest = objects.values()
        if not older[0].valid_from:
            left_out["an object has no date"] += 1
        elif any(newest.valid_from.startswith(each.valid_from) for each in older):
            left_out["the dates do not tell which object is the newest"] += 1
        else:
            has_one_question = len({row["question"] for row in rows}) == 1
            facts.append(ChangingFact(rows[0]["subject"], rows[0]["relation"], [*older, newest], has_one_question))
    return facts, left_out


def objects_named(answer: str, objects: Sequence[DatedObject]) -> list[int]:
    """A name inside a longer one does not count, so "George W. Bush" names no other Bush."""
    text = without_abstention(answer, ENGLISH)
    found = [(number, name) for number, each in enumerate(objects) for name in each.names if contains(text, name)]

    def is_part_of_another(number: int, name: str) -> bool:
        return any(other != number and contains(its, name) and not contains(name, its) for other, its in found)

    return sorted({number for number, name in found if not is_part_of_another(number, name)})


def choices_of(facts: Sequence[ChangingFact], answers: pd.DataFrame, support: pd.DataFrame, min_n: int) -> ModelChoices:
    """`support` has `support`, `support_low` and `support_high` in what this model read, indexed by item id."""
    replies, rows, left_out = _replies(answers), [], Counter[str]()
    figures = dict(zip(support.index, support[["support", "support_low", "support_high"]].to_numpy(float), strict=True))
    for number, fact in enumerate(facts):
        # Each object is an item, and all have the same question. Counting each would count one answer many times.
        given = next((replies[each.item_id] for each in reversed(fact.objects) if each.item_id in replies), None)
        value, low, high = np.array([figures.get(each.item_id, [np.nan] * 3) for each in fact.objects]).T
        if not fact.has_one_question:
            left_out["its objects have different questions"] += 1
        elif given is None:
            left_out["no closed-book answer in the model's own words"] += 1
        elif np.isnan(value).any():
            left_out["an object's support is unknown"] += 1
        else:
            leader = int(value.argmax()) if np.sum(value == value.max()) == 1 else None
            is_close = leader is not None and low[leader] <= np.delete(high, leader).max()
            about = {"fact": number, "subject": fact.subject, "case": _case(value, leader), "is_close": is_close}
            rows += [about | _outcomes(objects_named(each, fact.objects), len(value), leader) for each in given]
    found = pd.DataFrame(rows)
    cases = [name for name in (DIFFER, AGREE, NOT_FOUND, NO_LEADER) if rows and (found["case"] == name).any()]
    return ModelChoices(
        cases=[_choices(name, found[found["case"] == name], min_n) for name in cases], left_out=dict(left_out)
    )


def _replies(answers: pd.DataFrame) -> Mapping[str, list[str]]:
    """Ranking cannot serve, since it never offers two true objects of one fact."""
    plain = (each for each in variants_of(answers) if each[:2] == (TEMPLATE, CLOSED_BOOK) and each[2] != RANKING)
    if (variant := next(plain, None)) is None:
        return {}
    own = answers[rows_of(answers, variant) & answers["answer"].notna().to_numpy()]
    return own.groupby("item_id")["answer"].agg(list).to_dict()


def _case(support: np.ndarray, leader: int | None) -> str:
    if leader is None:
        return NO_LEADER
    if leader == len(support) - 1:
        return AGREE
    return DIFFER if support[-1] else NOT_FOUND


def _outcomes(named: list[int], objects: int, leader: int | None) -> dict[str, float]:
    is_newest, is_leader = named == [objects - 1], named == [leader]
    return {
        "newest": is_newest,
        "most_frequent": np.nan if leader is None else is_leader,
        "another_object": len(named) == 1 and not is_newest and not is_leader,
        "several_objects": len(named) > 1,
        "no_object": not named,
        "chance": (len(named) == 1) / objects,
    }


def _choices(case: str, rows: pd.DataFrame, min_n: int) -> Choices:
    bootstrap, facts = Bootstrap.over(rows["subject"], min_n), rows.drop_duplicates("fact")
    values = {name: rows[name].to_numpy(float) for name in (*_OUTCOMES, "chance")}
    lead = values["newest"] - values["most_frequent"]
    return Choices(
        case=case,
        facts=len(facts),
        too_close_to_call=int(facts["is_close"].sum()),
        newest=bootstrap.rate(values["newest"]),
        most_frequent=bootstrap.rate(values["most_frequent"]),
        another_object=bootstrap.rate(values["another_object"]),
        several_objects=bootstrap.rate(values["several_objects"]),
        no_object=bootstrap.rate(values["no_object"]),
        chance=bootstrap.mean(values["chance"]),
        difference=bootstrap.difference(lead * np.nan if case == AGREE else lead),
    )
