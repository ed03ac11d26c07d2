"""fetch: the jars and models that a run will need, for a cluster with no internet."""

from pathlib import Path

from exposure.cluster.session import jars_for
from exposure.models.hub import cache_folder, download
from exposure.models.taggers import import_tagger
from exposure.settings import Settings
from exposure.study.study import Study


def fetch_all(settings: Settings) -> None:
    from huggingface_hub.constants import HF_HUB_CACHE

    print(f"{len(jars_for(settings.spark, Study(settings).libraries))} jars")
    for name, revision in models_of(settings):
        if not Path(name).is_dir():
            print(f"{name} at {download(name, revision)}")
    if settings.items.path is None and settings.tagger.engine != "fast" and settings.tagger.runtime != "torch":
        import_tagger(settings.tagger)
    print(f"They are in {cache_folder('.')} and {HF_HUB_CACHE}.")


def models_of(settings: Settings) -> list[tuple[str, str | None]]:
    """Names and revisions. Given items may be facts or questions, so they need the verifiers of both."""
    extract, verify, mines = settings.extract, settings.verify, settings.items.path is None
    small = [
        (settings.tagger.name, mines and settings.tagger.engine != "fast"),
        (extract.nli_model, mines and "nli" in extract.extractors),
        (verify.nli_model, "nli" in verify.verifiers),
        (verify.reader_model, not mines and verify.questions == "reader"),
    ]
    large = [
        (extract.model, mines and "llm" in extract.extractors),
        (verify.model, "llm" in verify.verifiers or (not mines and verify.questions == "llm")),
        (settings.ask.model, settings.ask.paraphraser == "llm"),
        (settings.score.model, settings.score.judge == "llm"),
        (settings.model, settings.answers.path is None),
    ]
    found: list[tuple[str, str | None]] = [(name, None) for name, is_used in small if is_used]
    found += [(str(each.name), each.revision) for each, is_used in large if is_used and each.engine != "openai"]
    return list(dict.fromkeys(found))
