"""How well each of a model's confidences tells its right answers from its wrong ones. docs/method.md defines them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypedDict

import numpy as np
from scipy.special import logit

from exposure.estimates import Estimate, probability
from exposure.stages.report.context import Model, Models
from exposure.stages.report.fits import auroc
from exposure.stages.report.plots import Chart, Point
from exposure.stages.report.resampling import Bootstrap, Sample, ratio
from exposure.stages.report.sections import (
    Section,
    basis,
    headline,
    in_method,
    model_finding,
    model_key,
    model_table,
    once,
    plot,
)
from exposure.stages.report.sections.asking import Asking
from exposure.stages.report.tables import CONFIDENCE_AND_ERRORS, Cells, Styles
from exposure.stages.report.wording import ACCURACY, BRIER, best_of, claim
from exposure.strata import quantile_bins


class Source(NamedTuple):
    column: str
    """The column of `scores` that holds this confidence."""
    term: str
    """Its name in the data of the plots."""
    title: str
    """Its name for a reader."""
    definition: str


# The report leads with the first of these that a model has.
CONFIDENCES = {
    "option": Source(
        "option_probability",
        "option probability",
        "probability of the option",
        "the chosen option's probability, normalised over the options",
    ),
    "span": Source(
        "span_probability",
        "span probability",
        "probability of the answer",
        "the probability of the words that hold the answer",
    ),
    "logprob": Source(
        "answer_probability",
        "token probability",
        "probability per token",
        "the geometric mean of the probabilities of the reply's tokens",
    ),
    "self_consistency": Source(
        "self_consistency", "self-consistency", "agreement of samples", "the share of sampled replies that agree"
    ),
    "verbalised": Source("verbalised", "verbalised confidence", "stated confidence", "the one that the model states"),
    "p_true": Source(
        "p_true", "P(True)", "self-check, P(True)", "the probability that the model calls its answer true"
    ),
}
_LABELS = {each.term: each.title for each in CONFIDENCES.values()}
_STYLES: Styles = {"confidence": lambda name: CONFIDENCES[name].title}
BINS = 10
_COVERAGES = np.linspace(0.05, 1, 20)
_FOLDS = 5
_MOST_ROWS_IN_A_FIT = 100_000

Calibrations = dict[str, dict[str, Estimate]]
"""By the name of the confidence, and then by the measure of its calibration."""


class ReliabilityPoint(TypedDict):
    bin: int
    confidence: float
    accuracy: Estimate


class RiskPoint(TypedDict):
    threshold: float
    coverage: float
    risk: Estimate


class Curves(TypedDict):
    reliability: list[ReliabilityPoint]
    risk_coverage: list[RiskPoint]


class Confidence(Section):
    @once
    def columns(self, model: Model) -> dict[str, str]:
        """The column of each confidence that this model has."""
        return {name: each.column for name, each in CONFIDENCES.items() if np.isfinite(model.main[each.column]).any()}

    @model_key("leading_confidence", order=110)
    def leading(self, model: Model) -> str | None:
        return next(iter(self.columns(model)), None)

    @once
    def by_stratum(self, model: Model) -> dict[str, Calibrations]:
        return self._calibrations(model, self.context.by_stratum(model, model.main))

    @once
    def by_relation(self, model: Model) -> dict[str, Calibrations]:
        return self._calibrations(model, model.main.by("relation"))

    @model_key("curves", order=50)
    def all_curves(self, model: Model) -> dict[str, Curves]:
        main = model.main
        return {name: curves(main.boot, main[column], main["right"]) for name, column in self.columns(model).items()}

    @model_key("recalibration", order=80)
    def recalibrated(self, model: Model) -> dict[str, dict[str, Estimate] | None]:
        main = model.main
        return {
            name: recalibration(main.boot, main[column], main["support"], main["right"])
            for name, column in self.columns(model).items()
        }

    @headline(order=30)
    def against_accuracy(self, model: Model) -> Iterator[str]:
        if leading := self.leading(model):
            gap = self.by_stratum(model)["all"][leading]["overconfidence"]
            wordings = (f"On average its confidence is {side} its accuracy" for side in ("above", "below", "close to"))
            yield claim(gap, ACCURACY, "its confidence is above or below its accuracy", *wordings)

    @model_finding(order=80)
    def how_calibrated(self, model: Model) -> Iterator[str]:
        if (leading := self.leading(model)) is None:
            return
        figures = self.by_stratum(model)["all"]
        for gap in self.other(Asking).gaps(model):
            if gap["lacks"] == leading == "span":
                yield (
                    f"In {gap['count']:,} of its {gap['of']:,} replies no words were found that hold an answer, "
                    "so those have no confidence."
                )
        if len(figures) > 1:
            areas = {f"the {CONFIDENCES[name].title}": each["auroc"] for name, each in figures.items()}
            yield from best_of(areas, "its confidences")
        if (gain := (self.recalibrated(model)[leading] or {}).get("gain")) and BRIER.verdict_on(gain) == "above":
            fall = probability(gain)
            yield (
                "Knowing the exposure improves its confidence on held-out subjects: "
                f"the mean squared error (Brier score) falls by {fall}."
            )

    @in_method(order=110)
    def main_confidence_in_method(self) -> Iterator[str]:
        return self.main_confidence()

    @basis(order=20)
    def main_confidence(self) -> Iterator[str]:
        leading = filter(None, map(self.leading, self.context.sound_models))
        if definitions := dict.fromkeys(CONFIDENCES[name].definition for name in leading):
            yield f"Confidence is {', or else '.join(definitions)}."

    @model_table("calibration", "Confidence and calibration", CONFIDENCE_AND_ERRORS, order=410, styles=_STYLES)
    def strata_rows(self, model: Model) -> Iterator[Cells]:
        return self._rows(model, "stratum", self.by_stratum(model))

    @model_table("relation_calibration", "Calibration by relation", CONFIDENCE_AND_ERRORS, order=420, styles=_STYLES)
    def relation_rows(self, model: Model) -> Iterator[Cells]:
        return self._rows(model, "relation", self.by_relation(model))

    @model_table(
        "recalibration",
        "Confidence recalibrated without and with exposure",
        CONFIDENCE_AND_ERRORS,
        order=430,
        styles=_STYLES,
    )
    def recalibration_rows(self, model: Model) -> Iterator[Cells]:
        return ({"confidence": name, **figures} for name, figures in self.recalibrated(model).items() if figures)

    @plot("reliability", order=70)
    def reliability_chart(self, models: Models) -> Chart:
        dots = [
            Point(CONFIDENCES[name].term, model.name, "accuracy", row["confidence"], row["accuracy"])
            for model in models
            for name, own in self.all_curves(model).items()
            for row in own["reliability"]
        ]
        caption = "Accuracy against confidence, in ten bins. On the diagonal, a model is calibrated."
        return Chart("Calibration: {}", caption, "Confidence", "Accuracy", dots, "diagonal", labels=_LABELS)

    @plot("risk_coverage", order=80)
    def risk_chart(self, models: Models) -> Chart:
        dots = [
            Point(CONFIDENCES[name].term, model.name, "risk", row["coverage"], row["risk"])
            for model in models
            for name, own in self.all_curves(model).items()
            for row in own["risk_coverage"]
        ]
        caption = "The share that is wrong, if the model gives only its most confident answers."
        return Chart("Risk: {}", caption, "Share answered", "Share wrong", dots, "band", labels=_LABELS)

    def _calibrations(self, model: Model, groups: Mapping[str, Sample]) -> dict[str, Calibrations]:
        columns = self.columns(model)
        return {
            group: {name: calibration(sample.boot, sample[column], sample["right"]) for name, column in columns.items()}
            for group, sample in groups.items()
        }

    def _rows(self, model: Model, column: str, groups: Mapping[str, Calibrations]) -> Iterator[Cells]:
        for name in self.columns(model):
            for group, figures in groups.items():
                yield {"confidence": name, column: group, "n": figures[name]["mean"]["n"], **figures[name]}


def calibration(boot: Bootstrap, confidence: np.ndarray, right: np.ndarray) -> dict[str, Estimate]:
    known = ~np.isnan(confidence)
    boot, confidence, right = boot.where(known), confidence[known], right[known]
    n = boot.sums(1)[0]

    def ece(bins: np.ndarray, count: int) -> Estimate:
        return boot.estimate(ratio(np.abs(boot.sums(confidence - right, bins, count)).sum(axis=0), n))

    return {
        "mean": boot.mean(confidence),
        "overconfidence": boot.mean(confidence - right),
        "ece_equal_width": ece(_width_bins(confidence), BINS),
        "ece_equal_mass": ece(*quantile_bins(confidence, BINS)),
        "brier": boot.mean((confidence - right) ** 2),
        "auroc": auroc(boot, confidence, right),
    }


def curves(boot: Bootstrap, confidence: np.ndarray, right: np.ndarray) -> Curves:
    """Computes the reliability diagram, and the share wrong among the most confident answers.

    Answers of equal confidence always fall on the same side of a threshold.
    """
    known = ~np.isnan(confidence)
    boot, confidence, right = boot.where(known), confidence[known], right[known]
    bins = _width_bins(confidence)
    reliability: list[ReliabilityPoint] = [
        {"bin": number, "confidence": float(confidence[rows].mean()), "accuracy": boot.where(rows).rate(right[rows])}
        for number in range(BINS)
        if (rows := bins == number).any()
    ]
    cuts = np.unique(np.quantile(confidence, 1 - _COVERAGES, method="higher")) if len(confidence) else np.zeros(0)
    risks: list[RiskPoint] = [
        {"threshold": float(cut), "coverage": float(rows.mean()), "risk": boot.where(rows).rate(1 - right[rows])}
        for cut in cuts[::-1]
        for rows in [confidence >= cut]
    ]
    return {"reliability": reliability, "risk_coverage": risks}


def _width_bins(confidence: np.ndarray) -> np.ndarray:
    """A value on an edge belongs to the bin below, as in scikit-learn."""
    return np.searchsorted(np.arange(1, BINS) / BINS, confidence)


def recalibration(
    boot: Bootstrap, confidence: np.ndarray, support: np.ndarray, right: np.ndarray
) -> dict[str, Estimate] | None:
    """Tests whether knowing a fact's exposure improves a confidence, on subjects that the fit did not see.

    `gain` is how much lower the Brier score is with exposure than without. Returns None if no fit is possible.
    """
    from sklearn.linear_model import LogisticRegression

    known = ~np.isnan(confidence) & ~np.isnan(support)
    boot, confidence, right = boot.where(known), confidence[known], right[known]
    features = np.column_stack([logit(confidence.clip(1e-3, 1 - 1e-3)), np.log1p(support[known])])
    fold = boot.cluster % _FOLDS
    predicted = np.zeros((2, len(right)))
    for number in np.unique(fold):
        seen = np.random.default_rng(0).permutation(np.flatnonzero(fold != number))[:_MOST_ROWS_IN_A_FIT]
        if len(seen) < boot.min_n or len(np.unique(right[seen])) < 2:
            return None
        for width in (1, 2):
            model = LogisticRegression().fit(features[seen, :width], right[seen])
            predicted[width - 1, fold == number] = model.predict_proba(features[fold == number, :width])[:, 1]
    if not len(right):
        return None
    without, with_exposure = (predicted - right) ** 2
    return {
        "brier_raw": boot.mean((confidence - right) ** 2),
        "brier_without": boot.mean(without),
        "brier_with": boot.mean(with_exposure),
        "gain": boot.mean(without - with_exposure),
        "auroc_without": auroc(boot, predicted[0], right),
        "auroc_with": auroc(boot, predicted[1], right),
    }
