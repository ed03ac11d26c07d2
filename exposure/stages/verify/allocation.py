"""Chooses, round by round, how many passages of each of an item's bands are verified."""

from collections.abc import Mapping, Sequence

import numpy as np

from exposure.arrays import Ints
from exposure.stages.verify.estimate import Reals
from exposure.stages.verify.item_support import Verified, sampled_support
from exposure.strata import Strata

# These are the default strata and threshold. A user's own play no part, so that changing them costs no verdict.
_STRATA, _THRESHOLD = Strata([0, 1, 2, 6, 21, 51]), 0.5
# One verdict in this many goes where it most narrows an interval that does not trust the ranker. The others go where
# statements are likeliest to be found.
_WARY_TURN = 3


def verdicts_wanted(
    documents: Mapping[int, int],
    scores: Mapping[int, Sequence[float | None]],
    size: int,
    rounds: int,
    margin: float,
) -> dict[int, int]:
    """How many of each band's passages are verified after `rounds` rounds of `size` verdicts.

    `scores` has each band's kept passages in the order of their draws. A round looks only at the scores that the
    rounds before it asked for, so the result is the same whatever other verdicts a store happens to hold.
    """
    bands = sorted(documents)
    sizes = np.array([documents[band] for band in bands], float)
    kept = np.array([len(scores.get(band, ())) for band in bands])
    taken = np.zeros(len(bands), np.int64)
    for number in range(rounds):
        read = [
            (band, score) for band, n in zip(bands, taken.tolist(), strict=True) for score in scores.get(band, ())[:n]
        ]
        band, score = np.array([each for each in read if each[1] is not None], float).reshape(-1, 2).T
        verified = Verified(band.astype(np.int64), score, np.full(len(band), np.nan), np.ones(len(band)))
        if number and (not len(band) or (taken == kept).all() or _is_settled(documents, verified, margin)):
            break
        accepted = np.bincount(np.searchsorted(bands, band), score >= _THRESHOLD, len(bands)).astype(float)
        taken = _spend(sizes, kept, taken, accepted, (number + 1) * size)
    return dict(zip(bands, taken.tolist(), strict=True))


def _is_settled(documents: Mapping[int, int], verified: Verified, margin: float) -> bool:
    value, low, high, _ = sampled_support(documents, verified, _THRESHOLD)
    return bool(high - low <= 2 * margin * value) and _STRATA.of(float(low)) == _STRATA.of(float(high))


def _spend(sizes: Reals, kept: Ints, before: Ints, accepted: Reals, budget: int) -> Ints:
    """Gives every band one verdict, and then each further one to the band whose variance it lowers most."""
    # Before its own verdicts, each band is expected to hold an equal part of the statements.
    expected = (sizes * accepted / (before + 1)).sum() + 2
    hope = np.minimum(min(expected, 2 * accepted.sum() + 8) / len(sizes) / sizes, 0.5)
    firmness = 0.5 / hope
    share = (accepted + 0.5) / (before + firmness)
    overall = min(expected / sizes.sum(), 0.5)
    wary_share = (overall + hope) / 2
    taken = np.maximum(before, np.minimum(kept, 1))
    while taken.sum() < budget and (taken < kept).any():
        if taken.sum() % _WARY_TURN:
            gain = share * (1 - share) * ((sizes + firmness) / (taken + firmness + 1)) ** 2
        else:
            gain = wary_share * (1 - wary_share) * sizes**2 / (taken * (taken + 1)).clip(min=1)
        taken[np.where(taken < kept, gain, -1).argmax()] += 1
    return taken
