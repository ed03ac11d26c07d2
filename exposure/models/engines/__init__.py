"""Language model engines, found through `exposure.registry`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from exposure import registry
from exposure.models.engines.base import Engine, RegisteredEngine
from exposure.settings import THINKING_TOKENS, LoadedModelSettings, ModelSettings


def engine_class(settings: ModelSettings) -> type[RegisteredEngine]:
    return registry.class_of("model", settings.engine)


def resolve_revision(settings: ModelSettings) -> str:
    """Finds the model's exact revision. The weights are not needed for that, and vLLM need not be installed."""
    return engine_class(settings).revision(settings)


def require_installed(settings: ModelSettings) -> None:
    engine_class(settings).require_installed()


def check_engine(settings: ModelSettings) -> str:
    """Makes sure that the engine could start, without loading any weights. Returns what it found, for `doctor`."""
    require_installed(settings)
    revision = resolve_revision(settings)
    if isinstance(settings, LoadedModelSettings):
        return f"{settings.name} at {revision}"
    with open_engine(settings, revision):
        return "the server answers"


def engine_downloads(settings: ModelSettings) -> list[tuple[str, str | None]]:
    """The names and revisions of the models that `fetch` must download for this engine."""
    return [(settings.name, settings.revision)] if isinstance(settings, LoadedModelSettings) else []


def engine_identity(settings: ModelSettings, revision: str) -> dict[str, object]:
    """The settings that affect what the model answers, and no others."""
    return engine_class(settings).identity(settings) | {"revision": revision}


def released_engine_identity(settings: ModelSettings, revision: str) -> dict[str, object]:
    """The wider identity that version 0.1.0 stored its work under."""
    left_out = {"label", "commit_every", "batch_size", "engines", "api_key_env", "concurrency", "retries", "timeout"}
    left_out |= {"device", "first_address"} | (
        {"thinking_tokens"} if settings.thinking_tokens == THINKING_TOKENS else set()
    )
    return settings.model_dump(exclude=left_out) | {"revision": revision}


def describe_engine(key_prefix: str, settings: ModelSettings, revision: str) -> dict[str, object]:
    """The engine's identity by config key. `key_prefix` is the key of its group, such as "verify.model"."""
    described: dict[str, object] = {}
    for name, value in engine_identity(settings, revision).items():
        if isinstance(value, dict):
            described |= {f"{key_prefix}.{name}.{option}": each for option, each in value.items()}
        else:
            described[key_prefix if name == "engine" else f"{key_prefix}.{name}"] = value
    return described


@contextmanager
def open_engine(settings: ModelSettings, revision: str) -> Iterator[Engine]:
    require_installed(settings)
    with closing(engine_class(settings)(settings, revision)) as engine:
        yield engine
