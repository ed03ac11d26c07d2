"""The verifier that asks the trained relation model."""

import re
from collections.abc import Sequence

from exposure.errors import ExposureError
from exposure.facts.catalogue import Relation
from exposure.models.relation.folder import ModelFolder
from exposure.models.relation.query import Query
from exposure.models.relation.runtime import RelationModel, load_relation_model
from exposure.models.verifiers.claim import Claim, Verdict

# The catalogue words a screenwriter like an author. With the names hidden, nothing else tells a film from a novel.
_CLEARER = {("P58", "{subject} was written by {object}."): "The screenplay of {subject} was written by {object}."}
# The shipped model accepts too much in other languages. This factor was chosen on model-labelled passages of four.
_ODDS_IN_OTHER_LANGUAGES = 2 / 3


class RelationVerifier:
    def __init__(self, name: str, revision: str, relation_device: str = "auto") -> None:
        self._model = load_checked(name, revision, relation_device)
        self._odds_elsewhere = _ODDS_IN_OTHER_LANGUAGES if name == "shipped" else 1.0

    def judge(self, claims: Sequence[Claim]) -> list[Verdict]:
        scores = (each[0] for each in self._model.scores([query_of(claim) for claim in claims]))
        return [
            Verdict(score if claim.language.is_english else _with_odds_times(score, self._odds_elsewhere))
            for claim, score in zip(claims, scores, strict=True)
        ]


def _with_odds_times(probability: float, factor: float) -> float:
    return probability * factor / (probability * factor + 1 - probability)


def load_checked(name: str, revision: str, device: str) -> RelationModel:
    if ModelFolder.open(name).revision != revision:
        raise ExposureError(f"the relation model {name} is not the same on this worker as on the driver")
    return load_relation_model(name, device)


def wording_of(relation: Relation) -> str:
    """The first hypothesis. Later ones may be looser, as "is the child of" is for a father.

    The model was trained on English wordings, and follows them best in passages of other languages too.
    """
    wording = relation.english or relation.hypotheses[0]
    return _CLEARER.get((relation.property or "", wording), wording)


def query_of(claim: Claim) -> Query:
    """The model hides every mention that is spelled like the given one, so full names are first spelled like it."""
    first, second = mentions = sorted((claim.subject, claim.object), key=lambda mention: mention.start)
    written = [claim.passage[each.start : each.end] for each in mentions]
    spellings = dict(zip(written, written, strict=True)) | {first.name: written[0], second.name: written[1]}
    names = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(spellings, key=len, reverse=True)))})(?!\w)")
    before, between, after = (
        names.sub(lambda name: spellings[name[0]], piece)
        for piece in (
            claim.passage[: first.start],
            claim.passage[first.end : second.start],
            claim.passage[second.end :],
        )
    )
    head = before + written[0] + between
    spans = [(len(before), len(before) + len(written[0])), (len(head), len(head) + len(written[1]))]
    subject, object_ = spans if first is claim.subject else spans[::-1]
    return Query(head + written[1] + after, subject, object_, (wording_of(claim.relation),))
