"""One item's support, from the exact count of its documents in each band and from those that were verified."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import stats

from exposure.arrays import Flags, Ints, Reals
from exposure.stages.verify import posterior
from exposure.stages.verify.error_rates import SAMPLING_ONLY, ErrorRates, grades_of
from exposure.store.bands import UNRANKED

# A passage with more copies than this in the sample is left out of the posterior, which takes each verdict for a
# separate one. The interval of such a passage allows either verdict if its score is between _UNLIKELY and _LIKELY.
_MUCH_COPIED = 8
_UNLIKELY, _LIKELY = 0.1, 0.8
_Z = 1.96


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


class Verified(NamedTuple):
    """An item's documents that have a verdict. Within a band they must be a uniform sample."""

    band: Ints
    score: Reals
    mark: Reals
    """1 or 0 where people have marked the passage, and otherwise NaN."""
    weight: Reals
    """What the document adds to the support if it states the item. It is 1 where documents are simply counted."""
    text: Ints | None = None
    """A number that the copies of one passage share. None means that all passages differ."""

    def where(self, keep: Flags) -> "Verified":
        text = None if self.text is None else self.text[keep]
        return Verified(self.band[keep], self.score[keep], self.mark[keep], self.weight[keep], text)

    def as_marked(self) -> "Verified":
        """Puts each mark in place of the verifier's score."""
        return self._replace(score=np.where(np.isnan(self.mark), self.score, self.mark))


class Corrected(NamedTuple):
    value: float
    low: float
    high: float


class ItemSupport(NamedTuple):
    """One item's support with its 95% interval. None means that a figure is unknown."""

    value: float | None
    low: float
    high: float
    strength: float | None
    uncorrected: float | None
    error_rates: str


def item_support(
    documents: Mapping[int, int],
    verified: Verified,
    threshold: float,
    rates: ErrorRates | None,
    totals: Mapping[int, float] | None = None,
) -> ItemSupport:
    """Estimates an item's support from its number of `documents` in each band, corrected by `rates` if given.

    If the documents' weights are not all 1, `totals` gives the weight of all the documents in each band.
    """
    weights = {}
    for band, count in documents.items():
        read = verified.weight[verified.band == band]
        if count:
            weights[band] = float(read.sum()) if len(read) == count else (totals or documents)[band]
    (uncorrected, *_), (value, low, high, strength) = (
        [None if np.isnan(each) else float(each) for each in sampled_support(weights, own, threshold)]
        for own in (verified, verified.as_marked())
    )
    if rates is None or UNRANKED in documents:
        return ItemSupport(value, low or 0.0, high or 0.0, strength, uncorrected, SAMPLING_ONLY)
    if uncorrected is None:
        return ItemSupport(None, 0.0, round(sum(weights.values()), 6), None, None, rates.source)
    corrected = corrected_support(documents, verified, threshold, rates, weights)
    return ItemSupport(*corrected, strength, uncorrected, rates.source)


def sampled_support(totals: Mapping[int, float], verified: Verified, threshold: float) -> Support:
    """Takes the verdicts as true, and scales each band's sample up to the band. It assumes nothing about the ranker.

    `totals` has the weight of all the documents in each band. The bands' intervals are joined by adding their margins
    in quadrature. A band with no verdict borrows the share of the nearest band that has one, and may hold any number.
    If such bands hold most of the documents, the support is unknown.
    """
    bands = np.array(sorted(totals), np.int64)
    documents, place = np.array([totals[band] for band in bands], float), np.searchsorted(bands, verified.band)
    weight, accepted = verified.weight, verified.weight * (verified.score >= threshold)
    sample = Sample(
        *(
            np.bincount(place, each, len(bands)).astype(float)
            for each in (weight, weight**2, accepted, accepted * verified.score)
        )
    )
    value, low, high, strength = estimate_support(documents, sample)
    is_read = sample.weight > 0
    if not is_read.any() or documents[~is_read].sum() > documents.sum() / 2:
        unknown = np.nan if documents.sum() else 0.0
        return Support(*np.round([unknown, low.sum(), high.sum(), unknown], 6))
    read = np.flatnonzero(is_read)
    nearest = read[np.abs(bands[:, None] - bands[read]).argmin(axis=1)]
    scale = np.where(is_read, 1, documents / documents[nearest].clip(min=1e-9))
    value, strength = value[nearest] * scale, strength[nearest] * scale
    total = value.sum()
    figures = total, total - np.linalg.norm(value - low), total + np.linalg.norm(high - value), strength.sum()
    return Support(*np.round(figures, 6))


