"""Sets each checkpoint of a training run beside the one before it."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from exposure.items.questions import INVENTED
from exposure.stages.report.display.summary import TrainingSummary
from exposure.stages.report.statistics.learning import ages_of, learning, recency
from exposure.stages.report.statistics.variants import rows_of, variants_of
from exposure.store.readings import Read, Reading
from exposure.strata import Strata

_RANGES_OF_AGE = 3


def summarise_training(
    reads: Mapping[str, Read],
    answers: Mapping[str, pd.DataFrame],
    measures: Mapping[str, pa.Table],
    broken: Collection[str],
    strata: Strata,
    min_n: int,
    twins: Mapping[str, Collection[str]],
) -> dict[str, TrainingSummary]:
    """Has an entry for each model that has a reading. No model is compared with one whose answers look broken."""
    readings = {model: read for model, read in reads.items() if isinstance(read, Reading)}
    ordered = {model: _timed(answers[model], measures[model]) for model, each in readings.items() if each.is_ordered}
    all_ages = [ages_of(rows, readings[model].reads) for model, rows in ordered.items()]
    ages = Strata.equally_full(np.concatenate([np.zeros(0), *all_ages]), _RANGES_OF_AGE)
    found = {}
    for model, reading in readings.items():
        found[model] = own = TrainingSummary(
            is_ordered=reading.is_ordered,
            run=reading.run,
            reads=round(reading.reads, 6),
            step=reading.step,
            tokens=reading.tokens,
            learning=None,
            recency=None,
        )
        if model not in ordered:
            continue
        own["recency"] = recency(ordered[model], reading.reads, strata, ages, min_n)
        earlier = [name for name in ordered if name not in broken and readings[name].leads_to(reading)]
        if since := max(earlier, key=lambda name: readings[name].reads, default=None):
            learnt = learning(ordered[since], ordered[model], since, readings[since].reads, strata, min_n)
            if same := [name for name in earlier if name in twins.get(model, ())]:
                learnt["same_weights_as"] = same
            own["learning"] = learnt
    return found


def _timed(answers: pd.DataFrame, measures: pa.Table) -> pd.DataFrame:
    """The scored answers to the plainest questions. One with two hops or an invented subject has no time of its own."""
    is_main = rows_of(answers, variants_of(answers)[0]) & answers["right"].notna()
    answers = answers[is_main & answers["second_item_id"].isna() & (answers["kind"] != INVENTED)]
    return answers.merge(measures.select(["item_id", "last_seen"]).to_pandas(), "left", "item_id")
