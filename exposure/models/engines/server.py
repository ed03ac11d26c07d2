"""Talks to a server with OpenAI's API: learns which fields it refuses, and reads its replies in any shape."""

import codecs
import json
import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from threading import Lock
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator

from exposure.errors import ExposureError
from exposure.models.engines.base import BROKEN_OFF, FILTERED, NO_CONTENT, UNREADABLE
from exposure.progress import say
from exposure.settings import EngineSettings, Options, Text

_END_TOKEN = re.compile(r"<\S+>|")
# Hosts have their own words in `finish_reason` for a reply that they, and not the model, have ended.
_BROKEN_OFF = re.compile(r"error|abort|cancel|fail|time.?out|insufficient", re.IGNORECASE)
_FILTERED = re.compile(r"filter|safety|sensitive|recitation|prohibited|blocklist", re.IGNORECASE)
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError)

_ABOUT_LENGTH = re.compile(
    r"context.(?:length|size|window|limit)|too long|too large|max_model_len|maximum.*(?:length|tokens)", re.IGNORECASE
)
# Some gateways refuse a lower limit than this.
_FEWEST_TOKENS, _ABOUT_THE_LIMIT = 16, re.compile(r"\b16\b|minimum|too small|max\w*tokens", re.IGNORECASE)
_LIMITS = ("max_tokens", "max_completion_tokens")
_SECONDS_FOR_THE_LIST = 10
# How the in-process engines decode. vLLM's server fills what a request leaves out from the model's own
# generation_config.json, and llama.cpp from its own defaults. A host that refuses these fields has no such defaults.
PLAIN_DECODING = {"top_k": -1, "min_p": 0, "repetition_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0}
NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}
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


@dataclass(frozen=True)
class Tokens:
    pieces: list[str] = field(default_factory=list)
    logprobs: list[float | None] = field(default_factory=list)
    """None where the server gave no number, as for the first token of a prompt that is echoed."""
    likeliest: list[list[tuple[str, float]]] = field(default_factory=list)
    """For each place, the tokens that were likeliest there, with their log-probabilities."""


@dataclass(frozen=True)
class Reply:
    text: str = ""
    tokens: Tokens = field(default_factory=Tokens)
    reasoning: str | None = None
    """A thought that the server has taken out of the text. It is empty if the server hides what was thought."""
    is_cut: bool = False
    """Whether the reply ran into its limit of tokens."""
    error: str | None = None
    prompt_tokens: int = 0
    """The length of the prompt by the server's count, or 0 if it gives none."""

    def cut_to(self, most_tokens: int) -> "Reply":
        """What the model would have written under a lower limit, as far as its tokens tell."""
        pieces, logprobs, likeliest = self.tokens.pieces, self.tokens.logprobs, self.tokens.likeliest
        if len(pieces) <= most_tokens or "".join(pieces) != self.text:
            return self
        tokens = Tokens(pieces[:most_tokens], logprobs[:most_tokens], likeliest[:most_tokens])
        return replace(self, text="".join(tokens.pieces), tokens=tokens, is_cut=True)


def read_reply(content: bytes) -> Reply:
    """Reads the JSON of a chat or plain completion. Whatever else the server has sent gives a reply with an error."""
    try:
        # JSON can hold half of a surrogate pair, which no table can.
        body = json.loads(storable(json.dumps(json.loads(content.decode("utf-8-sig", "replace")), ensure_ascii=False)))
        # A gateway that has already sent the status 200 can report a failure only in the body.
        if failure := body.get("error") or body["choices"][0].get("error"):
            return Reply(error=f"{BROKEN_OFF}: {failure}")
        usage = body.get("usage") or {}
        has_thought = bool((usage.get("completion_tokens_details") or {}).get("reasoning_tokens"))
        reply = _read_choice(body["choices"][0], has_thought)
        return replace(reply, prompt_tokens=int(usage.get("prompt_tokens") or 0))
    except _MALFORMED:
        return Reply(error=UNREADABLE)


