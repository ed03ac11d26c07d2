"""Decides whether an interval supports a claim, and if not, about how many answers would."""

import math
from typing import Literal

from exposure.estimates import Estimate

Verdict = Literal["above", "below", "negligible", "undecided"]
# An effect shows four times in five once it is 2.8 standard errors, and an interval reaches 1.96 to each side.
_REACHES = 2.8 / 1.96


def verdict_on(effect: Estimate, negligible: float) -> Verdict:
    """Tells whether the whole interval lies above 0, below 0, or within `negligible` of it."""
    low, high = effect["low"], effect["high"]
    if low is None or high is None:
        return "undecided"
    if low > 0 or high < 0:
        return "above" if low > 0 else "below"
    return "negligible" if max(-low, high) <= negligible else "undecided"


def answers_needed(effect: Estimate, negligible: float) -> int | None:
    """Estimates how many answers like these would show an effect of the size seen, or one of `negligible` if larger.

    An interval narrows with the root of n. The result is rough, so it is rounded up to one digit.
    """
    value, low, high = effect["value"], effect["low"], effect["high"]
    if value is None or low is None or high is None:
        return None
    reach = max(value - low, high - value)
    needed = effect["n"] * max(_REACHES * reach / max(abs(value), negligible), _REACHES) ** 2
    unit = 10 ** math.floor(math.log10(needed))
    return math.ceil(needed / unit) * unit


def gap_between(one: Estimate, other: Estimate) -> Estimate:
    """Subtracts one known estimate from another. The interval excludes 0 only if theirs do not overlap."""
    value, low, high = (
        (mine or 0) - (theirs or 0)
        for mine, theirs in ((one["value"], other["value"]), (one["low"], other["high"]), (one["high"], other["low"]))
    )
    return Estimate(n=max(one["n"], other["n"]), value=value, low=low, high=high)
