"""Uses the counts that came with the items: sets recall against them, and compares them with ours."""

import numpy as np
import pandas as pd
from scipy import stats

from exposure.items.questions import INVENTED
from exposure.stages.report.statistics.baselines import baselines
from exposure.stages.report.statistics.resampling import Bootstrap, ratio
from exposure.stages.report.statistics.summary_types import CountAgreement, GivenCountRecall
from exposure.stages.report.statistics.trend import trend
from exposure.stages.report.statistics.variants import numbers, rows_of, variants_of
from exposure.strata import Strata

_OURS = ("support", "lexical_sro", "lexical_so", "subject_frequency")


def recall_by_given_counts(
    answers: pd.DataFrame, given: pd.DataFrame, strata: Strata, min_n: int
) -> list[GivenCountRecall]:
    """`given` has a column for each count, and is indexed by item id."""
    # An item's count says nothing about an invented subject, or about a question that needs a second fact.
    is_about_the_item = (answers["kind"] != INVENTED) & answers["second_item_id"].isna()
    main = answers[rows_of(answers, variants_of(answers)[0]) & answers["right"].notna() & is_about_the_item]
    boot, right, given = Bootstrap.over(main["subject"], min_n), numbers(main, "right"), given.reindex(main["item_id"])
    return [
        {
            "given_count": name,
            "strata": [
                {
                    "stratum": stratum,
                    "n": int(rows.sum()),
                    "accuracy": boot.where(rows).rate(right[rows]),
                    **baselines(boot, main, rows),
                }
                for stratum, rows in strata.members(strata.of_all(counts)).items()
            ],
            "trend": trend(main, counts, min_n),
        }
        for name in given
        if isinstance(name, str) and np.isfinite(counts := numbers(given, name)).any()
    ]


def agreement_of_counts(given: pd.DataFrame, ours: pd.DataFrame, min_n: int) -> list[CountAgreement]:
    """Both frames are indexed by item id. `ours` has our measures, and the `subject` by which items are resampled."""
    boot, given, found = Bootstrap.over(ours["subject"], min_n), given.reindex(ours.index), []
    for name in map(str, given):
        # A count that is named for one of our measures, such as olmo.lexical_so, is compared with that one alone.
        for measure in [each for each in _OURS if name.endswith(each)] or _OURS:
            theirs, own = numbers(given, name), numbers(ours, measure)
            if (known := ~np.isnan(theirs + own)).any():
                found.append(_agreement(boot.where(known), name, measure, theirs[known], own[known]))
    return found


def _agreement(boot: Bootstrap, name: str, measure: str, theirs: np.ndarray, ours: np.ndarray) -> CountAgreement:
    has_theirs, has_ours = theirs >= 0.5, ours >= 0.5
    both = has_theirs & has_ours
    return CountAgreement(
        given_count=name,
        measure=measure,
        items=len(ours),
        spearman=boot.estimate(_correlation(boot, stats.rankdata(theirs), stats.rankdata(ours))),
        median_ratio=float(np.median(ours[both] / theirs[both])) if both.any() else None,
        only_given=int((has_theirs & ~has_ours).sum()),
        only_ours=int((has_ours & ~has_theirs).sum()),
    )


def _correlation(boot: Bootstrap, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    n = boot.sums(1)[0]

    def covariance(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return n * boot.sums(one * other)[0] - boot.sums(one)[0] * boot.sums(other)[0]

    x, y = x - x.mean(), y - y.mean()
    return ratio(covariance(x, y), np.sqrt((covariance(x, x) * covariance(y, y)).clip(min=0))).clip(-1, 1)
