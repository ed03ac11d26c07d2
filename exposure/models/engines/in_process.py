"""The base of the engines that load a model, so that all of them get the same tokens and stop at the same ones."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress

from exposure.errors import ExposureError
from exposure.identity import fingerprint, key
from exposure.models.engines.base import (
    EMPTY,
    ONLY_THOUGHT,
    TOO_LONG,
    Completion,
    Likelihoods,
    RegisteredEngine,
    Sampling,
    finish,
    is_part_of_mark,
    opens_thought,
    share_of,
    split_thought,
    unless_crowded_out,
)
from exposure.models.hub import end_tokens_of, has_chat_template, load_tokenizer, sign_of_a_base_model
from exposure.models.prompts import Prompt
from exposure.settings import LoadedModelSettings

Continuation = tuple[list[int], list[float]]
"""Tokens, and the log-probability of each."""
_MOST_STATEMENTS = 16_384


class Tokeniser:
    def __init__(self, settings: LoadedModelSettings, revision: str) -> None:
        self._tokenizer = load_tokenizer(settings.name, revision, settings.trust_remote_code)
        has_template = bool(self._tokenizer.chat_template)
        if settings.chat and not has_template:
            raise ExposureError(f"model.chat is true, but {settings.name} has no chat template")
        self._chat = bool(settings.chat)
        if settings.chat is None:
            self._chat = has_template and not sign_of_a_base_model(settings.name, revision)

    def encode(self, prompt: Prompt) -> tuple[str, list[int]]:
        text = self._render(prompt)
        # A chat template writes its own start token; adding another would double it.
        # The tokenizer need not warn of a long prompt, which gets an error of its own.
        return text, self._tokenizer(text, add_special_tokens=not self._chat, verbose=False)["input_ids"]

    def encode_statements(self, statements: Sequence[str]) -> list[list[int]]:
        """Each statement follows a start token, so that its first word has a probability too."""
        start = self._tokenizer.bos_token_id
        start = self._tokenizer.eos_token_id if start is None else start
        if start is None:
            raise ExposureError(f"{self._tokenizer.name_or_path} has no start or end token, so it cannot rank")
        encoded = self._tokenizer(list(map(self._as_text, statements)), add_special_tokens=False, verbose=False)
        return [[start, *ids] for ids in encoded["input_ids"]]

    @cached_property
    def _special_tokens(self) -> list[str]:
        return self._tokenizer.all_special_tokens

    def _as_text(self, text: str) -> str:
        """Corpus text that spells a control token must stay text."""
        for special in self._special_tokens:
            text = text.replace(special, f"{special[0]}\u200b{special[1:]}")
        return text

    def _render(self, prompt: Prompt) -> str:
        text = self._as_text(prompt.chat if self._chat else prompt.plain)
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

    @classmethod
    def prompting(cls, settings: LoadedModelSettings, revision: str) -> str:
        if settings.chat is not None:
            return super().prompting(settings, revision)
        if not has_chat_template(settings.name, revision):
            return "as a base model, since it has no chat template"
        sign = sign_of_a_base_model(settings.name, revision)
        return f"as a base model, since {sign}" if sign else "as a chat model, with its own template"

    @classmethod
    def with_chat_decided(cls, settings: LoadedModelSettings, revision: str) -> LoadedModelSettings:
        name = settings.name
        is_base = settings.chat is None and has_chat_template(name, revision) and sign_of_a_base_model(name, revision)
        return settings.model_copy(update={"chat": False}) if is_base else settings

    def __init__(self, settings: LoadedModelSettings, revision: str) -> None:
        super().__init__(settings, revision)
        ends = [self._tokenizer.eos_token_id, *end_tokens_of(settings.name, revision)]
        self._end_tokens = {token for token in ends if token is not None}
        self._thinking_tokens = settings.thinking_tokens
        self._is_open = self._chat and opens_thought(self._render(Prompt("?", "?")))
        self._thinks = self._is_open

    @abstractmethod
    def _continue(self, prompts: list[list[int]], limits: list[int], sampling: Sampling | None) -> list[Continuation]:
        """Continues each prompt up to and including one of `_stop_tokens`, or for as many tokens as its limit.

        The log-probabilities must be the model's own, before any temperature is applied.
        """

    @abstractmethod
    def _next_logprobs(self, prompts: list[list[int]], tokens: list[int]) -> list[list[float]]:
        """For each prompt, the log-probability that each of these tokens comes next."""

    @abstractmethod
    def _total_logprobs(self, groups: list[list[list[int]]]) -> list[list[float]]:
        """For each sequence of each group, the sum of the log-probabilities of all its tokens but the first."""

    @abstractmethod
    def close(self) -> None: ...

    @cached_property
    def _stop_tokens(self) -> list[int]:
        if self._chat:
            return sorted(self._end_tokens)
        pieces = self._tokenizer.batch_decode([[token] for token in range(len(self._tokenizer))])
        return sorted(self._end_tokens | {token for token, piece in enumerate(pieces) if "\n" in piece})

    @cached_property
    def _hidden_tokens(self) -> set[int]:
        """The control tokens that are left out of a reply. Those that mark a thought are needed to find the answer."""
        added = self._tokenizer.added_tokens_decoder.items()
        special = {token for token, each in added if each.special} | set(self._tokenizer.all_special_ids)
        return {token for token in special if not is_part_of_mark(self._tokenizer.decode([token]))} | self._end_tokens

    def generate(
        self, prompts: Sequence[Prompt], max_tokens: int, sampling: Sampling | None = None
    ) -> list[Completion]:
        completions, fitting = self._prepare(prompts, max_tokens)
        for index, (tokens, logprobs) in self._write(fitting, max_tokens, sampling).items():
            completion = self._finish(completions[index].prompt, tokens, logprobs, one_line=not self._chat)
            is_cut = bool(tokens) and tokens[-1] not in self._stop_tokens
            completions[index] = unless_crowded_out(completion, max_tokens) if is_cut else completion
        return completions

    def choose(self, prompts: Sequence[Prompt], word: str, other: str) -> list[Completion]:
        completions, fitting = self._prepare(prompts, 1)
        if self._thinks:
            for index, (tokens, logprobs) in self._write(fitting, 1, None).items():
                reply = self._finish(completions[index].prompt, tokens, logprobs, one_line=False)
                if reply.token_logprobs:
                    written = [token for token in tokens if token not in self._end_tokens]
                    fitting[index] += written[: -len(reply.token_logprobs)]
                else:
                    completions[index] = Completion(reply.prompt, error=ONLY_THOUGHT)
                    del fitting[index]
        mine, theirs = self._spellings(word), self._spellings(other)
        found = self._next_logprobs(list(fitting.values()), mine + theirs) if fitting and mine and theirs else []
        for index, logprobs in zip(fitting, found, strict=False):
            completions[index] = Completion(
                completions[index].prompt, share=share_of(logprobs[: len(mine)], logprobs[len(mine) :])
            )
        return completions

    def likelihoods(self, groups: Sequence[Sequence[str]]) -> list[Likelihoods]:
        found: list[Likelihoods] = []
        step = max(1, _MOST_STATEMENTS // max(map(len, groups), default=1))
        for first in range(0, len(groups), step):
            encoded = list(map(self.encode_statements, groups[first : first + step]))
            # vLLM needs room to write one token.
            fits = [max(map(len, group)) < self._context_length for group in encoded]
            totals = iter(self._total_logprobs(list(compress(encoded, fits))) if any(fits) else ())
            found += [Likelihoods(next(totals)) if does_fit else Likelihoods(error=TOO_LONG) for does_fit in fits]
        return found

    def _write(
        self, prompts: dict[int, list[int]], max_tokens: int, sampling: Sampling | None
    ) -> dict[int, Continuation]:
        """Continues the prompts in rounds. Only a reply that starts with a thought or a blank line needs a second."""
        written: dict[int, Continuation] = {index: ([], []) for index in prompts}
        while limits := {
            index: limit
            for index, (tokens, _) in written.items()
            if (limit := self._tokens_left(len(prompts[index]), tokens, max_tokens)) > 0
        }:
            drawn = sampling and replace(
                sampling, seeds=[_seed_after(sampling.seeds[index], len(written[index][0])) for index in limits]
            )
            more = self._continue([prompts[index] + written[index][0] for index in limits], [*limits.values()], drawn)
            for index, (tokens, logprobs) in zip(limits, more, strict=True):
                written[index] = written[index][0] + tokens, written[index][1] + logprobs
        return written

    def _tokens_left(self, prompt_length: int, written: list[int], max_tokens: int) -> int:
        if written and written[-1] in self._end_tokens:
            return 0
        thought, rest = split_thought(self._decode(written), self._is_open)
        if not self._chat and "\n" in (rest or "").lstrip():
            return 0
        self._thinks |= thought is not None
        limit = max_tokens + (0 if thought is None else self._thinking_tokens)
        return min(limit, self._context_length - prompt_length) - len(written)

    def _finish(self, prompt: str, tokens: list[int], logprobs: list[float], one_line: bool) -> Completion:
        tokens = tokens[:-1] if tokens and tokens[-1] in self._end_tokens else tokens
        pieces = self._pieces(tokens)
        return finish(prompt, self._decode(tokens), pieces, logprobs[: len(tokens)], one_line, self._is_open)

    def _decode(self, tokens: list[int]) -> str:
        return self._tokenizer.decode([token for token in tokens if token not in self._hidden_tokens]) if tokens else ""

    def _pieces(self, tokens: list[int]) -> list[str]:
        """The text that each token adds. A token decoded alone may lose its space, or be only part of a character."""
        pieces, start, done = [], 0, 0
        for end in range(1, len(tokens) + 1):
            before, text = self._decode(tokens[start:done]), self._decode(tokens[start:end])
            if text == before or (text.endswith("\ufffd") and end < len(tokens)):
                pieces.append("")
            else:
                pieces.append(text[len(before) :])
                start, done = done, end
        return pieces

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


def _seed_after(seed: int, tokens: int) -> int:
    """A reply that goes on in a second round must not draw the random numbers of its first again."""
    return key(fingerprint(seed, tokens)) % 2**31 if tokens else seed
