"""Each figure beside an independent implementation."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn import metrics
from sklearn.calibration import calibration_curve

from exposure.stages.report.fits import logistic
from exposure.stages.report.resampling import Bootstrap
from exposure.stages.report.sections.accuracy import half_recall
from exposure.stages.report.sections.comparisons import compare, editing, paired
from exposure.stages.report.sections.confidence import calibration, curves, recalibration
from exposure.stages.report.sections.trends import binned_spearman
from exposure.strata import Strata, quantile_bins

CHANCE = np.random.default_rng(0)
N = 600
SUPPORT = np.floor(np.expm1(CHANCE.uniform(0, 5, N)))
GROUP = CHANCE.integers(0, 3, N)
RIGHT = (CHANCE.random(N) < expit(1.2 * (np.log1p(SUPPORT) - np.log1p(10)))).astype(float)
CONFIDENCE = expit(CHANCE.normal(RIGHT, 1.5))
BOOT = Bootstrap.over(pd.Series(np.arange(N) // 2), 5)


@pytest.mark.parametrize("confidence", [CONFIDENCE, CONFIDENCE.round(1)], ids=["distinct", "tied"])
def test_calibration_is_that_of_scikit_learn(confidence):
    found = calibration(BOOT, confidence, RIGHT)
    accuracy, mean = calibration_curve(RIGHT, confidence, n_bins=10)
    drawn = curves(BOOT, confidence, RIGHT)
    sizes = np.array([row["accuracy"]["n"] for row in drawn["reliability"]])
    assert found["auroc"]["value"] == pytest.approx(metrics.roc_auc_score(RIGHT, confidence))
    assert found["brier"]["value"] == pytest.approx(metrics.brier_score_loss(RIGHT, confidence))
    assert found["overconfidence"]["value"] == pytest.approx(confidence.mean() - RIGHT.mean())
    assert [row["confidence"] for row in drawn["reliability"]] == pytest.approx(mean)
    assert found["ece_equal_width"]["value"] == pytest.approx(sizes @ abs(accuracy - mean) / N)
    assert all(each["low"] <= each["value"] <= each["high"] > each["low"] for each in found.values())
    precision, _, thresholds = metrics.precision_recall_curve(RIGHT, confidence)
    for row in drawn["risk_coverage"]:
        assert row["risk"]["value"] == pytest.approx(1 - precision[list(thresholds).index(row["threshold"])])


def test_equal_mass_bins():
    accuracy, mean = calibration_curve(RIGHT, CONFIDENCE, n_bins=10, strategy="quantile")
    assert calibration(BOOT, CONFIDENCE, RIGHT)["ece_equal_mass"]["value"] == pytest.approx(abs(accuracy - mean).mean())


@pytest.mark.slow
def test_the_fit_is_that_of_statsmodels():
    import statsmodels.api as sm

    x = np.log1p(SUPPORT)
    expected = sm.Logit(RIGHT, np.column_stack([np.eye(3)[GROUP], x])).fit(disp=0)
    intercepts, slope = logistic(BOOT, x, RIGHT, GROUP)
    assert [*intercepts[:, 0], slope[0]] == pytest.approx(expected.params, abs=0.01)
    assert slope[1:].std() == pytest.approx(expected.bse[-1], rel=0.2)


def test_spearman_over_bins_that_keep_ties_together():
    bins, count = quantile_bins(SUPPORT, 25)
    assert all(len(set(bins[value == SUPPORT])) == 1 for value in SUPPORT)
    expected = stats.spearmanr(range(count), [RIGHT[bins == each].mean() for each in range(count)]).statistic
    assert binned_spearman(BOOT, SUPPORT, RIGHT)["spearman_by_bins"]["25"] == pytest.approx(expected)


def test_half_recall_is_given_only_inside_the_range_observed():
    found = half_recall(BOOT, SUPPORT, RIGHT)["exposure"]
    assert found["low"] < 10 < found["high"]
    rare = SUPPORT < 6
    beyond = half_recall(BOOT.where(rare), SUPPORT[rare], RIGHT[rare])
    assert (beyond["exposure"]["value"], beyond["reason"]) == (None, "below half at the most exposure")
    assert half_recall(BOOT, SUPPORT, 1 - RIGHT)["reason"] == "recall does not rise with exposure"


def test_exposure_improves_a_confidence_only_if_it_tells_something():
    assert recalibration(BOOT, CONFIDENCE, SUPPORT, RIGHT)["gain"]["low"] > 0
    assert recalibration(BOOT, CONFIDENCE, CHANCE.permutation(SUPPORT), RIGHT)["gain"]["low"] < 0


def test_copies_of_a_subjects_answer_do_not_narrow_the_interval():
    once = Bootstrap.over(pd.Series(range(50)), 5).rate(RIGHT[:50])
    often = Bootstrap.over(pd.Series(np.tile(range(50), 20)), 5).rate(np.tile(RIGHT[:50], 20))
    assert (often["low"], often["high"]) == pytest.approx((once["low"], once["high"]))


def test_no_interval_is_empty_and_too_little_data_is_no_zero():
    boot = Bootstrap.over(pd.Series(range(10)), 5)
    assert boot.rate(np.zeros(10))["high"] > 0.25
    assert calibration(boot, np.arange(10) / 10, (np.arange(10) > 6).astype(float))["auroc"]["low"] < 0.5
    assert boot.where(np.arange(4)).rate(np.zeros(4))["value"] is None


def model(answers):
    """Six facts of one relation, whose true answer is "old", each in two wordings."""
    rows = [
        {"question_id": f"{item}{kind}", "item_id": str(item), "subject": str(item), "kind": kind, "answer": answer}
        for item, own in enumerate(answers.split())
        for kind, answer in zip(("template", "simple"), own.split("/"), strict=True)
    ]
    frame = pd.DataFrame(rows).assign(protocol="zero_shot", run=0, condition="closed_book", relation="r", stratum="1")
    return frame.assign(right=(frame["answer"] == "old").astype(float))


def test_what_changed_and_whether_edits_took():
    both = paired(model("old/old old/old x/x x/x x/x old/old"), model("new/new new/old old/x y/x X./x old/old"))
    overall = compare(both, Strata([0, 1]), 2)[-1]
    assert [overall[name]["count"] for name in ("gained", "lost", "changed")] == [1, 2, 1]
    assert overall["difference"]["value"] == pytest.approx(-1 / 6)
    assert [each["value"] for each in editing(both, {"0": ["new"], "1": ["new"]}, 2).values()] == [1, 0.5, 0.5]
