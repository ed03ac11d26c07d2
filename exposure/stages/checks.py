"""What a command checks before any costly work, so that a mistake does not show only after hours of counting."""

from collections.abc import Sequence

from exposure.corpus.listing import list_shards
from exposure.errors import ExposureError
from exposure.models.engines import require_installed
from exposure.models.verifiers.panel import verifiers_of
from exposure.own_files import in_the_way
from exposure.stages.ask import check_passages
from exposure.stages.extract import extractors_of, require_mining
from exposure.stages.given_counts import QRELS, has_given_support, qrels_of
from exposure.stages.needs import Need, needs_of, require_findable, require_served, runs_elsewhere
from exposure.stages.other_languages import check_other_languages, settings_of_other, store_of
from exposure.stages.typed_keys import require_honoured
from exposure.stages.verify import check_mixture, check_training
from exposure.store.choices import LANGUAGE_KEYS, TAGGER_RUNTIME
from exposure.store.items import current_items
from exposure.store.set_aside import FOLDER
from exposure.store.study import Study
from exposure.store.tables import Store


def check_inputs(study: Study, stages: Sequence[str]) -> None:
    """Checks the corpus, the keys and the user's files. It writes nothing, so a wrong command makes no store."""
    will_count = "count" in stages or "extract" in stages
    if will_count and _needs_a_corpus(study, stages):
        study.shards  # noqa: B018 - listing them finds a wrong corpus
    require_honoured(study, stages)
    _check_languages(study, stages)
    if study.is_whole_run:
        check_passages(study)
    check_training(study, will_count)
    check_mixture(study, will_count)


def require_room(study: Study, stages: Sequence[str]) -> None:
    others = [Store(store_of(study.settings, code)) for code in study.given_settings.other_languages]
    for store in (study.store, *others):
        store.require_room_for_tables()
        if store.folder and (store.folder / FOLDER).is_file():
            raise in_the_way(store.path(FOLDER))
        if "report" in stages:
            # The report's libraries take a second to import, which no other stage should wait for.
            from exposure.stages.report import file_names, report_folder

            report_folder(store).require_free(file_names())


def check_models(study: Study, stages: Sequence[str]) -> tuple[list[Need], list[str]]:
    """Looks up the models of these stages. Returns them, and the keys that the store is to keep as its choices."""
    settings, finished = study.settings, study.records.stored()
    has_facts, has_questions = _kinds_to_verify(study, stages)
    needs = needs_of(settings, stages, has_facts, has_questions)
    for need in needs:
        if model := need.language_model:
            # A stage that has finished before may have nothing left to do, and then needs no engine.
            if need.stage not in finished and not runs_elsewhere(need, settings, study.is_submitted):
                require_installed(model)
            require_findable(study.store, need.key, model)
            if need.stage not in finished:
                require_served(study.store, need.key, model)
    verifiers_of(settings.verify, has_facts, has_questions).revisions()
    if "extract" in stages:
        extractors_of(settings.extract).revisions()
    is_used = {
        "extract.extractors": "extract" in stages,
        TAGGER_RUNTIME: "extract" in stages and settings.tagger.engine == "transformers",
        "verify.verifiers": has_facts,
        "verify.questions": has_questions,
        "verify.error_rates": has_facts or has_questions,
        "score.judge": "score" in stages,
        **dict.fromkeys(LANGUAGE_KEYS, "count" in stages or "extract" in stages),
    }
    return needs, [key for key in is_used if is_used[key]] + [each.key for each in needs if each.language_model]


def _needs_a_corpus(study: Study, stages: Sequence[str]) -> bool:
    if "extract" in stages or study.settings.corpus.location is not None:
        return True
    return qrels_of(study.settings.items) is None and not has_given_support(study)


def _check_languages(study: Study, stages: Sequence[str]) -> None:
    language, given = study.language, study.given_settings
    if "extract" in stages:
        require_mining(study.settings, language)
    if "count" in stages:
        check_other_languages(given)
        for code in given.other_languages:
            list_shards(settings_of_other(given, code).corpus)
    records, is_of_mined_facts = study.records.stored(), stages[0] == "count" and given.items.path is None
    counted = records.get("count") if "count" in records and records["count"].is_of_a_corpus else None
    record = records.get("extract") if is_of_mined_facts else counted
    if record and record.stage not in stages and stages[0] != "extract" and record.language != language.code:
        earlier, used = record.stage, record.language
        raise ExposureError(
            f"{earlier} ran with language={used}; give that, or run `exposure {earlier}` with language={language.code}"
        )


def _kinds_to_verify(study: Study, stages: Sequence[str]) -> tuple[bool, bool]:
    """Returns whether these stages will judge passages of facts, and whether they will judge passages of questions."""
    if "extract" in stages or "verify" not in stages:
        return "verify" in stages, False
    has_qrels = qrels_of(study.settings.items) is not None
    if "count" not in stages and study.settings.items.path is None:
        counted = study.records.stored().get("count")
        has_qrels = counted is not None and counted.source == QRELS
    if has_qrels or has_given_support(study):
        return False, False
    current_items(study, will_count="count" in stages)
    subjects = study.store.read("items", ["subject"])["subject"]
    return len(subjects) > subjects.null_count, subjects.null_count > 0
