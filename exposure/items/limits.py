"""What shows a file of items to be a mistake, such as a column of articles taken for names."""

import re
from collections.abc import Sequence

from exposure.errors import ExposureError
from exposure.items.item import Item

MOST_ITEMS = 5_000_000
MOST_NAME_CHARACTERS = 2_000
MOST_NAMES = 10_000
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")


def check_limits(items: Sequence[Item], path: str) -> None:
    if len(items) > MOST_ITEMS:
        raise ExposureError(f"items.path {path} has over {MOST_ITEMS:,} items; share them out among several stores")
    for number, item in enumerate(items, 1):
        names = (item.subject or "", item.object or "", *item.subject_aliases, *item.object_aliases, *item.answers)
        if len(names) - 2 > MOST_NAMES:
            problem = f"{len(names) - 2:,} aliases and answers, and the limit is {MOST_NAMES:,}"
        elif len(longest := max(names, key=len)) > MOST_NAME_CHARACTERS:
            problem = (
                f"a name of {len(longest):,} characters ({longest[:30]}…), and the limit is {MOST_NAME_CHARACTERS:,}"
            )
        elif odd := next(filter(_CONTROL.search, names), None):
            problem = f"a control character in the name {odd[:60]!r}, which would be found nowhere"
        else:
            continue
        raise ExposureError(f"items.path {path}: item {number} has {problem}")