def storable(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _read_choice(choice: Mapping[str, Any], has_thought: bool) -> Reply:
    ending, message = choice.get("finish_reason") or "", choice.get("message")
    if _FILTERED.search(ending):
        return Reply(error=FILTERED)
    if _BROKEN_OFF.search(ending):
        return Reply(error=f"{BROKEN_OFF}: {ending}")
    is_cut = ending == "length"
    text, reasoning = (choice["text"], None) if message is None else _read_message(message)
    # A chat that used up its tokens and shows nothing for them has been thinking.
    if reasoning is None and (has_thought or (message is not None and is_cut and not text)):
        reasoning = ""
    if text is None and reasoning is None:
        return Reply(error=NO_CONTENT)
    if not isinstance(text := "" if text is None else text, str):
        return Reply(error=UNREADABLE)
    try:
        tokens = _read_tokens(choice.get("logprobs") or {})
    except _MALFORMED:
        # The answer is good without its probabilities.
        tokens = Tokens()
    # Some servers list the end token, which is no part of the text.
    last = tokens.pieces[-1] if tokens.pieces and ending == "stop" else None
    if last is not None and _END_TOKEN.fullmatch(last) and not (last and text.endswith(last)):
        tokens = Tokens(tokens.pieces[:-1], tokens.logprobs[:-1], tokens.likeliest)
    return Reply(text, tokens, reasoning, is_cut)


def _read_message(message: Mapping[str, Any]) -> tuple[str | None, str | None]:
    """Gives the text and the thought. A refusal counts as the text, since it is what the model said."""
    content = message.get("content")
    thought = message.get("reasoning_content") or message.get("reasoning")
    if isinstance(content, list):
        thought = thought or "".join(_text_of(part.get("thinking") or "") for part in content)
        content = _text_of(content)
    return message.get("refusal") or content, thought.strip() if thought else None


def _text_of(parts: str | Sequence[Mapping[str, Any]]) -> str:
    return parts if isinstance(parts, str) else "".join(part["text"] for part in parts if part["type"] == "text")


def _read_tokens(logprobs: Mapping[str, Any]) -> Tokens:
    # A chat lists its tokens under `content`, and llama.cpp does so for a plain completion too.
    if entries := logprobs.get("content"):
        decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        pieces = [decode(bytes(each["bytes"])) if each.get("bytes") else each["token"] for each in entries]
        numbers = [each.get("logprob") for each in entries]
        tops = [[(top["token"], top.get("logprob")) for top in each.get("top_logprobs") or ()] for each in entries]
    else:
        pieces, numbers = logprobs.get("tokens") or [], logprobs.get("token_logprobs") or []
        tops = [list((each or {}).items()) for each in logprobs.get("top_logprobs") or ()]
    if len(pieces) != len(numbers) or not all(isinstance(each, str) for each in pieces):
        return Tokens()
    likeliest = [[(token, each) for token, each in top if _is_logprob(each)] for top in tops]
    return Tokens(pieces, [each if _is_logprob(each) else None for each in numbers], likeliest)


def _is_logprob(value: object) -> bool:
    """Rounding can take a certain token's a little above 0."""
    return isinstance(value, int | float) and -math.inf < value < 0.01


class OpenAISettings(EngineSettings):
    base_url: str
    api_key_env: Text
    concurrency: PositiveInt
    retries: NonNegativeInt
    timeout: PositiveFloat
    options: Options
    first_address: str | None = Field(None, exclude_if=lambda address: address is None)
    """Where the store first met this model. It is no key: Exposure sets it once it has recognised the model."""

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
        self._has_answered = self._needs_higher_limit = False

    @property
    def has_key(self) -> bool:
        return bool(self._key)

    def refuses(self, name: str, value: object) -> bool:
        return _refusal(name, value) in self._refused

    def models(self) -> dict[str, dict[str, Any]]:
        """The server's list of models, by name. It is empty if the server cannot be reached or has no such list."""
        client = self._client.with_options(max_retries=0, timeout=_SECONDS_FOR_THE_LIST)
        try:
            listed = client.models.with_raw_response.list().http_response.json()["data"]
            return {str(each["id"]): each for each in listed}
        except (openai.OpenAIError, KeyError, TypeError, ValueError):
            return {}

    def ask(self, text: str, chat: bool, fields: Mapping[str, Any]) -> Reply:
        """Sends one prompt, without the fields that the server has refused before."""
        fields = _without(fields, *(name for name, value in fields.items() if self.refuses(name, value)))
        is_low = any(fields.get(name, _FEWEST_TOKENS) < _FEWEST_TOKENS for name in _LIMITS)
        if is_low and self._needs_higher_limit:
            return self._ask_for_more(text, chat, fields)
        try:
            reply = self._send(text, chat, fields)
        except openai.APIStatusError as error:
            blamed = self._blamed(error, fields)
            if not blamed and is_low and is_rejection(error) and _ABOUT_THE_LIMIT.search(str(error)):
                reply, self._needs_higher_limit = self._ask_for_more(text, chat, fields), True
            elif blamed:
                # A field is given up only if the request works without it, since an error may just quote the prompt.
                reply = self.ask(text, chat, _without(fields, *blamed))
                self._refused.update(_refusal(name, fields[name]) for name in blamed)
                if consequence := _OPTIONAL.get(blamed[0], ("", None))[1]:
                    warn_once(f"{self.where} {consequence.format(fields[blamed[0]])}")
            else:
                raise
        self._has_answered = True
        return reply

    def close(self) -> None:
        self._client.close()

    def quote(self, error: Exception | str) -> str:
        """Gives the server's message without the key or a header's value, which servers sometimes echo."""
        text = storable(str(error))
        for secret in filter(None, (self._key, *self._settings.headers.values())):
            text = text.replace(secret, "***")
        return " ".join(text.split())[:300]

    def _ask_for_more(self, text: str, chat: bool, fields: Mapping[str, Any]) -> Reply:
        name = next(name for name in _LIMITS if name in fields)
        reply = self.ask(text, chat, {**fields, name: _FEWEST_TOKENS})
        return reply if fields.get("echo") else reply.cut_to(fields[name])

    def _send(self, text: str, chat: bool, fields: Mapping[str, Any]) -> Reply:
        request: dict[str, Any] = {
            "model": self._settings.name,
            "extra_body": {**fields, **self._settings.request_fields},
        }
        try:
            if chat:
                raw: Any = self._client.chat.completions.with_raw_response.create(
                    messages=[{"role": "user", "content": text}], **request
                )
            else:
                raw = self._client.completions.with_raw_response.create(prompt=text, **request)
        except openai.BadRequestError as error:
            # OpenAI's thinking models give this error, and not an empty reply, when their tokens run out.
            if _OUT_OF_TOKENS in str(error):
                return Reply(reasoning="", is_cut=True)
            raise
        reply = read_reply(raw.http_response.content)
        return replace(reply, error=self.quote(reply.error)) if reply.error else reply

    def _blamed(self, error: openai.APIStatusError, fields: Mapping[str, Any]) -> list[str]:
        """The fields that the server may have refused."""
        if error.status_code not in (400, 403, 422) or is_too_long(error):
            return []
        unusual = [name for name in PLAIN_DECODING | NO_THINKING if name in fields]
        if named := [name for name in unusual if name in str(error)]:
            return named
        for name, (sign, _) in _OPTIONAL.items():
            if name in fields and re.search(sign, str(error), re.IGNORECASE):
                return [name]
        if self._has_answered:
            return []
        # Some hosts give no reason, and some forbid log-probabilities with the status of a bad key.
        return ["logprobs"] if error.status_code == 403 and "logprobs" in fields else unusual


def is_rejection(error: Exception) -> bool:
    """Whether the fault lies with this one request, so that sending it again would not help."""
    return getattr(error, "status_code", None) in (400, 413, 422)


def is_too_long(error: Exception) -> bool:
    return is_rejection(error) and bool(_ABOUT_LENGTH.search(str(error)))


def _refusal(name: str, value: object) -> str:
    """A server that refuses one temperature may take another. A seed and a limit are refused whatever they are."""
    return name if name in ("seed", "max_tokens") else f"{name}={value}"


def _without(fields: Mapping[str, Any], *names: str) -> dict[str, Any]:
    left_out = {*names, "top_logprobs"} if "logprobs" in names else set(names)
    renamed = {"max_completion_tokens": fields["max_tokens"]} if "max_tokens" in names else {}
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
