"""Fills in the prompts of the language packs. Each has one form for chat models and one for base models."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from exposure.identity import short_fingerprint
from exposure.language.packs import ENGLISH, language_of, packs


class Prompt(NamedTuple):
    chat: str
    plain: str


@cache
def all_prompts() -> dict[str, dict[str, str]]:
    """The English prompts are the default. Each other pack is a preset, with names such as "de.answer"."""
    presets = (language_of(code) for code in packs() if code != ENGLISH.code)
    own = {f"{each.code}.{name}": prompt for each in presets for name, prompt in each.pack("prompts").items()}
    return ENGLISH.pack("prompts") | own


def is_a_preset(name: str) -> bool:
    return any(each.startswith(f"{name}.") for each in all_prompts())


def template(name: str) -> Prompt:
    return Prompt(**all_prompts()[name])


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


def in_preset(name: str, preset: str) -> str:
    """The name of the prompt that stands for `name` under `answer.prompts`. A preset need not replace them all."""
    return f"{preset}.{name}" if f"{preset}.{name}" in all_prompts() else name


def shown_passages(passages: Iterable[str] | None, preset: str) -> Prompt:
    name = in_preset("passage", preset)
    return joined(make_prompt(name, passage=" ".join(each.split())) for each in passages or ())


def describe_prompts(*names: str) -> dict[str, object]:
    """The part of an identity that covers these prompts. Paid replies are stored under it, so its names must stay."""
    return {f"conf/prompts.yaml ({name})": short_fingerprint(template(name)) for name in names}
