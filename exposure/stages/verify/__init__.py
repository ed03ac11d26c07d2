"""verify: judges the candidate passages, and writes the `evidence` and each item's `support`."""

from exposure.credentials import without_secrets
from exposure.progress import say
from exposure.settings import VerifySettings
from exposure.stages import given_counts
from exposure.stages.given_counts import GIVEN, fill_given_support, import_given_support
from exposure.stages.verify import correction, groups, support, verdicts
from exposure.stages.verify.documents import Documents
from exposure.stages.verify.error_rates import SAMPLING_ONLY
from exposure.stages.verify.evidence import evidence_in
from exposure.stages.verify.groups import (
    NO_VALUE,
    GroupsSummary,
    cells_of,
    group_findings,
    highest_groups,
    sizes_of,
    summarise_groups,
)
from exposure.stages.verify.readings import (
    ShardSet,
    chosen_shard_set,
    expose_imported_models,
    measure_corpora,
    measures_of,
    write_exposures,
)
from exposure.stages.verify.training import (
    check_mixture,
    check_training,
    corpora_read,
    given_reading,
    has_a_later_checkpoint,
    keep_mixture,
    mixed,
)
from exposure.stages.verify.verdicts import Judges
from exposure.store.items import current_items
from exposure.store.marks import identity_of_audits, identity_of_marks
from exposure.store.readings import Support, chosen_shards, forget_readings, restate_support, support_by_item
from exposure.store.records import CountRecord, VerifyRecord, Work
from exposure.store.scan_identities import identified
from exposure.store.scans import total_tally
from exposure.store.study import Study

# What later stages may use, beside this one's tables.
__all__ = [
    "NO_VALUE",
    "SAMPLING_ONLY",
    "GroupsSummary",
    "ShardSet",
    "as_it_last_ran",
    "cells_of",
    "check_mixture",
    "check_training",
    "chosen_shard_set",
    "corpora_read",
    "current_support",
    "expose_imported_models",
    "given_reading",
    "group_findings",
    "has_a_later_checkpoint",
    "highest_groups",
    "keep_mixture",
    "measure_corpora",
    "measures_of",
    "mixed",
    "run",
    "sizes_of",
    "summarise_groups",
    "write_exposures",
]

_ROWS_OF_A_FILE = 20_000


def run(study: Study, settings: VerifySettings | None = None, shards: list[str] | None = None) -> None:
    """Runs the stage. `settings` and `shards`, if given, take the place of those of the command."""
    settings = settings or study.settings.verify
    current_items(study)
    if not given_counts.is_counted_in_a_corpus(study) and not given_counts.import_qrels(study):
        import_given_support(study)
    counted = study.records.require(CountRecord)
    shards = shards or chosen_shards(study, counted)
    record = VerifyRecord(shards=shards, relation_files=study.settings.relations, verifiers=settings.verifiers)
    if counted.is_of_a_corpus:
        settings = verdicts.with_model_recognised(study, settings)
        judges = Judges.of(study, settings)
        estimation = settings.rounds, settings.margin, settings.exact, correction.identity(study, judges)
        work = VerifyRecord.plan([counted], shards, judges.method, estimation, identity_of_marks(study.store))
        if not verdicts.forget_failed_verdicts(study, settings) and study.is_done(work):
            return
        judges.announce(study)
        _start(study, work)
        _judge_and_estimate(study, counted, judges, record)
    else:
        # The passages of qrels are fetched from the corpus, if one is given, so its shards are part of the identity.
        fetched_from = identified(study, study.shards) if study.settings.corpus.location else []
        work = VerifyRecord.plan([counted], shards, [each.fingerprint for each in fetched_from])
        if study.is_done(work):
            return
        _start(study, work)
        if counted.source == GIVEN:
            fill_given_support(study, counted)
        else:
            given_counts.fill_support(study, shards)
    groups.measure(study, counted, shards)
    found = support_by_item(study.store.read("support", ["item_id", "support"]))
    restate_support(study, found)
    record.settings, record.tally = without_secrets(settings.model_dump()), total_tally(study.store, "count", shards)
    _say_what_was_found(study, study.records.finish(work, record), found)


def _start(study: Study, work: Work) -> None:
    study.records.start(work)
    study.store.delete("rivals")
    forget_readings(study.store)


def _judge_and_estimate(study: Study, counted: CountRecord, judges: Judges, record: VerifyRecord) -> None:
    """Writes `evidence`, `support` and `rivals`, and notes in `record` how they were made."""
    frames, threshold = study.frames, judges.panel.settings.threshold
    with evidence_in(study, counted, record.shards, judges) as (documents, evidence):
        # With an item's rows side by side in small files, the browser can read and correct them at once.
        frames.replace("evidence", evidence.orderBy("item_id"), _ROWS_OF_A_FILE)
        rates = correction.error_rates(study, judges)
        measures = support.support(frames, record.shards, documents, frames.read("evidence"), threshold, rates)
        frames.replace("support", measures)
        _keep_band_texts(study, documents)
        if judges.panel.has_facts:
            frames.replace("rivals", support.rivals(frames, documents))
            record.absent_names = support.absent_names(documents, counted.seed or 0)
        record.audit_marks = identity_of_audits(study.store)
        record.error_rates, record.texts_sampled = rates.model_dump(), documents.exact is not None
    record.identities, record.revisions, record.relations = judges.keys, judges.panel.revisions, judges.relations


def _keep_band_texts(study: Study, documents: Documents) -> None:
    """`settle` needs the distinct texts of each band, but only for items that have copies and unread documents."""
    if any(study.store.rows("support", ["item_id"], "co_mentions != distinct_co_mentions AND verified < co_mentions")):
        study.frames.replace("band_texts", documents.by_band().join(study.frames.read("item_keys"), "item_key"))
    elif study.store.exists("band_texts"):
        study.store.delete("band_texts")


def _say_what_was_found(study: Study, record: VerifyRecord, found: Support) -> None:
    say(f"verify: {sum(map(bool, found.values())):,} of {len(found):,} items have support")
    if record.identities:
        correction.say_what_is_covered(study)
        verdicts.say_what_failed(study)
    if record.texts_sampled:
        say("verify: distinct counts, sites and rivals of frequent names are estimates; verify.exact=true counts them")
    if unknown := list(found.values()).count(None):
        say(f"verify: the support of {unknown:,} items is unknown; see `Unknown support` in docs/method.md")


def as_it_last_ran(study: Study) -> Study:
    """The study with the relations and verifiers of its last `verify`, with which `run` needs no new verdict."""
    verified, settings = study.records.require(VerifyRecord), study.given_settings
    files = settings.relations if "relations" in settings.typed else verified.relation_files
    changes = {"relations": files, "verify": verified.used_settings()}
    changes["items"] = settings.items.model_copy(update={"path": None})
    same = Study(settings.model_copy(update=changes))
    Judges.as_in(same, verified)
    return same


def current_support(study: Study) -> Support:
    """Returns each item's support. If the user has chosen other shards since `verify`, that is first run on them."""
    current_items(study)
    counted, verified = study.records.require(CountRecord), study.records.require(VerifyRecord)
    if study.settings.corpus.is_narrowed and chosen_shards(study, counted) != verified.shards:
        run(study, verified.used_settings())
    return support_by_item(study.store.read("support", ["item_id", "support"]))
