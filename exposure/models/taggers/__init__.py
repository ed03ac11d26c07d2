"""Named entity taggers. Their offsets are in code points, end exclusive."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from exposure.errors import ExposureError
from exposure.facts.capitals import find_names
from exposure.facts.types import Entity
from exposure.models.hub import revision_of
from exposure.models.onnx_export import exported
from exposure.settings import TaggerSettings


class Tagger(Protocol):
    def tag(self, sentences: Sequence[str]) -> list[list[Entity]]: ...


class FastTagger:
    def tag(self, sentences: Sequence[str]) -> list[list[Entity]]:
        return [find_names(sentence) for sentence in sentences]


def tagger_revision(settings: TaggerSettings) -> str:
    if settings.engine == "sparknlp":
        from exposure.models.taggers.sparknlp import require_installed

        require_installed()
    return "" if settings.engine == "fast" else revision_of(settings.name)


def import_tagger(settings: TaggerSettings) -> Path:
    """The folder of the converted model. `extract` makes it too, if it is not there yet."""
    if settings.engine == "fast":
        raise ExposureError("tagger=fast has no model to import")
    return exported(settings.name, revision_of(settings.name))


@lru_cache(maxsize=1)
def load_tagger(settings: TaggerSettings, revision: str) -> Tagger:
    """For the taggers that run in Python. Spark reuses its workers, so each loads the model once."""
    if settings.engine == "fast":
        return FastTagger()
    from exposure.models.taggers.transformer import OnnxTagger, TorchTagger

    if settings.runtime == "torch":
        return TorchTagger(settings.name, revision, settings.batch_size)
    return OnnxTagger(settings.name, revision, is_int8=settings.runtime == "int8")
