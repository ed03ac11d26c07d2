"""The verifiers of a study's facts and of its questions, and the identities that their verdicts are stored under."""

from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from exposure.identity import fingerprint
from exposure.models.verifiers.panel import Panel
from exposure.progress import say
from exposure.settings import VerifySettings
from exposure.stages.count.qrels import QRELS
from exposure.stages.verify.released import released_identities
from exposure.store.identities import VERIFIER_OF_FACTS, VERIFIER_OF_QUESTIONS
from exposure.store.study import Study

SEPARATOR = "\x1f"
_JUDGED = {"name", "subject", "object", "symmetric", "cues", "patterns", "phrases", "hypotheses"}


class Judge(NamedTuple):
    """Facts and questions each have their own, so that adding one kind of item leaves the other's verdicts alone."""

    role: str
    panel: Panel
    identity: str
    released_identities: list[str]
    """Other identities under which earlier releases stored the same verdicts."""


class Judges(NamedTuple):
    panel: Panel
    relations: dict[str, str]
    """A fingerprint of each relation's wording, by its name and templates. It is part of a claim's id."""
    method: str
    """The identity of everything that turns passages into evidence."""

    @classmethod
    def of(cls, study: Study, settings: VerifySettings, items: pa.Table | None = None) -> "Judges":
        """The judges of `items`, which by default are the study's own."""
        items = study.store.read("items", ["relation", "templates"]) if items is None else items
        questions = items["relation"].null_count
        panel = Panel.resolve(settings, len(items) > questions, questions > 0, study.language)
        kinds = set(zip(items["relation"].to_pylist(), map(tuple, items["templates"].to_pylist()), strict=True))
        judged = _JUDGED if study.language.is_english else _JUDGED | {"english"}
        relations = {
            SEPARATOR.join([name, *templates]): fingerprint(
                study.catalogue.describe(name, templates).model_dump(include=judged)
            )
            for name, templates in kinds
            if name is not None
        }
        current, *released = (
            fingerprint(each, relations, settings.threshold)
            for each in (fingerprint(panel.identity()), *released_identities(panel))
        )
        last = study.records.stored().get("verify")
        method = last.details["method"] if last else None
        return cls(panel, relations, method if method in released else current)

    def each(self) -> list[Judge]:
        judges = []
        for role, panel in _by_role(self.panel).items():
            identity = fingerprint(panel.identity())
            released = {*released_identities(panel), *released_identities(self.panel)}
            judges.append(Judge(role, panel, identity, sorted(released - {identity})))
        return judges

    def announce(self, study: Study) -> None:
        """Says what has changed since `verify` last ran, before any passage is judged again."""
        last = study.records.stored().get("verify")
        details = last.details if last and last.details["method"] != QRELS else {}
        if details and "relations" not in details:
            # Version 0.1.0 noted no identities, but its record has the settings that they came from.
            used = details["settings"]
            settings = VerifySettings.as_stored(used).model_copy(update={"verifiers": used["verifiers"]})
            before = replace(self.panel, settings=settings, revisions=details["revisions"])
            for role, panel in _by_role(before).items():
                if not study.identities.described(role):
                    study.identities.use("verify", role, fingerprint(panel.identity()), panel.described())
        for name, wording in details.get("relations", {}).items():
            if self.relations.get(name, wording) != wording:
                say(f"verify: `relations` now words {name.partition(SEPARATOR)[0]} otherwise, so it is judged again")
        for judge in self.each():
            study.identities.use("verify", judge.role, judge.identity, judge.panel.described())


def _by_role(panel: Panel) -> dict[str, Panel]:
    facts = {VERIFIER_OF_FACTS: panel.for_facts()} if panel.has_facts else {}
    return facts | ({VERIFIER_OF_QUESTIONS: panel.for_questions()} if panel.has_questions else {})
