import pytest
from helpers import CATALOGUE
from hypothesis import given
from hypothesis import strategies as st

from exposure.items.item import Item, complete_items
from exposure.items.questions import Unaskable, exposure_of, write_question
from exposure.language.packs import ENGLISH
from exposure.language.passages import window
from exposure.stages.answer.tasks import Examples
from exposure.stages.ask.conditions import Library, condition_names, shortened
from exposure.stages.ask.kinds import QuestionWriter
from exposure.stages.score.replies import claimed_object

FACTS = [
    Item("emma", "Emma", "author", "Jane Austen"),
    Item("persuasion", "Persuasion", "author", "Jane Austen"),
    Item("born", "Jane Austen", "place of birth", "Steventon", context="She came from Steventon."),
    Item("ulm", "Albert Einstein", "place of birth", "Ulm"),
    Item("peru", "Peru", "capital", "Lima"),
    Item("chad", "Chad", "capital", "N'Djamena"),
    Item("mali", "Mali", "capital", "Bamako"),
]
complete_items(FACTS, CATALOGUE)
ITEMS = {item.item_id: vars(item) for item in FACTS}
WRITER = QuestionWriter(list(ITEMS.values()), CATALOGUE, {"born": ["England", "Bath"]}, ["Zorv Quilden"])


@pytest.mark.parametrize(
    ("item", "kind", "question", "answers"),
    [
        ("peru", "simple", "Name the capital of Peru.", ["Lima"]),
        (
            "emma",
            "complex",
            "If you looked up Emma in an encyclopedia, whom would it give as the author?",
            ["Jane Austen"],
        ),
        ("emma", "two_hop", "Where was the author of Emma born?", ["Steventon"]),
        ("emma", "reverse", "Jane Austen is the author of what?", ["Emma", "Persuasion"]),
        ("peru", "reverse", "Lima is the capital of what?", ["Peru"]),
        ("born", "false_premise", "Jane Austen was born in Bath. Why is that?", ["Steventon"]),
        ("born", "wrong_object", "Where was Jane Austen born? Is it Bath?", ["Steventon"]),
        ("born", "invented", "Where was Zorv Quilden born?", []),
    ],
)
def test_kinds(item, kind, question, answers):
    row = WRITER.write(ITEMS[item], kind)
    assert (row["question"], row["answers"], row["wording"]) == (question, answers, "v1")


@pytest.mark.parametrize(
    ("item", "kind", "reason"),
    [
        ("peru", "two_hop", "no_second_hop"),
        ("born", "reverse", "too_many_subjects"),
        ("emma", "false_premise", "could_be_true"),
        ("peru", "wrong_object", "co_occurs"),
    ],
)
def test_what_cannot_be_asked_has_a_reason(item, kind, reason):
    with pytest.raises(Unaskable, match=reason):
        WRITER.write(ITEMS[item], kind)


def test_exposure_is_that_of_the_rarer_hop():
    question = WRITER.write(ITEMS["emma"], "two_hop")
    assert [exposure_of(question, {"emma": 9, "born": other}) for other in (2, 20, None)] == [2, 9, None]
    assert exposure_of(WRITER.write(ITEMS["born"], "invented"), {"born": 9}) == 0


def test_examples_do_not_name_what_the_question_is_about():
    examples = Examples(list(ITEMS.values()), CATALOGUE, 0)
    for kind in ("template", "reverse"):
        shown = examples.of(WRITER.write(ITEMS["born" if kind == "template" else "emma"], kind), 9)
        assert {answer for _, answer in shown} == {"Ulm", "Lima", "N'Djamena", "Bamako"}
    assert {answer for _, answer in examples.of(WRITER.write(ITEMS["peru"], "template"), 2)} == {"N'Djamena", "Bamako"}


def test_examples_are_the_same_whatever_the_answer_is():
    def shown_for_the_first(continent):
        facts = [Item(f"i{n}", f"Town{n}", "continent", ("Asia", "Europe")[n % 2]) for n in range(1, 20)]
        facts.insert(0, Item("i0", "Town0", "continent", continent))
        complete_items(facts, CATALOGUE)
        items = list(map(vars, facts))
        return Examples(items, CATALOGUE, 0).of(write_question(items[0], CATALOGUE), 8)

    assert shown_for_the_first("Asia") == shown_for_the_first("Europe") == shown_for_the_first("Africa")
    assert {answer for _, answer in shown_for_the_first("Asia")} == {"Asia", "Europe"}


def evidence(item_id, text, supported=True, has_cue=False):
    row = {"item_id": item_id, "doc_id": text[:20], "passage": text, "context": None, "rank": 1}
    return row | {"supported": supported, "score": float(supported), "has_cue": has_cue}


TRUE = "Jane Austen was born in Steventon."
LIBRARY = Library(
    list(ITEMS.values()),
    [
        evidence("born", TRUE),
        evidence("born", "Jane Austen left Steventon.", False),
        evidence("born", "Born here? Jane Austen saw Steventon.", False, True),
        evidence("ulm", "From Ulm to STEVENTON."),
        evidence("emma", "Jane Austen wrote it."),
        *(evidence("peru", f"Lima is number {n}.") for n in range(4)),
    ],
    200,
    0,
)


def test_conditions():
    question = WRITER.write(ITEMS["born"], "template")
    names = condition_names(["corpus_passage", "original_context", "co_mention", "irrelevant", "distractors"], [1, 4])
    rows = {name: LIBRARY.under(question, name) for name in names}
    shown = {name: row["passages"] for name, row in rows.items()}
    assert [shown[name][0][:10] for name in names[:5]] == [
        "Jane Auste",
        "She came f",
        "Jane Auste",
        "Born here?",
        "Lima is nu",
    ]
    assert [shown[f"distractors_4_{place}"].index(TRUE) for place in ("first", "middle", "last")] == [0, 2, 4]
    assert sorted(shown["distractors_4_absent"]) == [f"Lima is number {n}." for n in range(4)]
    assert len({row["question_id"] for row in rows.values()}) == len(names) == 12
    with pytest.raises(Unaskable, match="no_verified_passage"):
        LIBRARY.under(WRITER.write(ITEMS["chad"], "template"), "corpus_passage")


@given(st.integers(0, 60), st.integers(0, 60), st.integers(2, 50), st.sampled_from([" ", "\n", "  "]))
def test_a_shortened_context_keeps_the_answer_and_has_all_the_words_allowed(before, after, words, space):
    text = space.join([*["x"] * before, "New", "York", *["y"] * after])
    found = shortened(text, ["the new york"], words)
    assert f"New{space}York" in found and len(found.split()) == min(words, before + after + 2)


def test_a_window_in_text_with_no_spaces_is_bounded():
    assert window("x" * 100_000, 50_000, 50_003) == (50_000 - 199 * 12, 50_003 + 199 * 12)


@pytest.mark.parametrize(
    ("span", "true", "claimed"),
    [
        ("Bath", "Ulm", "Bath"),
        ("1900", "Ulm", None),
        ("Bath", "1775", None),
        ("", "Ulm", None),
        ("May 3, 1900", "1775", "3 May 1900"),
        ("jazz", "rock", "jazz"),
        ("Jane Austen", "Ulm", None),
    ],
)
def test_the_object_that_a_wrong_answer_names(span, true, claimed):
    assert claimed_object(span, "Where was Jane Austen born?", true, ENGLISH) == claimed
