"""Limits that show a file of items to be a mistake, such as a column of articles taken for names."""

import re

from exposure.errors import ExposureError
from exposure.items.item import Item

MOST_ITEMS = 5_000_000
MOST_NAME_CHARACTERS = 2_000
MOST_NAMES = 10_000
# An item at both limits above fits into a row of this size, and parsing such a row takes well under 2 GB.
MOST_ROW_CHARACTERS = 32_000_000
CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f]")


def check_count(count: int, path: str) -> None:
    if count > MOST_ITEMS:
        raise ExposureError(f"items.path {path} has over {MOST_ITEMS:,} items; share them out among several stores")


def check_item(item: Item, number: int, path: str) -> None:
    """Checks the `number`th item of `path`. Readers call this on each item, to refuse a wrong file early."""
    check_count(number, path)
    names = (item.subject or "", item.object or "", *item.subject_aliases, *item.object_aliases, *item.answers)
    if len(names) - 2 > MOST_NAMES:
        problem = f"{len(names) - 2:,} aliases and answers, and the limit is {MOST_NAMES:,}"
    elif len(longest := max(names, key=len)) > MOST_NAME_CHARACTERS:
        problem = f"a name of {len(longest):,} characters ({longest[:30]}…), and the limit is {MOST_NAME_CHARACTERS:,}"
    elif odd := next(filter(CONTROL_CHARACTER.search, names), None):
        problem = f"a control character in the name {odd[:60]!r}, which would be found nowhere"
    else:
        return
    raise ExposureError(f"items.path {path}: item {number} has {problem}")
