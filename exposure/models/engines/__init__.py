"""Language model engines, found through `exposure.registry`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from exposure import registry
from exposure.identity import Identity
from exposure.models.engines.base import Engine, RegisteredEngine
from exposure.settings import LoadedModelSettings, ModelSettings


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


def engine_identity(group: str, settings: ModelSettings, revision: str) -> Identity:
    """The settings that affect what the model answers, under their keys in `group`, such as "verify.model"."""
    identity = Identity()
    for name, value in (engine_class(settings).identity(settings) | {"revision": revision}).items():
        if isinstance(value, dict):
            identity |= {f"{group}.{name}.{option}": each for option, each in value.items()}
        else:
            identity[group if name == "engine" else f"{group}.{name}"] = value
    return identity


@contextmanager
def open_engine(settings: ModelSettings, revision: str) -> Iterator[Engine]:
    require_installed(settings)
    with closing(engine_class(settings)(settings, revision)) as engine:
        yield engine
