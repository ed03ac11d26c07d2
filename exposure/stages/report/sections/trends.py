"""How accuracy changes with exposure, and which measure of exposure predicts it best."""

from collections.abc import Iterator
from typing import Literal, TypedDict

import numpy as np
import pandas as pd
from scipy import stats

from exposure.arrays import run_starts
from exposure.estimates import Estimate, no_estimate, points
from exposure.stages.report.context import Model, Models
from exposure.stages.report.fits import TREND_COLUMNS, Trend, auroc, logistic, trend
from exposure.stages.report.plots import Chart, Point
from exposure.stages.report.resampling import Bootstrap, Sample, ratio
from exposure.stages.report.sections import Section, headline, in_method, model_finding, model_key, model_table, plot
from exposure.stages.report.sections.given_counts import GivenCounts
from exposure.stages.report.tables import RECALL, Cells, pick
from exposure.stages.report.wording import MEASURE_NAMES, TREND, best_of, claim, is_clear, verdict_on
from exposure.strata import bins_of_runs

_BIN_COUNTS = range(5, 26)
_FEWEST_BINS = 3
# The data of the plot names the measures as ExposureQA does.
_IN_EXPOSUREQA = MEASURE_NAMES | {
    "lexical_sro": "lexical S-R-O",
    "lexical_so": "lexical S-O",
    "subject_frequency": "subject frequency",
}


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

    @headline(order=20)
    def main_trend(self, model: Model) -> Iterator[str]:
        if not (found := self._main(model)):
            yield "No item has a known support, so there is no trend to measure."
        elif len(marks := np.unique(model.main["right"])) == 1:
            yield f"Every answer is {'right' if marks[0] else 'wrong'}, so there is no trend to measure."
        else:
            yield trend_in_words(*found)

    @model_finding(order=25)
    def other_trends(self, model: Model) -> Iterator[str]:
        if found := self._main(model):
            yield from _checks_in_words(*found)

    def _main(self, model: Model) -> tuple[Trend, str] | None:
        """The trend by support, or else by the first given count, with the name of that measure."""
        if self.by_support(model)["pooled"]["n"]:
            return self.by_support(model), "support"
        given = self.other(GivenCounts).recall(model)
        return (given[0]["trend"], f"the given count {given[0]['given_count']}") if given else None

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
        if any(leading_trend(self.by_support(model)) != "pooled" for model in self.context.sound_models):
            yield "The trend within relations has an intercept for each relation."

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
            Point("", model.name, "auroc", _IN_EXPOSUREQA[row["measure"]], row["auroc"])
            for model in models
            for row in self.predictors(model)
        ]
        caption = (
            "How well support, or the number of documents that hold certain words, tells right answers from wrong "
            "ones. An AUROC of 0.5 is a guess."
        )
        labels = {term: MEASURE_NAMES[name].removeprefix("documents with ") for name, term in _IN_EXPOSUREQA.items()}
        return Chart("What predicts recall", caption, "", "AUROC", dots, level=0.5, labels=labels, is_share=False)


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


def leading_trend(found: Trend) -> Literal["pooled", "within_relations"]:
    """Easy relations are often the frequent ones, so among several only the trend within them is not confounded."""
    return "within_relations" if found["relations"] > 1 else "pooled"


def trend_in_words(found: Trend, measure: str) -> str:
    pooled, within = found["pooled"], found["within_relations"]
    each, verbs = f"with each doubling of {measure}", ("rises", "falls", "hardly changes")
    if leading_trend(found) == "pooled":
        return claim(pooled, TREND, f"accuracy changes {each}", *(f"Accuracy {verb} {each}" for verb in verbs))
    if is_clear(within) or not is_clear(pooled):
        wordings = (f"Within relations, accuracy {verb} {each}" for verb in verbs)
        return claim(within, TREND, f"accuracy changes {each}, within relations", *wordings)
    outcome = "cannot be measured" if within["value"] is None else f"is not significant, at {points(within)}"
    return (
        f"Within relations, the change in accuracy {each} {outcome}; the raw trend of {points(pooled)} is "
        "significant, but may come only from differences between the relations."
    )


def _checks_in_words(found: Trend, measure: str) -> Iterator[str]:
    """Backs up a significant trend with its test against the doubt in the counts, and with the raw trend."""
    if not is_clear(effect := found[name := leading_trend(found)]):
        return
    if found["drawn"]:
        drawn, which = found["drawn"][name], "trend" if name == "pooled" else "trend within relations"
        survives = "survives" if verdict_on(drawn, 0) == verdict_on(effect, 0) else "does not survive"
        yield f"The {which} {survives} drawing each item's support from its interval: {points(drawn)}."
    if name != "pooled":
        yield (
            f"The raw trend, which includes the differences between relations, is {points(found['pooled'])} "
            f"for each doubling of {measure}."
        )
