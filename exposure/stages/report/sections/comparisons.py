"""What changed from each model to the next, on the questions that both answered, and whether edits took hold."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TypedDict

import numpy as np
import pandas as pd

from exposure.errors import ExposureError
from exposure.estimates import Estimate, percent
from exposure.items.other_tables import read_edits
from exposure.items.questions import CLOSED_BOOK
from exposure.language.answers import contains
from exposure.stages.report.answers import SAME_QUESTION, plainest
from exposure.stages.report.context import Models
from exposure.stages.report.resampling import Bootstrap, Sample
from exposure.stages.report.sections import Section, finding, summary_key, table
from exposure.stages.report.tables import RECALL, Cells, pick
from exposure.stages.report.wording import ACCURACY, claim, plain
from exposure.store.items import stored_finder
from exposure.store.study import Study
from exposure.strata import Strata

_WORDINGS = ("template", "simple", "complex")


class CountedRate(Estimate):
    count: int


class StratumChange(TypedDict):
    """How the answers of one stratum changed from an earlier model to a later one."""

    stratum: str
    n: int
    gained: CountedRate
    lost: CountedRate
    changed: CountedRate
    difference: Estimate


class Comparison(TypedDict):
    before: str
    after: str
    strata: list[StratumChange]
    """The last row is for all strata together."""
    editing: dict[str, Estimate] | None


class Comparisons(Section):
    @summary_key("comparisons", order=10)
    def figures(self) -> list[Comparison]:
        context, edits, found = self.context, _edits(self.context.study), []
        if edits and len(context.models) < 2:
            raise ExposureError("report.edits needs two models in the store: before the edits, and after")
        for before, after in pairwise(context.models):
            if len(both := paired(before.answers, after.answers)):
                changes = compare(both, context.strata, context.min_n)
                edited = editing(both, edits, context.min_n) if edits else None
                found.append(Comparison(before=before.name, after=after.name, strata=changes, editing=edited))
        return found

    @finding(order=20)
    def changes(self, models: Models) -> Iterator[tuple[str, Iterator[str]]]:
        return ((f"From {each['before']} to {each['after']}", _change(each)) for each in self._between(models))

    @table(
        "comparisons",
        "What changed, by the later model's support",
        RECALL,
        order=180,
        styles=dict.fromkeys(("gained", "lost", "changed"), percent),
    )
    def rows(self, models: Models) -> Iterator[Cells]:
        return ({**pick(each, "before", "after"), **row} for each in self._between(models) for row in each["strata"])

    def _between(self, models: Models) -> list[Comparison]:
        names = {model.name for model in models}
        return [each for each in self.figures() if {each["before"], each["after"]} <= names]


def paired(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """Joins two models' scored answers to the same questions.

    The earlier model's columns become `right_before` and `answer_before`, and `is_reworded` compares the texts.
    """
    earlier = before.loc[before["right"].notna(), [*SAME_QUESTION, "right", "answer"]]
    both = after[after["right"].notna()].merge(earlier, on=SAME_QUESTION, suffixes=("", "_before"))
    words = [
        both[name].str.lower().str.replace(r"[\s.,;:!?\"'()-]+", " ", regex=True).str.strip()
        for name in ("answer", "answer_before")
    ]
    return both.assign(is_reworded=(words[0] != words[1]).to_numpy(bool))


def compare(both: pd.DataFrame, strata: Strata, min_n: int) -> list[StratumChange]:
    """Compares the models on the plainest questions that both answered, in the strata of the later model."""
    found = []
    for name, sample in Sample.of(both[plainest(both)], min_n).by_stratum(strata).items():
        was, now = sample["right_before"], sample["right"]
        found.append(
            StratumChange(
                stratum=name,
                n=len(sample),
                gained=_counted(sample.boot, now > was),
                lost=_counted(sample.boot, now < was),
                changed=_counted(sample.boot, (now + was == 0) & (sample["is_reworded"] == 1)),
                difference=sample.difference("right", "right_before"),
            )
        )
    return found


def editing(both: pd.DataFrame, edits: Mapping[str, Sequence[str]], min_n: int) -> dict[str, Estimate]:
    """Measures whether knowledge edits took hold, and whether they left the neighbouring facts alone.

    `edits` has the new answers by item id. A neighbour shares its subject or its relation with an edited fact.
    """
    both = both[(both["condition"] == CLOSED_BOOK) & both["kind"].isin(_WORDINGS)]
    boot = Bootstrap.over(both["subject"], min_n)
    is_edited, is_plain = both["item_id"].isin(list(edits)).to_numpy(), (both["kind"] == "template").to_numpy()
    edited = both[is_edited]
    says_it = np.full(len(both), np.nan)
    says_it[is_edited] = [
        any(contains(answer, new) for new in edits[item_id])
        for item_id, answer in zip(edited["item_id"], edited["answer"], strict=True)
    ]
    is_near = (both["subject"].isin(edited["subject"]) | both["relation"].isin(edited["relation"].dropna())).to_numpy()
    is_untouched = (~both["is_reworded"] | ((both["right"] == 1) & (both["right_before"] == 1))).to_numpy(float)
    return {
        "edit_success": boot.rate(np.where(is_plain, says_it, np.nan)),
        "paraphrases": boot.rate(np.where(is_plain, np.nan, says_it)),
        "neighbours_untouched": boot.rate(np.where(is_near & ~is_edited & is_plain, is_untouched, np.nan)),
    }


def _counted(boot: Bootstrap, flags: np.ndarray) -> CountedRate:
    return {**boot.rate(flags.astype(float)), "count": int(flags.sum())}


def _edits(study: Study) -> dict[str, list[str]] | None:
    if (path := study.settings.report.edits) is None:
        return None
    rows, items, edits = read_edits(path, study.language), stored_finder(study), {}
    for (row, _, answers), item_id in zip(rows, items.one_of_each([each[0] for each in rows]), strict=True):
        if item_id in edits:
            raise row.error(f"the item {items.quoted(item_id)} is there twice")
        edits[item_id] = answers
    return edits


def _change(comparison: Comparison) -> Iterator[str]:
    overall = comparison["strata"][-1]
    gained, lost, changed = overall["gained"]["count"], overall["lost"]["count"], overall["changed"]["count"]
    yield claim(
        overall["difference"], ACCURACY, "accuracy changed", "Accuracy rose", "Accuracy fell", "Accuracy hardly changed"
    )
    yield (
        f"Of {overall['n']:,} answers, {gained:,} became right, {lost:,} became wrong, "
        f"and {changed:,} stayed wrong in other words."
    )
    if edits := comparison["editing"]:
        yield "; ".join(f"{plain(name)}: {percent(each)}" for name, each in edits.items()).capitalize() + "."
