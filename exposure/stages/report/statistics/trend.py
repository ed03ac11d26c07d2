"""Measures how much accuracy changes when exposure doubles: over all answers, and within relations.

The fit is a straight line in log2(1 + exposure). Unlike a logistic curve, it stays finite where all rare facts are
wrong and all frequent ones right.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from exposure.estimates import Estimate, no_estimate
from exposure.stages.report.statistics.summary_types import Trend

_DRAWS = 50
_TINY = 1e-9


class _Slope(NamedTuple):
    value: float
    variance: float


def trend(
    answers: pd.DataFrame, exposure: np.ndarray, min_n: int, bounds: tuple[np.ndarray, np.ndarray] | None = None
) -> Trend:
    """`bounds` are the ends of each exposure's interval, and NaN where it has none."""
    known = ~np.isnan(exposure)
    answers, exposure = answers.loc[known, ["item_id", "subject", "relation", "right"]], exposure[known]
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
