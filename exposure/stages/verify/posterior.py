"""The posterior of how many of an item's documents state it, given its exact band counts and its verified documents.

docs/method.md gives the model. All that is unknown about an item lies on small grids, so the posterior is exact up to
those grids, and is then sampled with a fixed seed. The number of a band's statements in its sample is hypergeometric.

No library does this. Those for quantification estimate one share from one sample, with normal approximations that fail
at three statements.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.special import expit, gammaln, logit, softmax

from exposure.arrays import Ints, Reals
from exposure.stages.verify.error_rates import GRADES, ErrorRates

DRAWS = 1000
MARKED_NO, MARKED_YES = GRADES, GRADES + 1
"""Two further grades, for passages that people have marked."""

_NEVER_STATED = 0.2
_SHARES = 24


class _Spread(NamedTuple):
    """One way in which an item's documents of a kind may be spread over the bands."""

    prior: float
    tilt: float
    """Each band holds this many times the share of the one below, beyond what is usual for the kind."""
    shape: float
    """Of the negative binomial count in each band. A small one lets the documents gather in any few bands."""


_OF_STATEMENTS = (_Spread(0.75, 1.0, 2.0), _Spread(0.2, 1.6, 1.0), _Spread(0.04, 0.7, 0.5))
_PRIOR_OF_A_BLIND_RANKER = 0.01


class _Kind(NamedTuple):
    """What an item's other documents may mostly be."""

    curve: str
    spreads: tuple[_Spread, ...]
    variation: float
    """The standard deviation, from item to item, of the position of the verifier's curve."""


_KINDS = (
    _Kind("strangers", (_Spread(0.08, 0.26, 6.0), _Spread(0.17, 0.33, 6.0), _Spread(0.13, 0.44, 4.0)), 0.7),
    _Kind("decoys", (_Spread(0.42, 0.6, 2.0),), 0.45),
    _Kind("lookalikes", (_Spread(0.08, 0.9, 1.0), _Spread(0.12, 1.2, 0.3)), 0.4),
)
_OF_OTHERS = [spread for kind in _KINDS for spread in kind.spreads]
_KIND_OF_SPREAD = np.repeat(np.arange(len(_KINDS)), [len(kind.spreads) for kind in _KINDS])
# A verifier does better for some items than for others. These are the shifts of its curves, with their priors. The
# highest shifts of statements are for plain prose, which is far easier than the web. The lowest are for
# names that tell the verifier nothing of what kind of thing they stand for.
_SHIFTS_OF_STATEMENTS = np.array([-1.7, -0.85, 0, 0.5, 1.1, 2.0]), np.array([15, 22, 28, 17, 11, 7]) / 100
_SHIFTS_IF_BLIND = np.array([0, 1.1]), np.array([0.6, 0.4])
_STANDARD_SHIFTS = np.linspace(-2.5, 2.5, 13)


class Band(NamedTuple):
    documents: int
    grades: tuple[int, ...]
    """How many of its verified documents have each grade."""


class Draws(NamedTuple):
    """Draws from the posterior of one band."""

    verified: Ints
    """How many of the verified documents state the item."""
    others: Ints
    """How many of the others do."""
    log_ratios: Reals
    """For each draw and grade, the log of how much likelier a statement is to get the grade than another passage."""


def draw(bands: Sequence[Band], rates: ErrorRates) -> list[Draws]:
    """Draws from the posterior for each band. `bands` must list every band in order, even those with no document."""
    documents = sum(band.documents for band in bands)
    shares, of_shares = _shares(documents, rates.usual_share)
    stating, other, of_verifier = _verifiers(rates)
    terms = [
        _Terms(band, number, documents * shares, documents * (1 - shares), stating[number], other[number], rates)
        for number, band in enumerate(bands)
    ]
    # The axes are the spread of the others, that of the statements, the share of statements, and the verifier's shifts.
    of_others = [each.prior for each in _OF_OTHERS]
    prior = np.einsum("o,p,sv->ospv", of_others, of_shares, of_verifier)
    posterior = np.log(prior + 1e-300) + sum(each.evidence() for each in terms)
    chance = np.random.default_rng(0)
    # Evenly spaced points make the draws steadier than independent ones would.
    total = np.cumsum(np.exp(posterior - posterior.max()))
    points = np.searchsorted(total, (np.arange(DRAWS) + 0.5) / DRAWS * total[-1])
    others, statements, share, verifier = np.unravel_index(points, posterior.shape)
    return [each.draw(others, statements, share, verifier, chance) for each in terms]


class _Terms:
    """One band's part of the likelihood, for each number of statements that it may hold."""

    def __init__(
        self, band: Band, number: int, statements: Reals, others: Reals, stating: Reals, other: Reals, rates: ErrorRates
    ) -> None:
        self._band, self._read = band, sum(band.grades)
        self._log_ratios = np.log(stating) - np.log(other)
        self._counts, widths = _counts_up_to(band.documents)
        size = len(rates.statement_bands)

        def log_counts(counts: Ints, totals: Reals, usual: Sequence[float], spread: _Spread) -> Reals:
            tilted = np.array(usual) * spread.tilt ** np.arange(size)
            return _negative_binomial(counts, totals[:, None] * tilted[number] / tilted.sum(), spread.shape)

        spreads, even = _OF_OTHERS, [1.0] * size
        of_others = np.array([log_counts(band.documents - self._counts, others, even, each) for each in spreads])
        ranked = [log_counts(self._counts, statements, rates.statement_bands, each) for each in _OF_STATEMENTS]
        # If the ranker is blind, meaning useless for this item, statements are spread just as the other documents are.
        of_statements = np.array([[*ranked, log_counts(self._counts, statements, even, each)] for each in spreads])
        self._prior = np.exp(of_others[:, None] + of_statements) * widths

        # For each number of statements among the verified documents: the chance of their grades, and of that number.
        among = np.arange(self._read + 1)
        self._grades = _chance_of_grades(band.grades, stating, other)
        ways = _log_choose(self._counts, among[:, None])
        ways += _log_choose(band.documents - self._counts, self._read - among[:, None])
        self._sampling = np.exp(ways - _log_choose(band.documents, self._read))
        self._likelihood = (self._grades @ self._sampling)[_KIND_OF_SPREAD]

    def evidence(self) -> Reals:
        return np.log(self._prior @ self._likelihood.transpose(0, 2, 1)[:, None] + 1e-300)

    def draw(self, others: Ints, statements: Ints, share: Ints, verifier: Ints, chance: np.random.Generator) -> Draws:
        kind = _KIND_OF_SPREAD[others]
        count = _choose(self._prior[others, statements, share] * self._likelihood[others, verifier], chance)
        verified = _choose(self._grades[kind, verifier] * self._sampling.T[count], chance)
        rest = (self._counts[count] - verified).clip(0, self._band.documents - self._read)
        return Draws(verified, rest, self._log_ratios[kind, verifier])


