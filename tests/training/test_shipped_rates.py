from exposure.cli import load_settings
from exposure.language.packs import ENGLISH
from exposure.models.verifiers.panel import Panel
from exposure.stages.verify.correction import shipped_rates_for


def panel(*keys):
    return Panel.resolve(load_settings(["verify.verifiers=relation", *keys]).verify, True, False, language=ENGLISH)


def test_the_rates_are_those_of_the_shipped_model_and_ranker():
    assert shipped_rates_for(panel()).facts, "run `python -m training.bands` after a change to the model or the ranker"


def test_they_hold_for_no_other_verifier():
    for key in ("verify.threshold=0.7", "verify.relation_model=masked"):
        assert not shipped_rates_for(panel(key)).facts


def test_questions_have_rates_with_the_shipped_reader_alone():
    def rates(*keys):
        return shipped_rates_for(Panel.resolve(load_settings(keys).verify, False, True, language=ENGLISH)).questions

    assert rates(), "run `python -m training.answers --ship`, which measures them for a new model"
    assert not rates("verify.questions=match") and not rates("verify.threshold=0.7")
