"""A seeded bootstrap that draws subjects, since the questions about one subject are alike."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from exposure.analysis.intervals import Estimate, no_estimate, resampling_weights, wilson

_RESAMPLES, _RESAMPLES_OF_MANY, _MANY_ANSWERS = 1000, 200, 100_000
# Beyond this many, subjects are dealt at random into so many groups, which are just as independent.
_MOST_CLUSTERS = 2000


@dataclass(frozen=True)
class Bootstrap:
    """Every result has a last axis whose first entry is that of the data, and the others those of the resamples."""

    cluster: np.ndarray
    weights: np.ndarray
    min_n: int

    @classmethod
    def over(cls, subjects: pd.Series, min_n: int) -> Self:
        codes, names = pd.factorize(subjects, sort=True)
        clusters = min(len(names), _MOST_CLUSTERS)
        dealt = np.random.default_rng(0).permutation(len(names)) % max(clusters, 1)
        resamples = _RESAMPLES_OF_MANY if len(codes) > _MANY_ANSWERS else _RESAMPLES
        return cls(dealt[codes], resampling_weights(clusters, resamples).T.copy(), min_n)

    def where(self, rows: np.ndarray) -> Self:
        return replace(self, cluster=self.cluster[rows])

    def sums(self, values: np.ndarray | float, cell: np.ndarray | None = None, cells: int = 1) -> np.ndarray:
        """The sum of the values in each cell."""
        values = np.broadcast_to(np.asarray(values, float), self.cluster.shape)
        cell = np.zeros(len(values), int) if cell is None else cell
        return sparse.csr_array((values, (cell, self.cluster)), (cells, len(self.weights))) @ self.weights

    def estimate(self, values: np.ndarray) -> Estimate:
        """With its percentile interval, which is widened to hold the value if a biased statistic needs that."""
        n, others = len(self.cluster), values[1:][np.isfinite(values[1:])]
        if n < self.min_n or self._subjects() < 2 or not np.isfinite(values[0]) or not len(others):
            return no_estimate(n)
        low, high = np.quantile(others, [0.025, 0.975])
        return Estimate(n=n, value=float(values[0]), low=float(min(low, values[0])), high=float(max(high, values[0])))

    def mean(self, values: np.ndarray) -> Estimate:
        """Of the values that are known."""
        known = ~np.isnan(values)
        own = self.where(known)
        return own.estimate(ratio(own.sums(values[known]), own.sums(1))[0])

    def rate(self, outcomes: np.ndarray) -> Estimate:
        """Where all outcomes are alike so are all resamples, and Wilson's interval over the subjects stands in."""
        found = self.mean(outcomes)
        if found["value"] in (0, 1):
            found["low"], found["high"] = wilson(found["value"] or 0, self.where(~np.isnan(outcomes))._subjects())
        return found

    def _subjects(self) -> int:
        return int(np.count_nonzero(np.bincount(self.cluster)))


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.full(np.broadcast(above, below).shape, np.nan), where=below != 0)


def quantile_bins(values: np.ndarray, count: int) -> tuple[np.ndarray, int]:
    """About equally full, and with equal values together: each goes where the middle of its run would."""
    _, inverse, sizes = np.unique(values, return_inverse=True, return_counts=True)
    number, used = bins_of_runs(sizes, count)
    return number[inverse], used


def bins_of_runs(sizes: np.ndarray, count: int) -> tuple[np.ndarray, int]:
    middle = (np.cumsum(sizes) - sizes / 2) / max(sizes.sum(), 1)
    used, number = np.unique((middle * count).astype(int), return_inverse=True)
    return number, max(len(used), 1)
