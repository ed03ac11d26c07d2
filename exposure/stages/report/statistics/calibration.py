"""Measures how well a confidence tells right answers from wrong ones. docs/analysis.md has the formulas."""

import numpy as np

from exposure.estimates import Estimate, no_estimate, wilson
from exposure.stages.report.statistics.resampling import Bootstrap, ratio
from exposure.stages.report.statistics.summary_types import Curves, ReliabilityPoint, RiskPoint
from exposure.strata import quantile_bins

# The column of `scores` that holds each confidence. The report leads with the first that a model has.
CONFIDENCES = {
    "option": "option_probability",
    "span": "span_probability",
    "logprob": "answer_probability",
    "self_consistency": "self_consistency",
    "verbalised": "verbalised",
    "p_true": "p_true",
}
BINS = 10
_RANK_BINS = 256
_COVERAGES = np.linspace(0.05, 1, 20)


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


def auroc(boot: Bootstrap, score: np.ndarray, right: np.ndarray) -> Estimate:
    """Returns the chance that a right answer has a higher score than a wrong one, where a tie counts a half.

    The value is exact. For speed, the resamples behind its interval group the scores into 256 quantiles.
    """
    if len(np.unique(right)) < 2:
        return no_estimate(len(right))
    distinct, rank = np.unique(score, return_inverse=True)
    bins, count = (rank, len(distinct)) if len(distinct) <= _RANK_BINS else quantile_bins(score, _RANK_BINS)
    values = _area(boot.sums(right, bins, count), boot.sums(1 - right, bins, count))
    exact = _area(np.bincount(rank, right)[:, None], np.bincount(rank, 1 - right)[:, None])[0]
    found = boot.estimate(np.clip(values + exact - values[0], 0, 1))
    if found["value"] is not None and exact in (0, 1):
        # If the score separates right from wrong perfectly, it does so in every resample, and the interval would have
        # no width. Wilson's interval for the size of the smaller class is used instead.
        found["low"], found["high"] = wilson(float(exact), min(right.sum(), len(right) - right.sum()))
    return found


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


def _area(right: np.ndarray, wrong: np.ndarray) -> np.ndarray:
    beaten = wrong.cumsum(axis=0) - wrong / 2
    return ratio((right * beaten).sum(axis=0), right.sum(axis=0) * wrong.sum(axis=0))
