"""Count how often a corpus states each fact, then measure what a language model recalls."""

import os
import sys
from typing import TYPE_CHECKING

from exposure.old_paths import OldPaths

if TYPE_CHECKING:
    from exposure.results import StudyTables

sys.meta_path.append(OldPaths())


def open(store: str | os.PathLike[str]) -> "StudyTables":
    """Opens the study in a folder or at a URI, to read its tables as pandas frames. See docs/python.md."""
    from exposure.results import StudyTables  # Imported here, since pandas would slow every `import exposure`.

    return StudyTables(store)
