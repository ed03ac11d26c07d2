"""Runs one stage, or all of them in order."""

import time
from collections.abc import Callable, Sequence
from importlib import import_module

from exposure.models.engines import require_installed, resolve_revision
from exposure.models.extractors.miner import extractors_of
from exposure.models.verifiers.panel import Panel
from exposure.progress import say
from exposure.settings import ModelSettings, Settings
from exposure.stages import PIPELINE
from exposure.study.choices import keep_command
from exposure.study.items import current_items
from exposure.study.mixture import check_mixture, keep_mixture
from exposure.study.qrels import QRELS, qrels_of
from exposure.study.scan_changes import require_the_filter_of_count
from exposure.study.study import Study
from exposure.study.training import check_training

STAGES = tuple(PIPELINE)


def run_stage(stage: str, settings: Settings, on_start: Callable[[Study], None] = lambda study: None) -> None:
    """Runs one of `STAGES` or "trace", or with "run" all of them in order. Finished work is not done again.

    `on_start` is called once the command has passed its first checks and `exposure resume` could go on with it.
    """
    study = Study(settings)
    study.is_whole_run = stage == "run"
    stages = _all_stages(settings) if stage == "run" else [stage]
    has_qrels = stage != "extract" and qrels_of(settings.items) is not None
    if stage in ("run", "extract", "count") and not (has_qrels and settings.corpus.location is None):
        study.shards  # noqa: B018 - a wrong corpus should fail before a store is made
    else:
        require_the_filter_of_count(study)
    check_training(study, will_count="count" in stages or "extract" in stages)
    check_mixture(study, will_count="count" in stages or "extract" in stages)
    with study.exclusive():
        keep_command(study.store, stage, settings, _checked_choices(study, stages, has_qrels))
        if "count" in stages or (stage == "verify" and settings.corpus.mixture):
            keep_mixture(study)
        on_start(study)
        if study.is_submitted:
            study.spark  # noqa: B018 - YARN fails an application that starts no session
        for name in stages:
            started = time.monotonic()
            import_module(f"exposure.stages.{name}").run(study)
            say(f"{name}: took {time.monotonic() - started:,.1f} s")


def _all_stages(settings: Settings) -> list[str]:
    skipped = {"extract": settings.items.path is not None, "answer": settings.answers.path is not None}
    return [stage for stage in STAGES if not skipped.get(stage)]


def _checked_choices(study: Study, stages: Sequence[str], has_qrels: bool) -> list[str]:
    """The keys of the methods and models that these stages will use.

    Each model is looked up here, so that a mistyped name neither shows after hours of counting nor is kept as a choice.
    """
    settings, keys = study.settings, []
    finished, verifies_by_llm = study.records.stored(), False
    if "count" not in stages and settings.items.path is None:
        has_qrels = "count" in finished and finished["count"].details["source"] == QRELS
    if "verify" in stages and not has_qrels:
        has_facts, has_questions = _kinds_of_items(study, is_mining="extract" in stages)
        verifies_by_llm = bool(Panel.resolve(settings.verify, has_facts, has_questions).members.engine)
        verifies_by_llm |= settings.verify.error_rates == "llm"
        keys += ["verify.verifiers"] * has_facts + ["verify.questions"] * has_questions + ["verify.error_rates"]
    if "extract" in stages:
        extractors_of(settings.extract).revisions()
        keys.append("extract.extractors")
    keys += ["score.judge"] * ("score" in stages)
    models: dict[str, tuple[str, ModelSettings, bool]] = {
        "extract": ("extract.model", settings.extract.model, bool(extractors_of(settings.extract).engine)),
        "verify": ("verify.model", settings.verify.model, verifies_by_llm),
        "ask": ("ask.model", settings.ask.model, settings.ask.paraphraser == "llm"),
        "answer": ("model", settings.model, True),
        "score": ("score.model", settings.score.model, settings.score.judge == "llm"),
    }
    for stage, (key, model, is_used) in models.items():
        if stage in stages and is_used:
            # A stage that has finished before may have nothing left to do, and then needs no engine.
            if stage not in finished:
                require_installed(model)
            resolve_revision(model)
            keys.append(key)
    return keys


def _kinds_of_items(study: Study, is_mining: bool) -> tuple[bool, bool]:
    """Whether the study has facts, and whether it has questions."""
    if is_mining:
        return True, False
    current_items(study)
    subjects = study.store.read("items", ["subject"])["subject"]
    return len(subjects) > subjects.null_count, subjects.null_count > 0
