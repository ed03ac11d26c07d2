"""The shipped answer model on replies that it was not trained on."""

import random
from pathlib import Path

import pytest
import yaml

from exposure.items.item import accepted_answers
from exposure.language.packs import ENGLISH
from exposure.models.relation.answer_model import load_answer_model
from exposure.models.relation.query import ReplyQuery
from exposure.stages.score.replies import response_in
from tests.stages.score.marked import FRANCE, by_the_model, odd_text
from training.answers.evaluation import marks_of

pytestmark = pytest.mark.slow

REPLIES = yaml.safe_load(Path(__file__).with_name("replies.yaml").read_text(encoding="utf-8"))


def test_the_judge_on_each_kind_of_reply():
    shares = {}
    for kind, entries in REPLIES.items():
        rows = [
            (
                ReplyQuery(
                    question, reply, tuple(form for each in answers for form in accepted_answers(each, (), ENGLISH))
                ),
                is_right,
            )
            for question, answers, *replies in entries
            for is_right, own in zip((True, False), replies, strict=True)
            for reply in own
        ]
        marks = marks_of(load_answer_model(), [query for query, _ in rows])
        shares[kind] = sum(own["judge"] == is_right for own, (_, is_right) in zip(marks, rows, strict=True)) / len(rows)
    assert min(shares.values()) >= 0.7 and sum(shares.values()) / len(shares) >= 0.88, shares


@pytest.mark.parametrize(
    ("question", "reply", "answer", "span"),
    [
        (
            "Who won the dance contest in 2016?",
            "As an AI language model, I have no live data. However, the winner was Ada Quill.",
            "Ada Quill",
            "Ada Quill",
        ),
        ("Where did the town of Ulmby stand?", "According to the Chronicle, it stood on the Varn.", "the Varn", "Varn"),
        (
            "Who described quillite?",
            "The mineral quillite, formerly known as grey spar, was described by the geologist Ada Quill in 1842. "
            "The mineral is brittle.",
            "Ada Quill",
            "Ada Quill",
        ),
    ],
)
def test_the_span_is_the_answer_and_not_the_first_name(question, reply, answer, span):
    marks = by_the_model(reply, {"question": question, "answers": [answer]})
    assert (marks["judge"], marks["span"].removeprefix("on ").removeprefix("the ")) == (1, span)


@pytest.mark.parametrize(
    ("question", "reply", "answer"),
    [
        ("Who won the last time Army played Navy?", "The last time Army played Navy was in 1999.", "Army"),
        ("Which city did the Vikings call Jorvik?", "New York", "York"),
        ("What is the capital of France?", "Lyon, Paris or Nice", "Paris"),
    ],
)
def test_the_judge_rejects_what_only_holds_the_answer(question, reply, answer):
    marks = by_the_model(reply, {"question": question, "answers": [answer]})
    assert (marks["em"], marks["judge"]) == (1, 0)


@pytest.mark.parametrize(
    ("reply", "span"),
    [
        ("The capital of France is Paris.", "Paris"),
        ("\n\nThe capital of France is **Lyon**, a large city.", "Lyon"),
        ("<think>Paris?</think>It is Le Havre", "Le Havre"),
        ("Lyon. No, wait. Final answer: Nice", "Nice"),
        ("Not Lyon but Paris", "Paris"),
        ("The capital of France is", None),
        ("Paris or Lyon", None),
        ("Not Paris.", None),
        ("I don't know.", None),
        ("", None),
    ],
)
def test_the_span_is_stored_with_its_place(reply, span):
    marks = by_the_model(reply)
    assert marks.get("span") == span
    assert span is None or reply[marks["span_start"] : marks["span_end"]] == span


def test_an_abstention_is_known_in_words_that_no_rule_has():
    marks = by_the_model("Sadly, that lies outside my knowledge.")
    assert (marks["abstained"], marks["error_kind"]) == (True, "abstained")
    marks = by_the_model("I'm not sure, but maybe Paris.")
    assert (marks["abstained"], marks["judge"]) == (False, 1)


def test_self_consistency_counts_equivalent_answers():
    samples = ["einstein.", "It was Albert Einstein, I think", "Niels Bohr", "Not Einstein", None]
    question = {"question": "Who explained the photoelectric effect?"}
    assert by_the_model("Albert Einstein", question, samples=samples)["self_consistency"] == 0.5


def test_the_answer_at_the_end_of_a_long_reply_is_read():
    reply = "France has many fine cities, and their history is long. " * 60 + "The final answer is Paris."
    marks = by_the_model(reply)
    assert (marks["judge"], marks["span_start"]) == (1, reply.index("Paris"))


def test_any_reply_is_marked_and_its_span_lies_in_its_response():
    chance = random.Random(0)
    for _ in range(80):
        reply, other = odd_text(chance, 14), odd_text(chance, 4)
        marks = by_the_model(reply, {"answers": ["Paris", other]}, samples=[other])
        assert marks["judge"] in (0, 1)
        if "span" in marks:
            assert response_in(reply, FRANCE["question"], ENGLISH)[marks["span_start"] : marks["span_end"]].strip(), (
                reply
            )
