"""Count how often a corpus states each fact, then measure what a language model recalls."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exposure.results import StudyTables


def open(store: str | os.PathLike[str]) -> "StudyTables":
    """Opens a study to read its tables as pandas frames. It starts no JVM and does not change the store.

    Args:
        store: The folder or URI that a run had as its `store`.

    Returns:
        The study. `study.support` reads one table, `study.tables` lists them all, and `study.results()` joins each
        answer to its question, support and scores. See docs/running.md.

    Raises:
        ExposureError: If there is no study there, or it cannot be read.
    """
    from exposure.results import StudyTables  # Imported here, since pandas would slow every `import exposure`.

    return StudyTables(store)
