import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import stats

from exposure.stages.report.answers import is_commonest_right
from exposure.stages.report.sections.doubt import doubt
from exposure.stages.report.sections.given_counts import agreement_of_counts
from exposure.stages.report.sections.languages import recall_across
from exposure.strata import Strata


def test_the_commonest_answer_is_each_groups_own():
    accepted = [["Paris", "x"], ["paris", "x"], ["Lutetia", "Paris"], ["Rome", "x"], ["Rome"], ["Oslo"], [], None]
    found = is_commonest_right(pa.chunked_array([accepted[:3], accepted[3:]]), np.array([0, 0, 0, 0, 1, 1, 1, 2]))
    np.testing.assert_array_equal(found, [1, 1, 1, 0, 0, 1, np.nan, np.nan])


def test_a_commonest_answer_that_is_never_right_has_an_interval_across_languages():
    asked = {"kind": "template", "condition": "closed_book", "protocol": "zero_shot", "second_item_id": None}
    answers = pd.DataFrame({"item_id": range(9), "subject": range(9), "right": 1.0, "support": 0.0, **asked})
    answers = answers.assign(chance=np.nan, commonest_answer=0.0)
    nowhere, *_ = recall_across("m", "en", answers, pd.DataFrame({"de": [0.0] * 9}), Strata([0, 1]), 5)["groups"]
    assert nowhere["commonest_answer"]["value"] == 0 and nowhere["commonest_answer"]["high"] > 0.2


def test_questions_with_no_answers_have_no_commonest():
    assert np.isnan(is_commonest_right(pa.chunked_array([[[]]], pa.list_(pa.string())), np.zeros(1, int))).all()


def test_zeros_and_doubtful_strata_of_rows_that_have_no_finding():
    columns = ["lexical_so", "support", "support_low", "support_high"]
    rows = [
        (0, 0, 0, 0),
        (9, 0, 0, 0),
        (900, 0, 0, 90),
        (900, 0, None, None),
        (50, 8, 4, 20),
        (50, 9, 6, 30),
        (9, None, 0, 9),
    ]
    answers = pd.DataFrame(rows, columns=columns).assign(item_id=range(7), subject=range(7), right=1.0)
    answers = answers.assign(finding=None, error_rates=None, chance=0.2, commonest_answer=0)
    found = doubt(pd.concat([answers, answers]), Strata([0, 1, 6]), 5)
    assert {row["finding"]: row["items"] for row in found["zeros"]} == dict.fromkeys(
        ("never_together", "all_read", "none_in_sample", "not_recorded"), 1
    )
    assert [list(row.values()) for row in found["strata"]] == [
        ["0", 4, 0, 1, 1, 1],
        ["1–5", 0, 0, 0, 0, 0],
        ["6+", 2, 1, 0, 1, 0],
        ["all", 6, 1, 1, 2, 1],
    ]
    assert found["error_rates"] == {"none": 6}


@pytest.mark.parametrize(
    ("support", "names"),
    [
        ([0, 0, np.nan, *range(100, 1000, 100)], ["0", "1–399", "400–699", "700+"]),
        ([1] * 8 + [7.6], ["0", "1–7", "8+"]),
        ([0, np.nan], ["0", "1+"]),
    ],
)
def test_strata_that_follow_the_data(support, names):
    assert Strata.equally_full(np.array(support, float), 3).names == names


def test_a_given_count_is_compared_with_its_namesake():
    ours = pd.DataFrame(dict.fromkeys(("support", "lexical_so", "lexical_sro", "subject"), range(6)))
    given = pd.DataFrame(dict.fromkeys(("olmo.relation_support", "olmo.lexical_so"), range(6)))
    assert [row["measure"] for row in agreement_of_counts(given, ours, 5)] == ["support", "lexical_so"]


def test_given_counts_are_compared_item_by_item():
    theirs, ours = [0, 1, 2, 4, 8, 8, 30, 5], [3, 0, 4, 8, 16, 16, 9, np.nan]
    unknown = dict.fromkeys(("lexical_sro", "lexical_so", "subject_frequency"), np.nan)
    given = pd.DataFrame({"theirs": theirs}, list("abcdefgh"))
    (found,) = agreement_of_counts(
        given[::-1], pd.DataFrame({"support": ours, "subject": range(8)}, given.index).assign(**unknown), 5
    )
    assert (found["items"], found["median_ratio"], found["only_given"], found["only_ours"]) == (7, 2, 1, 1)
    assert found["spearman"]["value"] == pytest.approx(stats.spearmanr(theirs[:7], ours[:7]).statistic)
