import unicodedata

import pytest
from helpers import count, fact, plan_for

from exposure.language.passages import ELLIPSIS


def finds(name, text, relation="country", **more):
    return bool(count([fact(name, relation, "Zzz", **more)], [f"{text} and Zzz"])[0])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Lincoln", "Lincoln's hat"),
        ("Lincoln", "“Lincoln’s”"),
        ("O'Brien", "O’Brien"),
        ("New York", "New\xa0York"),
        ("New York", "New\r\n  York"),
        ("New York", "NEW YORK"),
        ("Gone with the Wind", "Gone With The Wind"),
        ("The Beatles", "by the Beatles"),
        ("Dvořák", unicodedata.normalize("NFD", "Dvořák")),
        (unicodedata.normalize("NFD", "José"), "JOSÉ."),
        ("Москва", "МОСКВА"),
        ("서울", unicodedata.normalize("NFD", "서울")),
        ("politician", "Politician"),
        ("Most", "the film Most"),
        ("C++", "in C++,"),
        ("Apple Inc.", "Apple Inc said"),
        ("J. R. R. Tolkien", "J.R.R. Tolkien"),
        ("Baden-Baden", "Baden–Baden"),
        ("Ulm", "😀Ulm😀"),
        ("Ada Quill", "by __Ada Quill__, of"),
        ("Zoë", "(_Zoë_)"),
        ("snake_case", "_snake_case_"),
        ("__init__", "calls __init__."),
        ("Ada Quill", "by&nbsp;Ada&nbsp;Quill&hellip;"),
        ("Ada O'Dell", "Ada O&#39;Dell"),
        ("AT&T", "AT&amp;T"),
        ("AT&amp;T", "AT&T"),
        ("Émile Zoë", "&Eacute;mile Zo&#xEB;"),
        ("1809-02-12", "February 12, 1809"),
        ("12 February 1809", "the 12th of February 1809"),
        ("February 12, 1809", "12 Feb. 1809"),
    ],
)
def test_spellings_that_match(name, text):
    assert finds(name, text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Paris", "Parisian"),
        ("Paris", "Parisé"),
        ("Jose", unicodedata.normalize("NFD", "José")),
        ("Most", "most people"),
        ("US", "Us"),
        ("Kansas City", "Kansas. City"),
        ("Kansas City", "Kansas\n\nCity"),
        ("C++", "vitamin C"),
        ("2 February 1809", "12 February 1809"),
        ("Москва", "Моск"),
        ("Paris", "/wiki/Paris_Hilton"),
        ("__init__", "init"),
        ("Zo", "Zo&euml;"),
        ("amp", "this &amp; that"),
        ("Q&A", "Q&Ann;"),
    ],
)
def test_spellings_that_do_not_match(name, text):
    assert not finds(name, text)


def test_a_name_inside_the_other_is_no_co_occurrence():
    facts = [fact("Kansas City", "located in", "Kansas"), fact("Paris Hilton", "place of birth", "Paris")]
    texts = [
        "Kansas City, oh Kansas City!",
        "Paris Hilton met Paris Hilton.",
        "Kansas City is partly in Kansas.",
    ]
    assert count(facts, texts)[0] == {facts[0]["item_id"]: (1, 0)}


def test_names_do_not_join_across_documents():
    assert count([fact("New York", "country", "America")], ["America and New", "York and America"])[0] == {}


@pytest.mark.parametrize(
    ("opening", "later", "expected"),
    [
        ("Abraham Lincoln spoke.", "Lincoln was born in Kentucky.", True),
        ("Abraham Lincoln spoke.", "When President Lincoln left Kentucky", True),
        ("Abraham Lincoln spoke.", "Mary Lincoln was born in Kentucky.", False),
        ("Abraham Lincoln spoke.", "The Lincoln Memorial is not in Kentucky.", False),
        ("Somebody spoke.", "Lincoln was born in Kentucky.", False),
        ("Lincoln was born in Kentucky.", "Abraham Lincoln spoke.", False),
    ],
)
def test_a_surname_counts_once_the_full_name_has_appeared(opening, later, expected):
    text = opening + " filler" * 100 + ". " + later
    assert bool(count([fact("Abraham Lincoln", "place of birth", "Kentucky")], [text], window=100)[0]) == expected


def test_only_people_have_surnames():
    text = "Kansas City." + " filler" * 100 + ". City of Missouri"
    assert count([fact("Kansas City", "located in", "Missouri")], [text], window=100)[0] == {}


def test_a_shared_surname_stands_for_neither():
    text = "Robert Lincoln." + " filler" * 50 + " Abraham Lincoln." + " filler" * 50 + " Lincoln and Lincoln."
    assert count([fact("Robert Lincoln", "father", "Abraham Lincoln")], [text], window=100)[0] == {}


def test_the_window_is_in_characters_between_the_names():
    item = fact("Ulm", "country", "Germany")
    texts = ["Ulm" + "…" * gap + "Germany" for gap in (10, 11, 5000)]
    assert [count([item], texts, window)[0][item["item_id"]][0] for window in (10, 11, None)] == [1, 2, 3]


def test_distant_names_give_a_bounded_passage():
    text = "😀 Germany" + " word" * 5000 + " Ulm."
    (row,) = count([fact("Ulm", "country", "Germany")], [text], window=None)[1]
    assert len(row["passage"]) < 600 and ELLIPSIS in row["passage"]
    assert row["passage"][row["subject_start"] : row["subject_end"]] == "Ulm"
    assert row["passage"][row["object_start"] : row["object_end"]] == "Germany"


def test_the_passage_is_where_a_cue_is():
    text = "Ulm, Albert Einstein." + " filler" * 400 + ". Albert Einstein was born, long ago, in Ulm."
    (row,) = count([fact("Albert Einstein", "place of birth", "Ulm")], [text])[1]
    assert "was born" in row["passage"]


def test_an_alias_that_is_the_other_name_is_ignored():
    item = fact("Kuwait City", "capital of", "Kuwait", subject_aliases=["kuwait", "Kuwait", "Al Kuwayt"])
    texts = ["Kuwait is hot. Kuwait is rich.", "Kuwait City is in Kuwait.", "Al Kuwayt is in Kuwait."]
    assert count([item], texts)[0][item["item_id"]][0] == 2
    assert plan_for([item])[1]["ignored_names"].to_pylist() == [["kuwait", "Kuwait"]]


def test_common_and_ignored_names_are_listed():
    facts = [
        fact("Most", "country", "Austria", object_aliases=["at", "🇦🇹", "AUT"]),
        fact("!!!", "genre", "rock"),
    ]
    first, second = plan_for(facts)[1].to_pylist()
    assert (first["common_names"], first["ignored_names"]) == (["Most"], ["at", "🇦🇹"])
    assert (second["subject_key"], second["ignored_names"]) == (None, ["!!!"])
    assert count(facts, ["Most at home", "Most AUT"])[0] == {facts[0]["item_id"]: (1, 0)}
