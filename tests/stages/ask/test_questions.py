import pytest
from helpers import CATALOGUE, fact

from exposure.items.questions import write_question


def ask(subject, relation, object_, *more_answers, question=None):
    item = fact(subject, relation, object_, question=question, answers=[object_, *more_answers])
    return (write_question(item, CATALOGUE) or {}).get("question")


def test_wordings():
    assert ask("Ada Lovelace", "date of birth", "1815") == "In what year was Ada Lovelace born?"
    assert ask("Ada Lovelace", "date of birth", "10 December 1815") == "On what date was Ada Lovelace born?"
    assert ask("Ulm", "country", "Germany", question="Whose is Ulm?") == "Whose is Ulm?"


@pytest.mark.parametrize(
    "item",
    [
        ("Kansas City", "located in", "Kansas"),
        ("Kansas City", "located in", "Missouri", "Kansas"),
        ("Indianapolis", "located in", "Indiana"),
        ("México", "capital", "Mexico"),
    ],
)
def test_a_question_never_contains_its_answer(item):
    assert ask(*item) is None


def test_another_wording_is_tried():
    assert ask("Ada Lovelace", "place of birth", "Born") == "What is the birthplace of Ada Lovelace?"
