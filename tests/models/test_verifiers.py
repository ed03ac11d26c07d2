import math

import pytest
from helpers import claim

from exposure.cli import load_settings
from exposure.language.packs import ENGLISH
from exposure.models.engines.base import Completion
from exposure.models.verifiers.claim import Verdict
from exposure.models.verifiers.llm import verdict_of
from exposure.models.verifiers.panel import Panel, joined

BORN = "Chinua Achebe", "place of birth", "Ogidi"
CAPITAL = "Peru", "capital", "Lima"
CASES = [
    (BORN, "Chinua Achebe was born in Ogidi.", True),
    (BORN, "Chinua Achebe wrote five novels. Achebe, who never drove again, was born in Ogidi.", True),
    (CAPITAL, "We landed in Lima, the capital of Peru.", True),
    (("Acme", "owned by", "Omni"), "Acme is owned by Omni.", True),
    (BORN, "Chinua Achebe was not born in Ogidi.", False),
    (BORN, "Chinua Achebe is famous. He was never seen in Ogidi, nor born there.", False),
    (CAPITAL, "Is Lima the capital of Peru?", False),
    (("Peru", "P36", "Lima"), "Peru is the capital of Lima.", False),
    (("Acme", "owned by", "Omni"), "Omni is owned by Acme.", False),
    (("Tom Reed", "father", "Ben Reed"), "Ben Reed, the son of Tom Reed, left.", False),
    (CAPITAL, "The singer Adriana Lima toured the capital of Peru.", False),
    (BORN, "Chinua Achebe is famous. Nwando Achebe was born in Ogidi.", False),
    (BORN, "Chinua Achebe is famous. Professor Achebe was born in Ogidi.", True),
    (BORN, "Chinua Achebe is a writer. It is well known that Chinua Achebe was born in Ogidi.", True),
    (("Red Dawn", "director", "Ann Lee"), "I liked Red Dawn. Red Dawn II was directed by Ann Lee.", False),
    (("Red Dawn", "director", "Ann Lee"), "I liked Red Dawn. Red Dawn was directed by Ann Lee.", True),
    (("York", "country", "England"), "New York is a city in England.", False),
    (BORN, "There is no proof that Chinua Achebe was born in Ogidi.", False),
    (BORN, "No one thinks that Chinua Achebe was born in Ogidi.", False),
    (BORN, "Contrary to the legend that Chinua Achebe was born in Ogidi, he came later.", False),
    (BORN, "Contrary to popular belief, Chinua Achebe was born in Ogidi.", True),
    (BORN, "A bus to Ogidi went by. I was reading Chinua Achebe.", False),
]


def judge(verifiers):
    with Panel.resolve(
        load_settings([f"verify.verifiers={verifiers}", "verify.model=transformers"]).verify, language=ENGLISH
    ).open() as panel:
        return panel([claim(*fact, text) for fact, text, _ in CASES])


@pytest.mark.slow
def test_what_is_support():
    found = {text: verdict.score >= 0.5 for (_, text, _), verdict in zip(CASES, judge("relation"), strict=True)}
    assert found == {text: expected for _, text, expected in CASES}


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


def test_several_verifiers_are_joined_by_their_mean_log_odds():
    assert joined([Verdict(0.9), Verdict(0.5)]).score == pytest.approx(0.75)
    assert joined([Verdict(1.0), Verdict(0.0)]).score == pytest.approx(0.5)
    assert joined([Verdict(0.9), Verdict(None, "unparsable")]) == (None, "unparsable")
