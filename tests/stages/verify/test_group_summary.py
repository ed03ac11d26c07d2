from datetime import date

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exposure.language.dates import first_days
from exposure.stages.verify.groups import MOST_GROUPS, shown_groups, summarise

VALUES = ["", "2", "3", "10"]
# A document is its item, its group, and its verdict, which is None if it was not read.
DOCUMENTS = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(VALUES), st.sampled_from([True, False, None])))


def summary_of(documents):
    rows = [(item, value, 1, int(verdict is not None), int(bool(verdict))) for item, value, verdict in documents]
    counts = ["co_mentions", "verified", "supported"]
    rows = pd.DataFrame(rows, columns=["item_id", "value", *counts]).astype(dict.fromkeys(counts, int))
    rows["support"] = rows["supported"].astype(float)
    cells = rows.groupby(["item_id", "value"], as_index=False).sum()
    totals = cells.drop(columns="value").groupby("item_id", as_index=False).sum()
    return summarise("score", pd.DataFrame({"value": VALUES, "documents": [5, 1, 9, 3]}), cells, totals)


def losses(documents, kept):
    stated = {item for item, _, verdict in documents if verdict}
    left = [{verdict for item, value, verdict in documents if item == each and value in kept} for each in stated]
    return sum(each <= {False} for each in left), sum(None in each and True not in each for each in left)


@given(DOCUMENTS)
def test_losses_are_those_of_really_dropping_the_documents(documents):
    summary = summary_of(documents)
    assert [each["at_least"] for each in summary["thresholds"]] == ["2", "3", "10"]
    assert [each["documents"] for each in summary["thresholds"]] == [18, 17, 8]
    for number, each in enumerate(summary["thresholds"], 1):
        assert (each["lost"], each["perhaps_lost"]) == losses(documents, ["", *VALUES[number:]])
    for each in summary["groups"]:
        assert (each["lost"], each["perhaps_lost"]) == losses(documents, set(VALUES) - {each["value"]})


def test_names_are_listed_by_size_and_too_many_values_have_no_thresholds():
    shown, is_ordered = shown_groups(pd.DataFrame({"value": ["a.org", "7", "b.org"], "documents": [1, 2, 3]}))
    assert (shown["value"].tolist(), is_ordered) == (["b.org", "7", "a.org"], False)
    shown, is_ordered = shown_groups(pd.DataFrame({"value": list(map(str, range(300))), "documents": range(300)}))
    assert (len(shown), shown["documents"].min(), is_ordered) == (MOST_GROUPS, 100, False)


@pytest.mark.parametrize(
    ("values", "days"),
    [
        (["CC-MAIN-2013-20", "CC-MAIN-2009-2010", ""], [(2013, 5, 13), (2009, 1, 1)]),
        (["2023-06", "2023-11"], [(2023, 6, 1), (2023, 11, 1)]),
        (["2023-06", "2023-50"], [(2023, 2, 6), (2023, 12, 11)]),
        (["2019", "20200301", "2021-04-05T06:07:08Z"], [(2019, 1, 1), (2020, 3, 1), (2021, 4, 5)]),
        (["3", "4"], []),
        (["2019", "a.org"], []),
    ],
)
def test_values_as_dates(values, days):
    assert list(first_days(values).values()) == [date(*each) for each in days]
