"""Several verifiers as one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from math import exp, log
from statistics import fmean
from typing import Self

from exposure.facts.resources import load
from exposure.models.engines import engine_identity, open_engine, resolve_revision
from exposure.models.hub import revision_of
from exposure.models.verifiers.claim import Claim, Verdict, Verifier
from exposure.models.verifiers.cues import CueVerifier
from exposure.models.verifiers.llm import LlmVerifier
from exposure.models.verifiers.nli import load_nli
from exposure.models.verifiers.rules import objection
from exposure.quiz.prompts import template
from exposure.settings import VerifySettings

# Raise this with any change to the code that changes a verdict, so that stored ones are redone.
_VERSION = 1


@dataclass(frozen=True)
class Panel:
    settings: VerifySettings
    revisions: dict[str, str]

    @classmethod
    def resolve(cls, settings: VerifySettings) -> Self:
        revisions = {}
        if "nli" in settings.verifiers:
            revisions["nli"] = revision_of(settings.nli_model)
        if "llm" in settings.verifiers:
            revisions["llm"] = resolve_revision(settings.model)
        return cls(settings, revisions)

    def identity(self) -> list[object]:
        settings = self.settings
        data = [load(name) for name in ("calibration.yaml", "grammar.yaml", "words.yaml")]
        parts = [_VERSION, sorted(set(settings.verifiers)), settings.combine, data]
        if "nli" in self.revisions:
            parts += [settings.nli_model, self.revisions["nli"]]
        if "llm" in self.revisions:
            parts += [engine_identity(settings.model, self.revisions["llm"]), template("verify")]
        return parts

    @contextmanager
    def open(self) -> Iterator[Callable[[Sequence[Claim]], list[Verdict]]]:
        members: dict[str, Verifier] = {}
        with ExitStack() as stack:
            if "cues" in self.settings.verifiers:
                members["cues"] = CueVerifier()
            if "nli" in self.revisions:
                members["nli"] = load_nli(self.settings.nli_model, self.revisions["nli"])
            if "llm" in self.revisions:
                members["llm"] = LlmVerifier(
                    stack.enter_context(open_engine(self.settings.model, self.revisions["llm"]))
                )
            yield partial(self._judge, members)

    def _judge(self, members: Mapping[str, Verifier], claims: Sequence[Claim]) -> list[Verdict]:
        verdicts = [Verdict(0.0, objection(claim)) for claim in claims]
        open_ = [index for index, verdict in enumerate(verdicts) if verdict.reason is None]
        opinions = {name: member.judge([claims[index] for index in open_]) for name, member in members.items()}
        for position, index in enumerate(open_):
            verdicts[index] = combine({name: each[position] for name, each in opinions.items()}, self.settings.combine)
        return verdicts


def combine(verdicts: Mapping[str, Verdict], how: str) -> Verdict:
    scores = {name: verdict.score for name, verdict in verdicts.items() if verdict.score is not None}
    if len(verdicts) == 1 or len(scores) < len(verdicts):
        return min(verdicts.values(), key=lambda verdict: verdict.score is not None)
    if how == "vote":
        # The mean score counts as one more voter, which breaks a tie and never a majority.
        return Verdict((sum(score >= 0.5 for score in scores.values()) + fmean(scores.values())) / (len(scores) + 1))
    odds = {name: log_odds(score) for name, score in scores.items()}
    if {"cues", "nli"} <= odds.keys():
        weights = load("calibration.yaml")["cues_and_nli"]
        odds["fitted"] = weights["bias"] + weights["cues"] * odds.pop("cues") + weights["nli"] * odds.pop("nli")
    return Verdict(1 / (1 + exp(-fmean(odds.values()))))


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-3), 1 - 1e-3)
    return log(probability / (1 - probability))
