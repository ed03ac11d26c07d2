import pandas as pd
import pytest
from helpers import CATALOGUE

from exposure.errors import ExposureError
from exposure.items.files import read_items
from exposure.language.packs import ENGLISH, language_of
from exposure.stages.report.sections.changing_facts import (
    AGREE,
    DIFFER,
    NOT_FOUND,
    changing_facts,
    choices_of,
    crawls_of,
    list_crawls,
    objects_named,
)


def items(subject, *objects, **more):
    row = {"subject": subject, "relation": "boss", "property": None, "object_aliases": [], "question": None} | more
    return [
        row | {"item_id": f"{subject} {n}", "object": name, "valid_from": day} for n, (name, day) in enumerate(objects)
    ]


def test_the_newest_object_must_be_known():
    facts, left_out = changing_facts(
        [
            *items("came back", ("Ann", "2017"), ("Bo", "2021-01"), ("Ann", "2025-01-20")),
            *items("undated", ("Ann", None), ("Bo", "2021")),
            *items("same year", ("Ann", "2021"), ("Bo", "2021-06")),
            *items("never changed", ("Ann", "2021")),
            *items("two languages", ("French", None), ("Dutch", None)),
        ],
        ENGLISH,
    )
    assert [[each.name for each in fact.objects] for fact in facts] == [["Bo", "Ann"]]
    assert sorted(left_out.values()) == [1, 1]


@pytest.mark.parametrize(
    ("answer", "named"),
    [("George W. Bush.", [1]), ("Bush", [0, 1]), ("It is Obama, after George W. Bush", [1, 2]), ("Clinton", [])],
)
def test_which_objects_an_answer_names(answer, named):
    rows = items("USA", ("George H. W. Bush", "1989"), ("George W. Bush", "2001"), object_aliases=["Bush"])
    ((fact,), _) = changing_facts([*rows, *items("USA", ("Obama", "2009"))], ENGLISH)
    assert objects_named(answer, fact.objects, ENGLISH) == named


def test_each_fact_counts_once_in_the_case_that_the_models_own_support_gives():
    cases = [((9, 2), "Old")] * 6 + [((9, 2), "New"), ((9, 2), "Old or New"), ((1, 5), "New"), ((3, 0), "Nobody")]
    rows = [row for n in range(len(cases)) for row in items(f"s{n}", ("Old", "2001"), ("New", "2020"))]
    rows += [row | {"question": f"Who, {row['valid_from']}?"} for row in items("dated", ("A1", "2001"), ("B1", "2020"))]
    plain = {"kind": "template", "condition": "closed_book", "protocol": "zero_shot"}
    answers = [plain | {"item_id": f"s{n} {k}", "answer": text} for n, (_, text) in enumerate(cases) for k in (0, 1)]
    answers += [each | {"condition": "corpus_passage", "answer": "New"} for each in answers]
    values = {f"s{n} {k}": own[k] for n, (own, _) in enumerate(cases) for k in (0, 1)}
    support = pd.DataFrame(dict.fromkeys(("support", "support_low", "support_high"), values), dtype=float)
    support.loc["s0 1", "support_high"] = 9
    found = choices_of(changing_facts(rows, ENGLISH)[0], pd.DataFrame(answers), support, 5, ENGLISH)

    assert [(each["case"], each["facts"]) for each in found["cases"]] == [(DIFFER, 8), (AGREE, 1), (NOT_FOUND, 1)]
    differ = found["cases"][0]
    figures = [differ[name]["value"] for name in ("newest", "most_frequent", "several_objects", "chance", "difference")]
    assert figures == [1 / 8, 6 / 8, 1 / 8, 7 / 16, -5 / 8]
    assert (differ["newest"]["n"], differ["too_close_to_call"]) == (8, 1)
    assert found["left_out"] == {"its objects have different questions": 1}

    ranked = choices_of(
        changing_facts(rows, ENGLISH)[0], pd.DataFrame(answers).assign(protocol="ranking"), support, 5, ENGLISH
    )
    assert not ranked["cases"] and sum(ranked["left_out"].values()) == 11


def test_many_days_are_joined_into_months():
    days = pd.date_range("2020-01-01", periods=366).strftime("%Y-%m-%d")
    listed = list_crawls(crawls_of(pd.DataFrame({"value": ["", *days], "documents": 1})))
    assert len(listed) == 12 and listed[1] == {"crawl": "2020-02", "first_day": "2020-02-01", "documents": 29}


def dated(tmp_path, cell):
    (tmp_path / "facts.csv").write_text(f'subject,relation,object,Valid From\nAcme,owned by,Ann,"{cell}"\n')
    return read_items(str(tmp_path / "facts.csv"), CATALOGUE)[0].valid_from


@pytest.mark.parametrize(
    ("cell", "stored"),
    [
        *[("", None), ("2014", "2014"), ("2014.0", "2014"), ("2014-02", "2014-02"), ("Feb 2014", "2014-02")],
        *[("February 4, 2014", "2014-02-04"), ("24.02.2014", "2014-02-24"), ("+2014-00-00T00:00:00Z", "2014")],
        ("2014-02-04 00:00:00", "2014-02-04"),
    ],
)
def test_dates_as_people_write_them(tmp_path, cell, stored):
    assert dated(tmp_path, cell) == stored


@pytest.mark.parametrize("cell", ["04/02/2014", "41674", "2014-13", "lately"])
def test_a_date_that_is_in_doubt_is_refused(tmp_path, cell):
    with pytest.raises(ExposureError, match="line 2: valid_from is"):
        dated(tmp_path, cell)


def test_a_reply_names_an_object_in_the_language_of_the_study():
    german = language_of("de")
    ((fact,), _) = changing_facts(items("Fest", ("1999-03-14", "1998"), ("2005-05-02", "2004")), german)
    assert objects_named("Am 2. Mai 2005.", fact.objects, german) == [1]
