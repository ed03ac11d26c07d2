import numpy as np
import pandas as pd
import pytest

from exposure.stages.report.sections.aliases import alias_checks
from exposure.strata import Strata

STRATA = Strata([0, 1, 10])


def checks(share_with_aliases, accuracy, n=900):
    """Both arguments are functions: of the stratum's number, and of that and whether the fact has aliases."""
    random, level = np.random.default_rng(0), np.arange(n) % 3
    has, support = random.random(n) < share_with_aliases(level), np.array([0.0, 3, 15])[level]
    ids = [str(number) for number in range(n)]
    answers = pd.DataFrame({"item_id": ids, "subject": ids, "support": support, "stratum": STRATA.of_all(support)})
    answers["right"] = (random.random(n) < accuracy(level, has)).astype(float)
    answers = answers.assign(
        kind="template", condition="closed_book", protocol="zero_shot", chance=0.2, commonest_answer=0
    )
    return alias_checks(answers, pd.DataFrame({"subject": False, "object": has}, ids), STRATA, 10)


def test_a_trend_made_of_aliases_is_flagged_and_vanishes_in_each_group():
    (check,) = checks(lambda level: 0.1 + 0.4 * level, lambda level, has: 0.1 + 0.6 * has)
    assert check["could_explain"] and check["ends"] == ["0", "10+"]
    assert check["gap"]["value"] == pytest.approx(0.8, abs=0.07) and check["trend"]["all"]["low"] > 0
    for group in ("with_aliases", "without_aliases"):
        assert check["trend"][group]["low"] < 0 < check["trend"][group]["high"]


def test_a_real_trend_with_evenly_spread_aliases_is_not_flagged():
    (check,) = checks(lambda level: 0.5, lambda level, has: 0.1 + 0.3 * level + 0.1 * has)
    assert not check["could_explain"] and all(trend["low"] > 0 for trend in check["trend"].values())


def test_aliases_that_work_against_the_trend_do_not_explain_it():
    (check,) = checks(lambda level: 0.9 - 0.4 * level, lambda level, has: 0.1 + 0.3 * level)
    assert not check["could_explain"]


def test_too_few_answers_give_no_warning_and_no_figure():
    (check,) = checks(lambda level: level / 2, lambda level, has: has, n=9)
    assert not check["could_explain"] and check["gap"]["value"] is None and check["trend"]["all"]["value"] is None


@pytest.mark.parametrize("share", [0, 1])
def test_facts_that_are_all_alike_need_no_check(share):
    assert checks(lambda level: share, lambda level, has: 0.5) == []
