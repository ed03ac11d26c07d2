"""verify: judges the candidate passages, and writes the `evidence` and each item's `support`."""

from exposure.credentials import without_secrets
from exposure.errors import ExposureError
from exposure.progress import say
from exposure.settings import VerifySettings
from exposure.stages.count import qrels
from exposure.stages.count.given_support import GIVEN, fill_given_support, import_given_support
from exposure.stages.verify import correction, groups, support, verdicts
from exposure.stages.verify.evidence import evidence_in
from exposure.stages.verify.readings import (
    ShardSet,
    chosen_shard_set,
    expose_imported_models,
    measures_in,
    measures_of,
    write_exposures,
)
from exposure.stages.verify.support import absent_names, rivals
from exposure.stages.verify.verdicts import Judges
from exposure.store.currency import tie_questions_to_verify
from exposure.store.items import current_items
from exposure.store.marks import identity_of_marks
from exposure.store.readings import Support, chosen_shards, restate_support, support_by_item
from exposure.store.records import Record
from exposure.store.scan_identities import identified
from exposure.store.scans import total_tally
from exposure.store.study import Study
from exposure.versions import FIRST_VERSIONS

__all__ = [
    "ShardSet",
    "as_it_last_ran",
    "chosen_shard_set",
    "current_support",
    "expose_imported_models",
    "measures_in",
    "measures_of",
    "run",
    "write_exposures",
]


def run(study: Study, settings: VerifySettings | None = None, shards: list[str] | None = None) -> None:
    settings = settings or study.settings.verify
    current_items(study)
    if not qrels.is_counted_in_a_corpus(study) and not qrels.import_qrels(study):
        import_given_support(study)
    counted = study.records.require("count")
    shards = shards or chosen_shards(study, counted)
    has_judges = counted.details["source"] not in (qrels.QRELS, GIVEN)
    settings = verdicts.with_model_recognised(study, settings) if has_judges else settings
    judges = Judges.of(study, settings) if has_judges else None
    method = judges.method if judges else qrels.QRELS
    fetched_from: object = not judges and study.settings.corpus.location
    fetched_from = fetched_from and [each.fingerprint for each in identified(study, study.shards)]
    work = shards, method, fetched_from
    estimation = [settings.rounds, settings.margin, correction.identity(study, judges)] if judges else []
    estimation += ["exact"] * bool(judges and settings.exact)
    marks = identity_of_marks(study.store) if judges else None
    record = Record.plan("verify", [counted], *work, *estimation, *[marks] * bool(marks))
    as_released = Record.plan("verify", [counted], *work, versions=FIRST_VERSIONS)
    has_failures = has_judges and verdicts.forget_failed_verdicts(study, settings)
    if not has_failures and not marks and study.is_done(as_released):
        if judges:
            say("verify: the intervals of version 0.1.0 cover sampling only; to correct them, count into a new store")
        return
    if not has_failures and study.is_done(record):
        return

    tie_questions_to_verify(study)
    if judges:
        judges.announce(study)
    with study.records.writing(record) as details:
        study.store.delete("rivals")
        if study.store.exists("exposures"):
            study.store.delete("exposures")
        if judges:
            with evidence_in(study, counted, shards, judges) as (documents, evidence):
                frames = study.frames
                frames.replace("evidence", evidence)
                rates = correction.error_rates(study, judges)
                measures = support.support(
                    frames, shards, documents, frames.read("evidence"), settings.threshold, rates
                )
                frames.replace("support", measures)
                details.update(error_rates=rates.model_dump())
                details.update({"texts_sampled": True} if documents.exact else {})
                if judges.panel.has_facts:
                    frames.replace("rivals", rivals(frames, documents))
                    details.update(absent_names=absent_names(documents, counted.details["seed"]))
        elif counted.details["source"] == GIVEN:
            fill_given_support(study, counted)
        else:
            qrels.fill_support(study, shards)
        groups.measure(study, counted, shards)
        found = support_by_item(study.store.read("support", ["item_id", "support"]))
        restate_support(study, found)
        details.update(shards=shards, settings=without_secrets(settings.model_dump()), method=method)
        details.update(
            revisions=judges.panel.revisions if judges else {},
            relations=judges.relations if judges else {},
            relation_files=study.settings.relations,
            marks=marks,
            tally=total_tally(study.store, "count", shards),
        )
    say(f"verify: {sum(map(bool, found.values())):,} of {len(found):,} items have support")
    if judges:
        correction.say_what_is_covered(study)
        verdicts.say_what_failed(study)
    if details.get("texts_sampled"):
        say("verify: distinct counts, sites and rivals of frequent names are estimates; verify.exact=true counts them")
    if unknown := list(found.values()).count(None):
        say(f"verify: the support of {unknown:,} items is unknown; see `Unknown support` in docs/method.md")


def as_it_last_ran(study: Study) -> Study:
    """The study with the relations and verifiers of its last `verify`, with which `run` needs no new verdict."""
    details, settings = study.records.require("verify").details, study.given_settings
    files = settings.relations if "relations" in settings.typed else details.get("relation_files", [])
    changes = {"relations": files, "verify": VerifySettings.as_stored(details["settings"])}
    changes["items"] = settings.items.model_copy(update={"path": None})
    same = Study(settings.model_copy(update=changes))
    if Judges.of(same, same.settings.verify).method != details["method"]:
        raise ExposureError("the verifier or the relations have changed since `exposure verify`; run it again first")
    return same


def current_support(study: Study) -> Support:
    """Each item's support. If the user has chosen other shards than `verify` last saw, it first runs on those."""
    current_items(study)
    counted, verified = study.records.require("count"), study.records.require("verify")
    if study.settings.corpus.is_narrowed and chosen_shards(study, counted) != verified.details["shards"]:
        run(study, VerifySettings.as_stored(verified.details["settings"]))
    return support_by_item(study.store.read("support", ["item_id", "support"]))
