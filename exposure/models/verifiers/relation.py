"""The verifier that asks the trained relation model."""

import re
from collections.abc import Sequence
from functools import cache

from exposure.facts.catalogue import PROPERTY_ID, Catalogue, Relation, fill
from exposure.language import dates
from exposure.language.packs import ENGLISH
from exposure.language.scripts import fold_name
from exposure.models.relation.folder import ModelFolder
from exposure.models.relation.query import Query, as_typed
from exposure.models.relation.runtime import RelationModel, load_relation_model
from exposure.models.verifiers.claim import Claim, Mention, Verdict
from exposure.rows import FactItemRow

# The catalogue words a screenwriter like an author. With the names hidden, nothing else tells a film from a novel.
_CLEARER = {("P58", "{subject} was written by {object}."): "The screenplay of {subject} was written by {object}."}
# "Mercury (planet)" needs its qualifier. After a full name, the model would look for "(poet)" in the passage too.
_QUALIFIER_OF_A_FULL_NAME = re.compile(r"^(\S+ .*\S) \([^()]*\)$")


class RelationVerifier:
    def __init__(self, name: str, revision: str, relation_device: str = "auto") -> None:
        self._model = load_checked(name, revision, relation_device)
        self.judges_names = self._model.folder.description.design.sees_names

    def judge(self, claims: Sequence[Claim]) -> list[Verdict]:
        queries = list(map(query_of if self.judges_names else masked_query_of, claims))
        return [Verdict(each[0]) for each in self._model.scores(queries)]


def load_checked(name: str, revision: str, device: str) -> RelationModel:
    ModelFolder.open(name).require_revision(revision, f"the relation model {name}")
    return load_relation_model(name, device)


def wording_of(relation: Relation) -> str:
    """The first hypothesis. Later ones may be looser, as "is the child of" is for a father.

    The model was trained on English wordings, and follows them best in passages of other languages too.
    """
    wording = relation.english or relation.hypotheses[0]
    return _CLEARER.get((relation.property or "", wording), wording)


def tested_wording(typed: str, relation: Relation, has_templates: bool) -> str:
    """The relation in the user's own words. An id has none, and templates or a file of relations say more than a name.

    The catalogue is not asked what a typed name means, since "born in" may be of a place or a year.
    """
    is_an_id = PROPERTY_ID.fullmatch(typed.strip().upper())
    if has_templates or is_an_id or relation.english or relation.hypotheses != _built_in().describe(typed).hypotheses:
        return wording_of(relation)
    return as_typed(typed)


def tested_statement(item: FactItemRow, catalogue: Catalogue) -> str:
    """The fact as the relation model is asked about it, for people to read."""
    relation = catalogue.describe(item["relation"], item["templates"])
    return fill(tested_wording(item["relation"], relation, bool(item["templates"])), item["subject"], item["object"])


@cache
def _built_in() -> Catalogue:
    return Catalogue.load(language=ENGLISH)


def query_of(claim: Claim) -> Query:
    subject, object_ = ((each.start, each.end) for each in (claim.subject, claim.object))
    wording = tested_wording(claim.typed_relation or claim.relation.name, claim.relation, claim.has_templates)
    return Query(claim.passage, subject, object_, (wording,), (_name(claim, claim.subject), _name(claim, claim.object)))


def _name(claim: Claim, mention: Mention) -> str:
    """The model cannot know that an alias means the thing, so one that the user gave is added to the name."""
    written = claim.passage[mention.start : mention.end]
    if not mention.in_full or fold_name(written) == fold_name(mention.name):
        return _QUALIFIER_OF_A_FULL_NAME.sub(r"\1", mention.name)
    return written if dates.parse(mention.name, claim.language) else f"{mention.name} ({written})"


def masked_query_of(claim: Claim) -> Query:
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
