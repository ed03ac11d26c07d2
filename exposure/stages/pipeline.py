"""Runs one stage, or all of them in order."""

import time
from collections.abc import Callable, Sequence
from importlib import import_module

from exposure.corpus.listing import list_shards
from exposure.errors import ExposureError
from exposure.language.packs import language_of
from exposure.models.engines import require_installed
from exposure.models.hardware import visible_gpus
from exposure.models.verifiers.panel import verifiers_of
from exposure.own_files import in_the_way
from exposure.progress import say
from exposure.settings import GpuModelSettings, Settings
from exposure.stages import PIPELINE
from exposure.stages.ask.retrieved import check_passages
from exposure.stages.extract.miner import extractors_of, require_mining
from exposure.stages.given_counts import QRELS, has_given_support, qrels_of
from exposure.stages.needs import Need, needs_of, require_findable, require_served, runs_elsewhere, say_how_prompted
from exposure.stages.other_languages import check_other_languages, settings_of_other, store_of
from exposure.stages.typed_keys import note_keys, require_honoured
from exposure.stages.verify.training import check_mixture, check_training, keep_mixture
from exposure.store.choices import LANGUAGE_KEYS, TAGGER_RUNTIME, keep_command
from exposure.store.items import current_items
from exposure.store.migration import claim_work
from exposure.store.set_aside import FOLDER
from exposure.store.study import Study
from exposure.store.tables import Store

STAGES = tuple(PIPELINE)


def run_stage(stage: str, settings: Settings, on_start: Callable[[Study], None] = lambda study: None) -> None:
    """Runs one of `STAGES` or "trace", or with "run" all of them in order. Finished work is not done again.

    `on_start` is called once the command has passed its first checks and `exposure resume` could go on with it.
    """
    study = Study(settings)
    given, settings = settings, study.settings
    study.is_whole_run = stage == "run"
    stages = _all_stages(settings) if stage == "run" else [stage]
    has_qrels = stage != "extract" and qrels_of(settings.items) is not None
    if stage in ("run", "extract", "count") and _needs_a_corpus(study, stage, has_qrels):
        study.shards  # noqa: B018 - a wrong corpus should fail before a store is made
    require_honoured(study, stages)
    _check_languages(study, given, stages)
    if stage == "run":
        check_passages(study)
    check_training(study, will_count="count" in stages or "extract" in stages)
    check_mixture(study, will_count="count" in stages or "extract" in stages)
    with study.exclusive():
        require_room(study, stages)
        has_facts, has_questions = _kinds_to_verify(study, stages, has_qrels)
        needs = needs_of(settings, stages, has_facts, has_questions)
        _look_up_models(study, stages, needs, has_facts, has_questions)
        claim_work(study, stages, {need.stage: need.language_model for need in needs if need.language_model})
        keep_command(study.store, stage, given, _choices(settings, stages, needs, has_facts, has_questions))
        if "count" in stages or (stage == "verify" and settings.corpus.mixture):
            keep_mixture(study)
        on_start(study)
        for need in needs:
            say(f"models: {need}")
            if need.language_model:
                is_only_ranked = need.stage == "answer" and set(settings.answer.protocols) == {"ranking"}
                say_how_prompted(need.stage, need.language_model, is_only_ranked)
        if study.is_submitted:
            study.spark  # noqa: B018 - YARN fails an application that starts no session
        for name in stages:
            # The main report sets all languages side by side, so it comes after theirs.
            if name == "report":
                _run_in_other_languages(name, given)
            _run_one(study, name, next((each for each in needs if each.stage == name), Need(name)))
            if name != "report":
                _run_in_other_languages(name, given)


def _check_languages(study: Study, given: Settings, stages: Sequence[str]) -> None:
    language = study.language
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


def _run_in_other_languages(stage: str, settings: Settings) -> None:
    """Each language is a study of its own. It is only counted and verified if no model is asked in it."""
    for code in settings.other_languages if stage != "extract" else ():
        language = language_of(code)
        is_asked = settings.answers.path is None and (language.has_pack or settings.other_languages[code].items)
        if stage in ("count", "verify") or (is_asked and stage != "trace"):
            say(f"{stage}: now in {language.name}")
            run_stage(stage, settings_of_other(settings, code))


def _run_one(study: Study, stage: str, need: Need) -> None:
    started = time.monotonic()
    # vLLM wants nearly all of a GPU, and the idle workers of `extract` still hold their small models on it.
    if stage == "verify" and isinstance(need.language_model, GpuModelSettings) and visible_gpus():
        study.release_spark()
    try:
        import_module(f"exposure.stages.{stage}").run(study)
    except ExposureError:
        if need.language_model:
            require_served(study.store, need.key, need.language_model)
        raise
    note_keys(study, stage)
    say(f"{stage}: took {time.monotonic() - started:,.1f} s")


def _all_stages(settings: Settings) -> list[str]:
    skipped = {"extract": settings.items.path is not None, "answer": settings.answers.path is not None}
    return [stage for stage in STAGES if not skipped.get(stage)]


def _needs_a_corpus(study: Study, stage: str, has_qrels: bool) -> bool:
    is_mining = stage == "extract" or (stage == "run" and study.settings.items.path is None)
    return is_mining or study.settings.corpus.location is not None or not (has_qrels or has_given_support(study))


def _look_up_models(
    study: Study, stages: Sequence[str], needs: Sequence[Need], has_facts: bool, has_questions: bool
) -> None:
    """A mistyped name must neither show after hours of counting nor be kept as a choice."""
    finished = study.records.stored()
    for need in needs:
        if model := need.language_model:
            # A stage that has finished before may have nothing left to do, and then needs no engine.
            if need.stage not in finished and not runs_elsewhere(need, study.settings, study.is_submitted):
                require_installed(model)
            require_findable(study.store, need.key, model)
            if need.stage not in finished:
                require_served(study.store, need.key, model)
    verifiers_of(study.settings.verify, has_facts, has_questions).revisions()
    if "extract" in stages:
        extractors_of(study.settings.extract).revisions()


def _choices(
    settings: Settings, stages: Sequence[str], needs: Sequence[Need], has_facts: bool, has_questions: bool
) -> list[str]:
    """The keys of the methods and models that these stages will use."""
    is_used = {
        "extract.extractors": "extract" in stages,
        TAGGER_RUNTIME: "extract" in stages and settings.tagger.engine == "transformers",
        "verify.verifiers": has_facts,
        "verify.questions": has_questions,
        "verify.error_rates": has_facts or has_questions,
        "score.judge": "score" in stages,
        **dict.fromkeys(LANGUAGE_KEYS, "count" in stages or "extract" in stages),
    }
    return [key for key in is_used if is_used[key]] + [each.key for each in needs if each.language_model]


def _kinds_to_verify(study: Study, stages: Sequence[str], has_qrels: bool) -> tuple[bool, bool]:
    """Whether these stages will judge the passages of facts, and whether those of questions."""
    if "count" not in stages and study.settings.items.path is None:
        counted = study.records.stored().get("count")
        has_qrels = counted is not None and counted.source == QRELS
    if "extract" in stages:
        return "verify" in stages, False
    if "verify" not in stages or has_qrels or has_given_support(study):
        return False, False
    current_items(study, will_count="count" in stages)
    subjects = study.store.read("items", ["subject"])["subject"]
    return len(subjects) > subjects.null_count, subjects.null_count > 0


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
