"""Tells the user about columns that are not read, because a misspelt one would otherwise change counts unnoticed."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from exposure.items.rows import Row
from exposure.progress import say

# A column with no header, or the index that pandas saves.
_NAMELESS = re.compile(r"|unnamed:_\d+|__index_level_\d+__")
# difflib's ratio is 0.92 for object_alias and object_aliases, and 0.64 for object_id and object_aliases.
_MISSPELT, _SIMILAR = 0.85, 0.75
_MOST_NAMED = 20


class ColumnCheck:
    """Names each unknown column once, however many rows and files have it."""

    def __init__(self) -> None:
        self._seen: set[tuple[Sequence[str], tuple[str, ...]]] = set()
        self._named: set[str] = set()

    def check(self, row: Row, known: Sequence[str], has_others: bool = False) -> None:
        """Refuses a misspelt column of aliases, and names other unknown columns.

        `has_others` is for published formats, which have many columns that we do not need.
        """
        if (header := (known, tuple(row.values))) in self._seen:
            return
        self._seen.add(header)
        absent = [column for column in known if column not in row.values]
        notes = []
        for column in row.values:
            if column in known or _NAMELESS.fullmatch(column):
                continue
            for meant in get_close_matches(column, absent, 1, _MISSPELT):
                if meant.endswith("_aliases") and get_close_matches(column, known, 1) == [meant]:
                    raise row.error(
                        f"the column {column} is unknown, and without its aliases the counts would be too low; "
                        f"rename it to {meant}, or remove it"
                    )
            if not has_others and column not in self._named and len(self._named) < _MOST_NAMED:
                self._named.add(column)
                similar = get_close_matches(column, absent, 1, _SIMILAR)
                notes.append(f"{column} (did you mean {similar[0]}?)" if similar else column)
        if notes:
            say(f"{row.place}: unknown columns are not read: {', '.join(notes)}")
