"""Count how often a corpus states each fact, then measure what a language model recalls."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exposure.results import StudyTables


def open(store: str | os.PathLike[str]) -> "StudyTables":
    """Opens the study in a folder or at a URI, to read its tables as pandas frames. See docs/running.md."""
    from exposure.results import StudyTables  # Imported here, since pandas would slow every `import exposure`.

    return StudyTables(store)
