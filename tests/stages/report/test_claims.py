import pytest

from exposure.stages.report.wording import ACCURACY, claim


@pytest.mark.parametrize(
    ("n", "value", "low", "high", "ending"),
    [
        (99, 0.2, 0.1, 0.3, "Better: +20.0 points (+10.0 to +30.0)."),
        (99, -0.2, -0.3, -0.1, "Worse: -20.0 points (-30.0 to -10.0)."),
        (9000, 0, -0.01, 0.01, "Level: +0.0 points (-1.0 to +1.0)."),
        (
            100,
            0.1,
            -0.1,
            0.3,
            "it helps: +10.0 points (-10.0 to +30.0). That would take about 900 answers, and there are 100.",
        ),
        (5, 0.8, 0.4, 1, "That would take about 20 answers, and there are 5."),
        (3, None, None, None, "about 100 answers or more, with both right and wrong answers at each exposure."),
    ],
)
def test_the_wording_follows_the_interval(n, value, low, high, ending):
    sentence = claim(
        {"n": n, "value": value, "low": low, "high": high}, ACCURACY, "it helps", "Better", "Worse", "Level"
    )
    assert sentence.endswith(ending) and ("not enough data" in sentence) == ("answers" in ending)
