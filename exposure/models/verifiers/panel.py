"""The chosen verifiers, joined so that each passage gets one verdict."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, repeat
from statistics import fmean
from typing import Any, Self

from scipy.special import expit, logit

from exposure.identity import Identity
from exposure.language.packs import ENGLISH, Language
from exposure.models.members import Members
from exposure.models.verifiers.claim import Claim, Looseness, Verdict, Verifier
from exposure.models.verifiers.reader import Answered
from exposure.registry import VERIFIERS
from exposure.settings import VerifySettings
from exposure.versions import CODE_VERSIONS

VERIFIER_OF_FACTS, VERIFIER_OF_QUESTIONS = "verifier of facts", "verifier of questions"
NO_LANGUAGE_PACK = "no_language_pack"
SHORTENED_NAME = "shortened_name"
"""A verifier that does not read the names cannot tell whether "Darwin" is the man or the city."""
SURE = 0.9
_LEAST_DOUBT = 1e-3


def verifiers_of(settings: VerifySettings, has_facts: bool, has_questions: bool) -> Members:
    chosen = [*(settings.verifiers if has_facts else ()), *([settings.questions] if has_questions else ())]
    return Members(VERIFIERS, chosen, settings)


@dataclass(frozen=True)
class Panel:
    settings: VerifySettings
    revisions: dict[str, str]
    has_facts: bool
    has_questions: bool
    language: Language

    @classmethod
    def resolve(
        cls, settings: VerifySettings, has_facts: bool = True, has_questions: bool = False, *, language: Language
    ) -> Self:
        revisions = verifiers_of(settings, has_facts, has_questions).revisions()
        return cls(settings, revisions, has_facts, has_questions, language)

    @property
    def members(self) -> Members:
        return verifiers_of(self.settings, self.has_facts, self.has_questions)

    @property
    def sure(self) -> float:
        """The score at which a document's other passages are left unread. A lower threshold needs no new verdict."""
        return max(SURE, self.settings.threshold)

    def for_facts(self) -> Self:
        """The panel for facts alone, whose identity stays the same when questions join the items."""
        revisions = {name: each for name, each in self.revisions.items() if name in self.settings.verifiers}
        return replace(self, revisions=revisions, has_facts=True, has_questions=False)

    def for_questions(self) -> Self:
        """The panel for questions alone, whose identity stays the same when facts join the items."""
        revisions = {name: each for name, each in self.revisions.items() if name == self.settings.questions}
        return replace(self, revisions=revisions, has_facts=False, has_questions=True)

    def identity(self) -> Identity:
        settings, identity = self.settings, Identity({"code version": CODE_VERSIONS["verdicts"]})
        if self.has_questions:
            identity["verify.questions"] = settings.questions
        if self.has_facts:
            identity["verify.verifiers"] = sorted(set(settings.verifiers))
            identity |= {"verify.threshold": self.sure} if self.sure > SURE else {}
        # As with the threshold, the default is left out.
        if self.language is not ENGLISH:
            identity["language"] = self.language.code
        if not self.language.has_pack:
            identity["verify.without_pack"] = settings.without_pack
        return identity | self.members.identity(self.revisions)

    @contextmanager
    def open(self) -> Iterator[Callable[[Sequence[Claim | Answered]], list[Verdict]]]:
        with self.members.open(self.revisions) as loaded:
            yield partial(self._judge_each_kind, loaded)

    def _judge_each_kind(self, loaded: Mapping[str, Any], claims: Sequence[Claim | Answered]) -> list[Verdict]:
        facts = [claim for claim in claims if isinstance(claim, Claim)]
        questions = [claim for claim in claims if isinstance(claim, Answered)]
        of_facts: Iterator[Verdict] = repeat(Verdict(None, NO_LANGUAGE_PACK))
        of_questions = of_facts
        if facts and self._can_read(self.settings.verifiers):
            of_facts = iter(_judge([loaded[name] for name in sorted(set(self.settings.verifiers))], facts))
        if questions and self._can_read([self.settings.questions]):
            of_questions = iter(loaded[self.settings.questions].check(questions))
        return [next(of_facts if isinstance(claim, Claim) else of_questions) for claim in claims]

    def _can_read(self, verifiers: Sequence[str]) -> bool:
        """A small model that was never tried on a language may reject all of it, which would look like support 0."""
        is_trusted = self.language.has_pack or self.settings.without_pack
        return is_trusted or not {"relation", "reader"}.intersection(verifiers)


def by_role(panel: Panel) -> dict[str, Panel]:
    """Facts and questions each have a verifier, so that adding one kind of item leaves the other's verdicts alone."""
    facts = {VERIFIER_OF_FACTS: panel.for_facts()} if panel.has_facts else {}
    return facts | ({VERIFIER_OF_QUESTIONS: panel.for_questions()} if panel.has_questions else {})


def _judge(members: Sequence[Verifier], claims: Sequence[Claim]) -> list[Verdict]:
    judges_names = all(getattr(member, "judges_names", False) for member in members)
    is_read = [judges_names or claim.looseness != Looseness.SHORTENED for claim in claims]
    opinions = zip(*(member.judge(list(compress(claims, is_read))) for member in members), strict=True)
    return [joined(next(opinions)) if each else Verdict(0.0, SHORTENED_NAME) for each in is_read]


def joined(verdicts: Sequence[Verdict]) -> Verdict:
    """The mean of several verifiers' log-odds. If one of them has no score, neither has the panel."""
    scores = [each.score for each in verdicts if each.score is not None]
    if len(verdicts) == 1 or len(scores) < len(verdicts):
        return min(verdicts, key=lambda verdict: verdict.score is not None)
    return Verdict(float(expit(fmean(logit(min(max(each, _LEAST_DOUBT), 1 - _LEAST_DOUBT)) for each in scores))))