def _shares(documents: int, usual: float | None) -> tuple[Reals, Reals]:
    """The shares of the documents that may be statements, and their prior.

    An item may never be stated. Otherwise 1 to 10 statements are as likely as 10 to 100, and so on.
    """
    reach = np.log(2 * documents + 1)
    odds = np.linspace(-reach, min(reach, 6), _SHARES)
    prior = np.where(odds < 1, 1.0, 0.3)
    shares, prior = np.append(0, expit(odds)), np.append(_NEVER_STATED, (1 - _NEVER_STATED) * prior / prior.sum())
    if usual is not None:
        centre = np.clip(logit(usual), odds[0], odds[-1])
        near = np.append(0, np.exp(-((odds - centre) ** 2) / 2))
        prior = (prior + near / near.sum()) / 2
    return shares, prior


@lru_cache(maxsize=8)
def _verifiers(rates: ErrorRates) -> tuple[Reals, Reals, Reals]:
    """The chance of each grade for a statement and for another passage, and the prior of each pair of shifts.

    The axes of the chances are the band, the kind of the other passages, the pair of shifts and the grade. Those of the
    prior are the spread of the statements and the pair of shifts.
    """
    (ups, of_ups), (blind_ups, of_blind_ups) = _SHIFTS_OF_STATEMENTS, _SHIFTS_IF_BLIND
    # If the ranker is blind, a band says nothing about how clear a statement is.
    usual = rates.statements.of_band(int(np.searchsorted(np.cumsum(rates.statement_bands), 0.5)))
    widening = np.hypot(1, rates.statements.doubt / 0.55)
    stating = np.concatenate([rates.statements.chances(ups * widening), usual.chances(blind_ups * widening)], 1)
    downs = np.tile(_STANDARD_SHIFTS, stating.shape[1])
    stating = np.repeat(stating, len(_STANDARD_SHIFTS), 1)[:, None]
    curves = [(getattr(rates, kind.curve), kind.variation) for kind in _KINDS]
    other = np.stack([curve.chances(downs * np.hypot(variation, curve.doubt)) for curve, variation in curves], 1)
    stating = np.broadcast_to(stating, other.shape)
    marks = np.broadcast_to([1e-9, 1.0], (*other.shape[:-1], 2))
    of_ups = block_diag(
        np.outer([each.prior for each in _OF_STATEMENTS], of_ups), _PRIOR_OF_A_BLIND_RANKER * of_blind_ups
    )
    prior = np.kron(of_ups, softmax(-(_STANDARD_SHIFTS**2) / 2))
    return np.concatenate([stating, marks], -1), np.concatenate([other, marks[..., ::-1]], -1), prior


def _chance_of_grades(grades: Sequence[int], stating: Reals, other: Reals) -> Reals:
    """For each k, the chance of these grades if k of the documents are statements, up to a constant factor."""
    ways = np.zeros((*stating.shape[:-1], sum(grades) + 1))
    ways[..., 0] = 1
    for read, grade in enumerate(np.repeat(np.arange(len(grades)), grades), 1):
        # The newest document is a statement in k of `read` cases.
        share = np.arange(read + 1) / read
        as_a_statement = ways[..., :read] * stating[..., grade, None] * share[1:]
        ways[..., : read + 1] *= other[..., grade, None] * (1 - share)
        ways[..., 1 : read + 1] += as_a_statement
        ways /= ways.max()
    return ways


@lru_cache(maxsize=4096)
def _counts_up_to(documents: int) -> tuple[Ints, Reals]:
    """A grid of counts that is finest at both ends, and how many counts each of its points stands for."""
    if documents <= 100:
        return np.arange(documents + 1), np.ones(documents + 1)
    half = np.append(np.arange(10), np.round((documents + 1) * expit(np.linspace(logit(10 / documents), 0, 45))))
    counts = np.unique(np.concatenate([half, documents - half])).astype(np.int64)
    return counts, np.gradient(counts)


def _negative_binomial(counts: Ints, means: Reals, shape: float) -> Reals:
    means = means + 1e-12
    ways = gammaln(counts + shape) - gammaln(shape) - gammaln(counts + 1)
    return ways - shape * np.log1p(means / shape) - counts * np.log1p(shape / means)


def _log_choose(n: Ints | int, k: Ints | int) -> Reals:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(np.maximum(n - k + 1, 0))


def _choose(weights: Reals, chance: np.random.Generator) -> Ints:
    """For each row, a column drawn in proportion to its weight."""
    total = weights.cumsum(axis=1)
    return (total < chance.random((len(total), 1)) * total[:, -1:]).sum(axis=1)
