"""What every engine takes and gives, and how the answer is found in what a model wrote."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, ClassVar, NamedTuple, Protocol

from exposure.errors import ExposureError
from exposure.models.hub import revision_of
from exposure.models.prompts import Prompt
from exposure.settings import THINKING_TOKENS, EngineSettings, LoadedModelSettings

TOO_LONG = "prompt_too_long"
EMPTY = "prompt_empty"
ONLY_THOUGHT = "no_answer_after_thinking"
UNAVAILABLE = "server_unavailable"
"""The server or the account has failed, and not this prompt, so the run stops. A cause may follow after a colon."""
FILTERED, NO_CONTENT, NO_PROMPT_LOGPROBS = "content_filter", "no_content", "no_prompt_logprobs"
REJECTED, BROKEN_OFF, UNREADABLE = "rejected", "generation_failed", "unreadable_reply"
SERVER_FAILURES = (UNAVAILABLE, FILTERED, NO_CONTENT, NO_PROMPT_LOGPROBS, REJECTED, BROKEN_OFF, UNREADABLE)
"""An error that starts with one of these says nothing about the model. The next run asks its prompt again."""

# The text that opens a thought and the text that closes it.
MARKS = (
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<seed:think>", "</seed:think>"),
    ("<mm:think>", "</mm:think>"),
    ("<|channel>thought", "<channel|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
)


def is_outage(error: str | None) -> bool:
    return (error or "").startswith(UNAVAILABLE)


def can_be_retried(error: str | None) -> bool:
    return (error or "").startswith(SERVER_FAILURES)


def cause_of(outages: Iterable[str]) -> str:
    """What the server said about an outage, in a form that ends a sentence about it. It may have said nothing."""
    return max(outages, key=len, default="").removeprefix(UNAVAILABLE)


def known(logprobs: Sequence[float | None] | None) -> list[float] | None:
    """A server may give null for a token. The probability of the whole reply is then unknown."""
    given = [each for each in logprobs or () if each is not None]
    return given if logprobs is not None and len(given) == len(logprobs) else None


@dataclass(frozen=True)
class Completion:
    prompt: str
    """The prompt as the model saw it. A server's chat template is unknown, and so is left out."""
    text: str | None = None
    token_logprobs: list[float] | None = None
    error: str | None = None
    share: float | None = None
    """The result of `Engine.choose`."""
    token_ends: list[int] | None = None
    """For each of `token_logprobs`, the offset in `text` at which that token ends."""
    reasoning: str | None = None
    """What a thinking model wrote before its answer."""


@dataclass(frozen=True)
class Likelihoods:
    """The result of `Engine.likelihoods` for one group of statements."""

    logprobs: list[float] | None = None
    error: str | None = None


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

        A prompt that fails gets an `error`, and the other prompts are still answered. A model that thinks first may
        write `thinking_tokens` more than `max_tokens`.
        """

    def choose(self, prompts: Sequence[Prompt], word: str, other: str) -> list[Completion]:
        """Sets `share` to P(word) / (P(word) + P(other)) for the next token, in upper or lower case."""

    def likelihoods(self, groups: Sequence[Sequence[str]]) -> list[Likelihoods]:
        """Gives each statement's log-probability, summed over all its tokens and with no chat template.

        The statements of a group are to be compared with each other, so a group fails as a whole.
        """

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

    def likelihoods(self, groups: Sequence[Sequence[str]]) -> list[Likelihoods]:
        raise ExposureError(
            f"{type(self).__name__} gives no log-probabilities for a prompt, so it cannot rank; "
            "use model=transformers or model=vllm, or leave ranking out of answer.protocols"
        )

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
    def prompting(cls, settings: Any, revision: str) -> str:
        """How the model will be prompted, and why, in words that follow "is prompted"."""
        if settings.chat is None:
            return "as a chat model, if its server has a chat for it"
        return f"as a {'chat' if settings.chat else 'base'} model"

    @classmethod
    def with_chat_decided(cls, settings: Any, revision: str) -> Any:
        """Sets `chat` where a template is passed over, so that the identity tells these answers from a chat's."""
        return settings

    @classmethod
    def identity(cls, settings: Any) -> dict[str, object]:
        left_out = {"label", "commit_every", "engines", "tensor_parallel_size", *cls.operational}
        # Only a budget for thinking that is not the default is a part of the identity.
        if settings.thinking_tokens == THINKING_TOKENS:
            left_out.add("thinking_tokens")
        return settings.model_dump(exclude=left_out)


