"""An engine that is loaded like a real one, and notes each load and each end in a file."""

import os
import sys
from pathlib import Path

from exposure import registry
from exposure.errors import ExposureError
from exposure.models.engines.base import Completion, RegisteredEngine
from exposure.settings import LoadedModelSettings

ENTRY = "counted", "counted_engine:Counted"


class CountedSettings(LoadedModelSettings):
    name: str = "counted"
    log: str = "engine.log"


class Counted(RegisteredEngine):
    """It says Yes as a verifier, and otherwise repeats the last word of the question. `name` can make it fail."""

    settings_type = CountedSettings
    operational = ("log",)

    @classmethod
    def revision(cls, settings):
        return "1"

    def __init__(self, settings, revision):
        if settings.name == "missing":
            raise ExposureError("there is no such model")
        self._log, self._name = Path(settings.log), settings.name
        self._note("load")

    def generate(self, prompts, max_tokens, sampling=None):
        if self._name == "crashing":
            os._exit(1)
        replies = ("Yes" if "Yes or No" in each.chat else each.chat.rpartition("?")[0].split()[-1] for each in prompts)
        return [Completion(prompt.chat, text, [-0.5]) for prompt, text in zip(prompts, replies, strict=True)]

    def choose(self, prompts, word, other):
        return [Completion(prompt.chat, share=0.5) for prompt in prompts]

    def close(self):
        self._note("close")

    def _note(self, event):
        with self._log.open("a") as file:
            file.write(f"{event}\n")


# Spark's workers and the engine's process import this file when they unpickle its settings. A test registers it itself.
if "pytest" not in sys.modules:
    registry.ENGINES.update([ENTRY])
