"""Rates and means with their n and a 95% interval."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from scipy import stats


class Estimate(TypedDict):
    """With too little data, the value and its bounds are None."""

    n: int
    value: float | None
    low: float | None
    high: float | None


def rate(outcomes: Sequence[float], min_n: int) -> Estimate:
    """Wilson's interval."""
    n, successes = len(outcomes), round(sum(outcomes))
    if n < min_n:
        return Estimate(n=n, value=None, low=None, high=None)
    low, high = stats.binomtest(successes, n).proportion_ci(method="wilson")
    return Estimate(n=n, value=successes / n, low=float(low), high=float(high))


def mean(values: Sequence[float], min_n: int) -> Estimate:
    """Student's interval, for values between 0 and 1."""
    n = len(values)
    if n < max(min_n, 2):
        return Estimate(n=n, value=None, low=None, high=None)
    centre, margin = float(np.mean(values)), float(stats.t.ppf(0.975, n - 1) * stats.sem(values))
    return Estimate(n=n, value=centre, low=max(centre - margin, 0.0), high=min(centre + margin, 1.0))
