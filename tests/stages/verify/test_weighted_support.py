"""`seen` for one item, on made-up documents whose truth is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exposure.stages.verify.correction import shipped_rates
from exposure.stages.verify.estimate import Verified, item_support
from exposure.stages.verify.weighted_estimate import Estimator, Found, Schedule

AS_JUDGED = Estimator(0.5, None, 16)
CORRECTED = Estimator(0.5, shipped_rates(), 16)


def found(shard, band, states, is_verified):
    """Each argument has one entry for each document."""
    shard, band, states, is_verified = (np.array(each, np.int64) for each in (shard, band, states, is_verified))
    cells, documents = np.unique([shard, band], axis=1, return_counts=True)
    read = is_verified > 0
    sample = Verified(band[read], np.where(states[read], 0.99, 0.01), np.full(read.sum(), np.nan), np.ones(read.sum()))
    return Found(*cells, documents, sample, shard[read])


def schedule(order, last=1.0):
    return Schedule(np.array(order), np.array([1.0] * (len(order) - 1) + [last]), True)


def all_read(shards, states):
    return found(shards, [7] * len(shards), states, [1] * len(shards))


@pytest.mark.parametrize("estimator", [AS_JUDGED, CORRECTED])
def test_a_repeated_shard_counts_twice(estimator):
    seen = estimator.seen(all_read([0, 0, 0], [1, 1, 1]), schedule([0, 0, 1]))
    assert (seen.value, seen.high, seen.first, seen.last) == (6, 6, 1, 2)


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=1), st.lists(st.integers(0, 3)), st.randoms())
def test_with_every_document_verified_it_is_the_plain_count(documents, repeats, random):
    random.shuffle(order := [0, 1, 2, 3, *repeats])
    places = [place for place, read in enumerate(order, 1) for shard, states in documents if states and shard == read]
    seen = AS_JUDGED.seen(all_read(*zip(*documents, strict=True)), schedule(order))
    assert (seen.value, seen.low, seen.high) == (len(places),) * 3
    assert (seen.first, seen.last) == (min(places, default=None), max(places, default=None))


def test_an_unfinished_shard_counts_by_its_share_and_may_hold_none_or_all():
    seen = AS_JUDGED.seen(all_read([0, 1, 1, 1, 1], [1] * 5), schedule([0, 1], last=0.25))
    assert seen == (2, 1, 5, 2, 1, 2)
    barely = AS_JUDGED.seen(all_read([1], [1]), schedule([0, 1], last=0.25))
    assert barely == (0.25, 0, 1, 0.25, None, None)


def test_weights_with_no_order_give_no_times():
    seen = AS_JUDGED.seen(all_read([0, 1], [1, 1]), Schedule(np.arange(2), np.array([2.5, 0.25]), False))
    assert seen == (2.75, 2.75, 2.75, 2.75, None, None)


@pytest.mark.parametrize("estimator", [AS_JUDGED, CORRECTED])
def test_shards_that_were_each_read_once_give_the_support(estimator):
    chance = np.random.default_rng(0)
    own = found(chance.integers(0, 3, 400), [2, 7] * 200, [0, 1, 0, 0] * 100, np.arange(400) < 32)
    support = item_support(own.counts, own.sample, 0.5, estimator.rates)
    assert estimator.seen(own, schedule([2, 0, 1]))[:3] == pytest.approx(support[:3])


def test_an_unknown_support_stays_unknown():
    seen = AS_JUDGED.seen(found([0, 0], [7, 7], [1, 1], [0, 0]), schedule([0, 0]))
    assert seen == (None, 0, 4, None, None, None)


def simulated(chance, shards):
    """An item with 30 to 3,000 co-mentions, of which the top band mostly states it and the lowest hardly ever."""
    size = int(30 * 100 ** chance.random())
    band = chance.choice([1, 4, 7], size, p=[0.6, 0.2, 0.2])
    states = chance.random(size) < np.select([band == 7, band == 4], [0.8, 0.3], 0.005)
    is_verified = np.zeros(size, bool)
    for each in (1, 4, 7):
        is_verified[np.flatnonzero(band == each)[:20]] = True
    return chance.integers(0, shards, size), band, states, is_verified


@pytest.mark.slow
@pytest.mark.parametrize("estimator", [AS_JUDGED, CORRECTED])
@pytest.mark.parametrize(("shards", "order"), [(4, [0, 1, 1, 1, 1, 2, 3]), (100, [0, 1, 1, 2])])
def test_the_interval_holds_the_truth(estimator, shards, order):
    """Three of a hundred shards hold next to none of the sample, so they must borrow that of the others."""
    chance, held, errors = np.random.default_rng(1), [], []
    weights = np.bincount(order, minlength=shards)
    while len(held) < 40:
        shard, *rest = simulated(chance, shards)
        if (is_own := weights[shard] > 0).any():
            own, everywhere = found(shard[is_own], *(each[is_own] for each in rest)), found(shard * 0, *rest)
            seen, true = estimator.seen(own, schedule(order), everywhere), weights[shard] @ rest[1]
            held.append(seen.low <= true <= seen.high)
            errors.append((seen.value - true, true, (seen.high - seen.low) / (true + 5)))
    error, true, width = np.array(errors).T
    print(np.mean(held), error.sum() / true.sum(), np.median(width))
    assert np.mean(held) >= 0.9 and abs(error.sum()) < 0.2 * true.sum() and np.median(width) < 1.6
