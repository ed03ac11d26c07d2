"""Measures learning and forgetting: what happens to an item's recall once it is seen, and as that moment recedes.

The frames here are a model's scored answers under one way of asking, with each item's `support` and `last_seen`.
"""

from typing import NotRequired, TypedDict

import numpy as np
import pandas as pd

from exposure.estimates import Estimate
from exposure.stages.report.statistics.baselines import baselines
from exposure.stages.report.statistics.resampling import Bootstrap, ratio
from exposure.stages.report.statistics.summary_types import Baselines
from exposure.stages.report.statistics.variants import numbers
from exposure.strata import Strata

FIRST_SEEN, STILL_UNSEEN, NOT_SEEN_AGAIN, SEEN_AGAIN = "first seen", "still unseen", "not seen again", "seen again"
_PAIR = ["question_id", "protocol", "run"]
# Exposures count as equal if they lie within the same quarter of a doubling. That keeps 1 to 7 all apart.
_STEPS_IN_A_DOUBLING = 4


class BeforeAndAfter(TypedDict):
    between: str
    """What happened to these items between the two checkpoints."""
    stratum: str
    n: int
    before: Estimate
    after: Estimate
    difference: Estimate


class Learning(TypedDict):
    since: str
    """The model of the checkpoint before this one."""
    groups: list[BeforeAndAfter]
    gain_over_unseen: Estimate
    """The change in accuracy on items that were first seen, less the change on those that are still unseen."""
    same_weights_as: NotRequired[list[str]]
    """The earlier checkpoints that hold the very same weights, if there are any."""


class AccuracyByAge(Baselines):
    stratum: str
    reads_since: str
    n: int
    accuracy: Estimate


class Recency(TypedDict):
    cells: list[AccuracyByAge]
    slope: Estimate
    """The change in accuracy when 1 + the reads since an item was last seen doubles, at equal exposure and relation."""


def learning(
    earlier: pd.DataFrame, later: pd.DataFrame, since: str, reads_before: float, strata: Strata, min_n: int
) -> Learning:
    """Items that are still unseen show what the model gains anyway, as by learning the form of an answer."""
    both = later.merge(earlier[[*_PAIR, "right", "support"]], on=_PAIR, suffixes=("", "_before"))
    both = both.dropna(subset=["support", "support_before"])
    boot, was, now = Bootstrap.over(both["subject"], min_n), numbers(both, "right_before"), numbers(both, "right")
    was_seen, is_seen = (strata.number_of(numbers(both, name)) > 0 for name in ("support_before", "support"))
    is_recent = numbers(both, "last_seen") > reads_before
    groups = {
        FIRST_SEEN: ~was_seen & is_seen,
        STILL_UNSEEN: ~was_seen & ~is_seen,
        NOT_SEEN_AGAIN: was_seen & is_seen & ~is_recent,
        SEEN_AGAIN: was_seen & is_seen & is_recent,
    }
    members = strata.members(both["stratum"].to_numpy())
    figures = [
        BeforeAndAfter(
            between=name,
            stratum=stratum,
            n=int(rows.sum()),
            before=boot.where(rows).rate(was[rows]),
            after=boot.where(rows).rate(now[rows]),
            difference=boot.where(rows).difference((now - was)[rows]),
        )
        for name, group in groups.items()
        for stratum, member in members.items()
        if (rows := group & member).any() and (name != STILL_UNSEEN or stratum == "all")
    ]
    gain = difference_between(boot, now - was, groups[FIRST_SEEN], groups[STILL_UNSEEN])
    return Learning(since=since, groups=figures, gain_over_unseen=gain)


def difference_between(boot: Bootstrap, values: np.ndarray, treated: np.ndarray, control: np.ndarray) -> Estimate:
    """The mean of the treated rows less that of the control. Each group must have enough answers of its own."""
    one, other = (boot.where(rows).difference(values[rows]) for rows in (treated, control))
    n = one["n"] + other["n"]
    if one["value"] is None or other["value"] is None:
        return Estimate(n=n, value=None, low=None, high=None)
    # The groups' margins are joined, and not their resamples, so that a group that did not vary still adds doubt.
    below = np.hypot(one["value"] - (one["low"] or 0), (other["high"] or 0) - other["value"])
    above = np.hypot((one["high"] or 0) - one["value"], other["value"] - (other["low"] or 0))
    value = one["value"] - other["value"]
    return Estimate(n=n, value=value, low=float(value - below), high=float(value + above))


def ages_of(answers: pd.DataFrame, reads: float) -> np.ndarray:
    """The reads that the model has begun since it last saw each item. It is NaN for an item that it never saw."""
    return np.ceil(reads) - numbers(answers, "last_seen")


def recency(answers: pd.DataFrame, reads: float, strata: Strata, ages: Strata, min_n: int) -> Recency:
    answers = answers[~np.isnan(ages_of(answers, reads))]
    boot, age, right = Bootstrap.over(answers["subject"], min_n), ages_of(answers, reads), numbers(answers, "right")
    stratum_of, age_of = answers["stratum"].to_numpy(), ages.of_all(age)
    cells: list[AccuracyByAge] = [
        {
            "stratum": stratum,
            "reads_since": name,
            "n": int(rows.sum()),
            "accuracy": boot.where(rows).rate(right[rows]),
            **baselines(boot, answers, rows),
        }
        for stratum in strata.names[1:]
        for name in ages.names
        for rows in [(stratum_of == stratum) & (age_of == name)]
    ]
    return Recency(cells=cells, slope=_slope_at_equal_exposure(boot, answers, np.log2(1 + age), right))


def _slope_at_equal_exposure(boot: Bootstrap, answers: pd.DataFrame, x: np.ndarray, y: np.ndarray) -> Estimate:
    """An item that is seen more often was also seen more recently, so only like items are compared."""
    if not len(answers):
        return Estimate(n=0, value=None, low=None, high=None)
    level = np.round(_STEPS_IN_A_DOUBLING * np.log2(np.maximum(np.floor(numbers(answers, "support") + 0.5), 1)))
    cell = answers[["relation"]].assign(level=level).groupby(["relation", "level"], dropna=False).ngroup().to_numpy()
    n, of_x, of_y, of_xx, of_xy = (boot.sums(each, cell, cell.max() + 1) for each in (1, x, y, x * x, x * y))
    together, spread = (
        (products - np.nan_to_num(ratio(of_x * other, n))).sum(axis=0)
        for products, other in ((of_xy, of_y), (of_xx, of_x))
    )
    slope = boot.estimate(ratio(together, np.where(spread > 1e-9, spread, 0)))
    # If like items were all right or all wrong, the resamples agree on 0 and tell nothing of the doubt.
    is_flat = slope["value"] is not None and np.isclose(slope["low"] or 0, slope["high"] or 0)
    return Estimate(n=slope["n"], value=None, low=None, high=None) if is_flat else slope
