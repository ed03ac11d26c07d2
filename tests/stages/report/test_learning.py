"""Learning and forgetting, on made-up answers whose right figures are known."""

import numpy as np
import pandas as pd
import pytest

from exposure.stages.report.sections.training import learning, recency
from exposure.strata import Strata

STRATA, AGES = Strata([0, 1, 2, 6, 21, 51]), Strata([0, 1, 4])


def answers(support, last_seen, right):
    ids = [f"q{number}" for number in range(len(right))]
    columns = {"question_id": ids, "subject": ids, "protocol": "zero_shot", "run": 0, "relation": None}
    columns |= {"chance": 0.2, "commonest_answer": 0}
    stratum = STRATA.of_all(support := np.array(support, float))
    return pd.DataFrame(
        columns | {"support": support, "stratum": stratum, "last_seen": last_seen, "right": right * 1.0}
    )


def test_items_are_grouped_by_what_was_seen_between_two_checkpoints():
    tenth = np.arange(400) % 10
    earlier = answers(np.repeat([0, 0, 3, 3], 100), np.nan, tenth < np.repeat([1, 1, 8, 8], 100))
    later = answers(
        np.repeat([4, 0, 3, 9], 100), np.repeat([5, np.nan, 4, 6], 100), tenth < np.repeat([7, 2, 5, 9], 100)
    )
    found = learning(earlier, later.iloc[::-1], "early", 4, STRATA, 5)
    figures = {
        row["between"]: (row["n"], row["before"]["value"], row["after"]["value"])
        for row in found["groups"]
        if row["stratum"] == "all"
    }
    assert figures == {
        "first seen": (100, 0.1, 0.7),
        "still unseen": (100, 0.1, 0.2),
        "not seen again": (100, 0.8, 0.5),
        "seen again": (100, 0.8, 0.9),
    }
    gain = found["gain_over_unseen"]
    assert gain["value"] == pytest.approx(0.5) and 0.35 < gain["low"] < 0.45 and 0.55 < gain["high"] < 0.65


@pytest.mark.parametrize("forgetting", [0, 0.1])
def test_recency_is_not_mistaken_for_exposure(forgetting):
    """Items that are seen more often are both better known and more recent, even within one stratum."""
    chance = np.random.default_rng(0)
    support = chance.integers(2, 6, 6000)
    last_seen = np.array([chance.integers(1, 17, each).max() for each in support])
    right = chance.random(6000) < 0.2 * support - 0.05 - forgetting * np.log2(17 - last_seen) * (support > 1) / 1.2
    assert np.polyfit(np.log2(17 - last_seen), right, 1)[0] < -0.04 - forgetting / 1.2
    found = recency(answers(support, last_seen, right), 16, STRATA, AGES, 5)
    assert found["slope"]["low"] < -forgetting / 1.2 < found["slope"]["high"] < found["slope"]["low"] + 0.03
    cells = {row["reads_since"]: row["n"] for row in found["cells"] if row["stratum"] == "2–5"}
    assert cells["0"] == (last_seen == 16).sum() and cells["4+"] == (last_seen <= 12).sum()


@pytest.mark.parametrize("last_seen", [np.nan, 3, np.arange(40) % 3 + 1])
def test_nothing_to_compare_gives_no_slope(last_seen):
    assert recency(answers([2] * 40, last_seen, np.ones(40)), 3, STRATA, AGES, 5)["slope"]["value"] is None
