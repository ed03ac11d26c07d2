"""Groups items into strata, which are ranges of support such as 2–5 documents."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

UNKNOWN = "unknown"


class Strata:
    def __init__(self, lower_bounds: Sequence[int]) -> None:
        self._lower_bounds = lower_bounds
        self.names = [str(low) if low + 1 == high else f"{low}–{high - 1}" for low, high in pairwise(lower_bounds)]
        self.names.append(f"{lower_bounds[-1]}+")

    def of_all(self, support: np.ndarray) -> np.ndarray:
        """Does what `of` does for a whole array, in which NaN means that the support is unknown."""
        number = np.searchsorted(self._lower_bounds, np.floor(support + 0.5), side="right") - 1
        return np.array([*self.names, UNKNOWN], object)[np.where(np.isnan(support), len(self.names), number)]

    def of(self, support: float | None) -> str:
        """Support is an estimate, so it is rounded to whole documents first."""
        if support is None:
            return UNKNOWN
        return self.names[bisect_right(self._lower_bounds, int(support + 0.5)) - 1]
