"""Count how often a corpus states each fact, then measure what a language model recalls."""

import os
from typing import TYPE_CHECKING

from exposure.caches import avoid_an_unwritable_home

if TYPE_CHECKING:
    from exposure.results import StudyTables

# An executor has no entry point of ours, so importing the package is the only step that all processes share.
avoid_an_unwritable_home()


def open(store: str | os.PathLike[str]) -> "StudyTables":
    """Opens the study in a folder or at a URI, to read its tables as pandas frames. See docs/python.md."""
    from exposure.results import StudyTables  # Imported here, since pandas would slow every `import exposure`.

    return StudyTables(store)
