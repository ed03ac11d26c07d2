"""Checks whether a trend in recall could come from aliases, which raise both an item's count and its marks."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from exposure.estimates import Estimate, no_estimate
from exposure.stages.report.statistics.baselines import baselines
from exposure.stages.report.statistics.dose import logistic
from exposure.stages.report.statistics.resampling import Bootstrap, ratio
from exposure.stages.report.statistics.summary_types import AliasCheck
from exposure.stages.report.statistics.variants import rows_of, variants_of
from exposure.strata import UNKNOWN, Strata

_LEAST_GAP = 0.1


def names_with_aliases(facts: pd.DataFrame) -> dict[str, np.ndarray]:
    """Tells which rows have an alias of either name, and of each. `facts` has the flags `subject` and `object`."""
    subject, object_ = (facts[role].to_numpy(bool) for role in ("subject", "object"))
    return {"either": subject | object_, "object": object_, "subject": subject}


def alias_checks(answers: pd.DataFrame, facts: pd.DataFrame, strata: Strata, min_n: int) -> list[AliasCheck]:
    """Splits a model's main answers by whether their fact has aliases. `facts` has the flags, indexed by item id.

    A split that leaves one part empty, or that repeats an earlier one, would show nothing and is left out.
    """
    is_used = answers["right"].notna() & answers["item_id"].isin(facts.index) & (answers["stratum"] != UNKNOWN)
    main = answers.loc[rows_of(answers, variants_of(answers)[0]) & is_used]
    splits: dict[str, np.ndarray] = {}
    for names, has in names_with_aliases(facts.loc[main["item_id"]]).items():
        if has.any() and not has.all() and not any(np.array_equal(has, each) for each in splits.values()):
            splits[names] = has
    if not splits:
        return []
    boot = Bootstrap.over(main["subject"], min_n)
    return [_check(boot, main, names, has, strata.names) for names, has in splits.items()]


def _check(boot: Bootstrap, answers: pd.DataFrame, names: str, has: np.ndarray, strata: Sequence[str]) -> AliasCheck:
    right, support = (answers[name].to_numpy(float) for name in ("right", "support"))
    members = {name: (answers["stratum"] == name).to_numpy() for name in strata}

    def accuracy(rows: np.ndarray) -> Estimate:
        return boot.where(rows).rate(right[rows])

    def trend(rows: np.ndarray) -> Estimate:
        own = boot.where(rows)
        if rows.sum() < boot.min_n or len(np.unique(support[rows])) < 2 or len(np.unique(right[rows])) < 2:
            return no_estimate(int(rows.sum()))
        return own.estimate(
            logistic(own, np.log1p(support[rows]), right[rows], np.zeros(rows.sum(), int))[1] * np.log(2)
        )

    filled = [name for name in strata if accuracy(members[name])["value"] is not None]
    ends = [filled[0], filled[-1]] if len(filled) > 1 else []
    gap, rise = (
        _difference(boot, values, *(members[name] for name in ends)) if ends else no_estimate(0)
        for values in (has.astype(float), right)
    )
    return {
        "names": names,
        "strata": [
            {
                "stratum": name,
                "n": int(rows.sum()),
                "n_without": int((rows & ~has).sum()),
                "with_aliases": accuracy(rows & has),
                "without_aliases": accuracy(rows & ~has),
                "baselines_with": baselines(boot, answers, rows & has),
                "baselines_without": baselines(boot, answers, rows & ~has),
            }
            for name, rows in members.items()
        ],
        "trend": {"all": trend(np.ones_like(has)), "with_aliases": trend(has), "without_aliases": trend(~has)},
        "ends": ends,
        "gap": gap,
        "could_explain": _could_explain(gap, rise),
    }


def _difference(boot: Bootstrap, values: np.ndarray, lowest: np.ndarray, highest: np.ndarray) -> Estimate:
    low, high = (ratio(boot.sums(values * rows), boot.sums(rows))[0] for rows in (lowest, highest))
    return boot.where(lowest | highest).estimate(high - low)


def _could_explain(gap: Estimate, rise: Estimate) -> bool:
    """Aliases can make a trend only if the strata differ in them, and in the direction in which accuracy differs."""
    value, low, high = (each or 0 for each in (gap["value"], gap["low"], gap["high"]))
    return abs(value) >= _LEAST_GAP and low * high > 0 and value * (rise["value"] or 0) > 0
