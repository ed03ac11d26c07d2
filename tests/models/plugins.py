"""A new engine, tagger, verifier and extractor, written as docs/contributing.md says."""

import re

from exposure.facts.types import Entity
from exposure.models.engines.base import Completion, RegisteredEngine
from exposure.models.taggers.base import RegisteredTagger
from exposure.models.verifiers.claim import Verdict
from exposure.settings import EngineSettings, TaggerSettings


class ParrotSettings(EngineSettings):
    name: str = "polly"
    reply: str = "Paris"
    perches: int = 1


class Parrot(RegisteredEngine):
    settings_type = ParrotSettings
    operational = ("perches",)
    step = 7

    def __init__(self, settings, revision):
        self._reply = settings.reply

    def generate(self, prompts, max_tokens, sampling=None):
        return [Completion(prompt.plain, self._reply) for prompt in prompts]

    def choose(self, prompts, word, other):
        return [Completion(prompt.plain, share=float(self._reply == word)) for prompt in prompts]

    def close(self):
        pass


class ListSettings(TaggerSettings):
    people: str = "Tom Noel"


class ListTagger(RegisteredTagger):
    settings_type = ListSettings
    has_model = False

    def __init__(self, people):
        self._people = people

    @classmethod
    def load(cls, settings, revision):
        return cls(settings.people)

    def tag(self, sentences):
        return [[Entity(*each.span(), "PER", 0.6) for each in re.finditer(self._people, text)] for text in sentences]


class NearVerifier:
    def __init__(self, name, revision, most_gap):
        self._most_gap = most_gap

    def judge(self, claims):
        return [Verdict(float(claim.gap <= self._most_gap)) for claim in claims]


def by_birth():
    return lambda proposals: [float(each.relation.name == "place of birth") for each in proposals]
