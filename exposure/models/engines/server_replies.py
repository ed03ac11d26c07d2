"""Reads a server's reply in any of the shapes that servers with OpenAI's API give it."""

import codecs
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import openai

_END_TOKEN = re.compile(r"<\S+>|")


@dataclass(frozen=True)
class Tokens:
    pieces: list[str] = field(default_factory=list)
    logprobs: list[Any] = field(default_factory=list)
    """The first token of a prompt that is echoed has None."""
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


def read_reply(body: Any) -> Reply:
    """`body` is the JSON of a chat or plain completion."""
    try:
        choice = body["choices"][0]
        usage = body.get("usage") or {}
        has_thought = bool((usage.get("completion_tokens_details") or {}).get("reasoning_tokens"))
        return replace(_read_choice(choice, has_thought), prompt_tokens=usage.get("prompt_tokens") or 0)
    except (AttributeError, LookupError, TypeError):
        raise openai.OpenAIError("the reply is not in OpenAI's format") from None


def _read_choice(choice: Mapping[str, Any], has_thought: bool) -> Reply:
    is_cut, message = choice.get("finish_reason") == "length", choice.get("message")
    text, reasoning = (choice["text"], None) if message is None else _read_message(message)
    # A chat that used up its tokens and shows nothing for them has been thinking.
    if reasoning is None and (has_thought or (message is not None and is_cut and not text)):
        reasoning = ""
    if not text and choice.get("finish_reason") == "content_filter":
        return Reply(error="content_filter")
    if text is None and reasoning is None:
        return Reply(error="no_content")
    text, tokens = text or "", _read_tokens(choice.get("logprobs") or {})
    # Some servers list the end token, which is no part of the text.
    last = tokens.pieces[-1] if tokens.pieces and choice.get("finish_reason") == "stop" else None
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
        return Tokens(
            [decode(bytes(each["bytes"])) if each.get("bytes") else each["token"] for each in entries],
            [each["logprob"] for each in entries],
            [[(top["token"], top["logprob"]) for top in each.get("top_logprobs") or ()] for each in entries],
        )
    likeliest = [list((each or {}).items()) for each in logprobs.get("top_logprobs") or ()]
    return Tokens(logprobs.get("tokens") or [], logprobs.get("token_logprobs") or [], likeliest)
