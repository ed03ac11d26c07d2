"""The chosen verifiers, joined so that each passage gets one verdict."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from math import exp, log
from statistics import fmean
from typing import Any, Self

from exposure.errors import ExposureError
from exposure.facts import gazetteer
from exposure.facts.language import ENGLISH, Language
from exposure.facts.resources import load
from exposure.matching.forms import Looseness
from exposure.models.descriptions import describe_files, describe_word_lists
from exposure.models.members import Members
from exposure.models.verifiers.claim import Claim, Verdict, Verifier
from exposure.models.verifiers.cues import rests_on_a_cue
from exposure.models.verifiers.reader import Answered
from exposure.models.verifiers.rules import hidden_name_objection, objection
from exposure.registry import VERIFIERS
from exposure.settings import VerifySettings
from exposure.versions import CODE_VERSIONS

NO_LANGUAGE_PACK = "no_language_pack"
SHORTENED_NAME = "shortened_name"
"""A verifier that does not read the names cannot tell whether "Darwin" is the man or the city."""
SURE = 0.9
_UNLIKELY = 0.1


def verifiers_of(settings: VerifySettings, has_facts: bool, has_questions: bool) -> Members:
    chosen = [*(settings.verifiers if has_facts else ()), *([settings.questions] if has_questions else ())]
    return Members(VERIFIERS, chosen, settings)


@dataclass(frozen=True)
class Panel:
    settings: VerifySettings
    revisions: dict[str, str]
    has_facts: bool
    has_questions: bool
    language: Language = ENGLISH

    @classmethod
    def resolve(
        cls, settings: VerifySettings, has_facts: bool = True, has_questions: bool = False, language: Language = ENGLISH
    ) -> Self:
        if has_facts and not language.is_english and (english := sorted({"cues", "nli"} & set(settings.verifiers))):
            raise ExposureError(
                f"the verifier {english[0]} reads only English; with language={language.code}, give "
                "verify.verifiers=relation or llm"
            )
        revisions = verifiers_of(settings, has_facts, has_questions).revisions()
        return cls(settings, revisions, has_facts, has_questions, language)

    @property
    def members(self) -> Members:
        return verifiers_of(self.settings, self.has_facts, self.has_questions)

    @property
    def sure(self) -> float:
        """The score at which a document's other passages are left unread. A lower threshold needs no new verdict."""
        return max(SURE, self.settings.threshold)

    @property
    def _has_rules(self) -> bool:
        return self.has_facts and any(VERIFIERS[name].needs_rules for name in self.settings.verifiers)

    def for_facts(self) -> Self:
        """The panel for facts alone, whose identity stays the same when questions join the items."""
        revisions = {name: each for name, each in self.revisions.items() if name in self.settings.verifiers}
        return replace(self, revisions=revisions, has_facts=True, has_questions=False)

    def for_questions(self) -> Self:
        """The panel for questions alone, whose identity stays the same when facts join the items."""
        revisions = {name: each for name, each in self.revisions.items() if name == self.settings.questions}
        return replace(self, revisions=revisions, has_facts=False, has_questions=True)

    def described(self) -> dict[str, object]:
        """Everything in the identity, under names that a user knows."""
        settings = self.settings
        described: dict[str, object] = {"code version": CODE_VERSIONS["verdicts"]}
        if self.has_questions:
            described["verify.questions"] = settings.questions
        if self.has_facts:
            described |= {"verify.verifiers": sorted(set(settings.verifiers)), "verify.combine": settings.combine}
            described |= describe_files("calibration.yaml", "grammar.yaml") | describe_word_lists()
        if not self.language.is_english:
            described |= {"language": self.language.code, "verify.without_pack": settings.without_pack}
        return described | self.members.described(self.revisions)

    def identity(self, released: bool = False) -> list[object]:
        """All that affects a verdict. With `released`, in the form that version 0.1.0 stored."""
        settings = self.settings
        parts: list[object] = [CODE_VERSIONS["verdicts"], self.revisions, self.has_questions and settings.questions]
        if self.has_facts:
            data = [load("calibration.yaml"), load("grammar.yaml"), gazetteer.sources()]
            parts += [sorted(set(settings.verifiers)), settings.combine, data]
            parts += [self.sure] * (self.sure > SURE)
        if not self.language.is_english:
            parts += [self.language.code, self.language.has_pack or settings.without_pack]
        return parts + self.members.identity(self.revisions, released)

    @contextmanager
    def open(self) -> Iterator[Callable[[Sequence[Claim | Answered]], list[Verdict]]]:
        with self.members.open(self.revisions) as loaded:
            yield partial(self._judge_each_kind, loaded)

    def _judge_each_kind(self, loaded: Mapping[str, Any], claims: Sequence[Claim | Answered]) -> list[Verdict]:
        facts = [claim for claim in claims if isinstance(claim, Claim)]
        questions = [replace(claim, language=self.language) for claim in claims if isinstance(claim, Answered)]
        of_facts: Iterator[Verdict] = repeat(Verdict(None, NO_LANGUAGE_PACK))
        of_questions = of_facts
        if facts and self._can_read(self.settings.verifiers):
            of_facts = iter(self._judge({name: loaded[name] for name in self.settings.verifiers}, facts))
        if questions and self._can_read([self.settings.questions]):
            of_questions = iter(loaded[self.settings.questions].check(questions))
        return [next(of_facts if isinstance(claim, Claim) else of_questions) for claim in claims]

    def _can_read(self, verifiers: Sequence[str]) -> bool:
        """A small model that was never tried on a language may reject all of it, which would look like support 0."""
        is_trusted = self.language.has_pack or self.settings.without_pack
        return is_trusted or not {"relation", "reranker"}.intersection(verifiers)

    def _judge(self, members: Mapping[str, Verifier], claims: Sequence[Claim]) -> list[Verdict]:
        judges_names = all(getattr(member, "judges_names", False) for member in members.values())

        def objection_to(claim: Claim) -> str | None:
            if claim.looseness == Looseness.SHORTENED and not judges_names:
                return SHORTENED_NAME
            if not self.language.is_english or (judges_names and not self._has_rules):
                return None
            return objection(claim) if self._has_rules else hidden_name_objection(claim)

        verdicts = [Verdict(0.0, objection_to(claim)) for claim in claims]
        open_ = [index for index, verdict in enumerate(verdicts) if verdict.reason is None]
        opinions = {name: member.judge([claims[index] for index in open_]) for name, member in members.items()}
        for position, index in enumerate(open_):
            own = {name: each[position] for name, each in opinions.items()}
            verdicts[index] = combine(own, self.settings.combine, "cues" in own and rests_on_a_cue(claims[index]))
        return verdicts


