"""Estimates how many documents state an item, from the verdicts on a sample of those that mention it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Reals = NDArray[np.float64]


class Sample(NamedTuple):
    """Sums over each item's verified documents.

    A document's weight is 1. When distinct documents are counted, it is 1 divided by the number of its copies.
    """

    weight: Reals
    squared_weight: Reals
    supported_weight: Reals
    strength_weight: Reals
    """The weights of the supporting documents, each times the verifier's score."""


class Support(NamedTuple):
    """The estimate for each item. The value is NaN where documents mention the item but none has a verdict."""

    value: Reals
    low: Reals
    high: Reals
    strength: Reals


def estimate_support(documents: Reals, sample: Sample) -> Support:
    """Scales the sample's share of supporting documents up to all the documents that mention the item.

    The interval is Clopper and Pearson's, with Kish's effective sample size where the weights are unequal. It is then
    narrowed, since the verified documents are known for sure. If all were verified, the bounds meet at the exact count.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        share = np.where(documents == 0, 0.0, sample.supported_weight / sample.weight)
        strength = np.where(documents == 0, 0.0, sample.strength_weight / sample.weight)
        n = sample.weight**2 / sample.squared_weight
    least = sample.supported_weight
    most = documents - (sample.weight - sample.supported_weight)
    sampled = np.flatnonzero((most - least > 1e-9) & (sample.weight > 0))
    low, high = np.zeros_like(share), np.ones_like(share)
    yes, no = (n * share)[sampled], (n * (1 - share))[sampled]
    low[sampled] = np.nan_to_num(stats.beta.ppf(0.025, yes, no + 1), nan=0.0)
    high[sampled] = np.nan_to_num(stats.beta.ppf(0.975, yes + 1, no), nan=1.0)
    columns = (
        documents * share,
        np.maximum(documents * low, least),
        np.minimum(documents * high, most),
        documents * strength,
    )
    # Rounding keeps exact counts whole, since in floating point 49 * (1 / 49) is not 1.
    return Support(*(np.round(column, 6) for column in columns))
