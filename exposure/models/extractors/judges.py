"""The extractors that ask a model whether a sentence states a candidate fact."""

from collections.abc import Sequence

from exposure.errors import ExposureError
from exposure.models.engines.base import Engine, cause_of, is_outage
from exposure.models.extractors.nli import load_nli
from exposure.models.extractors.votes import Judge, Proposal, question
from exposure.models.verifiers.llm import LlmVerifier


def by_nli(name: str, revision: str) -> Judge:
    model = load_nli(name, revision)
    return lambda proposals: model.entailment([question(each) for each in proposals])


def by_llm(engine: Engine) -> Judge:
    def judge(proposals: Sequence[Proposal]) -> list[float | None]:
        verdicts = LlmVerifier(engine).verdicts([question(each) for each in proposals])
        if outages := [str(verdict.reason) for verdict in verdicts if is_outage(verdict.reason)]:
            raise ExposureError(
                f"the extractor's server stopped answering{cause_of(outages)}; run the same command to resume"
            )
        return [verdict.score for verdict in verdicts]

    return judge
