"""Measures what the passages of the user's retriever add to closed-book accuracy, in each stratum."""

import numpy as np
import pandas as pd

from exposure.items.questions import CLOSED_BOOK, RETRIEVED
from exposure.stages.report.statistics.baselines import baselines
from exposure.stages.report.statistics.resampling import Bootstrap
from exposure.stages.report.statistics.summary_types import StratumRetrieval
from exposure.stages.report.statistics.variants import numbers, rows_of, variants_of
from exposure.strata import Strata

_PAIR = ["item_id", "run"]


def retrieval(boot: Bootstrap, answers: pd.DataFrame, strata: Strata) -> list[StratumRetrieval]:
    """Pairs the scored answers of the plainest kind and protocol that were asked both ways.

    An item that was answered only one way is left out, since a retriever tends to have nothing for the rare ones.
    """
    variants = variants_of(answers)
    both_ways = [each for each in variants if each[1] == RETRIEVED and (each[0], CLOSED_BOOK, each[2]) in variants]
    if not both_ways:
        return []
    kind, _, protocol = both_ways[0]
    closed_book = answers.loc[rows_of(answers, (kind, CLOSED_BOOK, protocol)), [*_PAIR, "right"]].drop_duplicates(_PAIR)
    closed = numbers(answers[_PAIR].merge(closed_book, how="left", on=_PAIR), "right")
    is_paired = rows_of(answers, both_ways[0]) & ~np.isnan(closed)
    boot, answers, closed = boot.where(is_paired), answers[is_paired], closed[is_paired]
    opened = numbers(answers, "right")
    return [
        {
            "stratum": name,
            "n": int(rows.sum()),
            "closed_book": boot.where(rows).rate(closed[rows]),
            "retrieved": boot.where(rows).rate(opened[rows]),
            "difference": boot.where(rows).difference((opened - closed)[rows]),
            "answer_in_passages": boot.where(rows).rate(numbers(answers, "answer_in_passages")[rows]),
            **baselines(boot, answers, rows),
        }
        for name, rows in strata.members(answers["stratum"].to_numpy()).items()
    ]
