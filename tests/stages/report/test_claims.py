import pytest

from exposure.stages.report.sections.accuracy import crossing
from exposure.stages.report.wording import ACCURACY, claim


@pytest.mark.parametrize(
    ("n", "value", "low", "high", "ending"),
    [
        (99, 0.2, 0.1, 0.3, "Better: +20.0 points (+10.0 to +30.0)."),
        (99, -0.2, -0.3, -0.1, "Worse: -20.0 points (-30.0 to -10.0)."),
        (9000, 0, -0.01, 0.01, "Level: +0.0 points (-1.0 to +1.0)."),
        (100, 0.1, -0.1, 0.3, "not enough data to tell whether it helps: +10.0 points (-10.0 to +30.0)."),
        (5, 0.8, 0.4, 1, "not enough data to tell whether it helps."),
        (3, None, None, None, "not enough data to tell whether it helps."),
    ],
)
def test_the_wording_follows_the_interval(n, value, low, high, ending):
    sentence = claim(
        {"n": n, "value": value, "low": low, "high": high}, ACCURACY, "it helps", "Better", "Worse", "Level"
    )
    assert sentence.endswith(ending)


@pytest.mark.parametrize(
    ("value", "low", "high", "written"),
    [(80.9, 40.2, 160.5, "81 (40 to 161)"), (0.5, 0.1, 2, "under 1"), (3, None, None, "3 (under 1 to over 900)")],
)
def test_half_recall_is_in_whole_documents(value, low, high, written):
    exposure = {"n": 99, "value": value, "low": low, "high": high}
    assert crossing({"exposure": exposure, "range": [0, 900], "reason": None}) == written
