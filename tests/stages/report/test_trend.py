import numpy as np
import pandas as pd
import pytest

from exposure.stages.report.fits import trend
from exposure.stages.report.sections.trends import trend_in_words
from exposure.stages.report.wording import verdict_on


def trend_of(support, right, relation="r", subject=None, bounds=None):
    ids = np.arange(len(support)) if subject is None else subject
    answers = pd.DataFrame({"item_id": ids, "subject": ids, "relation": relation, "right": np.asarray(right, float)})
    return trend(answers, np.asarray(support, float), 5, bounds)


def test_the_slopes_are_those_of_least_squares():
    chance = np.random.default_rng(0)
    support, relation, right = chance.integers(0, 99, 200), chance.integers(0, 4, 200), chance.random(200) < 0.4
    found, doublings = trend_of(support, right, relation), np.log2(1 + support)
    within = np.linalg.lstsq(np.column_stack([doublings, np.eye(4)[relation]]), right * 1.0)[0][0]
    assert found["pooled"]["value"] == pytest.approx(np.polyfit(doublings, right * 1.0, 1)[0])
    assert found["within_relations"]["value"] == pytest.approx(within)


def test_an_easy_frequent_relation_makes_no_trend_within_relations():
    chance, is_easy = np.random.default_rng(0), np.arange(600) < 300
    support = np.where(is_easy, chance.integers(50, 900, 600), chance.integers(0, 9, 600))
    found = trend_of(support, chance.random(600) < np.where(is_easy, 0.9, 0.1), is_easy)
    assert (verdict_on(found["pooled"], 0), verdict_on(found["within_relations"], 0)) == ("above", "undecided")
    said = trend_in_words(found, "support")
    assert said.startswith("Within relations, the change in accuracy with each doubling of support is not significant")
    assert "is significant, but may come only from differences between the relations" in said


def test_a_trend_that_is_all_between_relations_is_not_claimed():
    is_easy = np.arange(40) < 20
    assert "support cannot be measured; the raw trend" in trend_in_words(
        trend_of(30 * is_easy, is_easy, is_easy), "support"
    )
    assert trend_in_words(trend_of(30 * is_easy, is_easy), "support").startswith("Accuracy rises")


def test_a_perfect_split_is_a_trend_only_among_enough_subjects():
    def verdict(subjects, runs=1):
        right = np.repeat(np.arange(subjects) % 2, runs)
        return verdict_on(trend_of(30 * right, right, subject=np.repeat(np.arange(subjects), runs))["pooled"], 0)

    assert (verdict(6), verdict(6, runs=50), verdict(20)) == ("undecided", "undecided", "above")


@pytest.mark.parametrize(("support", "right"), [([3] * 8, [0, 1] * 4), (range(8), [1] * 8), ([np.nan] * 8, [0, 1] * 4)])
def test_there_is_no_trend_where_nothing_varies(support, right):
    found = trend_of(list(support), right)
    assert found["pooled"]["value"] is None and found["within_relations"]["value"] is None


@pytest.mark.parametrize(("reach", "verdict"), [(1.1, "above"), (3000, "undecided")])
def test_a_trend_survives_narrow_intervals_and_not_wide_ones(reach, verdict):
    right = np.arange(40) % 2
    support = 10.0 + 5 * right
    found = trend_of(support, right, bounds=(support / reach, support * reach))
    assert (verdict_on(found["pooled"], 0), verdict_on(found["drawn"]["pooled"], 0)) == ("above", verdict)
    assert trend_of(support, right, bounds=(support, support))["drawn"] is None


@pytest.mark.slow
@pytest.mark.parametrize(("n", "relations"), [(8, 1), (40, 20), (200, 5)])
def test_noise_is_seldom_a_trend(n, relations):
    chance = np.random.default_rng(0)
    found = [
        trend_of(np.floor(np.expm1(chance.exponential(1.5, n))), chance.random(n) < 0.3, np.arange(n) % relations)
        for _ in range(250)
    ]
    assert np.mean([verdict_on(each["within_relations"], 0) != "undecided" for each in found]) <= 0.08


def test_the_verdict_follows_the_interval():
    def effect(value, reach=0.196):
        return {"n": 100, "value": value, "low": value - reach, "high": value + reach}

    verdicts = [verdict_on(each, 0.02) for each in (effect(0.2), effect(-0.2), effect(0.1), effect(0, 0.01))]
    assert verdicts == ["above", "below", "undecided", "negligible"]
