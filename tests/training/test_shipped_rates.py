from exposure.cli import load_settings
from exposure.models.verifiers.panel import Panel
from exposure.models.verifiers.shipped_rates import has_shipped_rates


def panel(*keys):
    return Panel.resolve(load_settings(["verify.verifiers=relation", *keys]).verify, True, False)


def test_the_rates_are_those_of_the_shipped_model_and_ranker():
    assert has_shipped_rates(panel()), "run `python -m training.bands` after a change to the model or the ranker"


def test_they_hold_for_no_other_verifier():
    for key in ("verify.threshold=0.7", "verify.relation_model=masked"):
        assert not has_shipped_rates(panel(key))
