"""The estimator as a plain function of tallies, with the rates that ship."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exposure.stages.verify.correction import shipped_rates
from exposure.stages.verify.error_rates import GRADES, ErrorRates, Labels, grades_of
from exposure.stages.verify.estimate import Verified, item_support
from exposure.store.bands import BANDS, UNRANKED

RATES, YES, NO = shipped_rates(), 0.98, 0.01
CROWD = dict(enumerate([2100, 600, 210, 60, 21, 6, 2, 1]))


def verified(scores, marks=np.nan, weight=1.0):
    """`scores` has a list for each band."""
    band, score = np.array([(band, each) for band, own in scores.items() for each in own], float).reshape(-1, 2).T
    return Verified(band.astype(np.int64), score, np.full(len(band), marks), np.full(len(band), weight))


def all_read(scores, rates=RATES, **more):
    return item_support({band: len(own) for band, own in scores.items()}, verified(scores, **more), 0.5, rates)


@pytest.mark.parametrize("statements", [0, 1, 3, 20])
@pytest.mark.parametrize("others", [0, 1, 10])
def test_plain_cases_give_whole_numbers(statements, others):
    found = all_read({7: [YES] * statements, 1: [NO] * others})
    assert found.value == found.uncorrected == statements
    assert 0.7 * statements - 1 <= found.low <= statements <= found.high <= statements + 2


@pytest.mark.parametrize(
    ("score", "documents", "value", "low", "high"),
    [
        (NO, 1020, 20, (10, 20), (20, 25)),
        (YES, 1020, 1020, (1000, 1020), (1020, 1130)),
        (0.4, 1020, 20, (10, 20), (1000, 1030)),
        (NO, 10_200, 200, (100, 150), (260, 350)),
    ],
)
def test_a_much_copied_passage_counts_by_its_one_verdict(score, documents, value, low, high):
    sample = verified({7: [YES] * 20 + [score] * 1000})._replace(text=np.minimum(np.arange(1020), 20))
    found = item_support({7: documents}, sample, 0.5, RATES)
    assert found.value == pytest.approx(value, rel=0.1)
    assert low[0] <= found.low <= low[1] and high[0] <= found.high <= high[1]


def test_a_sample_of_nothing_but_copies_leaves_room_for_statements():
    found = item_support({7: 100_000}, verified({7: [NO] * 1000})._replace(text=np.zeros(1000, int)), 0.5, RATES)
    assert found.value == 0 and 100 < found.high < 1000


def test_a_verdict_that_an_error_explains_is_not_scaled_up():
    scores = {band: [NO] * min(count, 15) for band, count in CROWD.items()}
    scores[0][0] = 0.6
    found = item_support(CROWD, verified(scores), 0.5, RATES)
    assert found.uncorrected == 140 and found.value < 2 and found.low == 0


def test_statements_that_the_ranker_misses_are_still_counted():
    scores = {band: [YES if row % 3 == 0 else NO for row in range(min(count, 15))] for band, count in CROWD.items()}
    found = item_support(CROWD, verified(scores), 0.5, RATES)
    assert found.low < 1000 < found.high and 500 < found.value < 2000


def test_where_all_was_read_support_is_the_accepted_documents():
    for scores in (
        {0: [0.94, 0.28, 0.14], 1: [0.3], 2: [0.8, 0.61], 3: [0.52]},
        {2: [0.93, 0.4, 0.4], 4: [0.85, 0.45]},
    ):
        found = all_read(scores)
        assert found.value == sum(each >= 0.5 for own in scores.values() for each in own) and found.low < found.high


def test_an_unread_document_may_be_a_statement():
    found = item_support({0: 600}, verified({0: [NO] * 24}), 0.5, RATES)
    assert found.value == 0 and found.high >= 1


def test_marks_overrule_the_verifier():
    assert all_read({7: [YES] * 3}, marks=0)[:3] == (0, 0, 0)
    assert all_read({0: [NO] * 3}, marks=1)[:3] == (3, 3, 3)


def test_the_interval_allows_for_statements_that_the_search_misses():
    assert all_read({7: [YES] * 30}, marks=1)[:3] == (30, 30, 33)


def test_no_rates_or_no_bands_leave_the_verdicts_as_they_are():
    for found in (all_read({0: [0.6, NO]}, None), all_read({UNRANKED: [0.6, NO]})):
        assert found[:3] == (1, 1, 1) and found.error_rates == "none"


def test_no_verdict_is_unknown_and_not_zero():
    for rates in (RATES, None):
        assert item_support({3: 5}, verified({}), 0.5, rates)[:3] == (None, 0, 5)


def test_weights_scale_the_support():
    assert all_read({7: [YES] * 4}, weight=0.25).value == 1
    assert all_read({7: [YES] * 3, 0: [NO]}, weight=2).value == 6


def labels(false_alarms, count):
    """Half of the passages state their item. The verifier accepts those, and this share of the others."""
    rows = np.arange(count)
    stated = rows % 2 == 0
    accepted = stated | (np.random.default_rng(0).random(count) < false_alarms)
    return Labels(rows // 2 % BANDS, grades_of(np.where(accepted, YES, NO), 0.5), stated, np.ones(count))


def test_labels_replace_the_rates_and_more_of_them_leave_less_doubt():
    start = ErrorRates.unmeasured(RATES.statement_bands)
    careful, careless = (start.from_labels(labels(share, 400), "audit") for share in (0, 0.4))
    documents, sample = {4: 1000}, verified({4: [YES] * 40 + [NO] * 56})
    exact, inflated = (item_support(documents, sample, 0.5, rates) for rates in (careful, careless))
    assert exact.error_rates == "audit" and exact.value == pytest.approx(exact.uncorrected, rel=0.15)
    assert inflated.value < exact.value / 2 and inflated.low < 30
    assert start.from_labels(labels(0, 20), "audit").strangers.doubt > 2 * careful.strangers.doubt


@pytest.mark.parametrize("threshold", [0.05, 0.5, 0.9])
def test_a_grade_never_holds_both_verdicts(threshold):
    scores = np.linspace(0, 1, 1001)
    grades = grades_of(scores, threshold)
    assert grades[scores < threshold].max() < grades[scores >= threshold].min() and grades.max() < GRADES


@settings(max_examples=25)
@given(
    st.dictionaries(
        st.integers(0, BANDS - 1),
        st.tuples(st.lists(st.floats(0, 1), min_size=1, max_size=12), st.sampled_from([0, 1, 150, 10**7])),
        min_size=1,
    )
)
def test_the_interval_is_ordered_and_no_order_of_verdicts_changes_it(bands):
    documents = {band: len(scores) + unread for band, (scores, unread) in bands.items()}
    sample = verified({band: scores for band, (scores, _) in bands.items()})
    found = item_support(documents, sample, 0.5, RATES)
    assert 0 <= found.low <= found.value <= found.high <= 1.1 * sum(documents.values())
    assert found[:3] == item_support(documents, Verified(*(column[::-1] for column in sample[:4])), 0.5, RATES)[:3]


def test_a_verifier_that_is_lenient_with_one_item_does_not_turn_its_crowd_into_statements():
    """The shipped verifier's wrong verdicts are narrow ones, and it gives most clear statements over 0.75."""
    accepted = [1, 6, 8, 10, 12, 5, 2, 1]
    scores = {
        band: [0.6 if row < accepted[band] else 0.1 for row in range(min(count, 15))] for band, count in CROWD.items()
    }
    found = item_support(CROWD, verified(scores), 0.5, RATES)
    assert found.uncorrected > 500 and found.value < found.uncorrected / 10 and found.low == 0


def test_a_few_clear_statements_stand_out_of_a_crowd():
    scores = {band: [NO] * min(count, 15) for band, count in CROWD.items()}
    for band in (4, 6, 7):
        scores[band].append(YES)
    found = item_support(CROWD | {4: 22, 6: 3, 7: 2}, verified(scores), 0.5, RATES)
    assert found.low <= 3 <= found.value <= 6 and found.high < 25
