import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from exposure.stages.verify.estimate import Verified, sampled_support
from exposure.stages.verify.evidence import verdicts_wanted

CROWD = dict(enumerate([2100, 600, 210, 60, 21, 6, 2, 1]))


def wanted(documents, scores, size=32, rounds=3, margin=0.25):
    return verdicts_wanted(documents, scores, size, rounds, margin)


def test_the_top_bands_are_read_whole_and_every_band_is_sampled():
    found = wanted(CROWD, {band: [0.0] * min(count, 32) for band, count in CROWD.items()})
    assert sum(found.values()) == 96 and min(found.values()) >= 1 and found[0] >= 8
    assert [found[band] for band in (5, 6, 7)] == [6, 2, 1]


def test_a_settled_item_gets_one_round_unless_the_margin_is_narrowed():
    documents, scores = {6: 500, 7: 500}, {6: [1.0] * 32, 7: [1.0] * 32}
    assert sum(wanted(documents, scores).values()) == 32
    assert sum(wanted(documents, scores, margin=0).values()) == 64


@settings(max_examples=40)
@given(
    st.dictionaries(st.integers(0, 7), st.integers(1, 300), min_size=1),
    st.integers(1, 12),
    st.randoms(),
    st.floats(0, 1),
)
def test_rounds_only_add_and_never_look_ahead(documents, size, chance, share):
    scores = {band: [float(chance.random() < share) for _ in range(min(n, size))] for band, n in documents.items()}
    two, three = (wanted(documents, scores, size, rounds) for rounds in (2, 3))
    assert all(1 <= two[band] <= three[band] <= len(scores[band]) for band in documents)
    assert sum(three.values()) <= max(3 * size, len(documents))
    unread = {band: [*own[: two[band]], *[None] * (len(own) - two[band])] for band, own in scores.items()}
    assert wanted(documents, unread, size) == three
    if sum(documents.values()) <= size:
        assert two == documents


def test_the_estimate_is_near_the_truth_on_average_where_the_ranker_is_blind():
    chance, found = np.random.default_rng(0), []
    truth = sum(count // 5 for count in CROWD.values())
    for _ in range(100):
        scores = {band: chance.permutation(np.arange(n) < n // 5)[:32].tolist() for band, n in CROWD.items()}
        read = [(band, each) for band, n in wanted(CROWD, scores).items() for each in scores[band][:n]]
        bands, states = np.array(read).T
        found.append(sampled_support(CROWD, Verified(bands, states, states, np.ones(len(read))), 0.5))
    value, low, high, _ = np.array(found).T
    assert abs(value.mean() / truth - 1) < 0.1 and ((low <= truth) & (truth <= high)).mean() >= 0.9
