"""A tagger with no model, which finds names by their capitals."""

from collections.abc import Sequence

from exposure.facts.capitals import find_names
from exposure.facts.types import Entity
from exposure.models.taggers.base import RegisteredTagger, Tagger
from exposure.settings import TaggerSettings


class FastTagger(RegisteredTagger):
    has_model = False

    @classmethod
    def load(cls, settings: TaggerSettings, revision: str) -> Tagger:
        return cls()

    def tag(self, sentences: Sequence[str]) -> list[list[Entity]]:
        return [find_names(sentence) for sentence in sentences]
