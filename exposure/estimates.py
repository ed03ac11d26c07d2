"""The `Estimate`, a figure with its n and its 95% interval, and the plain ways to compute one."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

NOT_ENOUGH = "not enough data"


class Estimate(TypedDict):
    """A rate or a mean with its 95% interval. With too little data, the value and its bounds are None."""

    n: int
    value: float | None
    low: float | None
    high: float | None


def no_estimate(n: int) -> Estimate:
    return Estimate(n=n, value=None, low=None, high=None)


def rate(outcomes: Sequence[float], min_n: int) -> Estimate:
    """Estimates the share of outcomes that are 1, with Wilson's interval."""
    n, successes = len(outcomes), round(sum(outcomes))
    if n < min_n:
        return no_estimate(n)
    low, high = wilson(successes / n, n)
    return Estimate(n=n, value=successes / n, low=low, high=high)


def wilson(share: float, n: float) -> tuple[float, float]:
    """Returns Wilson's interval for a share. `n` may be an effective sample size, which is not a whole number."""
    from statsmodels.stats.proportion import proportion_confint

    low, high = proportion_confint(share * n, n, method="wilson")
    return min(max(float(low), 0.0), share), max(min(float(high), 1.0), share)


def resampling_weights(clusters: int, resamples: int = 2000) -> np.ndarray:
    """Draws a seeded bootstrap, as a matrix of how often each cluster, such as a subject or a document, is drawn.

    The first row is the data itself, with every cluster once. Each further row is one resample.
    """
    data = np.ones((1, clusters))
    if clusters < 2:
        return data
    return np.vstack([data, np.random.default_rng(0).multinomial(clusters, data[0] / clusters, resamples)])


def from_resamples(n: int, above: np.ndarray, below: np.ndarray) -> Estimate:
    """Estimates a ratio with its percentile interval. Each array has the data's value first, then the resamples'."""
    if len(above) == 1 or below[0] == 0:
        return no_estimate(n)
    values = above[below > 0] / below[below > 0]
    low, high = np.quantile(values[1:], [0.025, 0.975]).tolist()
    return Estimate(n=n, value=float(values[0]), low=low, high=high)


def percent(estimate: Estimate) -> str:
    if estimate["value"] is None:
        return NOT_ENOUGH
    return f"{estimate['value']:.1%} ({estimate['low']:.1%} to {estimate['high']:.1%})"


def probability(estimate: Estimate) -> str:
    if estimate["value"] is None:
        return NOT_ENOUGH
    return f"{estimate['value']:.3f} ({estimate['low']:.3f} to {estimate['high']:.3f})"


def points(estimate: Estimate) -> str:
    if estimate["value"] is None:
        return NOT_ENOUGH
    value, low, high = (100 * (each or 0) for each in (estimate["value"], estimate["low"], estimate["high"]))
    return f"{value:+z.1f} points ({low:+.1f} to {high:+.1f})"
