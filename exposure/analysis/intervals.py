"""Rates and means with their n and a 95% interval."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np


class Estimate(TypedDict):
    """With too little data, the value and its bounds are None."""

    n: int
    value: float | None
    low: float | None
    high: float | None


def no_estimate(n: int) -> Estimate:
    return Estimate(n=n, value=None, low=None, high=None)


def rate(outcomes: Sequence[float], min_n: int) -> Estimate:
    """Wilson's interval."""
    n, successes = len(outcomes), round(sum(outcomes))
    if n < min_n:
        return no_estimate(n)
    low, high = wilson(successes / n, n)
    return Estimate(n=n, value=successes / n, low=low, high=high)


def wilson(share: float, n: float) -> tuple[float, float]:
    """`n` may be an effective sample size, which is no whole number."""
    from statsmodels.stats.proportion import proportion_confint

    low, high = proportion_confint(share * n, n, method="wilson")
    return min(max(float(low), 0.0), share), max(min(float(high), 1.0), share)


def resampling_weights(units: int, resamples: int = 2000) -> np.ndarray:
    """How often each unit occurs: first in the data, then in each resample of a seeded bootstrap."""
    data = np.ones((1, units))
    if units < 2:
        return data
    return np.vstack([data, np.random.default_rng(0).multinomial(units, data[0] / units, resamples)])


def from_resamples(n: int, above: np.ndarray, below: np.ndarray) -> Estimate:
    """A ratio with its percentile interval. The first values are those of the data."""
    if len(above) == 1 or below[0] == 0:
        return no_estimate(n)
    values = above[below > 0] / below[below > 0]
    low, high = np.quantile(values[1:], [0.025, 0.975]).tolist()
    return Estimate(n=n, value=float(values[0]), low=low, high=high)
