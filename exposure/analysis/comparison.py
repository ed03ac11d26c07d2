"""What changed between two models that were asked the same questions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from exposure.analysis.intervals import Estimate
from exposure.analysis.resampling import Bootstrap
from exposure.analysis.strata import UNKNOWN, Strata
from exposure.analysis.summary import rows_of, variants_of
from exposure.quiz.questions import CLOSED_BOOK
from exposure.quiz.scoring import contains

_PAIR = ["question_id", "protocol", "run"]
_WORDINGS = ("template", "simple", "complex")


def paired(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """The later model's rows, with the earlier one's marks. Both have the text of the answer."""
    earlier = before.loc[before["em"].notna(), [*_PAIR, "em", "answer"]]
    both = after[after["em"].notna()].merge(earlier, on=_PAIR, suffixes=("", "_before"))
    words = [
        both[name].str.lower().str.replace(r"[\s.,;:!?\"'()-]+", " ", regex=True).str.strip()
        for name in ("answer", "answer_before")
    ]
    return both.assign(is_reworded=(words[0] != words[1]).to_numpy(bool))


def compare(both: pd.DataFrame, strata: Strata, min_n: int) -> list[dict[str, Any]]:
    """On the plainest questions that both answered, by the later model's exposure."""
    both = both[rows_of(both, variants_of(both)[0])]
    boot, (was, now) = Bootstrap.over(both["subject"], min_n), both[["em_before", "em"]].to_numpy(float).T
    outcomes = {
        "gained": now > was,
        "lost": now < was,
        "changed": (now + was == 0) & both["is_reworded"].to_numpy(),
    }
    names = [*strata.names, *[UNKNOWN] * bool((both["stratum"] == UNKNOWN).any())]
    parts = {name: (both["stratum"] == name).to_numpy() for name in names} | {"all": np.ones(len(both), bool)}
    return [
        {"stratum": name, "n": int(rows.sum())}
        | {
            outcome: boot.where(rows).rate(flags[rows].astype(float)) | {"count": int(flags[rows].sum())}
            for outcome, flags in outcomes.items()
        }
        | {"difference": _difference(boot.where(rows), (now - was)[rows])}
        for name, rows in parts.items()
    ]


def editing(both: pd.DataFrame, edits: Mapping[str, Sequence[str]], min_n: int) -> dict[str, Any]:
    """`edits` are the new answers by item id. Neighbours share a subject or a relation with an edited fact."""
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
    is_untouched = (~both["is_reworded"] | ((both["em"] == 1) & (both["em_before"] == 1))).to_numpy(float)
    return {
        "edit_success": boot.rate(np.where(is_plain, says_it, np.nan)),
        "paraphrases": boot.rate(np.where(is_plain, np.nan, says_it)),
        "neighbours_untouched": boot.rate(np.where(is_near & ~is_edited & is_plain, is_untouched, np.nan)),
    }


def _difference(boot: Bootstrap, changes: np.ndarray) -> Estimate:
    """Where nothing changed, no resample does either, and the bound on the share that could have stands in."""
    found = boot.mean(changes)
    if found["value"] is not None and found["low"] == found["high"]:
        slack = boot.rate(np.zeros(len(changes)))["high"] or 0
        found["low"], found["high"] = max(found["value"] - slack, -1), min(found["value"] + slack, 1)
    return found
