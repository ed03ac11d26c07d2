"""Named entity taggers, found through `exposure.registry`."""

from functools import lru_cache
from pathlib import Path

from exposure import registry
from exposure.errors import ExposureError
from exposure.models.taggers.base import RegisteredTagger, Tagger
from exposure.models.taggers.fast import FastTagger as FastTagger
from exposure.models.taggers.onnx_export import exported
from exposure.settings import TaggerSettings


def tagger_class(settings: TaggerSettings) -> type[RegisteredTagger]:
    return registry.class_of("tagger", settings.engine)


def tagger_revision(settings: TaggerSettings) -> str:
    return tagger_class(settings).revision(settings)


def tagger_identity(settings: TaggerSettings) -> dict[str, object]:
    return settings.model_dump(exclude=set(tagger_class(settings).operational))


def tagger_downloads(settings: TaggerSettings) -> list[tuple[str, str | None]]:
    """The names and revisions of the models that `fetch` must download for this tagger."""
    return tagger_class(settings).downloads(settings)


def import_tagger(settings: TaggerSettings) -> Path:
    """Converts the model and returns its folder. `extract` does that too, if it has not been done."""
    if not tagger_class(settings).has_model:
        raise ExposureError(f"tagger={settings.engine} has no model to import")
    return tagger_class(settings).convert(settings) or exported(settings.name, tagger_revision(settings))


@lru_cache(maxsize=1)
def load_tagger(settings: TaggerSettings, revision: str) -> Tagger:
    """Loads the tagger into this process. Spark reuses its Python workers, so each of them does that once."""
    return tagger_class(settings).load(settings, revision)
