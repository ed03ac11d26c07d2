import random

import pytest
from hypothesis import settings

from exposure.language.packs import ENGLISH
from exposure.stages.score.stated import read_confidence

READABLE = {
    0.85: [
        "85", " 85\n", "85%", "85 %", "85 percent", "0.85", ".85", "0,85", "85/100", "8.5/10", "8,5 out of 10", "~85",
        "Confidence: 85", "confidence = 0.85", "**Confidence:** 85%", "**85**", "`85`", "### Confidence\n85", "- 85",
        '{"confidence": 85}', '```json\n{"answer": "1969", "confidence": 0.85}\n```', '{"confidence_score": "85%"}',
        "<confidence>85</confidence>", r"\boxed{85}", r"$85\%$", "| Paris | 85 |", "Confidence (0-100): 85",
        "80-90", "80–90%", "80% to 90%", "between 80 and 90", "0.8 - 0.9", "Confidence: 80-90", "80 or 90",
        "eighty-five", "Eighty five percent", "I am 85% sure.", "I'd say 85.", "I would give it an 85 out of 100.",
        "1879. Confidence: 85", "He was born in 1879, so 85%.", "Answer: 42\nConfidence: 85", "Apollo 11. 85",
        "1879\n85", "On 14 March 1879; I'd say 85", "There are 4 strings, and I am 85% confident.", "1. Paris (85%)",
        "On a scale of 0 to 100, 85.", "On a scale from 1 to 10: 8.5", "Out of 100: 85", "From 0 to 100, about 85",
        "<think>Perhaps 20, or 60%.</think>85", "85\nQuestion: Who wrote it? 20", "85. It has been so for 12 years.",
        "Very likely, 85", "High (85%)", "Certainly! 85", "I am not 100% sure, so 85.",
        "85% sure, 15% chance it is wrong",
        "The probability that this answer is right is 0.85.", "Probability: 85.0", "85 - he won 3 times", "８５",
    ],
    0.0: ["0", "0%", "0.0", "zero", "Impossible."],
    0.005: ["0.5%", "0,5 %"],
    0.01: ["1", "1%"],
    0.05: ["0-10%", "Very low", "5"],
    0.2: ["Low.", "Confidence: low", "It is unlikely.", "1 in 5"],
    0.3: ["I am not sure.", "Uncertain"],
    0.8: ["4/5", "8/10", "High", '{"confidence": "high"}', "I have high confidence in it.", "eight out of ten"],
    0.9: ["Very likely.", "I am very confident that it was 1879.", "ninety", "9 out of 10"],
    1.0: ["100", "100%", "1.0", "one hundred percent", "Certain.", "10/10"],
}  # fmt: skip
UNREADABLE = {
    "empty_reply": ["", " \n", "<think>It is 85"],
    "no_confidence_given": [
        "Paris", "Yes", "He was born on 14 March 1879.", "It has 4 strings.", "Apollo 11",
        "Reply with a number from 0 to 100", "Certainly! Here it is", "I am not 100% sure", "1879-03-14", "Not high",
        "How likely is it", "The answer is 12.", "That one is on High Street.",
    ],
    "out_of_range": ["1879", "150%", "-5", "Confidence: 120", "11/10"],
    "several_values": ["Paris 60%, Lyon 30%", "10\n20\n30"],
}  # fmt: skip


@pytest.mark.parametrize(("reply", "value"), [(each, value) for value, all in READABLE.items() for each in all])
def test_forms_that_models_use(reply, value):
    assert read_confidence(reply, "", ENGLISH) == (pytest.approx(value), None)


@pytest.mark.parametrize(("reply", "reason"), [(each, reason) for reason, all in UNREADABLE.items() for each in all])
def test_what_cannot_be_read_has_a_reason(reply, reason):
    assert read_confidence(reply, "", ENGLISH) == (None, reason)


def test_a_repeated_answer_is_no_confidence():
    assert read_confidence("42", answer="It is 42.", language=ENGLISH) == (None, "no_confidence_given")
    assert read_confidence("42. 90", answer="42", language=ENGLISH).probability == 0.9


def test_any_reply_gives_a_probability_or_a_reason():
    parts = [*"0159%-–/.,:\n ²٣é", "out of ", "to ", "high", "confidence", "scale of ", "one "]
    chance = random.Random(0)
    for _ in range(14 * settings().max_examples):
        reply = "".join(chance.choices(parts, k=chance.randrange(12)))
        probability, reason = read_confidence(reply, "", ENGLISH)
        assert reason if probability is None else (0 <= probability <= 1 and reason is None), reply
