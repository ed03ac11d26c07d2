"""Tells a base model from a chat model. A chat template is no proof, since Qwen's base models ship one too."""

import re
from pathlib import PurePath

from exposure.models.hub import json_file, text_file

_TUNED = re.compile(r"instruct|chat|(?<![a-z])(?:it|sft|dpo|grpo|rl|thinking|distill)(?![a-z])", re.IGNORECASE)
# Up to version 2.5, Qwen's base models are those whose name ends with their size.
_BASE = re.compile(r"[-_][Bb]ase(?![a-z])|^Qwen(?:1\.5|2|2\.5)(?:-[A-Za-z]+)?-(?:\d+B-)?A?[\d.]+B$")
_END_OF_TURN = "<|im_end|>"


def has_chat_template(name: str, revision: str) -> bool:
    return bool(_template(name, revision))


def sign_of_a_base_model(name: str, revision: str | None) -> str | None:
    """Says what shows that a model is not tuned for chat, if anything does. With no revision, only its name is read."""
    own_name = PurePath(name).name
    if _TUNED.search(own_name):
        return None
    if _BASE.search(own_name):
        return f"{own_name} is the name of a base model"
    # Only ChatML is judged so. Some chat models with other templates, such as Gemma 2, list no end of a turn either.
    if revision is not None and _END_OF_TURN in _template(name, revision):
        configs = (json_file(name, revision, file) for file in ("generation_config.json", "config.json"))
        ends = next((each["eos_token_id"] for each in configs if each.get("eos_token_id") is not None), None)
        closing = _id_of(_END_OF_TURN, name, revision)
        if None not in (ends, closing) and closing not in (ends if isinstance(ends, list) else [ends]):
            return f"it does not stop at {_END_OF_TURN}, which ends a turn in its chat template"
    return None


def _template(name: str, revision: str) -> str:
    own_file = text_file(name, revision, "chat_template.jinja")
    return own_file or str(json_file(name, revision, "tokenizer_config.json").get("chat_template") or "")


def _id_of(token: str, name: str, revision: str) -> int | None:
    listed = json_file(name, revision, "tokenizer_config.json").get("added_tokens_decoder", {})
    added = [each | {"id": int(number)} for number, each in listed.items()]
    added = added or json_file(name, revision, "tokenizer.json").get("added_tokens", [])
    return next((each["id"] for each in added if each["content"] == token), None)
