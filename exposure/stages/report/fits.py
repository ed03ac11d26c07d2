"""Relates being right to a number such as exposure: by a straight line, a logistic curve or the AUROC.

docs/method.md defines the figures.
"""

from typing import NamedTuple, TypedDict

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit

from exposure.estimates import Estimate, no_estimate, wilson
from exposure.stages.report.resampling import Bootstrap, ratio
from exposure.strata import quantile_bins

TREND_COLUMNS = ["item_id", "subject", "relation", "right"]
_DRAWS = 50
_TINY = 1e-9
# A fit groups answers whose log exposure is this close, so that its cost does not grow with the number of answers.
_GRAIN = 0.05
# This small penalty keeps a fit finite where a relation is always right or always wrong.
_RIDGE = 1e-4
_MOST_STEPS = 40
_STEEPEST = 8
_RANK_BINS = 256


class Trend(TypedDict):
    """The change in accuracy when exposure doubles, as a share of the answers."""

    pooled: Estimate
    within_relations: Estimate
    relations: int
    drawn: dict[str, Estimate] | None
    """Both trends with each item's support drawn from its interval. None if no item has an interval of any width."""


def trend(
    answers: pd.DataFrame, exposure: np.ndarray, min_n: int, bounds: tuple[np.ndarray, np.ndarray] | None = None
) -> Trend:
    """Measures how much accuracy changes when exposure doubles: over all answers, and within relations.

    The fit is a straight line in log2(1 + exposure). Unlike a logistic curve, it stays finite where all rare facts are
    wrong and all frequent ones right. `bounds` are the ends of each exposure's interval, and NaN where it has none.
    """
    known = ~np.isnan(exposure)
    answers, exposure = answers.loc[known, TREND_COLUMNS], exposure[known]
    doublings = np.log2(1 + exposure)
    relations = pd.factorize(answers["relation"], use_na_sentinel=False)[0]
    subjects, right = pd.factorize(answers["subject"])[0], answers["right"].to_numpy(float)
    lines = {
        "pooled": _Line(right, subjects, np.zeros_like(relations), min_n),
        "within_relations": _Line(right, subjects, relations, min_n),
    }
    found = {name: line.estimate([line.slope(doublings)]) for name, line in lines.items()}
    low, high = (
        np.where(np.isnan(end[known]), doublings, np.log2(1 + end[known]))
        for end in bounds or (np.full(len(known), np.nan),) * 2
    )
    drawn = _drawn(lines, answers["item_id"], low, high) if (high > low).any() else None
    return Trend(
        pooled=found["pooled"], within_relations=found["within_relations"], relations=len(set(relations)), drawn=drawn
    )


class _Slope(NamedTuple):
    value: float
    variance: float


class _Line:
    """Fits one slope, with an intercept for each group."""

    def __init__(self, right: np.ndarray, subjects: np.ndarray, groups: np.ndarray, min_n: int) -> None:
        self._subjects, self._groups, self._sizes, self._min_n = subjects, groups, np.bincount(groups), min_n
        self._surplus = self._centred(right)
        members = pd.Series(subjects).groupby(groups).nunique().to_numpy()
        # A group's own mean uses up one of its subjects, which matters where groups are small.
        self._correction = np.sqrt(members / np.maximum(members - 1, 1))[groups]
        is_mixed = np.abs(self._surplus) > _TINY
        self._freedom = len(np.unique(subjects[is_mixed])) - len(np.unique(groups[is_mixed]))

    def slope(self, doublings: np.ndarray) -> _Slope | None:
        """The variance is that of a score test with subjects as clusters.

        A bootstrap would find a trend too often among a few subjects, and this does not.
        """
        spread = self._centred(doublings)
        products, information = spread * self._surplus, spread @ spread
        by_subject = np.bincount(self._subjects, products * self._correction)
        if information < _TINY or by_subject @ by_subject < _TINY:
            return None
        return _Slope(products.sum() / information, by_subject @ by_subject / information**2)

    def estimate(self, draws: list[_Slope | None]) -> Estimate:
        """Joins the slopes of several draws by Rubin's rules: their own variance, plus that between them."""
        n, slopes = len(self._groups), [each for each in draws if each]
        if n < self._min_n or self._freedom < 1 or not slopes:
            return no_estimate(n)
        values, variances = np.array(slopes).T
        between = values.var(ddof=1) * (1 + 1 / len(values)) if len(values) > 1 else 0
        value, reach = values.mean(), stats.t.ppf(0.975, self._freedom) * np.sqrt(variances.mean() + between)
        return Estimate(n=n, value=float(value), low=float(value - reach), high=float(value + reach))

    def _centred(self, values: np.ndarray) -> np.ndarray:
        return values - (np.bincount(self._groups, values) / self._sizes)[self._groups]


def _drawn(lines: dict[str, _Line], item_ids: pd.Series, low: np.ndarray, high: np.ndarray) -> dict[str, Estimate]:
    """Draws evenly between the ends, which is a harder test than draws that cluster around the estimate."""
    items, names = pd.factorize(item_ids, sort=True)
    chance = np.random.default_rng(0)
    slopes: dict[str, list[_Slope | None]] = {name: [] for name in lines}
    for _ in range(_DRAWS):
        doublings = low + (high - low) * chance.random(len(names))[items]
        for name, line in lines.items():
            slopes[name].append(line.slope(doublings))
    return {name: line.estimate(slopes[name]) for name, line in lines.items()}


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


def _area(right: np.ndarray, wrong: np.ndarray) -> np.ndarray:
    beaten = wrong.cumsum(axis=0) - wrong / 2
    return ratio((right * beaten).sum(axis=0), right.sum(axis=0) * wrong.sum(axis=0))
