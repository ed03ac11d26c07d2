"""The options that a ranking chooses among, as a column `options` gives them.

Only a ranking needs them, so a fault in them is named but does not stop the counting.
"""

import re
from collections.abc import Sequence

from exposure.errors import ExposureError
from exposure.items.date_cells import with_dates
from exposure.items.item import Item
from exposure.items.rows import Row, plain_name
from exposure.progress import say


def options_of(row: Row) -> list[str] | None:
    """Returns None if the row has no options. A cell that is no readable list is kept whole, as one option."""
    if (cell := row.values.get("options")) is None:
        return None
    try:
        options = row.texts("options")
    except ExposureError:
        return [ascii(cell)]
    # One option is no choice, so these signs must be separators. A comma may still be part of a name.
    if isinstance(cell, str) and options == [cell.strip()]:
        options = re.split(r"[;\r\n]", cell)
    return list(dict.fromkeys(with_dates([*filter(None, map(plain_name, options))]))) or None


def check_options(items: Sequence[Item], path: str) -> None:
    """Says how many items have options that cannot be ranked, and why."""
    given = [(item, item.options) for item in items if item.options is not None]
    faults = {
        'are not a list of two or more; write a|b or ["a", "b"]': [item for item, options in given if len(options) < 2],
        "hold no right answer": [item for item, options in given if len(options) > 1 and not _has_answer(item)],
    }
    for fault, found in faults.items():
        if found:
            first = found[0].subject or found[0].question
            say(f"items.path {path}: the options of {len(found):,} items, the first of them {first!r}, {fault}")


def _has_answer(item: Item) -> bool:
    right = {name.casefold() for name in (item.object or "", *item.answers)}
    return any(option.casefold() in right for option in item.options or ())
