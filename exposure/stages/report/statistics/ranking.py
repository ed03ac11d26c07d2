"""Sums up the ranking probe: how high the right option stands, and how sure the model is of its choice."""

import pandas as pd

from exposure.stages.report.statistics.baselines import baselines
from exposure.stages.report.statistics.calibration import calibration
from exposure.stages.report.statistics.resampling import Bootstrap
from exposure.stages.report.statistics.summary_types import StratumRanking
from exposure.stages.report.statistics.variants import RANKING, numbers, rows_of, variants_of
from exposure.strata import Strata


def ranking(boot: Bootstrap, answers: pd.DataFrame, strata: Strata) -> list[StratumRanking]:
    """Gives the figures of the plainest questions that were ranked, by stratum and then for all."""
    if not (ranked := [variant for variant in variants_of(answers) if variant[2] == RANKING]):
        return []
    chosen = rows_of(answers, ranked[0])
    boot, answers = boot.where(chosen), answers[chosen]
    right, rank, options, of_the_right, of_the_chosen = (
        numbers(answers, name) for name in ("right", "right_rank", "options", "right_probability", "option_probability")
    )
    return [
        {
            "stratum": name,
            "n": int(rows.sum()),
            "accuracy": own.rate(right[rows]),
            **baselines(boot, answers, rows),
            "rank": own.mean(rank[rows]),
            "rank_by_chance": own.mean((options[rows] + 1) / 2),
            "reciprocal_rank": own.mean(1 / rank[rows]),
            "right_probability": own.mean(of_the_right[rows]),
            "confidence": calibration(own, of_the_chosen[rows], right[rows]),
        }
        for name, rows in strata.members(answers["stratum"].to_numpy()).items()
        for own in [boot.where(rows)]
    ]
