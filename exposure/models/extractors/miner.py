"""From sentences to statements: tag, complete the entities, and join the extractors' votes."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Any, Self

from exposure.errors import ExposureError
from exposure.facts import gazetteer
from exposure.facts.catalogue import Catalogue
from exposure.facts.entities import complete
from exposure.facts.gate import Gate, Sentence
from exposure.facts.patterns import Reading
from exposure.facts.references import with_references
from exposure.facts.resources import load
from exposure.facts.statements import Unusable, statement
from exposure.facts.types import Entity
from exposure.items.aliases import Aliases, read_aliases
from exposure.models.descriptions import describe_files, describe_prompts, describe_word_lists, short_fingerprint
from exposure.models.engines import (
    describe_engine,
    engine_identity,
    open_engine,
    released_engine_identity,
    resolve_revision,
)
from exposure.models.engines.base import UNAVAILABLE
from exposure.models.extractors import votes
from exposure.models.hub import revision_of
from exposure.models.taggers import load_tagger, tagger_revision
from exposure.models.verifiers.llm import LlmVerifier
from exposure.models.verifiers.nli import load_nli
from exposure.quiz.prompts import template
from exposure.settings import ExtractSettings, Settings, TaggerSettings
from exposure.versions import CODE_VERSIONS

_MINING = {"name", "property", "subject", "object", "symmetric", "inverse", "patterns"}
# Below this a statement is not even stored, or every pair that a model rejects would be.
_LEAST_SCORE = 0.1


@dataclass
class Mined:
    """What one sentence gave: rows for `mentions`, less their place in the corpus."""

    statements: list[dict[str, Any]] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)


Mine = Callable[[Sequence[Sentence], Sequence[Sequence[Entity]] | None], list[Mined]]
"""Takes the sentences' entities too, if a tagger in the JVM has found them."""


