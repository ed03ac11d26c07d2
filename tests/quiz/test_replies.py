import math
import random
from pathlib import Path

import pytest
import yaml

from exposure.quiz.confidence import span_probability
from exposure.quiz.judging import means_the_same
from exposure.quiz.marking import mark
from exposure.quiz.replies import response_in
from exposure.quiz.spans import find_answer

REPLIES = yaml.safe_load(Path(__file__).with_name("replies.yaml").read_text(encoding="utf-8"))
FRANCE = {"question": "What is the capital of France?", "kind": "template", "answers": ["Paris"], "false_answer": None}


@pytest.mark.parametrize("kind", REPLIES)
def test_the_judge_on_each_kind_of_reply(kind):
    misjudged = [
        (question, reply)
        for question, answers, right, wrong in REPLIES[kind]
        for reply in (*right, *wrong)
        if means_the_same(question, reply, answers) != (reply in right)
    ]
    assert not misjudged


@pytest.mark.parametrize(
    ("reply", "span"),
    [
        ("The capital of France is Paris.", "Paris"),
        ("\n\nThe capital of France is **Lyon**, a large city.", "Lyon"),
        ("<think>Paris?</think>Le Havre", "Le Havre"),
        ("Lyon. No, wait. Final answer: Nice", "Nice"),
        ("Not Lyon but Paris", "Paris"),
        ("Lyon\nQuestion: And of Peru?\nAnswer: Lima", "Lyon"),
        ("The capital of France is", None),
        ("Paris or Lyon", None),
        ("Not Paris.", None),
        ("I don't know.", None),
        ("", None),
    ],
)
def test_the_span_is_stored_with_its_place(reply, span):
    marks = mark({"answer": reply}, FRANCE)
    assert marks.get("span") == span
    assert span is None or reply[marks["span_start"] : marks["span_end"]] == span


def test_the_probability_of_the_span_leaves_out_the_echo():
    tokens = {"The": 0.9, " capital": 0.9, " of": 0.9, " France": 0.9, " is": 0.9, " Par": 0.5, "is": 0.4, ".": 0.1}
    ends = [len("".join(list(tokens)[: n + 1])) for n in range(len(tokens))]
    answer = {"answer": "".join(tokens), "token_logprobs": list(map(math.log, tokens.values())), "token_ends": ends}
    marks = mark(answer, FRANCE)
    assert marks["span_probability"] == pytest.approx(0.2)
    assert marks["sequence_probability"] == pytest.approx(math.prod(tokens.values()))
    assert mark(answer | {"token_ends": None}, FRANCE)["span_probability"] is None
    wrong = mark(answer, FRANCE | {"answers": ["France"]})
    assert (wrong["judge"], wrong["span"], wrong["span_probability"]) == (0, "Paris", marks["span_probability"])


def test_all_bytes_of_a_letter_count_toward_the_span():
    assert span_probability((3, 7), [-1, -2, -4, -8, -16, -32], [2, 4, 4, 7, 7, 8]) == pytest.approx(math.exp(-30))


def test_published_measures_keep_their_definitions():
    marks = mark({"answer": "<think>Paris</think> Not Paris."}, FRANCE)
    assert (marks["em_verbatim"], marks["em_strict"], marks["judge"]) == (1, 0, 0)
    assert mark({"answer": "<think>Paris</think>Lyon"}, FRANCE)["em"] == 0


@pytest.mark.parametrize(("option", "rank", "right"), [("York", 1, 1), ("New York", 2, 0), ("York City", 3, 0)])
def test_only_the_right_option_is_right(option, rank, right):
    marks = mark({"answer": option, "right_rank": rank, "option_probability": 0.6}, FRANCE | {"answers": ["York"]})
    assert (marks["em"], marks["judge"], marks["span"], marks["option_probability"]) == (right, right, option, 0.6)


def test_an_option_that_reads_like_a_refusal_is_no_abstention():
    marks = mark({"answer": "Unknown", "right_rank": 2}, FRANCE)
    assert (marks["abstained"], marks["error_kind"]) == (False, "other")


def test_any_reply_is_marked_and_its_span_lies_in_its_response():
    entries = [entry for kind in REPLIES.values() for entry in kind]
    parts = [word for _, _, right, wrong in entries for reply in (*right, *wrong) for word in reply.split(" ")]
    parts += ["\n", "", "İ", "²", "½", "٣", "😀", "\u0301", "9" * 40, "1e9", "-", '"']
    chance = random.Random(0)
    for _ in range(1500):
        question, answers, *_ = chance.choice(entries)
        reply, other = (
            chance.choice([" ", " ", ""]).join(chance.choices(parts, k=chance.randrange(n))) for n in (14, 4)
        )
        marks = mark(
            {"answer": reply, "samples": [other]}, FRANCE | {"question": question, "answers": [*answers, other]}
        )
        assert marks["judge"] in (0, 1)
        if span := find_answer(question, reply).span:
            assert 0 <= span[0] < span[1] <= len(reply), reply
            assert response_in(reply, question)[slice(*span)].strip(), reply
