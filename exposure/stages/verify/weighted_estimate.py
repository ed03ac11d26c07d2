"""How often a model met one item, if it read some shards more often than others, and when it first and last did.

docs/method.md gives the method.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.stats import poisson

from exposure.arrays import Flags, Ints, Reals
from exposure.stages.verify.error_rates import ErrorRates
from exposure.stages.verify.estimate import ItemSupport, Verified, item_support

_Z = 1.96
# Strata round the support, so an item leaves the stratum 0 at a half.
_SEEN = 0.5 - 1e-9


@dataclass(frozen=True)
class Schedule:
    """What was read, in order. Shards are numbered from 0, and each is read at least once."""

    shard: Ints
    times: Reals
    is_ordered: bool

    @cached_property
    def weights(self) -> Reals:
        return np.bincount(self.shard, self.times).astype(float)

    @cached_property
    def extremes(self) -> tuple[Reals, Reals] | None:
        """If the last read is unfinished, the weights with none of that shard read, and with all of it."""
        if not self.is_ordered or self.times[-1] == 1:
            return None
        none, whole = (np.bincount(self.shard, np.append(self.times[:-1], last)) for last in (0, 1))
        return none.astype(float), whole.astype(float)


class Found(NamedTuple):
    """An item's co-mentions in some shards: exact counts for each shard and band, and a sample with verdicts."""

    shard: Ints
    band: Ints
    documents: Ints
    sample: Verified
    sample_shard: Ints

    def by_band(self, weights: Reals | float = 1.0) -> dict[int, float]:
        amounts = self.documents * weights
        return {band: float(amounts[self.band == band].sum()) for band in np.unique(self.band).tolist()}

    @property
    def counts(self) -> dict[int, int]:
        return {band: int(total) for band, total in self.by_band().items() if total}


class Seen(NamedTuple):
    """How often a model met an item. None means unknown. `first` and `last` are places in the schedule, from 1."""

    value: float | None
    low: float
    high: float
    uncorrected: float | None
    first: int | None = None
    last: int | None = None