def share_of(logprobs: Sequence[float], others: Sequence[float]) -> float | None:
    top = max([*logprobs, *others], default=-math.inf)
    mine, theirs = (sum(math.exp(each - top) for each in side) for side in (logprobs, others))
    return mine / (mine + theirs) if top > -math.inf else None


class ThoughtAndRest(NamedTuple):
    thought: str | None
    """None if the model did not think."""
    rest: str | None
    """What follows the thought. None if the thought never ended."""


def split_thought(reply: str, is_open: bool = False) -> ThoughtAndRest:
    """Splits off a thinking model's thought. `is_open` says that the prompt opened one, as some chat templates do."""
    for opening, closing in MARKS:
        before, closed, rest = reply.lstrip().partition(closing)
        # A thought that the template opened has only its closing mark in the reply.
        if closed or before.startswith(opening):
            return ThoughtAndRest(before.removeprefix(opening).strip(), rest if closed else None)
    return ThoughtAndRest(reply.strip(), None) if is_open else ThoughtAndRest(None, reply)


def opens_thought(prompt: str) -> bool:
    return prompt.rstrip().endswith(tuple(opening for opening, _ in MARKS))


def closes_unopened_thought(reply: str) -> bool:
    return any(closing in reply and opening not in reply for opening, closing in MARKS)


def is_part_of_mark(token: str) -> bool:
    return any(token in mark for pair in MARKS for mark in pair)


def finish(
    prompt: str,
    text: str,
    pieces: Sequence[str],
    logprobs: Sequence[float | None] | None,
    one_line: bool,
    is_open: bool = False,
    reasoning: str | None = None,
) -> Completion:
    """Finds the answer in a model's output, and keeps only the answer's own tokens.

    `pieces` are the texts of the tokens. With `one_line`, the answer is the first line that is not blank. `is_open`
    says that the prompt opened a thought, and `reasoning` is a thought that a server has already taken out of `text`.
    """
    thought, rest = split_thought(text, is_open and reasoning is None)
    thought = thought if reasoning is None else reasoning
    answer = (rest or "").strip()
    answer = answer.partition("\n")[0].strip() if one_line else answer
    if rest is None or (not answer and thought is not None):
        return Completion(prompt, error=ONLY_THOUGHT, reasoning=thought or None)
    if logprobs is not None and not answer:
        return Completion(prompt, "", [], token_ends=[])
    if logprobs is None:
        return Completion(prompt, answer, reasoning=thought or None)
    if (located := locate(answer, rest, pieces, one_line)) is None:
        # The tokens do not spell the text. They are still the answer's own, unless a thought or a line is among them.
        are_its_own = thought is None and answer == text.strip()
        return Completion(prompt, answer, known(logprobs) if are_its_own else None, reasoning=thought or None)
    first, ends = located
    own = known(logprobs[first : first + len(ends)])
    return Completion(prompt, answer, own, token_ends=None if own is None else ends, reasoning=thought or None)


def unless_crowded_out(cut: Completion, max_tokens: int, is_thought_hidden: bool = False) -> Completion:
    """Takes a reply that ran into its limit, and fails it if a thought left fewer than `max_tokens` for the answer."""
    length = len(cut.token_logprobs or (cut.text or "").split())
    if (cut.reasoning is None and not is_thought_hidden) or cut.error or length >= max_tokens:
        return cut
    return Completion(cut.prompt, error=ONLY_THOUGHT, reasoning=cut.reasoning)


def locate(answer: str, rest: str, pieces: Sequence[str], one_line: bool) -> tuple[int, list[int]] | None:
    """Finds the index of the answer's first token, and the offset in `answer` at which each of its tokens ends.

    `rest` is the output after any thought, and starts with `answer`. The result is None if the pieces do not hold it.
    """
    spelled = "".join(pieces)
    if (start := spelled.rfind(rest.strip())) < 0:
        return None
    ends = list(accumulate(map(len, pieces)))
    # A token that holds only the first bytes of a character has no text, and ends where that character's last does.
    for index in reversed(range(len(pieces) - 1)):
        if not pieces[index]:
            ends[index] = ends[index + 1]
    # Many tokenizers write the space before a number as a token of its own, which is part of the answer.
    first = bisect_right(ends, len(spelled[:start].rstrip(" ")))
    last = bisect_right(ends, ends[bisect_left(ends, start + len(answer))]) if one_line else len(ends)
    return first, [min(max(end - start, 0), len(answer)) for end in ends[first:last]]
