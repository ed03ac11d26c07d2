"""Says how sure the strata are: why an item has support 0, and how many items could lie in another stratum."""

import numpy as np
import pandas as pd

from exposure.stages.report.statistics.baselines import baselines
from exposure.stages.report.statistics.resampling import Bootstrap
from exposure.stages.report.statistics.summary_types import Doubt, StratumDoubt, Zero
from exposure.stages.report.statistics.variants import numbers
from exposure.stages.verify.error_rates import SAMPLING_ONLY
from exposure.store.readings import NOT_LISTED, NOT_RECORDED
from exposure.strata import Strata

FINDINGS = ("never_together", "all_read", "none_in_sample", "found_in_sample", NOT_LISTED, NOT_RECORDED)


def doubt(answers: pd.DataFrame, strata: Strata, min_n: int) -> Doubt:
    """`answers` are those of one way of asking, scored or not. Items of unknown support are left out."""
    wanted = ["item_id", "subject", "right", "chance", "commonest_answer", "lexical_so", "finding", "error_rates"]
    answers = answers.reindex(columns=[*wanted, "support", "support_low", "support_high"]).dropna(subset="support")
    items = answers.drop_duplicates("item_id")
    return {
        "zeros": _zeros(answers[strata.number_of(numbers(answers, "support")) == 0], min_n),
        "strata": _movers(items, strata),
        "error_rates": items["error_rates"].astype(object).fillna(SAMPLING_ONLY).value_counts().to_dict(),
    }


def findings_of(measures: pd.DataFrame) -> np.ndarray:
    """The column `finding`. Version 0.1.0 did not write it, so for its rows it is worked out from the interval."""
    together, support, low, high = (
        numbers(measures, name) for name in ("lexical_so", "support", "support_low", "support_high")
    )
    is_sampled = high > low
    implied = np.select(
        [together == 0, high == low, is_sampled & (support == 0), is_sampled & (support > 0)],
        FINDINGS[:4],
        NOT_RECORDED,
    )
    return np.where(measures["finding"].isna(), implied, measures["finding"].to_numpy(object))


def _zeros(answers: pd.DataFrame, min_n: int) -> list[Zero]:
    boot, findings, right = Bootstrap.over(answers["subject"], min_n), findings_of(answers), numbers(answers, "right")
    return [
        {
            "finding": name,
            "items": answers["item_id"][rows].nunique(),
            "accuracy": boot.where(rows).rate(right[rows]),
            **baselines(boot, answers, rows & ~np.isnan(right)),
        }
        for name in FINDINGS
        if (rows := findings == name).any()
    ]


def _movers(items: pd.DataFrame, strata: Strata) -> list[StratumDoubt]:
    support, low, high = (numbers(items, name) for name in ("support", "support_low", "support_high"))
    has_interval, own = ~np.isnan(low + high), strata.number_of(support)
    lower, higher = has_interval & (strata.number_of(low) < own), has_interval & (strata.number_of(high) > own)
    return [
        StratumDoubt(
            stratum=name,
            items=int(rows.sum()),
            could_be_lower=int(lower[rows].sum()),
            could_be_higher=int(higher[rows].sum()),
            could_move=int((lower | higher)[rows].sum()),
            without_interval=int((~has_interval)[rows].sum()),
        )
        for name, rows in strata.members(strata.of_all(support)).items()
    ]
