"""Language model engines. Each is imported only when it is used."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec

from exposure.errors import ExposureError
from exposure.models.engines.base import Engine
from exposure.models.hub import revision_of
from exposure.settings import ModelSettings

# These change how fast an engine works, and not what it answers.
_OPERATIONAL = {"commit_every", "batch_size", "engines", "api_key_env", "concurrency", "retries", "timeout"}


def resolve_revision(settings: ModelSettings) -> str:
    """Also checks, without loading it, that the model can be had."""
    if settings.engine == "openai":
        if settings.name is None:
            raise ExposureError("model=openai needs model.name: the name that the server knows the model by")
        return settings.revision or ""
    if settings.engine == "vllm" and find_spec("vllm") is None:
        raise ExposureError(
            "vLLM is not installed; install the vllm extra, or stay on the CPU with "
            "model=transformers verify.verifiers=[cues,nli]"
        )
    return revision_of(settings.name, settings.revision)


def engine_identity(settings: ModelSettings, revision: str) -> dict[str, object]:
    return settings.model_dump(exclude=_OPERATIONAL) | {"revision": revision}


@contextmanager
def open_engine(settings: ModelSettings, revision: str) -> Iterator[Engine]:
    with closing(_create(settings, revision)) as engine:
        yield engine


def _create(settings: ModelSettings, revision: str) -> Engine:
    if settings.engine == "openai":
        from exposure.models.engines.openai_engine import OpenAIEngine

        return OpenAIEngine(settings)
    if settings.engine == "vllm":
        from exposure.models.engines.vllm_engine import VllmEngine

        return VllmEngine(settings, revision)
    from exposure.models.engines.transformers_engine import TransformersEngine

    return TransformersEngine(settings, revision)