@dataclass(frozen=True)
class Miner:
    catalogue: Catalogue
    settings: ExtractSettings
    tagger: TaggerSettings
    aliases: Aliases
    revisions: dict[str, str]

    @classmethod
    def resolve(cls, settings: Settings, catalogue: Catalogue) -> Self:
        extract = settings.extract
        revisions = {"tagger": tagger_revision(settings.tagger)}
        if "nli" in extract.extractors:
            revisions["nli"] = revision_of(extract.nli_model)
        if "llm" in extract.extractors:
            revisions["llm"] = resolve_revision(extract.model)
        return cls(catalogue, extract, settings.tagger, read_aliases(extract.aliases), revisions)

    @property
    def asks_a_model(self) -> bool:
        return set(self.settings.extractors) != {"patterns"}

    def gate(self) -> Gate:
        return Gate(self.catalogue, "none" if not self.settings.gate else "cues" if self.asks_a_model else "patterns")

    def _relations(self) -> list[object]:
        return [
            (
                each.model_dump(include=_MINING),
                each.triggers(self.asks_a_model),
                self.asks_a_model and each.hypotheses[0],
            )
            for each in self.catalogue.mined()
        ]

    def _terms(self) -> dict[str, object]:
        return {kind: each.entries for kind, each in self.catalogue.terms.items()}

    def described(self) -> dict[str, object]:
        """Everything in the identity, under names that a user knows."""
        described: dict[str, object] = {
            "code version": CODE_VERSIONS["mentions"],
            "relations": short_fingerprint([self._relations(), self._terms()]),
            "extract.aliases": short_fingerprint(self.aliases.names),
            "extract.extractors": sorted(set(self.settings.extractors)),
            "extract.gate": self.settings.gate,
            "tagger": self.tagger.engine,
            "revision of tagger.name": self.revisions["tagger"],
        }
        own = self.tagger.model_dump(exclude={"engine", "batch_size"})
        described |= {f"tagger.{name}": value for name, value in own.items()}
        described |= describe_files("grammar.yaml") | describe_word_lists()
        if "nli" in self.revisions:
            described["extract.nli_model"] = self.settings.nli_model
            described["revision of extract.nli_model"] = self.revisions["nli"]
        if "llm" in self.revisions:
            described |= describe_engine("extract.model", self.settings.model, self.revisions["llm"])
            described |= describe_prompts("verify")
        return described

    def identity(self, released: bool = False) -> list[object]:
        """All that affects what is mined. With `released`, in the form that version 0.1.0 stored."""
        parts = [CODE_VERSIONS["mentions"], self._relations(), self._terms()]
        parts += [load("grammar.yaml"), gazetteer.sources(), self.aliases.names]
        parts += [sorted(set(self.settings.extractors)), self.settings.gate, self.revisions]
        parts += [self.tagger.model_dump(exclude={"batch_size"})]
        if "nli" in self.revisions:
            parts += [self.settings.nli_model]
        if "llm" in self.revisions:
            of_engine = released_engine_identity if released else engine_identity
            parts += [of_engine(self.settings.model, self.revisions["llm"]), template("verify")]
        return parts

    @contextmanager
    def open(self) -> Iterator[Mine]:
        judges: dict[str, votes.Judge] = {}
        with ExitStack() as stack:
            if "nli" in self.revisions:
                judges["nli"] = load_nli(self.settings.nli_model, self.revisions["nli"]).entailment
            if "llm" in self.revisions:
                engine = stack.enter_context(open_engine(self.settings.model, self.revisions["llm"]))
                judges["llm"] = partial(_llm_scores, LlmVerifier(engine))
            yield partial(self._mine, judges)

    def _mine(
        self,
        judges: Mapping[str, votes.Judge],
        sentences: Sequence[Sentence],
        tagged: Sequence[Sequence[Entity] | None] | None = None,
    ) -> list[Mined]:
        if tagged is None:
            tagged = self._tag([sentence.text for sentence in sentences])
        results = [Mined() for _ in sentences]
        ballots: dict[tuple[int, votes.Candidate], dict[str, float]] = {}
        for number, (sentence, entities) in enumerate(zip(sentences, tagged, strict=True)):
            for candidate, ballot in self._candidates(sentence, entities, results[number].dropped).items():
                ballots[number, candidate] = ballot
        for name, judge in judges.items():
            questions = [
                votes.question(sentences[number].text, candidate, self.catalogue.relations[candidate.relation])
                for number, candidate in ballots
            ]
            for ((number, _), ballot), score in zip(ballots.items(), judge(questions), strict=True):
                if score is None:
                    results[number].dropped[f"dropped_no_verdict_from_{name}"] += 1
                else:
                    ballot[name] = score
        for (number, candidate), ballot in ballots.items():
            self._decide(sentences[number].text, candidate, ballot, results[number])
        return results

    def _tag(self, texts: list[str]) -> Sequence[Sequence[Entity] | None]:
        if self.tagger.engine == "fast":
            return [None] * len(texts)  # `complete` runs it by itself
        return load_tagger(self.tagger, self.revisions["tagger"]).tag(texts)

    def _candidates(
        self, sentence: Sentence, tagged: Sequence[Entity] | None, tally: Counter[str]
    ) -> dict[votes.Candidate, dict[str, float]]:
        entities = with_references(complete(sentence.text, tagged), sentence.references, sentence.text)
        reading = Reading(sentence.text, entities, self.catalogue.terms)
        relations = [self.catalogue.relations[name] for name in sentence.relations]
        pairs = votes.typed_pairs(reading, relations, tally) if self.asks_a_model else []
        if "patterns" not in self.settings.extractors:
            return {pair: {} for pair in pairs}
        matched = votes.by_patterns(reading, relations, tally)
        return {each: {"patterns": float(each in matched)} for each in (*matched, *pairs)}

    def _decide(self, sentence: str, candidate: votes.Candidate, ballot: dict[str, float], mined: Mined) -> None:
        name, subject, object_ = candidate
        score = round(fmean(ballot.values() or [0]) * subject.score * object_.score, 4)
        voters = sorted(extractor for extractor, vote in ballot.items() if vote >= 0.5)
        if not voters or score < _LEAST_SCORE:
            return
        try:
            found = statement(sentence, subject, self.catalogue.relations[name], object_, self.aliases.names)
        except Unusable as reason:
            mined.dropped[f"dropped_{reason}"] += 1
            return
        row = vars(found) | {"score": score, "extractors": voters}
        twin = next((each for each in mined.statements if each["fact_id"] == found.fact_id), None)
        if twin is None:
            mined.statements.append(row)
        # Of "father" and "child" in one sentence, the first says more.
        elif self._rank(row) > self._rank(twin):
            twin.update(row)

    def _rank(self, row: Mapping[str, Any]) -> tuple[bool, float]:
        is_likely = "patterns" in row["extractors"] or not self.asks_a_model
        return is_likely and not self.catalogue.relations[row["relation"]].several, row["score"]


def _llm_scores(verifier: LlmVerifier, questions: Sequence[tuple[str, str]]) -> list[float | None]:
    verdicts = verifier.verdicts(questions)
    if any(verdict.reason == UNAVAILABLE for verdict in verdicts):
        raise ExposureError("the extractor's server stopped answering; run the same command to resume")
    return [verdict.score for verdict in verdicts]
