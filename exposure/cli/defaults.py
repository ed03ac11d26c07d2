"""The defaults that conf/ cannot hold, since they depend on the machine or on what the store remembers."""

import os
import re
from collections.abc import Mapping
from typing import Any

from exposure.cli.overrides import composed
from exposure.errors import ExposureError, first_line
from exposure.language.packs import language_of
from exposure.settings import MODEL_GROUPS, Settings


def settings_for(given: Mapping[str, str], kept: Mapping[str, Any], has_gpu: bool) -> Settings:
    """The keys that were typed overrule those that the store kept, and those overrule the machine's defaults."""
    # A GPU chooses only how language models run. Whatever decides a count or a mark is the same on every machine.
    defaults = {key: "vllm" for key in MODEL_GROUPS if has_gpu and "engine" not in kept.get(key, ())}
    settings = composed(defaults | dict(given), kept)
    for code in (settings.language, *settings.other_languages, settings.items.language or "en"):
        language_of(code)
    return settings.model_copy(update={"typed": frozenset(given)})


def store_named(given: Mapping[str, str]) -> str:
    """Other keys may need the store's choices to be understood, so they are read only if `store` refers to them."""
    refers_to_keys = re.search(r"\$\{(?!oc\.)", given.get("store", ""))
    return composed({key: text for key, text in given.items() if key == "store" or refers_to_keys}, {}).store


def choices_of_store(given: Mapping[str, str]) -> dict[str, Any]:
    location = store_named(given)
    # Importing Delta takes a moment, and a store that does not exist yet has no choices.
    if "://" not in location and not os.path.isdir(os.path.expanduser(location)):
        return {}
    from exposure.store.choices import kept_choices
    from exposure.store.migration import MigratingStore

    try:
        store = MigratingStore(location)
    except ExposureError:
        return {}  # a command that uses the store gives this error itself
    try:
        return kept_choices(store, given)
    except OSError as error:
        advice = ". Check your key, and its access to the store" if "403 Forbidden" in str(error) else ""
        raise ExposureError(f"the store {store.location} cannot be read: {first_line(error)}{advice}") from error
