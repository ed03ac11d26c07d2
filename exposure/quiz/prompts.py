"""Prompts, in one form for chat models and one for base models."""

from typing import NamedTuple

from exposure.facts.resources import load


class Prompt(NamedTuple):
    chat: str
    plain: str


def template(name: str) -> Prompt:
    return Prompt(**load("prompts.yaml")[name])


def make_prompt(name: str, **fields: str) -> Prompt:
    return Prompt(*(text.format(**fields) for text in template(name)))
