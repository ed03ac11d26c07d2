"""The verifiers or extractors that the settings choose: their revisions, identity, downloads and loading."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pkgutil import resolve_name
from typing import Any

from exposure.identity import Identity
from exposure.models import engines
from exposure.models.engines.resident import borrow_engine
from exposure.models.hub import revision_of
from exposure.models.prompts import describe_prompts
from exposure.registry import Member
from exposure.settings import ExtractSettings, ModelSettings, VerifySettings


class Members:
    """Methods that take `revisions` want what `revisions()` gave on the driver, so that all workers load the same."""

    def __init__(
        self, registered: Mapping[str, Member], chosen: Collection[str], settings: VerifySettings | ExtractSettings
    ) -> None:
        self._members = {name: member for name, member in registered.items() if name in chosen}
        self._settings = settings

    @property
    def engine(self) -> ModelSettings | None:
        """The settings of the language model, if a member uses it."""
        return self._settings.model if any(map(_uses_engine, self._members.values())) else None

    @property
    def small_models(self) -> list[str]:
        """The models that members load for themselves, as they are named to the user."""
        own = {name: each for name, each in self._members.items() if each.model_key and not _uses_engine(each)}
        names = {name: getattr(self._settings, str(each.model_key)) for name, each in own.items()}
        return [f"the {name} model ({model})" for name, model in names.items()]

    def revisions(self) -> dict[str, str]:
        return {name: self._revision(member) for name, member in self._members.items() if member.model_key}

    def _revision(self, member: Member) -> str:
        if _uses_engine(member):
            return engines.resolve_revision(self._settings.model)
        model = getattr(self._settings, str(member.model_key))
        return resolve_name(member.source).open(model).revision if member.source else revision_of(model)

    def downloads(self) -> list[tuple[str, str | None]]:
        found: list[tuple[str, str | None]] = []
        for member in self._members.values():
            if member.model_key and not _uses_engine(member):
                model = getattr(self._settings, member.model_key)
                found += resolve_name(member.source).open(model).downloads if member.source else [(model, None)]
        return found + (engines.engine_downloads(self.engine) if self.engine else [])

    def identity(self, revisions: Mapping[str, str]) -> Identity:
        section, identity = self._settings.section, Identity()
        for name, member in self._members.items():
            key = f"{section}.{member.model_key}"
            if _uses_engine(member):
                identity |= engines.engine_identity(key, self._settings.model, revisions[name])
            elif member.model_key:
                identity[f"revision of {key}"] = revisions[name]
                # A model with a `source` is known by its content, so its folder may move.
                identity |= {} if member.source else {key: getattr(self._settings, member.model_key)}
            identity |= describe_prompts(*member.prompts)
            identity |= {f"{section}.{option}": value for option, value in self._options(member).items()}
        return identity

    @contextmanager
    def open(self, revisions: Mapping[str, str]) -> Iterator[dict[str, Any]]:
        """Yields each member by name. Those that use the language model share one engine."""
        loaded, engine = {}, None
        with ExitStack() as stack:
            for name, member in self._members.items():
                model: list[object] = []
                if _uses_engine(member):
                    engine = engine or stack.enter_context(borrow_engine(self._settings.model, revisions[name]))
                    model = [engine]
                elif member.model_key:
                    model = [getattr(self._settings, member.model_key), revisions[name]]
                loaded[name] = resolve_name(member.create)(*model, **self._options(member))
            yield loaded

    def _options(self, member: Member) -> dict[str, object]:
        return {key: getattr(self._settings, key) for key in member.keys if key != member.model_key}


def _uses_engine(member: Member) -> bool:
    return member.model_key == "model"
