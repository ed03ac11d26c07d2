"""Sends requests to a server with OpenAI's API, and learns which of their fields it refuses."""

import os
import re
from collections.abc import Mapping
from functools import cache
from threading import Lock
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt, field_validator

from exposure.errors import ExposureError
from exposure.models.engines.server_replies import Reply, read_reply
from exposure.progress import say
from exposure.settings import EngineSettings, Options, Text

_ABOUT_LENGTH = re.compile(r"context|too long|too large|max_model_len|maximum.*(?:length|tokens)", re.IGNORECASE)
_OUT_OF_TOKENS = "output limit was reached"
# The fields that a request can do without: what shows that one was refused, and what the user is then told.
_OPTIONAL = {
    "max_tokens": (r"max_completion_tokens", None),
    "top_logprobs": (r"top_logprobs", None),
    "logprobs": (r"log.?prob", "refuses log-probabilities, so the confidences that need them will be empty"),
    "temperature": (r"temperature", "refuses temperature={}, so it samples at its own, and its answers will vary"),
    "top_p": (r"top_p", "refuses top_p={}, so it samples with its own"),
    "seed": (r"\bseed\b", "refuses a seed, so its samples cannot be repeated"),
    "stop": (r"\bstop", None),
}
_SET_BY_US = ("model", "messages", "prompt", "max_completion_tokens", "echo", *_OPTIONAL)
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


class Server:
    def __init__(self, settings: OpenAISettings) -> None:
        self._settings, self.where = settings, f"the server at {settings.base_url}"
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
        self._refused: set[str] = set()
        self._has_answered = False

    @property
    def has_key(self) -> bool:
        return bool(self._key)

    def refuses(self, name: str, value: object) -> bool:
        return _refusal(name, value) in self._refused

    def ask(self, text: str, chat: bool, fields: Mapping[str, Any]) -> Reply:
        """Sends one prompt, without the fields that the server has refused before."""
        for name, value in fields.items():
            if self.refuses(name, value):
                fields = _without(fields, name)
        try:
            reply = self._send(text, chat, fields)
        except openai.APIStatusError as error:
            if (blamed := self._blamed(error, fields)) is None:
                raise
            # The field is given up only if the request works without it, since an error may just quote the prompt.
            reply = self.ask(text, chat, _without(fields, blamed))
            self._refused.add(_refusal(blamed, fields[blamed]))
            if consequence := _OPTIONAL[blamed][1]:
                warn_once(f"{self.where} {consequence.format(fields[blamed])}")
        self._has_answered = True
        return reply

    def close(self) -> None:
        self._client.close()

    def quote(self, error: Exception) -> str:
        """Gives the server's message without the key or a header's value, which servers sometimes echo."""
        text = str(error)
        for secret in filter(None, (self._key, *self._settings.headers.values())):
            text = text.replace(secret, "***")
        return " ".join(text.split())[:300]

    def _send(self, text: str, chat: bool, fields: Mapping[str, Any]) -> Reply:
        request: dict[str, Any] = {
            "model": self._settings.name,
            "extra_body": {**fields, **self._settings.request_fields},
        }
        try:
            if chat:
                reply: Any = self._client.chat.completions.create(
                    messages=[{"role": "user", "content": text}], **request
                )
            else:
                reply = self._client.completions.create(prompt=text, **request)
        except openai.BadRequestError as error:
            # OpenAI's thinking models give this error, and not an empty reply, when their tokens run out.
            if _OUT_OF_TOKENS in str(error):
                return Reply(reasoning="", is_cut=True)
            raise
        return read_reply(reply.to_dict(warnings=False) if isinstance(reply, openai.BaseModel) else reply)

    def _blamed(self, error: openai.APIStatusError, fields: Mapping[str, Any]) -> str | None:
        if error.status_code not in (400, 403, 422) or is_too_long(error):
            return None
        for name, (sign, _) in _OPTIONAL.items():
            if name in fields and re.search(sign, str(error), re.IGNORECASE):
                return name
        # Some hosts forbid log-probabilities with the status of a bad key, and give no reason.
        return "logprobs" if error.status_code == 403 and "logprobs" in fields and not self._has_answered else None


def is_rejection(error: Exception) -> bool:
    """Whether the fault lies with this one request, so that sending it again would not help."""
    return getattr(error, "status_code", None) in (400, 413, 422)


def is_too_long(error: Exception) -> bool:
    return is_rejection(error) and bool(_ABOUT_LENGTH.search(str(error)))


def _refusal(name: str, value: object) -> str:
    """A server that refuses one temperature may take another. A seed and a limit are refused whatever they are."""
    return name if name in ("seed", "max_tokens") else f"{name}={value}"


def _without(fields: Mapping[str, Any], name: str) -> dict[str, Any]:
    left_out = {name, "top_logprobs"} if name == "logprobs" else {name}
    renamed = {"max_completion_tokens": fields[name]} if name == "max_tokens" else {}
    return {key: value for key, value in fields.items() if key not in left_out} | renamed


def _warn_of_options(fields: Mapping[str, Any]) -> None:
    for name, value in fields.items():
        if name in _SET_BY_US:
            warn_once(f"the model's options.{name} replaces the value that Exposure would send")
        elif name in _CLIENT_ARGUMENTS:
            warn_once(f"the model's options.{name} is sent as a field of each request, and most servers ignore it")
        elif name == "n" and value != 1:
            warn_once("the model's options.n asks for several answers, but only the first is read; see answer.runs")


def warn_once(message: str) -> None:
    with _WARNING_LOCK:
        _warn(message)


@cache
def _warn(message: str) -> None:
    say(f"warning: {message}")
