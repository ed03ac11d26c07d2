"""Fills in the prompts of conf/prompts.yaml. Each has one form for chat models and one for base models."""

from collections.abc import Iterable
from typing import NamedTuple

from exposure.facts.resources import load


class Prompt(NamedTuple):
    chat: str
    plain: str


def template(name: str) -> Prompt:
    return Prompt(**load("prompts.yaml")[name])


def make_prompt(name: str, /, **fields: str | Prompt) -> Prompt:
    """A field may itself be a `Prompt`. Its chat text then fills the chat form, and its plain text the other."""
    return Prompt(
        *(
            text.format(**{key: value if isinstance(value, str) else value[form] for key, value in fields.items()})
            for form, text in enumerate(template(name))
        )
    )


def joined(prompts: Iterable[Prompt]) -> Prompt:
    parts = list(prompts)
    return Prompt("".join(each.chat for each in parts), "".join(each.plain for each in parts))
