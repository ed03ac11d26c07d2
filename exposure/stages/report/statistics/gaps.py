"""Counts the replies that lack an answer, a span or a readable confidence.

They are counted by stratum, since a model that fails to answer mainly about rare facts would bend the trend.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from exposure.stages.report.statistics.summary_types import Gap
from exposure.stages.report.statistics.variants import RANKING
from exposure.strata import Strata

_COLUMNS = ["stratum", "protocol", "right", "reason", "has_span", "span_probability", "verbalised", "verbalised_reason"]


def gaps(answers: pd.DataFrame, strata: Strata) -> list[Gap]:
    """`has_span` is 1 or 0, and NaN for scores that were made before spans were looked for."""
    answers = answers.reindex(columns=_COLUMNS)
    names = strata.names_for(answers["stratum"].to_numpy())
    written = answers[answers["right"].notna() & answers["has_span"].notna() & (answers["protocol"] != RANKING)]
    spans = written[written["has_span"] == 1]
    stated = answers[answers["right"].notna() & (answers["verbalised"].notna() | answers["verbalised_reason"].notna())]

    def counted(lacks: str, among: pd.DataFrame, is_lacking: pd.Series, why: str | None = None) -> Iterator[Gap]:
        rows = among[is_lacking]
        reasons = rows[why].astype(object).fillna("") if why else np.full(len(rows), "")
        for reason, own in rows["stratum"].groupby(reasons):
            by_stratum = own.value_counts().reindex(names, fill_value=0).to_dict()
            yield Gap(lacks=lacks, reason=str(reason) or None, count=len(own), of=len(among), strata=by_stratum)

    # A model that gives no probabilities at all, such as one whose answers were imported, has no gap to explain.
    lacks_probability = spans["span_probability"].isna() & spans["span_probability"].notna().any()
    return [
        *counted("answer", answers, answers["right"].isna(), "reason"),
        *counted("span", written, written["has_span"] == 0),
        *counted("span_probability", spans, lacks_probability),
        *counted("stated_confidence", stated, stated["verbalised"].isna(), "verbalised_reason"),
    ]
