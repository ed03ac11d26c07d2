"""What the engines that hold a model share: they get the same tokens and stop at the same ones."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from exposure.errors import ExposureError
from exposure.models.engines.base import EMPTY, TOO_LONG, Completion, finish
from exposure.models.hub import load_generation_config, load_tokenizer
from exposure.quiz.prompts import Prompt
from exposure.settings import LoadedModelSettings

Continuation = tuple[list[int], list[float]]
"""Tokens, and the log-probability of each."""


class InProcessEngine(ABC):
    _context_length: int

    def __init__(self, settings: LoadedModelSettings, revision: str) -> None:
        self._tokenizer = load_tokenizer(settings.name, revision, settings.trust_remote_code)
        has_template = bool(self._tokenizer.chat_template)
        if settings.chat and not has_template:
            raise ExposureError(f"model.chat is true, but {settings.name} has no chat template")
        self._chat = has_template if settings.chat is None else settings.chat
        ends = [self._tokenizer.eos_token_id]
        with suppress(ExposureError):
            more = load_generation_config(settings.name, revision).eos_token_id
            ends += more if isinstance(more, list) else [more]
        self._end_tokens = {token for token in ends if token is not None}

    @abstractmethod
    def _continue(self, prompts: list[list[int]], max_tokens: int) -> list[Continuation]:
        """Greedy decoding, up to and including one of `_stop_tokens`."""

    @abstractmethod
    def close(self) -> None: ...

    @cached_property
    def _stop_tokens(self) -> list[int]:
        if self._chat:
            return sorted(self._end_tokens)
        pieces = self._tokenizer.batch_decode([[token] for token in range(len(self._tokenizer))])
        return sorted(self._end_tokens | {token for token, piece in enumerate(pieces) if "\n" in piece})

    def generate(self, prompts: Sequence[Prompt], max_tokens: int) -> list[Completion]:
        texts = [self._render(prompt) for prompt in prompts]
        # A chat template writes its own start token; adding another would double it.
        tokens = [self._tokenizer(text, add_special_tokens=not self._chat)["input_ids"] for text in texts]
        completions = [
            Completion(text, error=TOO_LONG if ids else EMPTY) for text, ids in zip(texts, tokens, strict=True)
        ]
        fitting = [index for index, ids in enumerate(tokens) if 0 < len(ids) <= self._context_length - max_tokens]
        continuations = self._continue([tokens[index] for index in fitting], max_tokens) if fitting else []
        for index, (answer, logprobs) in zip(fitting, continuations, strict=True):
            answer = answer[:-1] if answer and answer[-1] in self._end_tokens else answer
            pieces = [self._tokenizer.decode([token]) for token in answer]
            text = self._tokenizer.decode(answer, skip_special_tokens=True)
            completions[index] = finish(texts[index], text, pieces, logprobs, one_line=not self._chat)
        return completions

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
