"""A verifier with no model: the relation's patterns and cue words, and how far apart the names are."""

import math
import re
from collections.abc import Sequence
from functools import cache

from exposure.facts.resources import load
from exposure.matching.plan import is_too_common
from exposure.models.verifiers.claim import Claim, Verdict
from exposure.models.verifiers.phrasing import phrasing


def features(claim: Claim) -> dict[str, float]:
    phrased = phrasing(claim) == "stated"
    cued = bool(_cue_pattern(claim.relation.cues).search(f"{claim.sentences[0]} {claim.sentences[-1]}"))
    return {
        "bias": 1.0,
        "phrased": phrased,
        "cued": cued or phrased,
        # "Born in Ulm and raised in Munich": the cue is there, and belongs to another name.
        "phrased_for_another": phrasing(claim) == "another",
        # Text shows someone's trade or sport in passing, and seldom spells the relation out.
        "object_is_a_term": claim.relation.object_is_a_term,
        "common_name": not phrased
        and any(is_too_common(each.name) for each in (claim.subject, claim.object) if not each.name.islower()),
        "distance": math.log1p(claim.gap / 100),
    }


def rests_on_a_cue(claim: Claim) -> bool:
    """Whether a single sentence has a cue and no pattern, as "gave a talk in Ulm on the birth of printing" has."""
    found = features(claim)
    return len(claim.sentences) == 1 and bool(found["cued"]) and not (found["phrased"] or found["object_is_a_term"])


class CueVerifier:
    def judge(self, claims: Sequence[Claim]) -> list[Verdict]:
        weights = load("calibration.yaml")["cues"]
        odds = (sum(weights[name] * value for name, value in features(claim).items()) for claim in claims)
        return [Verdict(1 / (1 + math.exp(-value))) for value in odds]


@cache
def _cue_pattern(cues: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, cues)) or '(?!)'})\b", re.IGNORECASE)
