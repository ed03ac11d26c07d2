"""Any server that speaks OpenAI's chat or completions API."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import cached_property
from itertools import islice
from threading import Event
from typing import Any
from urllib.parse import urlsplit

import openai

from exposure.errors import ExposureError
from exposure.models.engines.base import (
    EMPTY,
    NO_PROMPT_LOGPROBS,
    REJECTED,
    TOO_LONG,
    UNAVAILABLE,
    UNREADABLE,
    Completion,
    Likelihoods,
    RegisteredEngine,
    Sampling,
    closes_unopened_thought,
    finish,
    is_outage,
    known,
    share_of,
    split_thought,
    unless_crowded_out,
)
from exposure.models.engines.server import (
    NO_THINKING,
    PLAIN_DECODING,
    OpenAISettings,
    Reply,
    Server,
    is_too_long,
    warn_once,
)
from exposure.models.hub import sign_of_a_base_model
from exposure.models.prompts import Prompt

__all__ = ["OpenAIEngine", "OpenAISettings"]

_ABOUT_CHAT = re.compile(r"chat.template|not a chat model", re.IGNORECASE)
_MOST_ALTERNATIVES = 20
_PROBE = Prompt(chat="Say yes.", plain="Yes")
_PROBE_TOKENS, _PROBE_THINKING_TOKENS = 16, 512
_PROBE_STATEMENT = "The river runs to the sea."
# The start token of nearly all models whose tokenizer adds none itself, such as GPT-2, Pythia, OLMo and Qwen.
_COMMON_START = "<|endoftext|>"
_ECHO = {"max_tokens": 1, "temperature": 0, "logprobs": 1, "echo": True}
_BAD_KEY = (openai.AuthenticationError, openai.PermissionDeniedError)
_NEVER_ABOUT_THE_PROMPT = (401, 402, 408, 429)
_PASSING_FAILURES = (openai.APIConnectionError, openai.RateLimitError, openai.InternalServerError)


class OpenAIEngine(RegisteredEngine):
    settings_type = OpenAISettings
    operational = ("api_key_env", "concurrency", "retries", "timeout", "first_address")
    step = 256

    @classmethod
    def revision(cls, settings: OpenAISettings) -> str:
        if settings.name is None:
            raise ExposureError("model=openai needs model.name: the name that the server knows the model by")
        return super().revision(settings)

    @classmethod
    def identity(cls, settings: OpenAISettings) -> dict[str, object]:
        """It holds no port and no headers. `exposure.store.servers` finds out which model is at an address."""
        address = urlsplit(settings.first_address or settings.base_url)
        where = f"{address.hostname}{address.path.rstrip('/')}"
        return super().identity(settings) | {"base_url": where, "options": settings.request_fields}

    @classmethod
    def prompting(cls, settings: OpenAISettings, revision: str) -> str:
        if settings.chat is None and (sign := sign_of_a_served_base_model(settings, listing_of(settings))):
            return f"as a base model, since {sign}"
        return super().prompting(settings, revision)

    def __init__(self, settings: OpenAISettings, revision: str = "") -> None:
        self._settings, self._server = settings, Server(settings)
        self._chat = bool(settings.chat)
        if settings.chat is None:
            self._chat = not sign_of_a_served_base_model(settings, listing_of(settings))
        self._thinks = self._is_open = False
        self._probe(may_switch=settings.chat is None)

    def generate(
        self, prompts: Sequence[Prompt], max_tokens: int, sampling: Sampling | None = None
    ) -> list[Completion]:
        def complete(number: int, text: str) -> Completion:
            drawn = sampling and {
                "temperature": sampling.temperature,
                "top_p": sampling.top_p,
                "seed": sampling.seeds[number],
            }
            reply = self._ask(text, max_tokens, drawn or {})
            if reply.text.strip() and not reply.tokens.pieces and self._takes_logprobs:
                warn_once(
                    f"{self._server.where} gives no log-probabilities, so the confidences that need them will be empty"
                )
            completion = self._finish(text, reply, one_line=not self._chat)
            # A base model may write on after its answer's line, which is then whole.
            is_cut = reply.is_cut and reply.text.rstrip(" ").endswith(completion.text or "")
            return unless_crowded_out(completion, max_tokens, reply.reasoning == "") if is_cut else completion

        return self._each(list(map(self._text_of, prompts)), complete)

    def choose(self, prompts: Sequence[Prompt], word: str, other: str) -> list[Completion]:
        """The API shows only the 20 likeliest tokens. If neither word is among them, the share is None."""

        def weigh(_: int, text: str) -> Completion:
            if not self._takes_logprobs:
                return Completion(text)
            alternatives = {"top_logprobs" if self._chat else "logprobs": _MOST_ALTERNATIVES}
            if (reply := self._ask(text, 1, alternatives, one_line=False)).error:
                return Completion(text, error=reply.error)
            ranked = self._likeliest(text, reply)
            sides = (
                [logprob for token, logprob in ranked if token.strip().lower() == each.lower()]
                for each in (word, other)
            )
            return Completion(text, share=share_of(*sides))

        return self._each(list(map(self._text_of, prompts)), weigh)

    def likelihoods(self, groups: Sequence[Sequence[str]]) -> list[Likelihoods]:
        def read(_: int, text: str) -> Completion:
            logprobs = _echoed(reply := self._server.ask(text, False, _ECHO))
            return Completion(
                text, token_logprobs=logprobs, error=None if logprobs else reply.error or NO_PROMPT_LOGPROBS
            )

        texts = [opening + each for group in groups for opening in [self._opening(group)] for each in group]
        replies, found = iter(self._each(texts, read)), []
        for group in groups:
            own = list(islice(replies, len(group)))
            errors = [each.error for each in own if each.error]
            totals = None if errors else [sum(each.token_logprobs or ()) for each in own]
            found.append(Likelihoods(totals, max(errors, key=is_outage, default=None)))
        return found

    def close(self) -> None:
        self._server.close()

    def _opening(self, statements: Sequence[str]) -> str:
        """A prompt's first token has no probability, so something must come before statements that differ in it."""
        if self._start is not None:
            return self._start
        return "" if len({each.partition(" ")[0] for each in statements}) == 1 else "\n"

    @cached_property
    def _start(self) -> str | None:
        """The text that gives a statement a start token: empty if the server adds one, and None if none is known."""
        where, text = self._server.where, _COMMON_START + _PROBE_STATEMENT
        problem = "it does not echo them"
        try:
            reply = self._server.ask(_PROBE_STATEMENT, False, _ECHO)
            if _echoed(reply) and "river" in "".join(pieces := reply.tokens.pieces):
                if not pieces[0] or re.fullmatch(r"[<\[]\S+[>\]]", pieces[0]):
                    return ""
                is_one_token = self._server.ask(text, False, _ECHO).tokens.pieces[:1] == [_COMMON_START]
                return _COMMON_START if is_one_token else None
        except (openai.APIConnectionError, openai.RateLimitError) as error:
            raise ExposureError(f"{where} does not answer: {self._server.quote(error)}") from None
        except openai.OpenAIError as error:
            problem = self._server.quote(error)
        raise ExposureError(
            f"ranking needs the log-probabilities of a prompt, and {where} gives none ({problem}). "
            "Use model=transformers, model=vllm or a vLLM server, or leave ranking out of answer.protocols"
        )

    def _likeliest(self, text: str, reply: Reply) -> list[tuple[str, float]]:
        """The tokens that were likeliest at the start of the answer, which for a thinking model follows its thought."""
        tokens = reply.tokens
        if not any(tokens.likeliest):
            warn_once(f"{self._server.where} lists no likeliest tokens, so the confidence p_true will be empty")
            return []
        if not self._has_thought(reply):
            return tokens.likeliest[0]
        own = self._finish(text, reply, one_line=False).token_logprobs
        return tokens.likeliest[len(tokens.pieces) - len(own)] if own else []

    def _each(self, texts: Sequence[str], call: Callable[[int, str], Completion]) -> list[Completion]:
        outages: list[str] = []
        give_up = Event()
        failures_in_a_row = 0

        def attempt(number: int, text: str) -> Completion:
            nonlocal failures_in_a_row
            if not text or give_up.is_set():
                return Completion(text, error=outages[-1] if text else EMPTY)
            try:
                completion = call(number, text)
                failures_in_a_row = 0
                return completion
            except openai.OpenAIError as error:
                if is_outage(reason := self._reason_for(error)):
                    outages.append(reason)
                    failures_in_a_row += 1
                    # A server that is gone would otherwise cost every remaining prompt its full back-off.
                    if failures_in_a_row > self._settings.concurrency:
                        give_up.set()
                return Completion(text, error=reason)

        with ThreadPoolExecutor(self._settings.concurrency) as pool:
            return list(pool.map(attempt, range(len(texts)), texts))

    def _reason_for(self, error: openai.OpenAIError) -> str:
        """Hosts use 400 and 403 both for one prompt and for the whole account. A harmless prompt tells them apart."""
        if is_too_long(error):
            return TOO_LONG
        if not isinstance(error, openai.APIStatusError) or isinstance(error, openai.InternalServerError):
            return UNAVAILABLE
        if error.status_code not in _NEVER_ABOUT_THE_PROMPT:
            with suppress(openai.OpenAIError):
                self._request(self._text_of(_PROBE), _PROBE_TOKENS, {})
                return f"{REJECTED}: {self._server.quote(error)}"
        cause = self._about_the_key(error) if isinstance(error, _BAD_KEY) else self._server.quote(error)
        return f"{UNAVAILABLE}: {cause}"

    def _about_the_key(self, error: openai.OpenAIError) -> str:
        problem = "refused the key in" if self._server.has_key else "needs a key in"
        return f"{self._server.where} {problem} {self._settings.api_key_env}: {self._server.quote(error)}"

    def _probe(self, may_switch: bool) -> None:
        """Finds out whether the model has a chat template and whether it thinks, or else why it cannot be used."""
        where, quote, settings = self._server.where, self._server.quote, self._settings
        try:
            reply = self._request(self._text_of(_PROBE), _PROBE_TOKENS if self._chat else 1, {})
            # A thought that the chat template opened can be told from an answer only by the mark that closes it.
            if self._chat and reply.is_cut and not self._has_thought(reply):
                reply = self._request_with_room(_PROBE.chat, _PROBE_TOKENS, _PROBE_THINKING_TOKENS, {})
        except _BAD_KEY as error:
            raise ExposureError(self._about_the_key(error)) from None
        except _PASSING_FAILURES as error:
            raise ExposureError(f"{where} does not answer: {quote(error)}") from None
        except openai.OpenAIError as error:
            if not (may_switch and (isinstance(error, openai.NotFoundError) or _ABOUT_CHAT.search(str(error)))):
                raise ExposureError(f"{where} refused model {settings.name}: {quote(error)}") from None
            lacking, form = ("chat", "base") if self._chat else ("plain completions", "chat")
            self._chat = not self._chat
            self._probe(may_switch=False)
            warn_once(f"{where} has no {lacking} for {settings.name}, so it is prompted as a {form} model")
        else:
            if reply.error == UNREADABLE:
                raise ExposureError(f"{where} refused model {settings.name}: the reply is not in OpenAI's format")
            self._thinks, self._is_open = self._has_thought(reply), closes_unopened_thought(reply.text)

    @property
    def _takes_logprobs(self) -> bool:
        return not self._server.refuses("logprobs", True if self._chat else 1)

    def _text_of(self, prompt: Prompt) -> str:
        return prompt.chat if self._chat else prompt.plain

    def _has_thought(self, reply: Reply) -> bool:
        return reply.reasoning is not None or split_thought(reply.text).thought is not None

    def _ask(self, text: str, max_tokens: int, more: Mapping[str, Any], one_line: bool = True) -> Reply:
        """Asks again if a blank line or an unforeseen thought kept the model from reaching its answer."""
        if not self._thinks:
            stops = one_line and not self._chat
            reply = self._request(text, max_tokens, {**more, "stop": ["\n"]} if stops else more)
            if stops and not reply.text.strip() and not reply.error:
                reply, stops = self._request(text, max_tokens, more), False
            if not (self._has_thought(reply) and (reply.is_cut or stops)):
                return reply
        return self._request_with_room(text, max_tokens, self._settings.thinking_tokens, more)

    def _request_with_room(self, text: str, max_tokens: int, room: int, more: Mapping[str, Any]) -> Reply:
        """Allows `room` more tokens for a thought, or fewer if the model's context has no space for that many."""
        try:
            return self._request(text, max_tokens + room, more)
        except openai.OpenAIError as error:
            if not (room and is_too_long(error)):
                raise
        return self._request_with_room(text, max_tokens, room // 2, more)

    def _request(self, text: str, max_tokens: int, more: Mapping[str, Any]) -> Reply:
        fields = {"max_tokens": max_tokens, "temperature": 0, "logprobs": True if self._chat else 1}
        decoding = PLAIN_DECODING | NO_THINKING if self._chat else PLAIN_DECODING
        return self._server.ask(text, self._chat, {**fields, **decoding, **more})

    def _finish(self, prompt: str, reply: Reply, one_line: bool) -> Completion:
        if reply.error:
            return Completion(prompt, error=reply.error)
        tokens, is_open = reply.tokens, self._is_open and reply.is_cut
        logprobs = tokens.logprobs if tokens.pieces else None
        return finish(prompt, reply.text, tokens.pieces, logprobs, one_line, is_open, reply.reasoning)


def listing_of(settings: OpenAISettings) -> dict[str, Any]:
    """The model's entry in its server's list, if there is one."""
    with closing(Server(settings)) as server:
        return server.models().get(str(settings.name), {})


def sign_of_a_served_base_model(settings: OpenAISettings, listing: Mapping[str, Any]) -> str | None:
    """vLLM lists as `root` the hub name or folder that it has loaded, whatever name it serves the model under."""
    loaded = str(listing.get("root") or settings.name)
    return sign_of_a_base_model(loaded, "" if os.path.isdir(loaded) else None)


def _echoed(reply: Reply) -> list[float] | None:
    """The log-probabilities of the prompt's tokens after the first, without that of any token that was written."""
    own = known(reply.tokens.logprobs[1 : reply.prompt_tokens])
    return own if own and len(own) == reply.prompt_tokens - 1 else None
