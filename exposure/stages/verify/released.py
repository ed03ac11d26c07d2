"""The identities under which stores of formats 1 and 2 hold verdicts, so that an LLM is not paid for them again."""

from exposure.identity import fingerprint
from exposure.language import gazetteer
from exposure.models.verifiers.panel import Panel
from exposure.resources import load

# These weights of two verifiers that are gone were hashed into every identity, whichever verifier was chosen.
_WEIGHTS = {
    "cues": {
        "bias": -0.59,
        "phrased": 1.82,
        "cued": 2.79,
        "phrased_for_another": -2.05,
        "object_is_a_term": 1.21,
        "common_name": -0.17,
        "distance": -0.72,
    },
    "cues_and_nli": {"bias": 0.23, "cues": 1.02, "nli": 0.17, "stray_cue": -2.37},
}
NOT_BY_A_RULE = "(reason IS NULL OR score IS NULL)"
"""Those releases rejected some passages by rules, before any verifier read them. Such passages are judged anew."""


def released_identities(panel: Panel) -> list[str]:
    rules = "calibrated", [_WEIGHTS, load("grammar.yaml"), gazetteer.sources()]
    return [fingerprint(panel.identity(of_format_1, rules)) for of_format_1 in (False, True)]
