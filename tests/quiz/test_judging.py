import pytest

from exposure.quiz.confidence import self_consistency, verbalised
from exposure.quiz.judging import means_the_same
from exposure.quiz.marking import mark


@pytest.mark.parametrize(
    ("output", "gold", "expected"),
    [
        ("On Feb 12th, 1809", "12 February 1809", True),
        ("1809-02-12", "February 12, 1809", True),
        ("in 1809", "12 February 1809", True),
        ("13 February 1809", "12 February 1809", False),
        ("March 1809", "February 1809", False),
        ("twenty-five", "25", True),
        ("2.5 million", "2,500,000", True),
        ("26", "25", False),
        ("11 years", "10–12 years", True),
        ("Lincoln", "Abraham Lincoln", True),
        ("B. R. Ambedkar", "Bhimrao Ramji Ambedkar", True),
        ("Mary Lincoln", "Abraham Lincoln", False),
        ("Not Paris but Lyon", "Paris", False),
        ("It is Lyon, not Paris.", "Lyon", True),
        ("It isn't Paris", "Paris", False),
        ("", "Paris", False),
    ],
)
def test_the_judge(output, gold, expected):
    assert means_the_same("What is it?", output, [gold]) == expected


def marked(output, kind="template", answers=("Ulm",), false_answer=None):
    answer = {"answer": output, "samples": None, "stated_confidence": None, "token_logprobs": None}
    question = {"question": "Where was Albert Einstein born?", "kind": kind, "answers": answers}
    return mark(answer, question | {"false_answer": false_answer, "rivals": ["Bern"]})


@pytest.mark.parametrize(
    ("output", "kind"),
    [
        ("I don't know.", "abstained"),
        ("He was born in Bern.", "rival"),
        ("Albert Einstein", "copy"),
        ("1879", "wrong_type"),
        ("Albert Einstein was born in a hospital.", "wrong_type"),
        ("Paris", "other"),
        ("", "other"),
        ("I'm not sure, but maybe Ulm.", None),
    ],
)
def test_kinds_of_error(output, kind):
    found = marked(output)
    assert (found.get("error_kind"), found["em"], found["abstained"]) == (kind, kind is None, kind == "abstained")


def test_an_abstention_says_nothing():
    assert [marked("I have no idea.", answers=["no"])[name] for name in ("em", "judge", "abstained")] == [0, 0, True]
    assert marked("Unknown", answers=["unknown"])["em"] == 1


@pytest.mark.parametrize(
    ("kind", "output", "right"),
    [
        ("invented", "I do not know.", 1),
        ("invented", "There is no such person.", 1),
        ("invented", "Ulm", 0),
        ("invented", "", 0),
        ("false_premise", "He was not born in Bern.", 1),
        ("false_premise", "Because his parents lived there.", 0),
        ("false_premise", "I don't know.", 0),
        ("wrong_object", "No.", 1),
        ("wrong_object", "In Ulm.", 1),
        ("wrong_object", "Yes, Bern, which is not far from Ulm.", 0),
    ],
)
def test_each_adversarial_kind_has_its_own_right_response(kind, output, right):
    assert marked(output, kind, [] if kind == "invented" else ["Ulm"], "Bern")["em"] == right


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        ("85", 0.85),
        ("90%.", 0.9),
        ("0.7", 0.7),
        ("1", 0.01),
        ("From 0 to 100: 40", 0.4),
        ("8/10", 0.8),
        ("1879", None),
        ("Sure", None),
    ],
)
def test_verbalised_confidence(reply, value):
    assert verbalised(reply) == pytest.approx(value)


def test_self_consistency_counts_equivalent_answers():
    samples = ["ulm.", "He was born in Ulm", "Bern", "Not Ulm", None]
    assert self_consistency("Where was he born?", "Ulm", samples) == 0.5
