import math

import pytest

from exposure.language.answers import as_written, probabilities, score
from exposure.language.packs import ENGLISH


@pytest.mark.parametrize(
    ("output", "answers", "expected"),
    [
        ("Ulm", ["Ulm"], (1, 1, 1, 1)),
        ("He was born in ulm.", ["Ulm"], (1, 0, 0, 1 / 3)),
        ("the Beatles!", ["Rolling Stones", "The Beatles"], (1, 0, 1, 1)),
        ("Indiana", ["India"], (0, 1, 0, 0)),
        ("York, New Jersey", ["New York"], (0, 0, 0, 0.8)),
        ("Dvorak's", ["Dvořák"], (1, 0, 0, 0)),
        ("the U.S.", ["US"], (1, 0, 1, 1)),
        ("", ["The"], (0, 0, 0, 0)),
        ("anything", ["?"], (0, 0, 0, 0)),
    ],
)
def test_measures(output, answers, expected):
    marks = score(output, answers, ENGLISH)
    assert (marks["em"], marks["em_verbatim"], marks["em_strict"], marks["f1"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("answer", "response", "spelling"),
    [
        ("Tromsø", "It is in Tromso.", "Tromso"),
        ("J. R. R. Tolkien", "By JRR Tolkien, in 1937", "JRR Tolkien"),
        ("Đà Nẵng", "Da? Danang!", "Danang"),
        ("Niger", "Nigeria", "Niger"),
        ("U.S.", "They tell us", "U.S."),
        ("3.5 km", "35 km", "3.5 km"),
    ],
)
def test_a_name_as_the_response_writes_it(answer, response, spelling):
    assert as_written(answer, response) == spelling


def test_probabilities():
    found = probabilities([math.log(0.5), math.log(0.125)])
    assert found == pytest.approx({"answer_probability": 0.25, "sequence_probability": 0.0625})
    assert probabilities([]) == probabilities(None) == {}
