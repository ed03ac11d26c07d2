"""A seeded bootstrap that draws subjects, since the questions about one subject are alike."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from exposure.estimates import Estimate, no_estimate, resampling_weights, wilson

_RESAMPLES, _RESAMPLES_OF_MANY, _MANY_ANSWERS = 1000, 200, 100_000
# To bound the cost, more subjects than this are dealt at random into this many groups, and the groups are drawn.
_MOST_CLUSTERS = 2000


@dataclass(frozen=True)
class Bootstrap:
    """Computes a statistic for the data and for all its resamples at once.

    `cluster` has the subject of each answer, and `weights` how often each subject is drawn in each resample. Along the
    last axis of any array here, the first entry is for the data itself and the others are for the resamples.
    """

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
        """Sums the values of each cell in each resample. `cell` gives each value's cell; by default there is one."""
        values = np.broadcast_to(np.asarray(values, float), self.cluster.shape)
        cell = np.zeros(len(values), int) if cell is None else cell
        return sparse.csr_array((values, (cell, self.cluster)), (cells, len(self.weights))) @ self.weights

    def estimate(self, values: np.ndarray) -> Estimate:
        """Turns a statistic into an estimate with a percentile interval.

        A biased statistic can lie outside the range of its resamples, so the interval is widened to hold the value.
        """
        n, others = len(self.cluster), values[1:][np.isfinite(values[1:])]
        if n < self.min_n or self._subjects() < 2 or not np.isfinite(values[0]) or not len(others):
            return no_estimate(n)
        low, high = np.quantile(others, [0.025, 0.975])
        return Estimate(n=n, value=float(values[0]), low=float(min(low, values[0])), high=float(max(high, values[0])))

    def mean(self, values: np.ndarray) -> Estimate:
        """Estimates the mean of the values that are not NaN."""
        if not (known := ~np.isnan(values)).any():
            return no_estimate(0)
        own = self.where(known)
        return own.estimate(ratio(own.sums(values[known]), own.sums(1))[0])

    def rate(self, outcomes: np.ndarray) -> Estimate:
        """Estimates the share of outcomes that are 1.

        A share of 0 or 1 is the same in every resample, so it gets Wilson's interval for the number of subjects.
        """
        found = self.mean(outcomes)
        if found["value"] in (0, 1):
            found["low"], found["high"] = wilson(found["value"] or 0, self.where(~np.isnan(outcomes))._subjects())
        return found

    def difference(self, changes: np.ndarray) -> Estimate:
        """Estimates the mean of paired differences in accuracy, leaving out those that are NaN.

        If all answers changed alike, or none did, the resamples give an interval of no width. It is then widened by the
        upper bound on the share of answers that could behave otherwise without one being seen.
        """
        found = self.mean(changes)
        if found["value"] is not None and np.isclose(found["low"] or 0, found["high"] or 0):
            slack = self.rate(changes * 0)["high"] or 0
            found["low"], found["high"] = max(found["value"] - slack, -1), min(found["value"] + slack, 1)
        return found

    def _subjects(self) -> int:
        return int(np.count_nonzero(np.bincount(self.cluster)))


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.full(np.broadcast(above, below).shape, np.nan), where=below != 0)
