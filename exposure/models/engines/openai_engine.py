"""Any server that speaks OpenAI's chat or completions API."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Event, Lock
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt, field_validator

from exposure.errors import ExposureError
from exposure.models.engines.base import (
    EMPTY,
    TOO_LONG,
    UNAVAILABLE,
    Completion,
    RegisteredEngine,
    Sampling,
    finish,
    share_of,
)
from exposure.progress import say
from exposure.quiz.prompts import Prompt
from exposure.settings import EngineSettings, Options, Text

_ABOUT_LENGTH = re.compile(r"context|too long|too large|maximum.*(?:length|tokens)", re.IGNORECASE)
_ABOUT_CHAT = re.compile(r"chat.template|not a chat model", re.IGNORECASE)
_END_TOKEN = re.compile(r"<\S+>|")
_MOST_ALTERNATIVES = 20
_PROBE = Prompt(chat="Say yes.", plain="Yes")
_PASSING_FAILURES = (openai.APIConnectionError, openai.RateLimitError, openai.InternalServerError)
_SET_BY_US = (
    "model",
    "messages",
    "prompt",
    "max_tokens",
    "temperature",
    "top_p",
    "seed",
    "logprobs",
    "top_logprobs",
    "stop",
)
_CLIENT_ARGUMENTS = ("extra_body", "extra_query", "timeout")
_WARNING_LOCK = Lock()


class OpenAISettings(EngineSettings):
    base_url: str
    api_key_env: Text
    concurrency: PositiveInt
    retries: NonNegativeInt
    timeout: PositiveFloat
    options: Options

    @field_validator("base_url")
    @classmethod
    def _holds_no_secret(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("must start with http:// or https://")
        if parts.username or parts.password or parts.query:
            raise ValueError("must hold no credentials or query; put the key in OPENAI_API_KEY")
        return url

    @field_validator("options")
    @classmethod
    def _headers_can_be_sent(cls, options: dict[str, Any]) -> dict[str, Any]:
        headers = options.get("extra_headers", {})
        if not isinstance(headers, dict):
            raise ValueError("give each header as extra_headers.NAME=VALUE")
        if not all(text.isascii() and text.isprintable() for pair in headers.items() for text in map(str, pair)):
            raise ValueError("extra_headers has characters that HTTP cannot carry")
        return options

    @property
    def headers(self) -> dict[str, str]:
        return {name: str(value) for name, value in self.options.get("extra_headers", {}).items()}

    @property
    def request_fields(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if name != "extra_headers"}


class OpenAIEngine(RegisteredEngine):
    settings_type = OpenAISettings
    operational = ("api_key_env", "concurrency", "retries", "timeout")
    step = 256

    @classmethod
    def revision(cls, settings: OpenAISettings) -> str:
        if settings.name is None:
            raise ExposureError("model=openai needs model.name: the name that the server knows the model by")
        return super().revision(settings)

    @classmethod
    def identity(cls, settings: OpenAISettings) -> dict[str, object]:
        """A server that comes back on another port, or wants other headers, still gives the same answers."""
        address = urlsplit(settings.base_url)
        where = f"{address.hostname}{address.path.rstrip('/')}"
        return super().identity(settings) | {"base_url": where, "options": settings.request_fields}

    def __init__(self, settings: OpenAISettings, revision: str = "") -> None:
        self._settings, self._where = settings, f"the server at {settings.base_url}"
        _warn_of_options(settings.request_fields)
        self._key = os.environ.get(settings.api_key_env, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ExposureError(f"the key in {settings.api_key_env} has characters that HTTP cannot carry")
        # The client retries with exponential back-off, and honours Retry-After.
        self._client = openai.OpenAI(
            base_url=settings.base_url,
            api_key=self._key or "none",
            max_retries=settings.retries,
            timeout=settings.timeout,
            default_headers=settings.headers,
        )
        self._chat, self._logprobs = settings.chat is not False, True
        self._probe()

    def generate(
        self, prompts: Sequence[Prompt], max_tokens: int, sampling: Sampling | None = None
    ) -> list[Completion]:
        def complete(number: int) -> Completion:
            drawn = sampling and {
                "temperature": sampling.temperature,
                "top_p": sampling.top_p,
                "seed": sampling.seeds[number],
            }
            return self._complete(prompts[number], max_tokens, drawn or {})

        return self._each(prompts, complete)

    def choose(self, prompts: Sequence[Prompt], word: str, other: str) -> list[Completion]:
        """The API shows only the 20 likeliest tokens. If neither word is among them, the share is None."""

        def weigh(number: int) -> Completion:
            ranked = self._likeliest(prompts[number]) if self._logprobs else []
            if self._logprobs and not ranked:
                _warn_once(f"{self._where} lists no likeliest tokens, so the confidence p_true will be empty")
            sides = (
                [logprob for token, logprob in ranked if token.strip().lower() == each.lower()]
                for each in (word, other)
            )
            return Completion(self._text_of(prompts[number]), share=share_of(*sides))

        return self._each(prompts, weigh)

    def _likeliest(self, prompt: Prompt) -> list[tuple[str, float]]:
        found = self._request(prompt, 1, {"top_logprobs" if self._chat else "logprobs": _MOST_ALTERNATIVES}).logprobs
        if not self._chat:
            return list(found.top_logprobs[0].items()) if found and found.top_logprobs else []
        ranked = found and found.content and found.content[0].top_logprobs
        return [(each.token, each.logprob) for each in ranked or ()]

    def _each(self, prompts: Sequence[Prompt], call: Callable[[int], Completion]) -> list[Completion]:
        give_up = Event()
        failures_in_a_row = 0

        def attempt(number: int) -> Completion:
            nonlocal failures_in_a_row
            text = self._text_of(prompts[number])
            if not text or give_up.is_set():
                return Completion(text, error=UNAVAILABLE if text else EMPTY)
            try:
                completion = call(number)
                failures_in_a_row = 0
                return completion
            except openai.OpenAIError as error:
                if getattr(error, "status_code", None) in (400, 413, 422):
                    too_long = _ABOUT_LENGTH.search(str(error))
                    return Completion(text, error=TOO_LONG if too_long else f"rejected: {self._quote(error)}")
                failures_in_a_row += 1
                # A server that is gone would otherwise cost every remaining prompt its full back-off.
                if failures_in_a_row > self._settings.concurrency:
                    give_up.set()
                return Completion(text, error=UNAVAILABLE)

        with ThreadPoolExecutor(self._settings.concurrency) as pool:
            return list(pool.map(attempt, range(len(prompts))))

    def close(self) -> None:
        self._client.close()

    def _probe(self) -> None:
        """Finds out whether the server has a chat template and log-probabilities, or else why it cannot be used."""
        where = self._where
        try:
            self._complete(_PROBE, 1, {})
        except (openai.AuthenticationError, openai.PermissionDeniedError):
            problem = "refused the key in" if self._key else "needs a key in"
            raise ExposureError(f"{where} {problem} {self._settings.api_key_env}") from None
        except _PASSING_FAILURES as error:
            raise ExposureError(f"{where} does not answer: {self._quote(error)}") from None
        except openai.OpenAIError as error:
            lacks_chat = isinstance(error, openai.NotFoundError) or _ABOUT_CHAT.search(str(error))
            if self._chat and self._settings.chat is None and lacks_chat:
                self._chat = False
                _warn_once(f"{where} has no chat for {self._settings.name}, so it is prompted as a base model")
            elif self._logprobs and "logprobs" in str(error):
                self._logprobs = False
                _warn_once(f"{where} refuses log-probabilities, so the confidences that need them will be empty")
            else:
                raise ExposureError(f"{where} refused model {self._settings.name}: {self._quote(error)}") from None
            self._probe()

    def _text_of(self, prompt: Prompt) -> str:
        return prompt.chat if self._chat else prompt.plain

    def _request(self, prompt: Prompt, max_tokens: int, more: Mapping[str, Any]) -> Any:
        request: dict[str, Any] = {"model": self._settings.name, "max_tokens": max_tokens, "temperature": 0}
        request["extra_body"] = self._settings.request_fields
        if self._logprobs:
            request["logprobs"] = True if self._chat else 1
        request |= more
        if self._chat:
            reply = self._client.chat.completions.create(messages=[{"role": "user", "content": prompt.chat}], **request)
        else:
            reply = self._client.completions.create(prompt=prompt.plain, stop=["\n"], **request)
        if not getattr(reply, "choices", None):
            raise openai.OpenAIError("the reply is not in OpenAI's format")
        return reply.choices[0]

    def _complete(self, prompt: Prompt, max_tokens: int, more: Mapping[str, Any]) -> Completion:
        choice, pieces, logprobs = self._request(prompt, max_tokens, more), [], None
        text = (choice.message.content if self._chat else choice.text) or ""
        if self._chat and choice.logprobs and choice.logprobs.content:
            pieces = [token.token for token in choice.logprobs.content]
            logprobs = [token.logprob for token in choice.logprobs.content]
        elif not self._chat and choice.logprobs and choice.logprobs.tokens:
            pieces, logprobs = choice.logprobs.tokens, choice.logprobs.token_logprobs
        if text and logprobs is None and self._logprobs:
            _warn_once(f"{self._where} gives no log-probabilities, so the confidences that need them will be empty")
        # Some servers list the end token, which is no part of the text.
        if choice.finish_reason == "stop" and pieces and _END_TOKEN.fullmatch(pieces[-1]):
            pieces = pieces if pieces[-1] and text.endswith(pieces[-1]) else pieces[:-1]
            logprobs = logprobs and logprobs[: len(pieces)]
        return finish(self._text_of(prompt), text, pieces, logprobs, not self._chat)

    def _quote(self, error: Exception) -> str:
        """Gives the server's message without the key or a header's value, which servers sometimes echo."""
        text = str(error)
        for secret in filter(None, (self._key, *self._settings.headers.values())):
            text = text.replace(secret, "***")
        return " ".join(text.split())[:300]


def _warn_of_options(fields: Mapping[str, Any]) -> None:
    for name, value in fields.items():
        if name in _SET_BY_US:
            _warn_once(f"the model's options.{name} replaces the value that Exposure would send")
        elif name in _CLIENT_ARGUMENTS:
            _warn_once(f"the model's options.{name} is sent as a field of each request, and most servers ignore it")
        elif name == "n" and value != 1:
            _warn_once("the model's options.n asks for several answers, but only the first is read; see answer.runs")


def _warn_once(message: str) -> None:
    with _WARNING_LOCK:
        _warn(message)


@cache
def _warn(message: str) -> None:
    say(f"warning: {message}")
