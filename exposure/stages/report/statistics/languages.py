"""Recall in one language, by exposure in that language and in the others."""

from typing import TypedDict

import numpy as np
import pandas as pd

from exposure.estimates import Estimate, no_estimate
from exposure.items.questions import INVENTED
from exposure.stages.report.statistics.resampling import Bootstrap, ratio
from exposure.stages.report.statistics.variants import numbers, rows_of, variants_of
from exposure.strata import Strata

NOWHERE, ONLY_ELSEWHERE, ONLY_HERE, BOTH = (
    "in no language",
    "only in another",
    "only in this one",
    "in this and another",
)
UNKNOWN_SOMEWHERE = "unknown in some language"


class SeenGroup(TypedDict):
    stated: str
    n: int
    accuracy: Estimate
    chance: Estimate
    commonest_answer: Estimate


class SupportCell(TypedDict):
    support_here: str
    support_elsewhere: str
    n: int
    accuracy: Estimate


class RecallAcross(TypedDict):
    model: str
    asked_in: str
    groups: list[SeenGroup]
    cells: list[SupportCell]
    difference: Estimate
    """Accuracy on the items stated only in another language, less that on those stated in none."""


def recall_across(
    model: str, language: str, answers: pd.DataFrame, others: pd.DataFrame, strata: Strata, min_n: int
) -> RecallAcross:
    """`others` has a column of support for each other language, by item id. An unknown support is NaN, and never 0."""
    is_main = rows_of(answers, variants_of(answers)[0]) & answers["right"].notna()
    answers = answers[is_main & answers["second_item_id"].isna() & (answers["kind"] != INVENTED)]
    here, each_other = numbers(answers, "support"), others.reindex(answers["item_id"]).to_numpy(float)
    elsewhere = np.nansum(each_other, axis=1)
    # One language that states a fact settles that it was seen, but it takes all of them to show that it was not.
    elsewhere[(elsewhere == 0) & np.isnan(each_other).any(axis=1)] = np.nan
    cases = {
        NOWHERE: (here == 0) & (elsewhere == 0),
        ONLY_ELSEWHERE: (here == 0) & (elsewhere > 0),
        ONLY_HERE: (here > 0) & (elsewhere == 0),
        BOTH: (here > 0) & (elsewhere > 0),
        UNKNOWN_SOMEWHERE: np.isnan(here + elsewhere),
    }
    boot, right = Bootstrap.over(answers["subject"], min_n), numbers(answers, "right")
    groups = [
        SeenGroup(
            stated=name,
            n=int(rows.sum()),
            accuracy=boot.where(rows).rate(right[rows]),
            chance=boot.where(rows).mean(numbers(answers, "chance")[rows]),
            commonest_answer=boot.where(rows).mean(numbers(answers, "commonest_answer")[rows]),
        )
        for name, rows in cases.items()
    ]
    own, theirs = np.asarray(strata.of_all(here)), np.asarray(strata.of_all(elsewhere))
    cells = [
        SupportCell(
            support_here=one, support_elsewhere=other, n=int(rows.sum()), accuracy=boot.where(rows).rate(right[rows])
        )
        for one in strata.names
        for other in strata.names
        if (rows := (own == one) & (theirs == other)).any()
    ]
    difference = _difference(boot, right, cases[ONLY_ELSEWHERE], cases[NOWHERE])
    return RecallAcross(model=model, asked_in=language, groups=groups, cells=cells, difference=difference)


def _difference(boot: Bootstrap, right: np.ndarray, these: np.ndarray, those: np.ndarray) -> Estimate:
    rates = [boot.where(rows).rate(right[rows]) for rows in (these, those)]
    if rates[0]["value"] is None or rates[1]["value"] is None:
        return no_estimate(int((these | those).sum()))
    one, other = (ratio(boot.where(rows).sums(right[rows]), boot.where(rows).sums(1))[0] for rows in (these, those))
    found = boot.where(these | those).estimate(one - other)
    # A group that is all right or all wrong is the same in every resample, so its own interval is added.
    for sign, rate in zip((1, -1), rates, strict=True):
        if rate["value"] in (0, 1) and found["value"] is not None:
            down, up = sorted(sign * ((end or 0) - (rate["value"] or 0)) for end in (rate["low"], rate["high"]))
            found["low"], found["high"] = max((found["low"] or 0) + down, -1), min((found["high"] or 0) + up, 1)
    return found
