"""The counts that came with the items, as in exposureQA.json: recall by each, and how they compare with ours."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypedDict

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import stats

from exposure.estimates import Estimate, probability
from exposure.stages.report.answers import about_one_item, numbers
from exposure.stages.report.context import Model, Models
from exposure.stages.report.fits import Trend, trend
from exposure.stages.report.plots import Chart, with_baselines
from exposure.stages.report.resampling import Bootstrap, Sample, StratumAccuracy, ratio
from exposure.stages.report.sections import Section, finding, model_key, model_table, plot, summary_key, table
from exposure.stages.report.tables import RECALL, SURENESS_OF_COUNTS, Cells
from exposure.stages.report.wording import MEASURE_NAMES

_OURS = ("support", "lexical_sro", "lexical_so", "subject_frequency")
_MOST_PLOTTED = 3


class GivenCountRecall(TypedDict):
    """A model's recall by a count that came with the items."""

    given_count: str
    strata: list[StratumAccuracy]
    trend: Trend


class CountAgreement(TypedDict):
    """A count that came with the items, beside one of our measures."""

    given_count: str
    measure: str
    items: int
    spearman: Estimate
    median_ratio: float | None
    """Ours divided by theirs, where neither is 0."""
    only_given: int
    only_ours: int


class GivenCounts(Section):
    @cached_property
    def given(self) -> pd.DataFrame:
        """Has a column for each count's name, and a row for each item that has any, indexed by its id."""
        items = self.context.store.read("items", ["item_id", "given_counts"])
        items = items.filter(pc.is_valid(items["given_counts"]))
        counts = [json.loads(text) for text in items["given_counts"].to_pylist()]
        return pd.DataFrame(counts, items["item_id"].to_pylist(), dtype=float)

    @model_key("given_counts", order=180)
    def recall(self, model: Model) -> list[GivenCountRecall]:
        if self.given.empty:
            return []
        # The strata of `report.equal_strata` follow our support, and need not suit a given count.
        answers, strata, min_n = about_one_item(model.answers), self.context.study.strata, self.context.min_n
        sample, given = Sample.of(answers, min_n), self.given.reindex(answers["item_id"])
        return [
            {
                "given_count": name,
                "strata": [
                    {"stratum": stratum, **sample.where(rows).accuracy()}
                    for stratum, rows in strata.members(strata.of_all(counts)).items()
                ],
                "trend": trend(answers, counts, min_n),
            }
            for name in map(str, given)
            if np.isfinite(counts := numbers(given, name)).any()
        ]

    @summary_key("given_counts", order=60)
    def agreement(self) -> list[CountAgreement]:
        """Where no corpus was counted, the support is itself a given count, and there is nothing to compare."""
        if not self.context.chosen.shards or self.given.empty:
            return []
        subjects = self.context.store.read("items", ["item_id", "subject"])
        ours = self.context.measures.join(subjects, "item_id").sort_by("item_id").to_pandas()
        ours["subject"] = ours["subject"].fillna(ours["item_id"])
        return agreement_of_counts(self.given, ours.set_index("item_id"), self.context.min_n)

    @finding(order=30)
    def against_our_support(self, models: Models) -> Iterator[tuple[str, list[str]]]:
        sentences = [
            f"Over {row['items']:,} items, the rank correlation of {row['given_count']} with our support is "
            f"{probability(row['spearman'])}. It finds {row['only_given']:,} items that we do not, "
            f"and we find {row['only_ours']:,} that it does not."
            for row in self.agreement()
            if row["measure"] == "support"
        ]
        yield "The counts that came with the items", sentences

    @model_table("given_count_accuracy", "Accuracy by the counts that came with the items", RECALL, order=170)
    def recall_rows(self, model: Model) -> Iterator[Cells]:
        return ({"given_count": each["given_count"], **row} for each in self.recall(model) for row in each["strata"])

    @table(
        "given_counts",
        "The counts that came with the items, beside ours",
        SURENESS_OF_COUNTS,
        order=830,
        styles={"measure": MEASURE_NAMES.__getitem__},
    )
    def agreement_rows(self, models: Models) -> Sequence[Cells]:
        return self.agreement()

    @plot("given_counts", order=40)
    def chart(self, models: Models) -> Chart:
        dots = [
            dot
            for model in models
            for each in self.recall(model)[:_MOST_PLOTTED]
            for row in each["strata"][:-1]
            for dot in with_baselines(each["given_count"], model, row["stratum"], row["accuracy"], row)
        ]
        return Chart(
            "Accuracy by {}", "Accuracy by the counts that came with the items.", "Given count", "Accuracy", dots
        )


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
