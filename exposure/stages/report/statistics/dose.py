"""Relates recall to exposure: which measure predicts it, and at what support half of the answers are right."""

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit

from exposure.arrays import run_starts
from exposure.estimates import Estimate, no_estimate
from exposure.stages.report.statistics.calibration import auroc
from exposure.stages.report.statistics.resampling import Bootstrap, ratio
from exposure.stages.report.statistics.summary_types import HalfRecall, Predictor, Spearman
from exposure.strata import bins_of_runs

PREDICTORS = ("support", "lexical_sro", "lexical_so", "subject_frequency", "popularity")
_BIN_COUNTS = range(5, 26)
_FEWEST_BINS = 3
# A fit groups answers whose log exposure is this close, so that its cost does not grow with the number of answers.
_GRAIN = 0.05
# This small penalty keeps a fit finite where a relation is always right or always wrong.
_RIDGE = 1e-4
_MOST_STEPS = 40
_STEEPEST = 8


def predictors(boot: Bootstrap, answers: pd.DataFrame) -> list[Predictor]:
    found: list[Predictor] = []
    for name in PREDICTORS:
        known = answers[name].notna().to_numpy()
        own, values, right = (
            boot.where(known),
            answers[name].to_numpy(float)[known],
            answers["right"].to_numpy(float)[known],
        )
        if len(np.unique(values)) > 1:
            relations = pd.factorize(answers["relation"][known], use_na_sentinel=False)[0]
            slope = logistic(own, np.log1p(values), right, relations)[1] * np.log(2)
            found.append(
                {
                    "measure": name,
                    "auroc": auroc(own, values, right),
                    "log_odds_per_doubling": own.estimate(slope),
                    **binned_spearman(own, values, right),
                }
            )
    return found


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


def half_recall(boot: Bootstrap, support: np.ndarray, right: np.ndarray) -> HalfRecall:
    """Finds the support at which a logistic curve in log(1 + support) crosses one half.

    A crossing or a bound outside the observed range of support would be a guess, so it is not given.
    """
    known = ~np.isnan(support)
    boot, support, right = boot.where(known), support[known], right[known]
    result: HalfRecall = {"exposure": no_estimate(len(right)), "range": None, "reason": "not enough data"}
    if len(right) < boot.min_n or len(np.unique(support)) < 2 or len(np.unique(right)) < 2:
        return result
    least, most = result["range"] = [float(support.min()), float(support.max())]
    (intercept,), slope = logistic(boot, np.log1p(support), right, np.zeros(len(right), int))
    # A resample whose curve does not rise is placed below the range if it starts above one half, and else far above.
    crossing = np.where(slope > 0, ratio(-intercept, slope), np.where(intercept > 0, -1, 50))
    found = boot.estimate(np.expm1(crossing.clip(-1, 50)))
    if found["value"] is None or np.isnan(slope[0]):
        return result
    if slope[0] <= 0 or not least <= found["value"] <= most:
        above = "above half at the least exposure" if found["value"] < least else "below half at the most exposure"
        return result | {"reason": "recall does not rise with exposure" if slope[0] <= 0 else above}
    low, high = (end if end is not None and least <= end <= most else None for end in (found["low"], found["high"]))
    return result | {"exposure": Estimate(n=found["n"], value=found["value"], low=low, high=high), "reason": None}


def logistic(boot: Bootstrap, x: np.ndarray, y: np.ndarray, group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fits a logistic regression with one intercept for each group and one shared slope.

    Newton's method runs on all resamples at once, where a library would need a thousand separate fits. The slope is
    NaN where the data do not determine it.
    """
    grains = np.round(x / _GRAIN).astype(int)
    keys, cell = np.unique(group * (grains.max() + 1) + grains, return_inverse=True)
    owner = keys // (grains.max() + 1)
    level = (np.bincount(cell, x) / np.bincount(cell))[:, None]
    n, hits = boot.sums(1, cell, len(keys)), boot.sums(y, cell, len(keys))
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    place = np.cumsum(np.diff(owner, prepend=-1) > 0) - 1
    intercepts, slope = np.zeros((len(starts), n.shape[1])), np.zeros(n.shape[1])
    for _ in range(_MOST_STEPS):
        p = expit(intercepts[place] + slope * level)
        residual, weight = hits - n * p, n * p * (1 - p)
        own = np.add.reduceat(weight, starts) + _RIDGE
        cross = np.add.reduceat(weight * level, starts)
        pull = np.add.reduceat(residual, starts) - _RIDGE * intercepts
        information = (weight * level**2).sum(axis=0) - (cross**2 / own).sum(axis=0) + _RIDGE
        step = ((residual * level).sum(axis=0) - _RIDGE * slope - (cross * pull / own).sum(axis=0)) / information
        shift = (pull - cross * step) / own
        size = np.maximum(np.abs(step), np.abs(shift).max(axis=0))
        slope, intercepts = slope + step / np.maximum(size / 2, 1), intercepts + shift / np.maximum(size / 2, 1)
        if size.max() < 1e-6:
            break
    if information[0] < 100 * _RIDGE or abs(slope[0]) > _STEEPEST:
        slope[0] = np.nan
    return intercepts, slope
