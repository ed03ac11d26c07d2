"""A language model that reads the passage and says Yes or No."""

import math
import re
from collections.abc import Sequence

from exposure.models.engines.base import Completion, Engine, known
from exposure.models.prompts import Prompt, make_prompt
from exposure.models.verifiers.claim import Claim, Verdict
from exposure.models.verifiers.reader import Answered

_YES_OR_NO = re.compile(r"\W*(yes|no)\b", re.IGNORECASE)
VERDICT_TOKENS = 3


class LlmVerifier:
    judges_names = True

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def judge(self, claims: Sequence[Claim]) -> list[Verdict]:
        return self.verdicts([(_passage(claim), claim.statement()) for claim in claims])

    def check(self, claims: Sequence[Answered]) -> list[Verdict]:
        return self.decide(
            [
                make_prompt("verify_question", passage=each.passage, question=each.question, answer=each.answer)
                for each in claims
            ]
        )

    def verdicts(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        return self.decide([make_prompt("verify", passage=passage, claim=claim) for passage, claim in pairs])

    def decide(self, prompts: Sequence[Prompt]) -> list[Verdict]:
        return [verdict_of(completion) for completion in self._engine.generate(prompts, VERDICT_TOKENS)]


def verdict_of(completion: Completion) -> Verdict:
    """Yes scores above one half and No below it. The likelier the reply's first token, the further from one half."""
    if completion.text is None:
        return Verdict(None, completion.error)
    if not (word := _YES_OR_NO.match(completion.text)):
        return Verdict(None, "unparsable")
    first = known((completion.token_logprobs or [])[:1])
    # A sureness of 0 would give a No the score of a Yes.
    sureness = max(math.exp(first[0]), 1e-6) if first else 1.0
    return Verdict(0.5 + (sureness if word[1].lower() == "yes" else -sureness) / 2)


def _passage(claim: Claim) -> str:
    """Adds the full name where the passage has only a surname, since the model cannot see the earlier text."""
    in_part = [mention.name for mention in (claim.subject, claim.object) if not mention.in_full]
    return f"(Named earlier: {', '.join(in_part)}.) {claim.passage}" if in_part else claim.passage