def combine(verdicts: Mapping[str, Verdict], how: str, by_a_cue: bool = False) -> Verdict:
    scores = {name: verdict.score for name, verdict in verdicts.items() if verdict.score is not None}
    if len(verdicts) == 1 or len(scores) < len(verdicts):
        return min(verdicts.values(), key=lambda verdict: verdict.score is not None)
    if how == "vote":
        # The mean score counts as one more voter, which breaks a tie and never a majority.
        return Verdict((sum(score >= 0.5 for score in scores.values()) + fmean(scores.values())) / (len(scores) + 1))
    odds = {name: log_odds(score) for name, score in scores.items()}
    if {"cues", "nli"} <= odds.keys():
        weights = load("calibration.yaml")["cues_and_nli"]
        features = joint_features(odds.pop("cues"), odds.pop("nli"), by_a_cue)
        odds["fitted"] = sum(weights[name] * value for name, value in features.items())
    return Verdict(1 / (1 + exp(-fmean(odds.values()))))


def joint_features(cues: float, nli: float, by_a_cue: bool) -> dict[str, float]:
    """The features of the model that joins the log-odds of `cues` and `nli`.

    NLI misses much that is only implied, so its doubt counts for more where the passage has nothing but a cue word.
    """
    return {"bias": 1.0, "cues": cues, "nli": nli, "stray_cue": by_a_cue and nli < log_odds(_UNLIKELY)}


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-3), 1 - 1e-3)
    return log(probability / (1 - probability))
