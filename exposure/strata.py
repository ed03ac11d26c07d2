"""Groups items into strata, which are ranges of support such as 2–5 documents."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Self

import numpy as np

UNKNOWN = "unknown"


class Strata:
    def __init__(self, lower_bounds: Sequence[int]) -> None:
        self.lower_bounds = lower_bounds
        self.names = [str(low) if low + 1 == high else f"{low}–{high - 1}" for low, high in pairwise(lower_bounds)]
        self.names.append(f"{lower_bounds[-1]}+")

    @classmethod
    def equally_full(cls, support: np.ndarray, count: int) -> Self:
        """Keeps support 0 apart, and cuts the rest into at most `count` strata of about equal size."""
        documents = np.sort(np.floor(support[support >= 0.5] + 0.5))
        starts = np.flatnonzero(np.diff(quantile_bins(documents, count)[0])) + 1
        return cls([0, 1, *documents[starts].astype(int).tolist()])

    def names_for(self, strata: np.ndarray) -> list[str]:
        """Lists every stratum in order, and then "unknown" if it is among `strata`."""
        return [*self.names, *[UNKNOWN] * bool((strata == UNKNOWN).any())]

    def members(self, strata: np.ndarray) -> dict[str, np.ndarray]:
        """Tells which rows lie in each stratum. The last entry, "all", holds every row."""
        return {name: strata == name for name in self.names_for(strata)} | {"all": np.ones(len(strata), bool)}

    def number_of(self, support: np.ndarray) -> np.ndarray:
        """The place of each known support's stratum in `names`."""
        return np.searchsorted(self.lower_bounds, np.floor(support + 0.5), side="right") - 1

    def of_all(self, support: np.ndarray) -> np.ndarray:
        """Does what `of` does for a whole array, in which NaN means that the support is unknown."""
        number = np.where(np.isnan(support), len(self.names), self.number_of(support))
        return np.array([*self.names, UNKNOWN], object)[number]

    def of(self, support: float | None) -> str:
        """Returns the name of the stratum. Support is an estimate, so it is rounded to whole documents first."""
        if support is None:
            return UNKNOWN
        return self.names[bisect_right(self.lower_bounds, int(support + 0.5)) - 1]


def quantile_bins(values: np.ndarray, count: int) -> tuple[np.ndarray, int]:
    """Returns each value's bin and the number of bins, which are about equally full.

    Equal values are never split: they all go to the bin in which the middle one of them falls.
    """
    _, inverse, sizes = np.unique(values, return_inverse=True, return_counts=True)
    number, used = bins_of_runs(sizes, count)
    return number[inverse], used


def bins_of_runs(sizes: np.ndarray, count: int) -> tuple[np.ndarray, int]:
    """Does what `quantile_bins` does for values that are already counted. `sizes` has the count of each, in order."""
    middle = (np.cumsum(sizes) - sizes / 2) / max(sizes.sum(), 1)
    used, number = np.unique((middle * count).astype(int), return_inverse=True)
    return number, max(len(used), 1)
