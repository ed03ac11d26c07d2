"""Runs one stage, or all of them in order."""

import time
from collections.abc import Callable
from importlib import import_module

from exposure.caches import avoid_an_unwritable_home
from exposure.errors import ExposureError
from exposure.language.packs import language_of
from exposure.models.hardware import visible_gpus
from exposure.progress import say
from exposure.settings import GpuModelSettings, Settings
from exposure.stages import PIPELINE
from exposure.stages.checks import check_inputs, check_models, require_room
from exposure.stages.needs import Need, require_served, say_what_is_loaded
from exposure.stages.other_languages import settings_of_other
from exposure.stages.typed_keys import note_keys
from exposure.stages.verify import keep_mixture
from exposure.store.choices import keep_command
from exposure.store.migration import claim_work
from exposure.store.study import Study

STAGES = tuple(PIPELINE)


def run_stage(stage: str, settings: Settings, on_start: Callable[[Study], None] = lambda study: None) -> None:
    """Runs a stage on the study that `settings` name. Finished work is not done again.

    Args:
        stage: One of `STAGES`, "trace", or "run" for all of `STAGES` in order.
        settings: What `exposure.cli.load_settings` gave.
        on_start: Called with the study once the checks have passed and the command is stored for `exposure resume`.

    Raises:
        ExposureError: For anything that the user can mend. The message names the cause.
    """
    avoid_an_unwritable_home()
    study = Study(settings)
    study.is_whole_run = stage == "run"
    stages = _all_stages(settings) if study.is_whole_run else [stage]
    check_inputs(study, stages)
    with study.exclusive():
        require_room(study, stages)
        needs, choices = check_models(study, stages)
        claim_work(study, stages, {need.stage: need.language_model for need in needs if need.language_model})
        keep_command(study.store, stage, settings, choices)
        if "count" in stages or (stage == "verify" and settings.corpus.mixture):
            keep_mixture(study)
        on_start(study)
        say_what_is_loaded(needs, study.settings)
        if study.is_submitted:
            study.spark  # noqa: B018 - YARN fails an application that starts no session
        for name in stages:
            # The main report sets all languages side by side, so it comes after theirs.
            if name == "report":
                _run_in_other_languages(name, settings)
            _run_one(study, name, next((each for each in needs if each.stage == name), Need(name)))
            if name != "report":
                _run_in_other_languages(name, settings)


def _all_stages(settings: Settings) -> list[str]:
    skipped = {"extract": settings.items.path is not None, "answer": settings.answers.path is not None}
    return [stage for stage in STAGES if not skipped.get(stage)]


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


def _run_in_other_languages(stage: str, settings: Settings) -> None:
    """Runs the stage in each other language's own study. One with no questions is only counted and verified."""
    for code in settings.other_languages if stage != "extract" else ():
        language = language_of(code)
        is_asked = settings.answers.path is None and (language.has_pack or settings.other_languages[code].items)
        if stage in ("count", "verify") or (is_asked and stage != "trace"):
            say(f"{stage}: now in {language.name}")
            run_stage(stage, settings_of_other(settings, code))
