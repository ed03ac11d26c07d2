import numpy as np
import pytest
from sklearn import metrics

from exposure.commands.validate import agreement
from exposure.estimates import rate
from exposure.stages.verify.estimate import Sample, estimate_support
from exposure.strata import Strata


def support(documents, verified, supported):
    documents, verified, supported = (np.atleast_1d(each).astype(float) for each in (documents, verified, supported))
    return estimate_support(documents, Sample(verified, verified, supported, 0.8 * supported))


def test_support_is_exact_when_all_were_verified():
    assert [column[0] for column in support(49, 49, 1)] == [1, 1, 1, 0.8]
    assert [column[0] for column in support(0, 0, 0)] == [0, 0, 0, 0]


def test_support_from_a_sample():
    value, low, high, _ = (column[0] for column in support(1000, 10, 5))
    assert (value, low, high) == pytest.approx((500, 187.086, 812.914), abs=1e-3)


def test_support_without_a_verdict_is_unknown_and_not_zero():
    value, low, high, _ = (column[0] for column in support(7, 0, 0))
    assert np.isnan(value) and (low, high) == (0, 7)


@pytest.mark.parametrize("documents", [40, 300, 100_000])
@pytest.mark.parametrize("share", [0.01, 0.1, 0.5, 0.95])
def test_the_interval_covers_the_truth(documents, share):
    truth = round(documents * share)
    supported = np.random.default_rng(0).hypergeometric(truth, documents - truth, 32, 1000)
    found = support(np.full(1000, documents), np.full(1000, 32), supported)
    assert np.mean((found.low <= truth) & (truth <= found.high)) >= 0.93
    assert found.value.mean() == pytest.approx(truth, rel=0.2)


def test_rates():
    assert rate([1] * 8 + [0] * 2, 5) == pytest.approx({"n": 10, "value": 0.8, "low": 0.4902, "high": 0.9433}, abs=1e-4)
    assert rate([0] * 4, 5)["value"] is None


def test_strata():
    strata = Strata([0, 1, 2, 6])
    assert [strata.of(value) for value in (0, 1, 1.4, 1.5, 5, 6, None)] == [
        "0",
        "1",
        "1",
        "2–5",
        "2–5",
        "6+",
        "unknown",
    ]
    assert list(strata.of_all(np.array([0, 0.5, 1.4, 1.5, 6, np.nan]))) == ["0", "1", "1", "2–5", "6+", "unknown"]


def test_agreement_is_that_of_scikit_learn():
    labels, verdicts = np.random.default_rng(0).random((2, 200)) < 0.4
    for name, found in agreement(labels, verdicts, [str(number % 9) for number in range(200)]).items():
        assert found["value"] == pytest.approx(getattr(metrics, f"{name}_score")(labels, verdicts))
        assert found["low"] < found["value"] < found["high"]
