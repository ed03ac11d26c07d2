"""The wide search: other forms of names make candidates, and leave the lexical counts as they are."""

import json

import pytest
from helpers import documents_of, fact, plan_for
from hypothesis import given
from hypothesis import strategies as st

from exposure.language.packs import ENGLISH, language_of
from exposure.stages.count.counter import CoOccurrences
from exposure.stages.count.forms import forms_of


def search(item, *texts, language="en", window=1200):
    counter = CoOccurrences(plan_for([item], language)[0], window, 32, 0)
    counter.add(documents_of(texts))
    return counter, [row for table in counter.passages() for row in table.to_pylist()]


def mention(row, role="subject"):
    return row["passage"][row[f"{role}_start"] : row[f"{role}_end"]]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Niels Bohr", "Bohr"),
        ("Niels Bohr", "niels bohr"),
        ("P. G. Wodehouse", "PG Wodehouse"),
        ("Sammy Davis Jr.", "Sammy Davis"),
        ("Austen, Jane", "Jane Austen"),
        ("Gustav Böttcher", "Boettcher"),
        ("Lech Wałęsa", "Lech Walesa"),
        ("Alfred the Great", "Alfred"),
        ("Napoleon Bonaparte", "Napoleon"),
        ("The Wind in the Willows", "Wind in the Willows"),
        ("Blade Runner: The Final Cut", "Blade Runner"),
        ("Environmental Protection Agency", "EPA"),
        ("Environmental Protection Agency", "E.P.A"),
        ("Nokia Corporation", "Nokia"),
        ("Ada Quill (poet)", "Ada Quill"),
        ("Treaty of Utrecht", "Utrecht Treaty"),
        ("Fifth Symphony", "Symphony No. 5"),
        ("Norway", "Norwegian"),
        ("Oregon", "OR"),
        ("Oregon", "Ore"),
        ("Saint Lucia", "St. Lucia"),
        ("cherry tomato", "cherry tomatoes"),
        ("Antibiotics", "antibiotic"),
        ("honey bee", "honeybee"),
        ("Niels Oakenshield", "Niels Oaken-\nshield"),
        ("photosynthesis", "photo-\r\n  synthesis"),
        ("1902-03-14", "March 14"),
        ("1902-03-14", "14/03/1902"),
    ],
)
def test_another_form_makes_a_candidate_and_no_lexical_count(name, written):
    counter, (row,) = search(fact(name, "goes with", "Ulmby"), f"We read that {written} goes with Ulmby.")
    assert mention(row) == written and row["looseness"]
    assert counter.counts().select(["lexical_so", "co_mentions"]).to_pylist() == [{"lexical_so": 0, "co_mentions": 1}]
    (added,) = counter.aliases.counts().to_pylist()
    assert (added["role"], added["documents"]) == ("subject form", 1)


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Oregon", "Or"),
        ("Norman Price", "the price"),
        ("World Health Organization", "Who"),
        ("Leeds University", "the University"),
        ("Mount Kenya", "Mount Hood"),
        ("The Lantern of Zorvath", "The Lantern of Quernulet"),
        ("Napoleon Bonaparte", "Napoleon Hill"),
        ("Niels Bohr", "Bohr. " + "Then it rained. " * 30),
    ],
)
def test_an_everyday_word_or_a_far_surname_makes_none(name, written):
    assert search(fact(name, "goes with", "Ulmby"), f"We read that {written} goes with Ulmby.")[1] == []


def test_forms_in_another_language():
    (row,) = search(fact("Ada Quill", "P19", "Köln"), "Quill wurde in Koeln geboren.", language="de")[1]
    assert (mention(row), mention(row, "object")) == ("Quill", "Koeln")


def test_the_topic_of_a_page_meets_a_name_at_any_distance():
    item, filler = fact("Ada Quill", "P19", "Leeds"), "It rained on the docks all year. " * 60
    (row,) = search(item, f"# Ada Quill\n{filler}\nShe was born in Leeds.", f"{filler}Ada Quill{filler}in Leeds.")[1]
    assert row["row"] == 0 and row["passage"].startswith("# Ada Quill") and row["passage"].endswith("born in Leeds.")
    assert search(item, f"# Ada Quill\n{filler}\nShe was born in Leeds.", window=500)[1] == []


def test_a_statement_is_kept_beside_many_closer_captions():
    text = (
        "Ada Quill was born in Leeds.\n"
        + "A view of the harbour at dusk in the spring (Photo: Ada Quill, Leeds)\n" * 40
    )
    (row,) = search(fact("Ada Quill", "P19", "Leeds"), text)[1]
    passages = [row, *json.loads(row["other_passages"])]
    assert len(passages) <= 3 and any(each["start"] + each["object_start"] == 22 for each in passages)


@given(st.text(min_size=1, max_size=30).filter(str.strip), st.booleans(), st.sampled_from([ENGLISH, language_of("zh")]))
def test_any_name_gives_forms_that_can_be_searched_for(name, is_person, language):
    assert all(any(each.isalnum() for each in form.text) for form in forms_of([name], is_person, language))


@given(st.lists(st.text("ab É-\n😀", max_size=20), min_size=2, max_size=4))
def test_a_word_that_a_line_break_cuts_is_found_at_its_place(noise):
    texts = [text for each in noise for text in (each, f"{each} Oaken-\nshield {each} Ulmby")]
    rows = search(fact("Oakenshield", "goes with", "Ulmby"), *texts)[1]
    assert sorted((row["row"], mention(row)) for row in rows) == [
        (row, "Oaken-\nshield") for row in range(1, len(texts), 2)
    ]


@pytest.mark.parametrize(
    ("language", "name", "written"),
    [("de", "Frankreich", "französische"), ("es", "Alemania", "alemanas"), ("fr", "Norvège", "norvégienne")],
)
def test_a_demonym_stands_for_its_country_in_other_languages(language, name, written):
    (row,) = search(fact("Ada Quill", "P27", name), f"Ada Quill, {written}", language=language)[1]
    assert mention(row, "object") == written
