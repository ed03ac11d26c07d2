"""The further studies that `other_languages` asks for."""

from typing import Any

from exposure.errors import ExposureError
from exposure.items.files import has_language_column
from exposure.language.packs import language_of
from exposure.resources import load
from exposure.settings import Settings

OTHER_LANGUAGES = "languages"
"""The folder of a store that holds the store of each of its other languages."""


def store_of(settings: Settings, code: str) -> str:
    return f"{settings.store.rstrip('/')}/{OTHER_LANGUAGES}/{code}"


def settings_of_other(settings: Settings, code: str) -> Settings:
    """The same study in another language. What describes only the main corpus or its questions is left out."""
    own, values, defaults = settings.other_languages[code], settings.model_dump(), load("config.yaml")
    values |= {"store": store_of(settings, code), "language": code, "other_languages": {}}
    shared: dict[str, Any] = {name: values["corpus"][name] for name in ("text_column", "skip_damaged", "role")}
    values["corpus"] = defaults["corpus"] | shared | {"path": own.corpus}
    values |= {section: defaults[section] for section in ("training", "answers")}
    values["ask"] |= {"passages": None, "collection": None}
    values["ask"]["conditions"] = [each for each in settings.ask.conditions if each != "retrieved"] or ["closed_book"]
    values["report"] |= {"edits": None, "models": []}
    path, items = own.items or settings.items.path, values["items"]
    items |= {"path": path, "aliases": path and (own.aliases or (None if own.items else items["aliases"]))}
    items |= {
        "contexts": None,
        "qrels": False,
        "language": code if own.items else items["language"] or settings.language,
    }
    return Settings.model_validate(values)


def check_other_languages(settings: Settings) -> None:
    """Raises, before anything is counted, if the items have no names in one of the other languages."""
    for code, own in settings.other_languages.items():
        if settings.items.path is None:
            raise ExposureError("other_languages needs items.path, since mined facts have names in one language only")
        if not (own.aliases or own.items or (settings.items.aliases and has_language_column(settings.items.aliases))):
            raise ExposureError(
                f"the items have no names in {language_of(code).name}; give other_languages.{code}.aliases or "
                f"other_languages.{code}.items, or a column `language` in items.aliases"
            )