@dataclass(frozen=True)
class Estimator:
    threshold: float
    rates: ErrorRates | None
    least_sample: float
    """With fewer verdicts than this in the model's own shards, those in the study's other shards are used too."""

    def seen(self, own: Found, schedule: Schedule, everywhere: Found | None = None) -> Seen:
        """`own` is what the model's shards hold, and `everywhere` what all the verified shards do."""
        unverified = _unverified(own)
        lender = everywhere if everywhere and self._must_borrow(own, everywhere) else None

        def estimate(weights: Reals) -> Seen:
            if lender:
                return self._borrowed(own, unverified, weights, lender)
            return self._from_own_sample(own, unverified, weights)

        seen = estimate(schedule.weights)
        if schedule.extremes:
            low, high = estimate(schedule.extremes[0]).low, estimate(schedule.extremes[1]).high
            seen = seen._replace(low=min(low, seen.low), high=max(high, seen.high))
        if not schedule.is_ordered or seen.value is None or seen.value < _SEEN:
            return seen
        by_shard = self._statements_by_shard(own, unverified, schedule.weights, seen.value, lender or own)
        met = by_shard[schedule.shard] * schedule.times
        first, from_the_end = (int(np.argmax(each.cumsum() >= _SEEN)) for each in (met, met[::-1]))
        # If less than one statement is expected in all, the two halves overlap.
        first, last = sorted((first + 1, len(met) - from_the_end))
        return seen._replace(first=first, last=last)

    def _must_borrow(self, own: Found, everywhere: Found) -> bool:
        """Whether other shards' verdicts are needed, since late shards may keep few passages of a frequent item."""
        verdicts = len(own.sample.band)
        is_short = verdicts < min(own.documents.sum(), self.least_sample) or own.counts.keys() - set(own.sample.band)
        can_lend = len(everywhere.sample.band) > verdicts and own.counts.keys() <= set(everywhere.sample.band)
        return bool(is_short) and can_lend

    def _from_own_sample(self, own: Found, unverified: Ints, weights: Reals) -> Seen:
        sample = own.sample._replace(weight=weights[own.sample_shard])
        found = self._support(own.counts, sample, own.by_band(weights[own.shard]))
        seen = Seen(found.value, found.low, found.high, found.uncorrected)
        if found.value is None or self.rates is None:
            return seen
        # The corrected interval is for the number of statements. It does not cover which shards they lie in.
        variance, accepted = 0.0, self._accepted(sample)
        for band in np.unique(own.band[unverified > 0]):
            cells, verdicts = own.band == band, accepted[sample.band == band]
            if verdicts.any():
                spread = np.cov(weights[own.shard[cells]], fweights=own.documents[cells], ddof=0)
                expected = verdicts.mean() * unverified[cells].sum()
                variance += spread * expected * (1 - verdicts.mean()) * (1 + expected / (verdicts.sum() + 1))
        margin = _Z * np.sqrt(variance)
        return _widened(seen, margin, margin, float(weights[own.shard] @ own.documents))

    def _borrowed(self, own: Found, unverified: Ints, weights: Reals, lender: Found) -> Seen:
        """Counts verified documents by their verdicts, and the rest by their band's share of statements in `lender`."""
        sample = own.sample._replace(weight=weights[own.sample_shard])
        bands, sizes = np.unique(sample.band, return_counts=True)
        totals = {band: float(sample.weight[sample.band == band].sum()) for band in bands.tolist()}
        parts = [self._support(dict(zip(totals, sizes.tolist(), strict=True)), sample, totals)] if totals else []

        others = own._replace(documents=unverified).by_band(weights[own.shard])
        totals = {band: others.get(band, 0.0) for band in lender.counts}
        scales = {band: totals[band] / documents for band, documents in lender.counts.items()}
        scaled = np.array([scales[band] for band in lender.sample.band.tolist()])
        parts.append(rest := self._support(lender.counts, lender.sample._replace(weight=scaled), totals))
        seen = Seen(
            sum(each.value or 0 for each in parts),
            sum(each.low for each in parts),
            sum(each.high for each in parts),
            sum(each.uncorrected or 0 for each in parts),
        )
        # A share says how many statements these shards hold on average, and not how many they happen to hold.
        weight = weights[own.shard]
        typical = float(weight**2 @ unverified) / max(float(weight @ unverified), 1e-9) or 1.0
        below = rest.low - typical * poisson.ppf(0.025, rest.low / typical)
        above = typical * poisson.ppf(0.975, rest.high / typical) - rest.high
        seen = seen._replace(low=seen.low - max(below, 0), high=seen.high + max(above, 0))
        return _widened(seen, 0, 0, float(weight @ own.documents))

    def _statements_by_shard(self, own: Found, unverified: Ints, weights: Reals, value: float, rated: Found) -> Reals:
        """Shares out the estimate: first to the passages that most surely state the item, then to unverified ones."""
        sample, weight = own.sample, weights[own.sample_shard]
        surest = np.lexsort((-sample.band, -np.where(np.isnan(sample.mark), sample.score, 3 * sample.mark - 1)))
        if unverified.any():
            surest = surest[self._accepted(sample)[surest]]
        surest = surest[weight[surest].cumsum() - weight[surest] / 2 <= value]
        statements = np.bincount(own.sample_shard[surest], minlength=len(weights)).astype(float)

        accepted, shares = self._accepted(rated.sample), np.zeros(len(own.band))
        for band in np.unique(own.band):
            verdicts = accepted[rated.sample.band == band]
            # A band with no accepted passage gets a share only if no band has one.
            shares[own.band == band] = (verdicts.sum() + 1e-6) / max(len(verdicts), 1)
        likely = np.bincount(own.shard, unverified * shares, len(weights))
        if likely.any():
            statements += likely * max(value - statements @ weights, 0) / (likely @ weights)
        return statements

    def _support(self, documents: Mapping[int, int], sample: Verified, totals: Mapping[int, float]) -> ItemSupport:
        return item_support(documents, sample, self.threshold, self.rates, totals)

    def _accepted(self, sample: Verified) -> Flags:
        return np.where(np.isnan(sample.mark), sample.score >= self.threshold, sample.mark == 1)


def _unverified(found: Found) -> Ints:
    """For each shard and band, the documents that have no verdict."""
    bands = np.unique(found.band)
    cells, sampled = (
        shard * len(bands) + np.searchsorted(bands, band)
        for shard, band in ((found.shard, found.band), (found.sample_shard, found.sample.band))
    )
    return found.documents - np.bincount(sampled, minlength=cells.max() + 1)[cells]


def _widened(seen: Seen, below: float, above: float, most: float) -> Seen:
    """Adds independent margins to the interval, and keeps it within what the co-mentions allow."""
    value = min(seen.value or 0.0, most)
    low, high = value - np.hypot(value - seen.low, below), value + np.hypot(seen.high - value, above)
    value, low, high = np.round([value, max(low, 0), min(high, most)], 6).tolist()
    return seen._replace(value=value, low=low, high=high)