def corrected_support(
    documents: Mapping[int, int],
    verified: Verified,
    threshold: float,
    rates: ErrorRates,
    totals: Mapping[int, float] | None = None,
) -> Corrected:
    """The support and its 95% interval, with the verifier's errors allowed for.

    If every document was read, the support is simply those that state the item, and only the interval is corrected.
    Give `totals`, the weight of all the documents in each band, if the documents' weights are not all 1.
    """
    documents, totals, is_apart = dict(documents), dict(totals or documents), _is_much_copied(verified)
    apart = _support_of_some(totals, verified, is_apart, threshold) if is_apart.any() else (0.0, 0.0, 0.0)
    doubt = 0.0
    for band in np.unique(verified.band[is_apart]).tolist():
        stays, weight = ~is_apart[verified.band == band], verified.weight[verified.band == band]
        # The sample also has to say how many documents the band has without the copies, which it does only roughly.
        doubt = max(doubt, _Z * np.sqrt((1 - len(stays) / documents[band]) * (1 - stays.mean()) / (stays.sum() + 1)))
        documents[band] = round(documents[band] * stays.mean())
        totals[band] *= float(weight[stays].sum() / (weight.sum() or 1))
    value, low, high = _by_the_posterior(documents, verified.where(~is_apart), threshold, rates, totals)
    low, high = max(value - np.hypot(value - low, doubt * value), 0), value + np.hypot(high - value, doubt * value)
    value, low, high = np.add([value, low, high], apart).round(6).tolist()
    return Corrected(value, low, round(high + int(rates.missed * value), 6))


def _is_much_copied(verified: Verified) -> Flags:
    if verified.text is None:
        return np.zeros(len(verified.band), bool)
    _, text, copies = np.unique(verified.text, return_inverse=True, return_counts=True)
    return copies[text] > _MUCH_COPIED


def _support_of_some(totals: Mapping[int, float], verified: Verified, counts: Flags, threshold: float) -> Corrected:
    """The support that some of the verified documents stand for, if their verdicts are right."""
    totals = {band: totals[band] for band in np.unique(verified.band[counts]).tolist()}
    own = verified._replace(score=verified.as_marked().score * counts).where(np.isin(verified.band, list(totals)))
    bars = threshold, max(threshold, _LIKELY), min(threshold, _UNLIKELY)
    usual, strict, lenient = (sampled_support(totals, own, bar) for bar in bars)
    return Corrected(*np.nan_to_num([usual.value, strict.low, lenient.high]).tolist())


def _by_the_posterior(
    documents: Mapping[int, int], verified: Verified, threshold: float, rates: ErrorRates, totals: Mapping[int, float]
) -> Corrected:
    grades = grades_of(verified.score, threshold)
    grades = np.where(np.isnan(verified.mark), grades, posterior.MARKED_NO + (verified.mark == 1))
    counts = np.zeros((len(rates.statement_bands), posterior.MARKED_YES + 1), np.int64)
    np.add.at(counts, (verified.band, grades), 1)
    bands = tuple(posterior.Band(documents.get(number, 0), tuple(row)) for number, row in enumerate(counts.tolist()))
    # The order of the documents must not change the draws.
    order = np.lexsort((verified.weight, grades, verified.band))
    weights = tuple(totals.get(number, 0) for number in range(len(bands)))
    value, low, high = _corrected(bands, tuple(verified.weight[order].tolist()), weights, rates)
    if len(grades) == sum(documents.values()):
        value = round(float(verified.weight @ (verified.as_marked().score >= threshold)), 6)
    return Corrected(value, min(low, value), max(high, value))


@lru_cache(maxsize=1 << 14)
def _corrected(
    bands: tuple[posterior.Band, ...], weights: tuple[float, ...], totals: tuple[float, ...], rates: ErrorRates
) -> Corrected:
    """Draws the support from the posterior. It is cached, since many items have the same few documents and grades."""
    chance, support = np.random.default_rng(0), np.zeros(posterior.DRAWS)
    by_band = np.split(np.array(weights), np.cumsum([sum(band.grades) for band in bands])[:-1])
    for band, draws, weight, total in zip(bands, _draws(bands, rates), by_band, totals, strict=True):
        if not band.documents:
            continue
        # Pareto sampling says which of the verified documents are the statements, given their number.
        grades = np.repeat(np.arange(len(band.grades)), band.grades)
        keys = draws.log_ratios[:, grades] + chance.logistic(size=(posterior.DRAWS, len(grades)))
        least = np.append(np.sort(keys), np.full((posterior.DRAWS, 1), np.inf), axis=1)
        found = (keys >= least[np.arange(posterior.DRAWS), len(grades) - draws.verified, None]) @ weight
        support += found
        if unread := band.documents - len(weight):
            # Statements may weigh more or less than the band's other documents, as when they are copied more often.
            rest = max(total - weight.sum(), 0)
            heavier = (found / weight.mean() + 1) / (draws.verified + 1) if weight.any() else 1
            support += np.minimum(draws.others / unread * heavier, 1) * rest
    low, high = np.quantile(support, [0.025, 0.975], method="inverted_cdf")
    unit = sum(totals) / max(sum(band.documents for band in bands), 1)
    if any(band.documents > sum(band.grades) for band in bands):
        # While a document is unread, nothing rules out one statement.
        high = max(high, unit)
    return Corrected(*np.round([_typical(support, unit), low, high], 6).tolist())


def _typical(support: Reals, unit: float) -> float:
    """Returns the point estimate: the draws' mean on the scale of square roots, or 0 if under half a document.

    The top tenth of the draws is capped, or a slight chance of very many statements would dominate the mean.
    """
    capped = np.minimum(support, np.quantile(support, 0.9))
    documents = np.sqrt(1 + capped / unit).mean() ** 2 - 1 if unit else 0.0
    return unit * documents if documents >= 0.5 else 0.0


_draws = lru_cache(maxsize=2)(posterior.draw)
