import math

import pytest
from helpers import claim

from exposure.cli import load_settings
from exposure.models.engines.base import Completion
from exposure.models.verifiers.claim import Verdict
from exposure.models.verifiers.llm import verdict_of
from exposure.models.verifiers.panel import Panel, combine

BORN = "Chinua Achebe", "place of birth", "Ogidi"
CAPITAL = "Peru", "capital", "Lima"
CASES = [
    (BORN, "Chinua Achebe was born in Ogidi.", True),
    (BORN, "Chinua Achebe wrote five novels. Achebe, who never drove again, was born in Ogidi.", True),
    (CAPITAL, "We landed in Lima, the capital of Peru.", True),
    (("Acme", "owned by", "Omni"), "Acme is owned by Omni.", True),
    (BORN, "Chinua Achebe was not born in Ogidi.", "not_asserted"),
    (BORN, "Chinua Achebe is famous. He was never seen in Ogidi, nor born there.", "not_asserted"),
    (CAPITAL, "Is Lima the capital of Peru?", "not_asserted"),
    (CAPITAL, "Peru is the capital of Lima.", "reversed_roles"),
    (("Acme", "owned by", "Omni"), "Omni is owned by Acme.", "reversed_roles"),
    (("Tom Reed", "father", "Ben Reed"), "Ben Reed, the son of Tom Reed, left.", "reversed_roles"),
    (CAPITAL, "The singer Adriana Lima toured the capital of Peru.", "namesake"),
    (BORN, "Chinua Achebe is famous. Nwando Achebe was born in Ogidi.", "namesake"),
    (BORN, "Chinua Achebe is famous. Professor Achebe was born in Ogidi.", True),
    (BORN, "Chinua Achebe is a writer. It is well known that Chinua Achebe was born in Ogidi.", True),
    (("Red Dawn", "director", "Ann Lee"), "I liked Red Dawn. Red Dawn II was directed by Ann Lee.", "namesake"),
    (("Red Dawn", "director", "Ann Lee"), "I liked Red Dawn. Red Dawn was directed by Ann Lee.", True),
    (("York", "country", "England"), "New York is a city in England.", "namesake"),
    (BORN, "There is no proof that Chinua Achebe was born in Ogidi.", "not_asserted"),
    (BORN, "No one thinks that Chinua Achebe was born in Ogidi.", "not_asserted"),
    (BORN, "Contrary to the legend that Chinua Achebe was born in Ogidi, he came later.", "not_asserted"),
    (BORN, "Contrary to popular belief, Chinua Achebe was born in Ogidi.", True),
    (BORN, "A bus to Ogidi went by. I was reading Chinua Achebe.", False),
]


def judge(verifiers):
    with Panel.resolve(
        load_settings([f"verify.verifiers={verifiers}", "verify.model=transformers"]).verify
    ).open() as panel:
        return panel([claim(*fact, text) for fact, text, _ in CASES])


@pytest.mark.parametrize(
    "verifiers", ["cues", *(pytest.param(each, marks=pytest.mark.slow) for each in ("nli", "cues,nli"))]
)
def test_what_is_support(verifiers):
    found = [verdict.reason or verdict.score >= 0.5 for verdict in judge(verifiers)]
    assert found == [expected for *_, expected in CASES]


@pytest.mark.slow
def test_a_real_language_model_gives_verdicts():
    """This model is too small to be right. It shows that prompt, engine and parser fit together."""
    verdicts = judge("llm")[:4]
    assert all(0 < verdict.score < 1 for verdict in verdicts) and len({verdict.score for verdict in verdicts}) == 4


@pytest.mark.parametrize(
    ("completion", "expected"),
    [
        (Completion("", "Yes.", [math.log(0.8)]), (0.9, None)),
        (Completion("", "**no**", None), (0, None)),
        (Completion("", "Nothing", [0]), (None, "unparsable")),
        (Completion("", error="prompt_too_long"), (None, "prompt_too_long")),
    ],
)
def test_parsing_a_verdict(completion, expected):
    assert tuple(verdict_of(completion)) == pytest.approx(expected)


def test_combining():
    def scores(*values):
        return {name: Verdict(value) for name, value in zip(("cues", "nli", "llm"), values, strict=False)}

    assert combine(scores(0.51, 0.51, 0.0), "vote").score > 0.5 > combine(scores(0.49, 0.49, 1.0), "vote").score
    assert combine(scores(0.9, 0.4), "vote").score > 0.5 > combine(scores(0.6, 0.1), "vote").score
    assert combine(scores(0.6, 0.9), "calibrated").score > combine(scores(0.6, 0.1), "calibrated").score
    assert combine(scores(0.9, 0.02), "calibrated").score > 0.5 > combine(scores(0.9, 0.02), "calibrated", True).score
    assert combine(scores(0.9, 0.9) | {"llm": Verdict(None, "unparsable")}, "vote") == (None, "unparsable")
