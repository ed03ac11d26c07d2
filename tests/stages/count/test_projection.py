import re
from functools import cache

import numpy as np
import pyarrow as pa
import pytest
from helpers import documents_of
from hypothesis import given
from hypothesis import strategies as st

from exposure.language.packs import ENGLISH
from exposure.language.passages import window
from exposure.stages.count.folding import FoldedBatch
from exposure.stages.count.projection import Projection, windows
from exposure.stages.count.queries import LEAST_SHARE, LEAST_WEIGHT, make_queries

QUESTIONS = {
    "Who painted the Bayeux mural?": ["Odo of Kent", "the Bishop"],
    "How many moons has Mars?": ["2"],
    "Which country has the Louvre?": ["France"],
    "Is Phobos larger than Deimos?": ["yes"],
    "What is it?": ["France"],
}
QUERIES, KEYS = make_queries(
    pa.table({"item_id": list(QUESTIONS), "question": list(QUESTIONS), "answers": list(QUESTIONS.values())}), ENGLISH
)


def project(*batches, best=3, size=3):
    projection, row = Projection(QUERIES, best, size, 0), 0
    for texts in batches:
        projection.add(documents_of(texts, row))
        row += len(texts)
    rows = [row for table in projection.passages() for row in table.to_pylist()]
    return dict(zip(*projection.counts().select(["item_id", "lexical_so"]).to_pydict().values(), strict=True)), sorted(
        rows, key=lambda row: row["precedence"]
    )


def test_a_common_answer_is_nothing_by_itself():
    assert project(["2 of them went to France, yes.", "France is a country.", "Mars 2", ""])[0] == {}
    assert project(["Mars has 2 small moons."])[0] == {"How many moons has Mars?": 1}


def test_a_question_with_no_content_word_is_unknown_and_not_zero():
    assert KEYS["subject_key"].is_null().to_pylist() == [False] * 4 + [True]


def test_the_passage_is_200_words_around_the_answer():
    text = "😀 é " * 200 + "Murals in Bayeux were painted by ODO  of\nKént, it’s said. " + "more " * 300
    (row,) = project([text])[1]
    assert row["passage"] == text[row["start"] : row["end"]] and len(row["passage"].split()) == pytest.approx(
        200, abs=1
    )
    assert row["passage"][row["object_start"] : row["object_end"]] == "ODO  of\nKént"


def test_more_and_nearer_terms_rank_higher():
    texts = [
        "Bayeux " + "x " * 80 + "Odo of Kent",
        "Bayeux mural: Odo of Kent",
        "Bayeux, Odo of Kent",
        "Bayeux " + "x " * 101 + "Odo of Kent",
    ]
    assert [row["row"] for row in project(texts)[1]] == [1, 2, 0]


WORDS = ["Odo", "of", "Kent", "bishop", "the", "Bayeux", "murals", "painted", "2", "Mars", "moon", "x " * 45, ".", "😀"]
TERMS = {0: ("bayeux", "murals", "painted"), 1: ("moon", "mars")}


def is_relevant(text, number):
    """The definition, word by word."""
    words = [word for word in re.findall(r"\w+", text.lower()) if word != "the"]
    weights = dict(zip(TERMS[number], weights_of(number), strict=True))
    for answer, weight in {0: {"odo of kent": 0, "bishop": 1}, 1: {"2": 2}}[number].items():
        sought = answer.split()
        for at in range(len(words)):
            if words[at : at + len(sought)] == sought:
                near = {*words[max(at - 100, 0) : at], *words[at + len(sought) :][:100]}
                found = sum(value for term, value in weights.items() if term in near)
                needed = max(LEAST_SHARE * sum(weights.values()), LEAST_WEIGHT - answer_weight(weight))
                if found >= min(needed, sum(weights.values())):
                    return True
    return False


@cache
def weights_of(number):
    own = [
        make_queries(pa.table({"item_id": ["a"], "question": [term], "answers": [["b"]]}), ENGLISH)[0]
        for term in TERMS[number]
    ]
    return [float(each.weights[0, 0]) for each in own]


def answer_weight(number):
    return float(QUERIES.answer_weights[[1, 0, 2][number]])


@given(
    st.lists(st.lists(st.sampled_from([*WORDS, "Odo of Kent"]), max_size=14).map(" ".join), min_size=2, max_size=8),
    st.integers(1, 7),
)
def test_counts_are_those_of_the_definition_under_any_partitioning(texts, cut):
    counts, rows = project(texts)
    for number in TERMS:
        assert counts.get(list(QUESTIONS)[number], 0) == sum(is_relevant(text, number) for text in texts)
    assert (counts, rows) == project(*filter(None, (texts[:cut], texts[cut:])))


_PARTS = ["a ", "word " * 45, "b\n\n" * 30, "é’s ", "x" * 700, " " * 40, "\xa0", "左" * 60, "—", "\u2003"]


@given(*[st.lists(st.sampled_from(_PARTS[:6]), max_size=8).map("".join)] * 2, st.sampled_from(["", *_PARTS[6:]]))
def test_many_windows_at_once_are_those_of_the_definition(before, after, odd):
    texts = [f"{before}{odd}Odo of Kent{after}", f"{after}Odo of Kent{odd}{before}"]
    batch, starts = FoldedBatch(pa.array(texts)), np.array([text.index("Odo") for text in texts])
    spans = batch.byte_positions(np.array([starts, starts + 11]) + batch.edges[:2] + 1)
    found = batch.code_points(np.array(windows(batch, np.arange(2), *spans))) - batch.edges[:2] - 1
    assert found.T.tolist() == [list(window(text, at, at + 11)) for text, at in zip(texts, starts, strict=True)]
