"""How accuracy changes with exposure, and which measure of exposure predicts it best."""

from collections.abc import Iterator
from typing import TypedDict

import numpy as np
import pandas as pd
from scipy import stats

from exposure.arrays import run_starts
from exposure.estimates import Estimate, no_estimate, points
from exposure.stages.report.context import Model, Models
from exposure.stages.report.fits import TREND_COLUMNS, Trend, auroc, logistic, trend
from exposure.stages.report.plots import Chart, Point
from exposure.stages.report.resampling import Bootstrap, Sample, ratio
from exposure.stages.report.sections import Section, in_method, model_finding, model_key, model_table, plot
from exposure.stages.report.sections.given_counts import GivenCounts
from exposure.stages.report.tables import RECALL, Cells, pick
from exposure.stages.report.wording import MEASURE_NAMES, TREND, best_of, claim, is_clear, verdict_on
from exposure.strata import bins_of_runs

_BIN_COUNTS = range(5, 26)
_FEWEST_BINS = 3


class Spearman(TypedDict):
    spearman: Estimate
    spearman_by_bins: dict[str, float | None]


class Predictor(Spearman):
    """How well one measure of exposure predicts recall."""

    measure: str
    auroc: Estimate
    log_odds_per_doubling: Estimate


class Trends(Section):
    @model_key("trend", order=130)
    def by_support(self, model: Model) -> Trend:
        main = model.main
        bounds = main["support_low"], main["support_high"]
        return trend(main.frame(TREND_COLUMNS), main["support"], self.context.min_n, bounds)

    @model_key("predictors", order=60)
    def predictors(self, model: Model) -> list[Predictor]:
        if len(np.unique(model.main["right"])) < 2:
            return []
        known = {name: model.main.where(~np.isnan(model.main[name])) for name in MEASURE_NAMES}
        return [_predictor(sample, name) for name, sample in known.items() if len(np.unique(sample[name])) > 1]

    @model_finding(order=40)
    def main_trend(self, model: Model) -> Iterator[str]:
        if self.by_support(model)["pooled"]["n"]:
            yield from _trend_in_words(self.by_support(model), "support")
        elif given := self.other(GivenCounts).recall(model):
            yield from _trend_in_words(given[0]["trend"], f"the given count {given[0]['given_count']}")

    @model_finding(order=70)
    def best_predictor(self, model: Model) -> Iterator[str]:
        areas = {MEASURE_NAMES[row["measure"]]: row["auroc"] for row in self.predictors(model)}
        return best_of(areas, "the measures of exposure")

    @in_method(order=120)
    def intervals(self) -> Iterator[str]:
        yield (
            "Intervals are at 95%, and come from resampling subjects. A trend is the slope of accuracy against "
            "log2(1 + support), with a score interval that is clustered by subject."
        )

    @model_table(
        "trends",
        "Change in accuracy when exposure doubles",
        RECALL,
        order=120,
        styles={"pooled": points, "within_relations": points},
    )
    def trend_rows(self, model: Model) -> Iterator[Cells]:
        trends: list[tuple[str, Trend | dict[str, Estimate] | None]] = [
            ("support", self.by_support(model)),
            ("support, drawn from its intervals", self.by_support(model)["drawn"]),
            *((f"given {each['given_count']}", each["trend"]) for each in self.other(GivenCounts).recall(model)),
        ]
        for exposure, found in trends:
            if found and found["pooled"]["n"]:
                yield {"exposure": exposure, "n": found["pooled"]["n"], **pick(found, "pooled", "within_relations")}

    @model_table(
        "predictors", "Which measure predicts recall", RECALL, order=150, styles={"measure": MEASURE_NAMES.__getitem__}
    )
    def predictor_rows(self, model: Model) -> Iterator[Cells]:
        return (pick(row, "measure", "auroc", "log_odds_per_doubling", "spearman") for row in self.predictors(model))

    @plot("predictors", order=90)
    def predictor_chart(self, models: Models) -> Chart:
        dots = [
            Point("", model.name, "auroc", MEASURE_NAMES[row["measure"]], row["auroc"])
            for model in models
            for row in self.predictors(model)
        ]
        caption = "How well each measure of exposure tells right answers from wrong ones."
        return Chart(caption, "", "AUROC", dots, level=0.5)


def _predictor(sample: Sample, measure: str) -> Predictor:
    values, right = sample[measure], sample["right"]
    relations = pd.factorize(sample.column("relation"), use_na_sentinel=False)[0]
    slope = logistic(sample.boot, np.log1p(values), right, relations)[1] * np.log(2)
    return {
        "measure": measure,
        "auroc": auroc(sample.boot, values, right),
        "log_odds_per_doubling": sample.boot.estimate(slope),
        **binned_spearman(sample.boot, values, right),
    }


def binned_spearman(boot: Bootstrap, values: np.ndarray, right: np.ndarray) -> Spearman:
    """Computes ExposureQA's statistic: the rank correlation of bins of exposure with their accuracy.

    It is averaged over the binnings into 5 to 25 bins.
    """
    _, rank, sizes = np.unique(values, return_inverse=True, return_counts=True)
    binnings = {wanted: bins_of_runs(sizes, wanted) for wanted in _BIN_COUNTS}
    # To sum the answers only once, we cut them wherever any binning does, and build each bin from those stretches.
    _, first, stretch = np.unique(sum(bins for bins, _ in binnings.values()), return_index=True, return_inverse=True)
    hits, n = (boot.sums(each, stretch[rank], len(first)) for each in (right, 1))
    by_count = {}
    for wanted, (bins, count) in binnings.items():
        if count >= _FEWEST_BINS:
            starts = run_starts(bins[first])
            accuracy = ratio(np.add.reduceat(hits, starts), np.add.reduceat(n, starts))
            ranks, order = stats.rankdata(accuracy, axis=0) - (count + 1) / 2, np.arange(count) - (count - 1) / 2
            by_count[wanted] = ratio(order @ ranks, np.sqrt((order**2).sum() * (ranks**2).sum(axis=0)))
    return {
        "spearman": boot.estimate(np.mean(list(by_count.values()), axis=0)) if by_count else no_estimate(len(values)),
        "spearman_by_bins": {
            str(count): None if np.isnan(each[0]) else float(each[0]) for count, each in by_count.items()
        },
    }


def _trend_in_words(found: Trend, measure: str) -> Iterator[str]:
    pooled, within = found["pooled"], found["within_relations"]
    each = f"with each doubling of {measure}"
    verbs = ("rises", "falls", "hardly changes")
    yield claim(pooled, TREND, f"accuracy changes {each}", *(f"Accuracy {verb} {each}" for verb in verbs))
    if found["relations"] > 1 and (is_clear(pooled) or is_clear(within)):
        it = "it" if is_clear(pooled) else f"{each}, accuracy"
        whether = "the trend holds within relations, or comes from differences between them"
        yield claim(within, TREND, whether, *(f"Within relations, {it} {verb}" for verb in verbs))
    name, effect = ("within_relations", within) if is_clear(within) else ("pooled", pooled)
    if found["drawn"] and is_clear(effect):
        drawn = found["drawn"][name]
        which = (
            "trend" if found["relations"] == 1 else "trend within relations" if effect is within else "overall trend"
        )
        survives = "survives" if verdict_on(drawn, 0) == verdict_on(effect, 0) else "does not survive"
        yield f"The {which} {survives} drawing each item's support from its interval: {points(drawn)}."
