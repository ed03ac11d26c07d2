"""What every engine takes and gives."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from exposure.models.hub import revision_of
from exposure.quiz.prompts import Prompt
from exposure.settings import EngineSettings, LoadedModelSettings

TOO_LONG = "prompt_too_long"
EMPTY = "prompt_empty"
UNAVAILABLE = "server_unavailable"
"""The only failure that is temporary. The next run tries such a prompt again."""


@dataclass(frozen=True)
class Completion:
    prompt: str
    """The prompt as the model saw it. A server's chat template is unknown, and so is left out."""
    text: str | None = None
    token_logprobs: list[float] | None = None
    error: str | None = None
    share: float | None = None
    """The result of `Engine.choose`."""


@dataclass(frozen=True)
class Sampling:
    temperature: float
    top_p: float
    seeds: Sequence[int]
    """One seed for each prompt."""


class Engine(Protocol):
    def generate(
        self, prompts: Sequence[Prompt], max_tokens: int, sampling: Sampling | None = None
    ) -> list[Completion]:
        """Gives one completion for each prompt, in order. Decoding is greedy unless `sampling` is given.

        A prompt that fails gets an `error`, and the other prompts are still answered.
        """

    def choose(self, prompts: Sequence[Prompt], word: str, other: str) -> list[Completion]:
        """Sets `share` to P(word) / (P(word) + P(other)) for the next token, in upper or lower case."""

    def close(self) -> None: ...


class RegisteredEngine(Engine, ABC):
    """An engine in `exposure.registry`. Its class says all that the stages need to know before they start it."""

    settings_type: ClassVar[type[EngineSettings]]
    operational: ClassVar[tuple[str, ...]] = ()
    """Its own keys that change speed or memory but no answer. They are left out of its identity."""
    step: ClassVar[int] = 128
    """How many questions it gets between two updates of the progress bar."""

    @abstractmethod
    def __init__(self, settings: Any, revision: str) -> None: ...

    @classmethod
    def require_installed(cls) -> None:
        """Raises an `ExposureError` if the engine needs an optional library that is missing."""

    @classmethod
    def revision(cls, settings: Any) -> str:
        """A text that changes when the model's weights do. For a server, only the user can say."""
        if isinstance(settings, LoadedModelSettings):
            return revision_of(settings.name, settings.revision)
        return settings.revision or ""

    @classmethod
    def identity(cls, settings: Any) -> dict[str, object]:
        return settings.model_dump(
            exclude={"label", "commit_every", "engines", "tensor_parallel_size", *cls.operational}
        )


def share_of(logprobs: Sequence[float], others: Sequence[float]) -> float | None:
    top = max([*logprobs, *others], default=-math.inf)
    mine, theirs = (sum(math.exp(each - top) for each in side) for side in (logprobs, others))
    return mine / (mine + theirs) if top > -math.inf else None


def finish(
    prompt: str, text: str, pieces: Sequence[str], logprobs: Sequence[float] | None, one_line: bool
) -> Completion:
    """Cuts a base model's output at the end of its line, and keeps only the answer's own tokens."""
    pieces = list(pieces)
    if one_line:
        text = text.partition("\n")[0]
        if (last := next((index for index, piece in enumerate(pieces) if "\n" in piece), None)) is not None:
            head = pieces[last].partition("\n")[0]
            pieces = pieces[: last + bool(head.strip())]
    return Completion(prompt, text.strip(), None if logprobs is None else list(logprobs[: len(pieces)]))
