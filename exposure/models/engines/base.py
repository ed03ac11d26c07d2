"""What every engine takes and gives."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from exposure.quiz.prompts import Prompt

TOO_LONG = "prompt_too_long"
EMPTY = "prompt_empty"
UNAVAILABLE = "server_unavailable"
"""The one failure that may pass, so the next run tries such a prompt again."""


@dataclass(frozen=True)
class Completion:
    prompt: str
    """As the model saw it, where the engine knows."""
    text: str | None = None
    token_logprobs: list[float] | None = None
    error: str | None = None
    share: float | None = None
    """What `choose` finds."""


@dataclass(frozen=True)
class Sampling:
    temperature: float
    top_p: float
    seeds: Sequence[int]
    """One for each prompt."""


class Engine(Protocol):
    def generate(
        self, prompts: Sequence[Prompt], max_tokens: int, sampling: Sampling | None = None
    ) -> list[Completion]:
        """In order, and greedy without `sampling`. A prompt that fails has an `error`, and costs no other prompt."""

    def choose(self, prompts: Sequence[Prompt], word: str, other: str) -> list[Completion]:
        """The `share` of `word` in the probability that the next token is one of the two, in any case."""

    def close(self) -> None: ...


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
