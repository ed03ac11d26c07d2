import math
import random

import pytest
from hypothesis import settings

from exposure.language.packs import ENGLISH
from exposure.models.relation.query import Reading, SpanQuery
from exposure.stages.score.figures import verdict
from exposure.stages.score.marking import span_probability
from exposure.stages.score.replies import response_in
from tests.stages.score.marked import FRANCE, by_rules, odd_text


def marked(output, kind="template", answers=("Ulm",), false_answer=None):
    question = {"question": "Where was Albert Einstein born?", "kind": kind, "answers": answers}
    return by_rules(output, question | {"false_answer": false_answer, "rivals": ["Bern"]})


def no_model(queries):
    assert not queries
    return []


@pytest.mark.parametrize(
    ("language", "reply", "answer", "span"),
    [
        ("en", "\n**ada quill**.", "Ada Quill", "ada quill"),
        ("en", "<think>Hm.</think>Gone with the Wind", "Gone with the Wind", "Gone with the Wind"),
        ("en", "Reno, Nevada", "Reno, Nevada", "Reno, Nevada"),
        ("en", "Lodz", "Łódź", "Lodz"),
        ("en", "The Who", "The Who", "The Who"),
        ("de", "Albert Einstein.", "Albert Einstein", "Albert Einstein"),
        ("zh", "印度。", "印度", "印度"),
    ],
)
def test_a_reply_that_is_just_an_accepted_answer_needs_no_model(language, reply, answer, span):
    marks = by_rules(reply, {"answers": ["other", answer]}, language, no_model, samples=[reply])
    assert (marks["judge"], marks["span"], marks["self_consistency"]) == (1, span, 1)


@pytest.mark.parametrize(
    ("language", "answer", "right", "wrong"),
    [
        ("en", "25", ["twenty-five", "25.0", "Twenty-five."], ["26", "2.5", "-25", "twenty", "250"]),
        ("en", "2,500,000", ["2.5 million", "2500000", "2 500 000"], ["2.5 billion", "25 million", "2.5"]),
        ("en", "3.5", ["3.50"], ["35", "3.05"]),
        ("en", "$15 million", ["$15,000,000"], ["$15 billion", "$15"]),
        ("en", "12 February 1809", ["1809-02-12", "Feb 12th, 1809"], ["13 February 1809", "1809-12-02"]),
        ("en", "8,849 m", ["8849 metres", "8849m"], ["8,849 feet", "8,894 meters"]),
        ("en", "0 °C", ["0 degrees Celsius"], ["0 °F"]),
        ("en", "78%", ["78 percent"], ["7.8%"]),
        ("en", "-15", ["minus 15", "−15"], ["15"]),
        ("de", "44 v. Chr.", ["44 BC"], ["44 n. Chr."]),
        ("zh", "12.6公里", ["12.6 km"], ["12.6米"]),
        ("de", "1000", ["1.000"], ["1.000.000", "100"]),
        ("de", "3,5", ["3,50", "3.5"], ["35", "3"]),
        ("de", "2,5 Millionen", ["2.500.000"], ["2,5 Milliarden"]),
        ("de", "14. März 1879", ["14.03.1879"], ["15. März 1879"]),
        ("es", "cuatro", ["4"], ["5", "catorce"]),
        ("fr", "86 400", ["86400"], ["86,4"]),
        ("zh", "21", ["二十一"], ["二十", "12"]),
        ("zh", "3万", ["30000"], ["3亿", "3000"]),
    ],
)
def test_figures_go_by_their_values(language, answer, right, wrong):
    for reply in (*right, *wrong):
        assert by_rules(reply, {"answers": [answer]}, language, no_model)["judge"] == (reply in right), reply


@pytest.mark.parametrize(
    ("answer", "span"), [("100 °C", "100 degrees"), ("100 °C", "100°"), ("in 1066", "1066 AD"), ("5 km", "5,000 m")]
)
def test_figures_that_may_mean_the_same_are_left_to_the_model(answer, span):
    assert verdict(span, span, [answer], ENGLISH) is None


