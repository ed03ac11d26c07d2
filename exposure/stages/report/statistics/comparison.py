"""Measures what changed between two models that were asked the same questions."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from exposure.estimates import Estimate
from exposure.items.questions import CLOSED_BOOK
from exposure.language.answers import contains
from exposure.stages.report.statistics.resampling import Bootstrap
from exposure.stages.report.statistics.summary_types import CountedRate, StratumChange
from exposure.stages.report.statistics.variants import rows_of, variants_of
from exposure.strata import Strata

_PAIR = ["question_id", "protocol", "run"]
_WORDINGS = ("template", "simple", "complex")


def paired(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """Joins two models' scored answers to the same questions.

    The earlier model's columns become `em_before` and `answer_before`. `is_reworded` tells whether the texts differ.
    """
    earlier = before.loc[before["right"].notna(), [*_PAIR, "right", "answer"]]
    both = after[after["right"].notna()].merge(earlier, on=_PAIR, suffixes=("", "_before"))
    words = [
        both[name].str.lower().str.replace(r"[\s.,;:!?\"'()-]+", " ", regex=True).str.strip()
        for name in ("answer", "answer_before")
    ]
    return both.assign(is_reworded=(words[0] != words[1]).to_numpy(bool))


def compare(both: pd.DataFrame, strata: Strata, min_n: int) -> list[StratumChange]:
    """Compares the models on the plainest questions that both answered, in the strata of the later model."""
    both = both[rows_of(both, variants_of(both)[0])]
    boot, (was, now) = Bootstrap.over(both["subject"], min_n), both[["right_before", "right"]].to_numpy(float).T
    is_wrong_in_other_words = (now + was == 0) & both["is_reworded"].to_numpy()
    return [
        StratumChange(
            stratum=name,
            n=int(rows.sum()),
            gained=_counted(boot.where(rows), (now > was)[rows]),
            lost=_counted(boot.where(rows), (now < was)[rows]),
            changed=_counted(boot.where(rows), is_wrong_in_other_words[rows]),
            difference=boot.where(rows).difference((now - was)[rows]),
        )
        for name, rows in strata.members(both["stratum"].to_numpy()).items()
    ]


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
