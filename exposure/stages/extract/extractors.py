"""The extractors that ask a model whether a sentence states a candidate fact."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from exposure.errors import ExposureError
from exposure.facts.types import POSSESSIVES
from exposure.models.engines.base import Engine, cause_of, is_outage
from exposure.models.relation.query import Query, Span
from exposure.models.verifiers.llm import LlmVerifier
from exposure.models.verifiers.relation import load_checked, wording_of
from exposure.stages.extract.votes import Judge, Proposal, question

# These weights were tuned on the tuning half of Re-DocRED. The model alone accepts too much here, since it easily takes
# one name of a crowded sentence for another, which the ranker and the patterns seldom do.
_OF_THE_MODEL, _OF_THE_RANKER, _OF_A_PATTERN, _BIAS = 1.1, 1.0, 2.2, -1.2
# A proposal is less likely if a pattern has found another relation between the same two, or another only object.
_OF_ANOTHER_PATTERN = -2.4
_SUREST = 1e-4


class RelationExtractor:
    def __init__(self, name: str, revision: str, relation_device: str = "auto") -> None:
        self._model = load_checked(name, revision, relation_device)

    def __call__(self, proposals: Sequence[Proposal]) -> list[float]:
        stated = logit(np.clip(self.stated(proposals), _SUREST, 1 - _SUREST))
        explained = {claim for each in proposals if each.is_matched for claim in _claims(each)}
        of_patterns = [
            _OF_A_PATTERN if each.is_matched else _OF_ANOTHER_PATTERN * bool(_claims(each) & explained)
            for each in proposals
        ]
        odds = np.array([each.odds for each in proposals])
        return expit(_OF_THE_MODEL * stated + _OF_THE_RANKER * odds + of_patterns + _BIAS).tolist()

    def stated(self, proposals: Sequence[Proposal]) -> list[float]:
        """The model's own probabilities. It reads a pair once for all the relations that are proposed for it."""
        alike: dict[tuple[int, str, Span, Span], list[int]] = defaultdict(list)
        for number, each in enumerate(proposals):
            alike[each.number, each.sentence, each.candidate.subject[:2], each.candidate.object[:2]].append(number)
        queries = [
            _query(*pair[1:], tuple(wording_of(proposals[number].relation) for number in numbers))
            for pair, numbers in alike.items()
        ]
        scores: dict[int, float] = {}
        for numbers, found in zip(alike.values(), self._model.scores(queries), strict=True):
            scores.update(zip(numbers, found, strict=True))
        return [scores[number] for number in range(len(proposals))]


def _claims(proposal: Proposal) -> set[tuple[int, int, int | str]]:
    """What no other fact of the sentence should share: its pair, and its subject's only object."""
    name, subject, object_ = proposal.candidate
    pair = proposal.number, min(subject.start, object_.start), max(subject.start, object_.start)
    return {pair} if proposal.relation.several else {pair, (proposal.number, subject.start, name)}


def _query(sentence: str, subject: Span, object_: Span, wordings: tuple[str, ...]) -> Query:
    """The model hides both names, so "his" gets an "'s" after it, or else "his father" would read "X father"."""
    spans = [subject, object_]
    for start, end in sorted(spans, reverse=True):
        if sentence[start:end].lower() in POSSESSIVES:
            sentence = f"{sentence[:end]}'s{sentence[end:]}"
            spans = [(a + 2, b + 2) if a >= end else (a, b) for a, b in spans]
    return Query(sentence, spans[0], spans[1], wordings)


def by_llm(engine: Engine) -> Judge:
    def judge(proposals: Sequence[Proposal]) -> list[float | None]:
        verdicts = LlmVerifier(engine).verdicts([question(each) for each in proposals])
        if outages := [str(verdict.reason) for verdict in verdicts if is_outage(verdict.reason)]:
            raise ExposureError(
                f"the extractor's server stopped answering{cause_of(outages)}; run the same command to resume"
            )
        return [verdict.score for verdict in verdicts]

    return judge
