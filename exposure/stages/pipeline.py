"""Running stages."""

import time
from importlib import import_module

from exposure.models.engines import resolve_revision
from exposure.models.verifiers.panel import Panel
from exposure.progress import say
from exposure.settings import Settings
from exposure.study.items import current_items
from exposure.study.qrels import qrels_of
from exposure.study.study import Study

STAGES = ("extract", "count", "verify", "ask", "answer", "score", "report")


def run_stage(stage: str, settings: Settings) -> None:
    """Runs one of `STAGES` or "trace", or with "run" all of them in order. Finished work is not done again."""
    study = Study(settings)
    study.is_whole_run = stage == "run"
    has_qrels = stage != "extract" and qrels_of(settings.items) is not None
    if stage in ("run", "extract", "count") and not (has_qrels and settings.corpus.path is None):
        study.shards  # noqa: B018 - a wrong corpus should fail before a store is made
    with study.exclusive():
        if stage == "run":
            _check_models(study, has_qrels)
        if study.is_submitted:
            study.spark  # noqa: B018 - YARN fails an application that starts no session
        for name in _all_stages(settings) if stage == "run" else [stage]:
            started = time.monotonic()
            import_module(f"exposure.stages.{name}").run(study)
            say(f"{name}: took {time.monotonic() - started:,.1f} s")


def _all_stages(settings: Settings) -> list[str]:
    skipped = {"extract": settings.items.path is not None, "answer": settings.answers.path is not None}
    return [stage for stage in STAGES if not skipped.get(stage)]


def _check_models(study: Study, has_qrels: bool) -> None:
    """A mistyped model should not come to light after hours of counting."""
    settings, questions, items = study.settings, 0, 1
    if settings.items.path is not None:
        current_items(study)
        questions, items = study.store.read("items", ["subject"])["subject"].null_count, study.store.count("items")
    if not has_qrels:
        Panel.resolve(settings.verify, items > questions, questions > 0)
    for choice, model in ((settings.score.judge, settings.score.model), (settings.ask.paraphraser, settings.ask.model)):
        if choice == "llm":
            resolve_revision(model)
    if settings.answers.path is None:
        resolve_revision(settings.model)
