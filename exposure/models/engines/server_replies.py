"""Reads a server's reply in any of the shapes that servers with OpenAI's API give it."""

import codecs
import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from exposure.models.engines.base import BROKEN_OFF, FILTERED, NO_CONTENT, UNREADABLE

_END_TOKEN = re.compile(r"<\S+>|")
# Hosts have their own words in `finish_reason` for a reply that they, and not the model, have ended.
_BROKEN_OFF = re.compile(r"error|abort|cancel|fail|time.?out|insufficient", re.IGNORECASE)
_FILTERED = re.compile(r"filter|safety|sensitive|recitation|prohibited|blocklist", re.IGNORECASE)
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError)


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
