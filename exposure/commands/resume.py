"""resume: finds the last command of a store, and the store that was last used from this folder."""

import os
from contextlib import suppress
from pathlib import Path

from exposure.caches import cache_folder
from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.store.choices import Command, last_command
from exposure.store.tables import Store


def note_store(location: str) -> None:
    """Lets `exposure resume` work with no `store=`. A cache that cannot be written only costs that convenience."""
    with suppress(OSError):
        _note().write_text(Store(location).location, encoding="utf-8")


def last_store() -> str | None:
    with suppress(OSError):
        return _note().read_text(encoding="utf-8") or None
    return None


def command_to_resume(store: Store) -> Command:
    if (command := last_command(store)) is None:
        raise ExposureError(
            f"{store.location} records no command to resume; name the store with store=, or type the command again"
        )
    return command


def _note() -> Path:
    return cache_folder("last_store") / fingerprint(os.getcwd())
