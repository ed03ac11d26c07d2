"""What every tagger takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Protocol

from exposure.facts.types import Entity
from exposure.models.hub import revision_of
from exposure.settings import TaggerSettings


class Tagger(Protocol):
    def tag(self, sentences: Sequence[str]) -> list[list[Entity]]:
        """Gives the entities of each sentence. Offsets are in code points, end exclusive."""


class RegisteredTagger(ABC):
    """A tagger in `exposure.registry`. Its class says all that the stages need to know before they load it."""

    settings_type: ClassVar[type[TaggerSettings]] = TaggerSettings
    has_model: ClassVar[bool] = True
    """Whether `tagger.name` is a hub name or a folder. If so, it is fetched, and its revision is in the identity."""
    operational: ClassVar[tuple[str, ...]] = ("batch_size",)
    """The keys that change speed or memory but no tag. They are left out of the identity."""

    @classmethod
    @abstractmethod
    def load(cls, settings: Any, revision: str) -> Tagger: ...

    @classmethod
    def revision(cls, settings: Any) -> str:
        return revision_of(settings.name) if cls.has_model else ""

    @classmethod
    def downloads(cls, settings: Any) -> list[tuple[str, str | None]]:
        return [(settings.name, None)] if cls.has_model else []

    @classmethod
    def convert(cls, settings: Any) -> Path | None:
        """Converts the model ahead of a run, if it needs that, and returns the folder of the result."""
        return None
