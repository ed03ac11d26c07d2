"""Any server that speaks OpenAI's chat or completions API."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

import openai

from exposure.errors import ExposureError
from exposure.models.engines.base import EMPTY, TOO_LONG, UNAVAILABLE, Completion, Sampling, finish, share_of
from exposure.quiz.prompts import Prompt
from exposure.settings import OpenAISettings

_ABOUT_LENGTH = re.compile(r"context|too long|too large|maximum.*(?:length|tokens)", re.IGNORECASE)
_ABOUT_CHAT = re.compile(r"chat.template|not a chat model", re.IGNORECASE)
_END_TOKEN = re.compile(r"<\S+>|")
_MOST_ALTERNATIVES = 20
_PROBE = Prompt(chat="Say yes.", plain="Yes")
_PASSING_FAILURES = (openai.APIConnectionError, openai.RateLimitError, openai.InternalServerError)


class OpenAIEngine:
    def __init__(self, settings: OpenAISettings) -> None:
        self._settings = settings
        self._key = os.environ.get(settings.api_key_env, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ExposureError(f"the key in {settings.api_key_env} has characters that HTTP cannot carry")
        # The client retries with exponential back-off, and honours Retry-After.
        self._client = openai.OpenAI(
            base_url=settings.base_url,
            api_key=self._key or "none",
            max_retries=settings.retries,
            timeout=settings.timeout,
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
        """From the 20 likeliest tokens, which is all that the API offers. Without either word there is no share."""

        def weigh(number: int) -> Completion:
            ranked = self._likeliest(prompts[number]) if self._logprobs else []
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
        """Learns whether the server has a chat template and log-probabilities, and fails early if at all."""
        where = f"the server at {self._settings.base_url}"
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
            elif self._logprobs and "logprobs" in str(error):
                self._logprobs = False
            else:
                raise ExposureError(f"{where} refused model {self._settings.name}: {self._quote(error)}") from None
            self._probe()

    def _text_of(self, prompt: Prompt) -> str:
        return prompt.chat if self._chat else prompt.plain

    def _request(self, prompt: Prompt, max_tokens: int, more: Mapping[str, Any]) -> Any:
        request: dict[str, Any] = {"model": self._settings.name, "max_tokens": max_tokens, "temperature": 0}
        request["extra_body"] = self._settings.options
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
        # Some servers list the end token, which is no part of the text.
        if choice.finish_reason == "stop" and pieces and _END_TOKEN.fullmatch(pieces[-1]):
            pieces = pieces if pieces[-1] and text.endswith(pieces[-1]) else pieces[:-1]
        return finish(self._text_of(prompt), text, pieces, logprobs, not self._chat)

    def _quote(self, error: Exception) -> str:
        """Servers sometimes echo the key."""
        text = str(error).replace(self._key, "***") if self._key else str(error)
        return " ".join(text.split())[:300]
