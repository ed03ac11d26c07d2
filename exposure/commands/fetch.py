"""fetch: the jars and models that a run will need, for a cluster with no internet."""

from pathlib import Path

from exposure.caches import cache_folder, hub_cache
from exposure.cluster.jars import jars_for
from exposure.models.engines import engine_downloads
from exposure.models.hub import download
from exposure.models.relation.folder import ModelFolder
from exposure.models.taggers import tagger_class, tagger_downloads
from exposure.models.verifiers.panel import verifiers_of
from exposure.settings import Settings
from exposure.stages.extract.miner import extractors_of
from exposure.stages.score.judging import reads_replies
from exposure.store.study import Study


def fetch_all(settings: Settings) -> None:
    study = Study(settings)
    settings = study.settings  # The default tagger depends on the language.
    print(f"{len(jars_for(settings.spark, study.libraries))} jars")
    for name, revision in models_of(settings):
        if not Path(name).is_dir():
            print(f"{name} at {download(name, revision)}")
    if settings.items.path is None:
        tagger_class(settings.tagger).convert(settings.tagger)
    print(f"They are in {cache_folder('.')} and {hub_cache()}.")


def models_of(settings: Settings) -> list[tuple[str, str | None]]:
    """Names and revisions. Given items may be facts or questions, so they need the verifiers of both."""
    mines = settings.items.path is None
    found = tagger_downloads(settings.tagger) + extractors_of(settings.extract).downloads() if mines else []
    found += verifiers_of(settings.verify, has_facts=True, has_questions=not mines).downloads()
    found += ModelFolder.open("answers").downloads if reads_replies(settings) else []
    engines = [
        (settings.ask.model, settings.ask.paraphraser == "llm"),
        (settings.score.model, settings.score.judge == "llm"),
        (settings.model, settings.answers.path is None),
    ]
    found += [each for engine, is_used in engines if is_used for each in engine_downloads(engine)]
    return list(dict.fromkeys(found))
