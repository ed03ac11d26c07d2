"""A seeded bootstrap that draws subjects, since the questions about one subject are alike.

`Sample` joins it to a model's answers, and is what most sections use. `Bootstrap` works on plain arrays.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self, TypedDict

import numpy as np
import pandas as pd
from scipy import sparse

from exposure.estimates import Estimate, no_estimate, resampling_weights, wilson
from exposure.stages.report.answers import VARIANT, Variant, rows_of
from exposure.strata import Strata

BASELINES = ("chance", "commonest_answer")
_RESAMPLES, _RESAMPLES_OF_MANY, _MANY_ANSWERS = 1000, 200, 100_000
# To bound the cost, more subjects than this are dealt at random into this many groups, and the groups are drawn.
_MOST_CLUSTERS = 2000


class Baselines(TypedDict):
    """The accuracy that needs no knowledge of the subject, on the same answers as the accuracy beside it."""

    chance: Estimate
    commonest_answer: Estimate


class Accuracy(Baselines):
    n: int
    accuracy: Estimate


class StratumAccuracy(Accuracy):
    stratum: str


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
        return cls(dealt[codes], _weights(clusters, resamples), min_n)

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

    def difference_between(self, changes: np.ndarray, treated: np.ndarray, control: np.ndarray) -> Estimate:
        """The mean change of the treated rows less that of the control. Each group needs enough answers of its own."""
        one, other = (self.where(rows).difference(changes[rows]) for rows in (treated, control))
        n = one["n"] + other["n"]
        if one["value"] is None or other["value"] is None:
            return no_estimate(n)
        # The groups' margins are joined, and not their resamples, so that a group that did not vary still adds doubt.
        below = np.hypot(one["value"] - (one["low"] or 0), (other["high"] or 0) - other["value"])
        above = np.hypot((one["high"] or 0) - one["value"], other["value"] - (other["low"] or 0))
        value = one["value"] - other["value"]
        return Estimate(n=n, value=value, low=float(value - below), high=float(value + above))

    def _subjects(self) -> int:
        return int(np.count_nonzero(np.bincount(self.cluster)))


@dataclass(frozen=True)
class Sample:
    """Some of a model's answers, with the bootstrap that gives their figures an interval.

    `rows` has their positions in `answers`, which all samples of a model share and none copies.
    """

    answers: pd.DataFrame
    rows: np.ndarray
    boot: Bootstrap

    @classmethod
    def of(cls, answers: pd.DataFrame, min_n: int, chosen: pd.Series | None = None) -> Self:
        """Starts a new bootstrap over the subjects of the `chosen` rows, or of all."""
        rows = np.arange(len(answers)) if chosen is None else np.flatnonzero(chosen)
        return cls(answers, rows, Bootstrap.over(answers["subject"].take(rows), min_n))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> np.ndarray:
        """A column of numbers, with NaN for what is unknown."""
        return self.column(name).to_numpy(float, na_value=np.nan)

    def column(self, name: str) -> pd.Series:
        return self.answers[name].take(self.rows)

    def frame(self, columns: Sequence[str]) -> pd.DataFrame:
        return self.answers[list(columns)].take(self.rows)

    def where(self, chosen: np.ndarray) -> Self:
        """`chosen` has a flag for each answer of this sample, or the positions of some."""
        return replace(self, rows=self.rows[chosen], boot=self.boot.where(chosen))

    def asked(self, variant: Variant) -> Self:
        return self.where(rows_of(self.frame(VARIANT), variant))

    def by(self, name: str, values: Iterable[Any] | None = None) -> dict[Any, Self]:
        """Splits the answers by a column: into these values, or by default into all that it has, in order."""
        column = self.column(name)
        positions = column.groupby(column.to_numpy()).indices
        values = sorted(column.dropna().unique().tolist()) if values is None else values
        return {value: self.where(positions.get(value, np.zeros(0, int))) for value in values}

    def by_stratum(self, strata: Strata) -> dict[str, Self]:
        """Has every stratum, then "unknown" if any answer lies there, and then "all"."""
        return {name: self.where(rows) for name, rows in strata.members(self.column("stratum").to_numpy()).items()}

    def rate(self, name: str) -> Estimate:
        return self.boot.rate(self[name])

    def mean(self, name: str) -> Estimate:
        return self.boot.mean(self[name])

    def difference(self, name: str, less: str) -> Estimate:
        """Estimates the mean of one column of marks less another, paired by answer."""
        return self.boot.difference(self[name] - self[less])

    def baselines(self) -> Baselines:
        return {"chance": self.mean("chance"), "commonest_answer": self.rate("commonest_answer")}

    def accuracy(self) -> Accuracy:
        return {"n": len(self), "accuracy": self.rate("right"), **self.baselines()}


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.full(np.broadcast(above, below).shape, np.nan), where=below != 0)


@lru_cache(maxsize=4)
def _weights(clusters: int, resamples: int) -> np.ndarray:
    """The weights take up to 16 MB and depend on nothing else, so the checkpoints of a run share them."""
    return resampling_weights(clusters, resamples).T.copy()
