"""The base of the engines that load a model, so that all of them get the same tokens and stop at the same ones."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from exposure.errors import ExposureError
from exposure.models.engines.base import EMPTY, TOO_LONG, Completion, RegisteredEngine, Sampling, finish, share_of
from exposure.models.hub import end_tokens_of, load_tokenizer
from exposure.quiz.prompts import Prompt
from exposure.settings import LoadedModelSettings

Continuation = tuple[list[int], list[float]]
"""Tokens, and the log-probability of each."""


class Tokeniser:
    def __init__(self, settings: LoadedModelSettings, revision: str) -> None:
        self._tokenizer = load_tokenizer(settings.name, revision, settings.trust_remote_code)
        has_template = bool(self._tokenizer.chat_template)
        if settings.chat and not has_template:
            raise ExposureError(f"model.chat is true, but {settings.name} has no chat template")
        self._chat = has_template if settings.chat is None else settings.chat

    def encode(self, prompt: Prompt) -> tuple[str, list[int]]:
        text = self._render(prompt)
        # A chat template writes its own start token; adding another would double it.
        # The tokenizer need not warn of a long prompt, which gets an error of its own.
        return text, self._tokenizer(text, add_special_tokens=not self._chat, verbose=False)["input_ids"]

    def _render(self, prompt: Prompt) -> str:
        text = prompt.chat if self._chat else prompt.plain
        # Corpus text that spells a control token must stay text.
        for special in self._tokenizer.all_special_tokens:
            text = text.replace(special, f"{special[0]}\u200b{special[1:]}")
        if not self._chat:
            return text
        return self._tokenizer.apply_chat_template(
            [{"role": "user", "content": text}],
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=False,
        )


class InProcessEngine(Tokeniser, RegisteredEngine):
    _context_length: int

    def __init__(self, settings: LoadedModelSettings, revision: str) -> None:
        super().__init__(settings, revision)
        ends = [self._tokenizer.eos_token_id, *end_tokens_of(settings.name, revision)]
        self._end_tokens = {token for token in ends if token is not None}

    @abstractmethod
    def _continue(self, prompts: list[list[int]], max_tokens: int, sampling: Sampling | None) -> list[Continuation]:
        """Continues each prompt up to and including one of `_stop_tokens`.

        The log-probabilities must be the model's own, before any temperature is applied.
        """

    @abstractmethod
    def _next_logprobs(self, prompts: list[list[int]], tokens: list[int]) -> list[list[float]]:
        """For each prompt, the log-probability that each of these tokens comes next."""

    @abstractmethod
    def close(self) -> None: ...

    @cached_property
    def _stop_tokens(self) -> list[int]:
        if self._chat:
            return sorted(self._end_tokens)
        pieces = self._tokenizer.batch_decode([[token] for token in range(len(self._tokenizer))])
        return sorted(self._end_tokens | {token for token, piece in enumerate(pieces) if "\n" in piece})

    def generate(
        self, prompts: Sequence[Prompt], max_tokens: int, sampling: Sampling | None = None
    ) -> list[Completion]:
        completions, fitting = self._prepare(prompts, max_tokens)
        sampling = sampling and replace(sampling, seeds=[sampling.seeds[index] for index in fitting])
        continuations = self._continue(list(fitting.values()), max_tokens, sampling) if fitting else []
        for index, (answer, logprobs) in zip(fitting, continuations, strict=True):
            answer = answer[:-1] if answer and answer[-1] in self._end_tokens else answer
            pieces = [self._tokenizer.decode([token]) for token in answer]
            text = self._tokenizer.decode(answer, skip_special_tokens=True)
            completions[index] = finish(completions[index].prompt, text, pieces, logprobs, one_line=not self._chat)
        return completions

    def choose(self, prompts: Sequence[Prompt], word: str, other: str) -> list[Completion]:
        completions, fitting = self._prepare(prompts, 1)
        mine, theirs = self._spellings(word), self._spellings(other)
        found = self._next_logprobs(list(fitting.values()), mine + theirs) if fitting and mine and theirs else []
        for index, logprobs in zip(fitting, found, strict=False):
            completions[index] = Completion(
                completions[index].prompt, share=share_of(logprobs[: len(mine)], logprobs[len(mine) :])
            )
        return completions

    def _prepare(self, prompts: Sequence[Prompt], max_tokens: int) -> tuple[list[Completion], dict[int, list[int]]]:
        """Gives each prompt a failure, for the caller to replace, and the tokens of the prompts that fit, by index."""
        encoded = list(map(self.encode, prompts))
        fitting = {n: ids for n, (_, ids) in enumerate(encoded) if 0 < len(ids) <= self._context_length - max_tokens}
        return [Completion(text, error=TOO_LONG if ids else EMPTY) for text, ids in encoded], fitting

    def _spellings(self, word: str) -> list[int]:
        """The tokens that are the whole word, in any case and with or without a space before it."""
        forms = [space + form for form in (word, word.lower(), word.upper()) for space in ("", " ")]
        tokens = {self._tokenizer(form, add_special_tokens=False)["input_ids"][0] for form in forms}
        return sorted(token for token in tokens if self._tokenizer.decode([token]).strip().lower() == word.lower())