@pytest.mark.parametrize(
    ("question", "answer", "reply", "is_settled"),
    [
        ("Who is under the mask of the Grey Knight?", "Ada Quill", "The Grey Knight", True),
        ("Who has the power to close the Varn?", "wardens", "Power to close the Varn.", True),
        ("Who founded Quill Motors?", "Ada Quill", "Quill", False),
        ("Is Ulmby on the coast?", "no", "Ulmby is not on the coast.", False),
        ("How many gates has Ulmby?", "1", "Ulmby has one.", False),
    ],
)
def test_a_mere_echo_is_wrong_whatever_the_model_says(question, answer, reply, is_settled):
    marks = by_rules(reply, {"question": question, "answers": [answer]}, read=lambda all: [Reading(1.0) for _ in all])
    assert marks["judge"] == (not is_settled)


def test_the_model_sees_an_accepted_figure_as_the_reply_spells_it_and_no_answer_when_it_finds_the_span():
    asked = []

    def read(queries):
        asked.extend(queries)
        return [Reading(0.0) for _ in queries]

    by_rules("It is not 86400 seconds.", {"answers": ["86,400 s"]}, read=read)
    assert [type(asked[0]), asked[1].answers] == [SpanQuery, ("86400 s",)]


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
    ],
)
def test_kinds_of_error(output, kind):
    found = marked(output)
    assert (found["error_kind"], found["judge"], found["abstained"]) == (kind, 0, kind == "abstained")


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


def test_the_probability_of_the_span_leaves_out_the_echo():
    tokens = {"The": 0.9, " capital": 0.9, " of": 0.9, " France": 0.9, " is": 0.9, " Par": 0.5, "is": 0.4, ".": 0.1}
    ends = [len("".join(list(tokens)[: n + 1])) for n in range(len(tokens))]
    reply, logprobs = "".join(tokens), list(map(math.log, tokens.values()))
    marks = by_rules(reply, token_logprobs=logprobs, token_ends=ends)
    assert marks["span_probability"] == pytest.approx(0.2)
    assert marks["sequence_probability"] == pytest.approx(math.prod(tokens.values()))
    assert by_rules(reply, token_logprobs=logprobs)["span_probability"] is None
    wrong = by_rules(reply, {"answers": ["Lyon"]}, token_logprobs=logprobs, token_ends=ends)
    assert (wrong["judge"], wrong["span"], wrong["span_probability"]) == (0, "Paris", marks["span_probability"])


def test_all_bytes_of_a_letter_count_toward_the_span():
    assert span_probability((3, 7), [-1, -2, -4, -8, -16, -32], [2, 4, 4, 7, 7, 8]) == pytest.approx(math.exp(-30))


def test_published_measures_keep_their_definitions():
    marks = by_rules("<think>Paris</think> Not Paris.")
    assert (marks["em"], marks["em_verbatim"], marks["em_strict"]) == (1, 1, 0)
    assert by_rules("<think>Paris</think>Lyon")["em"] == 0


@pytest.mark.parametrize(
    ("reply", "response"),
    [
        ("analysisParis, or is it Nice?assistantfinalLyon", "Lyon"),
        ("Lyon\nQuestion: And of Peru?\nAnswer: Lima", "Lyon"),
        ("What is the capital of France? Lyon<|im_end|>Paris", "Lyon"),
        ("analysis of soil", "analysis of soil"),
    ],
)
def test_the_response_keeps_its_place(reply, response):
    assert response_in(reply, FRANCE["question"], ENGLISH).rstrip() == response.rjust(
        reply.index(response) + len(response)
    )


@pytest.mark.parametrize(("option", "rank", "right"), [("York", 1, 1), ("New York", 2, 0), ("York City", 3, 0)])
def test_only_the_right_option_is_right(option, rank, right):
    marks = by_rules(option, {"answers": ["York"]}, read=no_model, right_rank=rank, option_probability=0.6)
    assert (marks["em"], marks["judge"], marks["span"], marks["option_probability"]) == (right, right, option, 0.6)


def test_an_option_that_reads_like_a_refusal_is_no_abstention():
    marks = by_rules("Unknown", right_rank=2)
    assert (marks["abstained"], marks["error_kind"]) == (False, "other")


def test_any_reply_is_marked_by_rules():
    chance = random.Random(0)
    for language in ("en", "de", "zh", "th") * settings().max_examples:
        reply, other = odd_text(chance, 12), odd_text(chance, 4)
        marks = by_rules(reply, {"answers": [other]}, language, samples=[other], stated_confidence=other)
        assert marks["judge"] in (0, 1) and marks.get("span", "x").strip(), reply
