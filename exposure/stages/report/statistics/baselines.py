"""The accuracy of guessing: by chance among the options, and by always giving the relation's commonest answer."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exposure.estimates import Estimate
from exposure.stages.report.statistics.resampling import Bootstrap
from exposure.stages.report.statistics.summary_types import Baselines
from exposure.stages.report.statistics.variants import numbers

BASELINES = ("chance", "commonest_answer")


def is_commonest_right(accepted: pa.ChunkedArray, groups: np.ndarray) -> np.ndarray:
    """Tells for each question whether it accepts its group's commonest answer. It is NaN if it accepts none.

    `accepted` has each question's answers, with the main one first. A tie goes to the first in the alphabet.
    """
    lists = accepted.combine_chunks()
    row = pc.list_parent_indices(lists).to_numpy()
    text = pd.factorize(pc.utf8_lower(pc.list_flatten(lists)).to_pandas(), sort=True)[0]
    is_main = np.diff(row, prepend=-1) > 0
    counts = pd.DataFrame({"group": groups[row][is_main], "text": text[is_main]}).groupby(["group", "text"]).size()
    ranked = counts.sort_values(ascending=False, kind="stable").reset_index().drop_duplicates("group")
    is_hit = text == ranked.set_index("group")["text"].reindex(groups[row]).to_numpy()
    hits, names = (np.bincount(row, weights, len(lists)) for weights in (is_hit, None))
    return np.where(names > 0, hits > 0, np.nan)


def baselines(boot: Bootstrap, answers: pd.DataFrame, rows: np.ndarray | None = None) -> Baselines:
    """`answers` has a column for each baseline, with its chance of being right. `rows` picks some of the answers."""
    rows = np.ones(len(answers), bool) if rows is None else rows
    own = boot.where(rows)
    chance, commonest = (numbers(answers, name)[rows] for name in BASELINES)
    return {"chance": own.mean(chance), "commonest_answer": own.rate(commonest)}


def lead_over_baselines(boot: Bootstrap, answers: pd.DataFrame) -> dict[str, Estimate]:
    return {name: boot.difference(numbers(answers, "right") - numbers(answers, name)) for name in BASELINES}
